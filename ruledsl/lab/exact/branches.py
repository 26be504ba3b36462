"""Everything that can happen where a game waits, each with its chance: rolls, shuffles, picks, answers and races."""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence
from itertools import permutations
from typing import assert_never

from attrs import frozen

from ruledsl.engine import policies
from ruledsl.engine.draws import odds_of
from ruledsl.engine.interpreter import Interpreter
from ruledsl.engine.memory import Memory
from ruledsl.engine.steps import Answer, Chance, Decide, Luck, Outcome, Race
from ruledsl.lab.exact.graph import TooLarge

# Five dice have 7,776 outcomes, and six 46,656.
MOST_BRANCHES = 50_000


def _limit(ways: int, what: str) -> None:
    if ways > MOST_BRANCHES:
        size = f"{ways:,}" if ways < 10**12 else f"more than 10^{int(math.log10(ways))}"
        raise TooLarge(f"{what} can come out in {size} ways")


@frozen
class Branching:
    interpreter: Interpreter
    # Each seat's strategy, or "" for random.
    strategies: Sequence[str]

    def of(self, step: Chance | Decide | Race, memory: Memory, held: set[int]) -> Iterable[tuple[float, Outcome]]:
        """`held` is the cards that a local or counter refers to, and so differ from their identical twins."""
        match step:
            case Chance():
                is_shuffle = step.kind is Luck.SHUFFLE
                ways, outcomes = step.listed(self.interpreter.program.card_designs, held)
                _limit(
                    ways, f"a shuffle of {step.count:,} cards" if is_shuffle else f"a roll of {int(step.count)} dice"
                )
                return outcomes
            case Decide():
                return ((chance, answer) for answer, chance in self._answers(memory, step).items())
            case Race():
                entries = [entry for entry in range(len(step.standings)) if self._goes_for(memory, step, entry)]
                _limit(ways := math.factorial(len(entries)), "a race")
                return ((1 / ways, order) for order in permutations(entries))
        assert_never(step)

    def _goes_for(self, memory: Memory, race: Race, entry: int) -> bool:
        return policies.wants(self.interpreter, memory, race, entry, self.strategies[race.seat_of(entry)])

    def _answers(self, memory: Memory, request: Decide) -> dict[Answer, float]:
        asked = (self.interpreter, memory, request, self.strategies[request.seat])
        picks = sum(math.comb(len(request.options), count) for count in range(request.least, request.most + 1))
        if picks > MOST_BRANCHES and request.forced is None and not policies.best_answers(*asked):
            _limit(picks, "one choice")
        return odds_of(policies.answering(*asked))
