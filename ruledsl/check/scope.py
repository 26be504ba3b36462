"""What the checker knows: about the whole game (`World`), and at one place in a rule (`Scope`)."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from functools import cached_property

from attrs import define, field

from ruledsl import types
from ruledsl.check import model, own_names
from ruledsl.check.catalogue import Catalogue
from ruledsl.check.kinds import Field, Name
from ruledsl.check.signatures import Signatures
from ruledsl.check.spelling import Advice
from ruledsl.check.words import RESERVED_NAMES, Words
from ruledsl.codes import Code
from ruledsl.compose.hooks import Version
from ruledsl.compose.rulebook import Rulebook
from ruledsl.diagnostics import Report, Source, Span
from ruledsl.roles import Hint, Role
from ruledsl.syntax import tree
from ruledsl.types import Holder, Kind, Type

_BLANK_NUMBER = (types.ABSENT, Kind.NUMBER)
Global = model.Option | model.Die | model.Holding | Version


@define(slots=False)
class World:
    book: Rulebook
    report: Report
    words: Words
    built_ins: Signatures[Scope]
    instantiate: Callable[[World, Version, tuple[Type, ...], Span], model.Routine | None]
    # Types that earlier passes found to be wider than they first looked.
    learned: dict[Hashable, Type]
    grew: bool = False
    names: dict[str, Global] = field(factory=dict)
    spans: dict[str, Span] = field(factory=dict)
    held_by: dict[Holder, dict[str, model.Holding]] = field(factory=lambda: defaultdict(dict))
    # The counters behind `once per game` and `once per round`.
    rations: dict[tree.Statement, model.Holding] = field(factory=dict)
    holdings: list[model.Holding] = field(factory=list)
    options: dict[str, model.Option] = field(factory=dict)
    dice: dict[str, model.Die] = field(factory=dict)
    columns: dict[str, Type] = field(factory=dict)
    designs: list[types.Design] = field(factory=list)
    defaulted: list[tuple[str, ...]] = field(factory=list)
    has_teams: bool = False
    read: set[Name | Field] = field(factory=set)
    routines: dict[tuple[Version, tuple[Type, ...]], model.Routine] = field(factory=dict)
    # The `rate` lines by the name that each rates, and those of them that some choice has.
    ratings: dict[str, list[tuple[tree.Strategy, tree.Rating]]] = field(factory=dict)
    rated: set[tree.Rating] = field(factory=set)
    # The names that choices and races give their answers, each with the rules that it is in.
    choices: dict[str, set[str]] = field(factory=lambda: defaultdict(set))
    calling: list[Version] = field(factory=list)
    meanings: dict[tree.Value, list[model.Term]] = field(factory=lambda: defaultdict(list))
    # For comparisons with a fixed value: why it can never hold, or "" once some use shows that it can.
    hopeless: dict[Span, str] = field(factory=dict)

    @property
    def per_player(self) -> dict[str, model.Holding]:
        return self.held_by[Holder.PLAYER]

    @cached_property
    def libraries(self) -> set[Source]:
        return {file.source for file in self.book.files if self.book.kind_of(file.source) == "library"}

    @cached_property
    def catalogue(self) -> Catalogue:
        """Ask only once the card tables have been read."""
        return Catalogue(list(self.columns), self.designs)

    def error(self, span: Span, message: str, advice: Advice | str = "", *, code: Code) -> None:
        advice = Advice(advice) if isinstance(advice, str) else advice
        self.report.error(span, message, advice.hint, code=code, edit=advice.edit)

    def warn(self, span: Span, message: str, advice: Advice | str, *, code: Code) -> None:
        advice = Advice(advice) if isinstance(advice, str) else advice
        self.report.warn(span, message, advice.hint, code=code, edit=advice.edit)

    def roles(self) -> dict[Role, str]:
        return own_names.cast(self.holdings, list(self.dice), self.columns, self.designs, self.words.vocabulary)

    def in_own_names(self, form: str) -> str:
        """`form` has roles between braces, as in "player.{hand}"."""
        return Hint.of(form).using(self.roles())


@define
class Item:
    """What `it` is: the item of a `where` or a `by`, or an option beside which something is shown."""

    variable: model.Variable
    clause: tree.Where | tree.By | None = None
    is_used: bool = False
    # The first `it` inside that means the item of another clause.
    hidden_by: tuple[Item, Span] | None = None


class Surroundings:
    """What holds at a place in a rule, and changes for the length of a block."""

    @contextmanager
    def having(self, **changes: object) -> Iterator[None]:
        before = {name: getattr(self, name) for name in changes}
        for name, value in changes.items():
            setattr(self, name, value)
        try:
            yield
        finally:
            for name, value in before.items():
                setattr(self, name, value)


@define
class Scope(Surroundings):
    world: World
    routine: model.Routine
    version: Version | None = None
    key: Hashable = None
    frames: list[dict[str, model.Variable]] = field(factory=lambda: [{}])
    # The innermost is last.
    items: list[Item] = field(factory=list)
    out_of_reach: dict[str, Span] = field(factory=dict)
    # In a strategy: those of the rule's names that give way to any other meaning.
    yielding: dict[str, model.Variable] = field(factory=dict)
    # The name that a `for` is about to give to each item.
    unnamed_item: str = ""
    results: list[model.Term] = field(factory=list)
    loops: int = 0
    acting: int = 0
    in_section: bool = False
    in_turn: bool = False
    in_example: bool = False
    # Whether the game may be over, so that it has winners.
    after_the_end: bool = False
    # What this place is, if it may compute but not act.
    only_computes: str = ""

    def error(self, span: Span, message: str, advice: Advice | str = "", *, code: Code) -> model.Term:
        self.world.error(span, message, advice, code=code)
        return unknown(span)

    def local(self, name: str) -> model.Variable | None:
        return next((frame[name] for frame in reversed(self.frames) if name in frame), None)

    def declare(self, name: tree.Name, type: Type) -> model.Variable:
        text, span = name.text, name.span
        clash = self.world.spans.get(text)
        if text in RESERVED_NAMES:
            reject_reserved(self.world.report, name)
        elif earlier := self.local(text):
            hint = f"Choose another name, or change this one with `set {text} to ...`."
            hint = f"Choose another name, or roll `into {text}`." if type.leaf.die else hint
            self.error(
                span,
                f"There is already a `{text}` here, from {earlier.span.place_from(span)}.",
                hint,
                code=Code.DUPLICATE,
            )
        elif clash and clash.source is span.source:
            # Another file's names are simply hidden, so that adding one there never breaks this one.
            self.error(
                span,
                f"`{text}` already means something else, from line {clash.line}.",
                "Choose another name.",
                code=Code.DUPLICATE,
            )
        variable = model.Variable(text, span, self.world.learned.get((self.key, span), type))
        if text not in RESERVED_NAMES:
            self.frames[-1][text] = variable
        if not self.widen(variable, type) and type == types.ABSENT:
            self.reject_none(span, text, variable.type)
        return variable

    def reject_none(self, span: Span, name: str, type: Type) -> None:
        start = {Kind.YES_NO: "`no`", Kind.LIST: "`empty`"}.get(type.kind, '0, or -1 for "not yet"')
        self.error(
            span, f"`{name}` holds {type}, which cannot be `none`.", f"Start it as {start}.", code=Code.WRONG_TYPE
        )

    def widen(self, target: model.Variable | model.Holding, type: Type) -> bool:
        """Let the target hold values of this type too, if it can."""
        joined = types.join(target.type, type)
        if joined is None and target.type == types.ABSENT:
            # The slip is the `none` that it starts as, which the next pass reports there and nowhere else.
            joined = type
        if joined and _is_unsettled(joined) and isinstance(target, model.Variable) and target.type == types.EMPTY:
            target.type = joined
        if joined is None or _is_unsettled(joined):
            return joined is not None
        if joined != target.type:
            target.type = joined
            self.world.learned[self.key if isinstance(target, model.Variable) else None, target.span] = joined
            self.world.grew = True
        return True

    def use_player(self, span: Span) -> None:
        if not self.acting and self.routine.needs_player is None:
            self.routine.needs_player = span

    def end_turn(self, span: Span, written: Span) -> None:
        """`span` is the line here that leads to it."""
        if self.in_turn:
            where = "" if span is written else f", at {written.place_from(span)},"
            message = f"Under `in turn`, `end turn`{where} would end everyone's go, and not just this player's."
            hint = "To end one player's go, put it in a rule and write `finish`. To end them all, write `stop`."
            self.error(span, message, hint, code=Code.MISPLACED)
        else:
            self.routine.ends_turn = self.routine.ends_turn or written

    @contextmanager
    def block(self) -> Iterator[None]:
        self.frames.append({})
        yield
        self.out_of_reach |= {name: variable.span for name, variable in self.frames.pop().items()}

    def expect(self, term: model.Term, kind: Kind, hint: str = "") -> model.Term:
        """`hint` may have roles between braces."""
        if term.type.kind in (kind, Kind.UNKNOWN):
            return term
        if isinstance(term, model.Held) and (term.type, kind) == _BLANK_NUMBER:
            # A blank counts as 0, so its first value may be worked out from it. The next pass knows what it holds.
            self.widen(term.holding, types.NUMBER)
        return self.mismatch(term, kind, self.world.in_own_names(hint) if hint else self.conversion_hint(term, kind))

    def mismatch(self, term: model.Term, kind: Kind, hint: str) -> model.Term:
        return self.error(
            term.span, f"{shown(term)} is {term.type}, but {Type(kind)} is needed here.", hint, code=Code.WRONG_TYPE
        )

    def conversion_hint(self, term: model.Term, wanted: Kind) -> str:
        if way := self.way_to(term, wanted):
            return way
        if wanted is Kind.YES_NO:
            if isinstance(term, model.Constant):
                return "Each side of `and` or `or` is a whole question, as in `4 is in faces and 6 is in faces`."
            test = "> 0" if term.type.kind is Kind.NUMBER else "is ..."
            return f"Compare it with something, as in `{term.span.text} {test}`."
        return f"Write {Type(wanted)} here."

    def way_to(self, term: model.Term, wanted: Kind) -> str:
        """How to get from a value to the kind of thing that its writer probably meant, if there is a way."""
        text, world = term.span.text, self.world
        if term.type.kind is Kind.CARD:
            fields = [name for name, type in world.columns.items() if type.kind is wanted]
        elif term.type.kind is Kind.PLAYER:
            fields = [name for name, holding in world.per_player.items() if holding.type.kind is wanted]
        else:
            fields = []
        if model.is_built_in(term, Field.TOP, Field.BOTTOM) and wanted is Kind.PILE:
            return (
                f"Write `to {text.rpartition('.')[0]}` for its top, or `under {text.rpartition('.')[0]}` for "
                f"its bottom."
            )
        if fields:
            return f"Did you mean {' or '.join(f'`{text}.{name}`' for name in fields[:3])}?"
        if term.type.is_collection and wanted is Kind.NUMBER:
            total = f", or `sum({text})` to add them up" if term.type.item and term.type.item.kind is wanted else ""
            if term.type.item == types.PLAYER:
                total = f", or `max({text} by score)` for the most that any of them has of something"
            return f"Write `count({text})` for how many there are{total}."
        if term.type.is_collection and wanted is Kind.YES_NO:
            return f"Write `any({text})` to ask whether there are any."
        if term.type.kind is Kind.PILE and wanted is Kind.CARD:
            return f"Did you mean `{text}.top`?"
        if term.type.kind is Kind.CARD_NAME and wanted is Kind.CARD:
            return f"Say where to find it: `first({world.in_own_names('{deck}')} where it is {text})`."
        if wanted is Kind.LIST and not term.type.is_collection:
            return f"For a list of just this, write `list({text})`."
        if term.type.item and term.type.item.kind is wanted:
            return f"Take one of them with `first({text})`, or each in turn with `for`."
        if term.type.kind is Kind.DIE:
            return f"Roll it first: `roll {text} as face`. Then use `face`."
        return ""

    def item_type(self, term: model.Term) -> Type:
        """The type of what is in a list or pile."""
        if term.type.kind is Kind.UNKNOWN:
            return types.UNKNOWN
        if not term.type.is_collection:
            hint = f"For the numbers up to it, write `1 to {term.span.text}`." if term.type.kind is Kind.NUMBER else ""
            if term.type.kind is Kind.YES_NO:
                hint = "A `by` or `where` takes all that stands before it. Put the list inside `max(...)`, `sum(...)`"
                hint += " or `count(...)`, as in `player.score > max(player.others by score)`."
            hint = hint or self.way_to(term, Kind.PILE) or "Write a list or a pile here."
            return self.error(
                term.span, f"{shown(term)} is {term.type}, but a list is needed here.", hint, code=Code.WRONG_TYPE
            ).type
        if term.type.element is None:
            message = f"{shown(term)} is always empty: nothing is ever put in it."
            return self.error(term.span, message, "Add to it somewhere with `add ... to ...`.", code=Code.NO_VALUE).type
        return term.type.element


def _is_unsettled(type: Type) -> bool:
    return type.leaf.kind is Kind.UNKNOWN


def unknown(span: Span) -> model.Term:
    return model.Constant(span, types.UNKNOWN, 0)


def shown(term: model.Term) -> str:
    text = term.span.text
    return f"`{text}`" if len(text) <= 50 else "This"


def reject_reserved(report: Report, name: tree.Name) -> None:
    other = "someone" if name.text == "player" else f"my_{name.text}"
    message = f"`{name.text}` is one of the language's own words, so it cannot be a name."
    report.error(name.span, message, f"Choose another name, such as `{other}`.", code=Code.BAD_NAME)
