"""A cache for what takes more to work out than its key, which `functools.lru_cache` cannot be given."""

from collections.abc import Hashable
from typing import TypeVar

_Value = TypeVar("_Value")
_MOST_KEPT = 2048


class Memo(dict[Hashable, _Value]):
    def keep(self, key: Hashable, value: _Value) -> _Value:
        if len(self) >= _MOST_KEPT:
            self.clear()
        self[key] = value
        return value
