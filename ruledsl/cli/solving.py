"""The commands that work a game out exactly: `odds` and `solve`."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, TypeVar

import click

from ruledsl import limits
from ruledsl.cli.lab_flags import Flags, json_option, report_option
from ruledsl.cli.playing import bot_option
from ruledsl.cli.shared import game_options, players_option

_F = TypeVar("_F", bound=Callable[..., object])


def _max_states_option(usual: int) -> Callable[[_F], _F]:
    text = f"Give up on a game that is larger, or would take as long. [default: {usual}]"
    return click.option("--max-states", type=click.IntRange(1, 10**9), default=usual, metavar="N", help=text)


@click.command()
@click.argument("game")
@game_options
@players_option
@bot_option("random", kinds="random")
@_max_states_option(limits.STATES_FOR_ODDS)
@report_option
@json_option
def odds(players: int | None, max_states: int, **given: Any) -> None:
    """Work out the exact chances of a game that is small enough."""
    from ruledsl.lab import console, extras

    flags = Flags(**given)
    trial = flags.trial(players)
    extras.require("`odds`", "numpy", "scipy")
    flags.check_report()
    from ruledsl.lab.exact.exploring import Budget
    from ruledsl.lab.odds import work_out

    with console.progress(None, "states") as on_progress:
        found = work_out(trial, Budget(max_states, on_progress))
    flags.put_out(found)


@click.command()
@click.argument("game")
@game_options
@players_option
@click.option(
    "--aim",
    type=click.Choice(["win", "score"]),
    default="win",
    help="Play to win, or for the best mean score, which against an opponent is the lead. [default: win]",
)
@_max_states_option(limits.STATES_FOR_BEST_PLAY)
@report_option
@json_option
def solve(players: int | None, aim: str, max_states: int, **given: Any) -> None:
    """Find best play for one player, or for two with nothing hidden."""
    from ruledsl.lab import console, extras

    flags = Flags(kinds=(), **given)
    trial = flags.trial(players)
    extras.require("`solve`", "numpy", "scipy", "llvmlite")
    flags.check_report()
    from ruledsl.lab.best_play import work_out
    from ruledsl.lab.exact.best import Aim
    from ruledsl.lab.exact.exploring import Budget

    with console.progress(None, "states") as on_progress:
        found = work_out(trial.game, trial.title, trial.arguments, Aim(aim), Budget(max_states, on_progress))
    flags.put_out(found)


COMMANDS = (odds, solve)
