"""Who sits in each seat, as the flags `--bot`, `--reaction` and `--foul-rate` say it."""

from __future__ import annotations

import math
import re
from collections.abc import Callable, Sequence
from typing import TypeVar

from attrs import define, evolve, field, frozen

from ruledsl.api.bots import Bot, Insider, SmartBot
from ruledsl.api.game import Game
from ruledsl.diagnostics import UsageError
from ruledsl.engine.memory import Memory
from ruledsl.engine.policies import Adviser, Policy
from ruledsl.engine.steps import Answer, Decide
from ruledsl.english import counted, quoted, suggestion
from ruledsl.ir.program import Study
from ruledsl.lab import extras

RANDOM, SMART, BEST = "random", "smart", "best"
_T = TypeVar("_T")


@frozen
class Sitter:
    """One seat's bot. It searches if it has `playouts` to spend, and plays best play if it has an `aim`."""

    kind: str
    policy: Policy
    playouts: int = 0
    aim: str = ""


Lineup = tuple[Sitter, ...]


@frozen
class Wishes:
    """The flags as typed. Each gives one value for all seats or one for each, repeated or with commas."""

    kinds: Sequence[str] = ()
    reactions: Sequence[str] = ()
    foul_rates: Sequence[str] = ()

    def seat(self, game: Game, usual: Bot | None = None, seats: int | None = None) -> Lineup:
        usual, seats = usual or Bot(), game.players if seats is None else seats
        kinds = _per_seat("--bot", self.kinds, usual.strategy or RANDOM, seats, str)
        reactions = _per_seat("--reaction", self.reactions, usual.reaction, seats, _seconds)
        foul_rates = _per_seat("--foul-rate", self.foul_rates, usual.foul_rate, seats, _chance)
        return tuple(_sitter(game, *wish) for wish in zip(kinds, reactions, foul_rates, strict=True))


def _per_seat(flag: str, given: Sequence[str], usual: _T, seats: int, read: Callable[[str], _T]) -> list[_T]:
    values = [read(part.strip()) for text in given for part in text.split(",")] or [usual]
    if len(values) not in (1, seats):
        raise UsageError(
            f"{flag} is given {len(values)} values for {counted(seats, 'bot')}. Give one for all, or one for each."
        )
    return values * seats if len(values) == 1 else values


def _number(text: str) -> float:
    try:
        return float(text)
    except ValueError:
        return math.nan


def _seconds(text: str) -> float:
    if not 0.01 <= (seconds := _number(text)) <= 60:
        raise UsageError(f"--reaction is a number of seconds from 0.01 to 60, such as 0.8, not `{text}`.")
    return seconds


def _chance(text: str) -> float:
    chance = _number(text[:-1]) / 100 if text.endswith("%") else _number(text)
    if not 0 <= chance <= 1:
        raise UsageError(f"--foul-rate is a chance from 0 to 1, such as 0.05 or 5%, not `{text}`.")
    return chance


def _sitter(game: Game, kind: str, reaction: float, foul_rate: float) -> Sitter:
    if kind in game.strategies:
        return Sitter(kind, Policy(kind, reaction, foul_rate))
    unguided = Policy("", reaction, foul_rate)
    if kind in (RANDOM, SMART):
        return Sitter(kind, unguided, SmartBot.USUAL_PLAYOUTS if kind == SMART else 0)
    if kind in (BEST, f"{BEST}:win", f"{BEST}:score"):
        return Sitter(kind, unguided, aim=kind.partition(":")[2] or "win")
    if budget := re.fullmatch(rf"{SMART}:([1-9][0-9]{{0,5}})", kind):
        return Sitter(kind, unguided, int(budget[1]))
    if kind.startswith(f"{SMART}:"):
        raise UsageError(f"`{kind}` needs a number of playouts from 1 to 999999, as in `{SMART}:2000`.")
    known = [RANDOM, SMART, BEST, *game.strategies]
    hint = suggestion(kind, known, f"Choose {quoted(known, 'or')}.")
    raise UsageError(f"{game.title} has no bot called `{kind}`. {hint}")


def equipped(game: Game, lineup: Lineup) -> Game:
    """The same game, keeping track of whatever these bots need."""
    return game.studied(Study.SIGHTINGS) if any(sitter.aim for sitter in lineup) else game


def policies_for(lineup: Lineup, game: Game) -> list[Policy]:
    """The game must be `equipped`. It is solved now, if a bot needs that."""
    if not (aims := {sitter.aim for sitter in lineup} - {""}):
        return [sitter.policy for sitter in lineup]
    extras.require(f"`--bot {BEST}`", "numpy", "scipy", "llvmlite")
    from ruledsl.lab.best_bot import adviser_for

    advisers = {aim: adviser_for(game, aim) for aim in sorted(aims)}
    return [evolve(sitter.policy, adviser=advisers.get(sitter.aim)) for sitter in lineup]


@define
class _Advised(Insider):
    adviser: Adviser = field(kw_only=True)

    def _answer(self, memory: Memory, step: Decide) -> Answer:
        return self.adviser(memory, step)


def bots_for(lineup: Lineup, game: Game, engine: str | None = None) -> list[Bot]:
    def bot(sitter: Sitter, policy: Policy) -> Bot:
        if sitter.playouts:
            return SmartBot("", policy.reaction, policy.foul_rate, game=game, playouts=sitter.playouts, engine=engine)
        return (
            _Advised(adviser=policy.adviser)
            if policy.adviser
            else Bot(policy.strategy, policy.reaction, policy.foul_rate)
        )

    return list(map(bot, lineup, policies_for(lineup, game)))


def flags_for(lineup: Lineup, has_races: bool) -> list[str]:
    """What seats the same bots in `play`, whose own usual ones differ."""
    columns = {"--bot": [sitter.kind for sitter in lineup]}
    if has_races:
        columns["--reaction"] = [str(sitter.policy.reaction) for sitter in lineup]
        columns["--foul-rate"] = [str(sitter.policy.foul_rate) for sitter in lineup]
    return [w for flag, texts in columns.items() for w in (flag, ",".join(texts) if len(set(texts)) > 1 else texts[0])]


def describe(sitter: Sitter, lineup: Lineup) -> str:
    """Its kind, with whatever sets it apart from the other seats or from the usual."""
    parts = [sitter.kind]
    if len({other.policy.reaction for other in lineup}) > 1:
        parts.append(f"{sitter.policy.reaction:g} s")
    if sitter.policy.foul_rate:
        parts.append(f"{100 * sitter.policy.foul_rate:g}% fouls")
    return ", ".join(parts)
