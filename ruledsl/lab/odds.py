"""The result of `odds`: exact figures as JSON, and as a document."""

from __future__ import annotations

import shlex
from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any

from attrs import frozen

from ruledsl.diagnostics import UsageError
from ruledsl.english import capitalised
from ruledsl.ir.program import Measured
from ruledsl.lab import findings, spreads, wording
from ruledsl.lab.document import Bar, Bars, Block, Document, Findings, Heading, Paragraph
from ruledsl.lab.exact import chains
from ruledsl.lab.exact.exploring import PRECISION, Budget, explore
from ruledsl.lab.exact.figures import Distribution, Figures, mean_of, pooled
from ruledsl.lab.exact.graph import TooLarge, TooManyStates
from ruledsl.lab.spreads import percent
from ruledsl.lab.trial import Trial
from ruledsl.types import Kind

_DIGITS = 4
# Chances closer than this differ only by rounding.
_NOISE = 1e-9


def work_out(trial: Trial, budget: Budget) -> Odds:
    flags = ["--players", str(trial.game.players), "--bot", ",".join(sitter.kind for sitter in trial.lineup)]
    flags[-1] = trial.lineup[0].kind if trial.is_even else flags[-1]
    instead = f"Estimate them instead: {shlex.join(['ruledsl', 'simulate', *trial.arguments, *flags])}"
    if trial.searches:
        raise UsageError(f"There are no exact odds for the smart bot, whose play rests on sampling.\n{instead}")
    if trial.is_advised:
        command = shlex.join(["ruledsl", "solve", *trial.arguments, *flags[:2]])
        raise UsageError(f"The odds of best play, and of each strategy against it, come from: {command}\n{instead}")
    strategies = [policy.strategy for policy in trial.policies]
    try:
        graph = explore(trial.game.edition, strategies, budget, natively=trial.engine_name != "interpreter")
    except TooLarge as excess:
        instead += "\nOr raise --max-states, and wait." * isinstance(excess, TooManyStates)
        raise UsageError(f"{trial.game.title} is too large for exact odds: {excess}.\n{instead}") from None
    return Odds(trial, Figures(trial.game.edition, chains.solve(graph)))


