"""The quick code guesses, and gives up where it guessed wrong. The interpreter says what each game should have been."""

import os
import subprocess
import sys

import pytest
from support import completed, game_from

import ruledsl
from ruledsl import limits
from ruledsl.engine.bulk import Ending
from ruledsl.engine.memory import Memory
from ruledsl.engine.policies import Policy
from ruledsl.native import backend, engine
from ruledsl.native.quick import survey

CARDS = """include "standard-deck"
each player has hand: pile, owner sees
table has played: pile, face up
table has total = 0
setup:
    shuffle deck
    deal 7 from deck to each hand
end when turns is 6
score total, highest wins
"""
RARELY = """table has total = 0
die d20: 1 to 20
end when turns is 2
score total, highest wins
turn:
    roll d20 as face
"""


def compare(game, count=40):
    """Gives how many finished games the quick code gave up."""
    bots, native = [Policy()] * game.players, engine.Native(program := game.edition.program)
    native.games(0, 0, 0, bots)
    expected = game.engine("interpreter").quick.games(5, 0, count, bots)
    assert native.games(5, 0, count, bots) == expected
    alone = native._for(bots)._quick.play(Memory.start(program, 0), 5, 0, count, bots)
    return expected.endings.count(Ending.FINISHED) - alone.endings.count(Ending.FINISHED)


@pytest.fixture
def short_survey(monkeypatch):
    monkeypatch.setattr(survey, "_MOST_LAPS", 1)


def test_no_game_of_hearts_is_given_up():
    assert compare(ruledsl.load("hearts"), 15) == 0


def test_a_card_is_picked_alike_on_a_processor_that_cannot_deposit_bits(monkeypatch, code_cache):
    monkeypatch.setattr(backend, "can_deposit_bits", lambda: False)
    assert (
        compare(game_from(CARDS + "turn:\n    player chooses card from player.hand\n    add card.rank to total")) == 0
    )


@pytest.mark.long
@pytest.mark.parametrize(
    "line",
    [
        "add count(player.hand where rank > card.rank or suit is card.suit) to total",
        "add sum(player.hand by ((it.rank - card.rank) * 3 if it.suit is hearts otherwise 100 / it.rank)) to total",
        "add sum(player.hand where any(played) and rank < played.top.rank by rank mod (total + 1)) to total",
        "if all(player.hand where rank is not card.rank or it is card): add 1 to total",
        "add first(player.hand where rank >= card.rank).rank to total",
        "add position(card, player.hand) to total",
        "add count(player.hand - card - played where suit is spades) to total",
        "move (player.hand where rank < 4 and it is not card) to player.left.hand",
        "move (player.hand where rank < 6) to played\n    if any(played): add played.bottom.rank to total",
        "add sum(player.hand by 60 / (rank - 2)) to total",
    ],
)
def test_loops_over_a_hand(line):
    turn = f"turn:\n    player chooses card from player.hand + deck.top\n    {line}\n    move card to played"
    assert compare(game_from(CARDS + turn)) == 0
    assert compare(game_from(CARDS + turn.replace(" + deck.top", ""))) == 0


@pytest.mark.parametrize(
    "lines",
    [
        "let items = 1 to (30 if face is 20 otherwise 2)\n    add sum(items) to total",
        pytest.param(
            "let items = (1, -9 if face is 20 otherwise 2)\n    add sum(items) to total", marks=pytest.mark.long
        ),
    ],
    ids=["too long", "too wide"],
)
def test_a_list_that_outgrows_its_word(lines, short_survey):
    assert 0 < compare(game_from(f"{RARELY}    {lines}")) < 15


def test_a_card_that_is_listed_twice():
    turn = "turn: add count(player.hand + (player.hand where rank is ace) where suit is hearts) to total"
    assert 0 < compare(game_from(CARDS + turn)) < 40


@pytest.mark.long
@pytest.mark.parametrize("limit", ["STEPS_IN_A_GAME", "STEPS_BETWEEN_DECISIONS"])
def test_steps_run_out_just_where_they_do_in_the_interpreter(limit, monkeypatch):
    rules = "define worth(card) = sum(1 to 2) if card.rank is 2 otherwise 1\ndefine big(card) = card.rank > 12\n"
    rules += "turn: if any(player.hand where big(it)): add sum(player.hand by worth(it)) to total"
    endings = set()
    for steps in range(5500, 7500, 250) if limit == "STEPS_IN_A_GAME" else range(100, 900, 100):
        monkeypatch.setattr(limits, limit, steps)
        compare(game := game_from(CARDS + rules))
        endings |= set(game.engine("interpreter").games(5, 0, 40, [Policy()] * 2).endings)
    assert len(endings) == 2


@pytest.mark.long
def test_code_that_keeps_giving_up_is_dropped(monkeypatch):
    monkeypatch.setattr(engine, "_SECONDS_OF_REPLAYS", 0)
    game, bots = game_from(CARDS + "turn: add count(player.hand + player.hand where rank > 9) to total"), [Policy()] * 2
    native = engine.Native(game.edition.program)
    native.games(0, 0, 300, bots)
    native._for(bots)._quick = None
    assert native.games(1, 0, 20, bots) == game.engine("interpreter").games(1, 0, 20, bots)


@pytest.mark.long
def test_a_second_process_does_not_even_expand_the_rules(code_cache):
    script = "import sys, ruledsl; from ruledsl.native.expansion import Expansion\n{}\n"
    script += "print(ruledsl.load_text(sys.argv[1]).engine('native').games(1, 0, 999, [ruledsl.Bot().policy] * 2))"
    printed = [
        subprocess.check_output(
            [sys.executable, "-c", script.format(change), completed(CARDS + "turn: add player.hand.top.rank to total")],
            env=os.environ | {"PYTHONHASHSEED": str(number)},
        )
        for number, change in enumerate(["", "Expansion._block = None"])
    ]
    assert printed[0] == printed[1]
