"""Draws a card of the standard deck: an index in two corners, and its pips."""

from ruledsl.printing.lettering import Font, fitted, on_one_line
from ruledsl.printing.looks import FAINT, Look
from ruledsl.printing.pen import CARD_HEIGHT, CARD_WIDTH, Pen

_MIDDLE_X, _MIDDLE_Y = CARD_WIDTH / 2, CARD_HEIGHT / 2
_PIPS_APART_X, _PIPS_APART_Y = 10.0, 25.0


def _sides(*heights: float) -> list[tuple[float, float]]:
    return [(side, height) for height in heights for side in (-1, 1)]


# Across and down from the middle, from -1 to 1.
_PIPS: dict[str, list[tuple[float, float]]] = {
    "2": [(0, -1), (0, 1)],
    "3": [(0, -1), (0, 0), (0, 1)],
    "4": _sides(-1, 1),
    "5": [*_sides(-1, 1), (0, 0)],
    "6": _sides(-1, 0, 1),
    "7": [*_sides(-1, 0, 1), (0, -0.5)],
    "8": [*_sides(-1, 0, 1), (0, -0.5), (0, 0.5)],
    "9": [*_sides(-1, -1 / 3, 1 / 3, 1), (0, 0)],
    "10": [*_sides(-1, -1 / 3, 1 / 3, 1), (0, -2 / 3), (0, 2 / 3)],
}


def draw_playing_card(pen: Pen, name: str, look: Look) -> bool:
    """Whether all of its name fits."""
    ink = look.tint.ink
    pen.frame(FAINT)
    for corner in ((0, 0, 0), (CARD_WIDTH, CARD_HEIGHT, 180)):
        with pen.moved(*corner):
            pen.write_centred(on_one_line(look.rank, Font.BOLD, 9, 22, 5), 8.7, 8.7, ink)
            _pip(pen, look, 8.7, 15.7, 22)
    if look.rank in _PIPS:
        for across, down in _PIPS[look.rank]:
            with pen.moved(_MIDDLE_X + across * _PIPS_APART_X, _MIDDLE_Y + down * _PIPS_APART_Y, 180 * (down > 0)):
                _pip(pen, look, 0, 0, 40)
    elif look.rank in ("A", "1"):
        _pip(pen, look, _MIDDLE_X, _MIDDLE_Y, 110)
    else:
        pen.box(15, 13, CARD_WIDTH - 30, CARD_HEIGHT - 26, ink)
        pen.write_centred(on_one_line(look.rank, Font.BOLD, 28, 72, 5), _MIDDLE_X, _MIDDLE_Y - 12, ink)
        _pip(pen, look, _MIDDLE_X, _MIDDLE_Y + 15, 60)
    caption = fitted(name, Font.REGULAR, 34, 6, 7, 5.5)
    pen.write_centred(caption, _MIDDLE_X, CARD_HEIGHT - 7.5, ink)
    return caption.is_whole


def _pip(pen: Pen, look: Look, x: float, y: float, size: float) -> None:
    pen.write_centred(on_one_line(look.suit_sign, Font.REGULAR, CARD_WIDTH, size, size), x, y, look.tint.ink)
