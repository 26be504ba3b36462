"""Chooses the engine for bulk play."""

import re
from functools import cached_property
from importlib import import_module
from importlib.util import find_spec

from attrs import frozen

from ruledsl import limits
from ruledsl.diagnostics import UsageError
from ruledsl.engine import bulk
from ruledsl.engine.interpreter import Interpreter
from ruledsl.english import printable
from ruledsl.ir import instructions as ir

_OLDEST_LLVMLITE = (0, 45)
_HOW_TO_INSTALL = "In ruledsl's folder, run: pip install '.[lab]'"


@frozen(eq=False, slots=False)
class Engines:
    interpreter: Interpreter

    def named(self, name: str | None) -> bulk.Engine:
        """The "interpreter", the "native" engine, or by default the fastest that can be used."""
        if name == "native" and (fault := fault_in_llvmlite()):
            raise UsageError(fault)
        is_native = name == "native" or (name != "interpreter" and not self.why_not_native)
        return self._native if is_native else bulk.Interpreted(self.interpreter)

    @cached_property
    def why_not_native(self) -> str:
        """Why the interpreter is the default, if it is."""
        blocks = self.interpreter.program.blocks
        size = len(blocks) + sum(not isinstance(step, ir.Narration) for block in blocks for step in block.instructions)
        too_large = "These rules are too large to compile quickly. `--engine native` compiles them anyway."
        return fault_in_llvmlite() or (too_large if size > limits.INSTRUCTIONS_COMPILED else "")

    @cached_property
    def _native(self) -> bulk.Engine:
        from ruledsl.native.engine import Native

        return Native(self.interpreter.program)


def fault_in_llvmlite() -> str:
    if find_spec("llvmlite") is None:
        return f"The native engine is not installed. {_HOW_TO_INSTALL}"
    try:
        version = import_module("llvmlite").__version__
        if tuple(map(int, re.findall(r"\d+", version))) < _OLDEST_LLVMLITE:
            wanted = ".".join(map(str, _OLDEST_LLVMLITE))
            return f"The native engine needs llvmlite {wanted} or later, and this is {version}. {_HOW_TO_INSTALL}"
        import_module("llvmlite.binding")
    except Exception as error:  # A library that is broken can raise anything.
        reason = printable(" ".join(str(error).split()).rstrip("."))
        return f"The native engine needs llvmlite, which does not load: {reason}. Install llvmlite again."
    return ""
