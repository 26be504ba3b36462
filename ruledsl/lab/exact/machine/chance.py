"""Rolls, races, and cards that stay unknown until they are looked at."""

from __future__ import annotations

from collections import Counter

from attrs import frozen

from ruledsl.ir import instructions as ir
from ruledsl.ir.instructions import Operand
from ruledsl.lab.exact.machine.forks import Forks
from ruledsl.lab.exact.machine.packing import Packing
from ruledsl.lab.exact.machine.registers import Code, Status, cell
from ruledsl.lower.builder import negated, op
from ruledsl.native.bots import Bots
from ruledsl.native.lists import Lists
from ruledsl.native.primitives import RATIO
from ruledsl.native.races import wants


def roll(code: Code, forks: Forks, exit: ir.Roll, is_unordered: bool) -> None:
    """Unordered dice come in the order of the die's faces, with the chance of all their orders."""
    sides = code.program.dice[exit.die][1]
    faces, copies = zip(*Counter(sides).items(), strict=True)
    lowest, alike = code.variable(0), code.variable(0)
    code.emit(ir.Clear(exit.faces))
    with code.counting(0, exit.count) as die:
        rise = forks.among(op("-", len(faces), ir.Load(lowest)))
        face = code.pin(op("+", ir.Load(lowest), rise))
        forks.weigh(ir.Binary(RATIO, code.lookup(copies, face), len(sides)))
        if is_unordered:
            code.store(lowest, face)
            code.store(alike, op("+", op("&", ir.Load(alike), op("-", 0, negated(rise))), 1))
            forks.weigh(ir.Binary(RATIO, op("+", die, 1), ir.Load(alike)))
        code.emit(ir.Append(exit.faces, code.lookup(faces, face)))


def race(code: Code, forks: Forks, bots: Bots, exit: ir.Race) -> None:
    """The bots are equally quick, and never foul."""
    waiting, prizes = code.fresh_list(), code.pin(ir.Size(exit.prizes))
    with code.counting(0, code.pin(ir.Size(exit.standings))) as entry:
        seat, prize = code.pin(ir.Item(exit.entrants, op("/", entry, prizes))), code.pin(op("mod", entry, prizes))
        with code.when(ir.Load(wants(code, bots, exit, seat, prize, ir.Item(exit.standings, entry)))):
            code.emit(ir.Append(waiting, entry))
    code.emit(ir.Clear(exit.arrivals))
    with code.counting(0, code.pin(ir.Size(waiting))):
        entry = code.pin(ir.Item(waiting, forks.evenly_among(ir.Size(waiting))))
        code.emit(ir.Append(exit.arrivals, entry))
        Lists(code).remove(waiting, entry)


@frozen
class Cards:
    code: Code
    forks: Forks
    packing: Packing
    places: int
    are_shuffled: bool

    @property
    def _count(self) -> int:
        return len(self.code.program.card_homes) * self.are_shuffled

    def _pool(self, card: Operand) -> Operand:
        return cell(self.packing.unknown, card)

    def look_at(self, card: Operand, when: Operand = 1) -> None:
        code = self.code
        if self.are_shuffled:
            with code.when(op("and", when, op("!=", self._pool(card), 0))):
                code.store(code.at.looked_at, card)
                code.jump(code.draw_instead)

    def look_at_those_seen(self) -> None:
        """Best play goes by every card that is in sight, whether or not a rule has looked at it."""
        if unseen := self.code.program.unseen:
            with self.code.counting(0, self._count) as card:
                self.look_at(card, negated(cell(unseen, card)))

    def keep_no_secret(self, card: Operand) -> None:
        if unseen := self.code.program.unseen:
            self.code.stop_unless(op("or", negated(cell(unseen, card)), op("!=", self._pool(card), 0)), Status.SECRET)

    def note_move(self, card: Operand) -> None:
        if self.are_shuffled:
            self.code.increase(self.code.at.moved_unknown, self._pool(card))

    def shuffle(self, pile: Operand) -> None:
        """The unknown cards of one pile's shuffle must all be as likely to be anything, so others are drawn first."""
        code, pool, has_known = self.code, op("+", pile, 1), self.code.variable(0)
        self.look_at_those_seen()
        with code.through(pile) as card:
            self.look_at(card, op("!=", self._pool(card), pool))
            self.keep_no_secret(card)
            code.increase(has_known, negated(self._pool(card)))
            for holding in code.program.card_counters:
                code.unsure_unless(op("==", cell(holding.first, card), holding.start))
        with code.when(ir.Load(has_known)), code.counting(0, self._count) as card:
            self.look_at(card, op("and", op("==", self._pool(card), pool), op("!=", cell(self.places, card), pile)))
        with code.through(pile) as card:
            code.store(op("+", self.packing.unknown, card), pool)
        code.store(code.at.just_shuffled, pile)

    def gather(self, kept: int) -> None:
        code = self.code
        with code.counting(0, self._count) as card:
            self.look_at(card, ir.Lookup(kept, ir.PlaceOf(card)))
        with code.counting(0, self._count) as card:
            code.store(op("+", self.packing.unknown, card), 0)

    def draw(self) -> None:
        """The card that was looked at trades kinds with one of its pool, until the game has been packed."""
        code, card, kinds = self.code, ir.Load(self.code.at.looked_at), self.packing.kinds
        kind, pool = self.forks.among(self.packing.kind_count), code.pin(self._pool(card))
        total, alike = code.variable(0), code.variable(0)
        with code.counting(0, self._count) as each, code.when(op("==", self._pool(each), pool)):
            code.increase(total)
            with code.when(op("==", cell(kinds, each), kind)):
                code.increase(alike)
                code.store(code.at.traded, each)
        code.leave_unless(ir.Load(alike), code.next_run)
        self.forks.weigh(ir.Binary(RATIO, ir.Load(alike), ir.Load(total)))
        self._trade_kinds()
        code.store(op("+", self.packing.unknown, card), 0)

    def undo_draw(self) -> None:
        if self.are_shuffled:
            with self.code.when(op("<=", 0, ir.Load(self.code.at.looked_at))):
                self._trade_kinds()

    def _trade_kinds(self) -> None:
        code, kinds = self.code, self.packing.kinds
        one, other = ir.Load(code.at.looked_at), ir.Load(code.at.traded)
        held = code.pin(cell(kinds, one))
        code.store(op("+", kinds, one), cell(kinds, other))
        code.store(op("+", kinds, other), held)
