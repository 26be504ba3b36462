"""Runs examples, and says for each that fails what was expected, what is so, and how it came about."""

from collections.abc import Iterator

from attrs import evolve, frozen

from ruledsl.api.game import Game
from ruledsl.built_ins import LOWERINGS, SIGNATURES
from ruledsl.check import model
from ruledsl.check.checker import check, deep_recursion
from ruledsl.codes import Code
from ruledsl.diagnostics import Diagnostic, Report, RulesError, Span
from ruledsl.engine import chance, policies
from ruledsl.engine.interpreter import Interpreter
from ruledsl.engine.steps import Chance, Decide, End, Luck, Rest
from ruledsl.knowledge.viewpoint import Viewpoint
from ruledsl.lower.life_cycle import lower
from ruledsl.scenarios.arranging import arrange
from ruledsl.scenarios.expecting import EXPECTATIONS, verify
from ruledsl.scenarios.scripting import Performance
from ruledsl.scenarios.stage import Stage
from ruledsl.telling import faults
from ruledsl.telling.narration import Narrator
from ruledsl.telling.wording import Wording
from ruledsl.verbs import Cueing

_MOVES_SHOWN = 25
_LUCK = {Cueing.GIVEN_ROLLS: Luck.ROLL, Cueing.GIVEN_PICKS: Luck.PICK, Cueing.GIVEN_SHUFFLE: Luck.SHUFFLE}


@frozen
class Outcome:
    title: str
    place: str
    failure: Diagnostic | None
    # The rules and cases that it came to, if it passed.
    reached: frozenset[Span] = frozenset()


def run_examples(game: Game, seed: int = 0) -> Iterator[Outcome]:
    """Run the examples of the files that were named. Whatever an example leaves to chance follows the seed."""
    rules = (
        game.edition.rules
        if game.edition.rules.examples
        else check(game.edition.book, Report(), SIGNATURES, game.edition.book.named)
    )
    for example in rules.examples:
        try:
            reached = _run(game, rules, example, seed)
        except RulesError as error:
            yield Outcome(example.title, example.span.place, error.diagnostics[0])
        else:
            yield Outcome(example.title, example.span.place, None, reached)


def _run(game: Game, rules: model.Rules, example: model.Example, seed: int) -> frozenset[Span]:
    players = game.players if example.players is None else example.players
    if not rules.seating.allows(players):
        raise RulesError(
            Diagnostic(
                example.players_span,
                f"The game is for {rules.seating}.",
                "Give another number.",
                code=Code.FAILED_EXAMPLE,
            )
        )
    with deep_recursion():
        program = lower(rules, LOWERINGS, game.edition.settings | example.settings, players, example)
    names = [f"Seat {seat}" for seat in range(1, players + 1)]
    interpreter = Interpreter(program, watched=True)
    game_stream, bot_stream = chance.streams(seed)
    memory, words = interpreter.start(game_stream), Wording(program, tuple(names), None)
    stage = Stage(interpreter, memory, words, program.example or 0, ("", *rules.strategies), bot_stream)
    try:
        with faults.explaining(program, names):
            _perform(stage, example)
    except RulesError as error:
        told = [event.text for event in Narrator(Viewpoint(program, None), stage.words).narrate(memory.events)]
        moves = ["...", *told[-_MOVES_SHOWN:]] if len(told) > _MOVES_SHOWN else told
        notes = ("The moves that led here:", *(f"  {move}" for move in moves)) if moves else ()
        raise RulesError(evolve(error.diagnostics[0], notes=error.diagnostics[0].notes + notes)) from None
    return frozenset(each.span for each, count in zip(program.tallied, memory.tallies, strict=True) if count)


def _perform(stage: Stage, example: model.Example) -> None:
    stage.interpreter.step(stage.memory)
    if not example.runs_setup_itself:
        _set_up(stage)
    pinned: set[int] = set()
    while cue := stage.next_cue():
        if cue.verb in EXPECTATIONS:
            verify(stage, cue)
        elif cue.verb in (Cueing.GIVEN_HOLDS, Cueing.GIVEN_TOP):
            pile, *cards = cue.values
            only = cue.verb is Cueing.GIVEN_HOLDS
            arrange(stage, pile.value, cards if only else cards[::-1], only, pinned)
        elif cue.verb in _LUCK:
            stage.scripted[_LUCK[cue.verb]] += cue.values
        else:
            Performance(stage, cue).run()
            pinned.clear()
    for kind, unused in stage.scripted.items():
        if unused:
            raise stage.failure(
                unused[0].span, f"The game never came to this {kind}.", "Leave it out, or play further."
            )


def _set_up(stage: Stage) -> None:
    """Play the setup, making any choices in it at random."""
    interpreter, memory = stage.interpreter, stage.memory
    interpreter.take(memory, interpreter.step(memory), ())
    while not isinstance(step := interpreter.step(memory), Rest | End):
        if isinstance(step, Chance):
            stage.settle_chance(step)
        elif isinstance(step, Decide):
            generator = chance.bot_generator(0, memory.waits, step.number)
            interpreter.take(memory, step, policies.answer(interpreter, memory, step, generator))
        else:
            interpreter.take(memory, step, ())
    memory.events.clear()
