"""Works out which dice are kept before the others are rolled again, as in `set dice to dice - again + faces`.

The game is the same. But while it waits for the roll, it no longer matters which dice were picked up, so exact odds
and best play have a tenth as many positions to roll from.
"""

from ruledsl.check import model
from ruledsl.check.kinds import Function, Name, Op, Verb
from ruledsl.lower import values
from ruledsl.lower.context import Context
from ruledsl.types import Kind


def work_out_early(context: Context, roll: model.Statement, following: model.Statement) -> None:
    match roll, following:
        case (
            model.Act(verb=Verb.ROLL, operands=(_, _, model.Read(variable=faces))),
            model.Act(verb=Verb.SET, operands=(_, term)),
        ) if (kept := _first_difference(term)) and all(_is_settled(part, faces) for part in model.walk(kept)):
            context.worked_out_early[kept] = values.value(context, kept)


def _first_difference(term: model.Term) -> model.Term | None:
    match term:
        case model.BuiltIn(name=Function.SORTED, operands=(model.Query(source=inner),)):
            return _first_difference(inner)
        case model.Operation(op=Op.JOINED):
            return next(filter(None, map(_first_difference, term.operands)), None)
        case model.Operation(op=Op.WITHOUT) if term.type.leaf.kind is not Kind.CARD:
            return term
    return None


def _is_settled(part: object, faces: model.Variable) -> bool:
    match part:
        case model.Read():
            return part.variable is not faces
        case model.Held() | model.Operation(op=Op.WITHOUT) | model.BuiltIn(name=Name.PLAYER):
            return True
    return False
