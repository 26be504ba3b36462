"""Our games as OpenSpiel's: its own checks and solvers on them, their chance, and what each seat can tell apart."""

import copy
import os
import pickle
import random
import subprocess
import sys
from collections import Counter
from fractions import Fraction

import pytest
from support import bundled, game_from

from ruledsl.agents.coding import coding_of
from ruledsl.agents.stepping import Stepping
from ruledsl.diagnostics import IllegalMove, UsageError

if os.environ.get("RULEDSL_REQUIRE_PEERS"):
    import pyspiel
else:
    pyspiel = pytest.importorskip("pyspiel", reason="OpenSpiel is not installed: pip install '.[peers]'")

from ruledsl.adapters.openspiel import load

pytestmark = pytest.mark.long

ONE_TURN = "players 2\nend when turns is 1\n"


def walk(state, chance=1.0):
    """Every state, parents first, with the chance of its chance outcomes."""
    yield state, chance
    branches = state.chance_outcomes() or [(action, 1) for action in state.legal_actions()]
    for action, share in branches:
        yield from walk(state.child(action), chance * share)


def everything(rules, **settings):
    return list(walk(load(game_from(rules), **settings).new_initial_state()))


def endings(rules, **settings):
    chances = Counter()
    for state, chance in everything(rules, **settings):
        if state.is_terminal():
            chances[tuple(state.returns())] += chance
    return pytest.approx(dict(chances))


def asked(rules, player):
    """The player's information state at each of their choices."""
    return [state.information_state_string() for state, _ in everything(rules) if state.current_player() == player]


def played(game, moves):
    state, chance = game.new_initial_state(), random.Random(0)
    for _ in range(moves):
        state.apply_action(chance.choice(state.legal_actions()))
    return state


def exported(game, dealt):
    """The tree in C++, by way of Gambit's format, since a solver walks it hundreds of times.

    Only the top `dealt` cards of the opening shuffle are used, so the rest are left in one order.
    """
    lines, numbers, waiting = ['EFG 2 R "" { "1" "2" }'], ({}, {}), [game.new_initial_state()]
    while waiting:
        state = waiting.pop()
        while state.is_chance_node() and state.move_number() >= dealt:
            state.apply_action(state.legal_actions()[0])
        if state.is_terminal():
            lines.append(f't "" {len(lines)} "" {{ {" ".join(map(str, state.returns()))} }}')
        elif state.is_chance_node():
            shares = (f'"{action}" {Fraction(p).limit_denominator(1000)}' for action, p in state.chance_outcomes())
            lines.append(f'c "" {len(lines)} "" {{ {" ".join(shares)} }} 0')
        else:
            own = numbers[player := state.current_player()]
            known = own.setdefault(state.information_state_string(), len(own) + 1)
            actions = " ".join(f'"{action}"' for action in state.legal_actions())
            lines.append(f'p "" {player + 1} {known} "{player}-{known}" {{ {actions} }} 0')
        waiting += map(state.child, reversed(state.legal_actions()))
    return pyspiel.load_efg_game("\n".join(lines) + "\n")


def solved(game, iterations):
    """The first player's value after CFR+, and the number of information states."""
    solver = pyspiel.CFRPlusSolver(game)
    for _ in range(iterations):
        solver.evaluate_and_update_policy()
    value = pyspiel.expected_returns(game.new_initial_state(), solver.average_policy(), -1, True)[0]
    return value, len(solver.tabular_average_policy().policy_table())


SIMULATED = "kuhn-poker leduc-poker pig lcr get-rich gimme-the-money goofspiel euchre egyptian-ratscrew werewolf"


@pytest.mark.parametrize("name", SIMULATED.split())
@pytest.mark.parametrize("reward", ["score", "win"])
def test_openspiels_own_checks_pass(name, reward):
    game = load(bundled(name), reward)
    pyspiel.random_sim_test(game, num_sims=1, serialize=True, verbose=False)
    assert game.observation_tensor_shape() == [len(coding_of(bundled(name)).observations.names)]


def test_cfr_solves_kuhn_poker():
    value, states = solved(load(bundled("kuhn-poker")), 300)
    assert value == pytest.approx(-1 / 18, abs=2e-5)
    assert states == solved(pyspiel.load_game("kuhn_poker"), 1)[1] == 12


def test_cfr_solves_leduc_poker():
    value, states = solved(exported(load(bundled("leduc-poker")), dealt=3), 400)
    assert value == pytest.approx(-0.0856064, abs=1e-4)
    assert states == solved(pyspiel.load_game("leduc_poker"), 1)[1] == 936


def test_actions_and_tensors_are_those_of_a_stepped_game():
    coding, chance = coding_of(game := bundled("goofspiel")), random.Random(1)
    stepping, state = Stepping(coding, coding.game.start(1)), load(game).new_initial_state()
    paused = coding.game.start(1, stepwise=True)
    paused.advance()
    paused.advance()
    for place in reversed(paused.moves[0].positions[1:]):
        state.apply_action(place)
    while not stepping.is_over:
        assert (state.current_player(), state.legal_actions()) == (stepping.seat, stepping.legal)
        assert all(state.observation_tensor(seat) == list(stepping.observation(seat)) for seat in (0, 1))
        stepping.step(action := chance.choice(stepping.legal))
        state.apply_action(action)
    assert state.returns() == list(stepping.state.result.scores)


def test_each_die_is_a_node_and_equal_faces_are_one_outcome():
    rules = ONE_TURN + "die lopsided: 1, 1, 2\ntable has total = 0\n"
    rules += "turn:\n    roll 2 lopsided as faces\n    set total to sum(faces)\nscore total, lowest wins"
    assert [len(state.chance_outcomes()) for state, _ in everything(rules) if state.is_chance_node()] == [2, 2, 2]
    assert endings(rules) == {(-2, -2): 4 / 9, (-3, -3): 4 / 9, (-4, -4): 1 / 9}


