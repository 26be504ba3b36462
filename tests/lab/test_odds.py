import math
from collections import Counter
from itertools import product

import pytest
from small_games import small_game
from studies import HIGH_ROLL, command, figures, simulated, trial, written
from support import ROOT, bundled, game_from

import ruledsl
from ruledsl.ir.program import Study
from ruledsl.lab.exact import flows
from ruledsl.lab.exact.exploring import Budget
from ruledsl.lab.odds import work_out


def exact(game, *kinds, engine=None):
    return work_out(trial(game.studied(Study.MEASURES), *kinds, engine=engine), Budget(2_500_000)).json()


def rates(found, places="positions", digits=5):
    return [round(place["win_rate"], digits) for place in found[places]]


# From two separately written solvers. They agree with the simulation in the Mathematics Stack Exchange question
# "Why is the best position for LCR not the last person?".
@pytest.mark.parametrize(
    ("players", "turns", "chances"),
    [
        (2, 5.8099, [0.38207, 0.61793]),
        (3, 17.5159, [0.30684, 0.32802, 0.36514]),
        (4, 28.9454, [0.23926, 0.24318, 0.25535, 0.26222]),
    ],
)
def test_left_center_right(players, turns, chances, capsys):
    found = figures(capsys, "odds", "lcr", "--players", players)
    assert (round(found["turns"]["mean"], 4), rates(found)) == (turns, chances)
    assert rates(found, "seats", 10) == [round(1 / players, 10)] * players


def test_craps_pass_line():
    assert exact(bundled("craps"))["seats"][0]["win_rate"] == pytest.approx(244 / 495, abs=1e-14)


@pytest.mark.long
def test_random_pig():
    """The exact figure for the rules of OpenSpiel 2.0.2's pig, under uniformly random play."""
    assert rates(exact(bundled("pig")))[0] == 0.51266


def test_a_hold_at_20_turn_scores_nothing():
    """The figure is from Todd Neller's Pig exercises."""
    one_turn = 'house rule "One turn" for "pig"\ninstead of game_over: turns is 1\n'
    # Seat 2 has nothing, so the game is a tie just when seat 1 scores nothing.
    assert round(exact(ruledsl.load_text(one_turn), "hold_at_20")["tie_rate"], 6) == 0.624541


def test_iteration_agrees_with_factoring(monkeypatch):
    factored = exact(bundled("lcr", players=3))
    monkeypatch.setattr(flows, "_MOST_STATES_FACTORED", 0)
    assert rates(exact(bundled("lcr", players=3)), digits=11) == rates(factored, digits=11)


CARDS = """
players 2
table has deck: pile, face down
each player has hand: pile, owner sees
cards in deck:
    | copies | value |
    | 2      | 1, 2  |
    | 1      | 5     |
setup:
    shuffle deck
    deal 1 from deck to each hand
turn:
    move deck.top to player.hand
    player may choose some gift from player.hand such that sum(gift by value) > 1: move gift to player.left.hand
    race thief from players to "Mine!", fair if thief.hand.size < 2:
        if any(thief.left.hand): move random(thief.left.hand) to thief.hand
end when turns is 2
score sum(player.hand by value), lowest wins
"""
# The rule is called from two places, and each has a local of its own that outlives the call.
LOCALS = """
players 2
die d3: 1 to 3
each player has points = 0
each player has history = empty
table has prizes = (2, 7)
turn:
    roll d3 as early
    gamble
    add early * early to player.points
    roll 2 d3 as late
    gamble
    add biggest(late) to player.points
rule gamble:
    roll d3 as face
    if face is 1 and player.history.size < 2: add face to player.history
define biggest(faces) = max(faces) + last(prizes)
end when turns is 2
score player.points - player.history.size * player.seat, highest wins
"""
LAID_OUT = """players 2
table has deck: pile, face down
table has tally for each 1 to 3 = none
each player has grid: pile, face down, 2 across
each card has wear = 0
cards in deck:
    | copies | number |
    | 2      | 1 to 3 |
setup:
    shuffle deck
    deal 2 from deck to each grid
turn:
    in turn from player:
        player chooses card from player.grid
        turn up card
        add 1 to card.wear
        add 1 to tally[card.number]
end when turns is 2
score count(subsets(player.grid where face_up) where sum(it by number) >= 3), highest wins
ties go to highest sum(player.grid by wear * tally[number])
"""
SAMPLED = {
    "facing, keys, subsets and a tie-break": lambda: (game_from(LAID_OUT),),
    "ties": lambda: (game_from(HIGH_ROLL, options={"bonus": 1}),),
    "shuffles, picks of several, races and blind picks": lambda: (game_from(CARDS),),
    "locals and lists": lambda: (game_from(LOCALS),),
    "hidden dice and strategies": lambda: (bundled("liars-dice"), "sensible,random"),
    "sealed choices": lambda: (ruledsl.load("goofspiel", options={"highest_card": 3}), "random,sensible"),
    "a strategy for several": lambda: (ruledsl.load("shut-the-box", options={"tiles": 6}, players=1), "sensible"),
    "rounds": lambda: (ruledsl.load("craps", options={"rounds": 3, "odds": 1}),),
    "elimination": lambda: (ruledsl.load(ROOT / "examples/house-rules/two-skips-and-out.rules", players=3),),
}


