import json
import os
import shlex
import signal
import statistics
import tracemalloc
from array import array
from fractions import Fraction

import pexpect
import pytest
from scipy import stats
from studies import HIGH_ROLL, command, figures, simulated, trial, written
from support import COMMAND, bundled, game_from

from ruledsl import limits
from ruledsl.engine.bulk import Batch
from ruledsl.engine.chance import game_seed
from ruledsl.lab import console, extras, intervals, measures, running
from ruledsl.lab.totals import Totals

QUICK = ("--engine", "interpreter", "--seed", 1)
TROUBLED = """
die d6: 1 to 6
table has luck = 0
setup: roll d6 into luck
turn: say "{6 / (luck - 1)}"
end when luck > 2 and turns is luck
"""


def test_figures_are_those_of_the_games_played_one_by_one():
    game = bundled("lcr", players=3)
    found, results = simulated(game, games=300).json(), [game.playout(game_seed(1, n)) for n in range(300)]
    turns = sorted(result.turns for result in results)
    assert found["turns"]["mean"] == pytest.approx(statistics.mean(turns))
    assert found["turns"]["sd"] == pytest.approx(statistics.stdev(turns))
    assert (found["turns"]["median"], found["turns"]["p90"]) == (turns[149], turns[269])
    assert (found["shortest"]["turns"], found["longest"]["turns"]) == (turns[0], turns[-1])
    assert game.playout(found["longest"]["seed"]).turns == turns[-1]
    for place in range(3):
        by_seat = [result.winners == (place + 1,) for result in results]
        in_order = [result.scores[(result.first_player - 1 + place) % 3] for result in results]
        assert found["seats"][place]["win_rate"] == pytest.approx(statistics.mean(by_seat))
        assert found["positions"][place]["score"]["mean"] == pytest.approx(statistics.mean(in_order))


def test_a_tie_is_split_and_counted():
    found = simulated(game_from("players 3\nscore min(player.seat, 2), highest wins"), games=40).json()
    assert [seat["win_rate"] for seat in found["seats"]] == [0, 0.5, 0.5]
    assert found["ties"] == 40


def test_partners_winning_together_is_no_tie():
    found = simulated(game_from("players 4, in 2 teams\nscore player.team, highest wins"), games=40).json()
    assert (found["ties"], [seat["win_rate"] for seat in found["seats"]]) == (0, [0, 0.5, 0, 0.5])
    assert "wins 100.0% of games, against 0.0%" in found["findings"][0]


def test_a_game_may_have_no_winner():
    found = simulated(bundled("craps")).json()
    assert found["no_winner"] == round(400 * (1 - found["seats"][0]["win_rate"])) > 0


def test_rules_and_cases_are_counted_and_an_idle_one_is_named():
    found = simulated(game_from(HIGH_ROLL), games=50).json()
    counts = {row["case"]: (row["fired"], row["games"]) for row in found["rules"] if row["rule"] == "settle"}
    assert counts == {
        None: (150, 50),
        "when face is 7": (0, 0),
        "when player.seat is 1": (50, 50),
        "otherwise": (100, 50),
    }
    assert "`settle: when face is 7`" in found["findings"][-1]


def test_an_advantage_is_claimed_when_it_is_there():
    sentence = simulated(bundled("lcr", players=2), games=600).json()["findings"][0]
    assert sentence.startswith("Going last is worth") and "over going first" in sentence


def test_a_fair_game_is_seldom_called_unfair():
    game = game_from(HIGH_ROLL, players=5)
    claims = [simulated(game, games=60, seed=seed).json()["findings"][0] for seed in range(150)]
    assert sum("is worth" in claim for claim in claims) <= 0.05 * len(claims)


def test_a_few_games_support_no_claim():
    assert "too few" in simulated(game_from("score player.seat, highest wins"), games=5).json()["findings"][0]


@pytest.mark.parametrize(("wins", "games"), [(0, 30), (3, 40), (500, 1000), (99, 99)])
def test_win_rate_intervals_are_wilsons(wins, games):
    found, expected = intervals.rate(Fraction(wins, games), games), stats.binomtest(wins, games)
    assert (found.low, found.high) == pytest.approx(tuple(expected.proportion_ci(method="wilson")))


def test_intervals_of_means_are_students():
    found = simulated(bundled("lcr", players=2), games=30).json()["turns"]
    assert found["interval"] == pytest.approx(stats.t.interval(0.95, 29, found["mean"], found["sd"] / 30**0.5), 1e-4)


