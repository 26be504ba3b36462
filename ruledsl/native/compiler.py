"""Turns LLVM text into machine code. It is also run as a script, so it imports nothing of ruledsl's.

LLVM cannot be interrupted, and its optimiser takes minutes over a rule with a hundred loops. So all but a small
program is compiled in a process of its own, and left unoptimised if that takes too long.
"""

import faulthandler
import os
import subprocess
import sys
from typing import Any

import llvmlite.binding as llvm

# In lines of text. Pig has 3,000, and Get Rich! 31,000.
_LARGEST_COMPILED_HERE, _LARGEST_OPTIMISED = 6_000, 60_000
_SECONDS_TO_OPTIMISE = 10
_OPTIMISED, _PLAIN = 2, 0


def load(text: str, in_a_hurry: bool = False) -> Any:
    """An execution engine that holds the module's functions. In a hurry, they are several times slower."""
    code = llvm.create_mcjit_compiler(llvm.parse_assembly(""), _machine(_PLAIN))
    code.add_object_file(llvm.ObjectFileRef.from_data(_object_code(text, in_a_hurry)))
    code.finalize_object()
    return code


def _object_code(text: str, in_a_hurry: bool) -> bytes:
    lines = text.count("\n")
    if in_a_hurry:
        return _compile(text, _PLAIN)
    if lines <= _LARGEST_COMPILED_HERE:
        return _compile(text, _OPTIMISED)
    if lines <= _LARGEST_OPTIMISED and (done := _compile_apart(text, _OPTIMISED, _SECONDS_TO_OPTIMISE)).returncode == 0:
        return done.stdout
    if (done := _compile_apart(text, _PLAIN, 0)).returncode:
        reason = "".join(done.stderr.decode(errors="replace").splitlines()[-1:]) or "It was stopped from outside"
        raise OSError(0, f"The native engine could not compile this game. {reason}. Try --engine interpreter.")
    return done.stdout


def _compile_apart(text: str, level: int, seconds: float) -> subprocess.CompletedProcess[bytes]:
    command = [sys.executable, "-P", __file__, str(level), str(seconds)]
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)}
    return subprocess.run(command, input=text.encode(), capture_output=True, env=environment, check=False)


def _machine(level: int) -> Any:
    llvm.initialize_native_target()
    llvm.initialize_native_asmprinter()
    return llvm.Target.from_default_triple().create_target_machine(
        cpu=llvm.get_host_cpu_name(), features=llvm.get_host_cpu_features().flatten(), opt=level, jit=True
    )


def _compile(text: str, level: int) -> bytes:
    machine, module = _machine(level), llvm.parse_assembly(text)
    module.triple, module.data_layout = machine.triple, str(machine.target_data)
    module.verify()
    tuning = llvm.create_pipeline_tuning_options(speed_level=level)
    # A game's loops are short, so unrolling and vectorising them costs time to compile and gains nothing.
    tuning.loop_unrolling = tuning.loop_vectorization = tuning.slp_vectorization = False
    passes = llvm.create_pass_builder(machine, tuning)
    passes.getModulePassManager().run(module, passes)
    return bytes(machine.emit_object(module))


if __name__ == "__main__":
    if allowed := float(sys.argv[2]):
        # It keeps its own time, so that it stops even if whoever started it has been killed.
        faulthandler.dump_traceback_later(allowed, exit=True)
    sys.stdout.buffer.write(_compile(sys.stdin.read(), int(sys.argv[1])))
