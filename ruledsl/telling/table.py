"""Draws the table for one seat. How to draw each thing is settled once, and most are as they were last time."""

from collections.abc import Callable, Sequence
from functools import lru_cache, partial

from attrs import define, field

from ruledsl import views
from ruledsl.engine.memo import Memo
from ruledsl.engine.memory import Memory
from ruledsl.ir.program import Holding, Slot
from ruledsl.knowledge.ledger import Ledger
from ruledsl.knowledge.viewpoint import Glimpse, Viewpoint
from ruledsl.telling import counters
from ruledsl.telling.displays import Shown
from ruledsl.telling.wording import REMEMBERED, Wording
from ruledsl.types import Holder, Kind

_DrawCounter = Callable[[Ledger], views.Counter | None]
_DrawPile = Callable[[Memory], views.Pile]
_Drawn = tuple[tuple[views.Counter, ...], tuple[views.Pile, ...]]
# For each counter and pile, of which a large table has hundreds.
_VALUES_REMEMBERED = 128


@define
class _Area:
    """How to draw what the table, a player or a team has."""

    counters: list[_DrawCounter] = field(factory=list)
    piles: list[_DrawPile] = field(factory=list)
    # The slots of its plain counters, and the piles of which the seat sees only the size.
    slots: list[int] = field(factory=list)
    closed: list[int] = field(factory=list)
    # If it has only those: a player as last drawn, by what was seen of them.
    remembered: Memo[views.Player] | None = None

    def drawn(self, memory: Memory) -> _Drawn:
        ledger, held, piles = memory.knowledge, [], []
        for draw_counter in self.counters:
            if (counter := draw_counter(ledger)) is not None:
                held.append(counter)
        for draw_pile in self.piles:
            piles.append(draw_pile(memory))
        return tuple(held), tuple(piles)


