"""Sorts the cards into kinds, of which no rule can tell the members apart."""

from collections import Counter
from collections.abc import Iterator, Sequence

from ruledsl.check import model
from ruledsl.check.kinds import Op
from ruledsl.lab.exact.reading.live import LiveRules, Node
from ruledsl.lab.exact.reading.orders import Orders
from ruledsl.types import Kind

# What the rules can learn of a card in one way, for each design.
_Clue = Sequence[object]


def kinds(live: LiveRules, orders: Orders) -> tuple[int, ...]:
    program, rules = live.edition.program, live.edition.rules
    clues = [clue for routine in live.routines for node in routine.body for clue in _read(live, node)]
    clues += [clue for term in live.starting_values.values() for clue in _read(live, term)]
    clues += _of_choices(live, orders)
    if rules.last_round and any(holding.kept and holding.is_pile for holding in rules.holdings):
        # The others are gathered in the order of the tables, which shows which ones were kept.
        clues.append(range(len(program.designs)))
    numbers: dict[object, int] = {}
    return tuple(
        numbers.setdefault((home if rules.last_round else 0, *(clue[design] for clue in clues)), len(numbers))
        for design, home in zip(program.card_designs, program.card_homes, strict=True)
    )


def _read(live: LiveRules, root: Node) -> Iterator[_Clue]:
    """A value that is worked out from one card alone tells only itself, however much of the card it looks at."""
    designs, waiting = live.edition.program.designs, [root]
    while waiting:
        node = waiting.pop()
        if isinstance(node, model.Term) and (values := _for_each_design(live, node)):
            yield values
            continue
        waiting += live.parts(node)
        if isinstance(node, model.Column):
            yield [design.cells[node.index] for design in designs]
        elif isinstance(node, model.Operation) and node.op in (Op.IS, Op.IN):
            for named in (operand for operand in node.operands if operand.type.leaf.kind is Kind.CARD_NAME):
                listed = named.operands if isinstance(named, model.Operation) and named.op is Op.LIST else (named,)
                wanted = {live.fixed(each) for each in listed}
                yield [number if number in wanted or None in wanted else -1 for number in range(len(designs))]


def _for_each_design(live: LiveRules, term: model.Term) -> _Clue:
    if not isinstance(term, model.Operation | model.BuiltIn):
        return ()
    columns = (node.card for node in live.walk(term) if isinstance(node, model.Column))
    card, values = next(columns, None), []
    for design in live.edition.program.designs if isinstance(card, model.Read) else ():
        assert isinstance(card, model.Read)
        if (value := live.fixed(term, {card.variable: design.cells})) is None:
            return ()
        values.append(value)
    return values


def _of_choices(live: LiveRules, orders: Orders) -> Iterator[_Clue]:
    """Identical cards are one option, which changes a random bot's chances. Picks list cards by design."""
    program = live.edition.program
    copies, designs = Counter(program.card_designs), range(len(program.designs))
    for ask in (node for node in live.nodes if isinstance(node, model.Ask)):
        if ask.source.type.element and ask.source.type.element.kind is Kind.CARD:
            is_in_order = ask.amount and (ask.condition or orders.matters(ask.variable))
            yield [design if is_in_order or copies[design] > 1 else -1 for design in designs]
