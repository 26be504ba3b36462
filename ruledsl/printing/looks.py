"""Picks each card's colour and corner index. Both follow only from what players are shown of it."""

import re
from collections.abc import Sequence
from itertools import cycle

from attrs import frozen

from ruledsl.english import folded, spaced
from ruledsl.telling.faces import SUIT_SIGNS, is_worded, rank_and_suit
from ruledsl.views import Card

BLACK, FAINT, WHITE = "#1a1a1a", "#c8c8c8", "#ffffff"


@frozen
class Tint:
    # For letters on white paper.
    ink: str
    band: str
    on_band: str = WHITE


_TINTS = {
    "blue": Tint("#1d56a8", "#1d56a8"),
    "red": Tint("#c4161c", "#c4161c"),
    "green": Tint("#1c7538", "#1c7538"),
    "purple": Tint("#7039ad", "#7039ad"),
    "orange": Tint("#b4530a", "#f28c28", BLACK),
    "teal": Tint("#0b7079", "#0b7079"),
    "pink": Tint("#b0286f", "#f49ac1", BLACK),
    "yellow": Tint("#a07c00", "#f7d117", BLACK),
}
_PLAIN = Tint("#3d4650", "#5b6672")
_NAMED = _TINTS | {"black": Tint(BLACK, BLACK), "white": Tint("#666666", WHITE, BLACK)}
_NAMED |= {"hearts": _NAMED["red"], "diamonds": _NAMED["red"], "clubs": _NAMED["black"], "spades": _NAMED["black"]}
_HEADLINES = (
    re.compile(r"()(\S+) (of \S+)"),  # King of Cups
    re.compile(r"(\D\S*) (-?\d+)()"),  # Red 3
    re.compile(r"()(\S*\d\S*) ([^\W\d]{2}.*)"),  # $10k Asset 2X
)


@frozen
class Look:
    tint: Tint
    # The rank, such as Q, if it is a playing card.
    rank: str
    suit_sign: str


def looks_of(deck: Sequence[Card]) -> dict[Card, Look]:
    words = {face: _words_shown(face) for face in dict.fromkeys(deck)}
    named = {face: next((_NAMED[word] for word in shown if word in _NAMED), None) for face, shown in words.items()}
    # A colour that some cards are called by means those cards.
    spare = [tint for tint in _TINTS.values() if tint not in named.values()] or [_PLAIN]
    families = _families({face: shown for face, shown in words.items() if not named[face]}, len(spare))
    tints = dict(zip(dict.fromkeys(filter(None, families.values())), cycle(spare)))
    return {face: _look(face, shown, named[face] or tints.get(families[face], _PLAIN)) for face, shown in words.items()}


def around_headline(name: str) -> tuple[str, str, str]:
    """The part of a name to print large, with what comes before and after it."""
    match = next(filter(None, (pattern.fullmatch(name) for pattern in _HEADLINES)), None)
    return (match[1], match[2], match[3]) if match else ("", name, "")


def _look(face: Card, words: list[str], tint: Tint) -> Look:
    rank, suit = _corner(face) or ("", next((word for word in words if word in SUIT_SIGNS), ""))
    return Look(_NAMED[suit] if rank else tint, rank, SUIT_SIGNS.get(suit, ""))


def _corner(face: Card) -> tuple[str, str] | None:
    corner = rank_and_suit(face)
    if corner and is_worded(face):
        return corner if _shows(face, str(face["rank"])) and _shows(face, corner[1]) else None
    return corner


def _words_shown(face: Card) -> list[str]:
    return [folded(spaced(cell)) for _, cell in face.columns if isinstance(cell, str) and _shows(face, cell)]


def _shows(face: Card, cell: str) -> bool:
    word = folded(spaced(cell))
    return f" {word} " in f" {folded(face.name)} " or any(word == folded(value) for _, value in face.figures)


def _families(words: dict[Card, list[str]], colours: int) -> dict[Card, str]:
    """Cards that share a word, such as their guild, share a colour. While colours last, other names get one each."""
    by_word = {face: next((w for w in shown if w != folded(face.name)), "") for face, shown in words.items()}
    # One colour for a whole deck of bills would tell nothing apart.
    is_one_family = len({*by_word.values()} - {""}) == 1
    finer = {face: word and face.name for face, word in by_word.items()} if is_one_family else by_word
    finest = {face: family or face.name for face, family in finer.items()}
    return next((each for each in (finest, finer) if len({*each.values()} - {""}) <= colours), by_word)
