"""Works out, before play, which numbers or words each counter, name and value can be. For a list, that is its items."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import reduce

from attrs import frozen

from ruledsl.check import model
from ruledsl.check.kinds import Clause, Field, Function, Op, Verb
from ruledsl.diagnostics import Span
from ruledsl.edition import Edition
from ruledsl.types import BLANK, Kind

MOST_LISTED = 256
_PASSES_BEFORE_GIVING_UP = 8
# These give some of the items that they are given.
_PICKING = (Function.FIRST, Function.LAST, Function.REVERSED, Function.DISTINCT, Function.RANDOM, Function.LIST)
_BY_KEY = (Function.SORTED, Function.HIGHEST, Function.LOWEST, Function.GROUPS)


@frozen
class Range:
    """It has no values if `low` is above `high`."""

    low: float = math.inf
    high: float = -math.inf
    # Each of them, if they are known one by one.
    only: frozenset[int] | None = frozenset()

    @classmethod
    def of(cls, values: Iterable[int]) -> Range:
        only = frozenset(values) - {BLANK}
        return cls(min(only, default=math.inf), max(only, default=-math.inf), only)

    def __or__(self, other: Range) -> Range:
        if self.low > self.high or other.low > other.high:
            return other if self.low > self.high else self
        only = None if self.only is None or other.only is None else self.only | other.only
        return Range(min(self.low, other.low), max(self.high, other.high), only)

    @property
    def listed(self) -> Sequence[int] | None:
        """None if there are too many."""
        if self.only is not None and len(self.only) <= MOST_LISTED:
            return sorted(self.only)
        return range(int(self.low), int(self.high) + 1) if self.high - self.low < MOST_LISTED else None


NOTHING, ANYTHING = Range(), Range(-math.inf, math.inf, None)


def _joined(ranges: Iterable[Range]) -> Range:
    return reduce(Range.__or__, ranges, NOTHING)


class Ranges:
    def __init__(self, edition: Edition) -> None:
        rules, self._edition = edition.rules, edition
        self._known: dict[object, Range] = defaultdict(Range)
        # By where it is written: a choice's options, a race's prizes, a roll, a showing or a value in a question.
        self.at: dict[Span, Range] = defaultdict(Range)
        nodes = [(routine, node) for routine in rules.routines for node in model.walk(routine.body)]
        nodes += [(None, node) for holding in rules.holdings for node in model.walk(holding.initial)]  # type: ignore[misc]
        passes, before = 0, None
        while before != self._known:
            before, passes = dict(self._known), passes + 1
            for holding in (holding for holding in rules.holdings if holding.initial):
                self._add(holding, self._term(holding.initial))
            for routine, node in nodes:
                self._visit(routine, node)
            for name, now in self._known.items() if passes >= _PASSES_BEFORE_GIVING_UP else ():
                if (then := before.get(name, NOTHING)) not in (now, NOTHING):
                    ends = (
                        -math.inf if now.low < then.low else now.low,
                        math.inf if now.high > then.high else now.high,
                    )
                    self._known[name] = Range(*ends, None)

    def of(self, holding: model.Holding) -> Range:
        return self._known[holding]

    def _add(self, name: object, more: Range) -> None:
        self._known[name] |= more

    def _put(self, target: model.Term, more: Range) -> None:
        if isinstance(target, model.Held | model.Read):
            self._add(target.holding if isinstance(target, model.Held) else target.variable, more)

    def _visit(self, routine: model.Routine, node: object) -> None:
        match node:
            case model.Query() | model.For():
                self._add(node.item, self._term(node.source))
            case model.Invoke():
                for parameter, argument in zip(node.routine.parameters, node.arguments, strict=True):
                    self._add(parameter, self._term(argument))
            case model.Ask():
                self.at[node.span] |= (options := self._term(node.source))
                self._add(node.variable, options)
                for term in (part for part in node.prompt if not isinstance(part, str)):
                    self.at[term.span] |= self._term(term)
            case model.Race() if node.prizes:
                self.at[node.span] |= (prizes := self._term(node.prizes))
                self._add(node.prize, prizes)
            case model.Act(verb=Verb.SET | Verb.EXTEND, operands=(target, value)):
                self._put(target, self._term(value))
            case model.Act(verb=Verb.PAY, operands=(_, *accounts)):
                for account in accounts:
                    self._put(account, ANYTHING)
            case model.Act(verb=Verb.ROLL, operands=(_, die, target)):
                faces = Range.of(next(each.faces for each in self._edition.rules.dice if each.name == die.type.die))
                self.at[node.span] |= faces
                self._put(target, faces)
            case model.Act(verb=Verb.SHOW, operands=(subject, *_)):
                self.at[node.span] |= self._term(subject)
            case model.Act(verb=Verb.GIVE, operands=(value,)):
                self._add(routine, self._term(value))

    def _term(self, term: model.Term | None) -> Range:
        if term is None or term.type.leaf.kind in (Kind.LIST, Kind.ABSENT):
            return NOTHING
        if term.type.leaf.kind is Kind.YES_NO:
            return Range.of((term.value,) if isinstance(term, model.Constant) else (0, 1))
        match term:
            case model.Constant():
                return Range.of([term.value])
            case model.Setting():
                return Range.of([self._edition.settings[term.option.name]])
            case model.Read():
                return self._known[term.variable]
            case model.Held():
                # A blank counts as 0.
                return self._known[term.holding] | Range.of([0] * term.holding.may_be_blank)
            case model.Invoke():
                return self._known[term.routine]
            case model.Column():
                return Range.of(design.cells[term.index] for design in self._edition.rules.designs)
            case model.Query():
                return self._term(term.body if term.clause is Clause.BY else term.source)
            case model.Operation():
                return _operation(term, [self._term(operand) for operand in term.operands])
        return self._built_in(term)

    def _built_in(self, use: model.BuiltIn) -> Range:
        match use.name, use.operands:
            case name, (items, *_) if name in _PICKING or name is Function.SUBSETS:
                return self._term(items)
            case name, (model.Query(source=items),) if name in _BY_KEY:
                return self._term(items)
            case Function.MIN | Function.MAX, (items,):
                return self._term(items)
            case Function.MIN | Function.MAX, operands:
                parts, pick = [self._term(each) for each in operands], min if use.name is Function.MIN else max
                return _between(parts, pick(each.low for each in parts), pick(each.high for each in parts))
            case Field.SEAT, _:
                return Range.of(range(1, self._edition.players + 1))
            case Function.COUNT | Function.POSITION | Function.ABS | Field.SIZE, _:
                return Range(0, math.inf, None)
        return ANYTHING


def _between(parts: Sequence[Range], low: float, high: float) -> Range:
    return NOTHING if low > high or any(part.low > part.high for part in parts) else Range(low, high, None)


def _operation(term: model.Operation, parts: list[Range]) -> Range:
    match term.op, parts:
        case Op.IF, [_, *ways]:
            return _joined(ways)
        case Op.LIST | Op.JOINED | Op.THEN, _:
            return _joined(parts)
        case Op.WITHOUT | Op.INDEX, [items, _]:
            return items
        case Op.RANGE, [first, last]:
            return _between(parts, first.low, last.high)
        case Op.PLUS, [left, right]:
            return _between(parts, left.low + right.low, left.high + right.high)
        case Op.MINUS, [left, right]:
            return _between(parts, left.low - right.high, left.high - right.low)
        case Op.MOD, [_, divisor] if divisor.low > 0:
            return _between(parts, 0, divisor.high - 1)
    return ANYTHING
