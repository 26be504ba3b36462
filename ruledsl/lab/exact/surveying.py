"""Picks the few numbers that a chart of best play may go by, for each choice. The machine notes them as it explores."""

from __future__ import annotations

from collections.abc import Iterator

from attrs import frozen

from ruledsl.check import model
from ruledsl.edition import Edition
from ruledsl.english import spaced
from ruledsl.ir import instructions as ir
from ruledsl.ir.instructions import Operand
from ruledsl.ir.program import Holding
from ruledsl.lab.exact.junctions import Marked
from ruledsl.lab.exact.machine.registers import MOST_FEATURES, cell
from ruledsl.lab.exact.machine.shapes import Shapes
from ruledsl.lab.exact.reading.live import LiveRules
from ruledsl.lower.builder import op
from ruledsl.types import NUMBER, Holder, Kind, Type

_PLAIN = (Kind.NUMBER, Kind.WORD, Kind.YES_NO)


@frozen
class Feature:
    name: str
    type: Type
    operand: Operand
    # Whether it is in no counter or name, as what the question works out is.
    is_asked: bool = False
    # Whether a person would sooner look a row up by it than watch for it to reach a number.
    is_background: bool = False


class Survey:
    """They are the values in a choice's question, and the counters and names that still matter there."""

    def __init__(self, edition: Edition) -> None:
        self._program = edition.program
        nodes = LiveRules(edition, frozenset(), with_measures=False).nodes
        self._prompts = {node.span: node.prompt for node in nodes if isinstance(node, model.Ask)}
        self.features: dict[int, list[Feature]] = {}

    def features_for(self, marked: Marked, shapes: Shapes) -> dict[int, list[Operand]]:
        steps = [(block, step) for block in marked.program.blocks for step in block.instructions]
        firsts = {
            step.slot: step.value for _, step in steps if isinstance(step, ir.Store) and isinstance(step.value, int)
        }
        for block, ask in ((block, step) for block, step in steps if isinstance(step, ir.Ask)):
            label = marked.resumes[self._program.questions[ask.question].start]
            lives = [set(shape.slots) for shape in shapes.all if shape.stack[0] == label]
            live = set.intersection(*lives) if lives else set()
            laps = [op("+", ir.Load(slot), 1 - firsts[slot]) for slot in block.laps if slot in live and slot in firsts][
                -1:
            ]
            passes = (Feature("time round the loop", NUMBER, lap, is_asked=True, is_background=True) for lap in laps)
            found = (*self._asked(ask), *self._kept(ask, live), *passes)
            self.features[ask.question] = [each for each in found if each.type.kind in _PLAIN][:MOST_FEATURES]
        return {question: [each.operand for each in found] for question, found in self.features.items()}

    def wording_of(self, question: int) -> str:
        prompt = self._prompts.get(self._program.questions[question].span, ())
        return "".join(part if isinstance(part, str) else f"{{{part.span.text}}}" for part in prompt)

    def _asked(self, ask: ir.Ask) -> Iterator[Feature]:
        prompt = self._prompts.get(self._program.questions[ask.question].span, ())
        for term, operand in zip((part for part in prompt if not isinstance(part, str)), ask.prompt, strict=False):
            if not (isinstance(term, model.Read) or (isinstance(term, model.Held) and not term.key)):
                yield Feature(term.span.text, term.type, operand, is_asked=not isinstance(term, model.Held))

    def _kept(self, ask: ir.Ask, live: set[int]) -> Iterator[Feature]:
        for holding in self._program.holdings:
            if not (holding.is_pile or holding.is_list or holding.keys) and holding.first in live:
                yield from self._of_counter(holding, ask.seat)
        for named in self._program.names:
            if named.place in live:
                yield Feature(spaced(named.name), named.type, ir.Load(named.place))

    def _of_counter(self, holding: Holding, seat: Operand) -> Iterator[Feature]:
        name, owners = spaced(holding.name), len(holding.cells)
        if holding.holder is Holder.TABLE:
            yield Feature(name, holding.type, ir.Load(holding.first))
        elif holding.holder is not Holder.CARD:
            yield Feature(
                f"your {name}", holding.type, cell(holding.first, op("mod", seat, owners)), is_background=True
            )
            if owners == 2:
                yield Feature(
                    f"their {name}",
                    holding.type,
                    cell(holding.first, op("mod", op("+", seat, 1), 2)),
                    is_background=True,
                )
