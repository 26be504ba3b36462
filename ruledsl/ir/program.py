"""A compiled game: its code, its constant tables, and how its state is laid out."""

from __future__ import annotations

from enum import Enum, Flag, auto
from functools import cached_property

from attrs import define, field, frozen

from ruledsl.diagnostics import Span
from ruledsl.ir.counts import Answers, Holders
from ruledsl.ir.instructions import Append, Branch, Exit, Halt, Instruction, Jump, Label, Load, Operand, Pick
from ruledsl.types import Design, Holder, Kind, Type, Visibility, Vocabulary
from ruledsl.verbs import Cueing


class Slot:
    """The slots that every program has. Seats count from 0, and -1 is nobody."""

    PLAYER, DEALER, TURN_OWNER, NEXT_PLAYER, FIRST_PLAYER, DIRECTION = range(6)
    ROUND, TURNS, FINISHED, STEPS, DEADLINE, UNSURE, RATER = range(6, 13)
    # Only jotted: whether this is under `quietly`, and whose go it is under `in turn`, counting from 1.
    QUIET, GOING = range(13, 15)
    COUNT = 15


# Text, and the types of the values that go between the pieces of text.
Sentence = tuple[str | Type, ...]


@define
class Block:
    routine: int
    instructions: list[Instruction] = field(factory=list)
    exit: Exit = field(factory=lambda: Halt(0))
    # The slots that count the laps of the loops around it.
    laps: tuple[int, ...] = ()


@define
class Routine:
    name: str
    entry: Label
    return_slot: int
    # The slots that a caller fills, and the one that it reads afterwards. Lists are passed in place.
    parameters: tuple[int, ...] = ()
    result: int | None = None


@define
class Fault:
    span: Span
    routine: int
    message: Sentence
    hint: str
    # The loop to blame may be further out than the place where the steps ran out.
    blames_loop: bool = False


class Happening(Enum):
    """What can be told of, besides a move of cards. Beside each are the values that it has."""

    SAY = auto()  # those between the pieces of its text
    COUNTER = auto()  # its cell, and what it now holds
    MARK = auto()  # a card, its pile, its place there from 1 or else 0, and what a counter on it now holds
    FACING = auto()  # the same, with whether it is now face up
    PAY = auto()  # the cells that pay and are paid, and the amount
    ROLL = auto()  # who rolls, the cell rolled into, how many dice, and their faces
    SHUFFLE = auto()  # the dealer and the pile
    SWAP = auto()  # two piles
    SHOW = auto()  # the cell of the counter shown, what is shown, and to whom unless it is everyone
    CHOICE = auto()  # the chooser, a list of what they chose, and whether they had no other answer
    PRIZES = auto()  # a list of those for the race that is about to open
    FOUL = auto()  # the entrant, and the prize if there is one
    RACE = auto()  # the same, for the winner
    LATE = auto()  # the same, for someone who was beaten to it
    REVERSE = auto()
    ELIMINATE = auto()  # the player
    BRING_BACK = auto()  # the player
    TURN = auto()  # the player
    ROUND = auto()  # its number and the dealer
    SCORE = auto()  # the player, their score, their total and the round


@frozen(cache_hash=True)
class Line:
    """What is fixed about something that happens."""

    kind: Happening
    types: tuple[Type, ...]
    # The author's own words: the pieces of a text, a race's cry or a choice's name.
    text: tuple[str, ...] = ()
    # The counters that it is about. None stands for a name that a rule made.
    holdings: tuple[Holding | None, ...] = ()
    question: int = -1
    # Which of its values are lists.
    lists: tuple[int, ...] = field(init=False)

    @lists.default
    def _lists(self) -> tuple[int, ...]:
        return tuple(index for index, type in enumerate(self.types) if type.kind is Kind.LIST)


