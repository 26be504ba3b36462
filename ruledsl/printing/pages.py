"""Lays cards out nine to a page, edge to edge so that one cut parts two rows, with cut marks and a footer."""

import io
from collections.abc import Sequence
from itertools import product
from math import ceil

from attrs import frozen
from reportlab.pdfgen.canvas import Canvas

from ruledsl.printing import lettering, troubles
from ruledsl.printing.faces import draw_card
from ruledsl.printing.lettering import POINT, Font
from ruledsl.printing.looks import looks_of
from ruledsl.printing.pen import CARD_HEIGHT, CARD_WIDTH, Pen
from ruledsl.views import Card

_PAPERS = {"a4": (210.0, 297.0), "letter": (215.9, 279.4)}
_ACROSS = _DOWN = 3
_WIDTH, _HEIGHT = _ACROSS * CARD_WIDTH, _DOWN * CARD_HEIGHT
# What a home printer may leave blank: a quarter of an inch.
_UNPRINTABLE = 6.35
# From the edge of the cards.
_MARK_LENGTH, _FOOTER_MIDDLE = 3.5, 5.5
_CROSS_ARM = 1.5
_GREY = "#555555"


@frozen
class Printout:
    pdf: bytes
    pages: int
    warnings: tuple[str, ...]


def print_cards(title: str, deck: Sequence[Card], paper: str) -> Printout:
    lettering.load_fonts()
    width, height = _PAPERS[paper]
    file = io.BytesIO()
    # `invariant` leaves out the date and the random id, so the same cards give the same bytes.
    canvas = Canvas(file, (width / POINT, height / POINT), invariant=True, initialFontName=Font.REGULAR.value)
    canvas.setTitle(title)
    canvas.setCreator("ruledsl")
    canvas.setViewerPreference("PrintScaling", "None")
    pen, looks, fits = Pen(canvas), looks_of(deck), {}
    on_a_page = _ACROSS * _DOWN
    pages = ceil(len(deck) / on_a_page)
    room = (height - _HEIGHT) / 2 - _UNPRINTABLE
    for page in range(pages):
        faces = deck[page * on_a_page : (page + 1) * on_a_page]
        # A PDF measures from the bottom of the page.
        with pen.moved((width - _WIDTH) / 2, (height - _HEIGHT) / 2 - height):
            for place, face in enumerate(faces):
                with pen.moved(place % _ACROSS * CARD_WIDTH, place // _ACROSS * CARD_HEIGHT):
                    fits[face] = draw_card(pen, face, looks[face])
            _cut_marks(pen, min(len(faces), _ACROSS), ceil(len(faces) / _ACROSS), room_above=room)
            _footer(pen, title, f"page {page + 1} of {pages}", room_below=room)
        canvas.showPage()
    canvas.save()
    return Printout(file.getvalue(), pages, troubles.warnings(title, fits))


def _cut_marks(pen: Pen, across: int, down: int, room_above: float) -> None:
    """A cross at every corner, since the first cuts take the outer marks away, and Letter has little room for those."""
    right, bottom, upright = across * CARD_WIDTH, down * CARD_HEIGHT, min(_MARK_LENGTH, room_above)
    for column, row in product(range(across + 1), range(down + 1)):
        x, y = column * CARD_WIDTH, row * CARD_HEIGHT
        left_end = x - _CROSS_ARM if column > 0 else -_MARK_LENGTH
        right_end = x + _CROSS_ARM if column < across else right + _MARK_LENGTH
        top_end = y - _CROSS_ARM if row > 0 else -upright
        bottom_end = y + _CROSS_ARM if row < down else bottom + upright
        pen.line((left_end, y), (right_end, y), _GREY, 0.15)
        pen.line((x, top_end), (x, bottom_end), _GREY, 0.15)


def _footer(pen: Pen, title: str, page: str, room_below: float) -> None:
    (short_title,) = lettering.on_one_line(title, Font.REGULAR, 100, 7, 7).lines
    words = f"{short_title} · {page} · print at actual size (cards are {CARD_WIDTH:g} x {CARD_HEIGHT:g} mm)"
    footer = lettering.on_one_line(words, Font.REGULAR, _WIDTH, 7, 5)
    # Letter is too short for anything below the cards, so there it runs up the side.
    is_below = room_below >= _FOOTER_MIDDLE + footer.height / 2
    with pen.moved(_WIDTH / 2, _HEIGHT) if is_below else pen.moved(_WIDTH, _HEIGHT / 2, clockwise=-90):
        pen.write_centred(footer, 0, _FOOTER_MIDDLE, _GREY)
