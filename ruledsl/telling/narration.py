"""Turns what a seat has witnessed into events: data, and a sentence drawn from the same data."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import lru_cache, partial
from itertools import chain, starmap
from typing import Any

from ruledsl.ir.program import Happening
from ruledsl.knowledge import events
from ruledsl.knowledge.viewpoint import Heard, SeenMove, Sighting, Viewpoint
from ruledsl.telling import sentences
from ruledsl.telling.sentences import only
from ruledsl.telling.wording import REMEMBERED, Wording, plain
from ruledsl.types import Kind
from ruledsl.views import Event

# Which of a happening's values is the player that it is about, and which is its `values`.
_ROLES: dict[Happening, tuple[int | None, int | None]] = {
    Happening.SAY: (None, None),
    Happening.COUNTER: (0, 1),
    Happening.MARK: (None, 3),
    Happening.FACING: (None, 3),
    Happening.PAY: (None, 2),
    Happening.ROLL: (0, 3),
    Happening.SHUFFLE: (None, None),
    Happening.SWAP: (None, None),
    Happening.SHOW: (None, 1),
    Happening.CHOICE: (0, 1),
    Happening.PRIZES: (None, 0),
    Happening.FOUL: (0, 1),
    Happening.RACE: (0, 1),
    Happening.LATE: (0, 1),
    Happening.REVERSE: (None, None),
    Happening.ELIMINATE: (0, None),
    Happening.BRING_BACK: (0, None),
    Happening.TURN: (0, None),
    Happening.ROUND: (1, 0),
    Happening.SCORE: (0, 1),
}
_NEVER_QUIET = (Happening.SAY, Happening.SHOW, Happening.TURN, Happening.FOUL, Happening.RACE, Happening.LATE)
_MOVEMENTS = (Happening.PAY, Happening.SWAP)


class Narrator:
    """Most of what happens in a game has happened before, so it remembers how it told it."""

    def __init__(self, viewpoint: Viewpoint, words: Wording) -> None:
        self._viewpoint, self._lines = viewpoint, words.program.lines
        # Events are kept by what was seen, so that getting the same object again gives nothing away.
        self._event = lru_cache(REMEMBERED)(partial(_event, words))
        self._told = lru_cache(REMEMBERED)(self._tell)

    def narrate(self, happened: Iterable[events.Event]) -> tuple[Event, ...]:
        aloud = [event for event in happened if not event.is_quiet or self._is_always_told(event)]
        return tuple(chain.from_iterable(map(self._told, self._viewpoint.episodes(aloud))))

    def movements(self, happened: Iterable[events.Event]) -> tuple[Event, ...]:
        """The cards and payments that were seen to change places, whether or not that was told."""
        viewpoint, lines = self._viewpoint, self._lines
        moved = (each for each in happened if isinstance(each, events.Moved) or lines[each.line].kind in _MOVEMENTS)
        seen = (viewpoint.sightings(episode, compared=False) for episode in viewpoint.episodes(moved))
        return tuple(starmap(self._event, chain.from_iterable(seen)))

    def _tell(self, episode: tuple[events.Event, ...]) -> list[Event]:
        return [event for event in starmap(self._event, self._viewpoint.sightings(episode)) if event.text]

    def _is_always_told(self, event: events.Event) -> bool:
        return isinstance(event, events.Noted) and self._lines[event.line].kind in _NEVER_QUIET


def _event(words: Wording, sighting: Sighting, is_private: bool) -> Event:
    if isinstance(sighting, SeenMove):
        kind, (seat, parts) = "move", sentences.of_move(words, sighting)
        data: dict[str, Any] = {
            "seat": None if seat is None else seat + 1,
            "cards": tuple(None if design is None else words.face(design) for design in sighting.cards),
            "source": words.place(sighting.source),
            "target": words.place(sighting.target),
        }
    else:
        kind, parts, data = (
            sighting.line.kind.name.lower(),
            sentences.of_happening(words, sighting),
            _data(words, sighting),
        )
    pieces = words.sentence(*parts)
    return Event(kind, plain(pieces), private=is_private, pieces=tuple(pieces), **data)


def _data(words: Wording, heard: Heard) -> dict[str, Any]:
    line, values = heard
    who, what = _ROLES[line.kind]
    chosen = (
        range(len(values)) if line.kind is Happening.SAY else [what] if what is not None and what < len(values) else []
    )
    pairs = [(line.types[index].item or line.types[index], value) for index in chosen for value in values[index] or ()]
    data: dict[str, Any] = {"values": tuple(words.value(*pair) for pair in pairs)}
    data["cards"] = tuple(words.value(*pair) for pair in pairs if pair[0].kind is Kind.CARD and pair[1] != -1)
    if line.kind in (Happening.MARK, Happening.FACING):
        data["cards"] = (words.value(line.types[0], only(values[0])),)
        data["spot"] = only(values[2]) or 0
    if line.kind is Happening.ROLL and pairs:
        data["dice"] = words.dice(pairs[0][0], values[3])
    places = _places(words, heard)
    data["source"], data["target"] = (None, None, *places)[-2:]
    if line.kind is Happening.SHOW:
        data["source"], data["target"] = data["target"], None
    owners = [place[0] for place in places if place and place[0]]
    is_a_counter = line.kind is Happening.COUNTER
    data["seat"] = (
        next(iter(owners), None) if who is None or is_a_counter else words.value(line.types[who], only(values[who]))
    )
    return data


def _places(words: Wording, heard: Heard) -> Sequence[tuple[int | None, str] | None]:
    """The counters that it is about, or else the piles."""
    line, values = heard
    if line.holdings and line.types[0].kind not in (Kind.PILE, Kind.CARD):
        owners = values[1:2] if line.kind is Happening.ROLL else values
        return [
            None if not holding or only(owner) is None else words.counter_place(holding, only(owner) or 0)
            for holding, owner in zip(line.holdings, owners, strict=False)
        ]
    piles = (only(v) for t, v in zip(line.types, values, strict=True) if (t.item or t).kind is Kind.PILE)
    return [] if line.kind is Happening.SAY else [words.place(pile) for pile in piles if pile is not None and pile >= 0]
