"""The typed tree: a game with every name resolved and every value typed."""

from __future__ import annotations

from collections.abc import Iterator

from attrs import define, field, frozen

from ruledsl.check import deck_steps
from ruledsl.check.kinds import Clause, Field, Function, Name, Op, Stage, Verb
from ruledsl.diagnostics import Diagnostic, Span
from ruledsl.english import joined
from ruledsl.syntax import tree
from ruledsl.types import PILE, UNKNOWN, Design, Goal, Holder, Type, Visibility, Vocabulary
from ruledsl.verbs import Cueing

# Declarations


@frozen(eq=False, slots=False, repr=False)
class Option:
    name: str
    span: Span
    type: Type
    default: int
    allowed: range | tuple[int, ...]
    description: str

    def listed(self, vocabulary: Vocabulary) -> list[str]:
        """Its values as they are written, unless it is a range."""
        return [vocabulary.written(self.type, v) for v in self.allowed] if isinstance(self.allowed, tuple) else []

    def allowed_text(self, vocabulary: Vocabulary) -> str:
        ends = (vocabulary.written(self.type, self.allowed[end]) for end in (0, -1))
        return joined(self.listed(vocabulary), "or") or " to ".join(ends)


@frozen(eq=False, slots=False, repr=False)
class Die:
    name: str
    number: int
    faces: tuple[int, ...]
    face_type: Type


@define(eq=False, slots=False, repr=False)
class Holding:
    """A counter or a pile, on the table, or one for each player, team or card."""

    name: str
    span: Span
    type: Type
    holder: Holder
    is_pile: bool
    visibility: Visibility
    quiet: bool
    kept: bool
    across: int
    count: Term | None = None
    initial: Term | None = None
    keys: Term | None = None
    sorted_by: Sorting | None = None
    # Whether it holds a number, which counts as 0 until it is first set.
    may_be_blank: bool = False

    @property
    def per_player(self) -> bool:
        return self.holder is Holder.PLAYER

    @property
    def is_one_of_many(self) -> bool:
        return self.keys is not None or self.holder is Holder.CARD

    @property
    def is_laid_out(self) -> bool:
        """Whether each of its cards has a place that all can see."""
        return self.is_pile and (self.visibility is Visibility.OTHERS or (self.across > 0 and self.type == PILE))


@frozen(eq=False, slots=False, repr=False)
class Sorting:
    item: Variable
    keys: tuple[Term, ...]


@frozen(eq=False, slots=False, repr=False)
class Display:
    label: str
    per_player: bool
    value: Term
    condition: Term


@define(eq=False, slots=False, repr=False)
class Variable:
    name: str
    span: Span
    type: Type
    changed: bool = False
    # Whether it was chosen or rolled in the open, or has been shown.
    announced: bool = False


@define(eq=False, slots=False, repr=False)
class Routine:
    """One version of a rule or definition, checked for one combination of parameter types."""

    name: str
    span: Span
    acts: bool
    parameters: tuple[Variable, ...] = ()
    body: Block = ()
    result: Type = UNKNOWN
    # Whether someone wrote it, and it always applies.
    is_tallied: bool = False
    is_example: bool = False
    # The first place where it relies on somebody being `player`.
    needs_player: Span | None = None
    # Where it may come to an `end turn`, and whether it may come to an `in turn` or a `together for`.
    ends_turn: Span | None = None
    goes_round: bool = False


# Values


@frozen(eq=False, slots=False, repr=False)
class _Term:
    span: Span
    type: Type


@frozen(eq=False, slots=False, repr=False)
class Constant(_Term):
    value: int


@frozen(eq=False, slots=False, repr=False)
class Read(_Term):
    variable: Variable


@frozen(eq=False, slots=False, repr=False)
class Setting(_Term):
    option: Option


@frozen(eq=False, slots=False, repr=False)
class Held(_Term):
    holding: Holding
    # A player, a team's number or a card.
    owner: Term | None
    key: Term | None = None


@frozen(eq=False, slots=False, repr=False)
class Column(_Term):
    card: Term
    index: int


@frozen(eq=False, slots=False, repr=False)
class Operation(_Term):
    op: Op
    operands: tuple[Term, ...] = ()


