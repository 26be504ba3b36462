"""The command `simulate`, and how it and `compare` play their games."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any

import click
from attrs import evolve

from ruledsl.cli.lab_flags import USUAL_GAMES, USUAL_GAMES_WITH_SEARCH, Flags, json_option, report_option
from ruledsl.cli.playing import bot_options
from ruledsl.cli.shared import FAULT, INTERRUPTED, complain, game_options, players_option
from ruledsl.diagnostics import render

if TYPE_CHECKING:
    from ruledsl.lab.comparison import Comparison
    from ruledsl.lab.running import Outcome, Plan
    from ruledsl.lab.simulation import Simulation

_MOST_JOBS = 256


def run_options(command: Callable[..., int]) -> Callable[..., int]:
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
@run_options
def simulate(players: int | None, **given: Any) -> int:
    """Let bots play many games: who wins, how long it takes, and which rules matter."""
    from ruledsl.lab.running import Plan
    from ruledsl.lab.simulation import Simulation

    flags = Flags(**given)
    trial = flags.trial(players)
    plan = Plan((trial,), *flags.seed_and_games(trial))
    simulation = Simulation(trial, plan.seed, play(plan, flags).totals[0], plan.games)
    return present(simulation, [simulation], flags)


def play(plan: Plan, flags: Flags) -> Outcome:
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


def present(result: Simulation | Comparison, runs: Sequence[Simulation], flags: Flags) -> int:
    faults = {fault.span.place: fault for run in runs for fault in reversed(run.faults.values())}
    if faults:
        # A fault's last note is about repeating it by hand, which the replay commands do better.
        complain(render(evolve(fault, notes=fault.notes[:-1]) for fault in faults.values()) + "\n")
    flags.put_out(result)
    return INTERRUPTED if runs[0].was_interrupted else FAULT if faults else 0


COMMANDS = (simulate,)
