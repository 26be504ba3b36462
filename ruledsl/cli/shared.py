"""What the commands have in common: exit codes, and the flags that say which game is meant."""

from collections.abc import Callable, Sequence
from typing import TypeVar

import click

from ruledsl import cli
from ruledsl.api.cells import Cell, names_a_cell
from ruledsl.api.game import Game, load
from ruledsl.diagnostics import UsageError
from ruledsl.english import printable

FAULT, WRONG_USAGE, INTERRUPTED = 1, 2, cli.INTERRUPTED
_F = TypeVar("_F", bound=Callable[..., object])


def complain(message: str) -> None:
    click.echo("\n".join(map(printable, message.split("\n"))), err=True)


def game_options(command: _F) -> _F:
    sets = click.option(
        "--set", "settings", multiple=True, metavar="NAME=VALUE", help="Set an option, or a CARD.COLUMN. Repeatable."
    )
    withs = click.option(
        "--with", "house_rules", multiple=True, metavar="FILE", help="Add a house rule. The later one is first in line."
    )
    return sets(withs(command))


players_option = click.option("--players", type=int, metavar="N", help="How many play. [default: the game's usual]")
seed_option = click.option("--seed", type=int, metavar="N", help="Repeat a game. [default: a fresh one, printed]")


def load_game(
    game: str, settings: Sequence[str], house_rules: Sequence[str], players: int | None = None, examples: bool = False
) -> Game:
    options, of_cards = {}, []
    for setting in settings:
        name, equals, value = setting.partition("=")
        if not equals:
            raise UsageError(f"`--set {setting}` has no value. Write it like this: --set {name}=VALUE")
        if names_a_cell(name):
            of_cards.append((name, value))
        else:
            options[name] = value
    loaded = load(game, options=options, house_rules=house_rules, players=players, examples=examples)
    if not of_cards:
        return loaded
    cells = {Cell.named(loaded, name): value for name, value in of_cards}
    changes = [cell.house_rule(value) for cell, value in cells.items()]
    return load(game, options=options, house_rules=[*house_rules, *changes], players=players, examples=examples)
