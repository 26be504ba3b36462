"""How plain bots run a race: `policies._arrivals`, as IR."""

from ruledsl.engine.policies import GRAIN
from ruledsl.ir import instructions as ir
from ruledsl.ir.instructions import Operand, Standing
from ruledsl.lower.builder import negated, op
from ruledsl.native.bots import Bots
from ruledsl.native.lists import Lists
from ruledsl.native.primitives import Assembler


def wants(code: Assembler, bots: Bots, race: ir.Race, seat: Operand, prize: Operand, standing: Operand) -> int:
    """A slot that says whether an entry would be fair, and the entrant's strategy goes for it."""
    question, acts = code.program.questions[race.question], code.variable(op("==", standing, Standing.FAIR))
    for plays_by_it, rating in bots.ratings(question, seat):
        with code.when(op("and", plays_by_it, ir.Load(acts))):
            for slot, value in ((question.seat_slot, seat), (question.subject, ir.Item(race.prizes, prize))):
                if slot is not None:
                    code.store(slot, value)
            code.store(acts, op("<", 0, bots.run(question, rating, seat, bots.new_search())))
    return acts


def run_race(code: Assembler, bots: Bots, race: ir.Race) -> None:
    moments = code.fresh_list()
    prizes = code.pin(ir.Size(race.prizes))
    code.emit(ir.Clear(race.arrivals))
    with code.counting(0, code.pin(ir.Size(race.entrants))) as row:
        seat, generator = code.pin(ir.Item(race.entrants, row)), bots.generator(row)
        fouls = code.pin(ir.Load(op("+", bots.fouls, seat)))
        with code.counting(0, prizes) as prize, code.section() as passed_over:
            entry = code.pin(op("+", op("*", row, prizes), prize))
            standing = code.pin(ir.Item(race.standings, entry))
            code.leave_unless(op("!=", standing, Standing.BARRED), passed_over)
            acts = wants(code, bots, race, seat, prize, standing)
            with code.when(op("and", op("<", 0, fouls), negated(ir.Load(acts)))):
                code.store(acts, op("<", code.draw(generator, GRAIN), fouls))
            code.leave_unless(ir.Load(acts), passed_over)
            slowness = op("+", GRAIN, code.draw(generator, GRAIN))
            code.emit(ir.Append(moments, op("*", ir.Load(op("+", bots.milliseconds, seat)), slowness)))
            code.emit(ir.Append(race.arrivals, entry))
    Lists(code).sort(race.arrivals, moments)
