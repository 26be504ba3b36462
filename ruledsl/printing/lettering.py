"""The font: which letters it has, and how text is wrapped and shrunk to fit a space. Lengths are in millimetres."""

import re
import unicodedata
from collections.abc import Iterator
from enum import Enum
from functools import cache, lru_cache
from itertools import islice
from pathlib import Path

import matplotlib
from attrs import frozen
from reportlab.pdfbase import pdfmetrics
from reportlab.pdfbase.ttfonts import TTFont

POINT = 25.4 / 72
LINE_SPACING = 1.22
STAND_IN = "\N{REPLACEMENT CHARACTER}"
_SHRINKING = 0.94
# Any white space but the no-break spaces.
_GAP = re.compile(r"[^\S\xa0\u202f]+")
# They only choose how an emoji is drawn.
_VARIATION_SELECTORS = "\ufe0e\ufe0f"
# The font has no full-width Latin, which an East Asian keyboard may type.
_NARROWED = {code: unicodedata.normalize("NFKC", chr(code)) for code in range(0xFF01, 0xFF5F)}


class Font(Enum):
    REGULAR = "DejaVuSans"
    BOLD = "DejaVuSans-Bold"


@frozen
class Block:
    lines: tuple[str, ...]
    font: Font
    size: float
    is_whole: bool = True

    @property
    def height(self) -> float:
        return len(self.lines) * self.size * LINE_SPACING


def load_fonts() -> None:
    for font in Font:
        _widths(font)


@cache
def _widths(font: Font) -> dict[str, float]:
    """Each letter that the font has, with its width at size 1."""
    loaded = TTFont(font.value, Path(matplotlib.get_data_path(), "fonts", "ttf", f"{font.value}.ttf"))
    pdfmetrics.registerFont(loaded)
    return {chr(code): width / 1000 for code, width in loaded.face.charWidths.items() if loaded.face.charToGlyph[code]}


@cache
def _is_printable(letter: str) -> bool:
    return letter.isspace() or all(letter in _widths(font) for font in Font)


def _visible(text: str) -> str:
    composed = unicodedata.normalize("NFC", text).translate(_NARROWED)
    return "".join(c for c in composed if unicodedata.category(c) != "Cf" and c not in _VARIATION_SELECTORS)


def missing_letters(text: str) -> list[str]:
    return [letter for letter in dict.fromkeys(_visible(text)) if not _is_printable(letter)]


def runs_right_to_left(text: str) -> bool:
    return any(unicodedata.bidirectional(letter) in ("R", "AL") for letter in set(_visible(text)))


@lru_cache(maxsize=256)
def _paragraphs(text: str) -> list[list[str]]:
    shown = "".join(letter if _is_printable(letter) else STAND_IN for letter in _visible(text))
    return [[word for word in _GAP.split(line) if word] for line in shown.strip().splitlines()]


@lru_cache(maxsize=10_000)
def width_of(text: str, font: Font) -> float:
    """At size 1."""
    return sum(map(_widths(font).__getitem__, text))


@lru_cache(maxsize=1_000)
def fitted(text: str, font: Font, width: float, height: float, largest: float, smallest: float) -> Block:
    """As large as fits. Sizes are in points. What does not fit at the smallest is cut short, and ends in dots."""
    paragraphs = _paragraphs(text)
    widths = [width_of(word, font) for words in paragraphs for word in words]
    # Shrinking is better than breaking a word, unless even the smallest letters would not save it.
    widest = max((each for each in widths if each * smallest * POINT <= width), default=0)
    size = min(largest * POINT, width / widest if widest else largest * POINT)
    while True:
        size = max(size, smallest * POINT)
        most = max(1, int(height / (size * LINE_SPACING)))
        lines = tuple(islice(_wrapped(paragraphs, font, width / size + 1e-9), most + 1))
        is_smallest = size <= smallest * POINT
        if len(lines) <= most and (size * LINE_SPACING <= height or is_smallest):
            return Block(lines, font, size)
        if is_smallest:
            return Block((*lines[: most - 1], _with_dots(lines[most - 1], font, width / size)), font, size, False)
        size *= _SHRINKING


def on_one_line(text: str, font: Font, width: float, largest: float, smallest: float) -> Block:
    line = " ".join(word for words in _paragraphs(text) for word in words)
    size = min(largest * POINT, width / (width_of(line, font) or 1))
    if size >= smallest * POINT:
        return Block((line,), font, size)
    return Block((_with_dots(line, font, width / (smallest * POINT)),), font, smallest * POINT, False)


def _wrapped(paragraphs: list[list[str]], font: Font, room: float) -> Iterator[str]:
    space = width_of(" ", font)
    for words in paragraphs:
        line: list[str] = []
        used = 0.0
        for word in words:
            for piece in (word,) if width_of(word, font) <= room else _broken(word, font, room):
                if line and used + width_of(piece, font) > room:
                    yield " ".join(line)
                    line, used = [], 0.0
                line.append(piece)
                used += width_of(piece, font) + space
        yield " ".join(line)


def _broken(word: str, font: Font, room: float) -> Iterator[str]:
    widths, start, used = _widths(font), 0, 0.0
    for place, letter in enumerate(word):
        if used + widths[letter] > room and place > start:
            yield word[start:place]
            start, used = place, 0.0
        used += widths[letter]
    yield word[start:]


def _with_dots(line: str, font: Font, room: float) -> str:
    return next(_broken(line, font, room - width_of("…", font))).rstrip() + "…"
