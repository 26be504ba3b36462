"""What a run says of the game's own `measure` lines."""

from collections.abc import Iterator
from typing import Any

from ruledsl.ir.program import Measured
from ruledsl.lab import intervals, measures, wording
from ruledsl.lab.document import Block, Heading, Table
from ruledsl.lab.intervals import Estimate
from ruledsl.lab.totals import Totals
from ruledsl.lab.trial import Trial
from ruledsl.types import Kind

_MOST_SENTENCES = 4


def estimate(totals: Totals, line: Measured, seat: int | None = None) -> Estimate:
    """Its mean for one seat, or else over them all. The games are independent, but the seats of one are not."""
    measure, parts, games = measures.declared(line, seat), line.cells if seat is None else 1, totals.finished
    if line.type.kind is not Kind.YES_NO:
        return intervals.mean(totals, measure, parts)
    variance = totals.scatter(measure) / (games * parts) ** 2
    return intervals.rate_in_clusters(totals.mean(measure) / parts, variance, games, games * parts)


def json(trial: Trial, totals: Totals) -> list[dict[str, Any]]:
    def figures(line: Measured, seat: int | None = None) -> dict[str, Any]:
        mean = estimate(totals, line, seat) if totals.finished else None
        return {"mean": mean and mean.value, "interval": mean and [mean.low, mean.high]}

    return [
        {"name": line.label, **figures(line)}
        | ({"seats": [figures(line, seat) for seat in range(line.cells)]} if line.per_player else {})
        for line in trial.program.measures
    ]


def _written(totals: Totals, line: Measured, seat: int | None = None) -> tuple[str, str]:
    mean = estimate(totals, line, seat)
    if line.type.kind is Kind.YES_NO:
        return wording.percent(mean.value), wording.percent_range(mean)
    return wording.with_interval(mean, line.type.currency)


def sentences(trial: Trial, totals: Totals) -> Iterator[str]:
    """Of the last few, since a house rule's come last, and it was added to ask them."""
    for line in trial.program.measures[-_MOST_SENTENCES:]:
        mean, interval = _written(totals, line)
        how = "of the time" if line.type.kind is Kind.YES_NO else "on average"
        yield f"{line.label}: {mean} {how}{' for a player' * (line.cells > 1)} ({interval})."


def blocks(trial: Trial, totals: Totals) -> Iterator[Block]:
    rows = []
    for line in trial.program.measures:
        rows.append((line.label, *_written(totals, line)))
        if line.cells > 1:
            rows += [(f"  Seat {seat + 1}", *_written(totals, line, seat)) for seat in range(line.cells)]
    if rows:
        yield Heading("Measures")
        yield Table(("Measure", "Mean", "95% interval"), tuple(rows))
