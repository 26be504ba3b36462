"""The main program: rounds of setup, turns, an ending and scoring."""

from ruledsl import limits, types
from ruledsl.check import model
from ruledsl.check.kinds import Name, Stage
from ruledsl.ir import instructions as ir
from ruledsl.ir.instructions import Label, Moment, Operand
from ruledsl.ir.program import Happening, Named, Program, Routine, Slot, Study
from ruledsl.lower import displays, holders, layout, marks, measures, seating, sightings, statements, values, winning
from ruledsl.lower.builder import negated, op
from ruledsl.lower.context import Context, Lowerings, Milestone

_NOBODY = types.ABSENT_VALUE
_NEXT, _DIRECTION = ir.Load(Slot.NEXT_PLAYER), ir.Load(Slot.DIRECTION)


def lower(
    rules: model.Rules,
    built_ins: Lowerings,
    settings: dict[str, int],
    seats: int,
    example: model.Example | None = None,
    studies: frozenset[Study] = frozenset(),
) -> Program:
    program = Program(seats, rules.seating.teams, rules.vocabulary, rules.columns, rules.designs, rules.score_type)
    program.house_rules, program.changes = rules.house_rules, rules.changes
    program.cards_given = {} if Study.CARDS_GIVEN in studies else None
    context = Context(program, rules=rules, settings=settings, built_ins=built_ins, studies=studies)
    program.routines.append(Routine("", context.new_label(), context.slot()))
    program.shares_turns = rules.life_cycle[Stage.TURN].goes_round and not rules.life_cycle[Stage.TURN].needs_player
    piles = layout.lay_out(context)
    if Study.CARDS in studies:
        holders.lay_out(context)
    context.before_play = False
    context.milestones = {milestone: context.new_label() for milestone in Milestone}
    program.unfinished = context.milestones[Milestone.UNFINISHED]
    program.example = context.new_label() if example else None
    _main(context, {pile for holding, own in piles.items() if holding.kept for pile in own})
    if example and program.example:
        context.label = program.example
        context.call(example.script, example.span)
        context.close(ir.Halt(1))
    for display in rules.displays:
        displays.display(context, display)
    while context.waiting:
        statements.routine(context, *context.waiting.popleft())
    own = ((variable, home) for variable, home in context.homes.items() if variable not in context.borrowed)
    program.names = [Named(variable.name, variable.span, variable.type, home) for variable, home in own]
    return program


def _main(context: Context, kept_piles: set[int]) -> None:
    at = context.milestones
    context.store(Slot.DEALER, context.seats - 1)
    context.store(Slot.FIRST_PLAYER, _NOBODY)
    context.store(Slot.DEADLINE, limits.STEPS_BETWEEN_DECISIONS)
    context.enter(at[Milestone.NEW_ROUND])
    _start_round(context, kept_piles)
    context.enter(at[Milestone.END_TURN])
    _take_turn(context, at[Milestone.ENDING])
    context.jump(at[Milestone.END_TURN], at[Milestone.ENDING])
    _run(context, Stage.END)
    context.jump(at[Milestone.END_ROUND], at[Milestone.END_GAME])
    is_last = context.slot()
    context.store(is_last, 1)
    context.enter(at[Milestone.END_ROUND])
    _leave_blocks(context)
    _score(context)
    if last_round := context.rules.last_round:
        with context.when(negated(ir.Load(is_last))), context.when(negated(context.call(last_round, last_round.span))):
            context.pause(lambda then: ir.Rest(Moment.SCORED, then))
            seating.bring_back_for_a_new_round(context)
            context.store(Slot.DEALER, seating.neighbour(context, ir.Load(Slot.DEALER), 1))
            context.jump(at[Milestone.NEW_ROUND])
    winning.find_winners(context)
    context.store(Slot.FINISHED, 1)
    holders.count(context)
    if Study.MEASURES in context.studies and context.rules.measures:
        measures.take(context)
    context.close(ir.Halt(1), at[Milestone.UNFINISHED])
    context.close(ir.Halt(0))


def _leave_blocks(context: Context) -> None:
    """A turn or a round may have been ended from inside any."""
    for slot in (Slot.QUIET, Slot.GOING):
        context.emit(ir.Jot(slot, 0))


def _run(context: Context, stage: Stage) -> Operand:
    routine = context.rules.life_cycle[stage]
    return context.call(routine, routine.span)


