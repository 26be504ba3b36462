"""Finds the lists, piles and rolls whose order no rule reads.

What each use needs of a value flows back to wherever the value came from, until nothing changes. A need is a set of
bits: the lowest is for the order of a list or pile itself, the next for the order inside each of its items, and so on.
Anything that is not known here to be blind to order needs all of it.
"""

from collections import defaultdict

from ruledsl.check import model
from ruledsl.check.kinds import Clause, Field, Function, Name, Op, Verb
from ruledsl.diagnostics import Span
from ruledsl.lab.exact.reading.live import LiveRules, Node
from ruledsl.types import Kind, Visibility

_OWN, _ALL = 1, 0xFF
_BLIND = (Function.COUNT, Function.ANY, Function.ALL, Field.SIZE, Field.OWNER)
_Place = model.Variable | model.Holding | model.Routine


class Orders:
    def __init__(self, live: LiveRules) -> None:
        self._live = live
        self._needs: dict[_Place, int] = defaultdict(int)
        for holding in live.placed:
            self._needs[holding] = _OWN * (holding.visibility is Visibility.TOP)
        before = None
        while before != (now := sum(need.bit_count() for need in self._needs.values())):
            before = now
            for holding, term in live.starting_values.items():
                self._term(term, self._needs[holding])
            for routine, nodes in live.routines.items():
                for node in nodes:
                    self._statement(node, routine)

    def matters(self, place: _Place) -> bool:
        return bool(self._needs[place] & _OWN)

    def unordered(self) -> frozenset[int]:
        program = self._live.edition.program
        ordered: set[Span] = {p.span for p in list(self._needs) if isinstance(p, model.Variable) and self.matters(p)}
        for node in self._live.nodes:
            if isinstance(node, model.Act) and node.verb is Verb.ROLL and self._of_target(node.operands[2]) & _OWN:
                ordered.add(node.span)
        found = {name.place for name in program.names if name.type.depth == 1 and name.span not in ordered}
        found |= {faces for faces, span in program.rolls.items() if span not in ordered}
        for holding, placed in self._live.placed.items():
            if holding.is_pile and not self.matters(holding):
                found.update(self._piles(holding))
            elif holding.type.depth == 1 and not (holding.is_pile or self.matters(holding)):
                found.update(placed.first + cell for cell in placed.cells)
        return frozenset(found)

    def shuffled(self) -> tuple[int, ...]:
        acts = (node for node in self._live.nodes if isinstance(node, model.Act) and node.verb is Verb.SHUFFLE)
        holdings = {holding for act in acts for holding in self._may_be(act.operands[0])}
        return tuple(sorted(pile for holding in holdings for pile in self._piles(holding)))

    def _piles(self, holding: model.Holding) -> list[int]:
        placed, lists = self._live.placed[holding], self._live.edition.program.lists
        numbers = [placed.first + cell for cell in placed.cells]
        return [pile for group in numbers for pile in lists[group]] if placed.is_list else numbers

    def _may_be(self, term: model.Term) -> list[model.Holding]:
        """The declarations that a pile, or a list of piles, may come from."""
        match term:
            case model.Held() if term.holding.is_pile:
                return [term.holding]
            case model.Operation(op=Op.INDEX | Op.DEALING_ORDER, operands=(source, *_)):
                return self._may_be(source)
            case model.Query():
                return self._may_be(term.body if term.clause is Clause.BY else term.source)
        return [holding for holding in self._live.placed if holding.is_pile]

    def _of_target(self, target: model.Term) -> int:
        if isinstance(target, model.Held):
            return self._needs[target.holding]
        return self._needs[target.variable] if isinstance(target, model.Read) else 0

    def _statement(self, node: Node, routine: model.Routine) -> None:
        if isinstance(node, model.Term):
            return
        needs = self._of_act(node, routine) if isinstance(node, model.Act) else {}
        match node:
            case model.For():
                needs = {node.source: _OWN | self._needs[node.item] << 1}
            case model.Ask() if node.amount:
                # A bot that cannot find an allowed pick at random takes the first, and it rates only so many.
                needs = {node.source: self._needs[node.variable] | (node.condition is not None)}
            case model.Ask():
                needs = {node.source: self._needs[node.variable] << 1}
            case model.DecideEach():
                needs = {node.players: _OWN}
            case model.Race():
                needs = {part: _ALL for part in (node.entrants, node.prizes) if part}
        for part in self._live.parts(node):
            if isinstance(part, model.Term):
                self._term(part, needs.get(part, 0))

    def _of_act(self, act: model.Act, routine: model.Routine) -> dict[model.Term, int]:
        operands = act.operands
        match act.verb:
            case Verb.SET | Verb.EXTEND:
                # `add` has its target inside its value too, but numbers have no order.
                return {operands[1]: self._of_target(operands[0])}
            case Verb.GIVE:
                return {operands[0]: self._needs[routine]}
            case Verb.MOVE_TO | Verb.MOVE_UNDER:
                lands_in_order = any(map(self.matters, self._may_be(operands[1])))
                return {operands[0]: lands_in_order | any(map(self._of_target, operands[2:]))}
            case Verb.DEAL | Verb.DEAL_ALL:
                return dict.fromkeys(operands[-2:], _OWN)
            case Verb.SWAP:
                in_order = any(self.matters(holding) for side in operands for holding in self._may_be(side))
                if operands[0].type.kind is Kind.CARD and in_order:
                    # A card takes another's place.
                    for holding in self._may_be(operands[0]):
                        self._needs[holding] |= _OWN
                return dict.fromkeys(operands, int(in_order))
        return {}

    def _term(self, term: model.Term, need: int) -> None:
        need &= (1 << term.type.depth + (term.type.leaf.kind is Kind.PILE)) - 1
        needs: dict[model.Term, int] = {}
        match term:
            case model.Read():
                self._needs[term.variable] |= need
            case model.Held():
                # Piles in a group never change places, so only the order of their cards is kept track of.
                self._needs[term.holding] |= need >> term.type.depth if term.holding.is_pile else need
            case model.Invoke():
                self._needs[term.routine] |= need
                needs = {a: self._needs[p] for a, p in zip(term.arguments, term.routine.parameters, strict=True)}
            case model.Query(clause=Clause.WHERE):
                needs = {term.source: need | self._needs[term.item] << 1}
            case model.Query():
                needs = {term.source: need & _OWN | self._needs[term.item] << 1, term.body: need >> 1}
            case model.Operation():
                needs = dict(zip(term.operands, _of_operation(term, need), strict=False))
            case model.BuiltIn(name=Function.SORTED | Function.HIGHEST | Function.LOWEST, operands=(keyed,)):
                self._by_key(term, keyed, need)
                return
            case model.BuiltIn(name=Field.PILE) if need:
                for holding in self._may_be(term):
                    self._needs[holding] |= _OWN
            case model.BuiltIn():
                needs = dict.fromkeys(term.operands, _of_built_in(term, need))
        for part in self._live.parts(term):
            assert isinstance(part, model.Term)
            self._term(part, needs.get(part, 0))

    def _by_key(self, use: model.BuiltIn, keyed: model.Term, need: int) -> None:
        """Equal keys are left as they came, which shows unless each item is its own key."""
        assert isinstance(keyed, model.Query)
        is_own_key = isinstance(keyed.body, model.Read) and keyed.body.variable is keyed.item
        of_source = need if use.name is Function.SORTED else _OWN | need << 1
        self._term(keyed.source, (of_source & ~_OWN if is_own_key else of_source) | self._needs[keyed.item] << 1)
        self._term(keyed.body, _ALL)


