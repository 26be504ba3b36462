"""The parts of the rules that can be reached with these options and strategies."""

from collections.abc import Iterator, Mapping
from functools import cached_property

from attrs import frozen

from ruledsl.check import model
from ruledsl.check.kinds import Function, Op
from ruledsl.edition import Edition
from ruledsl.ir.program import Holding
from ruledsl.lower.builder import FOLDS

Node = model.Term | model.Statement | model.Ask
_SPELT_ALIKE = (Op.PLUS, Op.MINUS, Op.TIMES, Op.DIVIDED, Op.MOD, Op.LESS, Op.AT_MOST)
_NO_CARD: Mapping[model.Variable, tuple[int, ...]] = {}


@frozen(slots=False)
class LiveRules:
    edition: Edition
    strategies: frozenset[str]
    with_measures: bool

    @cached_property
    def placed(self) -> dict[model.Holding, Holding]:
        return dict(zip(self.edition.rules.holdings, self.edition.program.holdings, strict=True))

    @cached_property
    def roots(self) -> list[model.Routine]:
        rules = self.edition.rules
        others = (rules.last_round, rules.contenders, *rules.tie_breaks, *rules.measures * self.with_measures)
        return [*rules.life_cycle.values(), *filter(None, others)]

    @cached_property
    def starting_values(self) -> dict[model.Holding, model.Term]:
        return {holding: holding.initial for holding in self.placed if holding.initial}

    @cached_property
    def routines(self) -> dict[model.Routine, list[Node]]:
        """Each with all that is in it, every part before its own parts."""
        found: dict[model.Routine, list[Node]] = {}
        waiting = [*self.roots, *self._used(list(self.walk(*self.starting_values.values())))]
        while waiting:
            if (routine := waiting.pop()) not in found:
                found[routine] = list(self.walk(*routine.body))
                waiting += self._used(found[routine])
        return found

    @cached_property
    def nodes(self) -> list[Node]:
        return [*self.walk(*self.starting_values.values()), *(n for nodes in self.routines.values() for n in nodes)]

    def _used(self, nodes: list[Node]) -> Iterator[model.Routine]:
        for node in nodes:
            if isinstance(node, model.Invoke):
                yield node.routine
            elif isinstance(node, model.Ask | model.Race):
                yield from (rating for name, rating in node.ratings.items() if name in self.strategies)

    def walk(self, *roots: Node) -> Iterator[Node]:
        waiting = list(roots)
        while waiting:
            yield (node := waiting.pop())
            waiting += self.parts(node)

    def parts(self, node: Node) -> list[Node]:
        """Those directly in it that can be reached."""
        match node:
            case model.Cases():
                reached: list[Node] = []
                for arm in node.arms:
                    holds = self.fixed(arm.condition)
                    reached += (arm.condition, *(() if holds == 0 else arm.body))
                    if holds:
                        return reached
                return [*reached, *node.otherwise]
            case model.Operation(op=Op.AND | Op.OR) if self.fixed(node.operands[0]) == (node.op is Op.OR):
                return [node.operands[0]]
            case model.Operation(op=Op.IF) if (holds := self.fixed(node.operands[0])) is not None:
                return [node.operands[0], node.operands[1 if holds else 2]]
        inside = (part for value in vars(node).values() for part in (value if isinstance(value, tuple) else (value,)))
        return [part for part in inside if isinstance(part, Node)]

    def fixed(self, term: model.Term, cells: Mapping[model.Variable, tuple[int, ...]] = _NO_CARD) -> int | None:
        """Its value, if that is plain before play; or once the cards with some names have these cells."""
        match term:
            case model.Constant():
                return term.value
            case model.Setting():
                return self.edition.settings[term.option.name]
            case model.Column(card=model.Read(variable=card)) if card in cells:
                return cells[card][term.index]
            case model.Operation(op=Op.AND | Op.OR, operands=(left, right)):
                first = self.fixed(left, cells)
                return first if first in (None, term.op is Op.OR) else self.fixed(right, cells)
            case model.Operation(op=Op.IF, operands=(test, then, otherwise)):
                holds = self.fixed(test, cells)
                return None if holds is None else self.fixed(then if holds else otherwise, cells)
            case model.Operation(op=Op.IN, operands=(subject, model.Operation(op=Op.LIST, operands=listed))):
                wanted, *items = (self.fixed(each, cells) for each in (subject, *listed))
                return None if None in (wanted, *items) else int(wanted in items)
            case model.Operation() | model.BuiltIn(name=Function.MIN | Function.MAX):
                values = [value for operand in term.operands if (value := self.fixed(operand, cells)) is not None]
                return _worked_out(term, values) if len(values) == len(term.operands) else None
        return None


def _worked_out(term: model.Operation | model.BuiltIn, values: list[int]) -> int | None:
    if isinstance(term, model.BuiltIn):
        return max(values) if term.name is Function.MAX else min(values)
    if term.op in (Op.DIVIDED, Op.MOD) and not values[1]:
        return None
    if term.op in _SPELT_ALIKE:
        return int(FOLDS[term.op.value](*values))
    if term.op in (Op.MORE, Op.AT_LEAST):
        return int(values[0] > values[1] or (term.op is Op.AT_LEAST and values[0] == values[1]))
    return int(not values[0]) if term.op is Op.NOT else int(values[0] == values[1]) if term.op is Op.IS else None
