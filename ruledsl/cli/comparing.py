"""The command `compare`."""

from __future__ import annotations

import re
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click
from attrs import evolve

from ruledsl.cli.lab_flags import Flags
from ruledsl.cli.shared import game_options
from ruledsl.cli.studying import play, present, run_options
from ruledsl.diagnostics import UsageError
from ruledsl.english import counted
from ruledsl.syntax.columns import COPIES

if TYPE_CHECKING:
    from ruledsl.lab.comparison import Entry
    from ruledsl.lab.trial import Trial


@click.command()
@click.argument("game")
@click.option(
    "--variant", "variants", multiple=True, metavar="CHANGE", help="NAME=VALUE, or a house-rule file. Repeatable."
)
@game_options
@click.option("--players", metavar="N", help="How many play; or several counts to compare, as in 3-6 or 2,4,8.")
@run_options
def compare(variants: tuple[str, ...], players: str | None, **given: Any) -> int:
    """Find out what an option, a house rule or the number of players changes."""
    from ruledsl.lab.comparison import Comparison, plan_for

    flags = Flags(**given)
    entries = _entries(flags, list(dict.fromkeys(variants)), _player_counts(players))
    if len(entries) == 1:
        raise UsageError("Say what to compare it with: --variant NAME=VALUE, --variant FILE.rules or --players 3-6.")
    plan = plan_for(entries, *flags.seed_and_games(entries[0].trial))
    comparison = Comparison(entries, plan, play(plan, flags))
    return present(comparison, comparison.runs, flags)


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
        for label, changed in (each for variant in variants for each in _variants(flags, variant, trial)):
            entries.append(Entry(f"{table}, {label}" if len(counts) > 1 else label, changed, baseline))
    return entries


def _variants(flags: Flags, change: str, baseline: Trial) -> list[tuple[str, Trial]]:
    from ruledsl.lab.dials import Dial

    name, equals, value = change.partition("=")
    if equals and not change.endswith(".rules"):
        if name == "players" and name not in baseline.game.options:
            raise UsageError(f"To compare numbers of players, write: --players {baseline.game.players},{value}")
        settings = [f"{name}={typed}" for typed in Dial.named(baseline.game, name).values(value).values()]
        return [(s, evolve(flags, settings=(*flags.settings, s)).trial(baseline.game.players)) for s in settings]
    if change in baseline.game.options:
        allowed = baseline.game.options[change].allowed
        raise UsageError(f"`--variant {change}` has no value. Write --variant {change}=VALUE, with {allowed}.")
    if change.endswith(tuple(f".{column}" for column in (*baseline.program.columns, COPIES) if column != "rules")):
        raise UsageError(f'`--variant {change}` has no value. Write --variant "{change}=VALUE"')
    trial = evolve(flags, house_rules=(*flags.house_rules, change)).trial(baseline.game.players)
    return [(Path(change).stem, trial)]


COMMANDS = (compare,)
