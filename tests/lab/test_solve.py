import math
import shlex
from functools import cache

import pytest
from small_games import searched, small_game
from studies import command, figures, simulated, written
from support import game_from

import ruledsl
from ruledsl.lab.best_play import work_out
from ruledsl.lab.exact.best import Aim
from ruledsl.lab.exact.exploring import Budget


def solved(game, aim="win"):
    return work_out(game, game.title, (), Aim(aim), Budget(1_000_000)).json()


def test_pig_to_30(capsys):
    """From a solver written apart from this one."""
    found = figures(capsys, "solve", "pig", "--set", "target=30")
    assert [round(seat["win_rate"], 6) for seat in found["seats"]] == [0.567915, 0.432085]


@pytest.mark.parametrize(("one_die", "chance"), [("yes", 0.0976137), ("no", 0.0714316)])
def test_shut_the_box(one_die, chance, capsys):
    """The figures agree with durangobill.com."""
    found = figures(capsys, "solve", "shut-the-box", "--players", 1, "--set", f"one_die={one_die}")
    assert round(found["seats"][0]["win_rate"], 7) == chance
    odds = figures(capsys, "odds", "shut-the-box", "--players", 1, "--set", f"one_die={one_die}", "--bot", "sensible")
    assert found["strategies"][0]["loses"] == pytest.approx(chance - odds["seats"][0]["win_rate"], abs=1e-7)


SMALL_PIG = """
players 2
die d3: 1, 2, 4
each player has points = 0
table has pot = 0
turn:
    repeat:
        player chooses action from (roll, stop) where it is stop or player.points + pot < 24
        if action is stop:
            pay all from pot to player.points
            end turn
        roll d3 as face
        add face to pot
        if face is 1:
            set pot to 0
            end turn
end when any(players where points >= 24)
score player.points, highest wins
strategy timid:
    rate action: (action is roll) is (pot < 2)
"""


@cache
def small_pig_by_hand():
    """For the player to move, by their points, the other's and the pot: the chances if they roll, and if they stop."""
    states = [
        (own, other, pot) for own in range(0, 24, 2) for other in range(0, 24, 2) for pot in range(0, 24 - own, 2)
    ]
    both = dict.fromkeys(states, (0, 0))

    def chance(own, other, pot):
        return 1 if own + pot >= 24 else max(both[own, other, pot])

    for _ in range(60):
        for own, other, pot in reversed(states):
            rolled = 1 - chance(other, own, 0) + chance(own, other, pot + 2) + chance(own, other, pot + 4)
            both[own, other, pot] = rolled / 3, 1 - chance(other, own + pot, 0)
    return both


def test_a_game_with_cycles_and_its_chart_agree_with_one_worked_by_hand():
    found, both = solved(game_from(SMALL_PIG)), small_pig_by_hand()
    assert found["seats"][0]["win_rate"] == pytest.approx(max(both[0, 0, 0]), abs=1e-9)
    chart = found["policy"][0]["chart"]
    assert chart["by"] == ["your points", "their points"] and len(chart["cells"]) == 12 * 12
    assert chart["turn"] == {"at": "pot", "from": "roll", "to": "stop"}
    for own, other, limit in chart["cells"]:
        stops = (pot for pot in range(0, 24 - own, 2) if both[own, other, pot][1] > both[own, other, pot][0] + 1e-9)
        assert limit == next(stops, None)


def agrees_with_a_full_search(seed):
    game = small_game(seed)
    aim, sign = ("win", "score")[seed % 2], 1 if game.highest_wins else -1
    found = solved(game, aim)

    def lead(by_seat):
        return by_seat[0] - sum(by_seat[1:])

    if found["aim"] == "win":
        ours = lead([seat["win_rate"] for seat in found["seats"]])
        best = searched(game, lambda end: lead([(n in end.winners) / max(1, len(end.winners)) for n in (1, 2)]))
    else:
        ours = sign * lead([seat["score"]["mean"] for seat in found["seats"]])
        best = searched(game, lambda end: sign * lead(end.scores))
    assert ours == pytest.approx(best, abs=1e-9)
    assert all(seat["loses"] >= 0 for seat in found["strategies"][0]["seats"])
    return game, found


