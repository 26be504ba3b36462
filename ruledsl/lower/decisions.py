"""Lowers choices and races."""

from collections.abc import Callable
from functools import partial

from ruledsl import types
from ruledsl.check import model
from ruledsl.check.kinds import Clause, Field, Name, Op
from ruledsl.ir import instructions as ir
from ruledsl.ir.instructions import Operand, Standing
from ruledsl.ir.program import Happening, Junction, Line, Question, Study
from ruledsl.lower import looking, memos, values
from ruledsl.lower.answers import Census
from ruledsl.lower.builder import negated, op
from ruledsl.lower.context import Context, Purpose
from ruledsl.lower.values import queries
from ruledsl.types import PLAYER, Kind

LowerBlock = Callable[[Context, model.Block], None]
# Who is asked, and what counts the answers if a study does.
_Asked = tuple[Operand, Census | None]


def decide(context: Context, node: model.Decide, block: LowerBlock) -> None:
    room = context.variable(0) if len(node.asks) > 1 else None
    asked = [_ask(context, ask, room) for ask in node.asks]
    answers = _Answers(context, None)
    answers.count(asked)
    counts = [answers.take(ask, index, asked[index][0]) for index, ask in enumerate(node.asks)]
    for ask, count in zip(node.asks, counts, strict=True):
        _follow_answer(context, ask, count, block)


def decide_each(context: Context, node: model.DecideEach, block: LowerBlock) -> None:
    players = context.copy_of(queries(context).items(node.players))
    context.spend(op("*", ir.Size(players), 100), node.span)
    room = context.variable(0)
    with context.through(players) as seat:
        context.write(node.player, seat)
        _, census = _ask(context, node.ask, room, seat_slot=context.home(node.player))
    answers = _Answers(context, node.ask.source.type.element)
    if census:
        answers.count_each(census, players)
    with context.counting(0, ir.Size(players)) as index:
        context.write(node.player, ir.Item(players, index))
        _follow_answer(context, node.ask, answers.take(node.ask, index, ir.Item(players, index)), block)
        block(context, node.body)


def _ask(context: Context, ask: model.Ask, room: int | None, seat_slot: int | None = None) -> _Asked:
    """Sealed choices share one list of answers, and `room` counts how long that could get."""
    seat = context.pin(values.present(context, ask.chooser))
    options = queries(context).items(ask.source)
    least: Operand = 1
    most: Operand = ir.Size(options) if ask.amount else 1
    if ask.amount:
        low, high = ask.amount
        least = context.pin(values.value(context, low))
        most = least if high is low else context.pin(values.value(context, high)) if high else most
    if room is not None:
        context.increase(room, op("max", 0, op("min", most, ir.Size(options))))
        context.check_length(ir.Load(room), ask.span)
    details = None
    if ask.showing:
        details = context.fresh_list()
        with context.through(options) as option, context.binding(ask.showing.item, option):
            context.emit(ir.Append(details, values.value(context, ask.showing.body)))
    may_pass = context.pin(values.value(context, ask.may_pass))
    text, prompt = values.sentence(context, ask.prompt)
    memos.asked(context, ask, seat, prompt)
    secrets, item = context.rules.secrets, ask.source.type.element or types.UNKNOWN
    lines = context.program.lines
    told = (PLAYER, types.list_of(item), types.YES_NO)
    lines.append(Line(Happening.CHOICE, told, (ask.variable.name,), question=len(context.program.questions)))
    question = Question(
        ask.variable.name,
        ask.span,
        context.routine,
        ask.source.type.element,
        Line(Happening.SAY, tuple(type for type, _ in prompt), text),
        line=len(lines) - 1,
        secret=ask.secret,
        is_offer=ask.is_offer,
        is_quiet=ask.is_quiet,
        is_voluntary=not (isinstance(ask.may_pass, model.Constant) and not ask.may_pass.value),
        may_be_blind=ask in secrets.blind,
        is_always_blind=ask in secrets.blind and Study.MEMOS in context.studies,
        tests_secrets=ask in secrets.secret_tests,
        several=ask.amount is not None,
        sealed=room is not None or ask.secret,
        distinct=_is_distinct(ask.source),
        optional=ask.optional,
        source=ask.source.span.text,
        pass_label=ask.pass_label,
        reason=ask.reason,
        detail=ask.showing.body.type if ask.showing else None,
        subject=context.home(ask.variable),
        seat_slot=seat_slot,
    )
    if condition := ask.condition:
        question.test = _aside(context, Purpose.TEST, lambda: values.value(context, condition))
    question.ratings = _ratings(context, ask.ratings)
    number, asked = _put_question(context, question, ask), tuple(value for _, value in prompt)
    if question.may_be_blind:
        context.emit(ir.Plain(0))
    if census := Census.of(context, number):
        census.offer(seat, options, may_pass)
    context.emit(ir.Ask(number, seat, options, least, most, may_pass, asked, details))
    return seat, census