@pytest.mark.parametrize("name", SAMPLED)
def test_exact_figures_agree_with_sampled_ones(name):
    games, setup = 1500, SAMPLED[name]()
    found, sampled = exact(*setup), simulated(*setup, games=games).json()

    def close(exactly, mean, sd):
        return abs(exactly - mean) <= 4 * sd / math.sqrt(games) + 1e-9

    assert close(found["turns"]["mean"], sampled["turns"]["mean"], sampled["turns"]["sd"])
    for places in ("seats", "positions"):
        for ours, theirs in zip(found[places], sampled[places], strict=True):
            assert close(ours["win_rate"], theirs["win_rate"], math.sqrt(ours["win_rate"] * (1 - ours["win_rate"])))
            assert close(ours["score"]["mean"], theirs["score"]["mean"], theirs["score"]["sd"])


def test_a_game_that_may_never_end_is_reported_as_such():
    text = "die d4: 1 to 4\ntable has luck = 0\nturn: if luck is not 1: roll d4 into luck\nend when luck is 4"
    found = exact(game_from(text))
    assert found["may_never_end"] and found["never_ends"] == pytest.approx(0.5)
    assert found["turns"]["mean"] == pytest.approx(2)
    assert "may never end" in found["findings"][0]


def test_a_game_that_cannot_end_has_no_figures(tmp_path, capsys):
    path = written(tmp_path, "table has done = no\nend when done")
    assert "never ends" in command(capsys, "odds", path)[1]
    assert figures(capsys, "odds", path)["never_ends"] == 1


def test_a_fault_that_can_be_reached_is_reported(tmp_path, capsys):
    turn = "turn:\n    roll d6 as face\n    pay face from player.cash to player.left.cash"
    path = written(tmp_path, f"die d6: 1 to 6\neach player has cash = 8\n{turn}")
    code, _, errors = command(capsys, "odds", path)
    assert code == 1 and errors.startswith(f"{path}:5:") and "not enough to pay" in errors


def test_a_product_that_overflows_in_some_states_is_a_fault():
    text = "die d2: 1, 4294967296\ntable has n = 1\nturn:\n    roll d2 as face\n    set n to n * n * face"
    with pytest.raises(ruledsl.RulesError, match="grown past"):
        exact(game_from(text))


@pytest.mark.parametrize(
    ("flags", "reason"),
    [
        ("hearts", "sample games suggest"),
        ("yacht --max-states 200000", "sample games suggest"),
        ("lcr --players 3 --max-states 500", "too large"),
        ("pig --bot smart", "smart bot"),
    ],
)
def test_a_refusal_points_to_simulate(flags, reason, capsys):
    code, output, errors = command(capsys, "odds", *flags.split())
    assert (code, output) == (2, "") and reason in errors and f"ruledsl simulate {flags.split()[0]}" in errors


def test_bots_that_use_what_they_were_shown_or_choose_blind():
    text = """players 1
table has deck: pile, face down
table has cup = empty, hidden
cards in deck:
    | rank   |
    | 1 to 3 |
die d3: 1 to 3
each player has points = 0
setup:
    shuffle deck
    show deck.top
turn:
    {}
end when turns is 1
score player.points, highest wins
"""
    told = "player chooses guess from 1 to 3\n    if guess is deck.top.rank: add 1 to player.points"
    game = game_from(text.format(told) + "strategy keen:\n    rate guess: guess is deck.top.rank\n")
    assert [exact(game, kind)["seats"][0]["score"]["mean"] for kind in ("keen", "random")] == pytest.approx([1, 1 / 3])
    # Whichever die is taken, it agrees with the first if it is the first, or else one time in three.
    blind = "roll 3 d3 into cup\n    player chooses taken from cup\n    if taken is cup[1]: add 1 to player.points"
    assert exact(game_from(text.format(blind)))["seats"][0]["score"]["mean"] == pytest.approx(1 / 3 + 2 / 9)


