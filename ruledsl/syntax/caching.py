"""Keeps Lark's table in the user's cache folder, because building it takes longer than checking a game.

Lark writes its cache in place and trusts whatever it can unpickle. So each process writes a file of its own, and then
a seal that gives the file's name and checksum. Only a file that matches its seal is read.
"""

import os
import sys
import zlib
from contextlib import suppress
from pathlib import Path
from typing import Any

import lark

from ruledsl.folders import cache_folder


def cached_lark(grammar: str, **options: Any) -> lark.Lark:
    folder = cache_folder()
    # Lark cannot take a path that is not Unicode.
    if folder is None or not str(folder).isprintable():
        return lark.Lark(grammar, **options)
    key = _checksum(repr((grammar, options, lark.__version__, sys.version_info[:2])).encode())
    seal = folder / f"grammar-{key}.seal"
    if sealed := _sealed(seal):
        return lark.Lark(grammar, cache=str(sealed), **options)
    own = folder / f"{seal.stem}-{os.urandom(8).hex()}.pickle"
    with suppress(OSError):
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    parser = lark.Lark(grammar, cache=str(own), **options)
    with suppress(OSError):
        checksum = _checksum(own.read_bytes())
        for other in set(folder.glob(f"{seal.stem}-*.pickle")) - {own}:
            other.unlink(missing_ok=True)
        seal.write_text(f"{own.name} {checksum}", encoding="ascii")
    return parser


def _sealed(seal: Path) -> Path | None:
    try:
        name, checksum = seal.read_text(encoding="ascii").split()
        path = seal.with_name(name)
        return path if _checksum(path.read_bytes()) == checksum else None
    except (OSError, ValueError):
        return None


def _checksum(data: bytes) -> str:
    return f"{zlib.crc32(data):08x}"