def _put_question(context: Context, question: Question, node: model.Ask | model.Race) -> int:
    names = context.rules.secrets.names_read.get(node, ())
    question.slots_read = tuple(context.home(name) for name in names if name.type.kind is not Kind.LIST)
    question.lists_read = tuple(context.home(name) for name in names if name.type.kind is Kind.LIST)
    if isinstance(earlier := context.turns_in_earlier_rounds, ir.Load) and isinstance(earlier.slot, int):
        question.slots_read += (earlier.slot,)
    question.start = context.statement_start
    context.junction(Junction.BEFORE_BRANCHING, question.start)
    context.program.questions.append(question)
    return len(context.program.questions) - 1


def _is_distinct(source: model.Term) -> bool:
    match source:
        case model.Query(clause=Clause.WHERE):
            return _is_distinct(source.source)
        case model.Operation(op=Op.LIST):
            constants = {item.value for item in source.operands if isinstance(item, model.Constant)}
            return len(constants) == len(source.operands)
        case model.Operation(op=Op.RANGE) | model.BuiltIn(name=Name.PLAYERS | Name.EVERYONE | Field.OTHERS):
            return True
    return isinstance(source, model.Held) and source.holding.is_pile and source.type.kind is Kind.LIST


def _aside(context: Context, purpose: Purpose, result: Callable[[], Operand]) -> ir.Label:
    """Code off the main path, which an engine runs to learn one value."""
    resume, emitted, context.purpose = context.label, context.emitted, purpose
    start = context.label = context.new_label()
    context.close(ir.Halt(result()), resume)
    context.emitted, context.purpose = emitted, Purpose.PLAY
    return start


def _ratings(context: Context, routines: dict[str, model.Routine]) -> dict[str, ir.Label]:
    def rating(routine: model.Routine) -> Operand:
        looking.at_value(context, worth := context.call(routine, routine.span), routine.span)
        return worth

    return {name: _aside(context, Purpose.RATING, partial(rating, routine)) for name, routine in routines.items()}


class _Answers:
    """Waits for the answers to everything asked, then hands them out in order."""

    def __init__(self, context: Context, item: types.Type | None) -> None:
        self.context = context
        self.picked, self.counts = context.new_list(item), context.new_list()
        context.count_move()
        context.pause(lambda then: ir.Wait(self.picked, self.counts, then))
        self.taken = context.made_public(0)

    def count(self, asked: list[_Asked]) -> None:
        first: Operand = 0
        for index, (seat, census) in enumerate(asked):
            if census:
                with self.context.free_of_charge():
                    census.take(seat, self.picked, first, ir.Item(self.counts, index))
            first = op("+", first, ir.Item(self.counts, index))

    def count_each(self, census: Census, players: int) -> None:
        context = self.context
        with context.free_of_charge():
            first = context.variable(0)
            with context.counting(0, ir.Size(players)) as index:
                census.take(ir.Item(players, index), self.picked, ir.Load(first), ir.Item(self.counts, index))
                context.increase(first, ir.Item(self.counts, index))

    def take(self, ask: model.Ask, index: Operand, seat: Operand) -> Operand:
        context, variable = self.context, ask.variable
        count, first, home = context.pin(ir.Item(self.counts, index)), ir.Load(self.taken), context.home(variable)
        if ask.amount:
            context.emit(ir.Clear(home))
            with context.counting(first, op("+", first, count)) as place:
                context.emit(ir.Append(home, ir.Item(self.picked, place)))
        else:
            context.store(home, types.ABSENT_VALUE)
            with context.when(count if ask.optional else 1):
                context.store(home, ir.Item(self.picked, first))
        memos.answered(context, ask, seat, (self.picked, first, count))
        context.increase(self.taken, count)
        context.note_witnesses(variable, ir.Load(home))
        return count