def test_a_shuffle_goes_from_the_top_and_identical_cards_are_one_outcome():
    rules = ONE_TURN + "table has deck: pile, face down\nsetup: shuffle deck\n"
    rules += "cards in deck:\n    | value | copies |\n    | 1 | 3 |\n    | 2 | 1 |\nscore deck.top.value, highest wins"
    assert sum(state.is_terminal() for state, _ in everything(rules)) == 4
    assert endings(rules) == {(1, 1): 3 / 4, (2, 2): 1 / 4}
    assert load(game_from(rules)).new_initial_state().child(1).returns() == [2, 2]


def test_a_pick_is_a_node_and_a_tie_splits_the_win():
    rules = ONE_TURN + "each player has points = 1\nturn: set player.points to random(0 to 3)\n"
    rules += "score player.points, highest wins"
    assert endings(rules, reward="win") == {(0, 1): 1 / 4, (0.5, 0.5): 1 / 4, (1, 0): 1 / 2}


def test_a_game_given_up_as_endless_returns_zeros():
    state = load(game_from("players 2\nend when turns < 0\nscore 5, highest wins")).new_initial_state()
    assert state.is_terminal() and state.returns() == [0, 0]


def test_nobody_sees_another_entry_in_a_race_and_chance_gives_the_order():
    rules = ONE_TURN + 'each player has points = 0\nturn:\n    race quick from players to "Snap!":\n'
    rules += "        set quick.points to 1\nscore player.points, highest wins"
    assert len(second := asked(rules, 1)) == 2 and len(set(second)) == 1
    (race,) = (state for state, _ in everything(rules) if state.is_chance_node())
    orders = [(race.action_to_string(action), p, race.child(action).returns()) for action, p in race.chance_outcomes()]
    assert orders == [("race: Seat 1", 0.5, [1, 0]), ("race: Seat 2", 0.5, [0, 1])]


def test_a_sealed_answer_is_not_seen_by_the_next_to_be_asked():
    rules = ONE_TURN + "turn:\n    together for bidder in players:\n        bidder chooses bid from 1 to 3\n"
    assert len(second := asked(rules + '        say "{bid}"', 1)) == 3 and len(set(second)) == 1


def test_hidden_steps_and_the_forced_choices_of_others_are_not_counted():
    rules = """each player has secret = 0, owner sees
turn:
    seat(1) secretly chooses code from 1 to 3
    if code > 1:
        seat(1) secretly chooses forced from 5 to 5
        set seat(1).secret to forced + random(1 to code)
    seat(2) chooses guess from 1 to 2
"""
    assert len(second := asked(ONE_TURN + rules, 1)) == 6 and len(set(second)) == 1


def test_a_seat_recalls_what_it_saw_but_was_never_told():
    rules = """table has lamp = 0
turn:
    quietly: set lamp to random(1 to 2)
    seat(1) chooses early from 1 to 2
    quietly: set lamp to 0
    seat(1) chooses late from 1 to 2
"""
    assert len(first := asked(ONE_TURN + rules, 0)) == len(set(first)) == 6


def test_events_around_a_choice_with_nothing_to_choose_are_kept():
    rules = """turn:
    seat(1) chooses early from 1 to 2
    say "Before."
    seat(1) may choose number from (1 to 3) where it > 5: do nothing
    say "After."
    seat(2) chooses late from 1 to 2
"""
    assert [("Before." in known, "After." in known) for known in asked(ONE_TURN + rules, 1)] == [(True, True)] * 2


def test_copies_go_on_apart_and_a_pickle_is_read_by_another_process():
    game = load(bundled("pig"))
    state = played(game, 9)
    known = state.information_state_string(0)
    restored = pyspiel.deserialize_game_and_state(pyspiel.serialize_game_and_state(game, state))[1]
    for twin in (state.clone(), copy.deepcopy(state), pickle.loads(pickle.dumps(state)), restored):
        assert (twin.history(), twin.information_state_string(0)) == (state.history(), known)
        twin.apply_action(twin.legal_actions()[0])
        assert (len(state.history()), state.information_state_string(0)) == (9, known)
    code = "import pickle, sys; print(pickle.load(sys.stdin.buffer).information_state_string(0), end='')"
    done = subprocess.run([sys.executable, "-c", code], input=pickle.dumps(state), capture_output=True, check=True)
    assert done.stdout.decode().splitlines() == known.splitlines()


def test_variants_of_one_game_are_kept_apart():
    games = [load(bundled("goofspiel", players=players), reward) for players in (2, 3) for reward in ("win", "score")]
    assert len(set(map(str, games))) == 4
    assert [pyspiel.load_game(str(game)).num_players() for game in games] == [2, 2, 3, 3]


def test_bad_input_is_explained():
    with pytest.raises(TypeError, match="A Game is needed"):
        load("pig")
    with pytest.raises(UsageError, match='"win" or "score"'):
        load(bundled("pig"), "points")
    with pytest.raises(UsageError, match="does not have this game"):
        pyspiel.load_game("ruledsl(key=other)")
    game = load(bundled("kuhn-poker"))
    with pytest.raises(UsageError, match="what one seat does"):
        game.make_py_observer(pyspiel.IIGObservationType(False, False))
    for moves in (0, 2):
        state = played(game, moves)
        with pytest.raises(IllegalMove, match="99 is not legal"):
            state.apply_action(99)
        assert len(state.history()) == moves


def test_importing_without_openspiel_says_how_to_install_it():
    code = "import sys; sys.modules['pyspiel'] = None; import ruledsl.adapters.openspiel"
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=False)
    assert "pip install '.[openspiel]'" in done.stderr
