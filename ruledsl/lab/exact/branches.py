"""Everything that can happen where a game waits, each with its chance: rolls, shuffles, picks, answers and races."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import combinations, permutations
from typing import assert_never

from attrs import frozen

from ruledsl.engine import policies, requests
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
        """The chances with which `policies.answer` gives each."""
        if request.forced is not None:
            return {request.forced: 1}
        alike = policies.best_answers(self.interpreter, memory, request, self.strategies[request.seat])
        if not alike and not self.interpreter.program.questions[request.question].several:
            alike = [(position,) for position in range(len(request.options))] + [()] * request.may_pass
        return dict.fromkeys(alike, 1 / len(alike)) if alike else self._random_picks(memory, request)

    def _random_picks(self, memory: Memory, request: Decide) -> dict[Answer, float]:
        """The same for `requests.sample_several`: it may pass, then makes some random tries, then searches."""
        size, allows = len(request.options), self.interpreter.asking.tester(memory, request)
        counts = range(request.least, request.most + 1)
        _limit(sum(math.comb(size, count) for count in counts), "one choice")
        tried: dict[Answer, float] = defaultdict(float)
        for count in counts:
            for pick in combinations(range(size), count):
                tried[requests.tidy(request, pick)] += 1 / len(counts) / math.comb(size, count)
        legal = {pick: chance for pick, chance in tried.items() if allows(pick)}
        passes, hit = request.may_pass / (size + 1), sum(legal.values())
        all_miss = max(0, 1 - hit) ** requests.RANDOM_TRIES
        chances = defaultdict(float, {pick: (1 - passes) * (1 - all_miss) * p / hit for pick, p in legal.items()})
        chances[requests.first_legal(request, allows) or ()] += (1 - passes) * all_miss
        chances[()] += passes
        return {pick: chance for pick, chance in chances.items() if chance}
