"""The native engine against the interpreter, which is the definition: for a seed they must play the same game."""

import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from programs import programs
from support import HOUSE_RULES, bundled, corpus, game_from, slips

import ruledsl
from ruledsl.engine.bulk import Ending
from ruledsl.engine.chance import game_seed
from ruledsl.engine.memory import RUNNING
from ruledsl.engine.policies import Policy, outcome
from ruledsl.native import driver, engine, layout
from ruledsl.native.expansion import Expansion
from ruledsl.testing import Playthrough

CORPUS = corpus()


def mixed_bots(game):
    """Strategy and random bots, of different speeds, who sometimes foul."""
    strategies = (*game.strategies, "")
    return [
        Policy(strategies[seat % len(strategies)], 1 + seat / 10, 0.05 * (seat % 3)) for seat in range(game.players)
    ]


def same_games(game, count, seed=1):
    native, interpreter = (
        game.engine(name).games(seed, 7, count, mixed_bots(game)) for name in ("native", "interpreter")
    )
    assert native == interpreter
    return native


@pytest.fixture(params=["short run", pytest.param("long run", marks=pytest.mark.long)])
def each_code(request, monkeypatch):
    """A short run is played by exact code, and a long one by quick code."""
    monkeypatch.setattr(engine, "GAMES_UNOPTIMISED", 10**9 if request.param == "short run" else 0)


@pytest.mark.parametrize("name", ruledsl.bundled_games())
def test_bundled_game(name, each_code):
    batch = same_games(bundled(name), 3 if name in ("cheat", "farkle") else 25)
    assert Ending.FINISHED in batch.endings


@pytest.mark.parametrize(
    ("name", "players", "options"),
    [
        ("lcr", 30, {"stake": 5, "most_dice": 4}),
        ("gimme-the-money", 8, {"jokers": "pyramid_looks", "two_dollar": "steal", "cut_throat": True, "rounds": 3}),
        ("get-rich", 2, {"starting_hand": 9, "hand_limit": 2}),
        ("blackjack", 1, {"splitting": True, "doubling": True, "naturals": True, "rounds": 20}),
        ("liars-dice", 4, {"starting_dice": 3, "knockout": True}),
    ],
)
def test_other_options(name, players, options, each_code):
    same_games(bundled(name).variant(players=players, options=options), 10)


@pytest.mark.parametrize("path", HOUSE_RULES, ids=lambda path: path.stem)
def test_house_rule(path, each_code):
    same_games(ruledsl.load(path), 4)


@pytest.mark.parametrize("name", CORPUS)
def test_corpus_program(name, each_code):
    same_games(game_from(CORPUS[name]), 4)


@pytest.mark.long
@settings(max_examples=settings().max_examples * 2 // 3)
@given(programs(), st.integers(-(2**70), 2**70))
def test_generated_program(text, seed):
    same_games(game := ruledsl.load_text(text), 12, seed)
    game.engine("native").games(0, 0, 0, mixed_bots(game))
    same_games(game, 12, seed)


@pytest.mark.parametrize("source", [pytest.param(source, id=name) for name, source, _ in slips("play")])
def test_a_fault_stops_both_engines_at_the_same_turn(source, each_code):
    game = game_from(source)
    batch = same_games(game, 1)
    assert list(batch.endings) == [Ending.FAULT]
    with pytest.raises(
        ruledsl.RulesError, match=f"on turn {batch.turns[0]}," if batch.turns[0] else "before the first"
    ):
        game.playout(game_seed(1, 7), mixed_bots(game))


@pytest.mark.parametrize(
    "text",
    [
        "table has n = 4294967296\nturn: set n to n * n",
        "table has n = -999999999999999\nturn: set n to n * 18447",
        "table has n = 999999999999999\nturn: set n to sum(1 to 18447 by n) mod 7",
        "table has items = 1 to 10000\nturn: add 1 to items",
        "players 3\nturn:\n    together for picker in players:\n        picker chooses some picks from 1 to 9000",
    ],
    ids=["a product that wraps to 0", "a negative product", "a sum that wraps", "a full list", "too many sealed picks"],
)
def test_what_would_wrap_or_overrun_in_machine_code_is_a_fault(text, each_code):
    assert list(same_games(game_from(text), 1).endings) == [Ending.FAULT]


def test_an_endless_game_is_unfinished_in_both(each_code):
    assert list(same_games(game_from("end when no"), 1).endings) == [Ending.UNFINISHED]


@pytest.mark.parametrize("name", ["get-rich", "hearts", "pig", "gimme-the-money", "liars-dice"])
def test_playouts_from_the_middle_of_a_game(name):
    game, bots, compared = bundled(name), mixed_bots(bundled(name)), 0
    interpreter = game.edition.watched
    for number, state in enumerate(Playthrough(game, 3).states()):
        memory = state._memory.clone()
        if state.result or (number > 12 and number % 9):
            continue
        while memory.stop != RUNNING:
            step = interpreter.step(memory)
            interpreter.take(memory, step, outcome(interpreter, memory, step, number, bots))
        before = memory.key()
        assert game.engine("native").playouts(memory, 5, 2, bots) == game.engine("interpreter").playouts(
            memory, 5, 2, bots
        )
        assert memory.key() == before
        compared += 1
    assert compared > 4


def test_a_game_depends_only_on_the_seed_and_its_number():
    native, bots, count = bundled("craps").engine("native"), [Policy()], layout.GAMES_IN_A_CALL + 100
    assert native.games(3, 0, count, bots).turns[-200:] == native.games(3, count - 200, 200, bots).turns


def test_none_of_the_authors_text_is_in_the_generated_code():
    text = (
        "table has zebra = 0\nrule okapi: add 1 to zebra\nturn:\n    okapi\n"
        '    player chooses gnu from (yak, emu)\n    say "tapir"'
    )
    code = driver.module_text(layout.Layout(Expansion(game_from(text).edition.program, ())), resumes=True)
    assert "define" in code
    assert not re.search("zebra|okapi|gnu|yak|emu|tapir|Test", code)