def is_played_as_solved(game, found, games=300):
    sampled = simulated(game, f"best:{found['aim']}", games=games).json()
    for ours, theirs in zip(found["seats"], sampled["seats"], strict=True):
        share = min(max(ours["win_rate"], 0), 1)
        assert abs(share - theirs["win_rate"]) <= 4.5 * math.sqrt(share * (1 - share) / games) + 1e-9
        assert abs(ours["score"]["mean"] - theirs["score"]["mean"]) <= 4.5 * theirs["score"]["sd"] / games**0.5 + 0.02


@pytest.mark.parametrize("seed", [n if n in (5, 9, 13) else pytest.param(n, marks=pytest.mark.long) for n in range(32)])
def test_small_games_agree_with_a_full_search_and_the_bot_plays_as_well(seed):
    is_played_as_solved(*agrees_with_a_full_search(seed))


def test_the_bot_is_the_same_while_cards_and_choices_are_counted(tmp_path, capsys):
    path = written(tmp_path, small_game(13).sources[-1].text)
    flags = ("simulate", path, "--bot", "best", "--games", 100, "--seed", 1)
    assert figures(capsys, *flags, "--cards", "--choices")["seats"] == figures(capsys, *flags)["seats"]


NIM = """
players 2
table has heap = 10
each player has took_last = 0
turn:
    player chooses taken from 1 to min(3, heap)
    subtract taken from heap
    if heap is 0: set player.took_last to 1
end when heap is 0
score player.took_last, highest wins
"""


def test_nim_leaves_a_multiple_of_four_and_the_printed_command_plays_it(tmp_path, capsys):
    path = written(tmp_path, NIM)
    found = figures(capsys, "solve", path)
    assert [seat["win_rate"] for seat in found["seats"]] == [1, 0]
    assert found["policy"][0]["chart"]["cells"] == [[heap, str(heap % 4 or "any")] for heap in range(2, 11)]
    sampled = figures(capsys, "simulate", path, "--bot", "best,random", "--games", 50, "--choices")
    assert sampled["seats"][0]["win_rate"] == 1
    code, output, _ = command(capsys, *shlex.split(command(capsys, "solve", path)[1].splitlines()[-1])[1:], "--watch")
    assert code == 0 and "Ada wins" in output


def test_a_chart_must_hold_off_the_line_that_two_best_players_keep_to():
    text = """players 2
table has heap for each 1 to 3 = 0
each player has took_last = 0
setup: for row in 1 to 3: set heap[row] to row + 2
turn:
    player chooses row from (1 to 3) where heap[it] > 0 asking "{heap[1]}, {heap[2]} and {heap[3]}"
    player chooses taken from 1 to heap[row]
    subtract taken from heap[row]
    if sum(heap) is 0: set player.took_last to 1
end when sum(heap) is 0
score player.took_last, highest wins"""
    assert not any("chart" in choice for choice in solved(game_from(text))["policy"])


def test_a_sure_tie_is_called_one():
    found = solved(game_from("players 2\nturn: player chooses n from 1 to 2\nend when turns is 2"))
    assert found["tie_rate"] == 1 and "always a tie" in found["findings"][0]


def test_advice_can_go_by_the_time_round_a_loop_and_a_strategy_by_a_name_that_changes():
    found = solved(
        game_from("""players 1
die d6: 1 to 6
each player has points = 0
turn:
    roll d6 as face
    repeat 2 times:
        player may roll_again: roll d6 into face
        otherwise: stop
    set player.points to face
end when turns is 1
score player.points, highest wins
strategy low:
    rate roll_again: face <= 3""")
    )
    chart = found["policy"][0]["chart"]
    assert (chart["by"], chart["cells"], chart["right"]) == (["time round the loop"], [[1, 5], [2, 4]], 1)
    assert found["strategies"][0]["loses"] == pytest.approx(14 / 3 - 37 / 8)


def test_a_side_that_cannot_win_holds_out_for_ever():
    turn = "turn:\n    player chooses action from (resign, wait)\n    if action is resign: set player.lost to 1"
    ending = "end when any(players where lost > 0)\nscore player.lost, lowest wins"
    found = solved(game_from(f"players 2\neach player has lost = 0\n{turn}\n{ending}"))
    assert found["never_ends"] == 1 and any("never letting the game end" in each for each in found["findings"])


