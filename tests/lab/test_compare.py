import re
import statistics

import pytest
from scipy import stats
from studies import HIGH_ROLL, command, figures, trial, written
from support import ROOT, bundled, game_from

from ruledsl import limits
from ruledsl.engine.chance import game_seed
from ruledsl.ir.program import Study
from ruledsl.lab.comparison import Comparison, Entry, plan_for
from ruledsl.lab.running import run

QUICK = ("--engine", "interpreter", "--seed", 1)


def compared(game, *variants, games=300, seed=1):
    first, *others = (trial(each.studied(Study.MEASURES)) for each in (game, *variants))
    entries = [Entry("game", first), *(Entry("variant", other, 0) for other in others)]
    plan = plan_for(entries, seed, games)
    return Comparison(entries, plan, run(plan, jobs=1)).json()


def differences(variant):
    return {difference["measure"]: difference for difference in variant["differences"]}


def test_an_equivalent_rewrite_raises_false_alarms_no_more_often_than_stated():
    # Each has the same odds as the game, but a seed gives it other rolls.
    rewrites = [
        HIGH_ROLL.replace("    settle(face)", line) for line in ("    settle(7 - face)", "    settle(face mod 6 + 1)")
    ]
    game, variants = game_from(HIGH_ROLL), [game_from(rewrite) for rewrite in rewrites]
    runs = [compared(game, *variants, games=50, seed=seed)["variants"] for seed in range(200)]
    alarms = sum(any(variant["verdict"] == "changed" for variant in found) for found in runs)
    assert all(differences(found[0])["spread"]["interval"] == [0, 0] for found in runs)
    assert all(differences(found[0])["position_1"]["interval"] != [0, 0] for found in runs)
    assert alarms <= 0.05 * len(runs)


def test_a_real_change_is_found_and_put_in_words():
    game = game_from(HIGH_ROLL)
    variant = compared(game, game.variant(options={"bonus": 1}))["variants"][0]
    assert variant["verdict"] == "changed"
    assert variant["findings"][0].startswith("Going first wins more often:")
    assert differences(variant)["score"]["interval"] == pytest.approx([1 / 3, 1 / 3])
    assert not differences(variant)["turns"]["changed"]


def test_a_change_that_never_matters_is_called_so():
    game = game_from(HIGH_ROLL)
    variant = compared(game, game.variant(options={"unused": "yes"}))["variants"][0]
    assert variant["verdict"] == "no difference found at this sample size"
    assert "never mattered" in variant["findings"][0]


def test_the_interval_is_that_of_a_paired_test():
    game = bundled("lcr", players=2)
    richer = game.variant(options={"stake": 4})
    variant = compared(game, richer, games=250)["variants"][0]
    gaps = [richer.playout(game_seed(1, n)).turns - game.playout(game_seed(1, n)).turns for n in range(250)]
    confidence = 1 - 0.05 / len(variant["differences"])
    expected = stats.t.interval(confidence, 249, statistics.mean(gaps), stats.sem(gaps))
    assert differences(variant)["turns"]["interval"] == pytest.approx(expected, 1e-4)


@pytest.mark.parametrize(("players", "key"), [(1, "seat_1"), (3, "won")])
def test_a_game_with_one_side_is_said_to_be_won(players, key):
    text = "players 1 to 3\noption aim = 1 of 1 to 6\ndie d6: 1 to 6\ntable has luck = 0\nsetup: roll d6 into luck\n"
    game = game_from(text + "end when turns is 1\nscore 0, everyone wins if luck <= aim", players=players)
    variant = compared(game, game.variant(options={"aim": 6}), games=60)["variants"][0]
    assert variant["findings"][0].startswith("The game is won more often: 100.0% of the time instead of")
    assert differences(variant)[key]["variant"] == 1


@pytest.mark.parametrize(("usual", "other"), [(1, 20), (20, 1), (20, 19)])
def test_random_bots_that_do_not_finish_any_version_point_to_a_strategy_once(
    usual, other, tmp_path, capsys, monkeypatch
):
    monkeypatch.setattr(limits, "STEPS_IN_A_GAME", 30_000)
    text = f"""option aim = {usual} of 1 to 20
table has run = 0
turn:
    player chooses done from (halt, go)
    set run to run + 1 if done is halt otherwise 0
end when run is aim
strategy keen "Stops":
    rate done: done is halt"""
    output = command(capsys, "compare", written(tmp_path, text), "--variant", f"aim={other}", "--games", 3, *QUICK)[1]
    assert " ".join(output.split()).count("use `--bot keen`") == 1


