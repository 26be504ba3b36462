"""Writes best play at one choice as JSON, and as part of a document."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import count
from pathlib import PurePath
from typing import Any

import numpy as np
from attrs import frozen

from ruledsl.english import spaced
from ruledsl.lab import wording
from ruledsl.lab.document import Block, Heading, Heat, Paragraph, Table
from ruledsl.lab.exact.machine.running import Machine
from ruledsl.lab.policy import charting, situations
from ruledsl.lab.policy.cases import Cases
from ruledsl.lab.policy.charting import ANY, NEVER, Chart
from ruledsl.lab.policy.situations import Situation, Words
from ruledsl.types import Kind

_ANY = "any"
_MOST_ROWS, _MOST_COLUMNS = 40, 14
_MOST_SITUATIONS, _MOST_EXCEPTIONS = 20, 8
_ALWAYS, _ALL_BUT_ALWAYS = 1 - 1e-12, 0.999


def told(machine: Machine, cases: Cases) -> Charted | Listed:
    if chart := charting.best_chart(cases):
        exceptions = (
            situations.commonest(machine, cases, chart.wrong, _MOST_EXCEPTIONS) if chart.right < _ALL_BUT_ALWAYS else []
        )
        return Charted(cases, chart, Words(machine), exceptions)
    return Listed(cases, situations.commonest(machine, cases, np.arange(len(cases.weights)), _MOST_SITUATIONS))


def _heading(cases: Cases) -> Heading:
    span, name = cases.question.span, f'Choosing "{spaced(cases.question.name)}"'
    return Heading(f"{cases.prompt or name} ({PurePath(span.source.name).name}:{span.line})")


def _about(cases: Cases) -> dict[str, Any]:
    span = cases.question.span
    return {"choice": cases.question.name, "file": span.source.name, "line": span.line, "states": len(cases.positions)}


def _rows(shown: list[Situation]) -> list[dict[str, Any]]:
    return [{"when": each.facts, "answer": each.answer, "per_game": each.times_a_game} for each in shown]


def _listing(shown: list[Situation]) -> Iterator[Block]:
    names = list(dict.fromkeys(name for each in shown for name in each.facts))
    varying = [name for name in names if len({each.facts.get(name) for each in shown}) > 1]
    if fixed := [
        f"{name}: {said}" for name, said in shown[0].facts.items() if name not in varying and said != "nothing"
    ]:
        yield Paragraph(f"With {'; '.join(fixed)}.")
    rows = (
        (*(each.facts.get(name, "") for name in varying), each.answer, f"{each.times_a_game:#.2g}") for each in shown
    )
    yield Table((*varying, "Best answer", "Times a game"), tuple(rows))


@frozen
class Listed:
    cases: Cases
    situations: list[Situation]

    def json(self) -> dict[str, Any]:
        return {**_about(self.cases), "situations": _rows(self.situations)}

    def blocks(self) -> Iterator[Block]:
        yield _heading(self.cases)
        if len(self.situations) < (total := len(self.cases.positions)):
            yield Paragraph(f"No small chart gives all {total:,} situations. These are among the commonest.")
        yield from _listing(self.situations)


@frozen
class Charted:
    cases: Cases
    chart: Chart
    words: Words
    exceptions: list[Situation]

    @property
    def _by(self) -> list[str]:
        return [self.cases.features[column].name for column in self.chart.plan.by]

    def _answer(self, place: int) -> str:
        return _ANY if place == ANY else self.words.answer(self.cases.question, [self.cases.answers[place]])

    def _value(self, column: int, value: int) -> str:
        return self.words.one(self.cases.features[column].type, value)

    def _cell(self, cell: int) -> str:
        axis = self.chart.plan.axis
        return self._answer(cell) if axis is None else "-" if cell == NEVER else self._value(axis, cell)

    def _cells(self) -> dict[tuple[int, ...], int]:
        return dict(zip(map(tuple, self.chart.keys.tolist()), self.chart.cells.tolist(), strict=True))

    def json(self) -> dict[str, Any]:
        plan, features, vocabulary = self.chart.plan, self.cases.features, self.words.program.vocabulary
        chart: dict[str, Any] = {"by": self._by, "right": self.chart.right}
        if plan.axis is not None:
            chart["turn"] = {
                "at": features[plan.axis].name,
                "from": self._answer(1 - plan.late),
                "to": self._answer(plan.late),
            }
        chart["cells"] = [
            [
                *(vocabulary.plain(features[column].type, value) for column, value in zip(plan.by, key, strict=True)),
                self._answer(cell) if plan.axis is None else None if cell == NEVER else cell,
            ]
            for key, cell in self._cells().items()
        ]
        return {**_about(self.cases), "chart": chart, "situations": _rows(self.exceptions)}

    def blocks(self) -> Iterator[Block]:
        plan, cells = self.chart.plan, self._cells()
        yield _heading(self.cases)
        yield Paragraph(self._how_to_read(cells))
        if len(plan.by) == 2 and plan.axis is not None and self._is_all_numbers:
            turns = tuple((across, down, cell) for (down, across), cell in cells.items() if cell != NEVER)
            if all(len({turn[axis] for turn in turns}) > 1 for axis in (0, 1)):
                yield Heat(self._by[1], self._by[0], self._meaning, turns)
        is_whole = True
        if plan.by:
            table = self._table(cells)
            is_whole = sum(bool(cell) for row in table.rows for cell in row[1:]) == len(cells)
            yield table
        yield Paragraph(self._how_good(is_whole) + " These are the commonest exceptions." * bool(self.exceptions))
        yield from _listing(self.exceptions) if self.exceptions else ()

    @property
    def _is_all_numbers(self) -> bool:
        return all(self.cases.features[column].type.kind is Kind.NUMBER for column in self.chart.plan.by)

    def _how_to_read(self, cells: dict[tuple[int, ...], int]) -> str:
        plan = self.chart.plan
        layout = f" Down the side: {self._by[0]}. Across the top: {self._by[1]}." if plan.by[1:] else ""
        if plan.axis is None and plan.by:
            return f"The table gives the best answer.{layout}" + f' "{_ANY}" means that none does better.' * (
                ANY in cells.values()
            )
        if plan.axis is None:
            return (
                "No answer does better than another."
                if cells[()] == ANY
                else f'Always choose "{self._cell(cells[()])}".'
            )
        early, late, axis = self._answer(1 - plan.late), self._answer(plan.late), self.cases.features[plan.axis].name
        limit = "the number in the table" if plan.by else self._cell(cells[()])
        dash = f' A dash means "{early}" whenever there is a choice.' * (NEVER in cells.values())
        return f'Choose "{late}" if {axis} is at least {limit}, and otherwise "{early}".{layout}{dash}'

    @property
    def _meaning(self) -> str:
        plan, features = self.chart.plan, self.cases.features
        return (
            "Best answer"
            if plan.axis is None
            else f'"{self._answer(plan.late)}" if {features[plan.axis].name} is at least'
        )

    def _table(self, cells: dict[tuple[int, ...], int]) -> Table:
        by, axis = self.chart.plan.by, self.chart.plan.axis
        across = _thinned({key[1] for key in cells}, _MOST_COLUMNS) if by[1:] else []
        down = _thinned({key[0] for key in cells}, _MOST_COLUMNS if across and axis is not None else _MOST_ROWS)
        if not across:
            return Table(
                (self._by[0], self._meaning), tuple((self._value(by[0], y), self._cell(cells[y,])) for y in down)
            )
        rows = (
            (self._value(by[0], y), *(self._cell(cells[y, x]) if (y, x) in cells else "" for x in across)) for y in down
        )
        return Table(("", *(self._value(by[1], x) for x in across)), tuple(rows))

    def _how_good(self, is_whole: bool) -> str:
        what = "That" if is_whole else "The table leaves some values out, and `--json` has them all. The whole of it"
        share = "all" if self.chart.right > _ALWAYS else wording.percent(self.chart.right)
        company = ", in games against best play and against random play" * (self.cases.sides - 1)
        return f"{what} is right at {share} of the choices that matter{company}."


def _thinned(values: set[int], most: int) -> Sequence[int]:
    """The first at or after each round number."""
    for step in (step * 10**power for power in count() for step in (1, 2, 5)):
        if len(firsts := {value // step: value for value in sorted(values, reverse=True)}) <= most:
            break
    return sorted(firsts.values())
