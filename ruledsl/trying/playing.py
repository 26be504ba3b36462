"""Plays the games of a trial: every other one by the game's strategy, which ends games, and the rest at random."""

from collections import defaultdict
from statistics import median

from attrs import define, field, frozen

from ruledsl import limits
from ruledsl.api.game import Game
from ruledsl.diagnostics import Diagnostic, Span
from ruledsl.engine import chance, policies
from ruledsl.engine.interpreter import Interpreter
from ruledsl.engine.memory import Failure, Memory, Unsure
from ruledsl.engine.policies import Policy
from ruledsl.ir.program import Program, Slot, Study, Tallied
from ruledsl.syntax import tree
from ruledsl.telling import faults

# In steps. A move takes about this many's time, though the limit on a game charges more for it.
_BUDGET, _A_MOVE, _A_GAME = 8_000_000, 60, 400
# Keeping track of who knows what is about this many times slower.
_WATCHING = 12
# To get the fewest games, it may go some times over its budget.
_FEWEST_GAMES, _TIMES_OVER, _MOST_GAMES = 4, 3, 400
# As the limit on a game counts steps: when to give one up, which is some times as long as the unchanged game's.
_LEAST_PATIENCE, _MOST_PATIENCE, _TIMES_AS_LONG = 3_000_000, 9_000_000, 30
# Those of the bots in `play --watch`, so that it repeats a trial game.
_REACTION, _FOUL_RATE = 1.5, 0.03


@frozen
class Played:
    seed: int
    strategy: str
    is_finished: bool
    fault: Diagnostic | None
    turns: int
    steps: int
    scores: tuple[int, ...]
    winners: tuple[int, ...]
    # The house rules' changes that applied.
    applied: frozenset[Span]


@define
class Run:
    game: Game
    program: Program
    games: list[Played] = field(factory=list)
    designs_given: dict[Tallied, set[int]] = field(factory=lambda: defaultdict(set))

    @property
    def finished(self) -> list[Played]:
        return [each for each in self.games if each.is_finished]

    @property
    def endless(self) -> list[Played]:
        return [each for each in self.games if not (each.is_finished or each.fault)]

    def came_out_like(self, other: "Run") -> bool:
        """In the games that both played."""
        pairs = zip(self.games, other.games, strict=False)
        return all((a.turns, a.scores, a.winners) == (b.turns, b.scores, b.winners) for a, b in pairs)

    @property
    def idle_changes(self) -> list[Span]:
        applied = set[Span]().union(*(each.applied for each in self.games))
        return [span for span in self.program.changes if span not in applied and span.text not in self.program.judges]


def play(game: Game, unchanged: Run | None = None) -> Run:
    """A change that has yet to apply gets twice the budget to do so."""
    run, patience = Run(game, _program(game)), _patience(unchanged)
    quick, watched = Interpreter(run.program, watched=False), None
    spent, is_idle = 0, bool(run.program.changes)
    while len(run.games) < _MOST_GAMES and spent < _BUDGET * (
        _TIMES_OVER if len(run.games) < _FEWEST_GAMES else 1 + is_idle
    ):
        seed = len(run.games) + 1
        strategy = game.usual_strategy if seed % 2 else ""
        try:
            spent += _play_one(run, quick, seed, strategy, patience)
        except Unsure:
            watched = watched or Interpreter(run.program, watched=True)
            spent += _WATCHING * _play_one(run, watched, seed, strategy, patience // _WATCHING)
        is_idle = is_idle and bool(run.idle_changes)
    return run


def _program(game: Game) -> Program:
    book = game.edition.book
    adds_cards = any(book.kind_of(node.span.source) == "house rule" for node in book.all(tree.Cards))
    return game.studied(Study.MEASURES, *[Study.CARDS_GIVEN] * adds_cards).edition.program


def _patience(unchanged: Run | None) -> int:
    usual = median(each.steps for each in unchanged.finished) if unchanged and unchanged.finished else 0
    return min(max(int(_TIMES_AS_LONG * usual), _LEAST_PATIENCE), _MOST_PATIENCE)


def _play_one(run: Run, interpreter: Interpreter, seed: int, strategy: str, patience: int) -> int:
    """It gives what the game cost."""
    program, (game_stream, bot_stream), fault = run.program, chance.streams(seed), None
    memory = interpreter.start(game_stream)
    memory.slots[Slot.STEPS] = head_start = limits.STEPS_IN_A_GAME - patience
    try:
        policies.play_out(interpreter, memory, bot_stream, [Policy(strategy, _REACTION, _FOUL_RATE)] * program.seats)
    except Failure as failure:
        names = [f"Seat {seat}" for seat in range(1, program.seats + 1)]
        fault = faults.explain(failure, program, names).diagnostics[0]
    slots, steps = memory.slots, memory.slots[Slot.STEPS] - head_start
    applied = frozenset(each.span for each, count in zip(program.tallied, memory.tallies, strict=True) if count)
    outcome = (tuple(slots[program.scores : program.scores + program.seats]), tuple(memory.lists[program.winners]))
    is_finished = bool(slots[Slot.FINISHED])
    run.games.append(Played(seed, strategy, is_finished, fault, slots[Slot.TURNS], steps, *outcome, applied))
    _note_cards_given(run, memory)
    moves = slots[Slot.TURNS] + memory.waits
    return _A_GAME + max(steps - moves * limits.STEPS_FOR_A_MOVE, steps // 20) + moves * _A_MOVE


def _note_cards_given(run: Run, memory: Memory) -> None:
    designs = run.program.card_designs
    for rule, first in (run.program.cards_given or {}).items():
        run.designs_given[rule].update(design for card, design in enumerate(designs) if memory.slots[first + card])
