"""Judges the values of a card's cell by whether the card is then as good to hold as the others."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from statistics import median

from attrs import frozen

from ruledsl.api.cells import Cell
from ruledsl.english import quoted
from ruledsl.lab import holders, intervals, measures, wording, yardsticks
from ruledsl.lab.cards import STRONG, WEAK, CardFigures
from ruledsl.lab.differences import Theme
from ruledsl.lab.intervals import Estimate
from ruledsl.lab.simulation import Simulation
from ruledsl.lab.yardsticks import Reading, points
from ruledsl.types import Kind


@frozen
class CardYardstick:
    cell: Cell
    headers: tuple[str, ...] = ("Edge", "95% interval", "Held", "Holder wins", "Verdict")
    axis: str = "The card's edge over the middle card, in points"
    scale: int = 100
    covers: tuple[Theme, ...] = ()
    note: str = (
        "Edge is how many points more often its holder wins than the holder of the middle card, counting each copy. "
        "The verdict is that of simulate --cards."
    )

    def applies(self, runs: Sequence[Simulation]) -> bool:
        """Not to a card that nobody holds, or that everybody starts with."""
        return any((card := self._card(run)) and card.is_compared and card in _on_offer(run) for run in runs)

    def _card(self, run: Simulation) -> CardFigures | None:
        return next((card for card in run.cards if card.name == run.trial.program.designs[self.cell.design].name), None)

    def read(self, run: Simulation, values: int) -> Reading:
        card = self._card(run)
        if not (card and card.held_rate and card.win_rate and card.per_copy):
            nothing = {"edge": None, "interval": None, "held_rate": 0, "win_rate": None, "outlier": None}
            return Reading(None, ("", "", "never", "", ""), nothing)
        edge, held, wins = (
            _edge(run, card, values),
            wording.percent(card.held_rate),
            wording.percent(card.win_rate.value),
        )
        value, low, high = (points(each, signed=True) for each in (edge.value, edge.low, edge.high))
        json = yardsticks.as_json("edge", edge) | {
            "held_rate": card.held_rate,
            "win_rate": card.win_rate.value,
            "outlier": card.standing or None,
        }
        distance = Estimate(abs(edge.value), max(edge.low, -edge.high, 0), max(edge.high, -edge.low))
        remark = f"Even there it is {'better' if edge.value > 0 else 'worse'} than the middle card." * edge.rules_out(0)
        cells = value, f"{low} to {high}", held, wins, card.standing if card.is_compared else "too rare"
        return Reading(edge, cells, json, distance if card.is_compared else None, remark)

    def sentences(self, name: str, readings: Mapping[str, Reading]) -> Iterator[str]:
        judged = {value: reading for value, reading in readings.items() if reading.unfairness}
        if (best := yardsticks.fairest(readings)[0]) is not None:
            verdicts = {value: reading.json["outlier"] for value, reading in judged.items()}
            if set(verdicts.values()) in ({STRONG}, {WEAK}):
                yield f"No value here makes the card fair: it stands out as {verdicts[best]} with every one."
                yield from self._what_else_to_try(judged, best)
            else:
                yield from self._nearest(name, judged, best)
                for verdict in (STRONG, WEAK):
                    if these := [value for value in verdicts if verdicts[value] == verdict]:
                        yield f"It stands out as {verdict} with {quoted(these)}."
        if unjudged := [value for value in readings if value not in judged]:
            yield f"With {quoted(unjudged)}, the card is held in too few games to be judged."

    def _nearest(self, name: str, judged: Mapping[str, Reading], best: str) -> Iterator[str]:
        edge, _, held, wins, _ = judged[best].cells
        yield (
            f"The card is nearest to fair with `{name}={best}`: {held} of players hold it, and they win {wins} of "
            f"games. Its edge over the middle card is {edge} points."
        )
        yield from yardsticks.doubts(judged)
        if judged[best].remark:
            values = list(judged)
            yield from ["That value is at an end of the sweep, so one beyond it may do better."] * (
                best in (values[0], values[-1])
            )
            yield from self._other_columns()

    def _what_else_to_try(self, judged: Mapping[str, Reading], best: str) -> Iterator[str]:
        held = {value: reading.json["held_rate"] for value, reading in judged.items()}
        alike, rarest = yardsticks.fairest(judged)[1], min(held, key=held.__getitem__)
        luck = f", though these games cannot tell that from {quoted(alike, 'or')}" * bool(alike)
        yield f"Its edge is least with `{best}`, at {judged[best].cells[0]} points{luck}."
        if judged[best].json["outlier"] == STRONG and held[rarest] < held[best] / 2:
            yield (
                f"With `{rarest}` far fewer players hold it, but they win no less. "
                "A card that is hard to get goes to those who are ahead anyway."
            )
        yield from self._other_columns()

    def _other_columns(self) -> Iterator[str]:
        program = self.cell.game.edition.program
        cells = zip(program.columns.items(), program.designs[self.cell.design].cells, strict=True)
        numbers = [column for (column, type), cell in cells if type.kind is Kind.NUMBER and cell]
        if others := [column for column in numbers if column != self.cell.column]:
            yield f"You could sweep its {quoted(others, 'or')} instead."


def _on_offer(run: Simulation) -> list[CardFigures]:
    counted = run.trial.program.holders
    return (
        [card for card, is_starter in zip(run.cards, counted.are_starters, strict=True) if not is_starter]
        if counted
        else []
    )


def _edge(run: Simulation, card: CardFigures, values: int) -> Estimate:
    trial, totals = run.trial, run.totals
    _, copies = list(holders.ratios(trial.program, trial.sides, totals.holders))[run.cards.index(card)]
    own = intervals.rate_in_clusters(copies.share, copies.variance, copies.games, copies.held, values)
    others = [each.per_copy for each in _on_offer(run) if each is not card and each.is_compared and each.per_copy]
    # With no other card to go by, it is set against any player.
    others = others or [intervals.rate((1 - totals.mean(measures.NO_WINNER)) / trial.sides, totals.finished)]
    middle, low, high = (median(getattr(each, end) for each in others) for end in ("value", "low", "high"))
    return Estimate(own.value - middle, own.low - high, own.high - low)
