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
from ruledsl.native.judging import Best, Judging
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
    # Slots: each seat's `Manner`; how many answers are listed, and how many of them are picks.
    manners: int
    count: int
    picks_count: int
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
            judging = self._list(seat)
            with code.when(op("<", 1, ir.Load(desk.count))):
                self._note_position(seat, manner)
                with code.when(op("==", manner, int(Manner.AS_A_BOT))):
                    self._weigh(judging)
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

    def _list(self, seat: Operand) -> Judging:
        desk, code, picks, question = self.desk, self.desk.code, self.desk.picks, self.question
        source, arrays = code.pin(self.ask.options), code.arrays
        of_cards = bool(question.item and question.item.kind is Kind.CARD)
        desk.cards.look_at_those_seen()
        if of_cards:
            with code.through(source) as card, code.when(op("<=", 0, card)):
                desk.cards.look_at(card, code.sees_unturned(card, ir.PlaceOf(card), seat))
        picks.arrange(source, seat, of_cards, question.several)
        judging, filled, search = Judging.of(desk.bots, picks, self.ask, seat), code.variable(0), desk.bots.new_search()
        code.store(desk.count, 0)
        with picks.candidates(*judging.sizes) as (tried, _):
            has_room = op("<", op("+", ir.Load(filled), ir.Size(picks.pick)), ROOM_FOR_ANSWERS - 2)
            code.stop_unless(op("and", has_room, op("<", tried, limits.PICKS_TRIED_AT_MOST)), Status.TOO_MANY_WAYS)
            number, place = code.pin(ir.Load(desk.count)), code.variable(ir.Load(filled))
            with code.through(picks.pick) as position:
                code.poke(arrays.listed, code.post_increase(place), ir.Item(picks.options, position))
            code.poke(arrays.listed_starts, op("+", number, 1), ir.Load(place))
            with code.when(judging.allows(search)):
                if question.several:
                    code.poke(arrays.weights, number, code.use("chance of a pick", lambda: _chance_of_pick(desk)))
                code.store(filled, ir.Load(place))
                code.increase(desk.count)
        code.store(desk.picks_count, ir.Load(desk.count))
        with code.when(op("or", self.ask.may_pass, op("and", int(question.optional), negated(ir.Load(desk.count))))):
            code.increase(desk.count)
            code.poke(arrays.listed_starts, ir.Load(desk.count), ir.Load(filled))
        code.fail_unless(ir.Load(desk.count))
        return judging

    # Their chances

    def _weigh(self, judging: Judging) -> None:
        desk, code = self.desk, self.desk.code
        with code.section() as weighed:
            for plays_by_it, rating in desk.bots.ratings(self.question, judging.seat):
                with code.when(plays_by_it):
                    self._share_among(judging.best(rating, self.ask.may_pass), weighed)
            if self.question.several:
                sizes = op("+", op("-", judging.sizes[1], judging.sizes[0]), 1)
                code.use("weigh picks", lambda sizes: _weigh_picks(desk, sizes), sizes)
            else:
                with code.counting(0, ir.Load(desk.count)) as answer:
                    code.poke(code.arrays.weights, answer, ir.Binary(RATIO, 1, ir.Load(desk.count)))

    def _share_among(self, best: Best, weighed: Label) -> None:
        desk, code, weights = self.desk, self.desk.code, self.desk.code.arrays.weights
        with code.when(best.passes):
            code.emit(ir.Clear(best.among_allowed))
            code.emit(ir.Append(best.among_allowed, ir.Load(desk.picks_count)))
        with code.when(op("<", 0, ir.Size(best.among_allowed))):
            with code.counting(0, ir.Load(desk.count)) as answer:
                code.poke(weights, answer, 0)
            with code.through(best.among_allowed) as answer:
                code.poke(weights, answer, ir.Binary(RATIO, 1, ir.Size(best.among_allowed)))
            code.jump(weighed)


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
