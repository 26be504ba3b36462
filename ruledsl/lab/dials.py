"""Reads what `--variant NAME=VALUES` turns, an option or a card's cell, and the values that it is to take."""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice

from attrs import frozen

from ruledsl import limits
from ruledsl.api.cells import Cell, names_a_cell
from ruledsl.api.game import Game
from ruledsl.api.settings import option_called, read_number, read_value
from ruledsl.check import model
from ruledsl.diagnostics import UsageError
from ruledsl.english import printable
from ruledsl.types import Kind


@frozen
class Dial:
    game: Game
    option: model.Option
    # The value that it has in the game as it is.
    usual: int
    cell: Cell | None = None

    @classmethod
    def named(cls, game: Game, name: str) -> Dial:
        if names_a_cell(name):
            cell = Cell.named(game, name)
            return cls(game, cell.option, cell.option.default, cell)
        option = option_called(game.edition.rules, name)
        return cls(game, option, game.edition.settings[option.name])

    def written(self, value: int) -> str:
        return self.game.edition.rules.vocabulary.written(self.option.type, value)

    def values(self, text: str) -> dict[int, str]:
        """Each value that a list or a range stands for, with how one would type it alone."""
        with suppress(UsageError):
            return {self._read(text): text}
        found: dict[int, str] = {}
        for item in _items(text):
            for value, typed in self._range(item) if ".." in item else [(self._read(item), item)]:
                found.setdefault(value, typed)
                if len(found) > limits.VALUES_IN_A_SWEEP:
                    raise UsageError(
                        f"A sweep has at most {limits.VALUES_IN_A_SWEEP} values, and `{self._name}` is given more. "
                        "List some that are further apart, as in 10,20,30."
                    )
        return found

    @property
    def _name(self) -> str:
        return printable(self.option.name)

    def _read(self, text: str) -> int:
        return read_value(self.game.edition.rules, self.option, text)

    def _range(self, text: str) -> Iterator[tuple[int, str]]:
        ends, allowed = [end.strip() for end in text.split("..")], self.option.allowed
        if len(ends) != 2 or not all(ends):
            raise UsageError(printable(f"`{text}` is not a range. Write its two ends like this: 1..5"))
        if self.option.type.kind is not Kind.NUMBER:
            listed = ",".join(islice(map(self.written, allowed), 3))
            raise UsageError(printable(f"`{self._name}` is not a number, so list its values, as in {listed}"))
        low, high = map(self._read, ends)
        if low > high:
            raise UsageError(printable(f"A range starts at its lower end: write {ends[1]}..{ends[0]}"))
        between = range(low, high + 1)
        is_in_figures = re.fullmatch(r"-?[0-9]+", ends[0])
        for value in between if isinstance(allowed, range) else sorted(v for v in allowed if v in between):
            yield value, str(value) if is_in_figures else self.written(value)


def _items(text: str) -> list[str]:
    """Splits a list at the commas that are not inside an amount."""
    items: list[str] = []
    for part in text.split(","):
        if items and read_number(f"{items[-1].rpartition('..')[2]},{part.partition('..')[0]}".strip()) is not None:
            items[-1] += f",{part}"
        else:
            items.append(part)
    return [item.strip() for item in items]
