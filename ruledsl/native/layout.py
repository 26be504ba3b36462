"""Where things are in the one block of memory that compiled code works on, counted in 64-bit words."""

from attrs import define, field

from ruledsl import limits
from ruledsl.engine.bulk import sums_of
from ruledsl.native.expansion import Expansion

# Lists are copied this many items at a time, so each has that much room to spare.
CHUNK = 16
# The words in a line of the processor's cache. Each part of the memory is a whole number of these.
LINE = 8
GAMES_IN_A_CALL = 8192
# A call starts no more games once it has done this many steps, which gives Python's other threads a turn.
STEPS_IN_A_CALL = 100_000_000
# A power of two. A lap is a turn, a choice, a pass of a loop or a test of an answer.
LAPS_BETWEEN_SIGNAL_CHECKS = 128
COLUMNS = ("endings", "turns", "decisions", "first_players")
SEAT_COLUMNS = ("scores", "won")


@define
class Layout:
    """The slots come first, then the size of each list. A game starts as a copy of the `saved` ones."""

    expansion: Expansion
    sizes: int = field(init=False)
    saved_slots: int = field(init=False)
    saved_sizes: int = field(init=False)
    # How many lists are not empty at the start, then for each: its number, its size and its items.
    saved_lists: int = field(init=False)
    laps: int = field(init=False)
    # The address of `PyErr_CheckSignals`, or 0.
    check_signals: int = field(init=False)
    outputs: dict[str, int] = field(init=False)
    # How many words each game has in each output that is not a sum.
    widths: dict[str, int] = field(init=False)
    items: int = field(init=False)
    stride: int = field(init=False)
    words: int = 0

    def __attrs_post_init__(self) -> None:
        program, original = self.expansion.program, self.expansion.original
        # An odd number of cache lines between lists keeps their first items from competing for one.
        self.stride = ((max(limits.LIST_LENGTH, *map(len, program.lists)) + 2 * CHUNK) // LINE | 1) * LINE
        self._take(program.slot_count)
        self.sizes = self._take(len(program.lists))
        self.saved_slots, self.saved_sizes = self._take(self.expansion.lasting_slots), self._take(len(original.lists))
        self.laps, self.check_signals = self._take(1), self._take(1)
        self.widths = dict.fromkeys(COLUMNS, 1) | dict.fromkeys(SEAT_COLUMNS, program.seats)
        self.widths["reported"] = sum(map(len, program.reported))
        self.outputs = {name: self._take(GAMES_IN_A_CALL * width) for name, width in self.widths.items()}
        self.outputs |= {name: self._take(size) for name, size in sums_of(program).items()}
        self.items = self._take(len(program.lists) * self.stride)
        self.saved_lists = self._take(len(original.lists) * self.stride)

    def _take(self, words: int) -> int:
        first, self.words = self.words, self.words + (words + LINE - 1) // LINE * LINE
        return first
