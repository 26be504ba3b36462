"""Keeps machine code between runs. Whatever is wrong with a file or its folder only means compiling again.

A file is named by the digest of its key. It starts with a digest of that name and its code, so a torn file, or one that
was written for another key, is never run.
"""

import os
from contextlib import suppress
from hashlib import sha256
from pathlib import Path

from ruledsl.folders import cache_folder

MOST_BYTES = 64_000_000
_DIGEST_BYTES = sha256().digest_size
_SUFFIX = ".ruledsl-code"


def read(key: str) -> bytes | None:
    if (path := _path(key)) is None:
        return None
    try:
        data = path.read_bytes()
    except OSError:
        return None
    if data != _sealed(path, code := data[_DIGEST_BYTES:]):
        return None
    with suppress(OSError):
        os.utime(path)
    return code


def write(key: str, code: bytes) -> None:
    if (path := _path(key)) is None:
        return
    # Several processes may compile one game at once, so each writes a file of its own and then renames it.
    own = path.with_stem(os.urandom(8).hex())
    with suppress(OSError):
        for folder in (path.parent.parent, path.parent):
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        try:
            own.write_bytes(_sealed(path, code))
            own.replace(path)
        finally:
            own.unlink(missing_ok=True)
        _drop_the_longest_unused(path.parent)


def _path(key: str) -> Path | None:
    name = sha256(key.encode()).hexdigest() + _SUFFIX
    if chosen := os.environ.get("RULEDSL_CODE_CACHE"):
        return Path(chosen, name)
    folder = cache_folder()
    return folder and folder / "code" / name


def _sealed(path: Path, code: bytes) -> bytes:
    return sha256(path.name.encode() + code).digest() + code


def _drop_the_longest_unused(folder: Path) -> None:
    files, total = {path: path.stat() for path in folder.glob(f"*{_SUFFIX}")}, 0
    for path in sorted(files, key=lambda path: files[path].st_mtime_ns, reverse=True):
        total += files[path].st_size
        if total > MOST_BYTES:
            path.unlink(missing_ok=True)