def _start_round(context: Context, kept_piles: set[int]) -> None:
    program, is_later = context.program, op("<", 1, ir.Load(Slot.ROUND))
    context.count_move()
    context.increase(Slot.ROUND)
    if context.rules.last_round and Name.TURNS in context.rules.read:
        context.turns_in_earlier_rounds = context.pin(ir.Load(Slot.TURNS))
    for slot, value in ((Slot.DIRECTION, 1), (Slot.NEXT_PLAYER, _NOBODY), (Slot.TURN_OWNER, ir.Load(Slot.DEALER))):
        context.store(slot, value)
    with context.when(is_later if context.rules.last_round else 0):
        context.note(Happening.ROUND, (types.NUMBER, ir.Load(Slot.ROUND)), (types.PLAYER, ir.Load(Slot.DEALER)))
        marks.turn_all_down(context)
        for slot in range(program.turns_taken, program.turns_taken + context.seats) if program.turns_taken else ():
            context.store(slot, 0)
        kept = context.table(tuple(int(pile in kept_piles) for pile in range(len(program.piles))))
        sightings.going_home(context, kept)
        context.emit(ir.Gather(kept))
        context.charge(20 * len(program.card_homes))
    for holding, placed in zip(context.rules.holdings, program.holdings, strict=True):
        if holding.initial:
            with context.when(negated(is_later) if holding.kept else 1), context.counting(0, len(placed.cells)) as cell:
                seat = op("/", cell, len(placed.keys)) if placed.keys else cell
                context.store(Slot.PLAYER, seat if holding.per_player else _NOBODY)
                place = op("+", placed.first, cell)
                context.put(place, holding.type, values.value(context, holding.initial))
                context.note_witnesses(holding, ir.Load(place))
    context.store(Slot.PLAYER, _NOBODY)
    context.pause(lambda then: ir.Rest(Moment.SETUP, then))
    _run(context, Stage.SETUP)


def _take_turn(context: Context, ending: Label) -> None:
    context.store(Slot.PLAYER, _NOBODY)
    _leave_blocks(context)
    context.count_move()
    context.leave_unless(negated(_run(context, Stage.GAME_OVER)), ending)
    if context.rules.eliminates:
        context.leave_unless(op("<", 0, ir.Size(context.program.playing)), context.milestones[Milestone.END_ROUND])
    with context.when(op("<", _NEXT, 0)):
        context.store(Slot.NEXT_PLAYER, seating.step_round(context, ir.Load(Slot.TURN_OWNER), _DIRECTION))
    _pass_over_eliminated(context)
    context.store(Slot.PLAYER, _NEXT)
    context.pause(lambda then: ir.Rest(Moment.TURN, then))
    if context.program.example is not None:
        # An example may have arranged the table since.
        _pass_over_eliminated(context)
    for slot, value in ((Slot.PLAYER, _NEXT), (Slot.TURN_OWNER, _NEXT), (Slot.NEXT_PLAYER, _NOBODY)):
        context.store(slot, value)
    if context.program.turns_taken:
        context.increase(op("+", context.program.turns_taken, ir.Load(Slot.PLAYER)))
    skipping = context.new_label()
    context.leave_unless(_run(context, Stage.CAN_TAKE_TURN), skipping)
    with context.when(op("==", ir.Load(Slot.TURNS), 0)):
        context.store(Slot.FIRST_PLAYER, ir.Load(Slot.PLAYER))
    context.increase(Slot.TURNS)
    if not context.program.shares_turns:
        context.note(Happening.TURN, (types.PLAYER, ir.Load(Slot.PLAYER)))
    _run(context, Stage.TURN)
    context.jump(context.milestones[Milestone.END_TURN], skipping)
    _run(context, Stage.SKIP)


def _pass_over_eliminated(context: Context) -> None:
    if context.rules.eliminates:
        with context.when(negated(seating.is_playing(context, _NEXT))):
            context.store(Slot.NEXT_PLAYER, seating.neighbour(context, _NEXT, _DIRECTION))


def _score(context: Context) -> None:
    program, rules = context.program, context.rules
    span = rules.life_cycle[Stage.SCORE].span
    # Nobody's total changes until every score is worked out, since one may depend on another's total.
    earned = context.row(context.seats)
    program.open_slots.update(range(earned, earned + context.seats))
    with context.counting(0, context.seats) as seat:
        context.store(Slot.PLAYER, seat)
        points = _run(context, Stage.SCORE)
        context.store(op("+", earned, seat), points)
    with context.counting(0, context.seats) as seat:
        total, points = op("+", program.scores, seat), ir.Load(op("+", earned, seat))
        context.store(total, context.bounded(op("+", ir.Load(total) if rules.scores_add_up else 0, points), span))
        if rules.last_round and rules.scores_add_up:
            scores = ((rules.score_type, points), (rules.score_type, ir.Load(total)))
            context.note(Happening.SCORE, (types.PLAYER, seat), *scores, (types.NUMBER, ir.Load(Slot.ROUND)))
    context.store(Slot.PLAYER, _NOBODY)
