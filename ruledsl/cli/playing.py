"""The commands `play`, `resume` and `replay`."""

from __future__ import annotations

import math
import shlex
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

import click
from attrs import evolve

from ruledsl import records
from ruledsl.api.game import fresh_seed
from ruledsl.cli.shared import INTERRUPTED, complain, game_options, load_game, players_option, seed_option
from ruledsl.diagnostics import UsageError, render

if TYPE_CHECKING:
    from ruledsl.match.pacing import Pacing
    from ruledsl.terminal.screen import Screen
    from ruledsl.terminal.session import Session

_F = TypeVar("_F", bound=Callable[..., object])
_pace = click.option(
    "--pace",
    type=click.FloatRange(0, 10),
    default=0.6,
    metavar="SECONDS",
    help="The pause after each thing that happens, on a terminal. [default: 0.6]",
)
_no_timing = click.option("--no-timing", is_flag=True, help="In a race, ask yes or no instead of timing a key.")
_record_file = click.argument("file", type=click.Path(path_type=Path))


def bot_option(usual: str, kinds: str = "random, smart, best") -> Callable[[_F], _F]:
    text = f"{kinds}, or one of the game's strategies. Give one for all bots, or one for each, with commas."
    return click.option("--bot", "kinds", multiple=True, metavar="KIND", help=f"{text} [default: {usual}]")


def bot_options(kind: str, reaction: str, foul_rate: str) -> Callable[[_F], _F]:
    """The arguments are the defaults, for the help."""
    quick = f"How long a bot takes in a race, on average. One for all, or one for each. [default: {reaction}]"
    wrong = f"How often a bot acts in a race when it should not. One for all, or one for each. [default: {foul_rate}]"
    reactions = click.option("--reaction", "reactions", multiple=True, metavar="SECONDS", help=quick)
    foul_rates = click.option("--foul-rate", "foul_rates", multiple=True, metavar="P", help=wrong)
    return lambda command: bot_option(kind)(reactions(foul_rates(command)))


_party_bots = bot_options("the game's first strategy, or random", "1.5", "0.03")


@click.command()
@click.argument("game")
@game_options
@players_option
@seed_option
@click.option("--human", "humans", multiple=True, metavar="NAME", help="Seat a person. Repeatable.")
@click.option("--watch", is_flag=True, help="Let bots play every seat.")
@click.option("--record", "path", type=click.Path(path_type=Path), metavar="FILE", help="Save the game as it goes.")
@_party_bots
@_no_timing
@_pace
def play(
    game: str,
    settings: tuple[str, ...],
    house_rules: tuple[str, ...],
    players: int | None,
    seed: int | None,
    humans: tuple[str, ...],
    watch: bool,
    path: Path | None,
    no_timing: bool,
    pace: float,
    **wishes: Sequence[str],
) -> int:
    """Play a game: you against bots, unless you say otherwise."""
    from ruledsl.terminal import keyboard, session

    names = [" ".join(name.split()) for name in humans]
    if watch and names:
        raise UsageError("--watch is for bots only, so it cannot go with --human.")
    if not all(names) or len({name.casefold() for name in names}) < len(names):
        raise UsageError("Each --human needs a name, and no two the same.")
    loaded = load_game(game, settings, house_rules, players)
    if len(names) > loaded.players:
        room = [count for count in loaded.player_counts if count >= len(names) and players is None]
        if not room:
            raise UsageError(f"There are {len(names)} people, but only {players or loaded.player_counts[-1]} seats.")
        loaded = loaded.variant(players=room[0])
    if loaded.warnings:
        complain(render(loaded.warnings) + "\n")
    if not names and not watch and keyboard.is_terminal():
        names = ["You"]
    record = records.Record(loaded, fresh_seed() if seed is None else seed, session.seats_for(names, loaded.players))
    table = _session(record, pace, not no_timing, **wishes)
    return _play(table, records.create(path, record) if path else nullcontext(), path)


@click.command()
@_record_file
@_party_bots
@_no_timing
@_pace
def resume(file: Path, no_timing: bool, pace: float, **wishes: Sequence[str]) -> int:
    """Go on with a recorded game."""
    record = records.read(file)
    writing = nullcontext() if record.ending else records.reopen(file, record)
    return _play(_session(record, pace, not no_timing, **wishes), writing, file)


@click.command()
@_record_file
@click.option(
    "--seat", type=int, metavar="N", help="Show what this seat saw. [default: the one person's, or the table's]"
)
@_pace
def replay(file: Path, seat: int | None, pace: float) -> None:
    """Show a recorded game again."""
    from ruledsl.terminal import session

    record = records.read(file)
    if seat is not None and not 1 <= seat <= len(record.seats):
        raise UsageError(f"This game has seats 1 to {len(record.seats)}.")
    humans = [number for number, sitter in enumerate(record.seats, 1) if sitter.human]
    session.replay(record, *_screen(pace), humans[0] if seat is None and len(humans) == 1 else seat)


def _screen(pace: float) -> tuple[Screen, Pacing]:
    from ruledsl.match.pacing import Pacing
    from ruledsl.terminal.screen import Screen

    if math.isnan(pace):
        raise UsageError("--pace takes a number of seconds.")
    screen = Screen.open()
    return screen, Pacing(pace if screen.is_terminal else 0)


def _session(record: records.Record, pace: float, timing: bool, **wishes: Sequence[str]) -> Session:
    from ruledsl.explain import rule_sheet
    from ruledsl.lab.lineup import Wishes, bots_for, equipped
    from ruledsl.terminal.session import Session

    game, (screen, pacing) = record.game, _screen(pace)
    bots = sum(not seat.human for seat in record.seats)
    lineup = Wishes(**wishes).seat(game, pacing.party_bot(game), bots)
    record = evolve(record, game=equipped(game, lineup))
    seated = bots_for(lineup, record.game)
    return Session(record, screen, pacing, lambda: rule_sheet(game, width=screen.console.width), timing, seated)


def _play(session: Session, writing: AbstractContextManager[records.Recorder | None], path: Path | None) -> int:
    from ruledsl.terminal.keyboard import EndOfInput
    from ruledsl.terminal.prompts import Quit

    with writing as recorder:
        try:
            session.play(recorder)
        except (Quit, EndOfInput, KeyboardInterrupt) as reason:
            why = "The input ended before the game did." if isinstance(reason, EndOfInput) else "The game is stopped."
            complain(f"\n{why}" + (f" To go on with it: ruledsl resume {shlex.quote(str(path))}" if path else ""))
            return 0 if isinstance(reason, Quit) else INTERRUPTED
    return 0


COMMANDS = (play, resume, replay)
