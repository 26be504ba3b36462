"""Writes the text of one LLVM function. Every value is an i64, and all memory is reached from `%m`."""

from collections.abc import Iterator
from contextlib import contextmanager
from itertools import count

from attrs import define, field

from ruledsl.engine.chance import FIRST_MIX, GAMMA, SECOND_MIX
from ruledsl.native import backend
from ruledsl.native.layout import CHUNK

Value = str | int
LIKELY = (100_000, 1)
# For a jump that may close a loop: unroll it only if its length is known when compiling.
UNROLLED_IF_SHORT = ", !llvm.loop !1"


def signed(number: int) -> int:
    return (number + 2**63) % 2**64 - 2**63


@define
class Regions:
    """Tells LLVM which parts of memory cannot overlap, through its type-based alias analysis."""

    _numbers: dict[object, int] = field(factory=dict)

    def tag(self, region: object) -> str:
        return "" if region is None else f", !tbaa !{2 * self._numbers.setdefault(region, len(self._numbers)) + 3}"

    def metadata(self) -> Iterator[str]:
        yield '!0 = !{!"memory"}\n!1 = distinct !{!1, !{!"llvm.loop.unroll.runtime.disable"}}'
        for number in self._numbers.values():
            node = 2 * number + 2
            yield f'!{node} = !{{!"region {number}", !0, i64 0}}\n!{node + 1} = !{{!{node}, !{node}, i64 0}}'


@define
class Writer:
    regions: Regions
    lines: list[str] = field(factory=list)
    variables: list[str] = field(factory=list)
    _names: Iterator[int] = field(factory=count)

    def function(self, signature: str) -> str:
        return "\n".join([f"define {signature} nounwind {{", "entry:", *self.variables, *self.lines, "}"])

    def do(self, instruction: str) -> None:
        self.lines.append(instruction)

    def value(self, instruction: str) -> str:
        name = f"%v{next(self._names)}"
        self.lines.append(f"{name} = {instruction}")
        return name

    def op(self, name: str, left: Value, right: Value) -> str:
        return self.value(f"{name} i64 {left}, {right}")

    def new_label(self) -> str:
        return f"x{next(self._names)}"

    def variable(self, name: str = "") -> str:
        name = name or f"%a{next(self._names)}"
        self.variables.append(f"{name} = alloca i64\nstore i64 0, ptr {name}")
        return name

    def word(self, index: Value, base: str = "%m") -> str:
        return self.value(f"getelementptr inbounds i64, ptr {base}, i64 {index}")

    def load(self, pointer: str, region: object = None) -> str:
        return self.value(f"load i64, ptr {pointer}{self.regions.tag(region)}")

    def store(self, pointer: str, value: Value, region: object = None) -> None:
        self.do(f"store i64 {value}, ptr {pointer}{self.regions.tag(region)}")

    def increase(self, pointer: str, by: Value) -> str:
        self.store(pointer, total := self.op("add", self.load(pointer), by))
        return total

    def branch(self, test: str, then: str, otherwise: str, odds: tuple[int, int] | None = None) -> None:
        weights = "".join(f", i32 {min(weight, 2**30)}" for weight in odds or ())
        note = f', !prof !{{!"branch_weights"{weights}}}' if odds else ""
        self.do(f"br i1 {test}, label %{then}, label %{otherwise}{note}")

    def go_on_if(self, test: str, otherwise: str, odds: tuple[int, int] | None = None) -> None:
        self.branch(test, following := self.new_label(), otherwise, odds)
        self.do(f"{following}:")

    @contextmanager
    def counting(self, past: Value) -> Iterator[str]:
        counter, top, done = self.variable(), self.new_label(), self.new_label()
        self.store(counter, 0)
        self.do(f"br label %{top}\n{top}:")
        self.go_on_if(self.op("icmp slt", index := self.load(counter), past), done)
        yield index
        self.increase(counter, 1)
        self.do(f"br label %{top}\n{done}:")

    def copy_items(self, target: str, source: str, size: Value, region: object = None) -> None:
        """Whole chunks at a time, so that copying a short list takes no branch that depends on its size."""
        copied, top, done, tag = self.variable(), self.new_label(), self.new_label(), self.regions.tag(region)
        self.store(copied, 0)
        self.do(f"br label %{top}\n{top}:")
        offset = self.load(copied)
        chunk = self.value(f"load <{CHUNK} x i64>, ptr {self.word(offset, source)}, align 8{tag}")
        self.do(f"store <{CHUNK} x i64> {chunk}, ptr {self.word(offset, target)}, align 8{tag}")
        self.branch(self.op("icmp sge", self.increase(copied, CHUNK), size), done, top, LIKELY)
        self.do(f"{done}:")

    def first_equal(self, items: str, value: Value, region: object) -> str:
        row = f"<{CHUNK} x i64>"
        chunk = self.value(f"load {row}, ptr {items}, align 8{self.regions.tag(region)}")
        one = self.value(f"insertelement {row} poison, i64 {value}, i64 0")
        each = self.value(f"shufflevector {row} {one}, {row} poison, <{CHUNK} x i32> zeroinitializer")
        equal = self.value(f"bitcast <{CHUNK} x i1> {self.value(f'icmp eq {row} {chunk}, {each}')} to i{CHUNK}")
        bits = self.op("or", self.value(f"zext i{CHUNK} {equal} to i64"), 1 << CHUNK)
        return self.value(f"call i64 @llvm.cttz.i64(i64 {bits}, i1 0)")

    def nth_bit(self, bits: Value, number: Value) -> str:
        """Where a bit that is set is, given how many lower ones are."""
        if backend.can_deposit_bits():
            bit = self.value(f"call i64 @llvm.x86.bmi.pdep.64(i64 {self.op('shl', 1, number)}, i64 {bits})")
            return self.value(f"call i64 @llvm.cttz.i64(i64 {bit}, i1 0)")
        place = "0"
        for step in (32, 16, 8, 4, 2, 1):
            below = self.op("sub", self.op("shl", 1, self.op("add", place, step)), 1)
            count = self.value(f"call i64 @llvm.ctpop.i64(i64 {self.op('and', bits, below)})")
            is_past = self.op("icmp sle", count, number)
            place = self.op("add", place, self.value(f"select i1 {is_past}, i64 {step}, i64 0"))
        return place

    def mix(self, state: Value) -> str:
        """SplitMix64's output for a state that has already been advanced."""
        for shift, factor in ((30, FIRST_MIX), (27, SECOND_MIX)):
            state = self.op("mul", self.op("xor", state, self.op("lshr", state, shift)), signed(factor))
        return self.op("xor", state, self.op("lshr", state, 31))

    def advanced(self, state: Value, draws: Value = 1) -> str:
        return self.op("add", state, self.op("mul", draws, signed(GAMMA)))
