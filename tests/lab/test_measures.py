import statistics

import pytest
from scipy import stats
from studies import HIGH_ROLL, command, figures, simulated, written
from support import ROOT, game_from

import ruledsl
from ruledsl import limits
from ruledsl.engine.chance import game_seed
from ruledsl.lab import measures

MEASURED = f"""{HIGH_ROLL}
measure "Seat 1 wins": seat(1) is in winners
measure "Behind": max(players by points) - player.points
measure "Everyone rolled high": player.points > 0 and all(players where points > 2)
"""


def measured(fragment, **settings):
    return simulated(game_from(fragment), **settings).json()["measures"]


@pytest.mark.parametrize("engine", ["interpreter", "native"])
def test_measures_are_those_of_the_games_played_one_by_one(engine):
    wins, behind, high = measured(MEASURED, games=600, engine=engine)
    game = game_from(HIGH_ROLL)
    results = [game.playout(game_seed(1, n)) for n in range(600)]
    expected = stats.binomtest(sum(1 in result.winners for result in results), 600)
    assert (wins["name"], wins["mean"], "seats" in wins) == ("Seat 1 wins", expected.statistic, False)
    assert wins["interval"] == pytest.approx(tuple(expected.proportion_ci(method="wilson")))
    gaps = [[max(result.scores) - score for score in result.scores] for result in results]
    assert [seat["mean"] for seat in behind["seats"]] == pytest.approx(
        list(map(statistics.mean, zip(*gaps, strict=True)))
    )
    each_game = list(map(statistics.mean, gaps))
    assert behind["interval"] == pytest.approx(stats.ttest_1samp(each_game, 0).confidence_interval())
    # Three seats that always agree are no more evidence than one.
    assert high["interval"] == pytest.approx(high["seats"][0]["interval"])


@pytest.mark.parametrize("size", [1, limits.NUMBER // 6])
def test_numpy_and_plain_python_agree_and_leave_out_faults(size, monkeypatch):
    rules = f'{HIGH_ROLL}\nmeasure "Big": player.points * {size}\nmeasure "Risky": 6 / (seat(1).points - 1)'
    monkeypatch.setattr(measures, "_FEW_GAMES", 1)
    fast = measured(rules, games=60)
    monkeypatch.setattr(measures, "_FEW_GAMES", 10**9)
    assert fast == measured(rules, games=60)
    assert 3.5 * size < fast[0]["seats"][0]["mean"] < 4.5 * size


def test_measures_are_in_the_terminal_and_the_report(tmp_path, capsys):
    game = written(
        tmp_path, f'{HIGH_ROLL}\nmeasure "<b>Edge": -1 if player.points is 1 and player.seat is 2 otherwise 0'
    )
    arguments = ("simulate", game, "--engine", "interpreter", "--seed", 1, "--games", 300)
    mean = figures(capsys, *arguments)["measures"][0]["mean"]
    _, output, _ = command(capsys, *arguments, "--report", tmp_path / "page.html")
    assert f"<b>Edge: {mean:.4f} on average for a player" in output and "    Seat 3 " in output
    assert f"<td>&lt;b&gt;Edge</td><td>{mean:.4f}</td>" in (tmp_path / "page.html").read_text()


@pytest.mark.long
def test_a_house_rule_finds_how_often_the_leader_at_half_time_wins(capsys):
    rule = ROOT / "examples" / "house-rules" / "half-time-leader.rules"
    (found,) = figures(capsys, "simulate", rule, "--games", 20, "--seed", 1, "--engine", "interpreter")["measures"]
    game, held_on = ruledsl.load("yacht"), 0
    for number in range(20):
        state, boxes, leader = game.start(game_seed(1, number)), 0, None
        while not state.result:
            seat = state.waiting[0]
            boxes += state.decision(seat).name == "box"
            ruledsl.api.bots.answer(state, state.view(seat), ruledsl.Bot())
            if boxes == 12 and not leader:
                leader = max(state.view().players, key=lambda player: player.counter("points").value).seat
        held_on += leader in state.result.winners
    assert found["mean"] == held_on / 20 and 10 < held_on < 20
