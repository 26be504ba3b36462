"""How plain bots decide, at random or by a strategy, and whole games of them played with nobody watching."""

from collections.abc import Callable, Sequence
from functools import partial
from itertools import islice
from typing import assert_never

from attrs import field, frozen

from ruledsl import limits
from ruledsl.engine import requests
from ruledsl.engine.chance import Generator, bot_generator, streams
from ruledsl.engine.draws import Draws, Sampled
from ruledsl.engine.interpreter import Interpreter
from ruledsl.engine.memory import Memory, Unsure
from ruledsl.engine.steps import Answer, Chance, Decide, End, Outcome, Race, Rest, Step
from ruledsl.knowledge import flow
from ruledsl.knowledge.tags import EVERYONE

GRAIN = 2**32
Adviser = Callable[[Memory, Decide], Answer]


@frozen
class Policy:
    """A plain bot: a strategy's name or "" for random, its mean seconds to react, and its chance of a foul."""

    strategy: str = ""
    reaction: float = 1.3
    foul_rate: float = 0
    # For ruledsl's own bots, in the interpreter only: it makes every choice.
    adviser: Adviser | None = field(default=None, kw_only=True, repr=False)

    # Races are settled in whole numbers, so that every engine and platform puts them in the same order.

    @property
    def milliseconds(self) -> int:
        return min(max(round(self.reaction * 1000), 1), 100_000)

    @property
    def fouls_in_a_grain(self) -> int:
        return round(self.foul_rate * GRAIN)


def answer(interpreter: Interpreter, memory: Memory, step: Decide, generator: Generator, strategy: str = "") -> Answer:
    return answering(interpreter, memory, step, strategy)(Sampled(generator))


def answering(interpreter: Interpreter, memory: Memory, step: Decide, strategy: str) -> Callable[[Draws], Answer]:
    """What gives a plain bot's answer from its draws."""
    if (forced := step.forced) is not None:
        return lambda _: forced
    if best := best_answers(interpreter, memory, step, strategy):
        return lambda draws: best[draws.below(len(best))]
    if not interpreter.program.questions[step.question].several:
        return partial(requests.sample_one, step)
    allows = interpreter.asking.tester(memory, step)

    def several(draws: Draws) -> Answer:
        if (sampled := requests.sample_several(step, draws, allows)) is None:
            raise interpreter.asking.nothing_to_choose(memory, step)
        return sampled

    return several


def best_answers(interpreter: Interpreter, memory: Memory, step: Decide, strategy: str) -> list[Answer]:
    """Those rated highest, among the first that the search meets. Passing beats anything rated 0 or less."""
    question, asking = interpreter.program.questions[step.question], interpreter.asking
    if strategy not in question.ratings:
        return []
    rate = asking.rater(memory, question, step.seat, strategy, step.options, step.offer.tags if step.offer else ())
    picks = filter(asking.tester(memory, step), islice(requests.candidates(step), limits.PICKS_TRIED_AT_FIRST))
    rated = [(rate(pick), pick) for pick in picks]
    highest = max((worth for worth, _ in rated), default=0)
    return [()] if step.may_pass and highest <= 0 else [pick for worth, pick in rated if worth == highest]


def wants(interpreter: Interpreter, memory: Memory, race: Race, entry: int, strategy: str) -> bool:
    """Whether an entry would be fair, and the entrant's strategy goes for it."""
    question, prize = interpreter.program.questions[race.question], race.prize_of(entry)
    if not race.is_fair(entry) or strategy not in question.ratings:
        return race.is_fair(entry)
    tags = [flow.item(memory.knowledge, race.lists[1], prize, EVERYONE)] if interpreter.watched else []
    rate = interpreter.asking.rater(memory, question, race.seat_of(entry), strategy, [race.prizes[prize]], tags)
    return rate((0,)) > 0


def random_moments(wanted: Sequence[bool], policy: Policy, generator: Generator) -> dict[int, float]:
    """For each prize that a bot goes for, after how many seconds: from two thirds to four thirds of its mean."""
    fouls = policy.fouls_in_a_grain
    return {
        prize: policy.milliseconds * (GRAIN + generator.below(GRAIN)) / (1500 * GRAIN)
        for prize, is_wanted in enumerate(wanted)
        if is_wanted or (fouls and generator.below(GRAIN) < fouls)
    }


def outcome(interpreter: Interpreter, memory: Memory, step: Step, stream: int, seated: Sequence[Policy]) -> Outcome:
    """What plain bots do at a step, or the game's own generator does."""
    match step:
        case Decide() if adviser := seated[step.seat].adviser:
            return adviser(memory, step) if step.forced is None else step.forced
        case Decide():
            generator = bot_generator(stream, memory.waits, step.number)
            return answer(interpreter, memory, step, generator, seated[step.seat].strategy)
        case Race():
            timed = []
            for row, seat in enumerate(step.entrants):
                policy, entries = seated[seat], step.entries(seat)
                wanted = [wants(interpreter, memory, step, entry, policy.strategy) for entry in entries]
                moments = random_moments(wanted, policy, bot_generator(stream, memory.waits, row))
                timed += [(moment, entries[prize]) for prize, moment in moments.items()]
            return [entry for _, entry in sorted(timed)]
        case Chance():
            return step.sample(memory.generator)
        case Rest() | End():
            return ()
    assert_never(step)


def play_seed(watched: Interpreter, seed: int, seated: Sequence[Policy]) -> Memory:
    """A whole game, which is watched only if it turns out to need a ledger."""
    game_stream, stream = streams(seed)
    try:
        play_out(watched.quick, memory := watched.quick.start(game_stream), stream, seated)
    except Unsure:
        play_out(watched, memory := watched.start(game_stream), stream, seated)
    return memory


def play_out(interpreter: Interpreter, memory: Memory, stream: int, seated: Sequence[Policy]) -> None:
    # Most of a long run is one bot picking one thing at random, so that takes a short cut to the same answer.
    rated = {policy.strategy for policy in seated}
    is_plain = not (interpreter.watched or any(policy.adviser for policy in seated))
    is_simple = [
        is_plain and not (question.several or question.sealed or rated & question.ratings.keys())
        for question in interpreter.program.questions
    ]
    while True:
        step = interpreter.step(memory)
        if type(step) is Decide and is_simple[step.question]:
            ways = len(step.options) + step.may_pass
            interpreter.take_one(memory, step, bot_generator(stream, memory.waits, 0).below(ways) if ways > 1 else 0)
        elif isinstance(step, End):
            return
        else:
            interpreter.take(memory, step, outcome(interpreter, memory, step, stream, seated))
            memory.events.clear()