@frozen(eq=False, slots=False, repr=False)
class BuiltIn(_Term):
    """A use of a built-in. A field's one operand is its owner."""

    name: Function | Name | Field
    operands: tuple[Term, ...] = ()


@frozen(eq=False, slots=False, repr=False)
class Query(_Term):
    """`body` is worked out for each item."""

    clause: Clause
    source: Term
    item: Variable
    body: Term


@frozen(eq=False, slots=False, repr=False)
class Invoke(_Term):
    routine: Routine
    arguments: tuple[Term, ...]


Term = Constant | Read | Setting | Held | Column | Operation | BuiltIn | Query | Invoke
Template = tuple[str | Term, ...]


def is_built_in(term: Term | None, *names: Function | Name | Field) -> bool:
    return isinstance(term, BuiltIn) and term.name in names


def keyed_by_itself(items: Term, item: Type) -> Query:
    variable = Variable("it", items.span, item)
    return Query(items.span, items.type, Clause.BY, items, variable, Read(items.span, item, variable))


# Statements


@frozen(eq=False, slots=False, repr=False)
class _Statement:
    span: Span


@frozen(eq=False, slots=False, repr=False)
class Act(_Statement):
    verb: Verb
    operands: tuple[Term, ...] = ()


@frozen(eq=False, slots=False, repr=False)
class Say(_Statement):
    template: Template


@frozen(eq=False, slots=False, repr=False)
class Arm:
    span: Span
    condition: Term
    body: Block


@frozen(eq=False, slots=False, repr=False)
class Cases(_Statement):
    arms: tuple[Arm, ...]
    otherwise: Block
    # Whether its cases are tallied: those of a `when` table, and a house rule's condition.
    is_table: bool
    has_otherwise: bool


@frozen(eq=False, slots=False, repr=False)
class For(_Statement):
    item: Variable
    source: Term
    body: Block


@frozen(eq=False, slots=False, repr=False)
class While(_Statement):
    condition: Term
    body: Block


@frozen(eq=False, slots=False, repr=False)
class ActingAs(_Statement):
    player: Term
    body: Block


@frozen(eq=False, slots=False, repr=False)
class InTurn(_Statement):
    first: Term
    item: Variable
    condition: Term
    until: Term | None
    body: Block


@frozen(eq=False, slots=False, repr=False)
class Quietly(_Statement):
    body: Block


@frozen(eq=False, slots=False, repr=False)
class Section(_Statement):
    body: Block


@frozen(eq=False, slots=False, repr=False)
class Ask:
    span: Span
    chooser: Term
    variable: Variable
    source: Term
    # The least and the most to pick, when choosing several.
    amount: tuple[Term, Term | None] | None
    condition: Term | None
    prompt: Template
    # What to show beside each option.
    showing: Query | None
    may_pass: Term
    # Whether having nothing to choose is a pass, rather than a fault.
    optional: bool
    pass_label: str
    secret: bool
    # For each strategy that has one, how it rates the option in `variable`.
    ratings: dict[str, Routine]
    body: Block = ()
    otherwise: Block = ()
    # What to tell someone whose pick fails the condition.
    reason: str = ""
    # Whether its name says what a yes does, as `roll_again` does.
    is_offer: bool = False
    is_quiet: bool = False


@frozen(eq=False, slots=False, repr=False)
class Decide(_Statement):
    """One choice, or several whose answers stay sealed until all are in."""

    asks: tuple[Ask, ...]


@frozen(eq=False, slots=False, repr=False)
class DecideEach(_Statement):
    """The same sealed choice for each of some players, and then `body` for each."""

    player: Variable
    players: Term
    ask: Ask
    body: Block


@frozen(eq=False, slots=False, repr=False)
class Race(_Statement):
    cry: str
    entrant: Variable
    entrants: Term
    prize: Variable | None
    prizes: Term | None
    allowed: Term
    fair: Term
    ratings: dict[str, Routine]
    body: Block
    foul: Block
    otherwise: Block
    places: Term | None


@frozen(eq=False, slots=False, repr=False)
class Cue(_Statement):
    """A line of an example, which hands its values to whoever runs the example."""

    verb: Cueing
    values: tuple[Term, ...] = ()


