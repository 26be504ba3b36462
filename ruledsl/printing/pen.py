"""Draws on a page in millimetres, rightwards and downwards from a corner."""

from collections.abc import Iterator
from contextlib import contextmanager
from enum import Enum

from attrs import frozen
from reportlab.pdfgen.canvas import Canvas

from ruledsl.printing.lettering import LINE_SPACING, POINT, Block, width_of

CARD_WIDTH, CARD_HEIGHT = 63.0, 88.0
# A card is blank this near its edge, so that a cut may be a little out.
MARGIN = 3.0
# Below the top of its line, as a share of the size. This centres capitals and digits in the line.
_BASELINE = 0.975


class Align(Enum):
    LEFT = 0.0
    CENTRE = 0.5
    RIGHT = 1.0


@frozen
class Pen:
    canvas: Canvas

    @contextmanager
    def moved(self, x: float, y: float, clockwise: int = 0) -> Iterator[None]:
        self.canvas.saveState()
        self.canvas.translate(x / POINT, -y / POINT)
        if clockwise:
            self.canvas.rotate(-clockwise)
        yield
        self.canvas.restoreState()

    def write(self, block: Block, x: float, top: float, colour: str, align: Align = Align.LEFT) -> None:
        text = self.canvas.beginText()
        text.setFont(block.font.value, block.size / POINT)
        text.setFillColor(_rgb(colour))
        for number, line in enumerate(block.lines):
            left = x - align.value * width_of(line, block.font) * block.size
            text.setTextOrigin(left / POINT, -(top + (number * LINE_SPACING + _BASELINE) * block.size) / POINT)
            text.textLine(line)
        self.canvas.drawText(text)

    def write_centred(self, block: Block, x: float, y: float, colour: str) -> None:
        self.write(block, x, y - block.height / 2, colour, Align.CENTRE)

    def line(self, start: tuple[float, float], end: tuple[float, float], colour: str, thickness: float) -> None:
        self._stroke_with(colour, thickness)
        self.canvas.line(start[0] / POINT, -start[1] / POINT, end[0] / POINT, -end[1] / POINT)

    def box(self, x: float, top: float, width: float, height: float, outline: str, fill: str | None = None) -> None:
        self._stroke_with(outline, 0.3)
        if fill:
            self.canvas.setFillColor(_rgb(fill))
        lengths = (x, -top - height, width, height, 2.0)
        self.canvas.roundRect(*(length / POINT for length in lengths), fill=int(bool(fill)))

    def frame(self, colour: str) -> None:
        self.box(MARGIN, MARGIN, CARD_WIDTH - 2 * MARGIN, CARD_HEIGHT - 2 * MARGIN, colour)

    def _stroke_with(self, colour: str, thickness: float) -> None:
        self.canvas.setStrokeColor(_rgb(colour))
        self.canvas.setLineWidth(thickness / POINT)


def _rgb(colour: str) -> tuple[float, ...]:
    return tuple(level / 255 for level in bytes.fromhex(colour.removeprefix("#")))
