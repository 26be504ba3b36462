"""The result of `solve`: what best play is worth, what each strategy loses to it, and how to play it."""

from __future__ import annotations

import shlex
from collections.abc import Iterator
from typing import Any

from attrs import frozen

from ruledsl.api.game import Game
from ruledsl.ir.program import Study
from ruledsl.lab import wording
from ruledsl.lab.best_bot import refusing
from ruledsl.lab.document import Block, Command, Document, Findings, Heading, Paragraph, Table
from ruledsl.lab.exact import rivals
from ruledsl.lab.exact.best import NOISE, Aim, Solver
from ruledsl.lab.exact.exploring import Budget
from ruledsl.lab.exact.rivals import Standing
from ruledsl.lab.lineup import BEST
from ruledsl.lab.policy import cases, telling

_DIGITS = 6


def work_out(game: Game, title: str, arguments: tuple[str, ...], aim: Aim, budget: Budget) -> BestPlay:
    game = game.studied(Study.SIGHTINGS)
    with refusing(game):
        solver = Solver(game.edition, aim, budget, rivals.costless(game.edition))
        solved = solver.solve()
        graph = solver.play([None] * game.players)
        best, states, usual = (
            rivals.standing(solver, graph),
            solved.graph.size,
            rivals.visits(solver, graph)[solved.positions],
        )
        if solver.sides == 2:
            # Two who both play their best may keep to a single line, and advice must hold off that line too.
            others = [rivals.visits_against_random(solver, side)[solved.positions] for side in (0, 1)]
            visits = [(usual + each) / 2 for each in others]
        else:
            visits = [usual]
        policy = [telling.told(solver.machine, each) for each in cases.gather(solver, solved, visits)]
        may_be_held = sum(values[0] for values in solved.values) < -NOISE and solver.sides == 2
        del solved, graph, visits
        against = {name: rivals.of_strategy(solver, name) for name in game.strategies}
    return BestPlay(game, title, arguments, aim, solver.aim, solver.sides, states, may_be_held, best, against, policy)


