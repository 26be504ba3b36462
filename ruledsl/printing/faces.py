"""Draws one card. A band down its left edge carries its index and name, which is all that a fanned hand shows."""

from ruledsl.printing.lettering import Block, Font, fitted, on_one_line, width_of
from ruledsl.printing.looks import BLACK, FAINT, Look, around_headline
from ruledsl.printing.pen import CARD_HEIGHT, CARD_WIDTH, MARGIN, Align, Pen
from ruledsl.printing.pips import draw_playing_card
from ruledsl.telling.faces import is_worded
from ruledsl.views import Card

_BAND = 10.0
_LEFT, _RIGHT = MARGIN + _BAND + 2.5, CARD_WIDTH - MARGIN - 2.5
_TOP, _BOTTOM = MARGIN + 2.5, CARD_HEIGHT - MARGIN - 2.5
_WIDTH, _MIDDLE = _RIGHT - _LEFT, (_LEFT + _RIGHT) / 2
_GAP, _LEAST_ROOM = 2.5, 6.0
# Sizes of letters, in points.
_SMALLEST, _COMFORTABLE = 5.5, 7.5
# The heights to try for a row of figures.
_ROWS = (9.0, 7.5, 6.0, 4.8)


def draw_card(pen: Pen, face: Card, look: Look) -> bool:
    """Whether all of its words fit."""
    if look.rank and not is_worded(face):
        return draw_playing_card(pen, face.name, look)
    pen.frame(look.tint.ink)
    pen.box(MARGIN, MARGIN, _BAND, CARD_HEIGHT - 2 * MARGIN, look.tint.ink, look.tint.band)
    if is_worded(face):
        _index(pen, look, look.rank, face.name)
        return _wording(pen, face, look)
    before, headline, after = around_headline(face.name)
    # A whole word is easier to read down the band than squeezed across it.
    if _in_the_corner(headline).is_whole and (before or after or not headline.isalpha() or len(headline) <= 2):
        _index(pen, look, headline, before or after)
    else:
        _index(pen, look, "", face.name)
    return _large_name(pen, look, before, headline, after)


def _in_the_corner(text: str) -> Block:
    return on_one_line(text, Font.BOLD, _BAND - 1, 20, 7)


def _index(pen: Pen, look: Look, corner: str, downwards: str) -> None:
    x, y = MARGIN + _BAND / 2, _TOP - 0.5
    for block in map(_in_the_corner, filter(None, (corner, look.suit_sign))):
        pen.write(block, x, y, look.tint.on_band, Align.CENTRE)
        y += block.height
    # It may be cut short here, as the whole name is beside it.
    name = on_one_line(downwards, Font.BOLD, _BOTTOM - y - 1, 13, _COMFORTABLE)
    with pen.moved(x, y + 1, clockwise=90):
        pen.write(name, 0, -name.height / 2, look.tint.on_band)


def _large_name(pen: Pen, look: Look, before: str, headline: str, after: str) -> bool:
    room = 34 if before or after else _BOTTOM - _TOP
    blocks = [
        fitted(before, Font.BOLD, _WIDTH, 20, 18, _SMALLEST),
        fitted(headline, Font.BOLD, _WIDTH, room, 72 if len(headline) <= 5 else 28, _SMALLEST),
        fitted(after, Font.BOLD, _WIDTH, 20, 18, _SMALLEST),
    ]
    y = (CARD_HEIGHT - sum(block.height for block in blocks)) / 2
    for block in blocks:
        pen.write(block, _MIDDLE, y, look.tint.ink, Align.CENTRE)
        y += block.height
    return all(block.is_whole for block in blocks)


def _wording(pen: Pen, face: Card, look: Look) -> bool:
    title = fitted(face.name, Font.BOLD, _WIDTH, 17, 16, _SMALLEST)
    pen.write(title, _LEFT, _TOP, look.tint.ink)
    y = _TOP + title.height + 1.5
    pen.line((_LEFT, y), (_RIGHT, y), look.tint.ink, 0.4)
    return _figures_and_text(pen, face, look, y) and title.is_whole


def _figures_and_text(pen: Pen, face: Card, look: Look, top: float) -> bool:
    for height in _ROWS if face.figures else ():
        rows = [_row(label, value, height) for label, value in face.figures]
        text_top = top + height * len(rows) + _GAP
        if text_top + _LEAST_ROOM * bool(face.text) > _BOTTOM or not all(
            block.is_whole for row in rows for block in row
        ):
            continue
        if (text := fitted(face.text, Font.REGULAR, _WIDTH, _BOTTOM - text_top, 11, _COMFORTABLE)).is_whole:
            _draw_rows(pen, rows, look, top, height)
            pen.write(text, _LEFT, text_top, BLACK)
            return True
    return _run_together(pen, face, look, top + _GAP)


def _run_together(pen: Pen, face: Card, look: Look, top: float) -> bool:
    """Figures take least room as a paragraph of their own."""
    listed = " · ".join(f"{label}: {value}" for label, value in face.figures)
    share = (_BOTTOM - top) * len(listed) / (len(listed) + len(face.text))
    room = min(share + _LEAST_ROOM, _BOTTOM - top - _LEAST_ROOM * bool(face.text))
    figures = fitted(listed, Font.BOLD, _WIDTH, room, 9, _SMALLEST)
    pen.write(figures, _LEFT, top, look.tint.ink)
    top += figures.height + _GAP * bool(listed)
    text = fitted(face.text, Font.REGULAR, _WIDTH, _BOTTOM - top, 13, _SMALLEST)
    pen.write(text, _LEFT, top, BLACK)
    return figures.is_whole and text.is_whole


def _row(label: str, value: str, height: float) -> tuple[Block, Block]:
    left = on_one_line(label, Font.REGULAR, _WIDTH * 0.7, min(11, height * 1.5), 6.5)
    room = _WIDTH - width_of(left.lines[0], left.font) * left.size - 2
    return left, on_one_line(value, Font.BOLD, room, height * 1.8, 6.5)


def _draw_rows(pen: Pen, rows: list[tuple[Block, Block]], look: Look, top: float, height: float) -> None:
    for number, (label, value) in enumerate(rows):
        middle, bottom = top + (number + 0.5) * height, top + (number + 1) * height
        pen.write(label, _LEFT, middle - label.height / 2, BLACK)
        pen.write(value, _RIGHT, middle - value.height / 2, look.tint.ink, Align.RIGHT)
        pen.line((_LEFT, bottom), (_RIGHT, bottom), FAINT, 0.15)
