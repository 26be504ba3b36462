"""Names things for one reader. It is given values as a `Viewpoint` gives them: a card is its design."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable, Sequence
from functools import cache, cached_property
from typing import NamedTuple

from attrs import frozen

from ruledsl import views
from ruledsl.english import capitalised, continued_after_you, counted, joined, spaced, with_article
from ruledsl.ir.program import Holding, Program
from ruledsl.knowledge.viewpoint import Known
from ruledsl.types import BLANK, PLAYER, Holder, Kind, Type

# How many of each kind of thing are kept, once they have been drawn for a reader.
REMEMBERED = 1024
_MOST_CARDS_NAMED = 8
_SENTENCE_START = re.compile(r"(^|[.!?] )$")
_AFTER_AN_ARTICLE = re.compile(r"\b(the|an?|\w+'s|your) $", re.IGNORECASE)
_STRANGERS = {Kind.PLAYER: "someone", Kind.CARD: "a card", Kind.PILE: "a pile"}
_LOOKED_BACK_AT = 40

Pieces = list[str | views.Card]


class Who(NamedTuple):
    """A player in a sentence that was written for a name. None is someone unknown."""

    seat: int | None


# Text as it stands, a player, or a phrase.
Part = str | Who | Pieces


@frozen(slots=False, eq=False)
class Wording:
    """`seat` is the reader's, from 0, if they have one."""

    program: Program
    names: tuple[str, ...]
    seat: int | None

    def sentence(self, *parts: Part) -> Pieces:
        pieces: Pieces = []
        before, is_after_reader = "", False
        for part in parts:
            if isinstance(part, str):
                added: Pieces = [continued_after_you(before, part)[len(before) :] if is_after_reader else part]
            else:
                added = [self.one(PLAYER, part.seat)] if isinstance(part, Who) else list(part)
                is_a_name = isinstance(part, Who) and part.seat not in (None, -1, self.seat)
                if added in (["a card"], ["something"]) and _AFTER_AN_ARTICLE.search(before):
                    added = ["hidden card" if added == ["a card"] else "secret"]
                if added and isinstance(added[0], str) and _SENTENCE_START.search(before) and not is_a_name:
                    added[0] = capitalised(added[0])
            is_after_reader = isinstance(part, Who) and part.seat is not None and part.seat == self.seat
            before = (before + "".join(map(str, added)))[-_LOOKED_BACK_AT:]
            pieces += added
        return _merged(pieces)

    def filled(self, text: Sequence[str], types: Sequence[Type], values: Sequence[Known]) -> Pieces:
        """An author's text, with its values between the pieces."""
        parts: list[Part] = [text[0]]
        for type, value, following in zip(types, values, text[1:], strict=True):
            parts += [self.phrase(type, value), following]
        return self.sentence(*parts)

    def phrase(self, type: Type, known: Known) -> Part:
        item = type.item or type
        if type.kind is Kind.PLAYER and known:
            return Who(known[0])
        if type.kind is not Kind.LIST and known:
            value = known[0]
            return [self.face(value) if value is not None and _is_a_card(type, value) else self.one(type, value)]
        if item.kind is Kind.CARD and known != ():
            return ["some cards"] if known is None else self.cards(known)
        if known is None or (known and item.kind not in _STRANGERS and all(value is None for value in known)):
            return ["something"]
        return _listed([[self.one(item, value)] for value in known]) or [
            "nobody" if item.kind is Kind.PLAYER else "nothing"
        ]

    def one(self, type: Type, value: int | None) -> str:
        if value is None:
            return _STRANGERS.get(type.kind, "something")
        if type.kind in (Kind.NUMBER, Kind.YES_NO, Kind.WORD):
            return "blank" if value == BLANK else self.program.vocabulary.spoken(type, value)
        if value < 0:
            return "nobody" if type.kind is Kind.PLAYER else "none"
        match type.kind:
            case Kind.PLAYER:
                return "you" if value == self.seat else self.names[value]
            case Kind.PILE:
                return self.pile(value)
            case Kind.DIE:
                return spaced(type.die)
        return self.program.designs[value].name

    def pile(self, number: int, subject: int | None = None) -> str:
        pile = self.program.piles[number]
        if pile.team >= 0:
            return f"{self.teams(pile.team)} {pile.label}"
        if pile.owner < 0:
            return pile.label if pile.member else f"the {pile.label}"
        return f"{self.whose(pile.owner, subject)} {pile.label}"

    def spot(self, pile: int, place: int, subject: int | None = None) -> str:
        return f"{f'card {place}' if place else 'a card'} in {self.pile(pile, subject)}"

    def teams(self, team: int) -> str:
        seats = range(team, self.program.seats, self.program.teams)
        if self.seat in seats:
            return "your team's"
        return f"{joined(self.names[seat] for seat in seats)}'s" if len(seats) <= 2 else f"team {team + 1}'s"

    def account(self, holding: Holding, cell: int | None, subject: int | None = None) -> str:
        """A counter, with its owner and its key."""
        owner, whose = None if cell is None else holding.owner(cell), "the"
        if holding.holder is Holder.PLAYER:
            whose = self.whose(owner, subject)
        elif holding.holder is Holder.TEAM:
            whose = "a team's" if owner is None else self.teams(owner)
        elif holding.holder is Holder.CARD:
            whose = "a card's"
        return f"{whose} {spaced(holding.name)}{self.for_key(holding, cell)}"

    def for_key(self, holding: Holding, cell: int | None) -> str:
        if not holding.key_type or cell is None:
            return ""
        return f" for {self.one(holding.key_type, holding.keys[cell % len(holding.keys)])}"

    def counter_place(self, holding: Holding, cell: int) -> views.Place:
        owner, name = holding.owner(cell), spaced(holding.name)
        return owner + 1 if holding.per_player else None, _of_team(
            owner, name
        ) if holding.holder is Holder.TEAM else name

    def whose(self, owner: int | None, subject: int | None = None) -> str:
        if owner is None:
            return "someone's"
        return "your" if owner == self.seat else "their" if owner == subject else f"{self.names[owner]}'s"

    def cards(self, designs: Sequence[int | None]) -> Pieces:
        seen = [design for design in designs if design is not None and design >= 0]
        if not seen or len(designs) > _MOST_CARDS_NAMED:
            return ["a card" if len(designs) == 1 else counted(len(designs), "card")]
        unknown = len(designs) - len(seen)
        return _listed([*map(self._with_article, seen), *([[counted(unknown, "other card")]] if unknown else ())])

    @cached_property
    def _with_article(self) -> Callable[[int], Pieces]:
        copies = Counter(self.program.card_designs)

        def phrase(design: int) -> Pieces:
            card = self.face(design)
            return ["the " if copies[design] == 1 else with_article(card.name).removesuffix(card.name), card]

        return cache(phrase)

    def dice(self, face: Type, known: Known) -> tuple[str, ...]:
        is_a_face = face.die and face.kind is not Kind.DIE
        return tuple("?" if value is None else self.one(face, value) for value in known or ()) if is_a_face else ()

    # The same things as data

    @cached_property
    def face(self) -> Callable[[int], views.Card]:
        return cache(self._face)

    def _face(self, design: int) -> views.Card:
        program, printed = self.program, self.program.designs[design]
        cells = zip(program.columns.items(), printed.cells, strict=True)
        columns = tuple((name, program.vocabulary.plain(type, cell)) for (name, type), cell in cells)
        return views.Card(printed.name, columns, printed.figures, printed.text)

    def value(self, type: Type, value: int | None) -> views.Value:
        if value is not None and type.kind in (Kind.NUMBER, Kind.YES_NO, Kind.WORD):
            return None if value == BLANK else self.program.vocabulary.plain(type, value)
        if value is None or value < 0:
            return None
        if _is_a_card(type, value):
            return self.face(value)
        return value + 1 if type.kind is Kind.PLAYER else self.one(type, value)

    def place(self, pile: int) -> views.Place:
        placed = self.program.piles[pile]
        return placed.owner + 1 or None, placed.label if placed.team < 0 else _of_team(placed.team, placed.label)


def _of_team(team: int, label: str) -> str:
    return f"team {team + 1} {label}"


def _is_a_card(type: Type, value: int) -> bool:
    return type.kind in (Kind.CARD, Kind.CARD_NAME) and value >= 0


def _listed(phrases: Sequence[Pieces]) -> Pieces:
    pieces: Pieces = []
    for index, phrase in enumerate(phrases):
        pieces += [" and " if index == len(phrases) - 1 else ", "] * bool(index) + phrase
    return pieces


def _merged(pieces: Pieces) -> Pieces:
    merged: Pieces = []
    for piece in filter(None, pieces):
        if isinstance(piece, str) and merged and isinstance(before := merged[-1], str):
            merged[-1] = before + piece
        else:
            merged.append(piece)
    return merged


def plain(pieces: Pieces) -> str:
    return "".join(map(str, pieces))
