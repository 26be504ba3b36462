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
from ruledsl.ir.program import Study
from ruledsl.syntax.columns import COPIES

if TYPE_CHECKING:
    from ruledsl.lab.comparison import Entry
    from ruledsl.lab.dials import Dial
    from ruledsl.lab.sweeps import Sweep
    from ruledsl.lab.trial import Trial


@click.command()
@click.argument("game")
@click.option(
    "--variant",
    "variants",
    multiple=True,
    metavar="CHANGE",
    help="NAME=VALUE, NAME=1..5, NAME=a,b,c, or a house-rule file. NAME is an option, or CARD.COLUMN. Repeatable.",
)
@game_options
@click.option("--players", metavar="N", help="How many play; or several counts to compare, as in 3-6 or 2,4,8.")
@run_options
def compare(variants: tuple[str, ...], players: str | None, **given: Any) -> int:
    """Find out what an option, a house rule or the number of players changes."""
    from ruledsl.lab.comparison import Comparison, plan_for

    flags = Flags(**given)
    entries, sweeps = _entries(flags, list(dict.fromkeys(variants)), _player_counts(players))
    if len(entries) == 1:
        raise UsageError("Say what to compare it with: --variant NAME=VALUE, --variant FILE.rules or --players 3-6.")
    plan = plan_for(entries, *flags.seed_and_games(entries[0].trial))
    comparison = Comparison(entries, plan, play(plan, flags), sweeps)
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


def _entries(flags: Flags, changes: Sequence[str], counts: Sequence[int | None]) -> tuple[list[Entry], list[Sweep]]:
    """Each variant is set against the game at its own table size, and each table size against the first."""
    from ruledsl.lab.comparison import Entry
    from ruledsl.lab.sweeps import Sweep

    entries: list[Entry] = []
    sweeps = []
    for count in counts:
        trial, baseline = flags.trial(count), len(entries)
        players = trial.game.players
        table = counted(players, "player")
        entries.append(Entry(table if len(counts) > 1 else "As it is", trial, 0 if entries else None))
        for change in changes:
            name, equals, text = change.partition("=")
            if equals and not change.endswith(".rules"):
                dial = _dial(trial, name, text)
                values = dial.values(text)
                settings = [f"{name}={typed}" for typed in values.values()]
                variants = {setting: evolve(flags, settings=(*flags.settings, setting)) for setting in settings}
                # Even one value of a card's cell is worth a table, which says what it does to that card.
                if len(values) > 1 or (dial.cell and dial.usual not in values):
                    sweeps.append(Sweep(dial, baseline, {value: len(entries) + n for n, value in enumerate(values)}))
            else:
                _check_is_a_file(trial, change)
                variants = {Path(change).stem: evolve(flags, house_rules=(*flags.house_rules, change))}
            for label, changed in variants.items():
                entries.append(
                    Entry(f"{table}, {label}" if len(counts) > 1 else label, changed.trial(players), baseline)
                )
    for place in {place for sweep in sweeps if sweep.dial.cell for place in sweep.places.values()}:
        trial = entries[place].trial
        entries[place] = evolve(entries[place], trial=evolve(trial, game=trial.game.studied(Study.CARDS)))
    return entries, sweeps


def _dial(baseline: Trial, name: str, text: str) -> Dial:
    from ruledsl.lab.dials import Dial

    if name == "players" and name not in baseline.game.options:
        raise UsageError(f"To compare numbers of players, write: --players {baseline.game.players},{text}")
    return Dial.named(baseline.game, name)


def _check_is_a_file(baseline: Trial, change: str) -> None:
    if change in baseline.game.options:
        allowed = baseline.game.options[change].allowed
        raise UsageError(f"`--variant {change}` has no value. Write --variant {change}=VALUE, with {allowed}.")
    if change.endswith(tuple(f".{column}" for column in (*baseline.program.columns, COPIES) if column != "rules")):
        raise UsageError(f'`--variant {change}` has no value. Write --variant "{change}=VALUE"')


COMMANDS = (compare,)
