"""Monte Carlo search: try each answer in redealt games, play them out at random, and keep the best.

The budget is spent by sequential halving (Karnin, Koren and Somekh, 2013): in each round the answers that are left
get equal shares, and the worse half is dropped. All answers meet the same deals and the same luck.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import compress, repeat
from operator import mul, sub, truediv

from attrs import define

from ruledsl.engine import policies
from ruledsl.engine.bulk import Batch
from ruledsl.engine.chance import Generator
from ruledsl.engine.memory import Memory
from ruledsl.engine.policies import Policy
from ruledsl.search.redealing import Redealer
from ruledsl.search.stirring import Loose, stirrer
from ruledsl.types import Goal
from ruledsl.views import Decision, Pick

_MOST_ANSWERS = 64
_OPTIONS_WORTH_LISTING = 10
_FEW_DEALS, _PLAYOUTS_FOR_A_DEAL, _SPARE_TRIES = 16, 5, 120
_FITS_IN_A_ROW = 4
# A lead of the usual size counts at most this much of a win. It steers play where all playouts are won, or all lost.
_WORTH_OF_A_LEAD = 0.25


@define
class _Trial:
    """An answer, and how its playouts have gone. A lead is over the other seats' mean score."""

    pick: Pick
    playouts: int = 0
    wins: float = 0
    leads: int = 0
    sizes_of_leads: int = 0

    def add(self, batch: Batch, seat: int, seats: int, goal: Goal) -> None:
        """A loop over the playouts would take longer than playing them did, so it goes by columns."""
        self.playouts += len(batch.endings)
        leads, won = list(batch.scores[seat::seats]), batch.won[seat::seats]
        has_rivals = seats > 1 and goal is not Goal.EVERYONE_WINS
        if has_rivals:
            leads = list(map(sub, map(mul, leads, repeat(seats)), _totals(batch.scores, seats)))
        self.leads += sum(leads) if goal.higher_is_better else -sum(leads)
        self.sizes_of_leads += sum(map(abs, leads))
        if has_rivals and not goal.has_a_loser:
            self.wins += sum(map(truediv, repeat(1), compress(_totals(batch.won, seats), won)))
        else:
            self.wins += sum(won)


def _totals(column: Sequence[int], seats: int) -> Iterator[int]:
    """For each playout, over its seats."""
    return map(sum, zip(*[iter(column)] * seats, strict=True))


def best_answer(
    decision: Decision, redealer: Redealer, engine_name: str | None, goal: Goal, budget: int, generator: Generator
) -> Pick:
    """It runs at most `budget` playouts."""
    picks = _answers(decision, generator, most=min(_MOST_ANSWERS, max(1, budget // 6)))
    deals, loose = _deals(redealer, generator, budget) if len(picks) > 1 else ([], [])
    if not deals:
        return picks[generator.below(len(picks))]
    seats, seat = redealer.interpreter.program.seats, redealer.seat
    engine = stirrer(redealer.interpreter).engine(engine_name, loose)
    trials, rounds = [_Trial(pick) for pick in picks], (len(picks) - 1).bit_length()
    for _ in range(rounds):
        share = budget // rounds // len(trials)
        used, deals = deals[:share], deals[share:] + deals[:share]
        for number, deal in enumerate(used):
            seed, count = generator.bits(), (share + number) // len(used)
            for trial in trials:
                batch = engine.playouts(_after(redealer, deal, trial.pick, seed), seed, count, [Policy()] * seats)
                trial.add(batch, seat, seats, goal)
        trials = _best_first(trials)[: (len(trials) + 1) // 2]
    return trials[0].pick


def _best_first(trials: Sequence[_Trial]) -> list[_Trial]:
    playouts = sum(trial.playouts for trial in trials)
    usual_lead = sum(trial.sizes_of_leads for trial in trials) / playouts or 1
    # Playing for the score is not playing to win, so it counts only as far as the outcome looks settled.
    settled = (2 * sum(trial.wins for trial in trials) / playouts - 1) ** 4
    return sorted(trials, key=lambda trial: -trial.wins - _WORTH_OF_A_LEAD * settled * trial.leads / usual_lead)


def _answers(decision: Decision, generator: Generator, most: int) -> list[Pick]:
    """Every legal answer, or a sample if there are too many."""
    if not decision.several or len(decision.options) <= _OPTIONS_WORTH_LISTING:
        picks = list(decision.answers())
        return [picks[place] for place in generator.arrangement(len(picks), most)]
    passing: list[Pick] = [()] * decision.may_pass
    return list(dict.fromkeys([*passing, *(decision.random_answer(generator) for _ in range(most))]))[:most]


def _deals(redealer: Redealer, generator: Generator, budget: int) -> tuple[list[Memory], Loose]:
    """Playouts from one deal share its luck, so more deals are worth more than more playouts of each.

    If any deal of the unseen cards seems to fit what the seat has seen, one will do, with the cards to stir in it.
    """
    affordable = max(_FEW_DEALS, 4 * budget // redealer.cost)
    wanted = 1 if redealer.has_no_secrets else min(affordable, max(1, budget // _PLAYOUTS_FOR_A_DEAL))
    deals: list[Memory] = []
    for attempt in range(wanted + _SPARE_TRIES):
        if deal := redealer.redeal(generator, lenient=attempt - len(deals) >= _FEW_DEALS):
            deals.append(deal)
        if len(deals) == attempt + 1 == _FITS_IN_A_ROW:
            loose = [redealer.loose_cards(deal) for deal in deals]
            if all(loose):
                return deals[:1], loose[0]
        if len(deals) == wanted:
            break
    return deals, []


def _after(redealer: Redealer, deal: Memory, pick: Pick, seed: int) -> Memory:
    """The game once this answer is given, and any that are sealed along with it are drawn at random."""
    memory, generator = deal.clone(), Generator(seed)
    own = next(step for step in deal.undecided if step.seat == redealer.seat)
    redealer.interpreter.take(memory, own, [option.position for option in pick])
    for step in deal.undecided:
        if step is not own:
            redealer.interpreter.take(memory, step, policies.answer(redealer.interpreter, deal, step, generator))
    return memory
