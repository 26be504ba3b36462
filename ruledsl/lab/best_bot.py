"""Solves a game for `--bot best`, or says why it cannot be solved."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache, partial

from ruledsl import limits
from ruledsl.api.game import Game
from ruledsl.diagnostics import UsageError
from ruledsl.engine.policies import Adviser
from ruledsl.lab import console
from ruledsl.lab.exact import advising
from ruledsl.lab.exact.best import Aim, Solver
from ruledsl.lab.exact.exploring import Budget
from ruledsl.lab.exact.graph import TooLarge
from ruledsl.lab.exact.openness import TooManySides, Unsolvable

_OTHERWISE = "`--bot smart` plays any game, with no solving."


@contextmanager
def refusing(game: Game) -> Iterator[None]:
    fewest = min(game.player_counts)
    fewer = [f"Try `--players {fewest}`."] * (fewest < min(game.players, 3))
    try:
        yield
    except TooLarge as excess:
        hints = [*fewer, *["Try a smaller version with `--set`."] * bool(game.options)]
        raise UsageError(f"{game.title} is too large to solve: {excess}.\n{' '.join([*hints, _OTHERWISE])}") from None
    except Unsolvable as reason:
        hints = ["Try `--players 2`."] * (isinstance(reason, TooManySides) and 2 in game.player_counts)
        raise UsageError(f"{game.title} cannot be solved: {reason}.\n{' '.join([*hints, _OTHERWISE])}") from None


@lru_cache(maxsize=2)
def adviser_for(game: Game, aim: str) -> Adviser:
    with refusing(game), console.progress(None, "states solved for best play") as on_progress:
        solver = Solver(game.edition, Aim(aim), Budget(limits.STATES_FOR_BEST_PLAY, on_progress))
        solver.solve()
    solver.machine.forget_traversal()
    return partial(advising.best_answer, solver.machine)
