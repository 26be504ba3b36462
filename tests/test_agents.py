"""Action numbers, observations, `Batch` and `Agent`."""

import os
import re
import subprocess
import sys
from contextlib import suppress
from itertools import islice

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from programs import laid_out_programs, programs, secretive_programs
from support import ROOT, bundled, game_from

import ruledsl
from ruledsl.agents import observations
from ruledsl.agents.coding import coding_of
from ruledsl.agents.stepping import Stepping
from ruledsl.check import openness
from ruledsl.engine.chance import game_seed
from ruledsl.engine.steps import Race
from ruledsl.testing import Playthrough
from ruledsl.testing.secrecy import can_fork, check_secrecy


def every_game(*quick):
    return [name if name in quick else pytest.param(name, marks=pytest.mark.long) for name in ruledsl.bundled_games()]


def at_random(batch, generator):
    return (generator.random(batch.masks.shape) + batch.masks).argmax(axis=1)


def steps_as_a_state_does(game, steps, seed=1):
    """It gives how many games ended."""
    batch, coding, generator, ends = (
        ruledsl.Batch(game, size=3, seed=seed),
        coding_of(game),
        np.random.default_rng(0),
        0,
    )
    games = [Stepping(coding, coding.game.start(int(each))) for each in batch.seeds]
    for _ in range(steps):
        for row, each in enumerate(games):
            assert (batch.seats[row], np.flatnonzero(batch.masks[row]).tolist()) == (each.seat + 1, each.legal)
            assert [
                batch.features[n] for n in np.flatnonzero(batch.observations[row] != each.observation(each.seat))
            ] == []
        rewards, ended = batch.step(actions := at_random(batch, generator))
        for row, each in enumerate(games):
            each.step(actions[row])
            assert ended[row] == each.is_over
            assert tuple(np.flatnonzero(rewards[row]) + 1) == (each.state.result.winners if ended[row] else ())
            if ended[row]:
                games[row], ends = Stepping(coding, coding.game.start(int(batch.seeds[row]))), ends + 1
    return ends


@pytest.mark.parametrize("name", every_game("shut-the-box", "gimme-the-money"))
def test_a_batch_steps_as_a_state_does(name):
    # In a game with no choices each step is a whole game, and Gin Rummy's tests of a pick are slow in the interpreter.
    steps = {"shut-the-box": 60, "gimme-the-money": 60, "gin-rummy": 50}.get(name, 250)
    steps_as_a_state_does(bundled(name), steps if coding_of(bundled(name)).questions else 2)


@pytest.mark.long
@pytest.mark.parametrize("generated", [programs, secretive_programs, laid_out_programs])
def test_generated_games_step_alike_or_meet_a_fault_with_its_message(generated):
    ends = []

    @settings(max_examples=6)
    @given(generated(), st.integers(0, 99))
    def check(text, seed):
        with suppress(ruledsl.RulesError):
            ends.append(steps_as_a_state_does(ruledsl.load_text(text), 25, seed))

    check()
    assert sum(ends) > 0


def test_a_batch_plays_the_games_of_a_run_by_the_labels_of_its_actions():
    """The state here is an ordinary one, which knows nothing of action numbers."""
    game, generator, results = bundled("hearts"), np.random.default_rng(1), []
    batch = ruledsl.Batch(game, size=1, seed=7, reward="score")
    while len(results) < 2:
        state, picked, ended = game.start(game_seed(7, len(results))), [], [False]
        while not ended[0]:
            seat, decision = batch.seats[0], state.decision(int(batch.seats[0]))
            offered = {f"{decision.name.replace('_', ' ')}: {option.label}" for option in decision.options}
            assert {batch.labels[n] for n in np.flatnonzero(batch.masks[0])} == offered - set(picked)
            hand = {f"you: hand has {card.name}" for card in state.view(int(seat)).players[seat - 1].pile("hand").cards}
            assert {
                name for name, n in zip(batch.features, batch.observations[0], strict=True) if n and "hand has" in name
            } == hand
            rewards, ended = batch.step(actions := at_random(batch, generator))
            picked.append(batch.labels[actions[0]])
            if len(picked) == decision.most:
                state.apply(int(seat), *(label.partition(": ")[2] for label in picked))
                picked = []
        results.append(state.result)
        assert (-rewards[0]).tolist() == list(state.result.scores)


def only(fragment, **settings):
    return ruledsl.Batch(game_from(fragment), seed=0, **settings)


def legal(batch):
    return [batch.labels[action] for action in np.flatnonzero(batch.masks[0])]


def take(batch, *labels):
    return [batch.step([batch.labels.index(label)]) for label in labels][-1]


