"""One game in progress. Seats are numbered from 1 here, as they are for players."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import assert_never

from attrs import define, evolve, field, frozen

from ruledsl.diagnostics import IllegalMove, RulesError
from ruledsl.engine import chance, policies, requests, steps
from ruledsl.engine.interpreter import Interpreter
from ruledsl.engine.memory import Failure, Memory
from ruledsl.english import counted
from ruledsl.ir.instructions import Moment
from ruledsl.ir.program import Program, Slot
from ruledsl.search.redealing import Redealer
from ruledsl.search.trail import Trail
from ruledsl.telling import displays, faults, outcomes
from ruledsl.telling.choices import Drawn
from ruledsl.telling.judging import Judge
from ruledsl.telling.readers import Reader, reader
from ruledsl.views import (
    Decision,
    Event,
    Meant,
    Move,
    Option,
    Outcome,
    Race,
    Result,
    View,
    options_meant,
    positions_meant,
)

Arrival = int | tuple[int, Meant]
_EVENTS_BEFORE_A_FAULT = 30
_PAUSES = (steps.Chance, steps.Rest)
_RESEEDED = "It happened in a clone with fresh chance, so no one seed repeats it."


@frozen
class Pause:
    """Where a stepwise state has stopped: before a "roll", "shuffle", "pick", "setup" or "turn", or once "scored"."""

    kind: str
    seat: int | None


@define(eq=False)
class State:
    _interpreter: Interpreter = field(repr=False)
    _memory: Memory = field(repr=False)
    seed: int
    names: tuple[str, ...]
    _stepwise: bool
    _how_to_repeat: str = field(repr=False)
    _trail: Trail = field(repr=False)
    # What the game waits for, unless it has met a fault.
    _step: steps.Step | None = field(default=None, repr=False)
    # What the latest call did, which is all that a record needs.
    moves: list[Move] = field(factory=list)
    _readers: dict[int | None, Reader] = field(factory=dict, repr=False)
    _offered: tuple[steps.Decide, Drawn] | None = field(default=None, repr=False)
    _displayed: tuple[steps.Step | None, list[displays.Shown]] = field(default=(None, []), repr=False)

    @classmethod
    def begin(cls, interpreter: Interpreter, seed: int, names: tuple[str, ...], stepwise: bool, repeat: str) -> State:
        memory = interpreter.start(chance.streams(seed)[0])
        state = cls(interpreter, memory, seed, names, stepwise, repeat, Trail.begin(interpreter, memory))
        state._change(None)
        return state

    # Where the game stands. These are for whoever runs it: who is waited for may be a secret from the seats.

    @property
    def _program(self) -> Program:
        return self._interpreter.program

    @property
    def result(self) -> Result | None:
        """How the game came out, or None while it goes on."""
        return result_of(self._program, self._memory) if isinstance(self._step, steps.End) else None

    @property
    def racing(self) -> bool:
        return isinstance(self._step, steps.Race)

    @property
    def waiting(self) -> tuple[int, ...]:
        """The seats that have a choice to make, or that are in the open race."""
        step = self._step
        if isinstance(step, steps.Decide) and len(self._memory.requests) == 1:
            return (step.seat + 1,)
        seats = step.entrants if isinstance(step, steps.Race) else (each.seat for each in self._undecided)
        return tuple(dict.fromkeys(seat + 1 for seat in seats))

    @property
    def _undecided(self) -> list[steps.Decide]:
        return self._memory.undecided if isinstance(self._step, steps.Decide) else []

    @property
    def pause(self) -> Pause | None:
        step, player = self._step, self._memory.slots[Slot.PLAYER]
        if not isinstance(step, _PAUSES):
            return None
        return Pause((step.moment if isinstance(step, steps.Rest) else step.kind).value, player + 1 or None)

    @property
    def is_anonymous(self) -> bool:
        """Whether the table is not to know who has to choose or roll now."""
        public, questions = self._reader(None).viewpoint, self._program.questions
        choices = [(questions[step.question], step.offer) for step in self._undecided if step.offer]
        return not public.knows_who_acts(self._memory.knowledge, choices)

    def clone(self, *, seed: int | None = None) -> State:
        """With a seed, the chance to come is that seed's. What is already shuffled, dealt or rolled stays as it is."""
        copy = evolve(self, memory=self._memory.clone(), trail=self._trail.clone(), moves=[])
        if seed is not None:
            copy._memory.generator.state = chance.streams(seed)[0]
            copy.seed, copy._how_to_repeat = seed, _RESEEDED
        return copy

    def key(self) -> tuple[object, ...]:
        """A hashable value that is equal for equal states of the same game."""
        return self._memory.key()

    def position(self) -> tuple[object, ...]:
        """A key without the seed, the past or who knows what. Given the same moves, equal positions go on alike."""
        if self._step is None:
            raise IllegalMove("The game has stopped at a fault, so it has no position.")
        return self._interpreter.positions.key(self._memory)

    def outcomes(self) -> Iterator[Outcome]:
        """Each different way for the chance event at this pause to go, found one at a time. Elsewhere, none."""
        if not isinstance(self._step, steps.Chance):
            return iter(())
        return outcomes.listed(self._interpreter, self._memory, self._step, self._reader(None).words)

    # What a seat may know

    def _reader(self, seat: int | None) -> Reader:
        if seat not in self._readers:
            program = self._program
            if seat is not None and seat not in range(1, program.seats + 1):
                raise IllegalMove(f"There is no seat {seat!r}: they are numbered from 1 to {program.seats}.")
            self._readers[seat] = reader(program, self.names, program.seats if seat is None else seat - 1)
        return self._readers[seat]

    def view(self, seat: int | None = None) -> View:
        """Everything that this seat may know; with no seat, what anyone watching may."""
        own, memory, step, result = self._reader(seat), self._memory, self._step, self.result
        slots, shown, is_just_scored = memory.slots, self._displays(), False
        turn = slots[Slot.TURN_OWNER] + 1 if slots[Slot.TURNS] and not result else None
        if isinstance(step, steps.Rest):
            turn, is_just_scored = slots[Slot.PLAYER] + 1 or None, step.moment is Moment.SCORED
        turn = slots[Slot.GOING] or (None if self._interpreter.program.shares_turns else turn)
        return View(
            seat,
            own.table.middle(memory, shown),
            own.table.players(memory, shown, is_just_scored),
            turn,
            slots[Slot.DEALER] + 1,
            slots[Slot.ROUND],
            own.narrator.narrate(memory.events),
            None if seat is None else self.decision(seat),
            self._race(seat, step) if isinstance(step, steps.Race) else None,
            result,
            own.table.teams(memory),
        )

    def _displays(self) -> list[displays.Shown]:
        if self._interpreter.program.displays and self._displayed[0] is not self._step:
            self._displayed = self._step, displays.work_out(self._interpreter, self._memory) if self._step else []
        return self._displayed[1]

    def events(self, seat: int | None = None) -> tuple[Event, ...]:
        return self._reader(seat).narrator.narrate(self._memory.events)

    def movements(self, seat: int | None = None) -> tuple[Event, ...]:
        """For ruledsl's own screens, and no part of the API: the latest moves and payments, `quietly` made or not."""
        return self._reader(seat).narrator.movements(self._memory.events)

    def _choice(self, seat: int) -> steps.Decide | None:
        if isinstance(step := self._step, steps.Decide) and step.seat == seat - 1:
            return step
        return next((step for step in self._undecided if step.seat == seat - 1), None)

    def decision(self, seat: int) -> Decision | None:
        own, step = self._reader(seat), self._choice(seat)
        return step and self._drawn(own, step)[1](Judge(self._interpreter, self._memory, step, self.names))

    def _drawn(self, own: Reader, step: steps.Decide) -> Drawn:
        """A choice's options are wanted to make it, and again to take the answer."""
        if self._offered is None or self._offered[0] is not step:
            self._offered = step, own.choices.drawn(self._memory.knowledge, step)
        return self._offered[1]

    def race(self, seat: int | None = None) -> Race | None:
        return self._race(seat, self._step) if isinstance(self._step, steps.Race) else None

    def _race(self, seat: int | None, step: steps.Race) -> Race:
        return self._reader(seat).choices.race(self._memory.knowledge, step)

    def fair_options(self, seat: int, strategy: str = "") -> tuple[Option, ...]:
        """What this seat could go for without a foul, and its strategy wants. It stands in for a bot's judgement."""
        if not isinstance(step := self._step, steps.Race):
            return ()
        entries = zip(self._race(seat, step).options, step.entries(seat - 1), strict=True)
        with self.explaining():
            return tuple(
                o for o, entry in entries if policies.wants(self._interpreter, self._memory, step, entry, strategy)
            )

    def bot_generator(self, seat: int) -> chance.Generator:
        """Randomness for a bot that is deciding now. It never touches the game's own."""
        step = self._choice(seat)
        decider = step.number if step else self.waiting.index(seat) if seat in self.waiting else 0
        return chance.bot_generator(chance.streams(self.seed)[1], self._memory.waits, decider)

    def redealer(self, seat: int) -> Redealer:
        """What a searching bot gets instead of this state, while its seat has a choice to make."""
        return Redealer(self._interpreter, self._trail, seat - 1)

    def advised(self, seat: int, adviser: policies.Adviser) -> list[Option]:
        """For ruledsl's own bots, and no part of the API."""
        step = self._choice(seat)
        assert step
        with self.explaining():
            positions = adviser(self._memory, step)
        return [option for option in self._drawn(self._reader(seat), step)[0] if option.position in positions]

    # Changing it. A move that is refused leaves the state as it was.

    def apply(self, seat: int, *chosen: Meant) -> None:
        """Answer a seat's choice with options, or their labels or values. With none, pass."""
        own, step = self._reader(seat), self._choice(seat)
        if step is None:
            raise IllegalMove(f"{self.names[seat - 1]} has nothing to choose just now.")
        positions = positions_meant(self._drawn(own, step)[0], chosen)
        self._make(Move(kind_of_move(step), positions, seat), step, positions)

    def apply_race(self, arrivals: Iterable[Arrival] = ()) -> None:
        """Close the open race. Give the seats that acted, in order; with its option, if there are prizes."""
        if not isinstance(step := self._step, steps.Race):
            raise IllegalMove("There is no race just now.")
        entries: list[int] = []
        for arrival in arrivals:
            seat, wanted = (arrival, None) if isinstance(arrival, int) else arrival
            own = dict(zip(self._race(seat, step).options, step.entries(seat - 1), strict=True))
            if not own:
                raise IllegalMove(f"{self.names[seat - 1]} cannot go for anything in this race.")
            left = [option for option, entry in own.items() if entry not in entries]
            entries += [own[option] for option in (own if wanted is None else options_meant(left, [wanted]))]
        self.redo(Move("race", tuple(entries)))

    def advance(self, outcome: Outcome | None = None) -> None:
        """Go on from a pause. A chance event has this one of its `outcomes`, or else is left to the seed."""
        if not isinstance(step := self._step, _PAUSES):
            raise IllegalMove("The game is not at a pause.")
        if outcome is None:
            self._change(step)
            return
        if not isinstance(outcome, Outcome):
            raise TypeError(f"Give one of `state.outcomes()`, not {outcome!r}.")
        words = self._reader(None).words
        places = outcomes.positions_of(outcome, self._memory, step, words) if isinstance(step, steps.Chance) else None
        if places is None:
            raise IllegalMove("That is not one of the outcomes at this pause.")
        self.redo(Move(kind_of_move(step), places))

    def redo(self, move: Move) -> None:
        """Make a move that `moves` once held."""
        step, outcome = self._choice(move.seat) if move.seat else self._step, move.positions
        if isinstance(step, steps.Decide) and move.kind == "choose" and kind_of_move(step) == "blind":
            outcome = requests.by_place(self._program.questions[step.question], step, outcome)
        elif step is None or move.kind != kind_of_move(step) or (isinstance(step, steps.Decide) and not move.seat):
            raise IllegalMove("That is not what the game is waiting for.")
        self._make(move, step, outcome)

    def _make(self, move: Move, step: steps.Step, outcome: steps.Outcome) -> None:
        try:
            is_allowed = self._interpreter.allows(self._memory, step, outcome)
        except Failure as failure:
            raise self._explained(failure) from None
        if not is_allowed:
            raise IllegalMove(self._why_refused(step, outcome))
        if isinstance(step, steps.Chance):
            # Drawing anyway keeps the generator in step, so that play goes on as the seed would have it.
            step.sample(self._memory.generator)
        self._change(step, outcome, move)

    def _change(self, step: steps.Step | None, outcome: steps.Outcome = (), move: Move | None = None) -> None:
        """Take a step, by the seed if there is no move, and play on to the next that is waited at."""
        interpreter, memory, trail = self._interpreter, self._memory, self._trail
        memory.events, self.moves, self._step, self._displayed = [], [], None, (None, [])
        try:
            while True:
                if move is None and isinstance(step, steps.Chance):
                    move = Move(step.kind.value, outcome := tuple(step.sample(memory.generator)))
                if move:
                    self.moves.append(move)
                if step:
                    interpreter.take(memory, step, outcome)
                    trail.add(step, outcome, memory)
                places, told = memory.places[:], len(memory.events)
                step, outcome, move = interpreter.step(memory), (), None
                if places:
                    trail.follow(places, memory, memory.events[told:])
                if self._stepwise or not isinstance(step, _PAUSES):
                    break
        except Failure as failure:
            # An endless loop may have said a great deal, and only the end of it helps.
            memory.events = memory.events[-_EVENTS_BEFORE_A_FAULT:]
            raise self._explained(failure) from None
        self._step = step

    def _explained(self, failure: Failure) -> RulesError:
        return faults.repeatable(faults.explain(failure, self._program, self.names), self._how_to_repeat)

    @contextmanager
    def explaining(self) -> Iterator[None]:
        """Says how to repeat any fault met inside. A view cannot, since that takes the seed."""
        try:
            with faults.explaining(self._program, self.names):
                yield
        except RulesError as error:
            raise faults.repeatable(error, self._how_to_repeat) from None

    def _why_refused(self, step: steps.Step, positions: steps.Outcome) -> str:
        if isinstance(step, steps.Decide):
            return _why_refused(step, tuple(positions), self._program.questions[step.question].reason)
        if isinstance(step, steps.Race):
            return "Each entrant can go for each thing once, and only if they are allowed to."
        return f"That {kind_of_move(step)} is not possible here."


