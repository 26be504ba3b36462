"""Where ruledsl keeps what it could work out again."""

from pathlib import Path

import platformdirs


def cache_folder() -> Path | None:
    # For a user with no home, some versions of platformdirs raise and others give a path that starts with "~".
    try:
        folder = Path(platformdirs.user_cache_dir("ruledsl", appauthor=False))
    except RuntimeError:
        return None
    return folder if folder.is_absolute() else None
