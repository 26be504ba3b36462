"""A game as a tree of nodes that never change, with chance laid open and with all that each seat has been told."""

from __future__ import annotations

import hashlib
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence

from attrs import define, evolve, field, frozen

from ruledsl import limits, views
from ruledsl.agents.coding import Coding
from ruledsl.agents.stepping import Stepping
from ruledsl.api.state import State
from ruledsl.diagnostics import IllegalMove
from ruledsl.engine import steps
from ruledsl.ir import instructions as ir
from ruledsl.knowledge.events import Event
from ruledsl.telling import outcomes


@define(eq=False)
class _Entry:
    """The latest part of a game's past, which its branches share. Events are put into words only when wanted."""

    earlier: _Entry | None = field(repr=False)
    events: Sequence[Event]
    # What it adds to each seat's information state.
    texts: dict[int, str]


@define(eq=False)
class _Logged(State):
    """A `State` has only its latest call's events, and `Stepping` may make several calls for one action."""

    log: _Entry | None = None

    def _change(self, step: steps.Step | None, outcome: steps.Outcome = (), move: views.Move | None = None) -> None:
        super()._change(step, outcome, move)
        if self._memory.events:
            self.log = _Entry(self.log, self._memory.events, {})
        # A view shows piles that the latest call emptied, which would betray whether a hidden step came after it.
        self._memory.events = []

    def told(self, seat: int) -> str:
        texts, entry, narrator = [], self.log, self._reader(seat + 1).narrator
        while entry:
            if seat not in entry.texts:
                entry.texts[seat] = "".join(f"{event.text}\n" for event in narrator.narrate(entry.events))
            texts.append(entry.texts[seat])
            entry = entry.earlier
        return "".join(reversed(texts))


@frozen
class _Draw:
    """A chance event, taken one item at a time. An action is the number of a group of places that are alike."""

    # The places that are left in each group, and what the groups are called.
    groups: tuple[tuple[int, ...], ...]
    labels: tuple[str, ...]
    count: int
    puts_back: bool
    taken: tuple[int, ...] = ()

    @property
    def chances(self) -> list[tuple[int, float]]:
        total = sum(map(len, self.groups))
        return [(action, len(group) / total) for action, group in enumerate(self.groups) if group]

    def after(self, action: int) -> _Draw:
        groups, group = self.groups, self.groups[action]
        left = groups if self.puts_back else (*groups[:action], group[1:], *groups[action + 1 :])
        return evolve(self, groups=left, taken=(*self.taken, group[0]))

    def outcome(self) -> tuple[int, ...] | None:
        """All the places, as soon as the rest are certain."""
        left, wanted = [group for group in self.groups if group], self.count - len(self.taken)
        if not wanted:
            return self.taken
        if len(left) > 1:
            return None
        return self.taken + (left[0][:1] * wanted if self.puts_back else left[0])


@define(eq=False)
class Node:
    """A choice, one item of a chance event if it has a `draw`, or the end. Seats are numbered from 0."""

    stepping: Stepping
    draw: _Draw | None = None
    _views: dict[int, str] = field(factory=dict)

    @classmethod
    def root(cls, coding: Coding) -> Node:
        game, repeat = coding.game, "The same actions and chance outcomes repeat it."
        return _settled(Stepping(coding, _Logged.begin(game.edition.watched, 0, game._seat_names(()), True, repeat)))

    @property
    def seat(self) -> int | None:
        return self.stepping.picking.seat if self.stepping.picking else None

    @property
    def legal(self) -> list[int]:
        if self.draw:
            return [action for action, _ in self.draw.chances]
        return self.stepping.legal if self.stepping.picking else []

    def child(self, action: int) -> Node:
        if action not in self.legal:
            raise IllegalMove(f"Action {action} is not legal here. These are: {self.legal}.")
        if self.draw:
            if (places := (draw := self.draw.after(action)).outcome()) is None:
                return Node(self.stepping, draw, self._views)
            _take(stepping := self.stepping.clone(), places)
            return _settled(stepping)
        stepping, seat = self.stepping.clone(), self.seat
        state = stepping.state
        assert seat is not None and isinstance(state, _Logged)
        # A view can show what no event told, so perfect recall needs the earlier ones. A digest keeps them short.
        seen = hashlib.blake2b(self.view(seat).encode(), digest_size=12).hexdigest()
        state.log = _Entry(state.log, (), {seat: f"> {action} {stepping.coding.actions.labels[action]} [{seen}]\n"})
        stepping.step(action)
        return _settled(stepping)

    def view(self, seat: int) -> str:
        if seat not in self._views:
            lines = list(_lines(self.stepping.state.view(seat + 1)))
            if (picking := self.stepping.picking) and picking.seat == seat:
                lines.append(f"picked {[picking.actions[position] for position in picking.taken]}, legal {self.legal}")
            self._views[seat] = "\n".join(lines)
        return self._views[seat]

    def information(self, seat: int) -> str:
        assert isinstance(self.stepping.state, _Logged)
        return self.stepping.state.told(seat) + self.view(seat)


