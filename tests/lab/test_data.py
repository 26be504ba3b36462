"""Taking a run away: as CSV, and from Python."""

import csv
import json
import shlex
import tracemalloc
from concurrent.futures import Future, ProcessPoolExecutor, ThreadPoolExecutor
from multiprocessing import get_context

import pytest
from studies import HIGH_ROLL, command, figures, written
from support import ROOT, bundled, game_from

import ruledsl
from ruledsl.lab import running

QUICK = ("--engine", "interpreter", "--seed", 1)
MEASURED = f'{HIGH_ROLL}\nmeasure "Won": player is in winners\nmeasure "Risky": 6 / (seat(1).points - 1)'


def read(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def test_each_row_is_the_game_that_its_seed_gives(tmp_path, capsys, monkeypatch):
    monkeypatch.setattr(running, "SECONDS_WORTH_SHARING", 0)
    arguments = ("simulate", written(tmp_path, MEASURED), "--games", 80, *QUICK)
    for jobs in (1, 2):
        _, _, errors = command(capsys, *arguments, "--jobs", jobs, "--csv", tmp_path / f"{jobs}.csv")
    rows, game = read(tmp_path / "2.csv"), game_from(HIGH_ROLL)
    assert rows == read(tmp_path / "1.csv") and len({row["seed"] for row in rows}) == 80 and "Wrote 80 games" in errors
    assert {row["ending"] for row in rows} == {"finished", "fault"}
    for row in rows:
        result = game.playout(int(row["seed"]))
        if result.scores[0] == 1:
            assert {name for name, cell in row.items() if cell} == {"seed", "ending"}
            continue
        assert row == {
            "seed": row["seed"],
            "turns": "3",
            **{f"score_{seat}": str(score) for seat, score in enumerate(result.scores, 1)},
            "winners": " ".join(map(str, result.winners)),
            "first_player": "1",
            "ending": "finished",
            **{f"Won_{seat}": str(int(seat in result.winners)) for seat in (1, 2, 3)},
            "Risky": str(6 // (result.scores[0] - 1)),
        }


def test_an_authors_text_stays_text_in_a_spreadsheet(tmp_path, capsys):
    labels = ["=1+1", "+1", "-1", "@SUM(A1)", " =2", "1/2", "a;=3, b", "turns", "Größe"]
    game = written(tmp_path, "\n".join(f'measure "{label}": 1' for label in labels))
    command(capsys, "simulate", game, "--games", 1, *QUICK, "--csv", tmp_path / "games.csv")
    safe = ["'=1+1", "'+1", "'-1", "'@SUM(A1)", "' =2", "'1/2", "a;=3, b", "turns (measure)", "Größe"]
    assert list(read(tmp_path / "games.csv")[0])[-len(labels) :] == safe
    assert (tmp_path / "games.csv").read_bytes().startswith(b"\xef\xbb\xbfseed,")


@pytest.mark.parametrize(
    ("name", "complaint"),
    [("game.rules", "must end in .csv"), ("cards.csv", "something other than games"), ("no/a.csv", "Cannot write")],
)
def test_a_file_that_should_not_or_cannot_be_written_is_refused(name, complaint, tmp_path, capsys):
    (tmp_path / "cards.csv").write_text("Name,Cost\n")
    code, _, errors = command(capsys, "simulate", written(tmp_path, HIGH_ROLL), "--csv", tmp_path / name)
    assert code == 2 and complaint in errors and (tmp_path / "cards.csv").read_text() == "Name,Cost\n"


@pytest.mark.long
def test_memory_does_not_grow_with_the_rows(tmp_path, monkeypatch):
    monkeypatch.setattr(running, "_SEATS_IN_A_CHUNK", 3000)
    monkeypatch.setattr(running, "can_fork", lambda: False)
    game = game_from(HIGH_ROLL)

    def peak(games):
        tracemalloc.start()
        ruledsl.simulate(game, games=games, csv=tmp_path / "games.csv")
        return tracemalloc.get_traced_memory()[1], tracemalloc.stop()

    peak(2000)
    assert peak(100_000)[0] < 1.2 * peak(10_000)[0] + 100_000 < 3_000_000


def test_python_gives_what_the_command_does(tmp_path, capsys):
    path = written(tmp_path, f"{HIGH_ROLL}\nafter turn: player chooses way from (up, down)")
    flags = ("--set", "bonus=2", "--games", 500, "--seed", 7, "--choices", "--csv", tmp_path / "a.csv")
    game, wishes = ruledsl.load(path, options={"bonus": 2}), {"games": 500, "seed": 7, "choices": True}
    expected = figures(capsys, "simulate", path, *flags)
    assert ruledsl.simulate(game, **wishes, csv=tmp_path / "b.csv") == expected
    with ThreadPoolExecutor(3) as executor:
        assert ruledsl.simulate(game, **wishes, csv=tmp_path / "c.csv", executor=executor) == expected
    assert len({(tmp_path / f"{name}.csv").read_text() for name in "abc"}) == 1


@pytest.mark.long
def test_bots_are_names_or_objects_and_their_games_can_be_replayed(capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    game = bundled("pig").variant(options={"target": 15})
    by_name = ruledsl.simulate(game, games=1, seed=1, bots=["smart:10", "hold_at_20"])
    bots = [ruledsl.SmartBot(game=game, playouts=10), ruledsl.Bot("hold_at_20")]
    assert ruledsl.simulate(game, games=1, seed=1, bots=bots) == by_name
    assert command(capsys, *shlex.split(by_name["longest"]["replay"])[1:], "--record", tmp_path / "game")[0] == 0
    ending = json.loads((tmp_path / "game").read_text().splitlines()[-1])
    assert ending["scores"] == [seat["score"]["mean"] for seat in by_name["seats"]]


class Own(ruledsl.Bot):
    pass


@pytest.mark.parametrize(
    ("wishes", "error", "complaint"),
    [
        ({"games": 0}, ruledsl.UsageError, "whole number from 1"),
        ({"bots": "smrat"}, ruledsl.UsageError, "Did you mean `smart`"),
        ({"bots": ["random"] * 3}, ruledsl.UsageError, "3 bots for 2 seats"),
        ({"bots": Own()}, TypeError, "ruledsl.play"),
        ({"cards": True}, ruledsl.UsageError, "no cards"),
    ],
)
def test_wrong_arguments_are_explained(wishes, error, complaint):
    with pytest.raises(error, match=complaint):
        ruledsl.simulate(bundled("pig"), **wishes)


def test_ctrl_c_reaches_the_caller_and_takes_back_what_was_submitted():
    class Stalled(Future):
        def result(self):
            raise KeyboardInterrupt

    class Cluster:
        def submit(self, *_):
            submitted.append(Stalled())
            return submitted[-1]

    submitted = []
    with pytest.raises(KeyboardInterrupt):
        ruledsl.simulate(bundled("pig"), executor=Cluster())
    assert [future.cancelled() for future in submitted] == [True]


def figures_with(executor):
    """The game's cards are in a sheet, which has to travel too."""
    game = ruledsl.load(ROOT / "examples" / "deck-builder" / "cheap-sights.rules", options={"nights": 8})
    return ruledsl.simulate(game, games=20_000, bots="trader", seed=3, cards=True, choices=True, executor=executor)


@pytest.mark.long
def test_a_pool_of_processes_gives_the_same_figures():
    with ProcessPoolExecutor(2, get_context("spawn")) as executor:
        assert figures_with(executor) == figures_with(None)


@pytest.mark.long
def test_a_dask_cluster_gives_the_same_figures():
    distributed = pytest.importorskip("distributed")
    local = {"n_workers": 2, "threads_per_worker": 2, "host": "127.0.0.1", "dashboard_address": None}
    with distributed.LocalCluster(**local) as cluster, distributed.Client(cluster) as client:
        found = figures_with(client.get_executor())
        assert all(client.run(lambda dask_worker: dask_worker.state.executed_count).values())
    assert found == figures_with(None)