@frozen
class BestPlay:
    game: Game
    title: str
    arguments: tuple[str, ...]
    asked_aim: Aim
    aim: Aim
    sides: int
    states: int
    # Whether a side may do better by keeping the game going for ever.
    may_be_held: bool
    best: Standing
    # For each strategy, how the game comes out when it takes each side. None if that is too large to say.
    against: dict[str, list[Standing] | None]
    policy: list[telling.Charted | telling.Listed]

    def _worth(self, standing: Standing, side: int) -> float:
        """In terms of the aim, and so that more is better."""
        if self.aim is Aim.WIN:
            return standing.side_wins[side]
        return (2 * standing.side_scores[side] - sum(standing.side_scores)) * (1 if self.game.highest_wins else -1)

    def _loss(self, standings: list[Standing], side: int) -> float:
        loss = self._worth(self.best, side) - self._worth(standings[side], side)
        return loss if abs(loss) > NOISE else 0

    def json(self) -> dict[str, Any]:
        def seat(standing: Standing, number: int) -> dict[str, Any]:
            return {
                "win_rate": standing.win_rates[number],
                "score": {"mean": standing.scores[number] if standing.can_end else None},
            }

        def strategy(name: str, standings: list[Standing] | None) -> dict[str, Any]:
            if standings is None:
                return {"name": name, "loses": None, "seats": None}
            seats = [
                {**seat(standings[n % self.sides], n), "loses": self._loss(standings, n % self.sides)} for n in places
            ]
            return {"name": name, "loses": sum(each["loses"] for each in seats) / len(seats), "seats": seats}

        places = range(self.game.players)
        return {
            "game": self.game.title,
            "players": self.game.players,
            "aim": self.aim.value,
            "states": self.states,
            "tie_rate": self.best.ties,
            "never_ends": self.best.endless,
            "findings": list(self._findings()),
            "seats": [seat(self.best, number) for number in places],
            "strategies": [strategy(name, standings) for name, standings in self.against.items()],
            "policy": [choice.json() for choice in self.policy],
        }

    def document(self) -> Document:
        purpose = (
            "to win" if self.aim is Aim.WIN else "for the best score" if self.sides == 1 else "for the widest lead"
        )
        blocks: list[Block] = [Findings(tuple(self._findings())), Heading("How it comes out"), self._table()]
        if self.sides == 2 and self.against:
            blocks.append(Paragraph("A strategy plays that seat against best play."))
        blocks += [block for choice in self.policy for block in choice.blocks()]
        bot = ["--players", str(self.game.players), "--bot", BEST if self.asked_aim is Aim.WIN else f"{BEST}:score"]
        if self.policy and self.sides == 2:
            blocks.append(Command("Play against it:", shlex.join(["ruledsl", "play", *self.arguments, *bot])))
        elif self.policy:
            blocks.append(Command("Watch it play:", shlex.join(["ruledsl", "play", *self.arguments, *bot, "--watch"])))
        return Document(self.title, f"Best play {purpose}, from {self.states:,} states.", tuple(blocks))

    def _percent(self, chance: float) -> str:
        return wording.percent(float(f"{chance:.12f}"), _DIGITS - 2)

    def _score(self, mean: float) -> str:
        return wording.number(mean, _DIGITS, self.game.edition.program.score_type.currency)

    def _side(self, side: int) -> str:
        return f"{'team' if self.game.edition.program.teams else 'seat'} {side + 1}"

    def _figures(self, standing: Standing, side: int) -> tuple[str, str]:
        score = self._score(standing.side_scores[side]) if standing.can_end else "none"
        return self._percent(standing.side_wins[side]), score

    def _amount(self, loss: float) -> str:
        return self._percent(loss) if self.aim is Aim.WIN else self._score(loss)

    def _findings(self) -> Iterator[str]:
        if not self.policy:
            yield "Nobody ever has a choice to make, so there is only one way to play."
        elif self.aim is not self.asked_aim:
            yield "The game is won however it is played, so best play here aims for the score."
        if self.best.ties > 1 - NOISE and self.aim is Aim.WIN:
            yield "With best play on both sides, the game is always a tie, which splits the win."
        else:
            yield self._value()
        if NOISE < self.best.ties <= 1 - NOISE:
            yield f"{self._percent(self.best.ties)} of games are ties, which split the win."
        if self.best.endless > NOISE:
            endless = self._percent(self.best.endless)
            yield f"It goes on for ever {endless} of the time, and nobody wins. Scores are for the games that end."
        if self.may_be_held:
            yield "A side can avoid losing by never letting the game end, so each plays for what it can make sure of."
        for name, standings in self.against.items():
            yield self._said_of(name, standings)

    def _value(self) -> str:
        (wins, score), other = self._figures(self.best, 0), self._figures(self.best, self.sides - 1)
        if self.sides == 1:
            return (
                f"Best play wins {wins} of the time."
                if self.aim is Aim.WIN
                else f"Best play scores {score} on average."
            )
        opening, second = f"With best play on both sides, {self._side(0)}", self._side(1)
        if self.aim is Aim.WIN:
            return f"{opening} wins {wins} of games and {second} wins {other[0]}."
        return f"{opening} scores {score} on average and {second} scores {other[1]}."

    def _said_of(self, name: str, standings: list[Standing] | None) -> str:
        if standings is None:
            return f"What the strategy {name} loses could not be worked out. `ruledsl simulate` can estimate it."
        if not all(standing.can_end for standing in standings):
            return f"With {name}, the game never ends."
        loss = sum(self._loss(standings, side) for side in range(self.sides)) / self.sides
        if not loss:
            return f"The strategy {name} {'loses nothing against' if self.sides == 2 else 'does as well as'} best play."
        what = "chance of winning" if self.aim is Aim.WIN else "mean score" if self.sides == 1 else "mean lead"
        amount = f"{100 * loss:.{_DIGITS - 2}f} percentage points" if self.aim is Aim.WIN else self._score(loss)
        amount += ", on average over both sides" * (self.sides - 1)
        return f"The strategy {name} has a {what} that is worse by {amount}."

    def _table(self) -> Table:
        rows = []
        for side in range(self.sides):
            where = f", as {self._side(side)}" * (self.sides - 1)
            rows.append((f"{BEST}{where}", *self._figures(self.best, side), ""))
            for name, standings in self.against.items():
                if standings:
                    loss = self._amount(self._loss(standings, side)) if standings[side].can_end else ""
                    rows.append((f"{name}{where}", *self._figures(standings[side], side), loss))
        width = 4 if any(self.against.values()) else 3
        return Table(("Bot", "Wins", "Mean score", "Worse by")[:width], tuple(row[:width] for row in rows))
