"""How long `odds` and `solve` take, and in how much memory, as whole commands. Pools of dice are timed beside icepool.

Run it from the project's folder, after `make .venv/.peers`:  .venv/bin/python benchmarks/exact.py
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

POOL = """game "Pool"
players 1
die many: 1 to {sides}
each player has total = 0
turn:
    roll {dice} many as faces
    set player.total to {total}
end when turns is 1
score player.total, highest wins
"""
POOLS = {
    "10d10": (POOL.format(dice=10, sides=10, total="sum(faces)"), "10 @ icepool.d10"),
    "The best three of 8d8": (
        POOL.format(dice=8, sides=8, total="sum(first(reversed(sorted(faces)), 3))"),
        "icepool.d8.highest(8, 3)",
    ),
}
# Each with seat 1's win rate or mean score, as a solver written apart from this one found it.
SOLVED = {
    "solve pig": "0.530593",
    "solve shut-the-box --players 1": "0.0976137",
    "solve shut-the-box --players 1 --set one_die=no": "0.0714316",
    "solve yacht --players 1 --aim score": "166.955068",
    "solve blackjack --aim score": "-0.042462",
}
OTHERS = ("odds lcr --players 5", "odds lcr --players 6", "odds pig", "odds leduc-poker")


class Run(NamedTuple):
    seconds: float
    gigabytes: float
    output: str


def run(*arguments: str) -> Run:
    began = time.perf_counter()
    child = subprocess.Popen([sys.executable, *arguments], stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True)
    assert child.stdout
    output = child.stdout.read()
    return Run(time.perf_counter() - began, os.wait4(child.pid, 0)[2].ru_maxrss / 1e6, output)


def pools() -> None:
    print("| Pool | `ruledsl odds` | icepool | Times as long |\n|---|---|---|---|")
    for name, (rules, theirs) in POOLS.items():
        with tempfile.TemporaryDirectory() as folder:
            (path := Path(folder, "pool.rules")).write_text(rules, encoding="utf-8")
            commands = (("-m", "ruledsl", "odds", str(path)), ("-c", f"import icepool; print({theirs})"))
            ours, peer = (min(run(*command).seconds for _ in range(7)) for command in commands)
        print(f"| {name} | {ours:.2f} s | {peer:.2f} s | {ours / peer:.1f} |")


def large_games() -> None:
    print("| `ruledsl` | Value | States | Time | Memory |\n|---|---|---|---|---|")
    for command in (*SOLVED, *OTHERS):
        done = run("-m", "ruledsl", *command.split(), "--json")
        found, known = json.loads(done.output), SOLVED.get(command, "")
        seat = found["seats"][0]
        value = f"{seat['score']['mean'] if 'score' in command else seat['win_rate']:.{len(known.partition('.')[2])}f}"
        if known and value != known:
            raise SystemExit(f"`{command}` gives {value}, not {known}.")
        print(f"| `{command}` | {known} | {found['states']:,} | {done.seconds:.1f} s | {done.gigabytes:.1f} GB |")


def refusals() -> None:
    import ruledsl

    runs = {name: run("-m", "ruledsl", "odds", name) for name in ruledsl.bundled_games()}
    times = sorted((done.seconds, name) for name, done in runs.items() if not done.output)
    print(f"`odds` refuses {len(times)} bundled games: the median in {times[len(times) // 2][0]:.1f} s, ", end="")
    print(f"and the slowest, {times[-1][1]}, in {times[-1][0]:.1f} s.")


def main() -> None:
    parts = {"pools": pools, "large": large_games, "refusals": refusals}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=list(parts))
    only = parser.parse_args().only
    for part in [parts[only]] if only else parts.values():
        part()
        print()


if __name__ == "__main__":
    main()