def test_waiting_for_ever_is_never_taken_for_best_play():
    text = """players 1
die coin: 0, 1
table has result = 2
turn:
    player chooses action from (wait, toss)
    if action is toss: roll coin into result
end when result < 2
score result, highest wins if result is {}"""
    for winning, chance in ((1, 0.5), (5, 0)):
        found = solved(game_from(text.format(winning)))
        assert (found["seats"][0]["win_rate"], found["never_ends"]) == (chance, 0)
        assert found["policy"][0]["chart"]["cells"] == [["toss"]]


def test_a_total_that_is_only_added_to_is_no_part_of_the_state():
    text = """players 1
die d6: 1 to 6
each player has points = 0
turn:
    roll d6 as face
    player may roll_again:
        roll d6 as other
        add other to player.points
    otherwise: add face to player.points
end when turns is 50
score player.points, {} wins"""
    highest, lowest = (solved(game_from(text.format(goal))) for goal in ("highest", "lowest"))
    assert highest["aim"] == "score" and highest["states"] < 50 * 20
    assert [found["seats"][0]["score"]["mean"] for found in (highest, lowest)] == pytest.approx([50 * 4.25, 50 * 2.75])


def test_partners_and_a_table_that_wins_together():
    text = """players 4{}
table has total = 0
turn:
    player chooses step from 1 to 2
    add step to total
end when turns is 4
{}"""
    together = solved(game_from(text.format("", "score total, everyone wins if total is 7")))
    assert [seat["win_rate"] for seat in together["seats"]] == [1] * 4
    # The team that moves last decides whether the total is even.
    teams = solved(game_from(text.format(", in 2 teams", "score (total + player.seat) mod 2, highest wins")))
    assert [seat["win_rate"] for seat in teams["seats"]] == [0, 0.5, 0, 0.5]


PEEK = """players 1
table has deck: pile, face down
cards in deck:
    | rank   |
    | 1 to 3 |
setup: shuffle deck
turn:
    if deck.top.rank is 1: say "Low."
    player chooses guess from 1 to 3
end when turns is 1
"""
ENDLESS_SCORE = """players 1
each player has points = 0
table has done = no
turn:
    player may go_on: add 1 to player.points
    otherwise: set done to yes
end when done
score player.points, highest wins
"""


@pytest.mark.parametrize(
    ("flags", "reason"),
    [
        ("solve kuhn-poker", "secrets: `hand` is hidden from some"),
        ("solve gimme-the-money", "there is a race at line"),
        ("solve lcr", "Try `--players 2`"),
        ("solve pig --max-states 1000", "too large"),
        ("solve PEEK", "looks at a hidden card"),
        ("solve ENDLESS_SCORE", "run up for ever"),
        ("play liars-dice --bot best --watch", "secrets: `cup`"),
        ("simulate hearts --bot best", "secrets: `hand`"),
        ("odds pig --bot best", "ruledsl solve pig"),
    ],
)
def test_a_refusal_gives_its_reason(flags, reason, tmp_path, capsys):
    own = {"PEEK": PEEK, "ENDLESS_SCORE": ENDLESS_SCORE}
    code, output, errors = command(capsys, *(written(tmp_path, own[w]) if w in own else w for w in flags.split()))
    assert (code, output) == (2, "") and reason in errors


def test_a_fault_that_only_some_answers_reach_is_reported():
    turn = "turn:\n    player chooses n from 0 to 1\n    pay n from player.cash to player.left.cash"
    with pytest.raises(ruledsl.RulesError, match="not enough to pay"):
        solved(game_from(f"players 2\neach player has cash = 2\n{turn}"))


def test_the_report_has_a_chart_of_where_to_stop(tmp_path, capsys):
    assert command(capsys, "solve", written(tmp_path, SMALL_PIG), "--report", tmp_path / "pig.html")[0] == 0
    page = (tmp_path / "pig.html").read_text(encoding="utf-8")
    assert "<svg" in page and "if pot is at least" in page
