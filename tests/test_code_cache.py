"""Code is compiled once, and whatever becomes of its cache, the right code runs."""

import ctypes
import os
from datetime import date
from pathlib import Path
from types import SimpleNamespace

import pytest

from ruledsl.native import backend, cache, compiler


@pytest.fixture
def compiles(monkeypatch, code_cache):
    """The level of each compilation in this process."""
    levels, compiled = [], backend.compiled
    monkeypatch.setattr(backend, "compiled", lambda text, level: levels.append(level) or compiled(text, level))
    return levels


def returned(number, in_a_hurry=False):
    code = compiler.load(f"define i64 @answer() {{\nret i64 {number}\n}}", in_a_hurry)
    return ctypes.CFUNCTYPE(ctypes.c_int64)(code.get_function_address("answer"))()


def test_a_second_simulate_compiles_nothing_unless_the_game_has_changed(command, compiles):
    simulate = ("simulate", "pig", "--games", 50, "--seed", 1, "--jobs", 1, "--csv")
    assert command(*simulate, "first.csv")[0] == command(*simulate, "second.csv")[0] == 0
    assert compiles.count(backend.OPTIMISED) == 1 and len(compiles) == 2
    assert command(*simulate, "changed.csv", "--set", "target=30")[0] == 0
    assert compiles.count(backend.OPTIMISED) == 2
    first, second, changed = (Path(f"{name}.csv").read_text() for name in ("first", "second", "changed"))
    assert first == second != changed


@pytest.mark.parametrize(
    "damage",
    [lambda own, _: b"", lambda own, _: own[:-9], lambda own, _: own[:99] + b"?" + own[100:], lambda _, other: other],
    ids=["empty", "cut short", "one byte wrong", "another program's"],
)
def test_a_damaged_file_is_replaced(damage, compiles, code_cache):
    returned(1)
    [own] = code_cache.iterdir()
    returned(2)
    [other] = set(code_cache.iterdir()) - {own}
    own.write_bytes(damage(own.read_bytes(), other.read_bytes()))
    assert (returned(1), returned(1), len(compiles)) == (1, 1, 3)


@pytest.mark.parametrize(("name", "value"), [("get_host_cpu_name", lambda: "generic"), ("llvm_version_info", (1, 0))])
def test_code_is_not_shared_with_another_processor_or_llvm(name, value, compiles, monkeypatch):
    returned(1)
    monkeypatch.setattr(backend.llvm, name, value)
    assert (returned(1), len(compiles)) == (1, 2)


def test_a_file_in_the_folders_way_only_means_compiling_again(compiles, code_cache):
    code_cache.write_text("in the way")
    assert (returned(1), returned(1), len(compiles)) == (1, 1, 2)


def test_a_folder_in_a_files_way_leaves_nothing_behind(compiles, code_cache):
    returned(1)
    [own] = code_cache.iterdir()
    own.unlink()
    own.mkdir()
    assert (returned(1), list(code_cache.iterdir())) == (1, [own])


def test_by_default_it_is_in_the_users_cache_folder(monkeypatch, tmp_path):
    monkeypatch.delenv("RULEDSL_CODE_CACHE")
    monkeypatch.setattr("platformdirs.user_cache_dir", lambda *_, **__: str(tmp_path / "ruledsl"))
    assert (returned(1), len(list((tmp_path / "ruledsl" / "code").iterdir()))) == (1, 1)


def test_the_longest_unused_code_makes_room_and_other_files_are_left(compiles, code_cache, monkeypatch):
    returned(1), returned(2)
    monkeypatch.setattr(cache, "MOST_BYTES", sum(path.stat().st_size for path in code_cache.iterdir()) + 99)
    (code_cache / "notes.txt").write_text("mine" * 999)
    for path in code_cache.iterdir():
        os.utime(path, (0, 0))
    assert (returned(1), returned(3), returned(1), len(compiles)) == (1, 3, 1, 3)
    assert (returned(2), len(compiles), (code_cache / "notes.txt").exists()) == (2, 4, True)


def test_hurried_code_serves_only_those_in_a_hurry(compiles):
    assert [returned(1, in_a_hurry) for in_a_hurry in (True, True, False, True)] == [1] * 4
    assert compiles == [backend.PLAIN, backend.OPTIMISED]


def test_code_that_llvm_had_no_time_for_is_optimised_another_day(compiles, monkeypatch):
    with monkeypatch.context() as busy:
        busy.setattr(compiler, "_LARGEST_COMPILED_HERE", 0)
        busy.setattr(compiler, "_compile_apart", apart_with_no_time_to_optimise)
        monkeypatch.setattr(compiler, "date", SimpleNamespace(today=lambda: date(2030, 1, 1)))
        returned(1)
    assert (returned(1), compiles) == (1, [backend.PLAIN])
    monkeypatch.setattr(compiler, "date", SimpleNamespace(today=lambda: date(2030, 1, 2)))
    assert (returned(1), compiles) == (1, [backend.PLAIN, backend.OPTIMISED])


def apart_with_no_time_to_optimise(text, level, _seconds):
    is_stopped = level == backend.OPTIMISED
    return SimpleNamespace(returncode=int(is_stopped), stdout=b"" if is_stopped else backend.compiled(text, level))
