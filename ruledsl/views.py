"""What a seat is told. It is all plain, frozen data, and holds nothing that the seat may not know."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Protocol

from attrs import field, frozen

from ruledsl.diagnostics import IllegalMove
from ruledsl.engine.chance import Generator
from ruledsl.english import spaced

Plain = int | bool | str | None


@frozen
class Card:
    """A card's face. `card["rank"]` is one of its columns. Identical cards are equal."""

    name: str
    columns: tuple[tuple[str, Plain], ...]
    # What else is printed on it: labels with their values, such as ("Cost", "2"), and its rules text.
    figures: tuple[tuple[str, str], ...] = field(default=(), repr=False)
    text: str = field(default="", repr=False)

    def __getitem__(self, column: str) -> Plain:
        return dict(self.columns)[column]

    def __str__(self) -> str:
        return self.name


# A player is a seat number, a pile is its label, and something unknown or absent is None.
Value = Plain | Card
# A pile or counter: its owner's seat, or None for the table's, and its label.
Place = tuple[int | None, str]


@frozen
class Spot:
    """One card of a pile as it lies: its face if that is showing to this seat, and the counters that are on it."""

    card: Card | None
    counters: tuple[Counter, ...] = ()
    # Whether everyone sees it. If not, and it has a `card`, this seat knows more than some.
    face_up: bool = False


@frozen
class Pile:
    """`cards` are those that can be seen or have been shown, the top one last. A hand is sorted."""

    name: str
    label: str
    size: int
    cards: tuple[Card, ...]
    visibility: str
    # For one of a group of piles, how many the group has in each row.
    across: int
    # If the latest events emptied it, the cards that were showing. A trick is taken as soon as it is complete.
    cleared: tuple[Card, ...] = ()
    # All of its cards, if it is laid out or any has a counter on it.
    spots: tuple[Spot, ...] = ()
    # If it is laid out, its spots are numbered from 1, and there are so many in a row.
    spots_across: int = 0


@frozen
class Counter:
    name: str
    value: Value | tuple[Value, ...]
    text: str
    # The faces, if it holds dice; "?" for one that cannot be seen.
    dice: tuple[str, ...]
    # The sign, if it holds money.
    currency: str = ""
    # If it has one for each of some keys, those in order, each named by its key. A blank one has no text.
    entries: tuple[Counter, ...] = ()
    # For ruledsl's own screens: the pile that it names, if it names one.
    place: Place | None = field(default=None, repr=False)

    @property
    def on_a_card(self) -> str:
        return spaced(self.name) + ("" if self.value is True else f": {self.text}")


@frozen
class Area:
    """The middle of the table, or what lies in front of one player."""

    counters: tuple[Counter, ...]
    piles: tuple[Pile, ...]

    def counter(self, name: str) -> Counter:
        return {counter.name: counter for counter in self.counters}[name]

    def pile(self, name: str) -> Pile:
        return {key: pile for pile in self.piles for key in (pile.name, pile.label)}[name]


@frozen
class Player(Area):
    seat: int
    name: str
    team: int | None
    eliminated: bool
    # The total of the rounds that are over, once there are any.
    score: str | None


@frozen
class Team(Area):
    seats: tuple[int, ...]


@frozen
class Event:
    """One thing that happened. `private` means that others were told less."""

    kind: str
    text: str
    dice: tuple[str, ...] = ()
    private: bool = False
    # Who did it, or whose counter it is. None is nobody, or someone who is not known.
    seat: int | None = None
    # The cards that moved or were shown, with None for each that was not seen.
    cards: tuple[Card | None, ...] = ()
    # The piles or counters that something left and reached. A pile that was chosen or shuffled is the target.
    source: Place | None = None
    target: Place | None = None
    # What was chosen, rolled, shown, said or paid, or what a counter now holds.
    values: tuple[Value, ...] = ()
    # The text, cut apart at the cards that it names.
    pieces: tuple[str | Card, ...] = ()
    # For a card that is turned or marked in a pile that is laid out, its number there.
    spot: int = 0


@frozen
class Option:
    position: int
    label: str
    value: Value
    # What to show beside it: a pile's top card, or the number that the rules are `showing`.
    detail: str = ""
    # The pile that it is, or that it can be seen in.
    place: Place | None = None
    is_die_face: bool = False
    # Its number among the spots of a pile that is laid out, or else 0.
    spot: int = 0
    # Options are best shown in the order of these, which is that of a sorted hand.
    order: int = 0
    # The `detail`, if that is what the rules are `showing` beside it.
    showing: str = ""

    def __str__(self) -> str:
        return self.label


