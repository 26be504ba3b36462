"""Prints a document in the terminal, and shows progress while it is being worked out."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from itertools import zip_longest
from textwrap import wrap
from time import monotonic

from rich import progress as rich_progress
from rich import table as rich_table
from rich.bar import Bar as RichBar
from rich.cells import cell_len
from rich.console import Console, Group, RenderableType
from rich.text import Text

from ruledsl.english import printable
from ruledsl.lab.document import Bars, Block, Command, Document, Findings, Heading, Heat, Paragraph, Plot, Table

_WIDEST = 100
_WIDEST_BAR, _USEFUL_BAR, _NARROWEST_BAR = 40, 12, 6
_LINES_IN_A_HEADER = 3
_QUIET_SECONDS = 0.7


def _console(stderr: bool = False) -> Console:
    console = Console(stderr=stderr, markup=False, emoji=False, highlight=False)
    console.width = min(console.width, _WIDEST) if console.is_terminal else _WIDEST
    return console


def _text(text: str, style: str = "") -> Text:
    return Text(printable(text), style, overflow="fold")


def show(document: Document) -> None:
    console = _console()
    console.print(_text(document.title, "bold underline"))
    console.print(_text(document.subtitle, "dim"))
    previous: Block | None = None
    for block in document.blocks:
        if isinstance(block, Plot | Heat):
            continue
        if not isinstance(previous, Heading) and not (isinstance(previous, Command) and isinstance(block, Command)):
            console.print()
        _show_block(console, block)
        previous = block


def _show_block(console: Console, block: Block) -> None:
    match block:
        case Heading():
            console.print(_text(block.text, "bold"))
        case Paragraph():
            _indented(console, _text(block.text))
        case Findings():
            if block.title:
                console.print(_text(block.title, "bold cyan"))
            sentences = rich_table.Table.grid(padding=(0, 1))
            for sentence in block.sentences:
                sentences.add_row("-", _text(sentence, "" if block.title else "bold cyan"))
            _indented(console, sentences)
        case Table():
            rows = [
                [_text(cell, "bold yellow" if (n, column) in block.marked else "") for column, cell in enumerate(row)]
                for n, row in enumerate(block.rows)
            ]
            _indented(console, _grid(block.headers, rows))
        case Bars():
            _indented(console, _bars(console, block))
        case Command():
            console.print(_text(f"  {block.purpose}"))
            # A command must stay on one line, to be copied.
            console.print(_text(f"    {block.text}", "green"), soft_wrap=True)


def _indented(console: Console, content: RenderableType) -> None:
    """Without the spaces that rich leaves at the ends of lines, which wrap when a window is narrowed."""
    for segments in console.render_lines(content, console.options.update_width(max(console.width - 2, 1))):
        line = Text.assemble("  ", *((segment.text, segment.style or "") for segment in segments))
        line.rstrip()
        console.print(line, soft_wrap=True)


def _grid(
    headers: Sequence[str], rows: Sequence[Sequence[RenderableType]], widths: Sequence[int] = ()
) -> RenderableType:
    table = rich_table.Table(box=None, pad_edge=False, header_style="dim")
    for column, (header, width) in enumerate(zip_longest(headers, widths)):
        is_a_figure = column and header != "Verdict"
        table.add_column(_text(header), justify="right" if is_a_figure else "left", overflow="fold", max_width=width)
    for row in rows:
        table.add_row(*row)
    return table


def _narrowed(header: str, widest_cell: int) -> int:
    lines = wrap(header, max(widest_cell, len(header) // _LINES_IN_A_HEADER + 1), break_long_words=False)
    return max((widest_cell, *map(cell_len, lines)))


def _bars(console: Console, chart: Bars) -> RenderableType:
    """Where room is short the headers are wrapped, and then the last columns go into tables of their own."""
    columns = list(zip(chart.headers, *((bar.label, *bar.cells) for bar in chart.bars), strict=True))
    widths = [max(map(cell_len, column)) for column in columns]

    def room(places: Sequence[int]) -> int:
        return console.width - 2 - sum(widths[place] + 2 for place in (0, *places))

    if room(range(1, len(columns))) < _USEFUL_BAR:
        widths = [_narrowed(header, max(map(cell_len, cells))) for header, *cells in columns]
    tables: list[list[int]] = [[1]]
    for place in range(2, len(columns)):
        if room([*tables[-1], place]) < _NARROWEST_BAR * (len(tables) == 1):
            tables.append([])
        tables[-1].append(place)
    width = max(_NARROWEST_BAR, min(_WIDEST_BAR, room(tables[0])))
    longest = max(bar.share for bar in chart.bars) or 1

    def drawn(share: float) -> RenderableType:
        if console.options.ascii_only:
            return Text(("#" * round(width * share / longest)).ljust(width, "."))
        return RichBar(longest, 0, share, width=width, color="cyan")

    def table(places: list[int], has_bars: bool) -> RenderableType:
        headers, sizes = [chart.headers[n] for n in (0, *places)], [widths[n] for n in (0, *places)]
        rows = [
            [_text(bar.label), *[drawn(bar.share)] * has_bars, *(_text(bar.cells[n - 1]) for n in places)]
            for bar in chart.bars
        ]
        if has_bars:
            headers.insert(1, "")
            sizes.insert(1, width)
        return _grid(headers, rows, sizes)

    return Group(table(tables[0], True), *(part for places in tables[1:] for part in ("", table(places, False))))


@contextmanager
def progress(total: int | None, unit: str, advice: str = "") -> Iterator[Callable[[int], None]]:
    """Gives a function to call with the count so far. A short job shows nothing; a long one gets the advice."""
    console, began = _console(stderr=True), monotonic()
    count = rich_progress.TextColumn("{task.completed:,} " + (f"of {total:,} " if total else "") + unit)
    clock = rich_progress.TimeRemainingColumn() if total else rich_progress.TimeElapsedColumn()
    hint = rich_progress.TextColumn("left (Ctrl-C to stop)" if total else "")
    # No thread may refresh it, since worker processes are forked.
    bar = rich_progress.Progress(
        *(rich_progress.BarColumn(16), count, clock, hint), console=console, auto_refresh=False, transient=True
    )
    task, last_drawn = bar.add_task("", total=total), began + _QUIET_SECONDS

    def update(done: int) -> None:
        nonlocal advice, last_drawn
        now = monotonic()
        bar.update(task, completed=done)
        if now < last_drawn + 0.1:
            return
        last_drawn = now
        if advice and total and (now - began) * total / done > 3:
            console.print(_text(advice, "dim"), soft_wrap=True)
            advice = ""
        if console.is_interactive:
            bar.start()
            bar.refresh()

    try:
        yield update
    finally:
        if console.is_interactive:
            bar.stop()
