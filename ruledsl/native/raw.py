"""LLVM for the primitives that reach outside a game: arrays at an address, and doubles."""

from ruledsl.native.primitives import (
    ADD_TO_FLOAT,
    PEEKS,
    RATIO,
    REAL_LESS,
    REAL_MINUS,
    REAL_OVER,
    REAL_PLUS,
    REAL_TIMES,
)
from ruledsl.native.writer import Value, Writer

_WIDTHS = {operator: width for width, operator in PEEKS.items()}
OPERATORS = {*_WIDTHS, RATIO, REAL_PLUS, REAL_MINUS, REAL_TIMES, REAL_OVER, REAL_LESS}


def binary(out: Writer, operator: str, left: Value, right: Value) -> str:
    if width := _WIDTHS.get(operator):
        found = out.value(f"load i{8 * width}, ptr {_cell(out, width, left, right)}")
        return found if width == 8 else out.value(f"sext i{8 * width} {found} to i64")
    one, other = (out.value(f"{'sitofp' if operator == RATIO else 'bitcast'} i64 {v} to double") for v in (left, right))
    result = out.value(f"{REAL_OVER if operator == RATIO else operator} double {one}, {other}")
    return out.value(f"zext i1 {result} to i64" if operator == REAL_LESS else f"bitcast double {result} to i64")


def poke(out: Writer, width: int, address: Value, index: Value, value: Value) -> None:
    if width == ADD_TO_FLOAT:
        cell = _cell(out, -width, address, index)
        total = f"fadd float {out.value(f'load float, ptr {cell}')}, {out.value(f'sitofp i64 {value} to float')}"
        out.do(f"store float {out.value(total)}, ptr {cell}")
        return
    narrowed = value if width == 8 else out.value(f"trunc i64 {value} to i{8 * width}")
    out.do(f"store i{8 * width} {narrowed}, ptr {_cell(out, width, address, index)}")


def _cell(out: Writer, width: int, address: Value, index: Value) -> str:
    return out.value(f"getelementptr i{8 * width}, ptr {out.value(f'inttoptr i64 {address} to ptr')}, i64 {index}")
