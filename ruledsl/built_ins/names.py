"""The built-in names. A game's own declarations hide all but `player`, `players` and `empty`."""

from collections.abc import Callable

from attrs import frozen

from ruledsl import types
from ruledsl.check import model
from ruledsl.check.kinds import Name
from ruledsl.check.signatures import NameSignature
from ruledsl.ir import instructions as ir
from ruledsl.ir.instructions import Operand
from ruledsl.ir.program import Slot
from ruledsl.lower.builder import op
from ruledsl.lower.context import Context, Lowering
from ruledsl.phrasing.voice import Phrase, Voice, named

_PLAYERS = types.list_of(types.PLAYER)


@frozen
class Entry:
    signature: NameSignature
    lower: Lowering
    say: Callable[[Voice], Phrase]


def _in(slot: int) -> Lowering:
    return lambda _context, _use: ir.Load(slot)


def _everyone(context: Context, _use: model.BuiltIn) -> Operand:
    return context.constant_list(tuple(range(context.seats)))


def _those_playing(context: Context, use: model.BuiltIn) -> Operand:
    return context.program.playing if context.rules.eliminates and not context.before_play else _everyone(context, use)


NAMES = {
    Name.PLAYER: Entry(NameSignature(types.PLAYER), _in(Slot.PLAYER), lambda voice: voice.player),
    Name.PLAYERS: Entry(NameSignature(_PLAYERS), _those_playing, lambda _: named("players")),
    Name.EMPTY: Entry(
        NameSignature(types.EMPTY), lambda context, _: context.constant_list(()), lambda _: Phrase("nothing")
    ),
    Name.EVERYONE: Entry(NameSignature(_PLAYERS), _everyone, lambda _: Phrase("the players, in or out,", plural=True)),
    Name.TEAMS: Entry(
        NameSignature(types.list_of(types.NUMBER)),
        lambda context, _: context.constant_list(tuple(range(1, context.program.teams + 1))),
        lambda _: named("teams"),
    ),
    Name.DEALER: Entry(NameSignature(types.PLAYER), _in(Slot.DEALER), lambda _: named("dealer")),
    Name.ROUND: Entry(NameSignature(types.NUMBER), _in(Slot.ROUND), lambda _: Phrase("the round number")),
    Name.TURNS: Entry(
        NameSignature(types.NUMBER),
        lambda context, _: op("-", ir.Load(Slot.TURNS), context.turns_in_earlier_rounds),
        lambda _: Phrase("the number of turns taken"),
    ),
    Name.FINISHED: Entry(
        NameSignature(types.YES_NO, only_after_the_end=True), _in(Slot.FINISHED), lambda _: Phrase('"finished"')
    ),
    Name.WINNERS: Entry(
        NameSignature(_PLAYERS, only_after_the_end=True),
        lambda context, _: context.program.winners,
        lambda _: named("winners"),
    ),
}
