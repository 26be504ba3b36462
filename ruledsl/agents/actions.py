"""Numbers every answer that a game's choices and races can have, and emits the code that finds an option's number."""

from __future__ import annotations

from attrs import frozen

from ruledsl.agents.ranges import Ranges
from ruledsl.agents.values import NOWHERE, Run, pile_named, turned_piles
from ruledsl.english import spaced
from ruledsl.ir import instructions as ir
from ruledsl.ir.instructions import Operand
from ruledsl.ir.program import Program, Question
from ruledsl.lower.builder import negated, op
from ruledsl.native.primitives import Assembler
from ruledsl.types import Kind

# It passes, ends a pick of several, and goes on in a game that has asked nothing.
DONE = 0
# How many places of a laid-out pile count, how many numbers when they have no known end, and how many other options.
PLACES, _NUMBERS, _OTHERS = 16, 100, 32


@frozen
class _Block:
    """One choice's actions. Its cards come by design, and then by place if they are laid out."""

    first: int
    run: Run | None = None
    first_place: int = 0


class Actions:
    def __init__(self, program: Program, ranges: Ranges, numbers: list[int]) -> None:
        """`numbers` are those of the questions that a game can come to."""
        self.program, self.labels, self._ranges = program, ["done"], ranges
        self._laid_out = [number for number, pile in enumerate(program.piles) if pile.is_laid_out]
        self._places = min(PLACES, len(program.card_homes))
        self._needs_others = False
        by_place: dict[object, _Block] = {}
        self._blocks: dict[int, _Block] = {}
        for number in numbers:
            question = program.questions[number]
            if (key := (question.span, question.item)) not in by_place:
                by_place[key] = self._lay_out(question)
            self._blocks[number] = by_place[key]
        self._first_other = len(self.labels)
        self.labels += [f"other option {place + 1}" for place in range(_OTHERS * self._needs_others)]

    def _lay_out(self, question: Question) -> _Block:
        program, item, first, name = self.program, question.item, len(self.labels), spaced(question.name)
        if item is None or question.is_always_blind:
            self._needs_others |= question.is_always_blind
            self.labels += [question.prompt.text[0]] * (question.is_race and item is None)
            return _Block(first)
        name = question.prompt.text[0] if question.is_race else name
        if item.kind is Kind.CARD:
            self._needs_others = True
            self.labels += [f"{name}: {design.name}" for design in program.designs]
            first_place, places = len(self.labels), range(1, self._places + 1)
            self.labels += [
                f"{name}: {pile_named(program, n)}, card {place}" for n in self._laid_out for place in places
            ]
            return _Block(first, None, first_place)
        known = self._ranges.at[question.span]
        if not (run := Run.of(program, item, known)):
            low = int(max(known.low, 0))
            run, self._needs_others = Run(program, item, range(low, low + _NUMBERS)), True
        self._needs_others |= item.optional
        self.labels += [name if question.is_offer else f"{name}: {each}" for each in run.names]
        return _Block(first, run)

    def emit(self, code: Assembler, number: int, seat: Operand, options: Operand, actions: int) -> None:
        """Fills `actions` with one for each option. Those that only the others' run has room for are spread over it."""
        block, question = self._blocks[number], self.program.questions[number]
        others = code.variable(0)
        code.emit(ir.Clear(actions))
        with code.through(options) as option:
            action = code.variable(NOWHERE)
            if question.item is None and not question.is_always_blind:
                code.store(action, block.first)
            elif block.run:
                with code.when(op("<=", 0, place := block.run.place(code, option, seat))):
                    code.store(action, op("+", block.first, place))
            elif not question.is_always_blind:
                with code.when(op("<=", 0, option)):
                    self._card(code, block, option, seat, action, (options, actions))
            code.increase(others, op("<", ir.Load(action), 0))
            code.emit(ir.Append(actions, ir.Load(action)))
        if self._needs_others:
            with code.when(ir.Load(others)):
                code.use(
                    "number the others", lambda *given: self._number_others(code, *given), actions, ir.Load(others)
                )

    def _card(
        self, code: Assembler, block: _Block, card: Operand, seat: Operand, action: int, earlier: tuple[Operand, int]
    ) -> None:
        program, pile = self.program, code.pin(ir.PlaceOf(card))
        with code.section() as found:
            if self._laid_out:
                turned = (number for each in range(program.seats) for number in turned_piles(program, -each))
                rows = tuple(self._laid_out.index(n) if n in self._laid_out else NOWHERE for n in turned)
                row = code.pin(code.lookup(rows, op("+", op("*", seat, len(program.piles)), pile)))
                with code.when(op("<=", 0, row)):
                    places = code.counting(0, code.pin(op("min", ir.Size(pile), self._places)))
                    with places as place, code.when(op("==", ir.Item(pile, place), card)):
                        code.store(action, op("+", op("+", block.first_place, op("*", row, self._places)), place))
                    code.jump(found)
            code.leave_unless(code.sees_card(card, pile, seat), found)
            code.store(action, op("+", block.first, code.lookup(program.card_designs, card)))
            if len(set(program.card_designs)) < len(program.card_designs):
                # Of cards that look alike, one in another pile or with counters of its own is one of the others.
                options, actions = earlier
                with (
                    code.counting(0, ir.Size(actions)) as index,
                    code.when(op("==", ir.Item(actions, index), ir.Load(action))),
                ):
                    is_twin = op("and", op("==", ir.PlaceOf(ir.Item(options, index)), pile), code.sorts_options(pile))
                    code.leave_unless(negated(is_twin), found)
                    code.store(action, NOWHERE)
                    code.jump(found)

    def _number_others(self, code: Assembler, actions: Operand, others: Operand) -> None:
        given, met = code.copy_of(actions), code.variable(0)
        code.emit(ir.Clear(actions))
        with code.through(given) as action:
            spread = op("/", op("*", ir.Load(met), _OTHERS - 1), op("max", op("-", others, 1), _OTHERS - 1))
            is_other = code.pin(op("<", action, 0))
            code.emit(
                ir.Append(
                    actions,
                    op("+", op("*", is_other, op("+", self._first_other, spread)), op("*", negated(is_other), action)),
                )
            )
            code.increase(met, is_other)