@frozen
class Odds:
    trial: Trial
    figures: Figures

    def json(self) -> dict[str, Any]:
        figures, solution, game = self.figures, self.figures.solution, self.trial.game
        return {
            "game": game.title,
            "players": game.players,
            "bots": [{"kind": sitter.kind} for sitter in self.trial.lineup],
            "states": solution.states,
            "may_never_end": solution.may_never_end,
            "never_ends": solution.endless,
            "left_out": solution.left_out,
            "findings": list(self._findings()),
            "turns": {"mean": solution.gain if figures.can_end else None},
            "tie_rate": figures.ties,
            "no_winner_rate": figures.no_winner,
            "seats": self._places(by_order=False),
            "positions": self._places(by_order=True),
            "measures": [self._measure(measure) for measure in self.trial.program.measures],
        }

    def _places(self, by_order: bool) -> list[dict[str, Any]]:
        figures = self.figures
        if not figures.can_end:
            return [{"win_rate": None, "score": _spread([])}] * self.trial.game.players
        pairs = zip(figures.win_rates(by_order), figures.spread_of_scores(by_order), strict=True)
        return [{"win_rate": win, "score": _spread(scores)} for win, scores in pairs]

    def _measure(self, measure: Measured) -> dict[str, Any]:
        each = self.figures.spread_of(measure)
        seats = {"seats": [_spread(spread) for spread in each]} if measure.per_player else {}
        return {"name": measure.label, **_spread(pooled(each) if self.figures.can_end else []), **seats}

    def document(self) -> Document:
        trial, figures = self.trial, self.figures
        blocks = (Findings(tuple(self._findings())), *((*self._wins(), *self._spreads()) if figures.can_end else ()))
        return Document(
            trial.title, f"Exact odds for {trial.company}, from {figures.solution.states:,} states.", blocks
        )

    def _for_team(self, share: float) -> float:
        return max(0, min(1, share * (self.trial.game.players // self.trial.sides)))

    def _findings(self) -> Iterator[str]:
        figures, solution = self.figures, self.figures.solution
        if not figures.can_end:
            yield "With these bots, the game never ends."
            return
        if solution.may_never_end:
            yield (
                f"This game may never end: with these bots it goes on for ever {percent(solution.endless)} of the "
                "time. The other figures are for the games that do end."
            )
        # A question of pure chance is a game of one turn, which is always won, and may have no score.
        if self.trial.sides > 1 or figures.no_winner:
            yield self._who_wins()
        if self.trial.sides == 1 and figures.solution.outcomes[:, 0].any():
            yield f"The mean score is {self._score(figures.scores()[0])}."
        if self.trial.sides > 1 or abs(solution.gain - 1) > _NOISE:
            yield f"A game takes {solution.gain:,.{_DIGITS}f} turns on average."
        yield from map(self._said_of, self.trial.program.measures)
        if solution.left_out:
            yield f"The longest games are left out. Their chance, all told, is under 1 in {round(1 / PRECISION):,}."

    def _who_wins(self) -> str:
        trial, players = self.trial, self.trial.game.players
        wins = [self._for_team(share) for share in self.figures.wins(by_order=trial.is_even)]
        best, worst = wins.index(max(wins)), wins.index(min(wins))
        if trial.sides == 1:
            return f"The game is won {percent(wins[0])} of the time."
        if wins[best] - wins[worst] < _NOISE:
            return f"Every {'place in the order of play' if trial.is_even else 'seat'} has the same chance."
        if trial.is_even:
            return (
                f"Going {wording.ordinal(best, players)} is worth {100 * (wins[best] - wins[worst]):#.3g} points over "
                f"going {wording.ordinal(worst, players)}: it wins {percent(wins[best])} of games, "
                f"against {percent(wins[worst])}."
            )
        shares = f"{wins[best] * trial.sides:.2f} times a fair share"
        return f"{findings.seat_name(trial, best)} wins {percent(wins[best])} of games, {shares}."

    def _said_of(self, measure: Measured) -> str:
        mean = mean_of(pooled(self.figures.spread_of(measure)))
        whose = " for a player" * (measure.cells > 1)
        if measure.type.kind is Kind.YES_NO:
            return f"{measure.label}: {percent(mean)} of the time{whose}."
        return f"{measure.label}: {wording.number(mean, _DIGITS, measure.type.currency)} on average{whose}."

    def _score(self, mean: float) -> str:
        return wording.number(mean, _DIGITS, self.trial.program.score_type.currency)

    def _wins(self) -> Iterator[Block]:
        trial, figures, places = self.trial, self.figures, range(self.trial.game.players)
        if trial.sides == 1:
            return
        if any(figures.solution.starters):
            yield Heading("Wins by order of play")
            yield self._bars("Going", [capitalised(wording.ordinal(place, len(places))) for place in places], True)
        yield Heading("Wins by seat")
        yield self._bars("Seat", [findings.seat_name(trial, seat) for seat in places], False)
        outcomes = {"Ties, which split the win": figures.ties, "Nobody wins": figures.no_winner}
        if notes := [f"{name}: {percent(chance)} of games." for name, chance in outcomes.items() if chance]:
            yield Paragraph(" ".join(notes))

    def _bars(self, header: str, labels: Sequence[str], by_order: bool) -> Bars:
        wins, scores = map(self._for_team, self.figures.wins(by_order)), self.figures.scores(by_order)
        rows = zip(labels, wins, scores, strict=True)
        bars = tuple(Bar(label, win, (percent(win), self._score(score))) for label, win, score in rows)
        return Bars((header, "Wins", "Mean score"), bars)

    def _spreads(self) -> Iterator[Block]:
        program, figures = self.trial.program, self.figures
        seats = [f"seat {seat + 1}" for seat in range(program.seats)]
        worth_a_chart = [each for each in program.measures if each.cells > 1 or each.type.kind is not Kind.YES_NO]
        charted = [("Score", program.score_type, figures.spread_of_scores())]
        charted += [(measure.label, measure.type, figures.spread_of(measure)) for measure in worth_a_chart]
        for title, type, each in charted:
            yield from spreads.of_each(title, seats[: len(each)], each, partial(program.vocabulary.spoken, type))


def _spread(spread: Distribution) -> dict[str, Any]:
    return {"mean": mean_of(spread) if spread else None, "distribution": [list(pair) for pair in spread]}