def most_outcomes(coding: Coding) -> int:
    """No chance node has an action as high as this."""
    program, most = coding.game.edition.program, 0
    for block in program.blocks:
        match block.exit:
            case ir.Roll(die=die):
                most = max(most, len(set(program.dice[die][1])))
            case ir.Shuffle():
                most = max(most, len(program.card_homes))
            case ir.Pick() | ir.Race():
                most = max(most, limits.LIST_LENGTH)
    return most


def distinct(labels: Sequence[str]) -> tuple[str, ...]:
    """Labels that are the same get their numbers after them."""
    counts = Counter(labels)
    return tuple(f"{label} ({number})" if counts[label] > 1 else label for number, label in enumerate(labels))


def _settled(stepping: Stepping) -> Node:
    """Goes past rests, and past chance that can go only one way."""
    state = stepping.state
    while not (stepping.picking or isinstance(step := state._step, steps.End)):
        if isinstance(step, steps.Rest):
            state.advance()
            stepping.settle()
        elif (places := (draw := _draw(stepping)).outcome()) is None:
            return Node(stepping, draw)
        else:
            _take(stepping, places)
    return Node(stepping)


def _draw(stepping: Stepping) -> _Draw:
    state = stepping.state
    step, memory = state._step, state._memory
    if isinstance(step, steps.Race):
        labels = [f"race: {state.names[step.seat_of(entry)]}" for entry in stepping.entries]
        return _grouped(stepping.entries, labels, len(labels), puts_back=False)
    assert isinstance(step, steps.Chance)
    labels = [f"{step.kind.value}: {item}" for item in outcomes._items(memory, step, state._reader(None).words)]
    if step.kind is not steps.Luck.SHUFFLE:
        return _grouped(step.items, labels, step.count, puts_back=True)
    # A card that the rules are keeping track of differs from its twins.
    designs, held = state._program.card_designs, state._interpreter.positions.held(memory)
    keys = [(designs[card], card if card in held else -1) for card in step.items]
    return _grouped(keys, labels, step.count, puts_back=False)


def _grouped(keys: Iterable[Hashable], labels: Sequence[str], count: int, puts_back: bool) -> _Draw:
    groups = defaultdict(list)
    for place, key in enumerate(keys):
        groups[key].append(place)
    names = distinct([labels[group[0]] for group in groups.values()])
    return _Draw(tuple(map(tuple, groups.values())), names, count, puts_back)


def _take(stepping: Stepping, places: tuple[int, ...]) -> None:
    if isinstance(step := stepping.state._step, steps.Chance):
        # A shuffle is drawn from the top, as it will be dealt, but a pile is listed from the bottom.
        stepping.state.redo(views.Move(step.kind.value, places[::-1] if step.kind is steps.Luck.SHUFFLE else places))
        stepping.settle()
    else:
        stepping.arrive([stepping.entries[place] for place in places])


def _lines(view: views.View) -> Iterator[str]:
    yield f"seat {view.seat}, round {view.round}, dealer {view.dealer}, turn {view.turn}"
    yield f"table: {_area(view.table)}"
    for team in view.teams:
        yield f"team {team.seats}: {_area(team)}"
    for player in view.players:
        score = f", score {player.score}" if player.score else ""
        yield f"{player.name}{', out' * player.eliminated}{score}: {_area(player)}"
    if view.decision:
        yield f"{view.decision.prompt} {_options(view.decision.options)}"
    if view.race:
        yield f"race {view.race.cry} among {view.race.entrants}: {_options(view.race.prizes)}"


def _area(area: views.Area) -> str:
    return "; ".join((*map(_counter, area.counters), *map(_pile, area.piles)))


def _counter(counter: views.Counter) -> str:
    entries = f" ({', '.join(map(_counter, counter.entries))})" if counter.entries else ""
    return f"{counter.name} {counter.text}{entries}"


def _pile(pile: views.Pile) -> str:
    cards = [_spot(spot) for spot in pile.spots] or [card.name for card in pile.cards]
    return f"{pile.label} {pile.size}" + (f" ({', '.join(cards)})" if cards else "")


def _spot(spot: views.Spot) -> str:
    return " ".join((str(spot.card or "?"), "up" if spot.face_up else "down", *map(_counter, spot.counters)))


def _options(options: Iterable[views.Option]) -> str:
    return ", ".join(f"{option.label} ({option.detail})" if option.detail else option.label for option in options)
