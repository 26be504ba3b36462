"""Trains a small network at Get Rich! with a house rule, tries it against random bots, and then seats it against you.

It needs the `lab` extra. Run it from the project's folder:  python examples/agents/train.py
"""

import argparse
import sys
from pathlib import Path

import numpy as np

import ruledsl

HOUSE_RULE = Path(__file__).parent.parent / "house-rules" / "multipliers-count.rules"
PLAYERS, GAMES_IN_A_ROUND, HIDDEN, RATE = 3, 256, 32, 0.02


class Network(ruledsl.Agent):
    """One hidden layer, which learns by REINFORCE from playing every seat."""

    def __init__(self, features, actions):
        super().__init__()
        self.random = np.random.default_rng(0)
        first = self.random.normal(0, 0.02, (features, HIDDEN)).astype(np.float32)
        self.weights = [first, np.zeros((HIDDEN, actions), np.float32), np.zeros(actions, np.float32)]
        self.sizes = [np.zeros_like(each) for each in self.weights]

    def think(self, observations, masks):
        inputs = np.clip(observations, -2, 2)
        hidden = np.tanh(inputs @ self.weights[0])
        worths = hidden @ self.weights[1] + self.weights[2]
        chances = np.exp(worths - worths.max(axis=-1, keepdims=True)) * masks + 1e-20 * masks
        return inputs, hidden, chances / chances.sum(axis=-1, keepdims=True)

    def draw(self, chances):
        return (chances / self.random.exponential(size=chances.shape)).argmax(axis=-1)

    def act(self, observation, mask):
        return self.draw(self.think(observation, mask)[2])

    def learn(self, batch):
        """Play each of the batch's games to its end, and make the winners' actions likelier."""
        steps, won, is_on = [], np.zeros((GAMES_IN_A_ROUND, PLAYERS)), np.ones(GAMES_IN_A_ROUND, bool)
        while is_on.mean() > 0.1:
            inputs, hidden, chances = self.think(batch.observations, batch.masks)
            actions, rows = self.draw(chances), np.flatnonzero(is_on & (batch.masks.sum(axis=1) > 1))
            chances[rows, actions[rows]] -= 1
            steps.append((rows, batch.seats[rows] - 1, inputs[rows], hidden[rows], -chances[rows].astype(np.float32)))
            rewards, ended = batch.step(actions)
            won[is_on & ended] = (rewards - rewards.mean(axis=1, keepdims=True))[is_on & ended]
            is_on &= ~ended
        rows, seats, inputs, hidden, slopes = map(np.concatenate, zip(*steps, strict=True))
        slopes *= won[rows, seats, None]
        changes = inputs.T @ (slopes @ self.weights[1].T * (1 - hidden**2)), hidden.T @ slopes, slopes.sum(axis=0)
        for weights, size, change, rate in zip(self.weights, self.sizes, changes, (0.1, 1, 5), strict=True):
            size += 0.2 * (change**2 - size)
            weights += RATE * rate * change / (np.sqrt(size) + 1e-6)


class Person(ruledsl.Bot):
    def choose(self, view, generator):
        decision, hand = view.decision, view.players[view.seat - 1].pile("hand")
        print(*(event.text for event in view.events), sep="\n")
        print(f"\nYour hand: {', '.join(card.name for card in hand.cards)}\n{decision.prompt}")
        numbered = {str(number): option for number, option in enumerate(decision.options, 1)}
        print(*(f"  {number}. {option.label}" for number, option in numbered.items()), sep="\n")
        while True:
            words = input("Type its number, or several, or ? for any answer, or nothing to pass: ").split()
            if words == ["?"]:
                return decision.random_answer(generator)
            if numbered.keys() >= set(words) and decision.allows(*(chosen := [numbered[word] for word in words])):
                return chosen
            print("The rules do not allow that.")


parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--rounds", type=int, default=30, help="of training, each of 256 games")
parser.add_argument("--games", type=int, default=150, help="against the random bot")
wanted = parser.parse_args()

game = ruledsl.load("get-rich", house_rules=[HOUSE_RULE], players=PLAYERS)
shape = ruledsl.Batch(game)
agent = Network(len(shape.features), len(shape.labels))
for number in range(wanted.rounds):
    agent.learn(ruledsl.Batch(game, size=GAMES_IN_A_ROUND, seed=number))

wins = 0
for seed in range(wanted.games):
    seat = seed % game.players + 1
    bots = [agent if other == seat else ruledsl.Bot() for other in range(1, game.players + 1)]
    winners = ruledsl.play(game, bots, seed).result.winners
    wins += (seat in winners) / len(winners)
print(f"It won {wins / wanted.games:.0%} of {wanted.games} games against two random bots. A fair share is 33%.")

if sys.stdin.isatty():
    print("\nNow you are Seat 1, against two copies of it. Races are run for you.\n")
    end = ruledsl.play(game, [Person(), agent, agent])
    print(*(event.text for event in end.events(1)), f"Scores: {end.result.scores}", sep="\n")
