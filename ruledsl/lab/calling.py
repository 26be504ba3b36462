"""`ruledsl.simulate`: the command of that name, as a function."""

from __future__ import annotations

import json
import os
from collections.abc import Sequence
from concurrent.futures import Executor
from pathlib import Path
from typing import Any

from ruledsl import bundled
from ruledsl.api.bots import Bot, SmartBot
from ruledsl.api.game import Game, fresh_seed
from ruledsl.diagnostics import UsageError
from ruledsl.lab import rows, running
from ruledsl.lab.lineup import RANDOM, SMART, Lineup, Wishes
from ruledsl.lab.simulation import Simulation, studied
from ruledsl.lab.sizes import MOST_GAMES, usual_games
from ruledsl.lab.trial import Trial


def simulate(
    game: Game,
    *,
    games: int | None = None,
    bots: str | Bot | Sequence[str | Bot] = RANDOM,
    seed: int | None = None,
    executor: Executor | None = None,
    cards: bool = False,
    choices: bool = False,
    csv: str | os.PathLike[str] | None = None,
) -> dict[str, Any]:
    """Let bots play many games, and give the figures that `ruledsl simulate --json` prints."""
    if not isinstance(game, Game):
        raise TypeError(f"simulate takes a Game, such as ruledsl.load gives, not {type(game).__name__}.")
    if games is not None and not (isinstance(games, int) and 1 <= games <= MOST_GAMES):
        raise UsageError(f"`games` is a whole number from 1 to {MOST_GAMES:,}, not {games!r}.")
    trial = Trial(studied(game, cards, choices), _lineup(game, bots), arguments=_arguments(game))
    seed = fresh_seed() if seed is None else seed
    plan = running.Plan((trial,), seed, games or usual_games(trial.searches), has_rows=csv is not None)
    with rows.writing(csv, trial.program) as write:
        outcome = running.run(plan, None if running.can_fork() else 1, on_rows=write, executor=executor)
    if outcome.games < plan.games:
        raise KeyboardInterrupt
    figures: dict[str, Any] = json.loads(json.dumps(Simulation(trial, seed, outcome.totals[0], plan.games).json()))
    return figures


def _lineup(game: Game, bots: str | Bot | Sequence[str | Bot]) -> Lineup:
    each = [bots] * game.players if isinstance(bots, str | Bot) else list(bots)
    if others := [bot for bot in each if type(bot) not in (str, Bot, SmartBot)]:
        raise TypeError(
            f"simulate takes a bot's name, a Bot or a SmartBot, not {type(others[0]).__name__}. "
            "A bot of your own can play through ruledsl.play."
        )
    plain = [Bot() if isinstance(bot, str) else bot for bot in each]
    game.check_policies([bot.policy for bot in plain])
    wishes = Wishes(list(map(_kind, each)), [str(bot.reaction) for bot in plain], [str(bot.foul_rate) for bot in plain])
    return wishes.seat(game)


def _kind(bot: str | Bot) -> str:
    if isinstance(bot, SmartBot):
        return SMART if bot.playouts == bot.USUAL_PLAYOUTS else f"{SMART}:{bot.playouts}"
    return bot if isinstance(bot, str) else bot.strategy or RANDOM


def _arguments(game: Game) -> tuple[str, ...]:
    """How a command would name it, for the commands that replay its games."""
    book = game.edition.book
    first, *others = [file.source.name for file in book.named] or [book.title.span.source.name]
    first = Path(first).stem if bundled.is_short_name(first) else first
    changed = [f"{name}={option.value}" for name, option in game.options.items() if option.value != option.default]
    return first, *(w for flag, each in (("--set", changed), ("--with", others)) for text in each for w in (flag, text))
