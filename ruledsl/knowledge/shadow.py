"""What each instruction means for the ledger, as a line of Python that runs just before the instruction's own."""

from collections.abc import Callable
from typing import assert_never

from attrs import frozen

from ruledsl.ir import instructions as ir
from ruledsl.ir.instructions import Label, Operand
from ruledsl.knowledge import cards, flow, tags
from ruledsl.knowledge.ledger import Plan
from ruledsl.knowledge.regions import first_of
from ruledsl.types import Kind, Visibility

_OPEN = str(tags.EVERYONE)
PREAMBLE = "ledger = memory.ledger; who, lengths, forks = ledger.who, ledger.lengths, ledger.forks"
HELPERS: dict[str, object] = {
    f"{function.__module__.rpartition('.')[2]}_{function.__name__}": function
    for function in (
        *(tags.fresh, tags.narrowed, tags.pile_of),
        *(cards.face, cards.found_again, cards.same, cards.pick),
        *(flow.item, flow.whole, flow.clear, flow.append, flow.extend, flow.remove, flow.sort),
        *(flow.hold, flow.fork, flow.meet),
    )
}


@frozen
class Shadow:
    plan: Plan
    # How the engine writes an operand's value.
    text: Callable[[Operand], str]

    def tag(self, operand: Operand) -> str:
        """The tag itself if the operand only fetches a value, and otherwise just a mask."""
        text, tag = self.text, self.tag
        if not self.plan.has_secrets:
            return _OPEN
        match operand:
            case int():
                return _OPEN
            case ir.Load():
                return self._loaded(operand)
            case ir.Binary(of_cards=True):
                return f"cards_same(ledger, {self.tagged(operand.left)}, {self.tagged(operand.right)})"
            case ir.Binary(operator="and" | "or") if (right := tag(operand.right)) != _OPEN:
                # The right side matters only if the left does not settle it.
                matters = f"{'' if operand.operator == 'and' else 'not '}{text(operand.left)}"
                return _both(tag(operand.left), f"({right} if {matters} else {_OPEN})")
            case ir.Binary():
                return _both(tag(operand.left), tag(operand.right))
            case ir.Size():
                is_open = self._is_open_list(operand.items)
                return _both(_OPEN if is_open else f"lengths[{text(operand.items)}]", tag(operand.items))
            case ir.Item():
                where = _both(tag(operand.items), tag(operand.index))
                if self._is_open_list(operand.items):
                    return _derived(where)
                return f"flow_item(ledger, {text(operand.items)}, {text(operand.index)}, {where})"
            case ir.Lookup():
                return f"cards_face(ledger, {self.tagged(operand.index)})" if operand.of_card else tag(operand.index)
            case ir.PlaceOf():
                return f"tags_pile_of({tag(operand.card)})"
        assert_never(operand)

    def tagged(self, operand: Operand) -> str:
        return f"{self.text(operand)}, {self.kept(operand)}"

    def kept(self, operand: Operand) -> str:
        """The tag of a value that is about to be stored. One that was worked out is a new value."""
        tag = self.tag(operand)
        return tag if isinstance(operand, ir.Load | ir.Item) else _derived(tag)

    def _loaded(self, load: ir.Load) -> str:
        first, where = first_of(load.slot), self.tag(load.slot)
        tag = _OPEN if self._is_open_slot(first) else f"who[{self.text(load.slot)}]"
        if first in self.plan.card_slots:
            tag = f"cards_found_again(ledger, {self.text(load)}, {tag})"
        return tag if where == _OPEN else f"tags_narrowed({tag}, {where})"

    def _is_open_slot(self, slot: int | None) -> bool:
        if counter := self.plan.counter_slots.get(-1 if slot is None else slot):
            return counter[0].visibility is Visibility.EVERYONE and counter[0].type.kind is not Kind.CARD
        return slot in self.plan.open_slots

    def _is_open_list(self, items: Operand) -> bool:
        """A pile's size is public, and anyone can point at one of its cards."""
        first = first_of(items)
        return first is not None and (first < len(self.plan.sights) or first in self.plan.open_lists)

    def before(self, step: ir.Store | ir.ListChange | ir.Pick) -> str:
        text, tag = self.text, self.tag
        if not self.plan.has_secrets:
            return ""
        if isinstance(step, ir.ListChange) and self._is_open_list(step.items):
            return ""
        match step:
            case ir.Store() if self._is_open_slot(first_of(step.slot)):
                return ""
            case ir.Store() if first_of(step.slot) in self.plan.counter_slots:
                return f"flow_hold(ledger, {text(step.slot)}, {tag(step.slot)}, {self.tagged(step.value)})"
            case ir.Store():
                return f"who[{text(step.slot)}] = {self.kept(step.value)}"
            case ir.Clear():
                return f"flow_clear(ledger, {text(step.items)}, {tag(step.items)})"
            case ir.Append():
                return f"flow_append(ledger, {text(step.items)}, {self.kept(step.value)})"
            case ir.Extend():
                both = ", ".join(f"{text(each)}, {tag(each)}" for each in (step.items, step.source))
                return f"flow_extend(ledger, {both})"
            case ir.Remove():
                return f"flow_remove(ledger, {text(step.items)}, {tag(step.items)}, {self.tagged(step.value)})"
            case ir.Sort():
                return f"flow_sort(ledger, {text(step.items)}, {text(step.keys)})"
            case ir.Pick() if step.of_cards:
                return f"who[{text(step.slot)}] = cards_pick(ledger, {text(step.items)}, {tag(step.items)})"
            case ir.Pick():
                seen = _both(f"flow_whole(ledger, {text(step.items)})", tag(step.items))
                return f"who[{text(step.slot)}] = {_derived(str(tags.NOBODY) if step.unseen else seen)}"
        assert_never(step)

    def knowers(self, look: ir.Look) -> str:
        return _both(f"flow_whole(ledger, {self.text(look.value)})" if look.is_list else _OPEN, self.tag(look.value))

    def entering(self, label: Label) -> str:
        return f"if {label} in forks: flow_meet(ledger, {label})" if self._may_fork(label) else ""

    def branching(self, label: Label, branch: ir.Branch) -> str:
        tag = self.tag(branch.condition)
        is_sure = tag == _OPEN or not self._may_fork(label)
        return "" if is_sure else f"if (following := {tag}) != {_OPEN}: flow_fork(ledger, {label}, following)"

    def _may_fork(self, label: Label) -> bool:
        """The main program only deals out turns and ends the game, in full view."""
        return self.plan.has_secrets and self.plan.program.blocks[label].routine != 0


def _derived(mask: str) -> str:
    """`tags.derived`, with no call for what everyone knows, which is nearly everything."""
    return _OPEN if mask == _OPEN else f"({_OPEN} if (mask := {mask}) == {_OPEN} else tags_fresh(mask))"


def _both(one: str, other: str) -> str:
    return one if other in (_OPEN, one) else other if one == _OPEN else f"({one} & {other})"