def seen(batch):
    return {name: value for name, value in zip(batch.features, batch.observations[0].tolist(), strict=True) if value}


def test_a_pick_of_several_is_built_up_from_what_can_still_be_completed():
    batch = only(
        "table has got = empty\nturn:\n"
        "    player chooses some n from (1, 2, 2, 4, 9) such that sum(n) is 5\n    set got to n"
    )
    assert legal(batch) == ["n: 1", "n: 2", "n: 4"]
    take(batch, "n: 2")
    assert legal(batch) == ["n: 1", "n: 2"] and seen(batch)["picked: n: 2"] == 1
    take(batch, "n: 2", "n: 1")
    assert batch.seats[0] == 2 and (seen(batch)["got has 1"], seen(batch)["got has 2"]) == (1, 2)


def test_numbers_with_no_known_end_keep_the_largest_within_reach():
    text = "table has pot = 0\nturn:\n    add 5000 to pot\n    player chooses bet from 1 to pot\n    set pot to bet"
    batch = only(text)
    assert legal(batch)[:2] == ["bet: 1", "bet: 2"] and len(legal(batch)) == 132
    take(batch, legal(batch)[-1])
    assert seen(batch)["pot"] == 10000


SEALED = """players 2
each player has points = 0
turn:
    together for bidder in players:
        bidder chooses bid from 1 to 3
        add bid to bidder.points
    race winner from players to "Snap!": add 10 to winner.points
end when turns is 1
score player.points, highest wins
"""


def test_a_sealed_answer_or_an_entry_in_a_race_shows_to_nobody_and_each_entrant_may_be_first():
    batch = ruledsl.Batch(game_from(SEALED), size=200, seed=0, reward="score")
    half, number = np.arange(200) % 2, batch.labels.index
    batch.step(number("bid: 1") + half)
    assert (batch.seats == 2).all() and (batch.observations == batch.observations[0]).all()
    batch.step(np.full(200, number("bid: 3")))
    batch.step(number("Snap!") * (np.arange(200) < 150))
    assert (batch.observations[::2] == batch.observations[0]).all()
    rewards, ended = batch.step(np.full(200, number("Snap!")))
    assert ended.all() and (rewards[150:, 1] == 13).all() and 50 < (rewards[:150, 0] > 10).sum() < 100


def test_an_illegal_action_moves_no_game_and_a_game_can_be_had_as_a_state():
    batch = ruledsl.Batch(bundled("pig"), size=2, seed=3)
    roll, stop = map(batch.labels.index, ("action: roll", "action: stop"))
    batch.step([roll, stop])
    before = batch.observations.copy()
    for wrong in (0, -1, 99):
        with pytest.raises(ruledsl.IllegalMove, match=f"Action {wrong} is not legal in game 1"):
            batch.step([roll, wrong])
    with pytest.raises(ruledsl.UsageError, match="one action for each"):
        batch.step([roll])
    assert (batch.observations == before).all()
    state = bundled("pig").start(game_seed(3, 0))
    state.apply(1, "roll")
    assert (batch.state(0).view(1), batch.state(1).waiting) == (state.view(1), (2,))


def test_games_are_kept_whole_as_they_outgrow_their_room_and_outlast_the_log():
    text = "table has past = empty\nturn:\n    player chooses n from 1 to 2\n    add n to past\nend when turns is 700"
    batch = ruledsl.Batch(game_from(text), size=2, seed=0)
    for step in range(2000):
        batch.step([1 + step % 2, 2])
    assert (seen(batch)["past has 1"], seen(batch)["past: size"]) == (300, 600)
    assert batch.state(1).view().table.counter("past").value == (2,) * 600


def test_a_fault_is_explained_and_a_game_with_no_choices_takes_one_step():
    batch = only(
        "each player has cash = 1\nturn:\n"
        "    player chooses n from 1 to 2\n    pay n from player.cash to player.left.cash"
    )
    with pytest.raises(ruledsl.RulesError, match="not enough to pay"):
        take(batch, "n: 2")
    rewards, ended = take(ruledsl.Batch(bundled("lcr"), seed=5), "done")
    assert ended[0] and (rewards[0].argmax() + 1,) == bundled("lcr").playout(game_seed(5, 0)).winners


def test_a_seat_remembers_what_it_alone_was_shown():
    batch = only(
        """players 2
table has code = 4, hidden
turn:
    if turns is 1: show code to player
    player chooses n from 1 to 2"""
    )
    assert seen(batch)["last showing of code (line 4)"] == 4
    take(batch, "n: 1")
    assert not any("code" in name for name in seen(batch))


# Secrecy


