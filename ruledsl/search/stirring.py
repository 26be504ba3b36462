"""Gives every playout a deal of its own, inside the engine, where a redeal in Python would cost a hundred playouts.

The rules get one more routine, which is run as play goes on from a choice, if the memory has a recipe for it. It is
plain IR, so both engines stir alike.
"""

from __future__ import annotations

from collections.abc import Sequence
from copy import copy
from functools import lru_cache
from typing import Any

from attrs import evolve, frozen

from ruledsl.engine.bulk import Batch, Engine, Interpreted, Seconded
from ruledsl.engine.interpreter import Interpreter
from ruledsl.engine.memory import Memory
from ruledsl.engine.policies import Policy
from ruledsl.engines import Engines
from ruledsl.ir import instructions as ir
from ruledsl.ir.program import Routine
from ruledsl.lower.builder import Builder, op

# Cards that may change places with each other.
Loose = Sequence[set[int]]


# A recipe is pairs of a card and a pile to lay it on. Either may be the bag, to draw a card from or put one in.
_BAG = -1


class Stirrer:
    def __init__(self, watched: Interpreter) -> None:
        original = watched.program
        copies: dict[str, Any] = {name: copy(getattr(original, name)) for name in ("routines", "lists")}
        code = Builder(evolve(original, blocks=list(map(copy, original.blocks)), **copies))
        self._watched, self._program, self._recipe = watched, code.program, code.new_list()
        stir = _add_routine(code, self._recipe)
        # Where play goes on from each choice, by where it used to.
        self._detours: dict[ir.Label, ir.Label] = {}
        for block in code.program.blocks[: len(original.blocks)]:
            if isinstance(wait := block.exit, ir.Wait):
                code.routine = block.routine
                self._detours[wait.then] = code.label = code.new_label()
                block.exit = evolve(wait, then=code.label)
                with code.when(op("<", 0, ir.Size(self._recipe))):
                    code.pause(lambda then: ir.Call(stir, then))
                code.jump(wait.then, wait.then)
        self._engines = Engines(Interpreter(code.program, watched=False))

    def engine(self, name: str | None, loose: Loose = ()) -> Engine:
        """Its playouts first stir these cards, but for any that must be played again with a ledger."""
        return Seconded(_Stirring(self, self._engines.named(name), loose), Interpreted(self._watched))

    def with_recipe(self, memory: Memory, loose: Loose) -> Memory:
        program = self._program
        slots = memory.slots + [0] * (program.slot_count - len(memory.slots))
        lists = memory.lists + [[] for _ in program.lists[len(memory.lists) :]]
        recipe = lists[self._recipe]
        for cards in loose:
            for card in sorted(cards, key=program.card_designs.__getitem__):
                recipe += (card, _BAG)
            for pile in sorted({memory.places[card] for card in cards}):
                for card in lists[pile]:
                    recipe += (_BAG if card in cards else card, pile)
        return evolve(
            memory, slots=slots, lists=lists, label=self._detours.get(memory.label, memory.label), ledger=None
        )


@lru_cache(maxsize=16)
def stirrer(watched: Interpreter) -> Stirrer:
    return Stirrer(watched)


@frozen
class _Stirring:
    _stirrer: Stirrer
    _engine: Engine
    _loose: Loose

    @property
    def name(self) -> str:
        return self._engine.name

    def games(self, seed: int, first: int, count: int, seated: Sequence[Policy]) -> Batch:
        return self._engine.games(seed, first, count, seated)

    def playouts(self, memory: Memory, seed: int, count: int, seated: Sequence[Policy]) -> Batch:
        return self._engine.playouts(self._stirrer.with_recipe(memory, self._loose), seed, count, seated)


def _add_routine(code: Builder, recipe: int) -> int:
    """Laying each card of a pile on top in turn keeps the others where they were."""
    program = code.program
    number = code.routine = len(program.routines)
    code.label = code.new_label()
    program.routines.append(Routine("stir", code.label, code.slot()))
    bag = code.fresh_list()
    with code.counting(0, op("/", ir.Size(recipe), 2)) as index:
        card = code.variable(ir.Item(recipe, op("*", index, 2)))
        pile = code.pin(ir.Item(recipe, op("+", op("*", index, 2), 1)))
        with code.when(op("==", ir.Load(card), _BAG)):
            code.pause(lambda then: ir.Pick(bag, card, of_cards=True, unseen=False, then=then))
            code.emit(ir.Remove(bag, ir.Load(card)))
        with code.when(op("==", pile, _BAG)):
            code.emit(ir.Append(bag, ir.Load(card)))
        with code.when(op("<=", 0, pile)):
            code.emit(ir.Move(ir.Load(card), is_list=False, pile=pile, under=False, statement=None))
    code.emit(ir.Clear(recipe))
    code.close(ir.Return(number), code.label)
    return number
