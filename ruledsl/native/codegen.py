"""Turns a routine of an expanded program into an LLVM function.

A function returns a status and a value. The status is 0, or `FAULT`, or the label in the main program that
an `end turn` or the like is on its way to. A routine's `resume` form starts where a saved game left off.
"""

from __future__ import annotations

from functools import cached_property

from attrs import define, field

from ruledsl.ir import instructions as ir
from ruledsl.ir.instructions import Label, Operand
from ruledsl.ir.program import Slot
from ruledsl.native import raw
from ruledsl.native.analysis import Analysis
from ruledsl.native.expansion import Expansion, is_lopsided
from ruledsl.native.layout import LAPS_BETWEEN_SIGNAL_CHECKS, STEPS_IN_A_CALL, Layout
from ruledsl.native.primitives import (
    ADVANCED,
    ANY_SLOT,
    COMMON_BITS,
    FIRST_EQUAL,
    LOWEST_BIT,
    NTH_BIT,
    OUTPUT,
    SCALED,
    SHIFTED,
    WRAPPING_TIMES,
    Poke,
    Primitive,
    Put,
    Resize,
)
from ruledsl.native.writer import LIKELY, UNROLLED_IF_SHORT, Regions, Value, Writer

FAULT = -1
OUTCOME = "{i64, i64}"
# Says whether all is well, by the signal check at this address. Told that this leaves the game's memory alone, LLVM
# keeps the game in registers around it.
UNINTERRUPTED = """define internal i1 @uninterrupted(i64 %address)
cold noinline nounwind willreturn memory(inaccessiblemem: readwrite) {
%is_deaf = icmp eq i64 %address, 0
br i1 %is_deaf, label %deaf, label %listening
deaf:
ret i1 1
listening:
%check = inttoptr i64 %address to ptr
%status = call i32 %check()
%is_well = icmp eq i32 %status, 0
ret i1 %is_well
}"""
_ARITHMETIC = {
    "+": "add",
    "-": "sub",
    "and": "and",
    "or": "or",
    "&": "and",
    "|": "or",
    "^": "xor",
    "<<": "shl",
    SHIFTED: "lshr",
    WRAPPING_TIMES: "mul",
}
_COMPARISONS = {"==": "eq", "!=": "ne", "<": "slt", "<=": "sle"}
# Any number in the rules, times one of these, still fits in 64 bits.
_SMALL_FACTORS = range(-1000, 1001)
_LONGEST_INLINED = 700
_CARDS_MOVED_QUICKLY = 64


def entry_type(table: tuple[int, ...]) -> str:
    """A narrow one tells LLVM that sums of the entries need no check."""
    return "i8" if min(table, default=0) >= 0 and max(table, default=0) < 128 else "i64"


@define
class Module:
    """What the functions of one program share."""

    expansion: Expansion
    analysis: Analysis
    layout: Layout
    regions: Regions = field(factory=Regions)
    tables: dict[tuple[int, ...], str] = field(factory=dict)
    _pausing: dict[int, bool] = field(factory=dict)

    @cached_property
    def has_slow_steps(self) -> bool:
        """If not, the limit on steps keeps a game short, and Ctrl-C can wait until the call returns."""
        program = self.expansion.original
        searches = not self.analysis.routines.keys().isdisjoint(self.expansion.bots.asides.values())
        arranges = any(question.several or not question.distinct for question in program.questions)
        return searches or arranges or self.has_slow_loops

    @cached_property
    def has_slow_loops(self) -> bool:
        """If not, the steps between two moves are soon done, and Ctrl-C can wait for the next."""
        program = self.expansion.original
        sorts = any(isinstance(step, ir.Sort) for block in program.blocks for step in block.instructions)
        return sorts or len(program.card_homes) > _CARDS_MOVED_QUICKLY

    def resume_points(self, number: int) -> dict[int, ir.Call | None]:
        """The labels at which a routine can be taken up; or their complements, if it is in the middle of a call."""
        original = self.expansion.original
        points: dict[int, ir.Call | None] = {}
        for label in self.analysis.routines[number].labels:
            exit = original.blocks[label].exit if label < len(original.blocks) else None
            if isinstance(exit, ir.Pause):
                points[exit.then] = None
            elif isinstance(exit, ir.Call) and exit.routine in self.analysis.routines and self._can_pause(exit.routine):
                points[~exit.then] = exit
        labels = set(self.analysis.routines[number].labels)
        reached = {point: call for point, call in points.items() if max(point, ~point) in labels}
        return reached | ({original.start: None} if number == 0 else {})

    def _can_pause(self, number: int) -> bool:
        if number not in self._pausing:
            self._pausing[number] = bool(self.resume_points(number))
        return self._pausing[number]