Pick = tuple[Option, ...]
Meant = Option | Card | str | int


def options_meant(options: Sequence[Option], wanted: Sequence[Meant]) -> Pick:
    """The options that are meant by themselves, their labels or their values, each at most once."""
    chosen: dict[int, Option] = {}
    by_position = {option.position: option for option in options}
    for each in wanted:
        if isinstance(each, Option):
            fitting = [each] if by_position.get(each.position) == each else []
        else:
            fitting = [option for option in options if each in (option.label, option.value)]
        if (found := next((option for option in fitting if option.position not in chosen), None)) is None:
            raise IllegalMove(f"`{each}` cannot be chosen{' again' if fitting else ''}.")
        chosen[found.position] = found
    return tuple(chosen.values())


def positions_meant(options: Sequence[Option], wanted: Sequence[Meant]) -> tuple[int, ...]:
    """The same, among a decision's options. Nearly always it is one of those very objects."""
    only = wanted[0] if len(wanted) == 1 else None
    if isinstance(only, Option) and 0 <= only.position < len(options) and options[only.position] is only:
        return (only.position,)
    return tuple(option.position for option in options_meant(options, wanted))


class Judge(Protocol):
    """Tries answers to a choice, which are positions among its options."""

    def allows(self, answer: tuple[int, ...]) -> bool: ...
    def answers(self) -> Iterator[tuple[int, ...]]: ...
    def answer(self, generator: Generator, strategy: str) -> tuple[int, ...]: ...


@frozen
class Decision:
    """A choice for one seat. Its answer is from `least` to `most` options, or none at all if it `may_pass`."""

    seat: int
    name: str
    prompt: str
    kind: str
    options: tuple[Option, ...]
    several: bool
    least: int
    most: int
    may_pass: bool
    pass_label: str
    sealed: bool
    # The only legal answer, if there is just one.
    forced: Pick | None
    _judge: Judge = field(eq=False, repr=False)

    def allows(self, *chosen: Meant) -> bool:
        try:
            return self._judge.allows(positions_meant(self.options, chosen))
        except IllegalMove:
            return False

    def answers(self) -> Iterator[Pick]:
        """Every different legal answer, found one at a time, the smallest first."""
        return map(self._pick, self._judge.answers())

    def random_answer(self, generator: Generator) -> Pick:
        return self.best_answer("", generator)

    def best_answer(self, strategy: str, generator: Generator) -> Pick:
        """The answer that one of the game's strategies rates highest; a random one if it rates none here."""
        return self._pick(self._judge.answer(generator, strategy))

    def _pick(self, positions: Sequence[int]) -> Pick:
        return tuple(self.options[position] for position in positions)


@frozen
class Race:
    """An open race. It never says whether acting would be fair."""

    cry: str
    entrants: tuple[int, ...]
    # What there is to grab, if the race names anything.
    prizes: tuple[Option, ...]
    # What this seat may go for: some of the prizes, or the cry itself.
    options: tuple[Option, ...]
    # Whether others than the first may be in time.
    has_places: bool = False
    # For ruledsl's own screens. Whether there is nothing to judge: whoever may act does so fairly, and not all may.
    by_invitation: bool = field(default=False, repr=False)
    # Whose turn comes next as things stand. What follows the race may change that.
    next_turn: int | None = field(default=None, repr=False)


@frozen
class Result:
    """How a game came out. One that was stopped by the limit on length has no winners."""

    finished: bool
    scores: tuple[int, ...]
    winners: tuple[int, ...]
    turns: int
    decisions: int
    first_player: int | None


@frozen
class View:
    """`seat` is None for someone who is only watching. `events` are those since the state last changed."""

    seat: int | None
    table: Area
    players: tuple[Player, ...]
    turn: int | None
    dealer: int
    round: int
    events: tuple[Event, ...]
    decision: Decision | None
    race: Race | None
    result: Result | None
    # What each team has, if teams have anything.
    teams: tuple[Team, ...] = ()

    @property
    def me(self) -> Player:
        if self.seat is None:
            raise ValueError("Someone who is only watching has no seat.")
        return self.players[self.seat - 1]


@frozen
class Outcome:
    """One way for a chance event to go. It is for whoever runs the game, and is in no view."""

    # The faces rolled, the one thing picked, or the shuffled pile with its top card last.
    values: tuple[Value, ...]
    chance: float
    _positions: tuple[int, ...] = field(repr=False)


@frozen
class Move:
    """A chance outcome ("roll", "shuffle", "pick"), an answer ("choose", "blind") or a race ("race"), as positions."""

    kind: str
    positions: tuple[int, ...]
    seat: int | None = None
