"""The command that prints a game's cards: `cards`."""

import os
import secrets
import shutil
from pathlib import Path

import click

from ruledsl.cli.shared import complain, game_options, load_game, players_option
from ruledsl.diagnostics import UsageError
from ruledsl.english import counted, printable


@click.command()
@click.argument("game")
@game_options
@players_option
@click.option("--output", required=True, metavar="FILE.pdf", help="The file to write, or to replace.")
@click.option("--paper", type=click.Choice(["a4", "letter"], case_sensitive=False), default="a4", show_default=True)
def cards(
    game: str, settings: tuple[str, ...], house_rules: tuple[str, ...], players: int | None, output: str, paper: str
) -> None:
    """Make a PDF of the game's cards, to print and cut out."""
    from ruledsl.lab import extras
    from ruledsl.printing.deck import depends_on_players, every_card

    target = _target(output)
    extras.require("`cards`", "reportlab", "matplotlib")
    loaded = load_game(game, settings, house_rules, players)
    if not (deck := every_card(loaded)):
        raise UsageError(f"{loaded.title} has no cards to print.")
    from ruledsl.printing.pages import print_cards

    printout = print_cards(loaded.title, deck, paper)
    try:
        _replace(target, printout.pdf)
    except OSError as error:
        raise OSError(error.errno, f"Cannot write `{output}`: {error.strerror}") from None
    for warning in printout.warnings:
        complain(f"ruledsl: warning: {warning}")
    players_note = f" for {counted(loaded.players, 'player')}" * depends_on_players(loaded)
    pages = counted(printout.pages, f"{paper.capitalize()} page")
    amount = f"{counted(len(deck), 'card')}{players_note} on {pages}"
    click.echo(printable(f"Wrote {output}: {amount}. Print it at actual size."))


def _target(output: str) -> Path:
    """The file to write, behind any link. Its ending keeps a slip from writing over a game or a sheet."""
    if not output.lower().endswith(".pdf"):
        raise UsageError(f"`{output}` does not end in .pdf. Write it like this: --output cards.pdf")
    path = Path(os.path.realpath(output))
    if not path.parent.is_dir():
        raise UsageError(f"Cannot write `{output}`: there is no folder `{path.parent}`.")
    if not os.access(path.parent, os.W_OK) or (path.exists() and not (path.is_file() and os.access(path, os.W_OK))):
        raise UsageError(f"Cannot write `{output}`. Choose another name or folder.")
    return path


def _replace(path: Path, content: bytes) -> None:
    """All at once, so that a failure leaves an older file as it was."""
    draft = path.with_name(f".ruledsl-{secrets.token_hex(8)}")
    try:
        draft.write_bytes(content)
        if path.is_file():
            shutil.copymode(path, draft)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


COMMANDS = (cards,)
