"""Stepping games from Python, with an observation and a mask at each decision, beside OpenSpiel with its tensors.

    pip install '.[pettingzoo,peers]'
    python benchmarks/agents.py

Each figure is decisions in a second of processor time on one core: the median of five, taken in turn with the peer's.
Picking the random action is timed too, on both sides.
"""

import random
from functools import partial

import numpy as np
import pyspiel
from speed import medians, rate

import ruledsl
from ruledsl.adapters.pettingzoo import env

SIZE = 1024


def openspiel(name, decisions):
    game, pick = pyspiel.load_game(name), random.Random(0)
    state = game.new_initial_state()
    # OpenSpiel's Hearts has no tensor but that of its information state.
    tensor = pyspiel.State.observation_tensor
    tensor = tensor if game.get_type().provides_observation_tensor else pyspiel.State.information_state_tensor
    while decisions:
        if state.is_terminal():
            state = game.new_initial_state()
        elif state.is_chance_node():
            # In these two games all outcomes are equally likely.
            state.apply_action(pick.choice(state.legal_actions()))
        else:
            tensor(state)
            state.apply_action(pick.choice(state.legal_actions()))
            decisions -= 1


def many(batch, decisions):
    generator = np.random.default_rng(0)
    for _ in range(decisions // SIZE):
        legal, counts = np.flatnonzero(batch.masks), np.count_nonzero(batch.masks, axis=1)
        chosen = legal[counts.cumsum() - 1 - (generator.random(SIZE) * counts).astype(int)]
        batch.step(chosen % len(batch.labels))


def one(batch, decisions):
    pick, mask = random.Random(0), batch.masks[0]
    for _ in range(decisions):
        batch.step([pick.choice(mask.nonzero()[0].tolist())])


def pettingzoo(table, decisions):
    pick = random.Random(0)
    table.reset(seed=0)
    for _ in range(decisions):
        seen, _, is_over, *_ = table.last()
        if is_over:
            table.reset()
            seen = table.last()[0]
        table.step(pick.choice(seen["action_mask"].nonzero()[0].tolist()))


print("| Decisions a second | ruledsl | OpenSpiel | Ratio | Target |\n|---|---|---|---|---|")
for name, theirs in (("pig", 30_000), ("hearts", 5_000)):
    game = ruledsl.load(name)
    ours = {
        f"a `Batch` of {SIZE:,}": (rate(partial(many, ruledsl.Batch(game, size=SIZE, seed=0)), 300 * SIZE), 10),
        "a `Batch` of one": (rate(partial(one, ruledsl.Batch(game, seed=0)), 40_000), 1),
        "the PettingZoo adapter": (rate(partial(pettingzoo, env(game)), 40_000), 1),
    }
    peer, *rates = medians(rate(partial(openspiel, name), theirs), *(measure for measure, _ in ours.values()))
    for (way, (_, target)), own in zip(ours.items(), rates, strict=True):
        print(f"| {game.title}, {way} | {own:,.0f} | {peer:,.0f} | {own / peer:.1f} | {target} |")
