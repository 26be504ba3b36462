"""A game with its bots and engine: everything but the seed that decides how a run comes out."""

from __future__ import annotations

import shlex
from functools import cached_property

from attrs import frozen

from ruledsl.api import bots
from ruledsl.api.game import Game, load_sources
from ruledsl.api.state import State
from ruledsl.diagnostics import RulesError, Source
from ruledsl.engine import bulk
from ruledsl.engine.chance import game_seed
from ruledsl.engine.memory import Memory
from ruledsl.engine.policies import Policy
from ruledsl.english import counted, joined
from ruledsl.ir import instructions as ir
from ruledsl.ir.program import Program, Slot, Study
from ruledsl.lab.lineup import Lineup, bots_for, describe, equipped, flags_for, policies_for
from ruledsl.search.stirring import stirrer


@frozen(slots=False, eq=False)
class Trial:
    game: Game
    lineup: Lineup
    engine_name: str | None = None
    # How the command line names this game: its file, then any `--set` and `--with`.
    arguments: tuple[str, ...] = ()

    def __attrs_post_init__(self) -> None:
        object.__setattr__(self, "game", equipped(self.game, self.lineup))

    def __reduce__(self) -> tuple[object, ...]:
        # A worker that is spawned, not forked, builds the game again from its text.
        options = {name: option.value for name, option in self.game.options.items()}
        return _rebuild, (self.game.sources, options, self.lineup, self.engine_name, self.game.edition.studies)

    @property
    def program(self) -> Program:
        return self.game.edition.program

    @cached_property
    def engine(self) -> bulk.Engine:
        # Machine code cannot ask an adviser.
        return self.game.engine("interpreter" if self.is_advised and not self.searches else self.engine_name)

    @property
    def searches(self) -> bool:
        return any(sitter.playouts for sitter in self.lineup)

    @property
    def is_advised(self) -> bool:
        return any(sitter.aim for sitter in self.lineup)

    @property
    def is_even(self) -> bool:
        """Whether every seat has the same bot."""
        return len(set(self.lineup)) == 1

    @property
    def is_cooperative(self) -> bool:
        return self.game.edition.is_cooperative

    @property
    def sides(self) -> int:
        return self.game.edition.sides

    @cached_property
    def policies(self) -> list[Policy]:
        return policies_for(self.lineup, self.game)

    def warm_up(self) -> None:
        """Compile now, so that forked workers inherit the code and timing a chunk times only play."""
        seated = self.policies
        if self.searches:
            engine = stirrer(self.game.edition.watched).engine(self.engine_name)
            engine.playouts(Memory.start(self.program, 0), 0, 0, [Policy()] * self.game.players)
        else:
            self.engine.games(0, 0, 0, seated)

    def play(self, seed: int, first: int, count: int) -> bulk.Batch:
        if not self.searches:
            return self.engine.games(seed, first, count, self.policies)
        batch = bulk.Batch.empty(self.program)
        for number in range(first, first + count):
            try:
                memory = self._play_watched(game_seed(seed, number))._memory
                bulk._add(batch, self.program, memory, bulk.Ending(memory.slots[Slot.FINISHED]))
            except RulesError:
                bulk._add(batch, self.program, Memory.start(self.program, 0), bulk.Ending.FAULT)
        return batch

    @cached_property
    def _bots(self) -> list[bots.Bot]:
        return bots_for(self.lineup, self.game, self.engine_name)

    def _play_watched(self, seed: int) -> State:
        return bots.play(self.game, self._bots, seed)

    def fault_in(self, seed: int) -> RulesError | None:
        try:
            self._play_watched(seed) if self.searches else self.game.playout(seed, self.policies)
        except RulesError as fault:
            return fault
        return None

    def replay_command(self, seed: int) -> str:
        return self.command("play", "--seed", str(seed), "--watch")

    def command(self, name: str, *more: str) -> str:
        """One for this game and these bots."""
        has_races = any(isinstance(block.exit, ir.Race) for block in self.program.blocks)
        seating = ["--players", str(self.game.players), *flags_for(self.lineup, has_races)]
        return shlex.join(["ruledsl", name, *self.arguments, *seating, *more])

    @property
    def title(self) -> str:
        game = self.game
        changed = [f"{name} = {o.value}" for name, o in game.options.items() if o.value != o.default]
        changes = [*(f'"{title}"' for title in game.house_rules), *changed]
        return game.title + (f", with {joined(changes)}" if changes else "")

    @property
    def bot_names(self) -> list[str]:
        return [describe(sitter, self.lineup) for sitter in self.lineup]

    @property
    def company(self) -> str:
        names = self.bot_names
        return f"{counted(len(names), 'bot')} ({'; '.join(dict.fromkeys(names))})"


def _rebuild(
    sources: tuple[Source, ...],
    options: dict[str, str],
    lineup: Lineup,
    engine_name: str | None,
    studies: frozenset[Study],
) -> Trial:
    return Trial(load_sources(sources, options, len(lineup)).studied(*studies), lineup, engine_name)
