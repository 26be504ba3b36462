"""The whole LLVM module: the routines, and the loop that plays one game after another."""

from collections.abc import Iterable, Iterator
from itertools import accumulate

from ruledsl.engine.bulk import Ending
from ruledsl.ir.program import Slot
from ruledsl.native.analysis import analyse
from ruledsl.native.codegen import OUTCOME, UNINTERRUPTED, Function, Module, entry_type
from ruledsl.native.layout import CHUNK, LINE, STEPS_IN_A_CALL, Layout
from ruledsl.native.writer import Value, Writer

ENTRY = "play"
_INTRINSICS = (
    "i64 @llvm.smin.i64(i64, i64)",
    "i64 @llvm.smax.i64(i64, i64)",
    "i64 @llvm.ctpop.i64(i64)",
    "i64 @llvm.cttz.i64(i64, i1)",
    "i64 @llvm.x86.bmi.pdep.64(i64, i64)",
    "i64 @llvm.smul.fix.sat.i64(i64, i64, i32)",
    "void @llvm.sideeffect()",
    "void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)",
)


def module_text(layout: Layout, resumes: bool) -> str:
    module = Module(layout.expansion, analyse(layout.expansion), layout)
    parts = [Function(module, number).text() for number in module.analysis.routines]
    if resumes:
        original = range(len(layout.expansion.original.routines))
        taken_up = (
            number for number in module.analysis.routines if number in original and module.resume_points(number)
        )
        parts += [Function(module, number).text(resumes=True) for number in taken_up]
    return joined(module, [*parts, _play(module, resumes)])


def main_alone(module: Module) -> str:
    """For a program whose main routine has a loop of its own. Its entry takes only the memory, and gives nothing."""
    entry = f"define void @{ENTRY}(ptr noalias %m) {{\n%outcome = call fastcc {OUTCOME} @run0(ptr %m)\nret void\n}}"
    return joined(module, [*(Function(module, number).text() for number in module.analysis.routines), entry])


def joined(module: Module, functions: list[str]) -> str:
    parts = [*functions, UNINTERRUPTED]
    for table, name in module.tables.items():
        kind = entry_type(table)
        entries = ", ".join(f"{kind} {int(entry)}" for entry in table)
        parts.append(f"{name} = private unnamed_addr constant [{len(table)} x {kind}] [{entries}]")
    return "\n".join([*parts, *(f"declare {intrinsic}" for intrinsic in _INTRINSICS), *module.regions.metadata()])


def _play(module: Module, resumes: bool) -> str:
    """Plays up to `count` games from number `first`, and returns how many. `run` is the run's mixed seed."""
    out, expansion = Writer(module.regions), module.expansion
    main = "resume0" if resumes else "run0"
    steps, played = out.variable(), out.variable()
    with out.counting("%count") as index:
        out.go_on_if(out.op("icmp slt", out.load(steps), STEPS_IN_A_CALL), "enough")
        _restore(out, module.layout, range(expansion.lasting_slots) if resumes else _kept_in_memory(module))
        seed = out.op("lshr", out.mix(out.advanced("%run", out.op("add", out.op("add", "%first", index), 1))), 16)
        for slot, draws in ((expansion.generator, 1), (expansion.bots.stream, 2)):
            out.store(out.word(slot), out.mix(out.advanced(seed, draws)))
        out.value(f"call fastcc {OUTCOME} @run{expansion.prologue}(ptr %m)")
        status = out.value(f"extractvalue {OUTCOME} {out.value(f'call fastcc {OUTCOME} @{main}(ptr %m) noinline')}, 0")
        is_fault = out.op("icmp ne", status, 0)
        stopped = out.op("add", int(Ending.FAULT), out.load(out.word(Slot.UNSURE)))
        ending = out.value(f"select i1 {is_fault}, i64 {stopped}, i64 {out.load(out.word(Slot.FINISHED))}")
        _report(out, module.layout, index, ending)
        out.increase(steps, out.load(out.word(Slot.STEPS)))
        out.increase(played, 1)
    out.do("br label %enough\nenough:")
    out.do(f"ret i64 {out.load(played)}")
    return out.function(f"i64 @{ENTRY}(ptr noalias %m, i64 %run, i64 %first, i64 %count)")


