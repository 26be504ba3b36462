"""Checks the `measure` lines."""

from ruledsl.check import model, values
from ruledsl.check.kinds import Verb
from ruledsl.check.scope import Scope, World, shown
from ruledsl.codes import Code
from ruledsl.syntax import tree
from ruledsl.types import Kind


def measures(world: World) -> tuple[model.Routine, ...]:
    """A later line with the same label takes an earlier one's place, so a house rule can change one."""
    return tuple({node.label.text: _measure(world, node) for node in world.book.all(tree.Measure)}.values())


def _measure(world: World, node: tree.Measure) -> model.Routine:
    routine = model.Routine(node.label.text, node.span, acts=False)
    scope = Scope(world, routine, only_computes="A measure", after_the_end=True)
    value = values.value(scope, node.value)
    if value.type.kind not in (Kind.NUMBER, Kind.YES_NO, Kind.UNKNOWN):
        message = f"A measure is a number or a yes or no, but {shown(value)} is {value.type}."
        scope.error(value.span, message, scope.conversion_hint(value, Kind.NUMBER), code=Code.WRONG_TYPE)
    routine.body, routine.result = (model.Act(node.span, Verb.GIVE, (value,)),), value.type
    return routine
