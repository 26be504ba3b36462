"""Turns LLVM text into object code for this processor. It is also run as a script, so it imports none of ruledsl."""

import faulthandler
import sys
from typing import Any

import llvmlite
import llvmlite.binding as llvm

OPTIMISED, PLAIN = 2, 0


def target() -> tuple[object, ...]:
    """All that decides which code a text becomes, besides this file."""
    processor = llvm.get_host_cpu_name(), llvm.get_host_cpu_features().flatten()
    return llvmlite.__version__, llvm.llvm_version_info, llvm.get_default_triple(), *processor


def can_deposit_bits() -> bool:
    return bool(llvm.get_host_cpu_features().get("bmi2")) and llvm.get_default_triple().startswith("x86_64")


def linked(object_code: bytes) -> Any:
    code = llvm.create_mcjit_compiler(llvm.parse_assembly(""), _machine(PLAIN))
    code.add_object_file(llvm.ObjectFileRef.from_data(object_code))
    code.finalize_object()
    return code


def _machine(level: int) -> Any:
    llvm.initialize_native_target()
    llvm.initialize_native_asmprinter()
    return llvm.Target.from_default_triple().create_target_machine(
        cpu=llvm.get_host_cpu_name(), features=llvm.get_host_cpu_features().flatten(), opt=level, jit=True
    )


def compiled(text: str, level: int) -> bytes:
    machine, module = _machine(level), llvm.parse_assembly(text)
    module.triple, module.data_layout = machine.triple, str(machine.target_data)
    module.verify()
    tuning = llvm.create_pipeline_tuning_options(speed_level=level)
    # A game's loops are short, so vectorising them gains nothing, and nor does unrolling unless the text says how.
    tuning.loop_vectorization = tuning.slp_vectorization = False
    tuning.loop_unrolling = "!llvm.loop" in text
    passes = llvm.create_pass_builder(machine, tuning)
    passes.getModulePassManager().run(module, passes)
    return bytes(machine.emit_object(module))


if __name__ == "__main__":
    if allowed := float(sys.argv[2]):
        # It keeps its own time, so that it stops even if whoever started it has been killed.
        faulthandler.dump_traceback_later(allowed, exit=True)
    sys.stdout.buffer.write(compiled(sys.stdin.read(), int(sys.argv[1])))
