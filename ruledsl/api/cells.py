"""Changes one cell of a card's row, as `--set "Smithy.cost=3"` asks, by writing the house rule that does it."""

from __future__ import annotations

from pathlib import Path

from attrs import frozen

from ruledsl import limits, types
from ruledsl.api.game import Game
from ruledsl.api.settings import ANY_NUMBER, read_value
from ruledsl.check import model
from ruledsl.check.catalogue import Catalogue
from ruledsl.diagnostics import Source, UsageError
from ruledsl.english import printable, quoted, suggestion
from ruledsl.sheets.readings import as_name
from ruledsl.syntax.columns import COPIES, OTHER_COPIES
from ruledsl.types import Kind


def names_a_cell(name: str) -> bool:
    """No option has a dot in its name."""
    return "." in name


@frozen
class Cell:
    game: Game
    design: int
    column: str

    @classmethod
    def named(cls, game: Game, name: str) -> Cell:
        card, _, column = name.rpartition(".")
        return cls(game, _design(game, card.strip()), _column(game.edition.rules, column.strip()))

    @property
    def card(self) -> str:
        return self.game.edition.program.designs[self.design].name

    @property
    def option(self) -> model.Option:
        """The cell as if it were an option, whose default is what it holds now."""
        rules, program, name = self.game.edition.rules, self.game.edition.program, f"{self.card}.{self.column}"
        if self.column == COPIES:
            homes = [home for d, home in zip(program.card_designs, program.card_homes, strict=True) if d == self.design]
            copies = homes.count(homes[0]) if homes else 0
            return model.Option(name, rules.span, types.NUMBER, copies, range(limits.CARDS + 1), "")
        type, place = rules.columns[self.column], list(rules.columns).index(self.column)
        printed = tuple(dict.fromkeys(design.cells[place] for design in (*rules.designs, *program.designs)))
        allowed = ANY_NUMBER if type.kind is Kind.NUMBER else (0, 1) if type.kind is Kind.YES_NO else printed
        return model.Option(name, rules.span, type, program.designs[self.design].cells[place], allowed, "")

    def house_rule(self, text: str) -> Source:
        book, rules, option = self.game.edition.book, self.game.edition.rules, self.option
        value = rules.vocabulary.written(option.type, read_value(rules, option, text))
        title = f"{option.name} = {value}"
        # Out of quotes, a word from a sheet would give way to a counter of the same name.
        value = _quotation(rules.vocabulary.spellings[value]) if value in rules.vocabulary.spellings else value
        # Rules call a card by the name that its table gave it, whatever options and changes have made of that.
        card = _quotation(rules.designs[self.design].name)
        lines = (
            f"house rule {_quotation(title)} for {_quotation(Path(book.title.span.source.name).name)}",
            f"change {self.column} to {value} for cards where it is {card}",
        )
        return Source(option.name, "\n".join(lines))


def _quotation(text: str) -> str:
    """A text has one line, and no straight quote. Names are looked up without regard to either."""
    return '"' + " ".join(text.replace('"', "\N{RIGHT DOUBLE QUOTATION MARK}").split()) + '"'


def _design(game: Game, card: str) -> int:
    designs = game.edition.program.designs
    if not designs:
        raise UsageError(f"A name with a dot is a card and its column, but {printable(game.title)} has no cards.")
    # The name that players see comes first, and then the one in the table.
    catalogues = (Catalogue((), each) for each in (designs, game.edition.rules.designs))
    fitting = next(filter(None, (catalogue.fitting(card) for catalogue in catalogues)), [])
    if len(fitting) == 1:
        return fitting[0]
    names = list(dict.fromkeys(designs[number].name for number in fitting or range(len(designs))))
    if not fitting:
        problem = f"No card is called `{card}`. {suggestion(card, names, f'The cards are {quoted(names)}.')}"
    elif len(names) > 1:
        problem = f"Several cards fit the name `{card}`. Say which: {quoted(names, 'or')}."
    else:
        problem = f"Several different cards are called `{card}`. Pick one by its columns, in a house rule's `change`."
    raise UsageError(printable(problem))


def _column(rules: model.Rules, written: str) -> str:
    name, known = as_name(written), [*rules.columns, COPIES]
    if found := next((each for each in (written, name, f"card_{name}") if each in known), None):
        return found
    if name in OTHER_COPIES:
        return COPIES
    hint = suggestion(name, known, f"These can be changed: {quoted(known)}.")
    raise UsageError(printable(f"No card has a `{written}`. {hint}"))
