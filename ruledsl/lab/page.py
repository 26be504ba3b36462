"""Writes a document as one HTML page that needs no other file, and runs no script."""

import html
import re

from ruledsl.english import printable
from ruledsl.lab import charts
from ruledsl.lab.document import Bars, Block, Command, Document, Findings, Heading, Heat, Paragraph, Plot, Table

_STYLE = """
body { font: 16px/1.5 system-ui, sans-serif; color: #222; background: #fff; max-width: 54rem; margin: 2rem auto;
       padding: 0 1rem; overflow-wrap: break-word }
h1 { margin-bottom: 0; line-height: 1.2 }
h2 { font-size: 1.2rem; margin: 2.2rem 0 .5rem }
.subtitle, th { color: #595959 }
.findings { background: #eef6fb; border-left: 4px solid #0072b2; padding: .6rem 1rem; margin: 1rem 0 }
.findings h2, .findings ul { margin: .2rem 0 }
.findings ul { padding-left: 1.2rem }
.wide { overflow-x: auto; margin: .8rem 0 }
svg { width: 100%; min-width: 32rem; height: auto }
table { border-collapse: collapse; width: 100%; font-variant-numeric: tabular-nums }
th, td { padding: .25rem .6rem; border-bottom: 1px solid #e4e4e4; text-align: right }
td { white-space: nowrap }
th { vertical-align: bottom }
th:first-child, td:first-child { text-align: left; white-space: pre-wrap; min-width: 4.5rem }
mark { background: #ffe9b3; font-weight: 600; padding: 0 .3rem }
pre { background: #f4f4f4; padding: .6rem; white-space: pre-wrap; margin-top: -.6rem; user-select: all }
"""


def _escaped(text: str) -> str:
    return html.escape(printable(text))


def _sentence(text: str) -> str:
    return re.sub(r"`([^`]+)`", r"<code>\1</code>", _escaped(text))


def render(document: Document) -> str:
    title = _escaped(document.title)
    lines = [
        '<!doctype html>\n<html lang="en">\n<head>\n<meta charset="utf-8">',
        '<meta name="viewport" content="width=device-width, initial-scale=1">',
        """<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">""",
        f"<title>{title}</title>\n<style>{_STYLE}</style>\n</head>\n<body>",
        f'<h1>{title}</h1>\n<p class="subtitle">{_escaped(document.subtitle)}</p>',
        *map(_block, document.blocks),
        "</body>\n</html>\n",
    ]
    return "\n".join(lines)


def _block(block: Block) -> str:
    match block:
        case Heading():
            return f"<h2>{_escaped(block.text)}</h2>"
        case Paragraph():
            return f"<p>{_escaped(block.text)}</p>"
        case Findings():
            title = f"<h2>{_escaped(block.title)}</h2>" if block.title else ""
            items = "".join(f"<li>{_sentence(sentence)}</li>" for sentence in block.sentences)
            return f'<section class="findings">{title}<ul>{items}</ul></section>'
        case Table():
            return _table(block)
        case Bars():
            figures = _table(
                block.in_full or Table(block.headers, tuple((bar.label, *bar.cells) for bar in block.bars))
            )
            if block.is_histogram:
                figures = f"<details><summary>As a table</summary>{figures}</details>"
            return _chart(block.plot or block, f"{block.headers[1]}, by {block.headers[0].lower()}") + figures
        case Plot():
            return _chart(block, block.axis)
        case Heat():
            return _chart(block, block.meaning)
        case Command():
            return f"<p>{_escaped(block.purpose)}</p><pre>{_escaped(block.text)}</pre>"


def _chart(chart: Bars | Plot | Heat, description: str) -> str:
    return f'<div class="wide" role="img" aria-label="Chart: {_escaped(description)}">{charts.svg(chart)}</div>'


def _table(table: Table) -> str:
    def cell(row: int, column: int) -> str:
        text = _escaped(table.rows[row][column])
        return f"<td><mark>{text}</mark></td>" if (row, column) in table.marked else f"<td>{text}</td>"

    head = "".join(f"<th>{_escaped(header)}</th>" for header in table.headers)
    rows = ("".join(cell(row, column) for column in range(len(table.headers))) for row in range(len(table.rows)))
    return f'<div class="wide"><table><tr>{head}</tr>{"".join(f"<tr>{row}</tr>" for row in rows)}</table></div>'
