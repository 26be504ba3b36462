"""The syntax tree: what a file says, before any name is looked up.

Its classes have no slots and no repr, because making those takes most of the time that importing it would.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import Literal

from attrs import field, frozen

from ruledsl import verbs
from ruledsl.diagnostics import Source, Span
from ruledsl.types import Goal, Holder

FileKind = Literal["game", "house rule", "library"]
Manner = Literal["", "secretly", "quietly"]
Period = Literal["game", "round"]


@frozen(eq=False, slots=False, repr=False)
class Node:
    span: Span


def walk(*roots: object) -> Iterator[Node]:
    """Every node at or under the roots, in the order written."""
    waiting = list(reversed(roots))
    while waiting:
        item = waiting.pop()
        if isinstance(item, Node):
            yield item
            waiting += reversed(vars(item).values())
        elif isinstance(item, tuple | list):
            waiting += reversed(item)


# Values


@frozen(eq=False, slots=False, repr=False)
class Value(Node):
    pass


@frozen(eq=False, slots=False, repr=False)
class Number(Value):
    value: int
    currency: str


@frozen(eq=False, slots=False, repr=False)
class Text(Value):
    text: str


@frozen(eq=False, slots=False, repr=False)
class Name(Value):
    text: str


@frozen(eq=False, slots=False, repr=False)
class AsUsual(Value):
    pass


@frozen(eq=False, slots=False, repr=False)
class Each(Value):
    name: Name


@frozen(eq=False, slots=False, repr=False)
class Field(Value):
    owner: Value
    name: Name


@frozen(eq=False, slots=False, repr=False)
class Index(Value):
    items: Value
    position: Value


@frozen(eq=False, slots=False, repr=False)
class Call(Value):
    name: Name
    arguments: tuple[Value, ...]


@frozen(eq=False, slots=False, repr=False)
class Listing(Value):
    """Values in brackets: a list, or just one value grouped."""

    items: tuple[Value, ...]


@frozen(eq=False, slots=False, repr=False)
class Range(Value):
    low: Value
    high: Value


@frozen(eq=False, slots=False, repr=False)
class Not(Value):
    operand: Value


@frozen(eq=False, slots=False, repr=False)
class Minus(Value):
    operand: Value


@frozen(eq=False, slots=False, repr=False)
class Binary(Value):
    left: Value
    operator: str
    right: Value


@frozen(eq=False, slots=False, repr=False)
class Where(Value):
    source: Value
    condition: Value


@frozen(eq=False, slots=False, repr=False)
class By(Value):
    source: Value
    key: Value


@frozen(eq=False, slots=False, repr=False)
class Then(Value):
    """After `by`: things to compare one after another."""

    parts: tuple[Value, ...]


@frozen(eq=False, slots=False, repr=False)
class Conditional(Value):
    then: Value
    condition: Value
    otherwise: Value


@frozen(eq=False, slots=False, repr=False)
class TurnsEach(Value):
    """The condition of `end after 4 turns each`."""

    count: Value


@frozen(eq=False, slots=False, repr=False)
class Template(Node):
    """A text with values between braces."""

    parts: tuple[str | Value, ...]


@frozen(eq=False, slots=False, repr=False)
class Passage(Node):
    """How a rulebook would say the line above it."""

    template: Template
    condition: Value | None


# Statements


@frozen(eq=False, slots=False, repr=False)
class Statement(Node):
    pass


Block = tuple[Statement, ...]


@frozen(eq=False, slots=False, repr=False)
class Broken(Statement):
    """Stands for a line that could not be read, and has been reported."""


@frozen(eq=False, slots=False, repr=False)
class Action(Statement):
    """A statement that is only a verb and its operands."""

    verb: verbs.Action
    operands: tuple[Value | None, ...]


@frozen(eq=False, slots=False, repr=False)
class Let(Statement):
    name: Name
    value: Value


@frozen(eq=False, slots=False, repr=False)
class Move(Statement):
    cards: Value
    side: Literal["to", "under"]
    pile: Value
    name: Name | None


@frozen(eq=False, slots=False, repr=False)
class PassEach(Statement):
    name: Name
    way: Literal["left", "right"]


@frozen(eq=False, slots=False, repr=False)
class Roll(Statement):
    count: Value | None
    die: Name
    name: Name | None
    into: Value | None


@frozen(eq=False, slots=False, repr=False)
class Say(Statement):
    template: Template


@frozen(eq=False, slots=False, repr=False)
class Evaluate(Statement):
    """A value alone on a line: a rule to follow, or the result of a definition."""

    value: Value


@frozen(eq=False, slots=False, repr=False)
class Arm(Node):
    condition: Value
    body: Block


@frozen(eq=False, slots=False, repr=False)
class Cases(Statement):
    """A table of `when` lines, an `if` with its `otherwise if` lines, or the condition of a "hook"."""

    keyword: Literal["if", "when", "hook"]
    arms: tuple[Arm, ...]
    otherwise: Block | None


@frozen(eq=False, slots=False, repr=False)
class For(Statement):
    name: Name
    source: Value
    body: Block


@frozen(eq=False, slots=False, repr=False)
class While(Statement):
    condition: Value
    body: Block


@frozen(eq=False, slots=False, repr=False)
class Repeat(Statement):
    times: Value | None
    body: Block


@frozen(eq=False, slots=False, repr=False)
class ActingAs(Statement):
    player: Value
    body: Block


@frozen(eq=False, slots=False, repr=False)
class InTurn(Statement):
    first: Value
    condition: Value | None
    until: Value | None
    body: Block


@frozen(eq=False, slots=False, repr=False)
class Quietly(Statement):
    body: Block


@frozen(eq=False, slots=False, repr=False)
class Amount(Node):
    """How many to choose: `some` has neither bound, and an exact number has no `most`."""

    least: Value | None = None
    most: Value | None = None


@frozen(eq=False, slots=False, repr=False)
class Choice(Statement):
    chooser: Value
    manner: Manner
    optional: bool
    amount: Amount | None
    name: Name
    source: Value
    condition: Value | None
    reason: Text | None
    showing: Value | None
    prompt: Template | None
    required: Value | None
    once: Period | None
    body: Block | None
    otherwise: Block | None = None
    pass_label: Text | None = None


@frozen(eq=False, slots=False, repr=False)
class Offer(Statement):
    """A question of yes or no: `player may roll_again:`."""

    chooser: Value
    manner: Manner
    name: Name
    prompt: Template | None
    once: Period | None
    body: Block
    otherwise: Block | None = None


@frozen(eq=False, slots=False, repr=False)
class Together(Statement):
    name: Name | None
    source: Value | None
    body: Block


@frozen(eq=False, slots=False, repr=False)
class Race(Statement):
    name: Name
    entrants: Value
    cry: Text
    prize: Name | None
    prizes: Value | None
    places: Value | None
    allowed: Value | None
    fair: Value | None
    body: Block
    foul: Block | None = None
    otherwise: Block | None = None


@frozen(eq=False, slots=False, repr=False)
class Section(Statement):
    """The body of a `before` or `after`: `finish` leaves only this."""

    body: Block


# Examples


@frozen(eq=False, slots=False, repr=False)
class Step(Statement):
    """A line that only an example may hold."""

    verb: verbs.Cueing
    subject: Value | None
    values: tuple[Value, ...]


@frozen(eq=False, slots=False, repr=False)
class Arrival(Node):
    player: Value
    prize: Value | None


@frozen(eq=False, slots=False, repr=False)
class Arrivals(Statement):
    arrivals: tuple[Arrival, ...]
    refused: bool


@frozen(eq=False, slots=False, repr=False)
class Bots(Node):
    strategy: Name | None


@frozen(eq=False, slots=False, repr=False)
class Play(Statement):
    unit: str
    count: int
    bots: Bots | None
    script: Block


# Declarations


@frozen(eq=False, slots=False, repr=False)
class Declaration(Node):
    pass


@frozen(eq=False, slots=False, repr=False)
class Title(Declaration):
    kind: FileKind
    title: Text
    base: Text | None
    description: tuple[str, ...]


@frozen(eq=False, slots=False, repr=False)
class Include(Declaration):
    library: Text


@frozen(eq=False, slots=False, repr=False)
class Players(Declaration):
    least: Number
    most: Number | None
    usual: Number | None
    teams: Number | None


@frozen(eq=False, slots=False, repr=False)
class Option(Declaration):
    name: Name
    default: Value
    allowed: Value | None
    description: Text | None


@frozen(eq=False, slots=False, repr=False)
class Use(Declaration, Statement):
    name: Name
    value: Value


@frozen(eq=False, slots=False, repr=False)
class Words(Declaration):
    name: Name
    ordered: bool
    members: tuple[Value, ...]


@frozen(eq=False, slots=False, repr=False)
class Die(Declaration):
    name: Name
    faces: tuple[Value, ...]


@frozen(eq=False, slots=False, repr=False)
class Trait(Node):
    text: str
    across: int = 0
    sorted_by: Value | None = None


@frozen(eq=False, slots=False, repr=False)
class Counter(Declaration):
    holder: Holder
    name: Name
    keys: Value | None
    initial: Value
    traits: tuple[Trait, ...]


@frozen(eq=False, slots=False, repr=False)
class Pile(Declaration):
    holder: Holder
    name: Name
    keys: Value | None
    count: Value | None
    traits: tuple[Trait, ...]


@frozen(eq=False, slots=False, repr=False)
class Replacement(Declaration):
    """An `instead of` for a counter, which has `initial`, or for a pile."""

    placing: str
    name: Name
    initial: Value | None
    count: Value | None
    traits: tuple[Trait, ...]


@frozen(eq=False, slots=False, repr=False)
class Measure(Declaration):
    label: Text
    value: Value


@frozen(eq=False, slots=False, repr=False)
class Shows(Declaration):
    holder: Holder
    label: Text
    value: Value
    condition: Value | None


@frozen(eq=False, slots=False, repr=False)
class Column(Node):
    name: Name
    default: Value | None


@frozen(eq=False, slots=False, repr=False)
class Row(Node):
    cells: tuple[tuple[Value, ...], ...]


@frozen(eq=False, slots=False, repr=False)
class Cards(Declaration):
    pile: Name
    naming: Text | None
    condition: Value | None
    columns: tuple[Column, ...]
    rows: tuple[Row, ...]


@frozen(eq=False, slots=False, repr=False)
class Sheet(Declaration):
    """A card table that is kept in another file."""

    pile: Name
    path: Text
    naming: Text | None
    condition: Value | None


@frozen(eq=False, slots=False, repr=False)
class ChangeCards(Declaration):
    column: Name
    value: Value
    condition: Value | None


@frozen(eq=False, slots=False, repr=False)
class RemoveCards(Declaration):
    condition: Value | None


@frozen(eq=False, slots=False, repr=False)
class Routine(Declaration):
    """A `rule` or a `define`."""

    acts: bool
    name: Name
    parameters: tuple[Name, ...]
    body: Block


@frozen(eq=False, slots=False, repr=False)
class Setup(Declaration):
    body: Block


@frozen(eq=False, slots=False, repr=False)
class Turn(Declaration):
    condition: Value | None
    body: Block


@frozen(eq=False, slots=False, repr=False)
class Ending(Declaration):
    condition: Value
    body: Block | None


@frozen(eq=False, slots=False, repr=False)
class Score(Declaration):
    value: Value
    winner: Goal
    among: Value | None
    condition: Value | None


@frozen(eq=False, slots=False, repr=False)
class TieBreak(Declaration):
    extreme: Literal["highest", "lowest"]
    value: Value


@frozen(eq=False, slots=False, repr=False)
class Rounds(Declaration):
    until: Value
    tally: str


@frozen(eq=False, slots=False, repr=False)
class Hook(Declaration):
    placing: Literal["instead of", "before", "after"]
    name: Name
    parameters: tuple[Name, ...] | None
    condition: Value | None
    winner: Goal | None
    body: Block | None


@frozen(eq=False, slots=False, repr=False)
class Rating(Node):
    name: Name
    rule: Name | None
    body: Block


@frozen(eq=False, slots=False, repr=False)
class Strategy(Declaration):
    name: Name
    description: Text | None
    ratings: tuple[Rating, ...]


@frozen(eq=False, slots=False, repr=False)
class Example(Declaration):
    title: Text
    steps: Block


@frozen(eq=False, slots=False, repr=False)
class File:
    source: Source
    declarations: tuple[Declaration, ...]
    # The words of lines that could not be read. They may have been declared there, so nothing is said of them.
    doubtful: frozenset[str]
    # By the number of the line that they are under.
    passages: Mapping[int, tuple[Passage, ...]] = field(factory=dict)

    @property
    def title(self) -> Title | None:
        return next((d for d in self.declarations if isinstance(d, Title)), None)
