"""The commands that work a game out exactly: `odds` and `solve`."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import click

from ruledsl.cli.lab_flags import Flags, json_option
from ruledsl.cli.playing import bot_option
from ruledsl.cli.shared import game_options, players_option

if TYPE_CHECKING:
    pass

_MOST_STATES = 2_500_000


@click.command()
@click.argument("game")
@game_options
@players_option
@bot_option("random", kinds="random")
@click.option(
    "--max-states",
    type=click.IntRange(1, 10**9),
    default=_MOST_STATES,
    metavar="N",
    help=f"Give up on a game that is larger, or would take as long. [default: {_MOST_STATES}]",
)
@json_option
def odds(players: int | None, max_states: int, **given: Any) -> None:
    """Work out the exact chances of a game that is small enough."""
    from ruledsl.lab import console, extras

    flags = Flags(**given)
    trial = flags.trial(players)
    extras.require("`odds`", "numpy", "scipy")
    from ruledsl.lab.odds import work_out

    with console.progress(None, "states") as on_progress:
        found = work_out(trial, max_states, on_progress)
    flags.put_out(found)


COMMANDS = (odds,)
