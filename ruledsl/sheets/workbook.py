"""Reads an xlsx or ods file from standard input, and writes its tabs as JSON.

It is a program of its own, because one cell in the far corner of a tab makes calamine ask for more memory than there
is, which ends the process.
"""

import datetime
import io
import json
import re
import sys
import zipfile

TOO_LARGE = 3
NOT_WORKED_OUT = "#FORMULA!"
_BYTES_FOR_A_CELL = 10
_MEMORY = 1 << 29
# Calamine reads as blank both a formula that failed and one that no spreadsheet has worked out yet.
_FAILED = re.compile(rb'(<c [^<>]*)\bt="e"')
_UNWORKED = re.compile(rb'<c (r="\w+")(?![^<>]*t="str")[^<>]*><f[^<>]*>[^<]*</f>(?:<v ?/>|<v></v>)?</c>')


def _with_formulas_showing(packed: zipfile.ZipFile) -> io.BytesIO:
    with zipfile.ZipFile(copy := io.BytesIO(), "w") as unpacked:
        for name in packed.namelist():
            part = packed.read(name)
            if name.startswith("xl/worksheets/"):
                part = _FAILED.sub(rb'\1t="str"', part)
                part = _UNWORKED.sub(rb'<c \1 t="str"><v>%b</v></c>' % NOT_WORKED_OUT.encode(), part)
            unpacked.writestr(name, part)
    copy.seek(0)
    return copy


def _text(cell: object) -> str:
    if isinstance(cell, bool):
        return "yes" if cell else "no"
    if isinstance(cell, float):
        # As many figures as a spreadsheet shows, so that a sum which looks whole is whole.
        return f"{cell:.15g}"
    return cell.isoformat() if isinstance(cell, datetime.date) else str(cell)


def _tabs(packed: zipfile.ZipFile, room: int) -> dict[str, list[list[str]]]:
    from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

    book, tabs = CalamineWorkbook.from_filelike(_with_formulas_showing(packed)), {}
    # Calamine refuses to look for merged cells in ods.
    is_xlsx = "mimetype" not in packed.namelist()
    for about in book.sheets_metadata:
        if about.typ == SheetTypeEnum.WorkSheet and about.visible == SheetVisibleEnum.Visible:
            tab = book.get_sheet_by_name(about.name, load_merged_cells=is_xlsx)
            last_row, last_column = tab.end or (0, 0)
            if (room := room - (last_row + 1) * (last_column + 1) * _BYTES_FOR_A_CELL) < 0:
                raise MemoryError
            rows = tabs[about.name] = [[_text(cell) for cell in row] for row in tab.to_python(skip_empty_area=False)]
            # A cell that is merged down a column belongs to each of its rows.
            for (top, left), (bottom, _) in (is_xlsx and tab.merged_cell_ranges) or ():
                for row in rows[top + 1 : bottom + 1]:
                    row[left : left + 1] = rows[top][left : left + 1]
    return tabs


def _main(most_unpacked: int) -> int:
    if sys.platform == "linux":
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        resource.setrlimit(resource.RLIMIT_AS, (_MEMORY, _MEMORY))
    from python_calamine import CalamineError

    try:
        packed = zipfile.ZipFile(io.BytesIO(sys.stdin.buffer.read()))
        if sum(member.file_size for member in packed.infolist()) > most_unpacked:
            return TOO_LARGE
        tabs = _tabs(packed, most_unpacked)
    except MemoryError:
        return TOO_LARGE
    except CalamineError as error:
        return TOO_LARGE if "limit" in str(error) else 1
    if sum(len(cell) + 1 for rows in tabs.values() for row in rows for cell in row) > most_unpacked:
        return TOO_LARGE
    json.dump(tabs, sys.stdout)
    return 0


if __name__ == "__main__":
    sys.exit(_main(int(sys.argv[1])))
