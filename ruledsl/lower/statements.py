"""Lowers blocks, control flow and whole routines."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import assert_never

from ruledsl.check import model
from ruledsl.check.kinds import Op, Verb
from ruledsl.ir import instructions as ir
from ruledsl.ir.instructions import Label, Operand
from ruledsl.ir.program import Cue, Happening, Slot, Tallied
from ruledsl.lower import actions, decisions, keeping, marks, seating, values, winning
from ruledsl.lower.builder import negated, op
from ruledsl.lower.context import Context, Milestone, Purpose, Target
from ruledsl.types import PLAYER, Kind, Type


def routine(context: Context, node: model.Routine, purpose: Purpose) -> None:
    context.routine = number = context.numbers[node, purpose]
    context.current, context.purpose, context.has_called = node, purpose, False
    context.label = body = context.new_label()
    before = context.emitted
    if node.is_tallied:
        context.tally(node.span)
    if purpose is Purpose.TEST:
        context.program.judges.add(node.name)
    _note_cards_given(context, node)
    with _leading_to(context, context.finishes, context.new_label()) as end:
        block(context, node.body)
        context.enter(end)
    context.close(ir.Return(number), context.program.routines[number].entry)
    # Rules that each use the next one twice can take for ever with no loop at all.
    if context.has_called or context.emitted - before > 200:
        context.spend(context.emitted - before, node.span)
    context.jump(body)


def _note_cards_given(context: Context, node: model.Routine) -> None:
    rows, rule = context.program.cards_given, Tallied(node.name, node.span)
    for parameter in node.parameters:
        if rows is not None and node.acts and parameter.type.kind is Kind.CARD:
            rows[rule] = rows.get(rule) or context.row(len(context.program.card_homes))
            with context.when(op("<=", 0, card := ir.Load(context.home(parameter)))):
                context.store(op("+", rows[rule], card), 1)


@contextmanager
def _leading_to(context: Context, targets: list[Target], label: Label) -> Iterator[Label]:
    targets.append(Target(label, len(context.undoings)))
    yield label
    targets.pop()


def block(context: Context, nodes: model.Block) -> None:
    outer = context.statement_start
    for index, node in enumerate(nodes):
        context.statement_start = context.position
        if index + 1 < len(nodes):
            keeping.work_out_early(context, node, nodes[index + 1])
        _statement(context, node)
    context.statement_start = outer


def _statement(context: Context, node: model.Statement) -> None:
    match node:
        case model.Act():
            _act(context, node)
        case model.Say():
            text, said = values.sentence(context, node.template)
            context.note(Happening.SAY, *said, text=text)
        case model.Cases():
            _cases(context, node)
        case model.For():
            _for(context, node)
        case model.While():
            _while(context, node)
        case model.ActingAs():
            with context.changing(Slot.PLAYER, context.pin(values.present(context, node.player))):
                block(context, node.body)
        case model.InTurn():
            _in_turn(context, node)
        case model.Quietly():
            with context.changing(Slot.QUIET, 1, ir.Jot):
                block(context, node.body)
        case model.Section():
            with _leading_to(context, context.finishes, context.new_label()) as end:
                block(context, node.body)
                context.enter(end)
        case model.Decide():
            decisions.decide(context, node, block)
        case model.DecideEach():
            decisions.decide_each(context, node, block)
        case model.Race():
            decisions.race(context, node, block)
        case model.Cue():
            given = tuple(context.pin(values.value(context, term)) for term in node.values)
            context.program.cues.append(Cue(node.verb, node.span, tuple((t.span, t.type) for t in node.values)))
            context.pause(lambda then: ir.Cue(len(context.program.cues) - 1, given, then))
        case _:
            assert_never(node)


def _act(context: Context, act: model.Act) -> None:
    current = context.current
    assert current
    match act.verb:
        case Verb.SET:
            actions.assign(context, act)
        case Verb.EXTEND | Verb.REMOVE:
            actions.change_list(context, act)
        case Verb.PAY:
            actions.pay(context, act)
        case Verb.MOVE_TO | Verb.MOVE_UNDER:
            actions.move(context, act)
        case Verb.DEAL | Verb.DEAL_ALL:
            actions.deal(context, act)
        case Verb.SHUFFLE:
            actions.shuffle(context, act)
        case Verb.SWAP:
            actions.swap(context, act)
        case Verb.TURN_UP | Verb.TURN_DOWN:
            marks.turn(context, act)
        case Verb.SHOW:
            actions.show(context, act)
        case Verb.ROLL:
            actions.roll(context, act)
        case Verb.NEXT_TURN:
            actions.next_turn(context, act)
        case Verb.REVERSE:
            actions.reverse(context, act)
        case Verb.ELIMINATE | Verb.ELIMINATE_FOR_GOOD | Verb.BRING_BACK:
            actions.eliminate(context, act)
        case Verb.FOLLOW:
            values.value(context, act.operands[0])
        case Verb.GIVE:
            context.put(context.results[current], current.result, values.to_be_copied(context, act.operands[0]))
        case Verb.NO_CASE:
            values.no_case(context, current, act.span)
        case Verb.STOP:
            context.leave(context.stops[-1])
        case Verb.FINISH:
            context.leave(context.finishes[-1])
        case Verb.END_TURN:
            context.jump(context.milestones[Milestone.END_TURN])
        case Verb.END_ROUND:
            context.jump(context.milestones[Milestone.END_ROUND])
        case Verb.WIN:
            winning.declare(context, act)
            context.jump(context.milestones[Milestone.END_GAME])
        case Verb.END_GAME:
            context.jump(context.milestones[Milestone.END_GAME])
        case _:
            assert_never(act.verb)


def _cases(context: Context, node: model.Cases) -> None:
    done = context.new_label()
    for arm in node.arms:
        following = context.new_label()
        context.leave_unless(values.value(context, arm.condition), following)
        if node.is_table:
            context.tally(arm.span, f"when {arm.condition.span.text}")
        block(context, arm.body)
        context.jump(done, following)
    if node.is_table and node.has_otherwise:
        context.tally(node.span, "otherwise")
    block(context, node.otherwise)
    context.enter(done)


def _for(context: Context, node: model.For) -> None:
    source, items = node.source, None
    if source.type.item and source.type.depth > 1:
        _for_each_list(context, node, source.type.item)
        return
    if isinstance(source, model.Operation) and source.op is Op.RANGE:
        first, last = (context.pin(values.value(context, bound)) for bound in source.operands)
        past = op("+", last, 1)
    else:
        items = context.copy_of(values.queries(context).items(source), node.item.type)
        first, past = 0, ir.Size(items)
    with _leading_to(context, context.stops, context.new_label()) as done, context.counting(first, past, done) as index:
        before = context.emitted
        context.write(node.item, index if items is None else ir.Item(items, index))
        block(context, node.body)
        context.spend(context.emitted - before, node.span)


def _for_each_list(context: Context, node: model.For, type: Type) -> None:
    def follow(one: Operand) -> None:
        before = context.emitted
        context.write(node.item, one)
        block(context, node.body)
        context.spend(context.emitted - before, node.span)

    queries = values.queries(context)
    with _leading_to(context, context.stops, context.new_label()) as done:
        queries.each_list(context.copy_of(queries.items(node.source), type), type, node.span, follow)
        context.enter(done)


def _in_turn(context: Context, node: model.InTurn) -> None:
    """Whose go it is, is there for all to see. `passed` counts seats since the start, or the last go if `until`."""
    seat, passed = context.made_public(values.present(context, node.first)), context.made_public(0)
    laps, top = context.variable(0), context.new_label()
    context.program.loops[laps] = (node.span, context.routine)
    context.enter(top)
    with _leading_to(context, context.stops, context.new_label()) as done, context.lapping(laps):
        before = context.emitted
        context.leave_unless(op("<", ir.Load(passed), context.seats), done)
        if node.until:
            context.leave_unless(negated(ir.Load(context.made_public(values.value(context, node.until)))), done)
        context.increase(passed)
        with context.when(seating.is_playing(context, ir.Load(seat))):
            with context.binding(node.item, ir.Load(seat)):
                takes_part = ir.Load(context.made_public(values.value(context, node.condition)))
            with (
                context.when(takes_part),
                context.changing(Slot.PLAYER, ir.Load(seat)),
                context.changing(Slot.GOING, op("+", ir.Load(seat), 1), ir.Jot),
            ):
                context.note(Happening.TURN, (PLAYER, ir.Load(seat)))
                block(context, node.body)
                if node.until:
                    context.store(passed, 0)
        context.store(seat, seating.step_round(context, ir.Load(seat), ir.Load(Slot.DIRECTION)))
        context.increase(laps)
        context.spend(context.emitted - before, node.span)
        context.jump(top, done)
    context.store(laps, 0)


def _while(context: Context, node: model.While) -> None:
    laps, top = context.variable(0), context.new_label()
    context.program.loops[laps] = (node.span, context.routine)
    context.enter(top)
    with _leading_to(context, context.stops, context.new_label()) as done, context.lapping(laps):
        before, context.statement_start = context.emitted, context.position
        context.leave_unless(values.value(context, node.condition), done)
        block(context, node.body)
        context.increase(laps)
        context.spend(context.emitted - before, node.span)
        context.jump(top, done)
    context.store(laps, 0)
