"""All that draws a game for one seat. It is kept from one game to the next, with what it has drawn."""

from __future__ import annotations

from collections.abc import Callable
from functools import lru_cache

from ruledsl.ir.program import Program
from ruledsl.knowledge.viewpoint import Viewpoint
from ruledsl.telling.choices import Choices
from ruledsl.telling.narration import Narrator
from ruledsl.telling.table import Table
from ruledsl.telling.wording import Wording


class Reader:
    """`seat` is as a `Viewpoint` has it."""

    def __init__(self, program: Program, names: tuple[str, ...], seat: int) -> None:
        self.viewpoint, self.words = both = Viewpoint(program, seat), Wording(program, names, seat)
        self.table, self.choices, self.narrator = Table(*both), Choices(*both), Narrator(*both)

    def __reduce__(self) -> tuple[Callable[..., Reader], tuple[object, ...]]:
        return reader, (self.words.program, self.words.names, self.words.seat)


@lru_cache(maxsize=64)
def reader(program: Program, names: tuple[str, ...], seat: int) -> Reader:
    return Reader(program, names, seat)