@define
class Function:
    module: Module
    number: int
    out: Writer = field(init=False)
    _private: set[int] = field(init=False)
    _targets: set[Label] = field(factory=set)

    def text(self, resumes: bool = False) -> str:
        module, usage = self.module, self.module.analysis.routines[self.number]
        self.out = out = Writer(module.regions)
        self._private = (usage.reads | usage.writes) - module.analysis.in_memory
        routine = module.expansion.program.routines[self.number]
        for slot in sorted(self._private):
            out.variable(f"%s{slot}")
        parameters = () if resumes else routine.parameters
        for slot in parameters:
            self._store(slot, f"%p{slot}")
        if resumes:
            self._resume()
        else:
            out.do(f"br label %b{routine.entry}")
        for label in usage.labels:
            self._block(label)
        for label in sorted(self._targets):
            out.do(f"far{label}:\nret {OUTCOME} {{i64 {label}, i64 0}}")
        # This ends the game as a fault does, and makes it the last of the call.
        out.do("interrupted:")
        self._store(Slot.STEPS, STEPS_IN_A_CALL)
        out.do(f"br label %fault\nfault:\nret {OUTCOME} {{i64 {FAULT}, i64 0}}")
        given = "".join(f", i64 %p{slot}" for slot in parameters)
        name = f"{'resume' if resumes else 'run'}{self.number}"
        # LLVM's time grows faster than a function does.
        apart = " noinline" * (len(out.lines) > _LONGEST_INLINED)
        return out.function(f"internal fastcc {OUTCOME} @{name}(ptr noalias %m{given}){apart}")

    def _resume(self) -> None:
        out, expansion = self.out, self.module.expansion
        for slot in sorted(self._private):
            if slot < expansion.original.slot_count:
                out.store(f"%s{slot}", out.load(out.word(slot)))
        points = self.module.resume_points(self.number)
        cases = " ".join(
            f"i64 {point}, label %{f'again{~point}' if call else f'b{point}'}" for point, call in points.items()
        )
        out.do(f"switch i64 {out.load(out.word(expansion.resume_at + self.number))}, label %fault [{cases}]")
        for call in filter(None, points.values()):
            out.do(f"again{call.then}:")
            self._after_call(call, out.value(f"call fastcc {OUTCOME} @resume{call.routine}(ptr %m)"))

    # Operands

    def _slot(self, slot: Operand) -> tuple[str, object]:
        """A slot's address, and its region of memory."""
        if slot in self._private:
            return f"%s{slot}", None
        if isinstance(slot, ir.Binary) and slot.operator == ANY_SLOT:
            return self.out.word(self._value(slot.right)), None
        first = slot.left if isinstance(slot, ir.Binary) else slot
        assert isinstance(first, int)
        return self.out.word(self._value(slot)), self.module.expansion.code.shared.get(first, first)

    def _store(self, slot: Operand, value: Value) -> None:
        pointer, region = self._slot(slot)
        self.out.store(pointer, value, region)

    def _size(self, items: Value) -> str:
        return self.out.word(items, self.out.word(self.module.layout.sizes))

    def _item(self, items: Value, index: Value) -> str:
        out, layout = self.out, self.module.layout
        return out.word(index, out.word(out.op("mul nsw", items, layout.stride), out.word(layout.items)))

    def _look_up(self, table: tuple[int, ...], index: Operand) -> Value:
        if len(table) > 1 and table == tuple(range(table[0], table[0] + len(table))):
            return self.out.op("add", self._value(index), table[0])
        name = self.module.tables.setdefault(table, f"@table{len(self.module.tables)}")
        out, kind = self.out, entry_type(table)
        cell = out.value(f"getelementptr inbounds {kind}, ptr {name}, i64 {self._value(index)}")
        entry = out.value(f"load {kind}, ptr {cell}{out.regions.tag('tables')}")
        return entry if kind == "i64" else out.value(f"zext {kind} {entry} to i64")

    def _value(self, operand: Operand) -> Value:
        out = self.out
        match operand:
            case int():
                return int(operand)
            case ir.Load():
                return out.load(*self._slot(operand.slot))
            case ir.Binary(operator, ir.Item(items, index), value) if operator == FIRST_EQUAL:
                return out.first_equal(self._item(self._value(items), self._value(index)), self._value(value), "items")
            case ir.Binary():
                return self._binary(operand.operator, self._value(operand.left), self._value(operand.right))
            case ir.Size():
                fixed = self.module.expansion.original.constant_list(operand.items)
                return len(fixed) if fixed else out.load(self._size(self._value(operand.items)), "sizes")
            case ir.Item() if fixed := self.module.expansion.original.constant_list(operand.items):
                return self._look_up(fixed, operand.index)
            case ir.Item():
                return out.load(self._item(self._value(operand.items), self._value(operand.index)), "items")
            case ir.Lookup():
                return self._look_up(self.module.expansion.program.tables[operand.table], operand.index)
            case ir.PlaceOf():
                return self._value(ir.Load(ir.Binary("+", self.module.expansion.places, operand.card)))
        raise AssertionError(operand)

    def _binary(self, operator: str, left: Value, right: Value) -> Value:
        out = self.out
        if operator in _ARITHMETIC:
            return out.op(_ARITHMETIC[operator], left, right)
        if operator in _COMPARISONS:
            return out.value(f"zext i1 {out.op(f'icmp {_COMPARISONS[operator]}', left, right)} to i64")
        if operator in ("min", "max"):
            return out.value(f"call i64 @llvm.s{operator}.i64(i64 {left}, i64 {right})")
        if operator in raw.OPERATORS:
            return raw.binary(out, operator, left, right)
        if operator == COMMON_BITS:
            return out.value(f"call i64 @llvm.ctpop.i64(i64 {out.op('and', left, right)})")
        if operator == LOWEST_BIT:
            return out.value(f"call i64 @llvm.cttz.i64(i64 {left}, i1 0)")
        if operator == NTH_BIT:
            return out.nth_bit(left, right)
        if operator in (ADVANCED, OUTPUT):
            state = out.advanced(left, right)
            return out.mix(state) if operator == OUTPUT else state
        if operator == SCALED:
            wide = [out.value(f"zext i64 {value} to i128") for value in (left, right)]
            high = out.value(f"lshr i128 {out.value(f'mul i128 {wide[0]}, {wide[1]}')}, 64")
            return out.value(f"trunc i128 {high} to i64")
        if operator == "*":
            if any(isinstance(factor, int) and factor in _SMALL_FACTORS for factor in (left, right)):
                return out.op("mul", left, right)
            # A product that does not fit sticks at the largest number, which the check after it refuses.
            return out.value(f"call i64 @llvm.smul.fix.sat.i64(i64 {left}, i64 {right}, i32 0)")
        if isinstance(right, int) and right > 0 and right.bit_count() == 1:
            return out.op("and", left, right - 1) if operator == "mod" else out.op("ashr", left, right.bit_length() - 1)
        # LLVM rounds towards zero, and the language rounds down.
        rest = out.op("srem", left, right)
        signs_differ = out.op("icmp slt", out.op("xor", rest, right), 0)
        is_off = out.value(f"and i1 {signs_differ}, {out.op('icmp ne', rest, 0)}")
        if operator == "mod":
            return out.op("add", rest, out.value(f"select i1 {is_off}, i64 {right}, i64 0"))
        assert operator == "/", operator
        return out.op("add", out.op("sdiv", left, right), out.value(f"sext i1 {is_off} to i64"))

    def _test(self, operand: Operand) -> str:
        return self.out.op("icmp ne", self._value(operand), 0)

    # Instructions

    def _block(self, label: Label) -> None:
        block = self.module.expansion.program.blocks[label]
        self.out.do(f"b{label}:")
        for instruction in block.instructions:
            self._instruction(instruction)
        self._exit(block.exit, self.module.expansion.odds.get(label))

    def _instruction(self, step: ir.Instruction | Primitive) -> None:
        out = self.out
        match step:
            case ir.Store():
                self._store(step.slot, self._value(step.value))
                if step.slot == Slot.DEADLINE:
                    self._count_lap()
            case ir.Clear() | Resize():
                size = self._value(step.size) if isinstance(step, Resize) else 0
                out.store(self._size(self._value(step.items)), size, "sizes")
            case ir.Append():
                self._append(step, 1)
            case Put():
                value = self._value(step.value)
                out.store(self._item(self._value(step.items), self._value(step.index)), value, "items")
            case Poke():
                raw.poke(out, step.width, *map(self._value, (step.address, step.index, step.value)))
            case ir.Extend():
                items, source = self._value(step.items), self._value(step.source)
                size, more = (out.load(self._size(each), "sizes") for each in (items, source))
                out.copy_items(self._item(items, size), self._item(source, 0), more, "items")
                out.store(self._size(items), out.op("add", size, more), "sizes")
            case ir.Check():
                out.go_on_if(self._test(step.holds), "fault", LIKELY)
                is_of_steps = isinstance(step.holds, ir.Binary) and step.holds.right == ir.Load(Slot.DEADLINE)
                if is_of_steps and self.module.has_slow_loops:
                    self._count_lap()
            case _:
                raise AssertionError(step)

    def _count_lap(self) -> None:
        """Whatever can go on for long sets or checks the deadline, so those are the places to notice Ctrl-C."""
        if not self.module.has_slow_steps:
            return
        out, layout = self.out, self.module.layout
        counter, going_on, due = out.word(layout.laps), out.new_label(), out.new_label()
        out.store(counter, laps := out.op("add", out.load(counter, "laps"), 1), "laps")
        out.branch(out.op("icmp ne", out.op("and", laps, LAPS_BETWEEN_SIGNAL_CHECKS - 1), 0), going_on, due, LIKELY)
        out.do(f"{due}:")
        address = out.load(out.word(layout.check_signals), "signals")
        out.branch(out.value(f"call i1 @uninterrupted(i64 {address})"), going_on, "interrupted", LIKELY)
        out.do(f"{going_on}:")

    def _append(self, step: ir.Append, growth: Value) -> None:
        out, items, value = self.out, self._value(step.items), self._value(step.value)
        size = out.load(self._size(items), "sizes")
        out.store(self._item(items, size), value, "items")
        out.store(self._size(items), out.op("add", size, growth), "sizes")

    def _label(self, label: Label) -> str:
        if self.module.expansion.program.blocks[label].routine == self.number:
            return f"b{label}"
        self._targets.add(label)
        return f"far{label}"

    def _exit(self, exit: ir.Exit, odds: tuple[int, int] | None) -> None:
        out, program = self.out, self.module.expansion.program
        match exit:
            case ir.Jump():
                out.do(f"br label %{self._label(exit.then)}{UNROLLED_IF_SHORT if self.module.expansion.odds else ''}")
            case ir.Branch() if not odds and (append := program.only_append(exit)):
                # Keeping or dropping an item is a coin toss to the processor, so it is written either way.
                self._append(append, out.value(f"zext i1 {self._test(exit.condition)} to i64"))
                out.do(f"br label %{self._label(exit.otherwise)}")
            case ir.Branch() if odds and min(odds) > 1 and is_lopsided(*odds):
                # LLVM would work out both ways and choose. That makes what follows wait for the condition.
                ways, rare = [self._label(exit.then), self._label(exit.otherwise)], odds.index(min(odds))
                onward, ways[rare] = ways[rare], (detour := out.new_label())
                out.branch(self._test(exit.condition), ways[0], ways[1], odds)
                out.do(f"{detour}:\ncall void @llvm.sideeffect()\nbr label %{onward}")
            case ir.Branch():
                out.branch(self._test(exit.condition), self._label(exit.then), self._label(exit.otherwise), odds)
            case ir.Call():
                given = "".join(
                    f", i64 {self._value(ir.Load(slot))}" for slot in program.routines[exit.routine].parameters
                )
                self._after_call(exit, out.value(f"call fastcc {OUTCOME} @run{exit.routine}(ptr %m{given})"))
            case _:
                result = program.routines[self.number].result
                value = 0 if result is None else self._value(ir.Load(result))
                out.do(f"ret {OUTCOME} {out.value(f'insertvalue {OUTCOME} zeroinitializer, i64 {value}, 1')}")

    def _after_call(self, call: ir.Call, outcome: str) -> None:
        out, result = self.out, self.module.expansion.program.routines[call.routine].result
        status, leaving = out.value(f"extractvalue {OUTCOME} {outcome}, 0"), out.new_label()
        if result is not None:
            self._store(result, out.value(f"extractvalue {OUTCOME} {outcome}, 1"))
        milestones = sorted(self.module.analysis.milestones) if self.number == 0 else []
        cases = "".join(f" i64 {label}, label %b{label}" for label in milestones)
        out.do(f"switch i64 {status}, label %{leaving} [i64 0, label %{self._label(call.then)}{cases}]")
        out.do(f"{leaving}:\nret {OUTCOME} {outcome}")
