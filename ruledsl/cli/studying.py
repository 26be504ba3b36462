"""The commands for studying a game: `simulate` and `compare`."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click
from attrs import evolve

from ruledsl.cli.lab_flags import USUAL_GAMES, USUAL_GAMES_WITH_SEARCH, Flags, json_option, report_option
from ruledsl.cli.playing import bot_options
from ruledsl.cli.shared import FAULT, INTERRUPTED, complain, game_options, players_option
from ruledsl.diagnostics import UsageError, render
from ruledsl.english import counted

if TYPE_CHECKING:
    from ruledsl.lab.comparison import Comparison, Entry
    from ruledsl.lab.running import Outcome, Plan
    from ruledsl.lab.simulation import Simulation
    from ruledsl.lab.trial import Trial

_MOST_JOBS = 256


def _run_options(command: Callable[..., int]) -> Callable[..., int]:
    usual = f"{USUAL_GAMES}, or {USUAL_GAMES_WITH_SEARCH} with a smart bot"
    options = [
        click.option("--games", type=click.IntRange(1, 10**12), metavar="N", help=f"How many. [default: {usual}]"),
        click.option("--seed", type=int, metavar="N", help="Repeat a run. [default: a fresh one, printed]"),
        bot_options("random", "1.3", "0"),
        click.option("--jobs", type=click.IntRange(1, _MOST_JOBS), metavar="N", help="Cores to use. [default: all]"),
        click.option("--engine", type=click.Choice(["interpreter", "native"]), help="[default: native, if installed]"),
        json_option,
        report_option,
    ]
    for option in reversed(options):
        command = option(command)
    return command


@click.command()
@click.argument("game")
@game_options
@players_option
@_run_options
def simulate(players: int | None, **given: Any) -> int:
    """Let bots play many games: who wins, how long it takes, and which rules matter."""
    from ruledsl.lab.running import Plan
    from ruledsl.lab.simulation import Simulation

    flags = Flags(**given)
    trial = flags.trial(players)
    plan = Plan((trial,), *flags.seed_and_games(trial))
    simulation = Simulation(trial, plan.seed, _play(plan, flags).totals[0], plan.games)
    return _present(simulation, [simulation], flags)


@click.command()
@click.argument("game")
@click.option(
    "--variant", "variants", multiple=True, metavar="CHANGE", help="NAME=VALUE, or a house-rule file. Repeatable."
)
@game_options
@click.option("--players", metavar="N", help="How many play; or several counts to compare, as in 3-6 or 2,4,8.")
@_run_options
def compare(variants: tuple[str, ...], players: str | None, **given: Any) -> int:
    """Find out what an option, a house rule or the number of players changes."""
    from ruledsl.lab.comparison import Comparison, plan_for

    flags = Flags(**given)
    entries = _entries(flags, list(dict.fromkeys(variants)), _player_counts(players))
    if len(entries) == 1:
        raise UsageError("Say what to compare it with: --variant NAME=VALUE, --variant FILE.rules or --players 3-6.")
    plan = plan_for(entries, *flags.seed_and_games(entries[0].trial))
    comparison = Comparison(entries, plan, _play(plan, flags))
    return _present(comparison, comparison.runs, flags)


def _player_counts(text: str | None) -> Sequence[int | None]:
    if text is None:
        return [None]
    counts: list[int] = []
    for part in text.split(","):
        ends = re.fullmatch(r"\s*([0-9]{1,3})\s*(?:(?:-|\.\.|to)\s*([0-9]{1,3})\s*)?", part)
        if not ends or int(ends[1]) > int(ends[2] or ends[1]):
            raise UsageError(f"--players takes a number, a range such as 3-6, or a list such as 2,4,8, not `{text}`.")
        counts += range(int(ends[1]), int(ends[2] or ends[1]) + 1)
    return list(dict.fromkeys(counts))


def _entries(flags: Flags, variants: Sequence[str], counts: Sequence[int | None]) -> list[Entry]:
    """Each variant is set against the game at its own table size, and each table size against the first."""
    from ruledsl.lab.comparison import Entry

    entries: list[Entry] = []
    for count in counts:
        trial, baseline = flags.trial(count), len(entries)
        table = counted(trial.game.players, "player")
        entries.append(Entry(table if len(counts) > 1 else "As it is", trial, 0 if entries else None))
        for variant in variants:
            label, changed = _variant(flags, variant, trial)
            entries.append(Entry(f"{table}, {label}" if len(counts) > 1 else label, changed, baseline))
    return entries


def _variant(flags: Flags, change: str, baseline: Trial) -> tuple[str, Trial]:
    name, equals, value = change.partition("=")
    if equals and not change.endswith(".rules"):
        if name == "players" and name not in baseline.game.options:
            raise UsageError(f"To compare numbers of players, write: --players {baseline.game.players},{value}")
        return change, evolve(flags, settings=(*flags.settings, change)).trial(baseline.game.players)
    if change in baseline.game.options:
        allowed = baseline.game.options[change].allowed
        raise UsageError(f"`--variant {change}` has no value. Write --variant {change}=VALUE, with {allowed}.")
    trial = evolve(flags, house_rules=(*flags.house_rules, change)).trial(baseline.game.players)
    return Path(change).stem, trial


def _play(plan: Plan, flags: Flags) -> Outcome:
    from ruledsl.lab import console, extras, running

    flags.check_report()
    if warnings := {str(w): w for trial in plan.trials for w in trial.game.warnings}:
        complain(render(warnings.values()) + "\n")
    advice = "" if extras.is_installed("llvmlite") else f"To play these games much faster, {extras.HOW_TO_INSTALL}"
    if not advice and flags.engine is None:
        for reason in {trial.game.edition.engines.why_not_native for trial in plan.trials} - {""}:
            complain(f"The interpreter plays these games, which is slower. {reason}")
    with console.progress(plan.games, "games", advice) as on_progress:
        outcome = running.run(plan, flags.jobs, on_progress)
    if not outcome.games:
        complain("Stopped before any game was over.")
        raise click.Abort
    return outcome


def _present(result: Simulation | Comparison, runs: Sequence[Simulation], flags: Flags) -> int:
    faults = {fault.span.place: fault for run in runs for fault in reversed(run.faults.values())}
    if faults:
        # A fault's last note is about repeating it by hand, which the replay commands do better.
        complain(render(evolve(fault, notes=fault.notes[:-1]) for fault in faults.values()) + "\n")
    flags.put_out(result)
    return INTERRUPTED if runs[0].was_interrupted else FAULT if faults else 0


COMMANDS = (simulate, compare)
