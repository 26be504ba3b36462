import re

import pytest
from studies import HIGH_ROLL, command, figures, written
from support import game_from

from ruledsl import limits
from ruledsl.lab.dials import Dial

QUICK = ("--engine", "interpreter", "--seed", 1, "--jobs", 1)
# Two players roll, and by symmetry it is fair when the first adds nothing, which is at a bonus of 2.
HANDICAP = HIGH_ROLL.replace("face + bonus", "face + bonus - 2").replace("usually 3", "usually 2")
# It is won if the die shows no more than the aim.
LUCK = """
players 1 to 3, usually 1
option aim = 3 of 1 to 6
die d6: 1 to 6
table has luck = 0
setup: roll d6 into luck
end when turns is 1
score luck - 2 * aim, everyone wins if luck <= aim
"""
OPTIONS = """
option stake = $3 of $0 to $5,000,000
option target = 100 of -10 to 100000
option step = 10 of (10, 20, 50, 100)
option mode = calm of (calm, wild, mean)
"""


def rows(output):
    """The cells of the table's lines that have a bar, or room for one, by their first."""
    table = output.split("95% interval", 1)[1].split("\n\n")[0].splitlines()[1:]
    cells = [re.split(r"\s{2,}", re.sub("[█-▏]", " ", line).strip()) for line in table]
    return {first: rest for first, *rest in cells}


@pytest.mark.parametrize(
    ("change", "expected"),
    [
        ("target=1..3", {1: "1", 2: "2", 3: "3"}),
        ("target=-1 .. 1, 7,1", {-1: "-1", 0: "0", 1: "1", 7: "7"}),
        ("target=50,100,150", {50: "50", 100: "100", 150: "150"}),
        ("target=1,000", {1000: "1,000"}),
        ("stake=$1,000", {1000: "$1,000"}),
        ("stake=$1,500,000", {1_500_000: "$1,500,000"}),
        ("stake=$1,000,$2,500,3k", {1000: "$1,000", 2500: "$2,500", 3000: "3k"}),
        ("stake=$999..$1,001", {999: "$999", 1000: "$1k", 1001: "$1,001"}),
        ("step=20..100", {20: "20", 50: "50", 100: "100"}),
        ("mode=Wild,calm", {1: "Wild", 0: "calm"}),
    ],
)
def test_ranges_lists_and_amounts_are_told_apart(change, expected):
    name, _, text = change.partition("=")
    assert Dial.named(game_from(OPTIONS), name).values(text) == expected


@pytest.mark.parametrize(
    ("change", "complaint"),
    [
        ("stake=0..5000000", f"at most {limits.VALUES_IN_A_SWEEP} values"),
        ("target=5..1", "write 1..5"),
        ("target=1..", "not a range"),
        ("target=1..2..3", "not a range"),
        ("target=1,,2", "cannot be empty"),
        ("target=-11..0", "cannot be `-11`"),
        ("mode=calm..mean", "as in calm,wild,mean"),
        ("mode=calm,wilt", "Did you mean `wild`?"),
    ],
)
def test_a_slip_in_the_values_is_explained(change, complaint, tmp_path, capsys):
    code, output, errors = command(capsys, "compare", written(tmp_path, OPTIONS), "--variant", change)
    assert (code, output) == (2, "") and complaint in errors


def test_the_fairest_value_is_the_one_that_symmetry_makes_fair(tmp_path, capsys):
    found = figures(capsys, "compare", written(tmp_path, HANDICAP), "--variant", "bonus=1..4", "--games", 1000, *QUICK)
    assert [variant["label"] for variant in found["variants"]] == ["bonus=1", "bonus=2", "bonus=3", "bonus=4"]
    (sweep,) = found["sweeps"]
    assert (sweep["name"], sweep["fairest"], sweep["may_be_as_fair"]) == ("bonus", "2", [])
    assert [each["value"] for each in sweep["values"]] == ["0", "1", "2", "3", "4"]
    for bonus, each in enumerate(sweep["values"]):
        margins = [first + bonus - 2 - second for first in range(6) for second in range(6)]
        gap = abs(sum(margin > 0 for margin in margins) - sum(margin < 0 for margin in margins)) / 36
        assert each["interval"][0] <= gap <= each["interval"][1] < each["interval"][0] + 0.2


def test_a_sweep_is_one_table_and_one_chart(tmp_path, capsys):
    game, report = (
        written(tmp_path, HANDICAP + 'measure "<b>Lead": seat(1).points - seat(2).points'),
        tmp_path / "a.html",
    )
    code, output, _ = command(
        capsys, "compare", game, "--variant", "bonus=9,2", "--report", report, "--games", 200, *QUICK
    )
    assert code == 0 and "`bonus=2` came out fairest" in output and output.count("95% interval") == 1
    table = rows(output)
    assert list(table) == ["0 (now)", "2", "9"] and "█" in output
    assert (table["9"][0], table["9"][2]) == ("100.0", "*100.0%")
    assert float(table["9"][-1].removeprefix("*")) - float(table["0 (now)"][-1]) == pytest.approx(9, abs=0.002)
    page = report.read_text(encoding="utf-8")
    assert (page.count("<table"), page.count("<svg")) == (1, 1) and "<b>" not in page