def one_turn(declared, turn, score="player.total, highest wins", **settings):
    text = f"players 1\neach player has total = 0\n{declared}\nturn:\n    {turn}\nend when turns is 1\nscore {score}"
    return game_from(text, **settings)


def spread(found):
    return dict(map(tuple, found["seats"][0]["score"]["distribution"]))


def test_a_pool_is_counted_without_regard_to_order():
    found = exact(one_turn("die d6: 1 to 6", "roll 7 d6 as faces\n    set player.total to sum(faces)"))
    ways = Counter({0: 1})
    for _ in range(7):
        ways = sum((Counter({total + face: n for total, n in ways.items()}) for face in range(1, 7)), Counter())
    assert spread(found) == pytest.approx({total: n / 6**7 for total, n in ways.items()}, rel=1e-12)
    assert list(spread(found)) == list(range(7, 43)) and found["states"] < 1000


def test_order_is_kept_where_a_rule_reads_it():
    found = exact(one_turn("die d4: 1 to 4", "roll 3 d4 as faces\n    set player.total to faces[1] - last(faces)"))
    ways = Counter(a - b for a, b in product(range(4), repeat=2))
    assert spread(found) == pytest.approx({total: n / 16 for total, n in ways.items()})


def test_a_total_that_only_grows_is_followed_to_a_stated_precision():
    turn = "repeat:\n        roll d6 as face\n        add face to player.total\n        if face < 6: stop"
    found = exact(one_turn("die d6: 1 to 6", turn, "player.total, highest wins if player.total >= 7"))
    assert (found["seats"][0]["score"]["mean"], found["seats"][0]["win_rate"]) == pytest.approx((4.2, 1 / 6), abs=1e-10)
    assert 0 < found["left_out"] < 1e-12 and "left out" in found["findings"][-1]


def test_five_alike_in_three_rolls():
    declared = """include "dice"
table has dice = empty
strategy chase:
    rate again: again.size - 10 * how_many(again, highest(sorted(dice) by how_many(dice, it)))"""
    turn = """roll 5 d6 into dice
    repeat 2 times:
        player may choose some again from dice:
            roll again.size d6 as faces
            set dice to dice - again + faces"""
    found = exact(one_turn(declared, turn, "0, highest wins if distinct(dice).size is 1"), "chase")
    assert found["seats"][0]["win_rate"] == pytest.approx(347897 / 7558272, abs=1e-12)


def test_aces_in_five_cards_with_measures():
    declared = """include "standard-deck"
each player has hand: pile, owner sees
measure "An ace": any(player.hand where rank is ace)
measure "An ace next": 1 if deck.top.rank is ace otherwise 0"""
    turn = "shuffle deck\n    deal 5 from deck to player.hand"
    found = exact(one_turn(declared, turn, "count(player.hand where rank is ace), highest wins"))
    chances = {n: math.comb(4, n) * math.comb(48, 5 - n) / math.comb(52, 5) for n in range(5)}
    assert spread(found) == pytest.approx(chances, rel=1e-12)
    assert [each["mean"] for each in found["measures"]] == pytest.approx([1 - chances[0], 1 / 13])
    assert dict(map(tuple, found["measures"][1]["distribution"]))[0] == pytest.approx(12 / 13)


def test_the_report_charts_the_scores_and_lists_each(tmp_path, capsys):
    assert command(capsys, "odds", "shut-the-box", "--players", 1, "--report", tmp_path / "odds.html")[0] == 0
    page = (tmp_path / "odds.html").read_text(encoding="utf-8")
    assert "<svg" in page and "This or more" in page and ">43<" in page


def flat(found):
    spreads = [place["score"] for place in found["seats"] + found["positions"]] + found["measures"]
    wins = [place["win_rate"] for place in found["seats"] + found["positions"]]
    return [found["turns"]["mean"], *wins, *(n for each in spreads for pair in each["distribution"] for n in pair)]


@pytest.mark.parametrize("seed", [n if n < 4 else pytest.param(n, marks=pytest.mark.long) for n in range(80)])
def test_merging_states_changes_no_figure(seed):
    """The interpreter tries every order of every roll and shuffle."""
    game, bot = small_game(seed, has_secrets=seed % 3 > 0), ("random", "keen")[seed % 2]
    assert flat(exact(game, bot)) == pytest.approx(flat(exact(game, bot, engine="interpreter")), abs=1e-10)


def test_a_table_that_wins_together_has_the_whole_win_and_no_ties():
    text = "die d4: 1 to 4\ntable has luck = 0\nturn: roll d4 into luck\nend when turns is 1"
    found = exact(game_from(f"{text}\nscore luck, everyone wins if luck is 4"))
    assert (rates(found, "seats"), found["tie_rate"]) == ([0.25, 0.25], 0)