Statement = Act | Say | Cases | For | While | ActingAs | InTurn | Quietly | Section | Decide | DecideEach | Race | Cue
Block = tuple[Statement, ...]


def walk(*roots: object) -> Iterator[_Term | _Statement | Arm | Ask]:
    """Every term and statement at or under the roots, in order, without going into the routines that they use."""
    waiting = list(reversed(roots))
    while waiting:
        item = waiting.pop()
        if isinstance(item, tuple):
            waiting += reversed(item)
        elif isinstance(item, (_Term, _Statement, Arm, Ask)):
            yield item
            waiting += reversed(vars(item).values())


# The whole game


@frozen(eq=False, slots=False, repr=False)
class Example:
    title: str
    span: Span
    players: int | None
    players_span: Span
    settings: dict[str, int]
    runs_setup_itself: bool
    script: Routine


@frozen
class Seating:
    least: int
    most: int
    usual: int
    teams: int

    def allows(self, players: int) -> bool:
        return self.least <= players <= self.most and players % (self.teams or 1) == 0

    def __str__(self) -> str:
        count = f"{self.least} to {self.most}" if self.least < self.most else str(self.least)
        return f"{count} player{'s' * (self.most > 1)}" + (f" in {self.teams} equal teams" if self.teams else "")


@define(eq=False, repr=False)
class Secrets:
    """What `check.secrets` can tell before play."""

    # The names that rules make, which last while cards move; and those that each question's test and ratings read.
    lasting: set[Variable] = field(factory=set)
    names_read: dict[Ask | Race, dict[Variable, None]] = field(factory=dict)
    # The choices whose options come from another's private list, and those whose test may read another's secrets.
    blind: set[Ask | Race] = field(factory=set)
    secret_tests: set[Ask] = field(factory=set)
    # The uses of `random` whose result goes into a private counter.
    unseen_picks: set[BuiltIn] = field(factory=set)
    # Of what strategies read: the option being rated, what may be a secret, and the names of single cards.
    offered: set[Read | Held] = field(factory=set)
    doubtful: set[Read | Held] = field(factory=set)
    remembered: set[Variable | Holding] = field(factory=set)


@frozen(eq=False, slots=False, repr=False)
class Rules:
    span: Span
    seating: Seating
    vocabulary: Vocabulary
    options: dict[str, Option]
    # What the files' `use` lines set.
    settings: dict[str, int]
    dice: tuple[Die, ...]
    holdings: tuple[Holding, ...]
    columns: dict[str, Type]
    designs: tuple[Design, ...]
    # For each design, the columns that a heading's default fills in, which its name therefore leaves out.
    defaulted: tuple[tuple[str, ...], ...]
    deck: tuple[deck_steps.Step, ...]
    # Each after those that it uses.
    routines: tuple[Routine, ...]
    life_cycle: dict[Stage, Routine]
    last_round: Routine | None
    scores_add_up: bool
    score_type: Type
    eliminates: bool
    turns_cards: bool
    # The built-in names and fields that are used.
    read: frozenset[Name | Field]
    goal: Goal
    # Each gives a player a number, of which more is better.
    tie_breaks: tuple[Routine, ...]
    # It gives the only players who can win, if there is an `among`.
    contenders: Routine | None
    # Where each house rule's title is, and each of its changes names a rule.
    house_rules: dict[Span, str]
    changes: tuple[Span, ...]
    displays: tuple[Display, ...]
    # Each is named by its label.
    measures: tuple[Routine, ...]
    strategies: dict[str, str]
    examples: tuple[Example, ...]
    warnings: tuple[Diagnostic, ...]
    # What each written value came to: once for each combination of types that its rule is given.
    meanings: dict[tree.Value, list[Term]]
    secrets: Secrets = field(factory=Secrets)

    @property
    def as_written(self) -> dict[str, int]:
        """Each option's value if nobody sets it from outside."""
        return {name: option.default for name, option in self.options.items()} | self.settings

    def __getstate__(self) -> tuple[list[object], dict[str, object]]:
        """Pickle follows a tree by recursion, and these may be too deep for that, so it meets every part inside out."""
        return [part for routine in self.routines for part in reversed(list(walk(routine.body)))], vars(self)

    def __setstate__(self, state: tuple[list[object], dict[str, object]]) -> None:
        vars(self).update(state[1])
