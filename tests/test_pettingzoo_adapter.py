import os
import pickle
import subprocess
import sys
import zipfile

import numpy as np
import pytest
from hatchling.builders.wheel import WheelBuilder
from pettingzoo.test import api_test, seed_test
from support import ROOT, bundled, game_from
from test_agents import every_game

import ruledsl
from ruledsl.adapters.pettingzoo import env

# PettingZoo advises against the dictionaries that its own card games use for masks.
pytestmark = pytest.mark.filterwarnings("ignore::UserWarning:pettingzoo")


@pytest.mark.parametrize("name", every_game("pig"))
def test_pettingzoos_own_tests(name):
    api_test(env(bundled(name)), num_cycles=100)
    seed_test(lambda: env(bundled(name)), num_cycles=50)


def test_a_seed_deals_the_game_that_it_does_anywhere_and_all_are_rewarded_at_its_end():
    game = bundled("pig")
    table, state, rewards = pickle.loads(pickle.dumps(env(game, render_mode="ansi"))), game.start(9), {}
    table.reset(seed=9)
    for agent in table.agent_iter():
        seen, reward, is_over, *_ = table.last()
        if is_over:
            rewards[agent] = reward
            table.step(None)
            continue
        may_roll = seen["action_mask"][table.labels.index("action: roll")]
        word = "roll" if may_roll and seen["observation"][table.features.index("turn total")] < 20 else "stop"
        assert agent == f"player_{state.waiting[0] - 1}"
        state.apply(state.waiting[0], word)
        table.step(table.labels.index(f"action: {word}"))
    assert rewards == {f"player_{seat - 1}": seat in state.result.winners for seat in (1, 2)}
    assert table.render() == "\n".join(event.text for event in state.events())


def test_a_seat_that_is_not_asked_sees_only_its_own():
    text = "players 2\neach player has cup = 0, owner sees\nsetup: for p in players: set p.cup to 10 * p.seat"
    table = env(game_from(f"{text}\nturn: player chooses n from 1 to 2"))
    with pytest.raises(ruledsl.UsageError, match="reset"):
        table.step(1)
    table.reset()
    seen = table.observe("player_1")
    assert 20 in seen["observation"] and 10 not in seen["observation"] and not np.any(seen["action_mask"])


@pytest.mark.long
def test_both_adapters_pass_their_peers_tests_from_the_wheel(tmp_path):
    pytest.importorskip("pyspiel")
    (wheel,) = WheelBuilder(str(ROOT)).build(directory=str(tmp_path), versions=["standard"])
    with zipfile.ZipFile(wheel) as archive:
        archive.extractall(tmp_path / "site")
    script = """
import pettingzoo.test, pyspiel, ruledsl
from ruledsl.adapters.openspiel import load
from ruledsl.adapters.pettingzoo import env
game = ruledsl.load("leduc-poker")
pettingzoo.test.api_test(env(game))
pettingzoo.test.seed_test(lambda: env(game))
pyspiel.random_sim_test(load(game), num_sims=3, serialize=False, verbose=False)
print(ruledsl.__file__)"""
    there = {"cwd": tmp_path, "env": os.environ | {"PYTHONPATH": str(tmp_path / "site")}}
    assert (
        subprocess.check_output([sys.executable, "-c", script], text=True, **there)
        .split()[-1]
        .startswith(str(tmp_path))
    )