def _of_operation(term: model.Operation, need: int) -> list[int]:
    match term.op:
        case Op.IF:
            return [0, need, need]
        case Op.JOINED:
            return [need, need]
        case Op.WITHOUT:
            return [need, 0]
        case Op.LIST:
            return [need >> 1] * len(term.operands)
        case Op.INDEX:
            return [_OWN | need << 1]
        case Op.IN:
            return [_ALL, _ALL & ~_OWN] if term.operands[0].type.depth else []
        case Op.IS if any(model.is_built_in(operand, Name.EMPTY) for operand in term.operands):
            return []
        case Op.IS if not any(operand.type.depth for operand in term.operands):
            return []
    return [_ALL] * len(term.operands)


def _of_built_in(use: model.BuiltIn, need: int) -> int:
    match use.name:
        case name if name in _BLIND:
            return 0
        case Function.SUM:
            return need * 3
        case Function.MIN | Function.MAX:
            return _ALL & ~_OWN
        case Function.DISTINCT | Function.REVERSED:
            return need
        case Function.RANDOM:
            return need << 1
        case Function.LIST:
            return need >> 1
        case Function.FIRST | Function.LAST | Function.POSITION:
            return _OWN | (need if use.operands[1:] else need << 1)
        case Function.SUBSETS | Function.GROUPS if not need:
            return _ALL & ~_OWN
    return _ALL
