"""Two games that differ only in what a seat could not have noticed must look the same to that seat.

A game is forked where something could have gone otherwise: a shuffle, a roll, a pick or another seat's choice. Both are
played on alike, and for as long as the seat's `evidence` is the same in both, so must its views be, events included.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from itertools import zip_longest

from attrs import asdict, define, evolve, field

from ruledsl.api.state import State
from ruledsl.diagnostics import RulesError
from ruledsl.engine import policies
from ruledsl.engine.actions import Actions
from ruledsl.engine.chance import Generator
from ruledsl.engine.interpreter import Interpreter
from ruledsl.engine.memory import Failure, Memory
from ruledsl.engine.policies import Policy
from ruledsl.engine.steps import Chance, Decide, End, Luck, Outcome, Step
from ruledsl.ir.program import Program
from ruledsl.knowledge.events import Event
from ruledsl.testing.evidence import Camera, places_in_the_rules
from ruledsl.views import View

Told = Callable[[State, int], object]
_STEPS_AFTER_A_FORK = 120
# Each try moves only two cards.
_MORE_TRIES_OF_A_SHUFFLE = 4


class _Filmed(Interpreter):
    camera: Camera

    def tell(self, memory: Memory, event: Event) -> None:
        super().tell(memory, event)
        self.camera.event(memory, event)


def can_fork(state: State) -> bool:
    step = state._step
    return isinstance(step, Chance) or (isinstance(step, Decide) and step.forced is None)


def check_secrecy(forks: Sequence[State], generator: Generator, most_steps: int, told: Told | None = None) -> int:
    """Try each state with each seat, until the steps are used up. Gives how many pairs of views were compared.

    `told` gives what a seat from 0 is told by some other way than its view, which is then compared instead.
    """
    if not forks or not forks[0]._memory.knowledge.plan.has_secrets:
        return 0
    audit = _Audit(forks[0]._program, generator, told)
    shuffles = [state for state in forks if isinstance(state._step, Chance) and state._step.kind is Luck.SHUFFLE]
    seats = range(audit.program.seats + 1)
    pairs = [(state, seat) for state in (*forks, *shuffles * _MORE_TRIES_OF_A_SHUFFLE) for seat in seats]
    # The first is usually the shuffle, which most secrets come from.
    order = [generator.below(audit.program.seats), *generator.arrangement(len(pairs), len(pairs))]
    for state, seat in map(pairs.__getitem__, order):
        if audit.steps < most_steps:
            audit.compare(state, seat)
    return audit.compared


@define
class _Audit:
    program: Program
    _generator: Generator
    _told: Told | None
    steps: int = 0
    compared: int = 0
    _interpreter: _Filmed = field(init=False)
    _actions: Actions = field(init=False)
    _places: dict[tuple[type, int | None], int] = field(init=False)

    def __attrs_post_init__(self) -> None:
        self._interpreter, self._actions = _Filmed(self.program, watched=True), Actions(self.program)
        self._places = places_in_the_rules(self.program)

    def compare(self, state: State, seat: int) -> None:
        step, memory, seed = state._step, state._memory, self._generator.bits()
        if not isinstance(step, Chance | Decide) or (isinstance(step, Decide) and step.seat == seat):
            return
        one, other = (self._guess(memory, step, self._generator) for _ in range(2))
        if isinstance(step, Chance) and step.kind is Luck.SHUFFLE and step.count:
            # A small difference stays unseen for longer.
            other, (first, second) = list(one), (self._generator.below(step.count) for _ in range(2))
            other[first], other[second] = other[second], other[first]
        script: dict[tuple[int, int, int], list[int]] = {}
        games = [self._film(state, seat, outcome, seed, script) for outcome in (one, other) if one != other]
        for (noticed, view), (also_noticed, other_view) in zip(*games, strict=False) if games else ():
            if noticed != also_noticed:
                return
            self.compared += 1
            who = f"Seat {seat + 1}" if seat < self.program.seats else "Someone watching"
            assert view == other_view, (
                f"{who} can tell apart two games that differ only in a secret: {_difference(view, other_view)}"
            )

    def _guess(self, memory: Memory, step: Step, generator: Generator) -> Outcome:
        if isinstance(step, Chance):
            return step.sample(generator)
        seated = [Policy(foul_rate=0.1)] * self.program.seats
        return policies.outcome(self._interpreter, memory, step, generator.bits(), seated)

    def _film(
        self, state: State, seat: int, outcome: Outcome, seed: int, script: dict[tuple[int, int, int], list[int]]
    ) -> Iterator[tuple[list[object], object]]:
        """At each step that the seat is sure to see: what it has noticed since the last, and its view."""
        interpreter, memory = self._interpreter, state._memory.clone()
        camera, step, met = Camera(self.program, self._places, seat), interpreter.step(memory), dict[object, int]()
        try:
            for _ in range(_STEPS_AFTER_A_FORK):
                self.steps += 1
                interpreter.camera = camera
                camera.outcome(memory, step, outcome)
                interpreter.take(memory, step, outcome)
                camera.look(memory)
                step = interpreter.step(memory)
                if camera.waiting(memory, step):
                    yield camera.noticed, (self._told or _view)(evolve(state, memory=memory, step=step), seat)
                    camera.noticed, memory.events = [], []
                if isinstance(step, End):
                    return
                # Each place in the rules has its own luck, so that a step which only one game has upsets no other.
                who = step.seat if isinstance(step, Decide) else 0
                met[memory.stop, who] = count = met.get((memory.stop, who), 0) + 1
                key = (memory.stop, who, count)
                outcome = self._alike(memory, step, Generator(seed + hash(key) % 2**32), script, key)
        except (Failure, RulesError):
            return

    def _alike(
        self,
        memory: Memory,
        step: Step,
        generator: Generator,
        script: dict[tuple[int, int, int], list[int]],
        key: tuple[int, int, int],
    ) -> Outcome:
        """Whichever game comes to a choice second makes it as the first did, if it can."""
        outcome = self._guess(memory, step, generator)
        if not isinstance(step, Decide):
            return outcome
        actions = self._actions.of(memory.knowledge, step)
        wanted = script.setdefault(key, [actions[position] for position in outcome])
        same = [position for position, action in enumerate(actions) if action in wanted]
        return same if len(same) == len(wanted) and self._interpreter.allows(memory, step, same) else outcome


def _view(state: State, seat: int) -> View:
    view = state.view(seat + 1 if seat < state._program.seats else None)
    # How many choices were forced is told only once nothing is at stake.
    return evolve(view, result=view.result and evolve(view.result, decisions=0))


def _difference(one: object, other: object) -> str:
    """The first parts that differ."""
    if isinstance(one, View) and isinstance(other, View):
        texts = [[event.text for event in view.events] for view in (one, other)]
        return _difference(*texts) if texts[0] != texts[1] else _difference(asdict(one), asdict(other))
    if isinstance(one, dict) and isinstance(other, dict):
        name = next(name for name in one if one[name] != other[name] and not name.startswith("_"))
        return f"{one.get('name', '')} {name}: {_difference(one[name], other[name])}".strip()
    if isinstance(one, list | tuple) and isinstance(other, list | tuple):
        return next(_difference(*pair) for pair in zip_longest(one, other) if pair[0] != pair[1])
    return f"{one!r} against {other!r}"