def told_by(coding):
    def told(state, seat):
        if seat == coding.game.players:
            return None
        memory, step, picking = state._memory, state._step, None
        if isinstance(step, Race):
            picking = coding.racing(memory, step, seat)
        elif choice := state._choice(seat + 1):
            picking = coding.choosing(memory, choice)
        row = coding.observe(memory, seat, picking)
        return [(coding.observations.names[n], row[n]) for n in np.flatnonzero(row)], picking and picking.actions

    return told


def observations_compared(game, seed, most_steps):
    coding, forks = coding_of(game), []
    with suppress(ruledsl.RulesError):
        forks += (state.clone() for state in islice(Playthrough(coding.game, seed).states(), 60) if can_fork(state))
    return check_secrecy(forks, ruledsl.Generator(seed), most_steps, told_by(coding))


@pytest.mark.parametrize("name", every_game("werewolf"))
def test_an_observation_keeps_every_secret(name):
    compared = sum(
        observations_compared(bundled(name), seed, 600) for seed in range(1 if name in ("werewolf", "gin-rummy") else 2)
    )
    assert compared or not bundled(name).edition.watched.plan.has_secrets or name in ("war", "beggar-my-neighbour")


@pytest.mark.long
@pytest.mark.parametrize("generated", [secretive_programs, laid_out_programs])
def test_generated_games_keep_their_secrets_from_agents(generated):
    compared = []

    @given(generated(), st.integers(0, 99))
    def check(text, seed):
        compared.append(observations_compared(ruledsl.load_text(text), seed, 200))

    check()
    assert sum(compared) > 10 * len(compared)


PRYING = """players 2
die d6: 1 to 6
table has note = 0, quiet
each player has cup = 0, owner sees
turn:
    roll d6 into player.cup
    {}
end when turns is 4
"""


@pytest.mark.parametrize(
    ("lines", "is_told"),
    [
        ("add turns to note", True),
        ("set note to player.cup", False),
        ("if player.cup > 3: add 1 to note", False),
        ("if player.cup > 3: end turn\n    add 1 to note", False),
        ("let n = 0\n    if player.cup > 3: set n to 1\n    set note to n", False),
        ("if player.cup > 3: jot\nrule jot: add 1 to note", False),
    ],
)
def test_a_quiet_counter_is_left_out_if_it_may_hold_a_secret(lines, is_told):
    assert ("note" in coding_of(game_from(PRYING.format(lines))).observations.names) == is_told


def test_a_secret_in_a_question_is_left_out_and_the_test_would_see_it(monkeypatch):
    text = PRYING.format('player.left chooses n from 1 to 2 asking "It is {player.cup}."')
    assert observations_compared(game_from(text), 0, 300)
    monkeypatch.setattr(openness.Doubts, "clear", lambda *_: True)
    with pytest.raises(AssertionError, match="can tell apart"):
        observations_compared(game_from(text), 0, 300)


def test_the_test_would_see_a_hand_that_is_given_away(monkeypatch):
    monkeypatch.setattr(observations, "includes", lambda *_: True)
    with pytest.raises(AssertionError, match="can tell apart"):
        observations_compared(ruledsl.load("kuhn-poker"), 0, 300)


def test_keeping_memos_changes_no_view():
    for game in map(bundled, ("go-fish", "werewolf")):
        plain, kept = (islice(Playthrough(each, 2).states(), 80) for each in (game, coding_of(game).game))
        assert all(one.view(1) == other.view(1) for one, other in zip(plain, kept, strict=True))


# Agents in seats


class First(ruledsl.Agent):
    def act(self, observation, mask):
        return np.flatnonzero(mask)[-1]


def test_an_agent_makes_in_a_seat_the_moves_that_it_would_in_a_batch():
    game = ruledsl.load("shut-the-box", players=2)
    batch, ended = ruledsl.Batch(game, seed=4, reward="score"), [False]
    while not ended[0]:
        rewards, ended = batch.step([First().act(batch.observations[0], batch.masks[0])])
    assert ruledsl.play(game, First(), game_seed(4, 0)).result.scores == tuple(-rewards[0])


def test_an_agent_races_and_sits_beside_a_bot_that_searches():
    game = game_from(SEALED)
    result = ruledsl.play(
        game, [First(reaction=0.1), ruledsl.SmartBot(game=game, playouts=5, engine="interpreter")], 1
    ).result
    assert result.scores[0] == 13


@pytest.mark.long
def test_the_example_learns_to_beat_random_bots():
    command = [sys.executable, ROOT / "examples/agents/train.py", "--rounds", "20", "--games", "90"]
    said = subprocess.check_output(
        command, stdin=subprocess.DEVNULL, text=True, env=os.environ | {"OMP_NUM_THREADS": "1"}
    )
    assert int(re.search(r"It won (\d+)%", said)[1]) > 43
