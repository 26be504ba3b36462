"""A run as CSV: a heading, and a row for each game."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from ruledsl.diagnostics import UsageError
from ruledsl.engine.bulk import Batch, Ending
from ruledsl.engine.chance import game_seed
from ruledsl.english import printable
from ruledsl.ir.program import Program

_ENDINGS = {ending.value: ending.name.lower() for ending in Ending}


def heading(program: Program) -> str:
    own = [
        "seed",
        "turns",
        *(f"score_{seat + 1}" for seat in range(program.seats)),
        "winners",
        "first_player",
        "ending",
    ]
    taken, authors = set(own), []
    for line in program.measures:
        for seat in range(line.cells):
            name = _as_text(line.label + f"_{seat + 1}" * line.per_player)
            while name in taken:
                name += " (measure)"
            taken.add(name)
            # Always in quotes, since some spreadsheets also split a line at its semicolons.
            authors.append('"' + name.replace('"', '""') + '"')
    text = ",".join([*own, *authors]) + "\n"
    # Excel takes a file for UTF-8 only if it is marked, and most other readers would rather it were not.
    return text if text.isascii() else "\N{BYTE ORDER MARK}" + text


def _as_text(label: str) -> str:
    """A spreadsheet takes what does not start with a letter for a formula, a number or a date."""
    return "'" * (not label[:1].isalpha()) + printable(label)


def of_batch(batch: Batch, program: Program, seed: int, first: int) -> str:
    """Nothing in a row needs quotes. A game that did not finish has only its seed and its ending."""
    seats, cells = program.seats, sum(line.cells for line in program.measures)
    width, lines = len(batch.reported) // len(batch.endings), []
    for game, ending in enumerate(batch.endings):
        before: list[object] = [""] * (seats + 3)
        after: list[object] = [""] * cells
        if ending == Ending.FINISHED:
            own = slice(game * seats, (game + 1) * seats)
            winners = " ".join([str(seat) for seat, has_won in enumerate(batch.won[own], 1) if has_won])
            before = [batch.turns[game], *batch.scores[own], winners, batch.first_players[game] + 1 or ""]
            after = [*batch.reported[game * width : game * width + cells]]
        lines.append(",".join(map(str, [game_seed(seed, first + game), *before, _ENDINGS[ending], *after])) + "\n")
    return "".join(lines)


@contextmanager
def writing(path: str | os.PathLike[str] | None, program: Program) -> Iterator[Callable[[str], object]]:
    """Starts the file, if there is to be one, and gives what adds rows to it."""
    if path is None:
        yield lambda rows: None
        return
    path = Path(path)
    if path.suffix.lower() != ".csv":
        raise UsageError(printable(f"The name of a CSV file must end in .csv, unlike `{path}`."))
    if _holds_something_else(path):
        raise UsageError(printable(f"`{path}` holds something other than games, so it is kept. Choose another name."))
    try:
        file = path.open("w", encoding="utf-8", newline="")
    except OSError as error:
        raise UsageError(printable(f"Cannot write `{path}`: {error.strerror}.")) from None

    def add(rows: str) -> None:
        try:
            file.write(rows)
            file.flush()
        except OSError as error:
            raise OSError(error.errno, f"Cannot write `{path}`: {error.strerror}") from None

    try:
        add(heading(program))
        yield add
    finally:
        # All is flushed, so closing could only fail as `add` has already.
        with suppress(OSError):
            file.close()


def _holds_something_else(path: Path) -> bool:
    """A designer's cards are in a CSV file too, and one slip of the shell's completion would lose them."""
    try:
        if not path.is_file():
            return False
        with path.open(encoding="utf-8-sig", errors="replace") as file:
            return file.read(len(start := "seed,turns,")) not in (start, "")
    except OSError:
        return False
