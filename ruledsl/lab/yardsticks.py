"""What the values of a sweep are judged by, and what is said of them."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from itertools import combinations
from math import comb
from typing import Any, Protocol

from attrs import evolve, frozen

from ruledsl.english import quoted
from ruledsl.lab import findings, intervals, measures, wording
from ruledsl.lab.differences import Theme
from ruledsl.lab.intervals import FEWEST_GAMES, Estimate
from ruledsl.lab.measures import Measure
from ruledsl.lab.simulation import Simulation

_MOST_NAMED = 6


@frozen
class Reading:
    """One value's figure. Its interval allows for the number of values, so all of a sweep's hold together."""

    figure: Estimate | None
    cells: tuple[str, ...]
    json: dict[str, Any]
    # How far it is from fair, if there is such a thing and enough games to say.
    unfairness: Estimate | None = None
    # What more there is to say, should it be the fairest.
    remark: str = ""


class Yardstick(Protocol):
    @property
    def headers(self) -> tuple[str, ...]: ...

    @property
    def axis(self) -> str: ...

    @property
    def scale(self) -> int:
        """What a figure is multiplied by to be drawn along the axis."""

    @property
    def covers(self) -> tuple[Theme, ...]:
        """What needs no column beside its own."""

    @property
    def note(self) -> str:
        """How to read its columns."""

    def read(self, run: Simulation, values: int) -> Reading: ...

    def sentences(self, name: str, readings: Mapping[str, Reading]) -> Iterator[str]: ...


def for_game(runs: Sequence[Simulation]) -> Yardstick:
    trial, played = runs[0].trial, [run for run in runs if run.totals.finished]
    if trial.sides == 1:
        return _Wins() if any(run.totals.sums[measures.NO_WINNER] for run in played) else _Score()
    return _gap_for(played)


def _gap_for(runs: Sequence[Simulation]) -> _Gap:
    if not all(run.trial.is_even for run in runs):
        return _Gap(measures.SEAT_WIN)
    # If different seats start, a seat can matter though the order of play does not.
    gaps = _Gap(measures.POSITION_WIN), _Gap(measures.SEAT_WIN)
    return gaps[any(gaps[1].width(run, len(runs)).low > gaps[0].width(run, len(runs)).high for run in runs)]


def fairest(readings: Mapping[str, Reading]) -> tuple[str | None, list[str]]:
    """The value that came out fairest, and those that may really be as fair."""
    judged = {value: reading.unfairness for value, reading in readings.items() if reading.unfairness}
    if len(judged) < 2:
        return None, []
    best = min(judged, key=lambda value: judged[value].value)
    return best, [value for value, each in judged.items() if value != best and each.low <= judged[best].high]


def doubts(readings: Mapping[str, Reading]) -> Iterator[str]:
    """Follows a sentence that names the fairest value."""
    best, alike = fairest(readings)
    if not alike:
        yield "Every other value is clearly less fair."
    elif len(alike) + 1 == sum(bool(reading.unfairness) for reading in readings.values()):
        yield "But these games cannot tell it from any other value, so that may be luck. More games (--games) might."
    else:
        yield f"These games cannot tell it from {quoted(alike, 'or', _MOST_NAMED)}. The rest are clearly less fair."
    if best is not None and readings[best].remark:
        yield readings[best].remark


def of_table_sizes(runs: Sequence[Simulation]) -> Iterator[str]:
    """Names the fairest. A bigger table lowers everyone's win rate, so gaps are taken in fair shares."""
    runs = [run for run in runs if run.trial.sides > 1 and run.totals.finished]
    yardstick, readings = _gap_for(runs), {}
    for run in runs:
        reading, sides = yardstick.read(run, len(runs)), run.trial.sides
        if gap := reading.unfairness:
            in_shares = Estimate(gap.value * sides, gap.low * sides, gap.high * sides)
            readings[str(run.trial.game.players)] = evolve(
                reading, cells=(f"{in_shares.value:.2f}",), unfairness=in_shares
            )
    if best := fairest(readings)[0]:
        (shares,) = readings[best].cells
        yield f"{best} players came out fairest, with a gap of {shares} fair shares between {yardstick.places}."
        yield from doubts(readings)


def points(share: float, signed: bool = False) -> str:
    return wording.number(100 * share, signed=signed)


