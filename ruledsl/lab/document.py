"""What a command has to say, apart from how it is shown. Every string in it is plain text."""

from attrs import frozen


@frozen
class Heading:
    text: str


@frozen
class Paragraph:
    text: str


@frozen
class Findings:
    """The answer, in sentences."""

    sentences: tuple[str, ...]
    title: str = ""


@frozen
class Table:
    """The first column names the row. The cells in `marked`, as (row, column), stand out."""

    headers: tuple[str, ...]
    rows: tuple[tuple[str, ...], ...]
    marked: frozenset[tuple[int, int]] = frozenset()


@frozen
class Bar:
    label: str
    share: float
    # What is written beside it, under the chart's `headers`.
    cells: tuple[str, ...]
    interval: tuple[float, float] | None = None


@frozen
class Bars:
    """Shares of all games. A histogram's bars stand side by side, where there is room."""

    headers: tuple[str, ...]
    bars: tuple[Bar, ...]
    fair_share: float | None = None
    is_histogram: bool = False
    # If the bars are bands of values, a table of every value, for where there is room.
    in_full: Table | None = None
    # If the bars stand for something other than shares of games, what a page draws in their place.
    plot: "Plot | None" = None


@frozen
class Series:
    name: str
    # Each is (label, value, low, high).
    points: tuple[tuple[str, float, float, float], ...]


@frozen
class Plot:
    """Several games on one chart. It repeats what a table says, so a terminal leaves it out."""

    axis: str
    series: tuple[Series, ...]
    # Where on the axis a line marks what would be fair.
    fair: float | None = None


@frozen
class Heat:
    """A number for each pair of two others, as colour. It repeats what a table says, so a terminal leaves it out."""

    across: str
    down: str
    meaning: str
    # Each is (across, down, value).
    cells: tuple[tuple[int, int, int], ...]


@frozen
class Command:
    purpose: str
    text: str


Block = Heading | Paragraph | Findings | Table | Bars | Plot | Heat | Command


@frozen
class Document:
    title: str
    subtitle: str
    blocks: tuple[Block, ...]