@pytest.mark.long
def test_values_that_are_equally_fair_are_seldom_told_apart(tmp_path, capsys):
    # The bonus only changes which face a seed gives the first player.
    game = written(tmp_path, HANDICAP.replace("face + bonus - 2", "(face + bonus) mod 6 + 2"))
    arguments = ("compare", game, "--variant", "bonus=1..3", "--games", 40, "--engine", "interpreter")
    sweeps = [figures(capsys, *arguments, "--seed", seed)["sweeps"][0] for seed in range(100)]
    assert sum(len(sweep["may_be_as_fair"]) < 3 for sweep in sweeps) <= 5
    assert "cannot tell it from any other value" in sweeps[0]["findings"][1]


@pytest.mark.parametrize(
    ("change", "games", "said"), [("unused=no,yes", 40, "`unused` never mattered"), ("bonus=1..2", 29, "too few")]
)
def test_no_value_is_named_without_grounds(change, games, said, tmp_path, capsys):
    (sweep,) = figures(capsys, "compare", written(tmp_path, HANDICAP), "--variant", change, "--games", games, *QUICK)[
        "sweeps"
    ]
    assert sweep["fairest"] is None and said in sweep["findings"][0]


def test_a_value_at_which_nobody_wins_is_not_the_fairest(tmp_path, capsys):
    game = written(tmp_path, HANDICAP.replace("highest wins", "highest wins among players where bonus < 9"))
    (sweep,) = figures(capsys, "compare", game, "--variant", "bonus=3,9", "--games", 300, *QUICK)["sweeps"]
    assert sweep["fairest"] == "3"


def test_a_value_whose_games_all_go_wrong_keeps_its_row(tmp_path, capsys):
    game = written(tmp_path, HANDICAP.replace("face + bonus - 2", "face + 1 / (bonus - 1)"))
    code, output, _ = command(capsys, "compare", game, "--variant", "bonus=1..3", "--games", 40, *QUICK)
    assert code == 1 and "With `1`, some games hit a fault" in output and rows(output)["1"] == []
    assert "--set bonus=1" in output


@pytest.mark.parametrize("players", [1, 3])
def test_a_game_that_is_won_together_shows_its_win_rate(players, tmp_path, capsys):
    arguments = ("compare", written(tmp_path, LUCK), "--variant", "aim=1..6", "--players", players, "--games", 300)
    (sweep,) = figures(capsys, *arguments, *QUICK)["sweeps"]
    assert all(each["interval"][0] <= int(each["value"]) / 6 <= each["interval"][1] for each in sweep["values"])
    output = command(capsys, *arguments, *QUICK)[1]
    assert sweep["fairest"] is None and "fair" not in output and "most often with `aim=6` (100.0%)" in output


def test_table_sizes_of_such_a_game_are_not_judged_in_fair_shares(tmp_path, capsys):
    output = command(capsys, "compare", written(tmp_path, LUCK), "--players", "2,3", "--games", 40, *QUICK)[1]
    assert "Games won" in output and "fair" not in output


def test_a_game_that_cannot_be_lost_is_judged_by_its_score(tmp_path, capsys):
    game = written(tmp_path, LUCK.replace(" if luck <= aim", ""))
    (sweep,) = figures(capsys, "compare", game, "--variant", "aim=1,6", "--games", 200, *QUICK)["sweeps"]
    assert all(each["interval"][0] <= 3.5 - 2 * int(each["value"]) <= each["interval"][1] for each in sweep["values"])
    assert sweep["findings"][0].startswith("The average score is highest with `aim=1`")


def test_the_fairest_table_size_is_judged_in_fair_shares(tmp_path, capsys):
    # Seat 1 wins one game in three outright, and the rest are tied: the same gap in points at every table.
    game = written(tmp_path, HIGH_ROLL.replace("face + bonus", "face / 5").replace("points to face\n", "points to 0\n"))
    found = figures(capsys, "compare", game, "--players", "6,2", "--games", 400, *QUICK)["findings"]
    assert re.match(r"2 players came out fairest, with a gap of 0\.[567]\d fair shares", found[0])
    assert found[1] == "Every other value is clearly less fair."


def test_each_table_size_has_its_own_sweep_and_other_variants_follow(tmp_path, capsys):
    changes = ("--variant", "bonus=1..2", "--variant", "unused=yes", "--players", "2,3", "--games", 30)
    output = command(capsys, "compare", written(tmp_path, HANDICAP), *changes, *QUICK)[1]
    assert "2 players, bonus\n" in output and "3 players, bonus\n" in output
    assert "3 players, unused=yes, against 3 players:" in output and "bonus=1, against" not in output


def test_columns_that_do_not_fit_the_terminal_go_below(tmp_path, capsys, monkeypatch):
    for name, value in {"COLUMNS": "70", "FORCE_COLOR": "1", "TERM": "xterm"}.items():
        monkeypatch.setenv(name, value)
    lines = "".join(f'measure "A long name for number {n}": {1_000_000 + n}\n' for n in range(8))
    output = command(
        capsys, "compare", written(tmp_path, HANDICAP + lines), "--variant", "bonus=1..2", "--games", 30, *QUICK
    )[1]
    assert all(output.count(f"1,000,00{n}") == 3 for n in range(8))
    assert max(map(len, re.sub(r"\x1b\[[0-9;?]*[a-zA-Z]", "", output).splitlines())) <= 70