@pytest.mark.parametrize("score", [7, limits.NUMBER])
@pytest.mark.parametrize("sides", [2, 4])
def test_numpy_and_plain_python_give_the_same_totals(score, sides):
    columns = {
        "endings": [1, 0, 1, 2, 1, 1],
        "turns": [5, 900, 3, 1, 0, 5],
        "decisions": [1, 2, 3, 4, 5, 6],
        "first_players": [2, 0, 1, 3, -1, 3],
        "scores": [(n * 7 % 5 - 2) * score // 2 for n in range(24)],
        "won": [1, 0, 1, 0, 0, 0, 0, 0, 1, 1, 1, 0, 0, 1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1],
    }
    batch = Batch(**{name: array("q", column) for name, column in columns.items()})
    fast, plain = (Totals.of(batch, way(batch, 4, sides), 0) for way in (measures.with_numpy, measures.in_plain_python))
    assert fast == plain
    assert (fast.unfinished, fast.faults, fast.sums[measures.TIE]) == (1, 1, 1 if sides == 2 else 2)


@pytest.mark.parametrize("method", ["fork", "spawn"])
def test_figures_do_not_depend_on_jobs(method, monkeypatch, capsys):
    monkeypatch.setattr(running, "START_METHOD", method)
    monkeypatch.setattr(running, "SECONDS_WORTH_SHARING", 0)
    arguments = ("simulate", "gimme-the-money", "--set", "jokers=blind", "--foul-rate", "10%", "--games", 120, *QUICK)
    assert figures(capsys, *arguments, "--jobs", 3) == figures(capsys, *arguments, "--jobs", 1)


def test_memory_does_not_grow_with_the_games(monkeypatch):
    batch = trial(game_from(HIGH_ROLL)).play(1, 0, 1000)
    monkeypatch.setattr(running.Trial, "play", lambda *_: batch)
    monkeypatch.setattr(running._Dealer, "learn", lambda *_: None)

    def peak(chunks):
        plan = running.Plan((trial(game_from(HIGH_ROLL)),), 1, chunks)
        tracemalloc.start()
        assert running.run(plan, jobs=1).games == 1000 * chunks
        return tracemalloc.get_traced_memory()[1], tracemalloc.stop()

    assert peak(100)[0] < 1.2 * peak(10)[0] + 100_000


def test_an_interrupted_run_is_a_shorter_run():
    def interrupt(games):
        if games >= 20:
            raise KeyboardInterrupt

    plan = running.Plan((trial(bundled("lcr")),), 1, 10**9)
    partial = running.run(plan, 1, interrupt)
    assert partial == running.run(running.Plan(plan.trials, 1, partial.games), 1)


def test_ctrl_c_on_a_terminal_shows_the_figures_so_far():
    arguments = [*COMMAND[1:], "simulate", "lcr", "--games", str(10**10), "--jobs", "2", *map(str, QUICK)]
    child = pexpect.spawn(COMMAND[0], arguments, encoding="utf-8", timeout=60, env=os.environ | {"TERM": "xterm"})
    child.expect("Ctrl-C to stop")
    os.killpg(child.pid, signal.SIGINT)
    rest = child.read()
    assert "Stopped early" in rest and "Wins by seat" in rest and "Traceback" not in rest
    assert child.wait() == 130


def test_faults_and_unfinished_games_are_named_and_left_out(tmp_path, capsys, monkeypatch):
    monkeypatch.setattr(limits, "STEPS_IN_A_GAME", 20_000)
    path = written(tmp_path, TROUBLED)
    code, output, errors = command(capsys, "simulate", path, "--games", 60, "--json", *QUICK)
    found = json.loads(output)
    assert code == 1 and errors.startswith(f"{path}:5:") and "divides by zero" in errors
    assert (
        found["faults"] and found["unfinished"] and [turns for turns, _ in found["turns"]["histogram"]] == [3, 4, 5, 6]
    )
    assert sum(count for _, count in found["turns"]["histogram"]) == 60 - found["faults"] - found["unfinished"]
    for game in found["fault_games"]:
        code, _, errors = command(capsys, *shlex.split(game["replay"])[1:])
        assert code == 1 and "divides by zero" in errors
    assert not game_from(TROUBLED).playout(found["unfinished_games"][0]["seed"]).finished


def test_a_run_with_no_finished_game_has_no_figures(tmp_path, capsys, monkeypatch):
    monkeypatch.setattr(limits, "STEPS_IN_A_GAME", 5_000)
    arguments = ("simulate", written(tmp_path, "end when turns < 0"), "--games", 3, *QUICK)
    assert figures(capsys, *arguments)["turns"]["mean"] is None
    assert "No game was finished" in command(capsys, *arguments)[1]


@pytest.mark.parametrize(
    "flags",
    [
        "gimme-the-money --set two_dollar=steal --bot random,sensible,random,random --reaction 1,2,1,1 --foul-rate .2",
        "get-rich --players 3",
        "pig --set target=15 --bot smart:20 --bot hold_at_20",
    ],
)
def test_the_replay_command_plays_that_very_game(flags, tmp_path, capsys):
    found = figures(capsys, "simulate", *flags.split(), "--games", 1, *QUICK)
    assert command(capsys, *shlex.split(found["longest"]["replay"])[1:], "--record", tmp_path / "game")[0] == 0
    ending = json.loads((tmp_path / "game").read_text().splitlines()[-1])
    assert ending["scores"] == [seat["score"]["mean"] for seat in found["seats"]]


def test_quick_hands_win_and_fouls_lose():
    game = bundled("gimme-the-money")
    quick = simulated(game, games=100, reactions=["1.3,1.3,0.8,1.3"]).json()
    careless = simulated(game, games=100, foul_rates=["0,0.5,0,0"]).json()
    assert quick["seats"][2]["interval"][0] > 0.25 > careless["seats"][1]["interval"][1]
    assert quick["findings"][0].startswith("Seat 3 (random, 0.8 s) wins")


def test_it_works_without_the_extra_and_says_what_needs_it(monkeypatch, capsys, tmp_path):
    arguments = ("simulate", "lcr", "--players", 2, "--games", 900, *QUICK)
    with_extra = figures(capsys, *arguments)
    monkeypatch.setattr(extras, "find_spec", lambda library: None)
    monkeypatch.setattr(measures, "with_numpy", None)
    assert figures(capsys, *arguments) == with_extra
    for needy in (("odds", "craps"), (*arguments, "--report", tmp_path / "page.html")):
        code, _, errors = command(capsys, *needy)
        assert code == 2 and "pip install '.[lab]'" in errors


def test_only_a_long_run_is_told_how_to_go_faster_and_only_once(monkeypatch, capsys):
    for seconds_a_game, times_told in ((0.01, 0), (1, 1)):
        monkeypatch.setattr(console, "monotonic", (game * seconds_a_game for game in range(100)).__next__)
        with console.progress(50, "games", "Go faster.") as update:
            for done in range(1, 51):
                update(done)
        assert capsys.readouterr().err.count("Go faster.") == times_told


@pytest.mark.parametrize(
    ("flags", "complaint"),
    [
        ("--bot smrat", "Did you mean `smart`?"),
        ("--bot random,smart", "2 values for 6 bots"),
        ("--bot smart:0", "number of playouts"),
        ("--foul-rate 5", "from 0 to 1"),
        ("--foul-rate nan", "from 0 to 1"),
        ("--reaction fast", "number of seconds"),
        ("--games 0", "--games"),
        ("--report lcr.rules", "must end in .html"),
        ("--report no/such/page.html", "there is no folder"),
    ],
)
def test_wrong_usage_is_explained(flags, complaint, capsys):
    code, output, errors = command(capsys, "simulate", "lcr", *flags.split())
    assert (code, output) == (2, "") and complaint in errors


@pytest.mark.parametrize(("score", "is_claimed"), [("player.luck", False), ("player.luck + player.seat", True)])
def test_a_better_seat_is_found_even_if_anyone_may_start(score, is_claimed):
    rules = f"""die d6: 1 to 6
each player has luck = 0
setup: start with random(players)
turn: roll d6 into player.luck
end when turns is 2
score {score}, highest wins"""
    findings = " ".join(simulated(game_from(rules), games=600).json()["findings"])
    assert "No advantage was found in the order of play" in findings
    assert ("The seats are not equal: seat 2 wins" in findings, "seats are not" in findings) == (is_claimed, is_claimed)


@pytest.mark.parametrize("players", [1, 3])
def test_a_game_played_together_or_alone_has_no_fair_shares(players, tmp_path, capsys):
    rules = f"""players {players}
die d6: 1 to 6
table has luck = 0
turn: roll d6 into luck
end when turns is 1
score -1 if luck is 1 otherwise 0, everyone wins if luck > 1"""
    arguments = ("simulate", written(tmp_path, rules), "--games", 70, *QUICK)
    lost = sum(not game_from(rules).playout(game_seed(1, n)).winners for n in range(70)) / 70
    found, output = figures(capsys, *arguments), command(capsys, *arguments)[1]
    assert [seat["win_rate"] for seat in found["seats"]] == pytest.approx([1 - lost] * players) and found["ties"] == 0
    assert f"The game is won {1 - lost:.1%} of the time" in output and f"The mean score is {-lost:.3f} (" in output
    assert not any(words in output.lower() for words in ("fair share", "order of play", "ties"))


@pytest.mark.parametrize(
    ("strategy", "advice"),
    [('strategy keen "Stops":\n    rate done: done is halt', "use `--bot keen`"), ("", "A `strategy` block")],
)
def test_random_bots_that_do_not_finish_point_to_a_strategy(strategy, advice, monkeypatch):
    monkeypatch.setattr(limits, "STEPS_IN_A_GAME", 30_000)
    rules = "table has run = 0\nturn:\n    player chooses done from (halt, go)\n"
    game = game_from(f"{rules}    set run to run + 1 if done is halt otherwise 0\nend when run is 20\n{strategy}")
    assert advice in simulated(game, games=3).json()["findings"][1]
    assert not strategy or simulated(game, "keen", games=3).json()["unfinished"] == 0
