"""A `State` with a `View` for each decision, beside the first release's. docs/speed.md has the results.

    python benchmarks/views.py [GAME...]

Run it in a clone, since it gets the release with `git archive`. Each figure is the median of several runs, each in a
new process and in turn with the release's, so whatever is cached has to be filled within the run.
"""

import argparse
import os
import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

import ruledsl

ROOT = Path(__file__).parent.parent
RELEASE = "b14b611"
RUNS = 5
DECISIONS = 20_000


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


def decisions_a_second(name, look):
    """By processor time, over whole games. Loading the rules is left out."""
    game, chooser, decisions, seed = ruledsl.load(name), random.Random(1), 0, 0
    start = time.process_time()
    while decisions < DECISIONS:
        state = game.start(seed := seed + 1)
        while state.result is None:
            seat = state.waiting[0]
            look(view := state.view(seat))
            state.apply(seat, *chooser.sample(view.decision.options, view.decision.least))
            decisions += 1
    return decisions / (time.process_time() - start)


def measured(tree, name, loop):
    command = [sys.executable, __file__, name, "--only", loop]
    return float(subprocess.check_output(command, env=os.environ | {"PYTHONPATH": str(tree)}))


def compare(names, release):
    archive = subprocess.check_output(["git", "archive", RELEASE], cwd=ROOT)
    subprocess.run(["tar", "-x", "-C", release], input=archive, check=True)
    print("| Decisions a second | Now | The release | Ratio |\n|---|---|---|---|")
    for name in names:
        for loop in LOOPS:
            runs = [[measured(tree, name, loop) for tree in (ROOT, release)] for _ in range(RUNS)]
            now, then = (median(column) for column in zip(*runs, strict=True))
            print(f"| {name}: {loop} | {now:,.0f} | {then:,.0f} | {now / then:.2f} |", flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("names", nargs="*", default=["pig", "hearts"], metavar="GAME")
    parser.add_argument("--only", choices=LOOPS, help="run one loop once, with whichever ruledsl is imported")
    options = parser.parse_args()
    if options.only:
        print(decisions_a_second(options.names[0], LOOPS[options.only]))
    else:
        with tempfile.TemporaryDirectory() as folder:
            compare(options.names, folder)
