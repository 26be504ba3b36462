"""Exact odds beside icepool's for pools of dice, and beside OpenSpiel's game trees for the small pokers."""

import os
from collections import Counter

import pytest
from studies import figures
from test_odds import exact, flat, one_turn, spread

import ruledsl

if os.environ.get("RULEDSL_REQUIRE_PEERS"):
    import icepool
    import pyspiel
else:
    icepool, pyspiel = (pytest.importorskip(n, reason="pip install '.[peers]'") for n in ("icepool", "pyspiel"))

pytestmark = pytest.mark.long
POOLS = {
    "sum": (10, 10, "sum(faces)", lambda pool: pool.sum()),
    "best three": (8, 8, "sum(first(reversed(sorted(faces)), 3))", lambda pool: pool.highest(3).sum()),
    "worst two": (5, 20, "sum(first(sorted(faces), 2))", lambda pool: pool.lowest(2).sum()),
    "successes": (12, 6, "count(faces where it >= 5)", lambda pool: pool.keep_outcomes([5, 6]).size()),
    "most alike": (7, 6, "max(pattern(faces))", lambda pool: pool.largest_count()),
    "different faces": (6, 12, "distinct(faces).size", lambda pool: pool.unique().size()),
}


@pytest.mark.parametrize("name", POOLS)
def test_a_pool(name):
    dice, sides, total, theirs = POOLS[name]
    turn = f"roll {dice} many as faces\n    set player.total to {total}"
    ours, die = exact(one_turn(f'include "dice"\ndie many: 1 to {sides}', turn)), theirs(icepool.d(sides).pool(dice))
    assert spread(ours) == pytest.approx({value: ways / die.denominator() for value, ways in die.items()}, rel=1e-10)


@pytest.mark.parametrize("name", ["kuhn", "leduc"])
def test_a_small_poker(name, capsys):
    chances = Counter()

    def walk(state, chance):
        if state.is_terminal():
            chances[state.returns()[0]] += chance
            return
        legal = state.legal_actions()
        for action, share in (
            state.chance_outcomes() if state.is_chance_node() else ((a, 1 / len(legal)) for a in legal)
        ):
            walk(state.child(action), chance * share)

    walk(pyspiel.load_game(f"{name}_poker").new_initial_state(), 1)
    assert spread(figures(capsys, "odds", f"{name}-poker")) == pytest.approx(dict(chances))
    game = ruledsl.load(f"{name}-poker")
    assert flat(exact(game, "sensible,random")) == pytest.approx(
        flat(exact(game, "sensible,random", engine="interpreter"))
    )
