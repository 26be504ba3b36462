"""The command `simulate`, and how it and `compare` play their games."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click
from attrs import evolve

from ruledsl.cli.lab_flags import Flags, json_option, report_option
from ruledsl.cli.playing import bot_options
from ruledsl.cli.shared import FAULT, INTERRUPTED, complain, game_options, players_option
from ruledsl.diagnostics import render
from ruledsl.english import counted
from ruledsl.lab.sizes import MOST_GAMES, USUAL_GAMES, USUAL_GAMES_WITH_SEARCH

if TYPE_CHECKING:
    from ruledsl.lab.comparison import Comparison
    from ruledsl.lab.running import Outcome, Plan
    from ruledsl.lab.simulation import Simulation

_MOST_JOBS = 256


def run_options(command: Callable[..., int]) -> Callable[..., int]:
    usual = f"{USUAL_GAMES}, or {USUAL_GAMES_WITH_SEARCH} with a smart bot"
    options = [
        click.option("--games", type=click.IntRange(1, MOST_GAMES), metavar="N", help=f"How many. [default: {usual}]"),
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
@click.option("--cards", is_flag=True, help="Report on each card, and name those that stand out.")
@click.option("--choices", is_flag=True, help="Report what each kind of bot does at each choice.")
@click.option("--csv", type=click.Path(path_type=Path), metavar="FILE.csv", help="Write a row for each game.")
def simulate(players: int | None, cards: bool, choices: bool, csv: Path | None, **given: Any) -> int:
    """Let bots play many games: who wins, how long it takes, and which rules matter."""
    from ruledsl.lab.running import Plan
    from ruledsl.lab.simulation import Simulation, studied

    flags = Flags(**given)
    trial = flags.trial(players)
    trial = evolve(trial, game=studied(trial.game, cards, choices))
    plan = Plan((trial,), *flags.seed_and_games(trial), has_rows=csv is not None)
    simulation = Simulation(trial, plan.seed, play(plan, flags, csv).totals[0], plan.games)
    return present(simulation, [simulation], flags)


def play(plan: Plan, flags: Flags, csv: Path | None = None) -> Outcome:
    from ruledsl.lab import console, extras, rows, running

    flags.check_report()
    if warnings := {str(w): w for trial in plan.trials for w in trial.game.warnings}:
        complain(render(warnings.values()) + "\n")
    advice = "" if extras.is_installed("llvmlite") else f"To play these games much faster, {extras.HOW_TO_INSTALL}"
    if not advice and flags.engine is None:
        for reason in {trial.game.edition.engines.why_not_native for trial in plan.trials} - {""}:
            complain(f"The interpreter plays these games, which is slower. {reason}")
    with rows.writing(csv, plan.trials[0].program) as write, console.progress(plan.games, "games", advice) as update:
        outcome = running.run(plan, flags.jobs, update, write)
    if not outcome.games:
        complain("Stopped before any game was over.")
        raise click.Abort
    if csv:
        complain(f"Wrote {counted(outcome.games, 'game')} to {csv}.")
    return outcome


def present(result: Simulation | Comparison, runs: Sequence[Simulation], flags: Flags) -> int:
    faults = {fault.span.place: fault for run in runs for fault in reversed(run.faults.values())}
    if faults:
        # A fault's last note is about repeating it by hand, which the replay commands do better.
        complain(render(evolve(fault, notes=fault.notes[:-1]) for fault in faults.values()) + "\n")
    flags.put_out(result)
    return INTERRUPTED if runs[0].was_interrupted else FAULT if faults else 0


COMMANDS = (simulate,)