@define
class Question:
    """What is fixed about a choice or a race."""

    name: str
    span: Span
    routine: int
    item: Type | None
    prompt: Line
    # Where its statement starts.
    start: Position = (0, 0)
    # The line that tells of its answer.
    line: int = -1
    several: bool = False
    sealed: bool = False
    secret: bool = False
    # Whether its name says what a yes does, as `roll_again` does.
    is_offer: bool = False
    # Whether its answer goes untold, and whether it is a race that several can win.
    is_quiet: bool = False
    has_places: bool = False
    # Whether it is a race; and one that only some may be allowed into, where nobody can foul.
    is_race: bool = False
    is_by_invitation: bool = False
    # Whether the chooser `may` choose, at least sometimes.
    is_voluntary: bool = False
    # Whether its options come out of a private list, and so are picked by place if the chooser does not know them.
    may_be_blind: bool = False
    # For agents, who are offered such options by place whatever they know.
    is_always_blind: bool = False
    # Whether the options are known to be all different, and not cards.
    distinct: bool = False
    # Whether having no legal answer is a pass, rather than a fault.
    optional: bool = False
    # Its options as the author wrote them, for advice.
    source: str = ""
    pass_label: str = ""
    # What to tell someone whose pick fails `test`.
    reason: str = ""
    detail: Type | None = None
    # An answer under consideration goes in `subject`, a list if several are chosen and else a slot, and its seat
    # in `seat_slot`. Then `test` halts with whether it is allowed, and a strategy's code with its rating; that
    # also needs the seat in `Slot.RATER` and `Slot.PLAYER`. Such code writes only to its own temporaries.
    subject: int | None = None
    seat_slot: int | None = None
    test: Label | None = None
    ratings: dict[str, Label] = field(factory=dict)
    # Where the rule's own names are, of those that such code reads.
    slots_read: tuple[int, ...] = ()
    lists_read: tuple[int, ...] = ()
    # Whether the test may depend on something that the chooser does not know.
    tests_secrets: bool = False
    of_cards: bool = field(init=False)

    def __attrs_post_init__(self) -> None:
        self.of_cards = self.item is not None and self.item.kind is Kind.CARD


@frozen
class Tallied:
    """A named rule, or one case of its table."""

    rule: str
    span: Span
    case: str = ""


@define
class Cue:
    verb: Cueing
    span: Span
    values: tuple[tuple[Span, Type], ...]


@frozen(cache_hash=True)
class Holding:
    """A counter or pile. It has a cell for each owner and key, at `first + cell`: a slot, or else a list."""

    name: str
    type: Type
    holder: Holder
    is_pile: bool
    visibility: Visibility
    quiet: bool
    across: int
    first: int
    kept: bool
    # For each owner, the seats that see it.
    sights: tuple[int, ...]
    keys: tuple[int, ...] = ()
    key_type: Type | None = None
    # What it holds on a card that nothing has been done to.
    start: int = 0

    @property
    def per_player(self) -> bool:
        return self.holder is Holder.PLAYER

    @property
    def cells(self) -> range:
        return range(len(self.sights) * (len(self.keys) or 1))

    def owner(self, cell: int) -> int:
        return cell // (len(self.keys) or 1)

    @property
    def is_list(self) -> bool:
        return self.type.kind is Kind.LIST

    @property
    def item(self) -> Type:
        return self.type.item or self.type


@define
class Pile:
    name: str
    owner: int
    visibility: Visibility
    # Its place in a group such as `9 piles`, as a letter or number.
    member: str = ""
    # How the rules refer to it, such as `stacks[1]`.
    written: str = ""
    team: int = -1
    # The seats that see all of its cards.
    sight: int = 0
    # Whether each card has a place that all can see, and how many of those are in a row.
    is_laid_out: bool = False
    across: int = 0
    # Whether its cards are offered as they lie, since even identical ones may differ by their places or counters.
    keeps_places: bool = False
    # If it is shown sorted, where each design comes.
    order: tuple[int, ...] = ()

    @property
    def label(self) -> str:
        return f"{self.name} {self.member}".strip()