def _kept_in_memory(module: Module) -> set[int]:
    rows = module.expansion.original.rows
    return module.analysis.in_memory.union(*(range(first, first + count) for first, count in rows.items()))


def _restore(out: Writer, layout: Layout, slots: Iterable[int]) -> None:
    rows = _joined_up(slot for slot in slots if slot < layout.expansion.lasting_slots)
    copies = [(row.start, layout.saved_slots + row.start, len(row)) for row in rows]
    for target, source, words in (*copies, (layout.sizes, layout.saved_sizes, len(layout.expansion.original.lists))):
        out.do(
            f"call void @llvm.memcpy.p0.p0.i64(ptr {out.word(target)}, ptr {out.word(source)}, i64 {8 * words}, i1 0)"
        )
    cursor = out.variable()
    out.store(cursor, layout.saved_lists + 1)
    with out.counting(out.load(out.word(layout.saved_lists))):
        entry = out.word(out.load(cursor))
        number, size = out.load(entry), out.load(out.word(1, entry))
        out.copy_items(out.word(out.op("mul", number, layout.stride), out.word(layout.items)), out.word(2, entry), size)
        out.increase(cursor, out.op("add", size, 2))


def _joined_up(slots: Iterable[int]) -> list[range]:
    rows: list[range] = []
    for slot in sorted(slots):
        first = rows.pop().start if rows and slot - rows[-1].stop < CHUNK else slot
        rows.append(range(first, slot + 1))
    return rows


def _report(out: Writer, layout: Layout, index: str, ending: str) -> None:
    expansion, program = layout.expansion, layout.expansion.program

    def cell(column: str, place: Value) -> str:
        return out.word(place, out.word(layout.outputs[column]))

    out.store(cell("endings", index), ending)
    for column, slot in (
        ("turns", Slot.TURNS),
        ("decisions", expansion.decisions),
        ("first_players", Slot.FIRST_PLAYER),
    ):
        out.store(cell(column, index), out.load(out.word(slot)))
    row = out.op("mul", index, program.seats)
    with out.counting(program.seats) as seat:
        out.store(cell("scores", out.op("add", row, seat)), out.load(out.word(seat, out.word(program.scores))))
        out.store(cell("won", out.op("add", row, seat)), 0)
    with out.counting(out.load(out.word(layout.sizes + program.winners))) as place:
        winner = out.load(out.word(place, out.word(layout.items + program.winners * layout.stride)))
        out.store(cell("won", out.op("add", row, winner)), 1)
    is_counted = out.value(f"zext i1 {out.op('icmp eq', ending, int(Ending.FINISHED))} to i64")
    _add_tallies(out, layout, is_counted)
    for place, address in _each_slot(out, program.reported):
        row = out.op("mul", index, layout.widths["reported"])
        out.store(cell("reported", out.op("add", row, place)), out.load(address))
    for place, address in _each_slot(out, program.summed):
        out.increase(cell("summed", place), out.op("mul", is_counted, out.load(address)))


def _add_tallies(out: Writer, layout: Layout, is_counted: str) -> None:
    """A line at a time. What is added past the last falls in the room that each output has to spare."""
    row = f"<{LINE} x i64>"
    with out.counting(out.op("mul", is_counted, -(-len(layout.expansion.program.tallied) // LINE))) as line:
        first = out.op("mul", line, LINE)
        times = out.value(f"load {row}, ptr {out.word(first, out.word(layout.expansion.tallies))}, align 8")
        has_fired = out.value(f"zext <{LINE} x i1> {out.value(f'icmp sgt {row} {times}, zeroinitializer')} to {row}")
        for column, more in (("fired", times), ("fired_in", has_fired)):
            sums = out.word(first, out.word(layout.outputs[column]))
            total = out.value(f"add {row} {out.value(f'load {row}, ptr {sums}, align 8')}, {more}")
            out.do(f"store {row} {total}, ptr {sums}, align 8")


def _each_slot(out: Writer, rows: list[range]) -> Iterator[tuple[str, str]]:
    """Inside a loop over each row: a slot's place among all of theirs, and its address."""
    for row, before in zip(rows, accumulate(map(len, rows), initial=0), strict=False):
        with out.counting(len(row)) as index:
            yield out.op("add", index, before), out.word(index, out.word(row.start))