def kind_of_move(step: steps.Step | None) -> str:
    """That of the move which a step waits for, if it waits for one."""
    match step:
        case steps.Decide():
            return "blind" if step.offer and step.offer.is_blind else "choose"
        case steps.Race():
            return "race"
        case steps.Chance():
            return step.kind.value
        case steps.Rest() | steps.End() | None:
            return ""
    assert_never(step)


def _why_refused(request: steps.Decide, positions: steps.Answer, reason: str) -> str:
    if not positions and request.least:
        return "Passing is not allowed here."
    if requests.is_well_formed(request, positions):
        return reason or "The rules do not allow that pick. Try another."
    if request.least <= len(positions) <= request.most or request.least > request.most:
        return "That is not one of the options."
    if request.least == request.most:
        return f"Choose exactly {counted(request.least, 'option')}."
    return f"Choose from {request.least} to {request.most} options."


def result_of(program: Program, memory: Memory) -> Result:
    slots = memory.slots
    return Result(
        finished=bool(slots[Slot.FINISHED]),
        scores=tuple(slots[program.scores : program.scores + program.seats]),
        winners=tuple(seat + 1 for seat in memory.lists[program.winners]),
        turns=slots[Slot.TURNS],
        decisions=memory.decisions,
        first_player=slots[Slot.FIRST_PLAYER] + 1 or None,
    )
