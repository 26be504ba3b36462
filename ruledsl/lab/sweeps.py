"""Puts the values of one `--variant NAME=1..5` in one table and one chart, and says which is fairest."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Any

from attrs import frozen

from ruledsl.english import joined, quoted
from ruledsl.lab import findings, yardsticks
from ruledsl.lab.card_yardstick import CardYardstick
from ruledsl.lab.dials import Dial
from ruledsl.lab.differences import Difference, Theme, Topic, never_mattered
from ruledsl.lab.document import Bar, Bars, Block, Findings, Paragraph, Plot, Series
from ruledsl.lab.intervals import FEWEST_GAMES
from ruledsl.lab.measures import FINISHED
from ruledsl.lab.simulation import Simulation
from ruledsl.lab.yardsticks import Reading, Yardstick
from ruledsl.types import Kind

_HOW_TO_READ = (
    "A * marks a figure that differs from the game as it is now. "
    "The intervals and the stars allow for the number of comparisons."
)
_SHOWN = (Theme.LENGTH, Theme.SCORES, Theme.NO_WINNER, Theme.UNFINISHED, Theme.MEASURES)


@frozen
class Sweep:
    dial: Dial
    # The places, among the comparison's entries, of the game as it is and of the variant for each value.
    baseline: int
    variants: dict[int, int]

    @property
    def places(self) -> dict[str, int]:
        """By value as it is written, with the game's own among them."""
        places = self.variants | {self.dial.usual: self.variants.get(self.dial.usual, self.baseline)}
        values = sorted(places) if self.dial.option.type.kind is Kind.NUMBER else places
        return {self.dial.written(value): places[value] for value in values}


@frozen(slots=False)
class Swept:
    sweep: Sweep
    # Of all the comparison's entries, and by their places.
    runs: Sequence[Simulation]
    differences: Mapping[int, Sequence[Difference]]

    @property
    def name(self) -> str:
        return self.sweep.dial.option.name

    @cached_property
    def _runs(self) -> dict[str, Simulation]:
        return {value: self.runs[place] for value, place in self.sweep.places.items()}

    @cached_property
    def _yardstick(self) -> Yardstick:
        runs, cell = list(self._runs.values()), self.sweep.dial.cell
        if cell and (of_card := CardYardstick(cell)).applies(runs):
            return of_card
        return yardsticks.for_game(runs)

    @cached_property
    def _readings(self) -> dict[str, Reading]:
        played = {value: run for value, run in self._runs.items() if run.totals.finished}
        return {value: self._yardstick.read(run, len(played)) for value, run in played.items()}

    @cached_property
    def _judged(self) -> dict[str, Reading]:
        return {value: each for value, each in self._readings.items() if self._has_enough_games(value)}

    def _has_enough_games(self, value: str) -> bool:
        return self._runs[value].totals.finished >= FEWEST_GAMES

    @property
    def _never_mattered(self) -> bool:
        return all(never_mattered(self.differences[place]) for place in self.sweep.variants.values())

    def sentences(self) -> list[str]:
        said = []
        for what, values in {
            "hit a fault in the rules": [value for value, run in self._runs.items() if run.totals.faults],
            "had to be stopped, unfinished": [value for value, run in self._runs.items() if run.totals.unfinished],
        }.items():
            said += [f"With {quoted(values)}, some games {what}. The figures leave them out."] * bool(values)
        said += dict.fromkeys(s for run in self._runs.values() for s in findings.how_to_finish(run.trial, run.totals))
        if sum(map(self._has_enough_games, self._runs)) < 2:
            return [*said, findings.TOO_FEW]
        if self._never_mattered:
            return [*said, f"Every game came out just the same. With these bots, `{self.name}` never mattered."]
        return [*said, *self._yardstick.sentences(self.name, self._judged)]

    def json(self) -> dict[str, Any]:
        fairest, alike = (None, []) if self._never_mattered else yardsticks.fairest(self._judged)
        return {
            "name": self.name,
            "players": self.sweep.dial.game.players,
            "values": [
                {"value": value} | (self._readings[value].json if value in self._readings else {"interval": None})
                for value in self._runs
            ],
            "fairest": fairest,
            "may_be_as_fair": alike,
            "findings": self.sentences(),
        }

    def blocks(self, title: str) -> list[Block]:
        others = self._other_changes() if len(self.sweep.variants) > 1 else []
        note = " ".join((self._yardstick.note, _HOW_TO_READ, *others)).strip()
        return [Findings(tuple(self.sentences()), title), self._chart(), Paragraph(note)]

    def _chart(self) -> Bars:
        yardstick, dial, topics = self._yardstick, self.sweep.dial, self._topics()
        columns = [self._column(topic) for topic in topics]
        figures = {value: reading.figure for value, reading in self._readings.items() if reading.figure}
        has_fair = any(reading.unfairness for reading in self._readings.values())
        # A bar shows the distance from fair if there is such a thing, or else how far it is above the lowest.
        floor = 0 if has_fair else min((0, *(figure.value for figure in figures.values())))
        bars, points = [], []
        for value in self._runs:
            label, reading = value + " (now)" * (value == dial.written(dial.usual)), self._readings.get(value)
            own = reading.cells if reading else ("",) * len(yardstick.headers)
            cells = (*own, *(column.get(value, "") for column in columns))
            figure, scale = figures.get(value), yardstick.scale
            bars.append(Bar(label, abs(figure.value - floor) if figure else 0, cells))
            if figure:
                points.append((label, scale * figure.value, scale * figure.low, scale * figure.high))
        headers = (dial.cell.column if dial.cell else self.name, *yardstick.headers, *(t.label for t in topics))
        plot = Plot(yardstick.axis, (Series("", tuple(points)),), 0 if has_fair else None) if points else None
        return Bars(headers, tuple(bars), plot=plot)

    @cached_property
    def _found(self) -> list[Difference]:
        found = (each for place in self.sweep.variants.values() for each in self.differences[place])
        return [each for each in found if each.topic.theme not in self._yardstick.covers]

    def _topics(self) -> list[Topic]:
        is_length_fixed = never_mattered([each for each in self._found if each.topic.theme is Theme.LENGTH])
        shown = [theme for theme in _SHOWN if not (theme is Theme.LENGTH and is_length_fixed)]
        topics = dict.fromkeys(each.topic for each in self._found)
        wins = [topic for topic in topics if topic.theme is Theme.WHO_WINS]
        # Of two places, the first says it all.
        return [*wins[:1], *wins[2:][-1:], *(topic for topic in topics if topic.theme in shown)]

    def _other_changes(self) -> list[str]:
        themes = dict.fromkeys(each.topic.theme for each in self._found if each.is_change)
        others = joined(theme.value for theme in themes if theme not in (Theme.WHO_WINS, *_SHOWN))
        return [f"Some values also change {others}: give --variant one value to see how."] * bool(others)

    def _column(self, topic: Topic) -> dict[str, str]:
        runs = {value: run for value, run in self._runs.items() if run.totals.finished or topic.mine == FINISHED}
        figures = {value: topic.figure(run.totals) for value, run in runs.items()}
        size = min((abs(figure) for figure in figures.values() if figure), default=0)
        changed = {
            value
            for value, place in self.sweep.places.items()
            if place != self.sweep.baseline and any(d.topic == topic and d.is_change for d in self.differences[place])
        }
        return {value: "*" * (value in changed) + topic.written(figure, size) for value, figure in figures.items()}