@frozen
class Display:
    """A `shows` line. Its code leaves a yes or no in one slot, and then the value in another or in a list."""

    label: str
    per_player: bool
    type: Type
    entry: Label
    is_shown: int
    place: int


@frozen
class Measured:
    """A `measure` line. A finished game has its value, or each seat's, in a row of slots."""

    label: str
    type: Type
    per_player: bool
    first: int
    cells: int


# A place between two instructions: a block, and how many of its own come first.
Position = tuple[Label, int]
PICKED_UNSEEN = -1


class Junction(Flag):
    """Why a position between two statements is a good one to ask whether lines of play have met."""

    BEFORE_BRANCHING = auto()
    AFTER_SHUFFLE = auto()
    AFTER_CHOICE = auto()
    AFTER_MOVE = auto()


@frozen
class Named:
    """Where a name that a rule makes is kept: a slot, or else a list."""

    name: str
    span: Span
    type: Type
    place: int


@frozen
class Memo:
    """The last that was told at one place in the rules: to all, or with a run of `width` slots for each seat.

    For cards, a run has how many there were of each design. Otherwise it has how many values, and then those.
    """

    name: str
    span: Span
    type: Type
    is_private: bool
    first: int
    width: int


class Study(Enum):
    """What a program can be asked to keep track of, besides the game. None changes the game that a seed gives."""

    CARDS_GIVEN = auto()
    MEASURES = auto()
    CARDS = auto()
    CHOICES = auto()
    SIGHTINGS = auto()
    MEMOS = auto()


