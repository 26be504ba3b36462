"""Draws what is printed on a card, and the counters that lie on it."""

import zlib
from collections.abc import Iterable, Iterator, Sequence

from rich.table import Table
from rich.text import Text

from ruledsl.telling.faces import SUIT_SIGNS, is_worded, rank_and_suit
from ruledsl.views import Card, Counter

_PALETTE = ("green", "magenta", "cyan", "yellow", "red", "blue")
_KNOWN_COLOURS = {"hearts": "red", "diamonds": "red", "clubs": "none", "spades": "none", "white": "none"}
_KNOWN_COLOURS |= {colour: colour for colour in _PALETTE}
_WIDEST_NAME_UNBROKEN = len("Queen of Diamonds")
# Stands for a space at which a line must not break. Rich would break at a no-break space.
GLUE = "\N{BRAILLE PATTERN BLANK}"


def card(face: Card) -> Text:
    words = [value for _, value in face.columns if isinstance(value, str)]
    colour = next((_KNOWN_COLOURS[word] for word in words if word in _KNOWN_COLOURS), None)
    if colour is None:
        colour = _PALETTE[zlib.crc32(words[0].encode()) % len(_PALETTE)] if words else "none"
    name = face.name.replace(" ", GLUE) if len(face.name) <= _WIDEST_NAME_UNBROKEN else face.name
    return Text(name, style=f"bold {colour}".removesuffix(" none"))


def cards(faces: Sequence[Card]) -> Text:
    return listed([card(face) for face in faces])


def listed(names: Sequence[Text]) -> Text:
    return Text("; " if any("," in name.plain for name in names) else ", ").join(names)


def times(count: int, ascii_only: bool) -> Text:
    sign = "x" if ascii_only else "\N{MULTIPLICATION SIGN}"
    return Text(f"{GLUE}{sign}{count}" if count > 1 else "", "bold")


def short(face: Card, ascii_only: bool) -> Text:
    """A playing card as its corner has it, such as Q♦. Any other has its name."""
    name = card(face)
    if (corner := rank_and_suit(face)) and not is_worded(face):
        rank, suit = corner
        name.plain = rank + (suit[0] if ascii_only else SUIT_SIGNS[suit])
    return name


def wordings(faces: Iterable[Card | None]) -> Iterator[Text]:
    """The figures and text of each, without giving any text twice."""
    seen: set[Card] = set()
    first_with: dict[str, Card] = {}
    for face in faces:
        if face is None or face in seen:
            yield Text()
            continue
        seen.add(face)
        figures = ", ".join(f"{label} {value}".replace(" ", GLUE) for label, value in face.figures)
        first = first_with.setdefault(face.text, face)
        text = face.text if first.name == face.name else min(face.text, f"As {first.name}.", key=len)
        yield Text(". ").join(part for part in (Text(figures, "yellow"), Text(text)) if part)


def explained(rows: Iterable[tuple[Text, Text]]) -> Table:
    """Names down the side, each with its figures and text."""
    table = Table.grid(padding=(0, 2))
    table.add_column(overflow="fold", max_width=36)
    table.add_column(overflow="fold")
    for row in rows:
        table.add_row(*row)
    return table


def marks(counters: Iterable[Counter]) -> str:
    return ", ".join(counter.on_a_card for counter in counters)
