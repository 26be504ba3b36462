"""All that it takes to run an expansion: its text, and where things are in its memory.

Working that out can take as long as playing 100,000 games, so it is kept in the cache too.
"""

from __future__ import annotations

import io
import json
import pickle
import zlib
from collections.abc import Callable, Sequence
from hashlib import sha256
from pathlib import Path

from attrs import asdict, fields, frozen

from ruledsl.diagnostics import Span
from ruledsl.ir.program import Program
from ruledsl.native import backend, cache, driver
from ruledsl.native.expansion import Expansion
from ruledsl.native.layout import Layout

# The source stands for the version, since a checkout changes while its number does not.
_VERSION = sha256(b"".join(map(Path.read_bytes, sorted(Path(__file__).parents[1].rglob("*.py"))))).hexdigest()


@frozen
class Blueprint:
    """Besides the text, its fields are copies of those of `Layout`, `Expansion` and `Bots`."""

    text: str
    words: int
    saved_slots: int
    saved_sizes: int
    saved_lists: int
    check_signals: int
    outputs: dict[str, int]
    widths: dict[str, int]
    lasting_slots: int
    decisions: int
    places: int
    resume_at: int
    waits: int
    strategy: int
    milliseconds: int
    fouls: int
    strategies: Sequence[str]

    @classmethod
    def of(cls, expansion: Expansion, resumes: bool = False) -> Blueprint:
        owners = (expansion.bots, expansion, layout := Layout(expansion))
        copied = {each.name: getattr(o, each.name) for each in fields(cls) for o in owners if hasattr(o, each.name)}
        return cls(driver.module_text(layout, resumes), **copied)


class _Describer(pickle.Pickler):
    """Gives the same bytes for the same program in any process, wherever its lines are written."""

    def __init__(self, file: io.BytesIO) -> None:
        super().__init__(file)
        self.fast = True

    def persistent_id(self, value: object) -> str | None:
        if isinstance(value, set | frozenset):
            return repr(sorted(map(repr, value)))
        return "span" if isinstance(value, Span) else None


def remembered(program: Program, purpose: object, make: Callable[[], Blueprint]) -> Blueprint:
    _Describer(described := io.BytesIO()).dump(program)
    key = repr((sha256(described.getvalue()).hexdigest(), purpose, _VERSION, backend.target()))
    if kept := cache.read(key):
        return Blueprint(**json.loads(zlib.decompress(kept)))
    cache.write(key, zlib.compress(json.dumps(asdict(made := make())).encode(), 1))
    return made
