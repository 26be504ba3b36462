"""A game's actions and observations, worked out for a game in the interpreter."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property
from itertools import islice
from typing import cast

import numpy as np
from attrs import evolve, frozen
from numpy.typing import NDArray

from ruledsl import limits
from ruledsl.agents.actions import DONE, Actions
from ruledsl.agents.observations import Observations, Pen
from ruledsl.agents.ranges import Ranges
from ruledsl.api.game import Game
from ruledsl.engine import requests
from ruledsl.engine.interpreter import Interpreter
from ruledsl.engine.memory import RUNNING, Memory
from ruledsl.engine.steps import Answer, Decide, Race
from ruledsl.ir import instructions as ir
from ruledsl.ir.instructions import Label, Operand
from ruledsl.ir.program import Study
from ruledsl.ir.reach import reached
from ruledsl.lower.builder import op
from ruledsl.native.primitives import Assembler

Row = NDArray[np.float32]


def coding_of(game: Game) -> Coding:
    if not isinstance(game, Game):
        raise TypeError(f"A Game is needed, such as ruledsl.load gives, not {type(game).__name__}.")
    if "coding" not in (kept := game.edition.derived):
        kept["coding"] = coding = Coding(game.studied(Study.MEMOS))
        coding.game.edition.derived["coding"] = coding
    return cast(Coding, kept["coding"])


@frozen
class Picking:
    """One seat's part in a choice or a race, which is made one option at a time."""

    seat: int
    request: Decide
    # For each option, its action and, in a race, its entry.
    actions: tuple[int, ...]
    entries: tuple[int, ...]
    taken: Answer
    # The options that can come next, and whether it can end here.
    open: Answer = ()
    may_end: bool = False

    @property
    def legal(self) -> list[int]:
        return sorted({*(self.actions[position] for position in self.open), *[DONE] * self.may_end})


class Coding:
    def __init__(self, game: Game) -> None:
        """Its own `game` keeps memos, and is the one to start."""
        self.game, program, ranges = game, game.edition.program, Ranges(game.edition)
        steps = (
            step
            for label in reached(program)
            for step in (*program.blocks[label].instructions, program.blocks[label].exit)
        )
        self.questions = sorted({step.question for step in steps if isinstance(step, ir.Ask | ir.Race)})
        self.actions = Actions(program, ranges, self.questions)
        self.observations = Observations(game.edition, ranges, self.actions, self.questions)

    @cached_property
    def _asides(self) -> _Asides:
        return _Asides(self)

    def observe(self, memory: Memory, seat: int, picking: Picking | None = None) -> Row:
        """`picking` is whatever is open, for any seat."""
        row = self._asides.observe(memory, seat)
        if picking and picking.seat == seat:
            row[self.observations.asked[picking.request.question]] = 1
            for position in picking.taken:
                row[self.observations.picked + picking.actions[position]] += 1
        return row

    def mask(self, legal: list[int]) -> NDArray[np.bool_]:
        mask = np.zeros(len(self.actions.labels), bool)
        mask[legal] = True
        return mask

    def choosing(self, memory: Memory, step: Decide) -> Picking:
        actions = self._asides.number(memory, step.question, step.seat, step.options)
        return self._opened(memory, Picking(step.seat, step, actions, (), ()))

    def racing(self, memory: Memory, step: Race, seat: int) -> Picking:
        entries = tuple(step.entries(seat))
        prizes = tuple(step.prizes[step.prize_of(entry)] for entry in entries)
        request = Decide(step.question, 0, seat, prizes, (False,) * len(prizes), 0, len(prizes), True, None)
        return self._opened(
            memory, Picking(seat, request, self._asides.number(memory, step.question, seat, prizes), entries, ())
        )

    def after(self, memory: Memory, picking: Picking, action: int) -> Picking:
        """The action must be legal. The pick is over once nothing is `open`."""
        if action == DONE:
            return evolve(picking, open=())
        position = next(position for position in picking.open if picking.actions[position] == action)
        return self._opened(memory, evolve(picking, taken=tuple(sorted((*picking.taken, position)))))

    def _opened(self, memory: Memory, picking: Picking) -> Picking:
        """An option is open if some legal pick has it as well as those that are taken."""
        request, taken = picking.request, picking.taken
        left = [position for position in range(len(request.options)) if position not in taken]
        allows = self.game.edition.watched.asking.tester(memory, request)
        may_end = bool((request.may_pass and not taken) or (request.least <= len(taken) and allows(taken)))
        least, most = max(request.least - len(taken), 1), request.most - len(taken)
        if least > most or self.game.edition.program.questions[request.question].test is None:
            return evolve(picking, open=tuple(left) * (least <= most), may_end=may_end)
        twins = tuple(request.twins[position] and position - 1 not in taken for position in left)
        rest, found = request._replace(options=tuple(left), twins=twins, least=least, most=most), set[int]()
        for tried, more in enumerate(islice(requests.candidates(rest), limits.PICKS_TRIED_AT_MOST)):
            if found and tried >= limits.PICKS_TRIED_AT_FIRST:
                break
            positions = [left[place] for place in more]
            if not found.issuperset(positions) and allows(tuple(sorted((*taken, *positions)))):
                found.update(positions)
        return evolve(picking, open=tuple(sorted(found)), may_end=may_end)


class _Asides:
    """The game's program with the code for actions and observations after it, which runs on a copy of a game."""

    def __init__(self, coding: Coding) -> None:
        original = coding.game.edition.program
        copies = {
            name: type(part)(part)
            for name in ("blocks", "routines", "tables", "lists", "rows")
            if (part := getattr(original, name)) is not None
        }
        code, self._width = Assembler(evolve(original, **copies)), len(coding.observations.names)
        self._seat, self._row = code.slot(), code.row(self._width)
        self._options, self._actions = code.new_list(), code.new_list()
        self._observing = code.label = code.new_label()

        def add(column: Operand, value: Operand) -> None:
            code.increase(op("+", self._row, code.pin(column)), value)

        coding.observations.emit(Pen(code, ir.Load(self._seat), add))
        self._numbering: dict[int, Label] = {}
        for number in coding.questions:
            code.close(ir.Halt(0))
            self._numbering[number] = code.label
            coding.actions.emit(code, number, ir.Load(self._seat), self._options, self._actions)
        self._more_slots = [0] * (code.program.slot_count - original.slot_count)
        self._more_lists = len(code.program.lists) - len(original.lists)
        self._interpreter = Interpreter(code.program, watched=False)

    def _run(self, memory: Memory, label: Label, seat: int, options: Sequence[int] = ()) -> Memory:
        # The code changes nothing of the game's, so the lists need no copies.
        lists = memory.lists + [[] for _ in range(self._more_lists)]
        scratch = Memory(memory.slots + self._more_slots, lists, memory.places, memory.generator, label, RUNNING)
        scratch.slots[self._seat], lists[self._options][:] = seat, options
        self._interpreter.run(scratch)
        return scratch

    def observe(self, memory: Memory, seat: int) -> Row:
        return np.array(self._run(memory, self._observing, seat).slots[self._row :][: self._width], np.float32)

    def number(self, memory: Memory, question: int, seat: int, options: Sequence[int]) -> tuple[int, ...]:
        return tuple(self._run(memory, self._numbering[question], seat, options).lists[self._actions])
