"""Lists the answers to a choice, with the chance that a plain bot gives each, and forks among them."""

from __future__ import annotations

from attrs import frozen

from ruledsl import limits
from ruledsl.engine.requests import RANDOM_TRIES
from ruledsl.ir import instructions as ir
from ruledsl.ir.instructions import Label, Operand
from ruledsl.ir.program import Question
from ruledsl.lab.exact.machine.chance import Cards
from ruledsl.lab.exact.machine.forks import Forks
from ruledsl.lab.exact.machine.registers import MOST_FEATURES, Code, Manner, Status, cell, real
from ruledsl.lower.builder import negated, op
from ruledsl.native.bots import Bots
from ruledsl.native.picks import Picks
from ruledsl.native.primitives import RATIO, REAL_MINUS, REAL_OVER, REAL_PLUS, REAL_TIMES
from ruledsl.types import Kind

ROOM_FOR_ANSWERS = 2**21
# What an edge has for its option if it is a pass, or a pick of several.
NO_OPTION = -2 * limits.NUMBER
_ONE = real(1)


@frozen
class Desk:
    """What all choices share."""

    code: Code
    forks: Forks
    bots: Bots
    picks: Picks
    cards: Cards
    # Slots: each seat's `Manner`; how many answers are listed, how many of them are picks, and how many a bot rates.
    manners: int
    count: int
    picks_count: int
    rated_count: int
    is_solving: bool


