"""A `State` with a `View` for each decision, beside the first release's. docs/speed.md has the results.

    python benchmarks/views.py [GAME...]

Run it in a clone, since it gets the release with `git archive`. Each version has a new process, so whatever is cached
has to be filled within the run. They take short turns, so that whatever else the machine is doing slows both alike.
"""

import argparse
import os
import random
import subprocess
import sys
import tempfile
import time
from itertools import count
from pathlib import Path

import ruledsl

ROOT = Path(__file__).parent.parent
RELEASE = "b14b611"
TURNS, DECISIONS_IN_A_TURN = 100, 300


def glance(_view):
    pass


def read(view):
    """All of it, so that putting work off would gain nothing."""
    texts = [event.text for event in view.events]
    for area in (view.table, *view.players):
        texts += [counter.text for counter in area.counters]
        for pile in area.piles:
            texts += [pile.label, pile.size, *[card.name for card in pile.cards]]
    return [*texts, view.decision.prompt, *[option.label for option in view.decision.options]]


LOOPS = {"takes a view": glance, "reads all of it": read}


def take_turns(name, look):
    """For each line of input, plays whole games and prints their decisions and processor seconds."""
    game, chooser, seeds = ruledsl.load(name), random.Random(1), count()
    for _ in sys.stdin:
        decisions, start = 0, time.process_time()
        while decisions < DECISIONS_IN_A_TURN:
            state = game.start(next(seeds))
            while state.result is None:
                seat = state.waiting[0]
                look(view := state.view(seat))
                state.apply(seat, *chooser.sample(view.decision.options, view.decision.least))
                decisions += 1
        print(decisions, time.process_time() - start, flush=True)


def player(tree, name, loop):
    command, environment = [sys.executable, __file__, name, "--only", loop], os.environ | {"PYTHONPATH": str(tree)}
    return subprocess.Popen(command, env=environment, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)


def turn_of(process):
    print(file=process.stdin, flush=True)
    return [float(figure) for figure in process.stdout.readline().split()]


def decisions_a_second(turns):
    decisions, seconds = map(sum, zip(*turns, strict=True))
    return decisions / seconds


def compare(names, release):
    archive = subprocess.check_output(["git", "archive", RELEASE], cwd=ROOT)
    subprocess.run(["tar", "-x", "-C", release], input=archive, check=True)
    print("| Decisions a second | Now | The release | Ratio |\n|---|---|---|---|")
    for name in names:
        for loop in LOOPS:
            with player(ROOT, name, loop) as new, player(release, name, loop) as old:
                turns = [(turn_of(new), turn_of(old)) for _ in range(TURNS)]
            now, then = map(decisions_a_second, zip(*turns, strict=True))
            print(f"| {name}: {loop} | {now:,.0f} | {then:,.0f} | {now / then:.2f} |", flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("names", nargs="*", default=["pig", "hearts"], metavar="GAME")
    parser.add_argument("--only", choices=LOOPS, help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.only:
        take_turns(options.names[0], LOOPS[options.only])
    else:
        with tempfile.TemporaryDirectory() as folder:
            compare(options.names, folder)