def _follow_answer(context: Context, ask: model.Ask, count: Operand, block: LowerBlock) -> None:
    context.junction(Junction.AFTER_CHOICE)
    if not (ask.optional and (ask.body or ask.otherwise)):
        block(context, ask.body)
        return
    passed, done = context.new_label(), context.new_label()
    context.leave_unless(op("<", 0, count), passed)
    block(context, ask.body)
    context.jump(done, passed)
    block(context, ask.otherwise)
    context.enter(done)


def race(context: Context, node: model.Race, block: LowerBlock) -> None:
    entrants = context.fresh_list()
    with context.through(queries(context).items(node.entrants)) as seat:
        is_new = negated(queries(context).find(entrants, seat, node.span))
        with context.when(op("and", is_new, op("<=", 0, seat))):
            context.emit(ir.Append(entrants, seat))
    item = node.prize.type if node.prize else None
    prizes = context.copy_of(queries(context).items(node.prizes), item) if node.prizes else context.constant_list((0,))
    if item:
        context.note(Happening.PRIZES, (types.list_of(item), prizes))
    # Nothing turns on these until the race is over, and then everyone is told who acted and how they fared.
    standings, arrivals = context.fresh_list(), context.fresh_list()
    context.program.open_lists |= {standings, arrivals}

    def name_entry(entry: Operand, has_acted: bool = True) -> None:
        entrant = ir.Item(entrants, op("/", entry, ir.Size(prizes)))
        context.write(node.entrant, ir.Load(context.made_public(entrant)) if has_acted else entrant)
        if node.prize:
            context.write(node.prize, ir.Item(prizes, op("mod", entry, ir.Size(prizes))))

    entries = ir.Load(context.made_public(op("*", ir.Size(entrants), ir.Size(prizes))))
    context.check_length(entries, node.span)
    with context.counting(0, entries) as entry:
        name_entry(entry, has_acted=False)
        standing = context.variable(Standing.BARRED)
        with context.when(values.value(context, node.allowed)):
            context.store(standing, op("+", Standing.FOUL, values.value(context, node.fair)))
        context.emit(ir.Append(standings, ir.Load(standing)))
    asked = Question(node.entrant.name, node.span, context.routine, item, Line(Happening.SAY, (), (node.cry,)))
    asked.seat_slot, asked.subject = context.home(node.entrant), context.home(node.prize) if node.prize else None
    asked.ratings, asked.has_places = _ratings(context, node.ratings), node.places is not None
    asked.is_race, asked.is_always_blind = True, node in context.rules.secrets.blind
    asked.is_by_invitation = isinstance(node.fair, model.Constant) and not isinstance(node.allowed, model.Constant)
    places = ir.Load(context.made_public(values.value(context, node.places))) if node.places else None
    question = _put_question(context, asked, node)
    with context.when(op("<", 0, entries)):
        context.count_move()
        context.pause(lambda then: ir.Race(question, entrants, prizes, standings, arrivals, then))

    told = [(name.type, ir.Load(context.home(name))) for name in (node.entrant, node.prize) if name]
    with context.through(arrivals) as entry, context.when(op("==", ir.Item(standings, entry), Standing.FOUL)):
        name_entry(entry)
        context.note(Happening.FOUL, *told, text=(node.cry,))
        block(context, node.foul)
    won = context.fresh_list()
    with context.through(arrivals) as entry, context.when(op("==", ir.Item(standings, entry), Standing.FAIR)):
        name_entry(entry)
        prize, late, done = context.pin(op("mod", entry, ir.Size(prizes))), context.new_label(), context.new_label()
        is_free = (
            negated(queries(context).find(won, prize, node.span)) if places is None else op("<", ir.Size(won), places)
        )
        context.leave_unless(is_free, late)
        if node.prize:
            # Winning one prize may have used up what another needed.
            context.leave_unless(ir.Load(context.made_public(values.value(context, node.allowed))), late)
        context.emit(ir.Append(won, prize))
        context.note(Happening.RACE, *told, text=(node.cry,), question=question)
        block(context, node.body)
        context.jump(done, late)
        context.note(Happening.LATE, *told, text=(node.cry,))
        context.enter(done)
    with context.when(op("==", ir.Size(won), 0)):
        block(context, node.otherwise)
