"""Does a loop over a set of cards for all of them at once, if its body only works things out, counts and filters.

The body is run once, at compile time, on every card together. Each block has a mask of the cards that reach it, and
each value is a few cases: a mask, and for those cards either a table by card or one operand for them all.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable
from functools import reduce

from attrs import define, field, frozen

from ruledsl import limits
from ruledsl.ir import instructions as ir
from ruledsl.ir.instructions import Label, Operand
from ruledsl.ir.program import Slot
from ruledsl.lower.builder import FOLDS, op
from ruledsl.native.primitives import COMMON_BITS, Assembler
from ruledsl.native.quick.reading import Reading, Step

Table = tuple[int, ...]
Cases = list[tuple[Operand, Table | Operand]]
# Past these, the loop is as quick.
_MOST_CASES, _MOST_STEPS, _MOST_BITS_IN_A_SUM = 16, 200, 8
_EVERY = -1


class NotAtOnce(Exception):
    """The loop must be left as it is."""


@frozen
class Sweep:
    """A loop that visits each item of a list."""

    header: Label
    body: Label
    latch: Label
    done: Label
    labels: frozenset[Label]
    items: Operand
    item: int
    counter: int


def sweeps_in(reading: Reading) -> list[Sweep]:
    program, found = reading.program, []
    comes_after = defaultdict(list)
    for label in reading.steps:
        for following in ir.successors(program.blocks[label].exit):
            comes_after[following].append(label)
    for header in reading.steps:
        if isinstance(exit := program.blocks[header].exit, ir.Branch) and exit.then in program.sweeps:
            match reading.steps[exit.then][0]:
                case ir.Store(int(item), ir.Item(items, ir.Load(int(counter)))):
                    labels = [label for label in comes_after[header] if counter in program.blocks[label].laps]
                    for label in labels:
                        labels += [earlier for earlier in comes_after[label] if earlier not in (header, *labels)]
                    if exit.then in labels:
                        ends = (exit.then, labels[0], exit.otherwise)
                        found.append(Sweep(header, *ends, frozenset(labels), items, item, counter))
    return found


def is_step_check(step: Step) -> bool:
    return isinstance(step, ir.Check) and step.holds == ir.Binary("<=", ir.Load(Slot.STEPS), ir.Load(Slot.DEADLINE))


@define
class AtOnce:
    code: Assembler
    reading: Reading
    sweep: Sweep
    # The set that is swept, and what counts a tally or adds a set to a list.
    cards: Operand
    tally: Callable[[int, Operand], None]
    append: Callable[[Operand, Operand], None]
    # The slots that the body writes for its own use, and the lists that it adds to.
    temporaries: set[int] = field(factory=set)
    appended: set[int] = field(factory=set)
    _values: dict[int, Cases] = field(factory=dict)
    _totals: set[int] = field(factory=set)
    _read_from_outside: set[int] = field(factory=set)
    _lists_read: set[int] = field(factory=set)
    _has_effects: bool = False
    _steps: int = 0

    def emit(self) -> ir.Exit:
        """Gives the exit to take in place of the loop."""
        sweep = self.sweep
        self._values[sweep.item] = [(_EVERY, self._identity)]
        self.temporaries |= {sweep.item, sweep.counter}
        leaving, _ = self._region(sweep.body, _EVERY, {sweep.item}, sweep.labels)
        leaving.pop(sweep.header, None)
        is_carried = self._read_from_outside & (self.temporaries | self._totals) or self._totals & self.temporaries
        # Which cards come before the one that leaves the loop is not known, so they must have done nothing.
        if is_carried or self._lists_read & self.appended or len(leaving) > (not self._has_effects):
            raise NotAtOnce
        for label, mask in leaving.items():
            return ir.Branch(op("!=", op("&", self.cards, mask), 0), label, sweep.done)
        return ir.Jump(sweep.done)

    @property
    def _identity(self) -> Table:
        return tuple(range(len(self.reading.program.card_homes)))

    def _region(
        self, entry: Label, mask: Operand, known: set[int], labels: Collection[Label]
    ) -> tuple[dict[Label, Operand], set[int]]:
        """Gives the cards that leave for each label outside, and the slots that are sure to be set on returning."""
        blocks = self.reading.program.blocks
        if (order := self.reading.in_order(labels)) is None:
            raise NotAtOnce
        masks, knowns, on_return = {entry: mask}, {entry: known}, known
        for label in order:
            if label not in masks:
                continue
            mask, known = masks.pop(label), set(knowns[label])
            for step in blocks[label].instructions[label == self.sweep.body :]:
                self._instruction(step, mask, known)
            if isinstance(blocks[label].exit, ir.Return):
                on_return = known
            for following, going in self._exit(blocks[label].exit, mask, known):
                if going != 0:
                    masks[following] = self.code.pin(op("|", masks.get(following, 0), going))
                    knowns[following] = knowns.get(following, known) & known
        return masks, on_return

    def _exit(self, exit: ir.Exit, mask: Operand, known: set[int]) -> list[tuple[Label, Operand]]:
        program = self.reading.program
        match exit:
            case ir.Jump():
                return [(exit.then, mask)]
            case ir.Branch():
                holds = self._truth(self._value(exit.condition, mask, known))
                return [(exit.then, self._both(mask, holds)), (exit.otherwise, self._both(mask, _others(holds)))]
            case ir.Call():
                labels = set(self.reading.labels[exit.routine])
                leaving, on_return = self._region(program.routines[exit.routine].entry, mask, known, labels)
                known |= on_return
                if not leaving:
                    return [(exit.then, mask)]
            case ir.Return():
                return []
        raise NotAtOnce

    def _instruction(self, step: ir.Instruction, mask: Operand, known: set[int]) -> None:
        self._steps += 1
        if self._steps > _MOST_STEPS:
            raise NotAtOnce
        match step:
            case _ if isinstance(step, ir.Narration) or is_step_check(step):
                pass
            case ir.Store() if step.slot == self.sweep.counter:
                pass
            case ir.Store(int(slot), ir.Binary("+", ir.Load(same), more)) if slot == same and slot not in known:
                # Steps need only be at least what they would have been.
                self._has_effects |= slot != Slot.STEPS
                self._totals.add(slot)
                self.code.increase(slot, self._sum(self._value(more, mask, known), mask))
            case ir.Store(int(slot)) if slot not in self.reading.shared:
                older = [(self._both(where, _others(mask)), each) for where, each in self._values.get(slot, [])]
                newer = [(self._both(where, mask), each) for where, each in self._value(step.value, mask, known)]
                self._values[slot] = self._merged(older + newer)
                self.temporaries.add(slot)
                known.add(slot)
            case ir.Check():
                failing = self._both(mask, _others(self._truth(self._value(step.holds, mask, known))))
                self.code.fail_unless(op("==", self._both(self.cards, failing), 0))
            case ir.Tally():
                self._has_effects = True
                self.tally(step.counter, self._count(mask))
            case ir.Append(int(items), ir.Load(item)) if item == self.sweep.item:
                self._has_effects = True
                self.appended.add(items)
                self.append(items, self._both(self.cards, mask))
            case _:
                raise NotAtOnce

    # Values

    def _value(self, operand: Operand, mask: Operand, known: set[int]) -> Cases:
        match operand:
            case int():
                return [(_EVERY, operand)]
            case ir.Load(int(slot)) if slot in known:
                return self._values[slot]
            case ir.Load(int(slot)):
                self._read_from_outside.add(slot)
                return [(_EVERY, operand)]
            case ir.Binary():
                lefts, rights = (self._value(side, mask, known) for side in (operand.left, operand.right))
                if operand.operator in ("and", "or"):
                    both = (self._truth(lefts), self._truth(rights))
                    return self._flag(self.code.pin(op("&" if operand.operator == "and" else "|", *both)))
                pairs = ((self._both(one, other), a, b) for one, a in lefts for other, b in rights)
                return self._merged([case for pair in pairs for case in self._binary(operand.operator, mask, *pair)])
            case ir.Lookup():
                table, cases = self.reading.program.tables[operand.table], self._value(operand.index, mask, known)
                return [(where, self._look_up(table, index, self._both(mask, where))) for where, index in cases]
        inner = [self._same_for_all(getattr(operand, name), mask, known) for name in operand.__match_args__]
        if isinstance(operand, ir.Size | ir.Item):
            self._lists_read |= self.reading.lists(operand.items)
        return [(_EVERY, self._if_any(mask, type(operand)(*inner)))]

    def _same_for_all(self, operand: Operand, mask: Operand, known: set[int]) -> Operand:
        match operand, self._value(operand, mask, known):
            # A slot's address keeps its form, which says what row it is in.
            case ir.Binary("+", int(first), rest), _:
                return ir.Binary("+", first, self._same_for_all(rest, mask, known))
            case _, [(_, value)] if not isinstance(value, tuple):
                return value
        raise NotAtOnce

    def _look_up(self, table: Table, index: Table | Operand, mask: Operand) -> Table | Operand:
        if isinstance(index, tuple):
            return tuple(table[each] if 0 <= each < len(table) else 0 for each in index)
        return self._if_any(mask, self.code.lookup(table, index))

    def _binary(self, operator: str, mask: Operand, where: Operand, a: Table | Operand, b: Table | Operand) -> Cases:
        code = self.code
        if where == 0:
            return []
        if isinstance(a, int) and isinstance(b, int):
            return [(where, _folded(operator, (a,), (b,))[0])]
        if not isinstance(a, tuple) and not isinstance(b, tuple):
            value, may_trap = op(operator, a, b), operator in ("/", "mod", "<<")
            return [(where, self._if_any(self._both(mask, where), value) if may_trap else code.pin(value))]
        tables = [(side,) * len(self._identity) if isinstance(side, int) else side for side in (a, b)]
        if isinstance(tables[0], tuple) and isinstance(tables[1], tuple):
            return [(where, _folded(operator, tables[0], tables[1]))]
        table, other = (a, b) if isinstance(a, tuple) else (b, a)
        assert isinstance(table, tuple) and not isinstance(other, tuple)
        if operator in ("==", "!=", "<", "<=") and max(table) - min(table) < 256:
            # Every number that is past one end of the table compares alike.
            low, high, compare = min(table) - 1, max(table) + 1, FOLDS[operator]
            masks = tuple(
                _mask(compare(each, number) if table is a else compare(number, each) for each in table)
                for number in range(low, high + 1)
            )
            holds = code.pin(code.lookup(masks, op("-", op("min", op("max", other, low), high), low)))
            return [(self._both(where, flagged), flag) for flagged, flag in self._flag(holds)]
        cases: Cases = []
        for number in sorted(set(table)):
            within = self._both(where, _mask(each == number for each in table))
            cases += self._binary(operator, mask, within, *((number, b) if table is a else (a, number)))
        return cases

    def _if_any(self, mask: Operand, value: Operand) -> Operand:
        """A value that is safe to work out only if some card would have."""
        if isinstance(value, int):
            return value
        slot = self.code.variable(0)
        with self.code.when(op("!=", self._both(self.cards, mask), 0)):
            self.code.store(slot, value)
        return ir.Load(slot)

    def _merged(self, cases: Cases) -> Cases:
        """Those that are known at compile time become one table."""
        fixed, masks = list[tuple[int, Table]](), dict[Table | Operand, Operand]()
        for where, value in cases:
            if isinstance(where, int) and isinstance(value, int | tuple) and where != 0:
                fixed.append((where, value if isinstance(value, tuple) else (value,) * len(self._identity)))
            elif where != 0:
                masks[value] = self.code.pin(op("|", masks.get(value, 0), where))
        merged: Cases = [(where, value) for value, where in masks.items()]
        if fixed:
            chosen = [next((t[card] for where, t in fixed if where >> card & 1), None) for card in self._identity]
            seen = [each for each in chosen if each is not None] or [0]
            table = tuple(seen[0] if each is None else each for each in chosen)
            merged.append((reduce(int.__or__, (where for where, _ in fixed)), table if len({*seen}) > 1 else seen[0]))
        if len(merged) > _MOST_CASES:
            raise NotAtOnce
        return merged

    # Masks

    def _both(self, one: Operand, other: Operand) -> Operand:
        return 0 if 0 in (one, other) else self.code.pin(op("&", one, other))

    def _flag(self, holds: Operand) -> Cases:
        return self._merged([(holds, 1), (self.code.pin(_others(holds)), 0)])

    def _truth(self, cases: Cases) -> Operand:
        holds: Operand = 0
        for where, value in cases:
            true = _mask(value) if isinstance(value, tuple) else op("-", 0, op("!=", value, 0))
            holds = op("|", holds, self._both(where, true))
        return self.code.pin(holds)

    def _count(self, mask: Operand) -> Operand:
        return 0 if mask == 0 else ir.Binary(COMMON_BITS, self.cards, mask)

    def _sum(self, cases: Cases, mask: Operand) -> Operand:
        """A table is added up one bit of its entries at a time."""
        total: Operand = 0
        for where, value in cases:
            within, least = self._both(where, mask), min(value) if isinstance(value, tuple) else value
            total = op("+", total, 0 if least == 0 else op("*", self._count(within), least))
            if isinstance(value, tuple):
                if (bits := (max(value) - min(value)).bit_length()) > _MOST_BITS_IN_A_SUM:
                    raise NotAtOnce
                for bit in range(bits):
                    plane = self._both(within, _mask((each - min(value)) >> bit & 1 for each in value))
                    total = op("+", total, op("*", self._count(plane), 1 << bit))
        return total


def _folded(operator: str, lefts: Table, rights: Table) -> Table:
    if operator == "<<" or max(map(abs, table := tuple(map(FOLDS[operator], lefts, rights)))) > limits.NUMBER:
        raise NotAtOnce
    return tuple(map(int, table))


def _mask(flags: Iterable[int]) -> int:
    return sum(1 << card for card, flag in enumerate(flags) if flag)


def _others(mask: Operand) -> Operand:
    return op("-", _EVERY, mask)