@frozen
class _Gap:
    """Between the win rates of the best and the worst place."""

    wins: str
    scale: int = 100
    covers: tuple[Theme, ...] = ()
    note: str = "The gap is in points of win rate, and a point is one game in a hundred."

    @property
    def headers(self) -> tuple[str, ...]:
        return "Gap", "95% interval"

    @property
    def places(self) -> str:
        return f"the best and worst {'seat' if self.wins == measures.SEAT_WIN else 'place in the order of play'}"

    @property
    def axis(self) -> str:
        return f"Gap in points between {self.places}"

    def _ranked(self, run: Simulation) -> list[Measure]:
        return sorted((Measure(self.wins, place) for place in range(run.trial.sides)), key=run.totals.mean)

    def width(self, run: Simulation, values: int) -> Estimate:
        trial = run.trial
        claims, team_size = values * comb(trial.sides, 2), trial.game.players // trial.sides
        pairs = combinations(self._ranked(run), 2)
        leads = [intervals.lead(run.totals, ahead, behind, claims, team_size) for behind, ahead in pairs]
        low, high = max(lead.low for lead in leads), max(lead.high for lead in leads)
        return Estimate(max(lead.value for lead in leads), max(low, 0), min(high, 1))

    def read(self, run: Simulation, values: int) -> Reading:
        gap, totals = self.width(run, values), run.totals
        cells = points(gap.value), f"{points(gap.low)} to {points(gap.high)}"
        # Games that nobody wins have no gap, but that does not make them fair.
        is_judged = totals.finished - totals.sums[measures.NO_WINNER] >= FEWEST_GAMES
        remark = self._advantage(run) if gap.low > 0 else ""
        return Reading(gap, cells, as_json("gap", gap), gap if is_judged else None, remark)

    def _advantage(self, run: Simulation) -> str:
        def share(wins: Measure) -> tuple[str, str]:
            going = f"going {wording.ordinal(wins.place, run.trial.game.players)}"
            who = f"seat {wins.place + 1}" if self.wins == measures.SEAT_WIN else going
            return who, wording.percent(findings.win_rate(run.trial, run.totals, wins).value)

        worst, *_, best = self._ranked(run)
        return "Even there it is not level: {} wins {} of games, and {} {}.".format(*share(best), *share(worst))

    def sentences(self, name: str, readings: Mapping[str, Reading]) -> Iterator[str]:
        best, _ = fairest(readings)
        if best is None:
            yield f"Too few games had a winner to say which value is fairest: it takes {FEWEST_GAMES} of each."
        else:
            gap = readings[best].cells[0]
            yield f"`{name}={best}` came out fairest, with a gap of {gap} points of win rate between {self.places}."
            yield from doubts(readings)


@frozen
class _Wins:
    """Of a game for one, or one that is played together."""

    headers: tuple[str, ...] = ("Won", "95% interval")
    axis: str = "Games won, %"
    scale: int = 100
    covers: tuple[Theme, ...] = (Theme.WHO_WINS, Theme.NO_WINNER)
    note: str = ""

    def read(self, run: Simulation, values: int) -> Reading:
        rate = intervals.rate(1 - run.totals.mean(measures.NO_WINNER), run.totals.finished, values)
        return Reading(rate, (wording.percent(rate.value), wording.percent_range(rate)), as_json("win_rate", rate))

    def sentences(self, name: str, readings: Mapping[str, Reading]) -> Iterator[str]:
        template = "The game is won most often with {} ({}), and least often with {} ({})."
        return _extremes(template, "The game is won {} of the time with every value.", name, readings)


@frozen
class _Score:
    """Of such a game, if it is never lost."""

    headers: tuple[str, ...] = ("Average score", "95% interval")
    axis: str = "Average score"
    scale: int = 1
    covers: tuple[Theme, ...] = (Theme.WHO_WINS, Theme.SCORES)
    note: str = ""

    def read(self, run: Simulation, values: int) -> Reading:
        mean = intervals.mean(run.totals, measures.TOTAL_SCORE, run.trial.game.players, values)
        return Reading(mean, wording.with_interval(mean, run.trial.program.score_type.currency), as_json("score", mean))

    def sentences(self, name: str, readings: Mapping[str, Reading]) -> Iterator[str]:
        template = "The average score is highest with {} ({}), and lowest with {} ({})."
        return _extremes(template, "The average score is {} with every value.", name, readings)


def _extremes(template: str, alike: str, name: str, readings: Mapping[str, Reading]) -> Iterator[str]:
    figures = {value: reading.figure for value, reading in readings.items() if reading.figure}
    least, *_, most = sorted(figures, key=lambda value: figures[value].value)
    if figures[least].value == figures[most].value:
        yield alike.format(readings[most].cells[0])
        return
    yield template.format(f"`{name}={most}`", readings[most].cells[0], f"`{name}={least}`", readings[least].cells[0])
    if figures[least].high >= figures[most].low:
        yield "But these games cannot tell those two apart, so that may be luck. More games (--games) might."


def as_json(key: str, figure: Estimate) -> dict[str, Any]:
    return {key: figure.value, "interval": [figure.low, figure.high]}
