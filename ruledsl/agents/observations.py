"""Lays out what a seat sees as a row of numbers, and emits the code that fills it in.

It goes by the declarations, the memos and what `check.openness` can prove, so it needs no ledger and says no more.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence

from attrs import frozen

from ruledsl.agents.actions import PLACES, Actions
from ruledsl.agents.ranges import ANYTHING, Range, Ranges
from ruledsl.agents.values import Run, owner_named, pile_named, turned_piles, whose
from ruledsl.check import model, openness
from ruledsl.check.kinds import Name
from ruledsl.edition import Edition
from ruledsl.english import spaced
from ruledsl.ir import instructions as ir
from ruledsl.ir.instructions import Operand
from ruledsl.ir.program import Holding, Memo, Slot
from ruledsl.knowledge import sight
from ruledsl.knowledge.tags import includes
from ruledsl.lower.builder import op
from ruledsl.native.primitives import Assembler
from ruledsl.types import BLANK, NUMBER, PLAYER, Holder, Kind, Type

_ITEMS = 8


@frozen
class Pen:
    """What a part of an observation is emitted with. `add` adds a number to a column."""

    code: Assembler
    seat: Operand
    add: Callable[[Operand, Operand], None]

    def by_seat(self, each: Sequence[int]) -> Operand:
        return each[0] if len(set(each)) == 1 else self.code.pin(self.code.lookup(tuple(each), self.seat))

    def mark(self, first: Operand, place: Operand) -> None:
        with self.code.when(op("<=", 0, place)):
            self.add(op("+", first, place), 1)


Writer = Callable[[Pen, Operand], None]


class Observations:
    def __init__(self, edition: Edition, ranges: Ranges, actions: Actions, numbers: list[int]) -> None:
        self.program = program = edition.program
        self.names: list[str] = []
        self._parts: list[Callable[[Pen], None]] = []
        self._seats, self._designs = range(program.seats), [design.name for design in program.designs]
        self._ask_about(numbers, actions)
        self._life(edition.rules)
        doubts = openness.doubts(edition.rules)
        counters = [pair for pair in zip(edition.rules.holdings, program.holdings, strict=True) if not pair[1].is_pile]
        told = [(declared, holding) for declared, holding in counters if not holding.quiet or doubts.clear(declared)]
        self._marks = [holding for _, holding in told if holding.holder is Holder.CARD]
        self._ranges = {holding: ranges.of(declared) for declared, holding in told}
        for declared, holding in told:
            if holding.holder is not Holder.CARD and holding.type.leaf.kind is not Kind.CARD:
                self._counter(holding, declared.may_be_blank)
        for number in range(program.out_of_game):
            self._pile(number)
        for memo in program.memos:
            self._memo(memo, ranges.at[memo.span])

    def emit(self, pen: Pen) -> None:
        """All but the columns for the open choice, which only whoever runs the game knows of."""
        for part in self._parts:
            part(pen)

    def _columns(self, names: Sequence[str]) -> int:
        self.names += names
        return len(self.names) - len(names)

    def _ask_about(self, numbers: list[int], actions: Actions) -> None:
        questions, by_place = self.program.questions, dict[object, int]()
        for question in (questions[number] for number in numbers if questions[number].span not in by_place):
            name = question.prompt.text[0] if question.is_race else spaced(question.name)
            by_place[question.span] = self._columns([f"asked: {name} (line {question.span.line})"])
        # The column that says that each question is open; and the first of those that count what has been picked.
        self.asked = {number: by_place[questions[number].span] for number in numbers}
        picks = any(questions[n].several or (questions[n].is_race and questions[n].item) for n in numbers)
        self.picked = self._columns([f"picked: {label}" for label in actions.labels] * picks)

    # Values

    def _one(self, name: str, type: Type, known: Range, may_be_blank: bool = False) -> Writer:
        """A number is itself, and anything else has a column for each thing that it can be."""
        if type.kind in (Kind.NUMBER, Kind.YES_NO):
            column = self._columns([name, *[f"{name} is blank"] * may_be_blank])

            def write(pen: Pen, value: Operand) -> None:
                value = pen.code.pin(value)
                pen.add(column, op("*", value, op("!=", value, BLANK)))
                if may_be_blank:
                    pen.add(column + 1, op("==", value, BLANK))

            return write
        run = Run.of(self.program, type, known)
        assert run
        first = self._columns([f"{name} is {each}" for each in run.names])
        return lambda pen, value: pen.mark(first, run.place(pen.code, value, pen.seat))

    def _many(
        self, name: str, item: Type, known: Range
    ) -> Callable[[Pen, Operand, Callable[[Operand], Operand]], None]:
        """How many of each there are or, if they can be too many things, the first few. It is given how to get one."""
        size, run = self._columns([f"{name}: size"]), Run.of(self.program, item, known)
        first = self._columns(
            [f"{name} has {each}" for each in run.names] if run else [f"{name}: item {n + 1}" for n in range(_ITEMS)]
        )

        def write(pen: Pen, count: Operand, item_at: Callable[[Operand], Operand]) -> None:
            pen.add(size, count := pen.code.pin(count))
            with pen.code.counting(0, count if run else op("min", count, _ITEMS)) as index:
                value = pen.code.pin(item_at(index))
                if run:
                    pen.mark(first, run.place(pen.code, value, pen.seat))
                else:
                    pen.add(op("+", first, index), op("*", value, op("<", BLANK, value)))

        return write

    def _slot(self, writer: Writer, row: int, cells: Sequence[int] = (0,)) -> None:
        """One of a row, by who is looking."""
        self._parts.append(lambda pen: writer(pen, ir.Load(op("+", row, pen.by_seat(cells)))))

    # Parts

    def _life(self, rules: model.Rules) -> None:
        program, seats = self.program, self._seats
        own = self._columns([f"you are seat {seat + 1}" for seat in seats])
        self._parts.append(lambda pen: pen.add(op("+", own, pen.seat), 1))
        if len(seats) > 1:
            self._slot(self._one("dealer", PLAYER, ANYTHING), Slot.DEALER)
            self._slot(self._one("direction", NUMBER, ANYTHING), Slot.DIRECTION)
        if len(seats) > 1 and not program.shares_turns:
            turn = self._one("turn", PLAYER, ANYTHING)
            self._parts.append(
                lambda pen: turn(
                    pen, op("-", op("*", op("+", ir.Load(Slot.TURN_OWNER), 1), op("<", 0, ir.Load(Slot.TURNS))), 1)
                )
            )
        if Name.TURNS in rules.read:
            self._slot(self._one("turns", NUMBER, ANYTHING), Slot.TURNS)
        if rules.last_round:
            self._slot(self._one("round", NUMBER, ANYTHING), Slot.ROUND)
        rows = {"score": program.scores * bool(rules.last_round), "eliminated": program.eliminated * rules.eliminates}
        for name, row in (*rows.items(), ("turns taken", program.turns_taken)):
            for offset in seats if row else ():
                cells = [(seat + offset) % len(seats) for seat in seats]
                self._slot(self._one(f"{whose(offset)}: {name}", NUMBER, ANYTHING), row, cells)

    def _counter(self, holding: Holding, may_be_blank: bool) -> None:
        program, owners, keys, known = self.program, len(holding.sights), holding.keys or (0,), self._ranges[holding]
        key_type, name = holding.key_type or NUMBER, spaced(holding.name)
        for offset in (offset for offset in range(owners) if includes(holding.sights[offset], 0)):
            owner = "" if holding.holder is Holder.TABLE else f"{owner_named(offset, holding.holder is Holder.TEAM)}: "
            for index, key in enumerate(keys):
                turns = key_type.kind is Kind.PLAYER
                said = f" for {Run(program, key_type, [key]).names[0]}" if holding.keys else ""
                cells = [
                    (seat + offset) % owners * len(keys) + (index + seat * turns) % len(keys) for seat in self._seats
                ]
                if not holding.is_list:
                    self._slot(self._one(owner + name + said, holding.type, known, may_be_blank), holding.first, cells)
                elif holding.type.leaf.kind is not Kind.LIST:
                    self._list(
                        self._many(owner + name + said, holding.type.leaf, known), [holding.first + c for c in cells]
                    )

    def _list(self, write: Callable[[Pen, Operand, Callable[[Operand], Operand]], None], lists: list[int]) -> None:
        def part(pen: Pen) -> None:
            items = pen.by_seat(lists)
            write(pen, ir.Size(items), lambda index: ir.Item(items, index))

        self._parts.append(part)

    def _memo(self, memo: Memo, known: Range) -> None:
        name, starts = (
            f"last {spaced(memo.name)} (line {memo.span.line})",
            [memo.width * s * memo.is_private for s in self._seats],
        )

        def at(pen: Pen) -> Callable[[Operand], Operand]:
            start = pen.by_seat(starts)
            return lambda place: ir.Load(op("+", memo.first, op("+", start, place)))

        if memo.type.leaf.kind is Kind.CARD:
            first = self._columns([f"{name} has {design}" for design in self._designs])

            def part(pen: Pen) -> None:
                slot = at(pen)
                with pen.code.counting(0, memo.width) as design:
                    pen.add(op("+", first, design), slot(design))

        elif memo.type.depth:
            many = self._many(name, memo.type.leaf, known)

            def part(pen: Pen) -> None:
                slot = at(pen)
                many(pen, slot(0), lambda index: slot(op("+", index, 1)))

        else:
            one = self._one(name, memo.type, known)

            def part(pen: Pen) -> None:
                slot = at(pen)
                with pen.code.when(slot(0)):
                    one(pen, slot(1))

        self._parts.append(part)

    def _pile(self, number: int) -> None:
        program, pile, name = self.program, self.program.piles[number], pile_named(self.program, number)
        piles, size = [turned_piles(program, seat)[number] for seat in self._seats], self._columns([f"{name}: size"])
        is_seen, parts = includes(pile.sight, 0), list[Callable[[Pen, Operand], None]]()
        is_ordered = is_seen and not (sight.is_hand(pile) or pile.order)
        if pile.is_laid_out:
            parts.append(self._places(name, is_seen))
        else:
            if is_seen or program.facing:
                parts.append(self._contents(name, is_seen))
            if is_ordered or sight.shows_top(pile):
                parts.append(self._end(f"{name}: top", lambda items: op("-", ir.Size(items), 1)))
            if is_ordered:
                parts.append(self._end(f"{name}: bottom", lambda _: 0))

        def part(pen: Pen) -> None:
            items = pen.by_seat(piles)
            pen.add(size, ir.Size(items))
            for write in parts:
                write(pen, items)

        self._parts.append(part)

    def _design(self, pen: Pen, card: Operand) -> Operand:
        return pen.code.lookup(self.program.card_designs, card)

    def _contents(self, name: str, is_seen: bool) -> Writer:
        """Counters on cards are added up for each design, since where a card lies here may be a secret."""
        first = self._columns([f"{name} has {design}" for design in self._designs])
        numbers = [holding for holding in self._marks if holding.type.kind in (Kind.NUMBER, Kind.YES_NO)]
        marks = {
            each.first: self._columns([f"{name}: {each.name} on {design}" for design in self._designs])
            for each in numbers
        }

        def write(pen: Pen, items: Operand) -> None:
            with (
                pen.code.through(items) as card,
                pen.code.when(1 if is_seen else ir.Load(op("+", self.program.facing, card))),
            ):
                pen.add(op("+", first, design := pen.code.pin(self._design(pen, card))), 1)
                for row, columns in marks.items():
                    value = pen.code.pin(ir.Load(op("+", row, card)))
                    pen.add(op("+", columns, design), op("*", value, op("!=", value, BLANK)))

        return write

    def _end(self, name: str, place: Callable[[Operand], Operand]) -> Writer:
        first = self._columns([f"{name} is {design}" for design in self._designs])

        def write(pen: Pen, items: Operand) -> None:
            with pen.code.when(ir.Size(items)):
                pen.add(op("+", first, self._design(pen, ir.Item(items, place(items)))), 1)

        return write

    def _places(self, name: str, is_seen: bool) -> Writer:
        """The columns of the first place are laid out, and then copied for the rest."""
        facing, start, places = self.program.facing, len(self.names), min(PLACES, len(self.program.card_homes))
        faces = self._columns([f"is {design}" for design in self._designs] * bool(is_seen or facing))
        turned = self._columns(["is turned up"] * bool(facing))
        marks = {
            each.first: self._one(spaced(each.name), each.type, self._ranges[each], each.start == BLANK)
            for each in self._marks
        }
        own = self.names[start:]
        self.names[start:] = [f"{name}, card {place + 1}: {each}" for place in range(places) for each in own]

        def write(pen: Pen, items: Operand) -> None:
            code = pen.code
            with code.counting(0, op("min", ir.Size(items), places)) as place:
                card, shift = code.pin(ir.Item(items, place)), code.pin(op("*", place, len(own)))
                here = Pen(code, pen.seat, lambda column, value: pen.add(op("+", column, shift), value))
                is_up = code.pin(ir.Load(op("+", facing, card))) if facing else 0
                with code.when(1 if is_seen else is_up):
                    here.add(op("+", faces, self._design(pen, card)), 1)
                with code.when(is_up):
                    here.add(turned, 1)
                for row, mark in marks.items():
                    mark(here, ir.Load(op("+", row, card)))

        return write
