"""ruledsl beside its peers, on whole random games. docs/speed.md has the results.

    pip install '.[lab,peers]'
    python benchmarks/speed.py [openspiel] [rates] [commands] [scaling] [large]

Each figure is the median of several runs, taken in turn with its peer's. The peers need `cc` and `c++`.
"""

import compileall
import ctypes
import os
import platform
import resource
import subprocess
import sys
import tempfile
import time
from functools import cache, partial
from pathlib import Path
from statistics import geometric_mean, mean, median
from unittest.mock import patch

import pyspiel
from big_files import SHAPES
from peers import plain

import ruledsl

HERE = Path(__file__).parent
GAMES = HERE.parent / "games"
RUNS = 5
# Each game that both have with the same rules: OpenSpiel's name, and how many it plays in about a fifth of a second.
SHARED_GAMES = {
    "pig": ("pig", 20_000),
    "hearts": ("hearts", 8_000),
    "blackjack": ("blackjack", 100_000),
    "liars-dice": ("liars_dice", 150_000),
    "euchre": ("euchre", 25_000),
    "gin-rummy": ("gin_rummy", 200),
    "cribbage": ("cribbage", 2_000),
    "fireworks": ("hanabi", 12_000),
    "kuhn-poker": ("kuhn_poker", 200_000),
    "leduc-poker": ("leduc_poker", 150_000),
}


def medians(*measures):
    runs = [[measure() for measure in measures] for _ in range(RUNS)]
    return [median(column) for column in zip(*runs, strict=True)]


def rate(play, games):
    """A measure of games a second of processor time."""

    def measure():
        start = time.process_time()
        play(games)
        return games / (time.process_time() - start)

    return measure


def ours(name, engine, games):
    game = ruledsl.load(name)
    run, bots = game.engine(engine), [ruledsl.Bot().policy] * game.players
    run.games(0, 0, 0, bots)
    return rate(lambda count: run.games(1, 0, count, bots), games)


@cache
def rollouts(folder):
    """OpenSpiel's fastest route, which never comes back to Python."""
    library, built = Path(pyspiel.__file__), folder / "rollouts.so"
    headers = [f"-I{library.parent / part}" for part in ("", "open_spiel/abseil-cpp", "open_spiel/json/include")]
    flags = ["-std=c++20", "-O2", "-shared", "-fPIC", *headers]
    subprocess.run(["c++", *flags, HERE / "peers" / "rollouts.cc", library, "-o", built], check=True)
    return ctypes.CDLL(str(built)).rollouts


def openspiel_bots(name, games):
    """Its fastest route that Python offers for every game: one call into C++ for each."""
    game = pyspiel.load_game(name)
    bots = [pyspiel.make_uniform_random_bot(seat, seat) for seat in range(game.num_players())]
    for seed in range(games):
        pyspiel.evaluate_bots(game.new_initial_state(), bots, seed)


def in_c(program, name, games):
    def measure():
        seconds, turns = map(float, subprocess.check_output([program, name, str(games)]).split())
        same_game(name, turns)
        return games / seconds

    return measure


def in_python(name, games):
    return rate(lambda count: same_game(name, sum(getattr(plain, name)() for _ in range(count)) / count), games)


@cache
def mean_turns(name):
    game = ruledsl.load(name)
    return mean(game.engine().games(1, 0, 50_000, [ruledsl.Bot().policy] * game.players).turns)


def same_game(name, turns):
    """A peer that played a shorter game would look faster."""
    assert abs(turns / mean_turns(name) - 1) < 0.02, f"The peer's {name} lasts {turns} turns, not {mean_turns(name)}."


def row(what, our, their, unit, digits=0):
    print(f"| {what} | {our:,.{digits}f}{unit} | {their:,.{digits}f}{unit} | {our / their:,.3g} |", flush=True)


def openspiel(folder):
    print("| Game | ruledsl | Rollouts | evaluate_bots | Ratio to the faster | Ratio to evaluate_bots |")
    ratios = []
    for name, (theirs, games) in SHARED_GAMES.items():
        routes = partial(rollouts(folder), theirs.encode()), partial(openspiel_bots, theirs)
        our, in_cpp, by_bots = medians(ours(name, "native", 4 * games), *(rate(route, games) for route in routes))
        ratios.append((our / max(in_cpp, by_bots), our / by_bots))
        print("| {} | {:,.0f} | {:,.0f} | {:,.0f} | {:.1f} | {:.1f} |".format(name, our, in_cpp, by_bots, *ratios[-1]))
    print("| Geometric mean | | | | {:.1f} | {:.1f} |".format(*map(geometric_mean, zip(*ratios, strict=True))))


def rates(folder):
    subprocess.run(["cc", "-O2", "-o", folder / "plain", HERE / "peers" / "plain.c"], check=True)
    pairs = {
        "LCR: native, C": (ours("lcr", "native", 400_000), in_c(folder / "plain", "lcr", 400_000)),
        "Pig: native, C": (ours("pig", "native", 400_000), in_c(folder / "plain", "pig", 400_000)),
        "Get Rich!: native, interpreter": (ours("get-rich", "native", 20_000), ours("get-rich", "interpreter", 150)),
        "LCR: interpreter, Python": (ours("lcr", "interpreter", 1500), in_python("lcr", 10_000)),
        "Pig: interpreter, Python": (ours("pig", "interpreter", 1000), in_python("pig", 15_000)),
    }
    for what, pair in pairs.items():
        row(what, *medians(*pair), " games/s")


def seconds(*arguments):
    """How long a whole Python process takes, by the clock."""
    start = time.perf_counter()
    subprocess.run([sys.executable, *map(str, arguments)], stdout=subprocess.DEVNULL, check=True)
    return time.perf_counter() - start


