"""What a state offers to a search: the outcomes of chance, clones with fresh chance, and positions."""

from collections import Counter
from itertools import islice, permutations
from math import factorial

import pytest
from support import bundled, game_from, told

import ruledsl

DECK = "table has deck: pile, face {}\ncards in deck:\n    | value | copies |\n{}\n"


def at_chance(game, seed=0):
    state = game.start(seed, stepwise=True)
    while not next(state.outcomes(), None):
        state.advance()
    return state


def chances(state):
    return {outcome.values: pytest.approx(outcome.chance) for outcome in state.outcomes()}


def test_a_roll_lists_its_faces_with_their_chances():
    state = at_chance(game_from("die coin: heads, heads, tails\nturn: roll 2 coin as faces"))
    ninths = {("heads", "heads"): 4, ("heads", "tails"): 2, ("tails", "heads"): 2, ("tails", "tails"): 1}
    assert chances(state) == {faces: share / 9 for faces, share in ninths.items()}
    for outcome in state.outcomes():
        (after := state.clone()).advance(outcome)
        assert after.events()[0].dice == outcome.values


@pytest.mark.parametrize(
    ("source", "expected"),
    [("(5, 7, 5)", {(5,): 2 / 3, (7,): 1 / 3}), ("players", {(1,): 0.5, (2,): 0.5})],
)
def test_a_pick_lists_what_can_be_picked(source, expected):
    state = at_chance(game_from(f'turn:\n    let picked = random({source})\n    say "It is {{picked}}."', players=2))
    assert chances(state) == expected
    *_, last = state.outcomes()
    state.advance(last)
    assert told(state)[0].endswith(f" {last.values[0]}.")


def test_a_shuffle_lists_each_different_order_once():
    state = at_chance(game_from(DECK.format("up", "    | 1 | 2 |\n    | 2 to 3 | 1 |") + "turn: shuffle deck"))
    orders = Counter()
    for outcome in state.outcomes():
        (after := state.clone()).advance(outcome)
        assert (after.view().table.pile("deck").cards, outcome.chance) == (outcome.values, 1 / 12)
        orders[tuple(card["value"] for card in outcome.values)] += 1
    assert orders == Counter(set(permutations((1, 1, 2, 3))))


def test_a_large_shuffle_is_listed_lazily_and_as_it_stood():
    state = at_chance(bundled("hearts"))
    outcomes = state.outcomes()
    state.advance()
    first = list(islice(outcomes, 3))
    assert len({outcome.values for outcome in first}) == 3
    assert (len(set(first[0].values)), first[0].chance) == (52, 1 / factorial(52))
    huge = at_chance(game_from(DECK.format("down", "    | 1 to 1500 | 1 |") + "turn: shuffle deck"))
    assert len(next(huge.outcomes()).values) == 1500


def test_an_outcome_of_another_event_is_refused():
    state = at_chance(game_from("die d6: 1 to 6\nturn: roll d6 as face"))
    other = next(at_chance(game_from("die big: 7 to 9\nturn: roll big as face")).outcomes())
    before = state.key()
    for refusing in (state, bundled("pig").start(1, stepwise=True)):
        with pytest.raises(ruledsl.IllegalMove, match="not one of the outcomes"):
            refusing.advance(other)
    with pytest.raises(TypeError, match="Give one of"):
        state.advance(3)
    assert state.key() == before
    assert list(bundled("pig").start(1).outcomes()) == []


def rolls(state):
    for _ in range(12):
        state.apply(state.waiting[0], "roll")
        yield from (event.dice for event in state.events() if event.dice)


def test_a_clone_with_a_seed_rolls_as_that_seed_would_and_leaves_the_original_alone():
    game = bundled("pig")
    state = game.start(1)
    assert list(rolls(state.clone(seed=2))) == list(rolls(game.start(2))) != list(rolls(game.start(1)))
    assert list(rolls(state)) == list(rolls(game.start(1)))


def test_a_clone_with_a_seed_keeps_the_deal():
    state = bundled("hearts").start(1)
    fresh = state.clone(seed=2)
    assert [fresh.view(seat).me for seat in (1, 2, 3, 4)] == [state.view(seat).me for seat in (1, 2, 3, 4)]
    assert (fresh.position() == state.position(), fresh.key() == state.key()) == (True, False)
    assert bundled("hearts").start(2).position() != state.position()


def test_a_fault_after_fresh_chance_blames_no_seed():
    state = game_from('turn:\n    player chooses n from 0 to 1\n    say "{1 / n}"').start(1).clone(seed=2)
    with pytest.raises(ruledsl.RulesError, match="no one seed repeats it"):
        state.apply(1, "0")
    with pytest.raises(ruledsl.IllegalMove, match="no position"):
        state.position()


def test_positions_at_pig_are_the_points_the_total_and_whose_turn_it_is():
    game, generator, pairs = bundled("pig").variant(options={"target": 6}), ruledsl.Generator(1), []
    for seed in range(60):
        state = game.start(seed)
        while state.result is None:
            view = state.view(state.waiting[0])
            counters = (view.table.counter("turn_total"), *(player.counter("points") for player in view.players))
            pairs.append((state.position(), (view.seat, *counters)))
            state.apply(view.seat, *view.decision.random_answer(generator))
    positions, tables = map(set, zip(*pairs, strict=True))
    assert len(positions) == len(tables) == len(set(pairs)) < len(pairs) / 2