class Table:
    def __init__(self, viewpoint: Viewpoint, words: Wording) -> None:
        self._viewpoint, self._words, self._program = viewpoint, words, words.program
        self._counter = lru_cache(REMEMBERED)(partial(counters.counter, words))
        self._keyed = lru_cache(REMEMBERED)(partial(counters.keyed, words))
        self._middle = self._area(Holder.TABLE, 0)
        self._seats = [self._area(Holder.PLAYER, seat) for seat in range(words.program.seats)]
        self._teams = [self._area(Holder.TEAM, team) for team in range(words.program.teams)]

    def middle(self, memory: Memory, shown: Sequence[Shown]) -> views.Area:
        held, piles = self._middle.drawn(memory)
        return views.Area(held + self._displayed(shown, None) if shown else held, piles)

    def players(self, memory: Memory, shown: Sequence[Shown], is_just_scored: bool) -> tuple[views.Player, ...]:
        program, slots, ledger, players = self._program, memory.slots, memory.knowledge, []
        is_scored = is_just_scored or slots[Slot.ROUND] > 1 or slots[Slot.FINISHED]
        for seat, area in enumerate(self._seats):
            score = slots[program.scores + seat] if is_scored else None
            if (remembered := area.remembered) is None or shown or ledger.shown:
                players.append(self._player(memory, shown, seat, score))
                continue
            seen = (score, slots[program.eliminated + seat], *self._viewpoint.glance(ledger, area.slots, area.closed))
            players.append(remembered.get(seen) or remembered.keep(seen, self._player(memory, shown, seat, score)))
        return tuple(players)

    def _player(self, memory: Memory, shown: Sequence[Shown], seat: int, score: int | None) -> views.Player:
        program, (held, piles) = self._program, self._seats[seat].drawn(memory)
        return views.Player(
            held + self._displayed(shown, seat) if shown else held,
            piles,
            seat + 1,
            self._words.names[seat],
            seat % program.teams + 1 if program.teams else None,
            bool(memory.slots[program.eliminated + seat]),
            None if score is None else self._words.one(program.score_type, score),
        )

    def teams(self, memory: Memory) -> tuple[views.Team, ...]:
        if not (count := len(self._teams)):
            return ()
        teams = [
            views.Team(*area.drawn(memory), tuple(range(number + 1, self._program.seats + 1, count)))
            for number, area in enumerate(self._teams)
        ]
        return tuple(teams) if any(team.counters or team.piles for team in teams) else ()

    def _displayed(self, shown: Sequence[Shown], seat: int | None) -> tuple[views.Counter, ...]:
        """Only what the seat knows the whole of."""
        own = (each for each in shown if each.seat == seat and self._viewpoint.knows(each.audience))
        return tuple(
            self._counter(display.label, display.type, tuple(map(Glimpse, known)))
            for display, _, _, fact in own
            if (known := self._viewpoint.value(display.type, fact)) is not None and None not in known
        )

    # How to draw each thing

    def _area(self, holder: Holder, owner: int) -> _Area:
        area = _Area()
        for holding in self._program.holdings:
            if holding.holder is not holder or holding.quiet:
                continue
            if holding.is_pile:
                place = holding.first + owner
                group = self._program.lists[place] if holding.is_list else (place,)
                across = (holding.across or len(group)) if len(group) > 1 else 0
                area.piles += [self._pile(holding, number, across) for number in group]
                area.closed += filter(self._viewpoint.sees_nothing_of, group)
            elif holding.keys:
                area.counters.append(partial(self._keyed_counter, holding, owner))
            elif holding.type.kind in (Kind.LIST, Kind.CARD):
                area.counters.append(partial(self._any_counter, holding, owner))
            else:
                area.counters.append(self._plain_counter(holding, holding.first + owner))
                area.slots.append(holding.first + owner)
        if (len(area.slots), len(area.closed)) == (len(area.counters), len(area.piles)):
            area.remembered = Memo()
        return area

    def _keyed_counter(self, holding: Holding, owner: int, ledger: Ledger) -> views.Counter | None:
        viewpoint, keys = self._viewpoint, len(holding.keys)
        cells = tuple(viewpoint.counter(ledger, holding, owner * keys + key) for key in range(keys))
        return self._keyed(holding, cells) if any(viewpoint.is_on_the_table(holding, cell) for cell in cells) else None

    def _any_counter(self, holding: Holding, owner: int, ledger: Ledger) -> views.Counter | None:
        return self._holding(holding, self._viewpoint.counter(ledger, holding, owner))

    def _plain_counter(self, holding: Holding, slot: int) -> _DrawCounter:
        number = self._viewpoint.number
        drawn = lru_cache(_VALUES_REMEMBERED)(lambda value: self._holding(holding, (Glimpse(value),)))
        return lambda ledger: drawn(number(ledger, slot))

    def _holding(self, holding: Holding, contents: tuple[Glimpse, ...] | None) -> views.Counter | None:
        is_there = self._viewpoint.is_on_the_table(holding, contents)
        return self._counter(holding.name, holding.type, contents) if is_there else None

    def _pile(self, holding: Holding, number: int, across: int) -> _DrawPile:
        viewpoint, face, pile = self._viewpoint, self._words.face, self._program.piles[number]
        name, label, visibility = holding.name, self._words.place(number)[1], pile.visibility.value
        may_have_spots = viewpoint.may_have_spots(number)

        def in_full(memory: Memory) -> views.Pile:
            ledger, size = memory.knowledge, len(memory.lists[number])
            cards = tuple(map(face, viewpoint.pile(ledger, number)))
            cleared = () if size else tuple(map(face, viewpoint.cleared(number, memory.events)))
            spots = tuple(map(self._spot, viewpoint.layout(ledger, number))) if may_have_spots else ()
            in_a_row = (pile.across or size) if pile.is_laid_out else 0
            return views.Pile(name, label, size, cards, visibility, across, cleared, spots, in_a_row)

        if not viewpoint.sees_nothing_of(number):
            return in_full
        of_size = lru_cache(_VALUES_REMEMBERED)(lambda size: views.Pile(name, label, size, (), visibility, across))
        return lambda memory: in_full(memory) if memory.knowledge.shown else of_size(len(memory.lists[number]))

    def _spot(self, glimpse: Glimpse) -> views.Spot:
        face = None if glimpse.value is None else self._words.face(glimpse.value)
        return views.Spot(face, counters.marks(self._words, glimpse), glimpse.is_face_up)
