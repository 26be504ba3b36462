"""Lowers everything that makes or reads a list. A chain of `where` and `by` becomes a single loop.

A list of lists is kept as one list, with an end mark after the items of each.
"""

from collections.abc import Callable

from attrs import frozen

from ruledsl import types
from ruledsl.check import model
from ruledsl.check.kinds import Clause, Name, Op
from ruledsl.diagnostics import Span
from ruledsl.ir import instructions as ir
from ruledsl.ir.instructions import Operand
from ruledsl.lower.builder import between, negated, op
from ruledsl.lower.context import Context
from ruledsl.lower.shelves import Shelf
from ruledsl.types import Kind, Type

STEPS_FOR_AN_ITEM = 8
Visit = Callable[[Operand], None]


@frozen
class Streamed:
    """The lowering of a built-in that visits its items one by one, and so need not keep them."""

    each: Callable[[Context, model.BuiltIn, Visit], None]
    queries: Callable[[Context], "Queries"]

    def __call__(self, context: Context, use: model.BuiltIn) -> Operand:
        return self.queries(context).collect(use)


@frozen
class Queries:
    context: Context
    _value: Callable[[Context, model.Term], Operand]
    _equal: Callable[[Context, tuple[Type, Operand], tuple[Type, Operand], Span], Operand]

    def value(self, term: model.Term) -> Operand:
        return self._value(self.context, term)

    def items(self, term: model.Term) -> Operand:
        context = self.context
        items = context.simple(self.value(term))
        if term.type.optional:
            hint = f"Ask first: `if {term.span.text} is not none:`."
            context.check(op("<=", 0, items), term.span, hint, f"`{term.span.text}` is none just now.")
        return items

    def size(self, items: Operand) -> Operand:
        is_constant = items in self.context.constants.values()
        return len(self.context.program.lists[items]) if is_constant and isinstance(items, int) else ir.Size(items)

    def each(self, term: model.Term, visit: Visit) -> None:
        """Emit a loop that visits each item. The visit must leave the game's piles and lists alone."""
        context = self.context
        if isinstance(term, model.Query):
            self.each(term.source, lambda item: self._pass_on(term, item, visit))
        elif isinstance(term, model.BuiltIn) and isinstance(stream := context.built_ins[term.name], Streamed):
            stream.each(context, term, visit)
        elif term.type.item and term.type.depth > 1:
            self.each_list(self.items(term), term.type.item, term.span, visit)
        elif isinstance(term, model.Operation) and term.op is Op.RANGE:
            low, high = (context.pin(self.value(bound)) for bound in term.operands)
            context.spend(op("*", op("max", 0, op("-", high, low)), STEPS_FOR_AN_ITEM), term.span)
            with context.counting(low, op("+", high, 1)) as number:
                visit(number)
        else:
            items = self.items(term)
            size = context.pin(self.size(items))
            context.spend(op("*", size, STEPS_FOR_AN_ITEM), term.span)
            with context.counting(0, size) as index:
                context.program.sweeps.add(context.label)
                visit(context.pin(ir.Item(items, index)))

    def each_list(self, items: Operand, type: Type, span: Span, visit: Visit) -> None:
        context = self.context
        one = context.fresh_list()
        context.spend(op("*", ir.Size(items), STEPS_FOR_AN_ITEM), span)
        with context.through(items) as item:
            more, done = context.new_label(), context.new_label()
            context.leave_unless(op("==", item, type.end_mark), more)
            visit(one)
            context.emit(ir.Clear(one))
            context.jump(done, more)
            context.emit(ir.Append(one, item))
            context.enter(done)

    def put_in(self, items: Operand, type: Type, item: Operand, span: Span) -> None:
        if type.kind is Kind.LIST:
            self.context.check_length(op("+", op("+", ir.Size(items), ir.Size(item)), 1), span)
            self.context.extend(items, item)
        self.context.emit(ir.Append(items, type.end_mark if type.kind is Kind.LIST else item))

    def shelved(self, term: model.Term) -> Shelf:
        shelf = Shelf(self.context, term.type.element or types.UNKNOWN, term.span)
        self.each(term, shelf.add)
        return shelf

    def keyed(self, query: model.Query) -> tuple[Shelf, Shelf]:
        """The items of a `by`, and their keys."""
        items, keys = (Shelf(self.context, type, query.span) for type in (query.item.type, query.body.type))

        def keep(item: Operand) -> None:
            items.add(item)
            self._pass_on(query, item, keys.add)

        self.each(query.source, keep)
        return items, keys

    def _pass_on(self, query: model.Query, item: Operand, visit: Visit) -> None:
        context = self.context
        with context.binding(query.item, item):
            result = self.value(query.body)
        if query.clause is Clause.BY:
            visit(context.simple(result))
        else:
            with context.when(result):
                visit(item)

    def collect(self, term: model.Term) -> int:
        context = self.context
        found = context.fresh_list()
        is_unbounded = may_be_too_long(term)

        def keep(item: Operand) -> None:
            if is_unbounded:
                context.check_length(op("+", ir.Size(found), 1), term.span)
            self.put_in(found, term.type.element or types.UNKNOWN, item, term.span)

        self.each(term, keep)
        return found

    def listed(self, term: model.Operation) -> Operand:
        context = self.context
        if term.type.item and term.type.depth > 1:
            made = context.fresh_list()
            for operand in term.operands:
                self.put_in(made, term.type.item, self.items(operand), term.span)
            return made
        values = [context.pin(self.value(operand)) for operand in term.operands]
        if constants := _all_constant(values):
            return context.constant_list(constants)
        made = context.fresh_list()
        for value in values:
            context.emit(ir.Append(made, value))
        return made

    def change(self, items: Operand, adding: bool, others: model.Term) -> None:
        context = self.context
        source = context.copy_of(self.items(others))
        if adding:
            context.check_length(op("+", ir.Size(items), ir.Size(source)), others.span)
            context.extend(items, source)
            return
        context.spend(op("*", ir.Size(source), op("+", op("/", ir.Size(items), 8), 4)), others.span)
        with context.through(source) as item:
            context.emit(ir.Remove(items, item))

    def find(self, items: Operand, wanted: Operand, span: Span) -> Operand:
        """Where an item first is, counting from 1, or 0."""
        context = self.context
        place, done = context.variable(0), context.new_label()
        context.spend(op("*", ir.Size(items), 3), span)
        with context.counting(0, ir.Size(items), done) as index:
            context.program.searches.add(context.label)
            with context.when(op("==", ir.Item(items, index), wanted)):
                context.store(place, op("+", index, 1))
                context.jump(done)
        return ir.Load(place)

    def index(self, term: model.Operation) -> Operand:
        source, number = term.operands
        items = self.shelved(source) if source.type.depth > 1 else self.items(source)
        place, size = (
            self.context.simple(self.value(number)),
            items.size if isinstance(items, Shelf) else ir.Size(items),
        )
        self.context.check(
            between(1, place, size),
            term.span,
            "The first is number 1.",
            *("There is no number ", (types.NUMBER, place), f" in `{source.span.text}`, which has "),
            *((types.NUMBER, size), "."),
        )
        return items.get(op("-", place, 1)) if isinstance(items, Shelf) else ir.Item(items, op("-", place, 1))

    def has_any(self, source: model.Term) -> Operand:
        if isinstance(source, model.Query) or source.type.depth > 1:
            return self.any(source, lambda _: 1)
        return op("<", 0, self.size(self.items(source)))

    def any(self, source: model.Term, test: Callable[[Operand], Operand]) -> Operand:
        context = self.context
        found, done = context.variable(0), context.new_label()

        def look(item: Operand) -> None:
            with context.when(test(item)):
                context.store(found, 1)
                context.jump(done)

        self.each(source, look)
        context.enter(done)
        return ir.Load(found)

    def contains(self, source: model.Term, subject: model.Term) -> Operand:
        context, item = self.context, source.type.element or subject.type
        wanted = (subject.type, context.simple(self.value(subject)))
        if isinstance(source, model.Operation) and source.op is Op.RANGE:
            return between(self.value(source.operands[0]), wanted[1], self.value(source.operands[1]))
        if isinstance(source, model.Operation) and source.op is Op.LIST and len(source.operands) <= 20:
            found: Operand = 0
            for listed in source.operands:
                found = op("or", found, self._equal(context, wanted, (listed.type, self.value(listed)), source.span))
            return context.pin(found)
        return self.any(source, lambda other: self._equal(context, wanted, (item, other), source.span))

    def same_items(self, left: model.Term, right: model.Term) -> Operand:
        context = self.context
        for one, other in ((left, right), (right, left)):
            if model.is_built_in(other, Name.EMPTY):
                return negated(self.has_any(one))
        ones, others = self.items(left), self.items(right)
        same, done = context.variable(op("==", ir.Size(ones), ir.Size(others))), context.new_label()
        context.spend(op("*", ir.Size(ones), STEPS_FOR_AN_ITEM), left.span)
        with context.counting(0, ir.Size(ones), done) as index:
            context.leave_unless(ir.Load(same), done)
            pair = [
                (t.type.element or types.NUMBER, ir.Item(items, index)) for t, items in ((left, ones), (right, others))
            ]
            context.store(same, self._equal(context, pair[0], pair[1], left.span))
        return ir.Load(same)


def may_be_too_long(term: model.Term) -> bool:
    """Whether it comes from a range or a search, which has not been held to the length of a list."""
    while isinstance(term, model.Query):
        term = term.source
    return (isinstance(term, model.Operation) and term.op is Op.RANGE) or term.type.depth > 1


def _all_constant(values: list[Operand]) -> tuple[int, ...]:
    constants = tuple(value for value in values if isinstance(value, int))
    return constants if len(constants) == len(values) else ()