@frozen
class Choice:
    desk: Desk
    ask: ir.Ask
    question: Question
    # What the survey notes of each position where this is asked.
    features: tuple[Operand, ...]

    def emit(self, picked: Operand, counts: Operand) -> None:
        """Listing is done once for a position, unless it comes after another fork."""
        desk, code = self.desk, self.desk.code
        at, arrays, seat = code.at, code.arrays, code.pin(self.ask.seat)
        manner = code.pin(cell(desk.manners, seat)) if desk.is_solving else int(Manner.AS_A_BOT)
        is_first = code.pin(op("==", ir.Load(at.depth), 0))
        if desk.is_solving:
            code.unsure_unless(is_first)
        with code.when(negated(op("and", is_first, ir.Load(at.is_listed)))):
            self._list(seat)
            with code.when(op("<", 1, ir.Load(desk.count))):
                self._note_position(seat, manner)
                with code.when(op("==", manner, int(Manner.AS_A_BOT))):
                    self._weigh(seat)
            code.store(at.is_listed, is_first)
        self._take_a_way(manner)
        first, past = (code.pin(arrays.listed_starts[op("+", ir.Load(at.way), end)]) for end in (0, 1))
        with code.counting(first, past) as place:
            code.emit(ir.Append(picked, arrays.listed[place]))
        code.emit(ir.Append(counts, op("-", past, first)))

    def _take_a_way(self, manner: Operand) -> None:
        desk, code = self.desk, self.desk.code
        at, arrays, count = code.at, code.arrays, ir.Load(self.desk.count)
        with code.section() as taken:
            with code.when(op("==", manner, int(Manner.AS_SOLVED))):
                code.store(at.way, arrays.solved[ir.Load(at.position)])
                code.jump(taken)
            code.store(at.way, desk.forks.among(count))
            code.leave_unless(op("<", 1, count), taken)
            with code.when(op("==", manner, int(Manner.EVERY_WAY))):
                code.store(at.chance, NO_OPTION)
                with code.when(0 if self.question.several else op("<", ir.Load(at.way), ir.Load(desk.picks_count))):
                    code.store(at.chance, arrays.listed[ir.Load(at.way)])
                code.jump(taken)
            code.leave_unless(op("!=", weight := arrays.weights[ir.Load(at.way)], 0), code.next_run)
            desk.forks.weigh(weight)

    def _note_position(self, seat: Operand, manner: Operand) -> None:
        code = self.desk.code
        if not self.desk.is_solving:
            return
        with code.counting(0, len(code.program.card_homes)) as card:
            self.desk.cards.keep_no_secret(card)
        done = ir.Load(code.at.done)
        with code.when(op("and", op("==", manner, int(Manner.EVERY_WAY)), negated(ir.Load(code.at.wanders)))):
            code.poke(code.arrays.choosers, done, op("+", seat, 1))
            code.poke(code.arrays.asked, done, self.ask.question + 1)
            for column, feature in enumerate(self.features):
                code.poke(code.arrays.survey, op("+", op("*", done, MOST_FEATURES), column), feature)

    # The legal answers, and last the pass if there is one

    def _list(self, seat: Operand) -> None:
        desk, code, picks, question = self.desk, self.desk.code, self.desk.picks, self.question
        source, arrays = code.pin(self.ask.options), code.arrays
        of_cards = bool(question.item and question.item.kind is Kind.CARD)
        desk.cards.look_at_those_seen()
        if of_cards:
            with code.through(source) as card, code.when(op("<=", 0, card)):
                desk.cards.look_at(card, code.sees_unturned(card, ir.PlaceOf(card), seat))
        picks.arrange(source, seat, of_cards, question.several)
        least, most = code.pin(op("max", self.ask.least, 0)), code.pin(op("min", self.ask.most, ir.Size(picks.options)))
        filled, search = code.variable(0), desk.bots.new_search()
        for slot in (desk.count, desk.rated_count):
            code.store(slot, 0)
        with picks.candidates(least, most) as (tried, _):
            has_room = op("<", op("+", ir.Load(filled), ir.Size(picks.pick)), ROOM_FOR_ANSWERS - 2)
            code.stop_unless(op("and", has_room, op("<", tried, limits.PICKS_TRIED_AT_MOST)), Status.TOO_MANY_WAYS)
            number, place = code.pin(ir.Load(desk.count)), code.variable(ir.Load(filled))
            with code.through(picks.pick) as position:
                code.poke(arrays.listed, code.post_increase(place), ir.Item(picks.options, position))
            code.poke(arrays.listed_starts, op("+", number, 1), ir.Load(place))
            with code.when(1 if question.test is None else self._run(question.test, number, seat, search)):
                if question.several:
                    code.poke(arrays.weights, number, code.use("chance of a pick", lambda: _chance_of_pick(desk)))
                code.store(filled, ir.Load(place))
                code.increase(desk.count)
                code.increase(desk.rated_count, op("<", tried, limits.PICKS_TRIED_AT_FIRST))
        code.store(desk.picks_count, ir.Load(desk.count))
        with code.when(op("or", self.ask.may_pass, op("and", int(question.optional), negated(ir.Load(desk.count))))):
            code.increase(desk.count)
            code.poke(arrays.listed_starts, ir.Load(desk.count), ir.Load(filled))
        code.fail_unless(ir.Load(desk.count))

    def _run(self, aside: Label, answer: Operand, seat: Operand, search: int) -> Operand:
        code, subject, arrays = self.desk.code, self.question.subject, self.desk.code.arrays
        assert subject is not None
        first, past = (code.pin(arrays.listed_starts[op("+", answer, end)]) for end in (0, 1))
        if self.question.several:
            code.emit(ir.Clear(subject))
            with code.counting(first, past) as place:
                code.emit(ir.Append(subject, arrays.listed[place]))
        else:
            code.store(subject, arrays.listed[first])
        return self.desk.bots.run(self.question, aside, seat, search)

    # Their chances

    def _weigh(self, seat: Operand) -> None:
        desk, code, ask = self.desk, self.desk.code, self.ask
        with code.section() as weighed:
            for plays_by_it, rating in desk.bots.ratings(self.question, seat):
                with code.when(op("and", plays_by_it, op("or", ask.may_pass, op("<", 0, ir.Load(desk.rated_count))))):
                    self._rate(seat, rating)
                    code.jump(weighed)
            if self.question.several:
                sizes = op("+", op("-", op("min", ask.most, ir.Size(desk.picks.options)), op("max", ask.least, 0)), 1)
                code.use("weigh picks", lambda sizes: _weigh_picks(desk, sizes), sizes)
            else:
                with code.counting(0, ir.Load(desk.count)) as answer:
                    code.poke(code.arrays.weights, answer, ir.Binary(RATIO, 1, ir.Load(desk.count)))

    def _rate(self, seat: Operand, rating: Label) -> None:
        """The highest share the chance. The pass takes it all if none is above 0."""
        desk, code, weights = self.desk, self.desk.code, self.desk.code.arrays.weights
        highest, tied, search = code.variable(NO_OPTION + 1), code.variable(0), desk.bots.new_search()
        with code.counting(0, ir.Load(desk.count)) as answer:
            code.poke(weights, answer, NO_OPTION)
        with code.counting(0, ir.Load(desk.rated_count)) as answer:
            code.poke(weights, answer, self._run(rating, answer, seat, search))
            code.store(highest, op("max", ir.Load(highest), weights[answer]))
        with code.when(op("and", self.ask.may_pass, op("<=", ir.Load(highest), 0))):
            code.store(highest, 1)
            code.poke(weights, ir.Load(desk.picks_count), 1)
        with code.counting(0, ir.Load(desk.count)) as answer:
            code.increase(tied, op("==", weights[answer], ir.Load(highest)))
        with code.counting(0, ir.Load(desk.count)) as answer:
            code.poke(weights, answer, ir.Binary(RATIO, op("==", weights[answer], ir.Load(highest)), ir.Load(tied)))