def peak_megabytes(*arguments):
    """Asked of the process itself, because what Linux tells a parent includes the parent's own peak."""
    script = "import sys; from ruledsl import cli; assert not cli.run(sys.argv[1:])\n"
    script += "print(open('/proc/self/status').read())"
    command = [sys.executable, "-c", script, *map(str, arguments)]
    status = subprocess.check_output(command, stdin=subprocess.DEVNULL, stderr=subprocess.DEVNULL, text=True)
    return int(status.partition("VmHWM:")[2].split()[0]) / 1024


def command(*arguments):
    return lambda: seconds("-m", "ruledsl", *arguments)


def simulate(game, games, jobs=1):
    return command("simulate", game, "--games", games, "--jobs", jobs, "--seed", 1, "--json")


def uncached(measure):
    def measure_afresh():
        with tempfile.TemporaryDirectory() as empty, patch.dict(os.environ, RULEDSL_CODE_CACHE=empty):
            return measure()

    return measure_afresh


def commands(_folder):
    # An installed package has been compiled to bytecode, and so have the libraries that it is compared with.
    compileall.compile_dir(Path(ruledsl.__file__).parent, quiet=1)
    row(
        "6,000,000 games of Pig: --jobs 1, --jobs 2",
        *medians(*(simulate("pig", 6_000_000, n) for n in (1, 2))),
        " s",
        2,
    )
    hearts = rate(partial(openspiel_bots, "hearts"), 20_000)
    for name in ("lcr", "gimme-the-money", "get-rich"):
        pair = medians(uncached(simulate(GAMES / f"{name}.rules", 100_000)), lambda: 100_000 / hearts())
        row(f"100,000 games of {name} from its text, OpenSpiel's of Hearts", *pair, " s", 2)
    for name in ("pig", "hearts", "get-rich"):
        again = simulate(name, 1000)
        again()
        row(f"1,000 games of {name}: with its code cached, without", *medians(again, uncached(again)), " s", 2)
    pair = medians(
        command("check", GAMES / "get-rich.rules", "--no-trial"), lambda: seconds("-c", "import lark, attrs, click")
    )
    row("check --no-trial of Get Rich!, importing lark, attrs and click", *pair, " s", 2)
    for name in ("ones-are-wild", "swap-joker", "big-money-only"):
        path = GAMES.parent / "examples" / "house-rules" / f"{name}.rules"
        pair = medians(command("check", path), command("check", path, "--no-trial"))
        row(f"check of the house rule {name}, with --no-trial", *pair, " s", 2)


def with_rules(count):
    rules = "".join(
        f"rule r{n}:\n    roll d6 as face\n    when face is 6: add {n} to player.points\n" for n in range(count)
    )
    calls = "".join(f"    r{n}\n" for n in range(count))
    return (
        f"die d6: 1 to 6\neach player has points = 0\n{rules}turn:\n{calls}end when turns is 10\n"
        f"score player.points, highest wins\n"
    )


def with_cards(count):
    return (
        "table has deck: pile, face down\neach player has hand: pile, owner sees\n"
        "each player has won: pile, face down\n"
        f"cards in deck:\n    | value |\n    | 1 to {count} |\nsetup:\n    shuffle deck\n"
        f"    deal 5 from deck to each hand\n"
        "turn:\n    player chooses card from player.hand\n    move card to player.won\n"
        "    move deck.top to player.hand\n"
        "end when deck is empty\nscore sum(player.won by value), highest wins\n"
    )


def scaling(folder):
    for what, make, size in (("rules", with_rules, 30), ("cards", with_cards, 200)):
        paths = [folder / f"{what}-{count}.rules" for count in (10 * size, size)]
        for path, count in zip(paths, (10 * size, size), strict=True):
            path.write_text(f'game "Scaling"\nplayers 2\n{make(count)}')
        row(
            f"20,000 games with {10 * size:,} {what}, with {size}",
            *medians(*(uncached(simulate(p, 20_000)) for p in paths)),
            " s",
            2,
        )
    row("5,000,000 games of LCR, 500,000", *medians(simulate("lcr", 5_000_000), simulate("lcr", 500_000)), " s", 2)
    peaks = (peak_megabytes("simulate", "lcr", "--games", n, "--jobs", 1) for n in (5_000_000, 500_000))
    row("Peak memory for those", *peaks, " MB")


def cost(*arguments):
    """A command's processor seconds, with those of any process that it starts, and its peak megabytes."""
    before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    peak = peak_megabytes(*arguments)
    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before, peak


def large(folder):
    """Each is measured once. A ratio of up to 10 is growth in line with the file."""
    for make, size in SHAPES.items():
        paths = {count: folder / f"{make.__name__}-{count}.rules" for count in (size, size // 10)}
        for count, path in paths.items():
            path.write_text(make(count))
        for verb, *flags in (["check"], ["play", "--seed", 1], ["simulate", "--seed", 1, "--games", 2, "--jobs", 1]):
            times, peaks = zip(*(cost(verb, path, *flags) for path in paths.values()), strict=True)
            row(f"{verb} of {make.__name__}: {size:,}, {size // 10:,}", *times, " s", 1)
            row("Peak memory for those", *peaks, " MB")


if __name__ == "__main__":
    print(f"{platform.machine()}, {os.cpu_count()} cores, Python {platform.python_version()}\n")
    print("| Measure | First | Second | Ratio |\n|---|---|---|---|")
    with tempfile.TemporaryDirectory() as temporary:
        os.environ["RULEDSL_CODE_CACHE"] = temporary
        for part in (openspiel, rates, commands, scaling, large):
            if part.__name__ in sys.argv or len(sys.argv) == 1:
                part(Path(temporary))