def test_a_variant_that_stalls_games_is_a_change(monkeypatch):
    monkeypatch.setattr(limits, "STEPS_IN_A_GAME", 20_000)
    text = (
        "option most = 6 of 1 to 6\ndie d6: 1 to 6\ntable has luck = 0\nsetup: roll d6 into luck\nend when luck <= most"
    )
    variant = compared(game_from(text), game_from(text, options={"most": 3}), games=100)["variants"][0]
    assert differences(variant)["unfinished"]["changed"] and variant["unfinished"] > 30


def test_each_version_has_the_figures_that_simulate_gives_it(tmp_path, capsys):
    rule = tmp_path / "flat.rules"
    rule.write_text('house rule "Flat" for "game"\ninstead of settle: set player.points to 3\n')
    game, flags = written(tmp_path, HIGH_ROLL), ("--games", 50, *QUICK)
    found = figures(capsys, "compare", game, "--variant", "bonus=2", "--variant", rule, *flags)
    assert [variant["label"] for variant in found["variants"]] == ["bonus=2", "flat"]
    for variant, change in zip(found["variants"], [("--set", "bonus=2"), ("--with", rule)], strict=True):
        alone = figures(capsys, "simulate", game, *change, *flags)
        assert all(variant[key] == alone[key] for key in ("seats", "positions", "turns", "ties", "longest"))


def test_measures_are_compared_like_the_other_figures():
    lines = (
        'measure "Points": player.points\nmeasure "First {beats} 6": seat(1).points > 6\n'
        'measure "Never": 0\nmeasure "Turns": 1 if seat(1).points is 7 and seat(2).points is 1 otherwise 0'
    )
    game = game_from(HIGH_ROLL + lines)
    variant = compared(game, game.variant(options={"bonus": 1}), games=1000)["variants"][0]
    found = differences(variant)
    assert found["Points"]["interval"] == pytest.approx([1 / 3, 1 / 3])
    assert found["First {beats} 6"]["interval"][0] < 1 / 6 < found["First {beats} 6"]["interval"][1]
    assert (found["Never"]["changed"], found["turns"]["changed"], found["Turns"]["changed"]) == (False, False, True)
    said = "\n".join(variant["findings"])
    assert re.search(r"`First {beats} 6` is more common: 1\d.\d% of the time instead of 0.0%", said)
    assert re.search(r"`Turns` is higher: 0.0[1-4]\d\d on average", said)


def test_a_measure_that_only_a_variant_has_is_not_compared():
    variant = compared(game_from(HIGH_ROLL), game_from(HIGH_ROLL + 'measure "Own": turns'), games=30)["variants"][0]
    assert "Own" not in differences(variant) and "Only this version measures `Own`" in variant["findings"][-1]


def test_a_sweep_judges_fairness_against_a_fair_share(tmp_path, capsys):
    arguments = ("compare", written(tmp_path, HIGH_ROLL), "--players", "2,4-5", "--games", 300, *QUICK)
    found = figures(capsys, *arguments)["variants"]
    assert [(variant["players"], variant["against"]) for variant in found] == [(4, "2 players"), (5, "2 players")]
    assert differences(found[1])["turns"]["difference"] == 3
    assert not any(differences(found[1])[key]["changed"] for key in ("first_against_fair_share", "score"))
    both = figures(capsys, *arguments, "--variant", "bonus=1")["variants"]
    assert (both[2]["label"], both[2]["against"]) == ("4 players, bonus=1", "4 players")


def test_the_manual_quotes_the_real_answer(capsys, monkeypatch):
    monkeypatch.chdir(ROOT)
    manual = (ROOT / "docs" / "lab.md").read_text(encoding="utf-8")
    typed, answer = re.search(r"^\$ ruledsl (compare .*)\n((?:.*\n)*?)```", manual, re.MULTILINE).groups()
    code, output, _ = command(capsys, *typed.split())
    assert code == 0 and output.startswith(answer)


@pytest.mark.parametrize(
    ("flags", "complaint"),
    [
        ("", "Say what to compare"),
        ("--variant stake", "--variant stake=VALUE"),
        ("--variant steak=4", "Did you mean `stake`?"),
        ("--variant missing.rules", "no house rule called"),
        ("--variant players=3", "--players 6,3"),
        ("--players 6-3", "a range such as"),
        ("--players 1-3", "not 1"),
    ],
)
def test_wrong_usage_is_explained(flags, complaint, capsys):
    code, output, errors = command(capsys, "compare", "lcr", *flags.split())
    assert (code, output) == (2, "") and complaint in errors