def _chance_of_pick(desk: Desk) -> Operand:
    """That a random pick of its size is this one, or one that differs only in which of identical options it has."""
    code, picks = desk.code, desk.picks
    chance, alike, size = code.variable(_ONE), code.variable(0), code.pin(ir.Size(picks.options))
    with code.counting(0, ir.Size(picks.pick)) as index:
        position = code.pin(ir.Item(picks.pick, index))
        code.store(alike, op("+", op("&", ir.Load(alike), op("-", 0, ir.Item(picks.twins, position))), 1))
        past = code.variable(op("+", position, 1))
        with code.loop() as found:
            code.leave_unless(op("and", op("<", ir.Load(past), size), ir.Item(picks.twins, ir.Load(past))), found)
            code.increase(past)
        for above, below in (
            (op("-", ir.Load(past), position), ir.Load(alike)),
            (op("+", index, 1), op("-", size, index)),
        ):
            code.store(chance, ir.Binary(REAL_TIMES, ir.Load(chance), ir.Binary(RATIO, above, below)))
    return ir.Load(chance)


def _weigh_picks(desk: Desk, sizes: Operand) -> None:
    """As `requests.sample_several` goes: it may pass, then makes some random tries, and then takes the first."""
    code, weights, picks = desk.code, desk.code.arrays.weights, ir.Load(desk.picks_count)
    may_pass, hits, all_miss = op("-", ir.Load(desk.count), picks), code.variable(0), code.variable(_ONE)
    passes = code.real(RATIO, may_pass, op("+", ir.Size(desk.picks.options), 1))
    with code.counting(0, picks) as answer:
        code.store(hits, ir.Binary(REAL_PLUS, ir.Load(hits), weights[answer]))
    misses = code.real(REAL_MINUS, _ONE, ir.Binary(REAL_TIMES, ir.Load(hits), ir.Binary(RATIO, 1, sizes)))
    with code.counting(0, RANDOM_TRIES):
        code.store(all_miss, ir.Binary(REAL_TIMES, ir.Load(all_miss), misses))
    goes_on = code.real(REAL_MINUS, _ONE, passes)
    found = code.real(REAL_OVER, ir.Binary(REAL_MINUS, _ONE, ir.Load(all_miss)), ir.Load(hits))
    with code.counting(0, picks) as answer:
        fallen_back_on = op("&", ir.Load(all_miss), op("-", 0, op("==", answer, 0)))
        own = ir.Binary(REAL_PLUS, ir.Binary(REAL_TIMES, weights[answer], found), fallen_back_on)
        code.poke(weights, answer, ir.Binary(REAL_TIMES, goes_on, own))
    code.poke(weights, picks, passes)
