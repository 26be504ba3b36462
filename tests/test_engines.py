"""Which engine plays, how large rules are compiled, and stopping either with Ctrl-C."""

import json
import os
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from support import bundled, completed, game_from, run

import ruledsl
from ruledsl import engines, limits
from ruledsl.engine.policies import Policy
from ruledsl.native import compiler

# Each of its turns tests thousands of picks, at a cost that the game's own limit on steps leaves out.
ONE_ENDLESS_GAME = """turn:
    player may choose some picked from 1 to 30 such that sum(picked) is 0: do nothing
end when turns < 0"""
SLOW_TO_OPTIMISE = "turn:\n" + "".join(f"    player chooses c{n} from 1 to 3\n" for n in range(150))


def interrupt(fragment, before, during):
    """Runs some Python on a game's native engine, and presses Ctrl-C once it prints that it is ready."""
    script = (
        "import sys, ruledsl; from ruledsl.engine.policies import Policy\n"
        "engine, bots = ruledsl.load_text(sys.argv[1]).engine('native'), [Policy()] * 2\n"
        f"{before}\ntry: {during}\nexcept KeyboardInterrupt: print('stopped')"
    )
    command = [sys.executable, "-u", "-c", script, completed(fragment)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True) as child:
        try:
            assert child.stdout.readline() == "ready\n"
            with pytest.raises(subprocess.TimeoutExpired):
                child.wait(0.3)
            child.send_signal(signal.SIGINT)
            return child.communicate(timeout=60)[0]
        finally:
            child.kill()


@pytest.mark.parametrize("fragment", ["", ONE_ENDLESS_GAME], ids=["many games", "one game"])
def test_ctrl_c_stops_a_native_run(fragment):
    before = "engine.games(1, 0, 0, bots); print('ready')"
    assert interrupt(fragment, before, "engine.games(1, 0, 10**12, bots)") == "stopped\n"


def test_ctrl_c_stops_compiling(code_cache):
    before = (
        "from ruledsl.native import compiler; compiler._SECONDS_TO_OPTIMISE = 120\n"
        "load = compiler.load; compiler.load = lambda text, hurry: (hurry or print('ready'), load(text, hurry))[1]"
    )
    assert interrupt(SLOW_TO_OPTIMISE, before, "engine.games(1, 0, 0, bots)") == "stopped\n"


def test_another_thread_can_play_natively():
    game, bots = bundled("pig"), [Policy()] * 2
    with ThreadPoolExecutor(1) as pool:
        batch = pool.submit(game.engine("native").games, 1, 0, 9, bots).result()
    assert batch == game.engine("interpreter").games(1, 0, 9, bots)


@pytest.mark.parametrize("setting", [("_SECONDS_TO_OPTIMISE", 0.001), ("_LARGEST_OPTIMISED", 0)])
def test_unoptimised_code_plays_the_same_games(setting, monkeypatch, code_cache):
    levels, compile_apart = [], compiler._compile_apart
    monkeypatch.setattr(compiler, *setting)
    monkeypatch.setattr(compiler, "_compile_apart", lambda *given: levels.append(given[1]) or compile_apart(*given))
    game, bots = ruledsl.load("hearts"), [Policy()] * 4
    game.engine("native").games(1, 0, 0, bots)
    assert game.engine("native").games(1, 0, 5, bots) == game.engine("interpreter").games(1, 0, 5, bots)
    assert levels[-1] == 0


def test_rules_too_large_to_compile_quickly_are_interpreted_unless_native_is_asked_for(command, monkeypatch):
    monkeypatch.setattr(limits, "INSTRUCTIONS_COMPILED", 100)
    simulate = ("simulate", "pig", "--games", 2, "--json")
    _, out, err = command(*simulate)
    assert (json.loads(out)["engine"], "too large to compile quickly" in err) == ("interpreter", True)
    _, out, err = command(*simulate, "--engine", "native")
    assert (json.loads(out)["engine"], err) == ("native", "")


def test_without_llvmlite_the_interpreter_is_used(monkeypatch):
    monkeypatch.setattr(engines, "find_spec", lambda name: None)
    assert game_from("").engine().name == "interpreter"
    with pytest.raises(ruledsl.UsageError, match=r"pip install '\.\[lab\]'"):
        game_from("").engine("native")


@pytest.mark.parametrize(
    ("version", "reason"),
    [("0.44.0", "llvmlite 0.45 or later, and this is 0.44.0"), ("0.45.1", "does not load: No library. Install")],
)
def test_with_an_old_or_broken_llvmlite_the_interpreter_is_used_and_says_why(version, reason, tmp_path):
    (tmp_path / "llvmlite").mkdir()
    (tmp_path / "llvmlite" / "__init__.py").write_text(f"__version__ = {version!r}")
    (tmp_path / "llvmlite" / "binding.py").write_text("raise OSError('No library.')")
    environment = os.environ | {"PYTHONPATH": os.pathsep.join([str(tmp_path), *sys.path])}
    done = run("simulate", "pig", "--games", 2, "--json", env=environment)
    assert (done.returncode, json.loads(done.stdout)["engine"], reason in done.stderr) == (0, "interpreter", True)
    done = run("simulate", "pig", "--engine", "native", env=environment)
    assert (done.returncode, reason in done.stderr) == (2, True)
