"""A game's rules for one set of options and one number of players, and all that is compiled from them."""

from __future__ import annotations

from functools import cached_property

from attrs import field, frozen

from ruledsl.built_ins import LOWERINGS
from ruledsl.check import model
from ruledsl.check.checker import deep_recursion
from ruledsl.check.kinds import Stage
from ruledsl.compose.rulebook import Rulebook
from ruledsl.engine.interpreter import Interpreter
from ruledsl.engines import Engines
from ruledsl.ir.program import Program, Study
from ruledsl.lower.life_cycle import lower
from ruledsl.types import Goal


@frozen(eq=False, slots=False)
class Edition:
    book: Rulebook = field(repr=False)
    rules: model.Rules = field(repr=False)
    settings: dict[str, int]
    players: int
    studies: frozenset[Study] = frozenset()

    def __reduce__(self) -> tuple[type[Edition], tuple[object, ...]]:
        """Machine code cannot be pickled, but whatever was compiled can be compiled again."""
        return Edition, (self.book, self.rules, self.settings, self.players, self.studies)

    @cached_property
    def program(self) -> Program:
        with deep_recursion():
            return lower(self.rules, LOWERINGS, self.settings, self.players, studies=self.studies)

    @property
    def is_cooperative(self) -> bool:
        return self.rules.goal is Goal.EVERYONE_WINS and not self.rules.life_cycle[Stage.CAN_WIN].needs_player

    @property
    def sides(self) -> int:
        return 1 if self.is_cooperative else self.program.teams or self.players

    @cached_property
    def derived(self) -> dict[str, object]:
        """Where higher layers keep what they have worked out from it, for as long as it lasts."""
        return {}

    @cached_property
    def watched(self) -> Interpreter:
        return Interpreter(self.program, watched=True)

    @cached_property
    def engines(self) -> Engines:
        return Engines(self.watched.quick)