@define(eq=False, slots=False)
class Program:
    seats: int
    teams: int
    vocabulary: Vocabulary
    columns: dict[str, Type]
    designs: tuple[Design, ...]
    score_type: Type
    blocks: list[Block] = field(factory=list)
    routines: list[Routine] = field(factory=list)
    start: Label = 0
    example: Label | None = None

    tables: list[tuple[int, ...]] = field(factory=list)
    dice: list[tuple[str, tuple[int, ...]]] = field(factory=list)
    faults: list[Fault] = field(factory=list)
    lines: list[Line] = field(factory=list)
    questions: list[Question] = field(factory=list)
    cues: list[Cue] = field(factory=list)
    tallied: list[Tallied] = field(factory=list)
    # Where each house rule's title is, and each of its changes names a rule.
    house_rules: dict[Span, str] = field(factory=dict)
    changes: tuple[Span, ...] = ()
    # The definitions that judge which answers are allowed. Those uses are not tallied.
    judges: set[str] = field(factory=set)
    # If asked for: for each rule that is given a card, a row of slots that say which cards it has been given.
    cards_given: dict[Tallied, int] | None = None
    # Where each call is written, by the label that it returns to.
    calls: dict[Label, Span] = field(factory=dict)
    # The first block inside each loop that only looks at each item of a list, from the first to the last.
    sweeps: set[Label] = field(factory=set)
    # The same for each that only finds where an item first is.
    searches: set[Label] = field(factory=set)
    # Each `while` or `repeat`, with its routine, by the slot that counts its laps.
    loops: dict[int, tuple[Span, int]] = field(factory=dict)

    displays: list[Display] = field(factory=list)
    # If asked for.
    measures: list[Measured] = field(factory=list)
    memos: list[Memo] = field(factory=list)
    holders: Holders | None = None
    # By the number of the question.
    answers: dict[int, Answers] = field(factory=dict)
    # The first slot of each row that a study keeps all game.
    study_rows: list[int] = field(factory=list)
    junctions: dict[Position, Junction] = field(factory=dict)
    names: list[Named] = field(factory=list)
    # Where each roll is written, by the list that it fills.
    rolls: dict[int, Span] = field(factory=dict)
    # What each `random` picks, by the slot that it fills.
    picks: dict[int, Type] = field(factory=dict)
    slot_count: int = Slot.COUNT
    # How many slots there are in each row, by its first.
    rows: dict[int, int] = field(factory=dict)
    # What each list holds at first. The piles come first, the last of them being out of the game.
    lists: list[tuple[int, ...]] = field(factory=list)
    piles: list[Pile] = field(factory=list)
    holdings: list[Holding] = field(factory=list)
    card_designs: tuple[int, ...] = ()
    card_homes: tuple[int, ...] = ()
    # The slots and lists, other than piles, that may hold a card while cards move.
    card_slots: list[int] = field(factory=list)
    card_lists: list[int] = field(factory=list)
    # One slot for each seat from each of these, and the lists of seats still playing and of winners.
    eliminated: int = 0
    scores: int = 0
    playing: int = 0
    winners: int = 0
    # Where the rules need them, a row of how many turns each seat has had, and one of which cards are turned up.
    turns_taken: int = 0
    facing: int = 0
    # If asked for, a row by card: 0 if it has been seen, the pile that it was shuffled in from 1, or `PICKED_UNSEEN`.
    unseen: int = 0
    # Slots and lists whose contents are made public by the time that anything depends on them.
    open_slots: set[int] = field(factory=set)
    open_lists: set[int] = field(factory=set)
    # Whether a turn is everyone's, and nobody's in particular.
    shares_turns: bool = False
    # Where a game goes that has run out of steps.
    unfinished: Label = 0

    @property
    def only_races(self) -> bool:
        """Whether all that there is for players to do is race to be first, with no prizes to pick from."""
        plain = [each.is_race and not each.has_places and each.item is None for each in self.questions]
        return bool(plain) and all(plain) and not self.dice

    @property
    def picks_blind(self) -> bool:
        return any(isinstance(block.exit, Pick) for block in self.blocks)

    def values_of(self, kind: Kind) -> int:
        """How many there are, numbered from 0. Numbers have no end, and get 0."""
        sizes = {
            Kind.YES_NO: 2,
            Kind.WORD: len(self.vocabulary.words),
            Kind.PLAYER: self.seats,
            Kind.PILE: len(self.piles),
            Kind.CARD: len(self.card_designs),
            Kind.CARD_NAME: len(self.designs),
            Kind.DIE: len(self.dice),
        }
        return sizes.get(kind, 0)

    def constant_list(self, items: Operand) -> tuple[int, ...]:
        """Its items, if it is a list that has some and never changes."""
        is_other = isinstance(items, int) and len(self.piles) <= items < len(self.lists) and items != self.playing
        return self.lists[items] if is_other and isinstance(items, int) else ()

    def only_append(self, branch: Branch) -> Append | None:
        """What a branch adds to a list, if that is all the difference between its ways."""
        match self.blocks[branch.then]:
            case Block(instructions=[Append(int(), Load(int())) as append], exit=Jump(then)) if (
                then == branch.otherwise
            ):
                return append
        return None

    @property
    def reported(self) -> list[range]:
        """The rows of slots that bulk play gives back for each game: the measures, and then the holders of cards."""
        measures = [range(each.first, each.first + each.cells) for each in self.measures]
        return measures + ([self.holders.slots] if self.holders else [])

    @property
    def summed(self) -> list[range]:
        """Those that it adds up over the finished games."""
        return [answers.slots for answers in self.answers.values()]

    # Ask for these two only once the state has been laid out.

    @cached_property
    def card_counters(self) -> list[Holding]:
        return [holding for holding in self.holdings if holding.holder is Holder.CARD]

    @cached_property
    def card_rows(self) -> list[int]:
        """The first slot of each row that has one for each card."""
        return [*filter(None, [self.facing]), *(holding.first for holding in self.card_counters)]

    @property
    def out_of_game(self) -> int:
        return len(self.piles) - 1
