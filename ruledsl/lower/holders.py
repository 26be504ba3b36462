"""For `Study.CARDS`: marks who has held each card, and counts the marks once the winners are known."""

from ruledsl.ir import instructions as ir
from ruledsl.ir.counts import Holders, Share
from ruledsl.ir.instructions import Operand
from ruledsl.ir.program import Pile, Program
from ruledsl.lower.builder import op
from ruledsl.lower.context import Context
from ruledsl.types import Visibility


def lay_out(context: Context) -> None:
    program = context.program
    names = [program.designs[design].name for design in program.card_designs]
    on_the_table = {name for name, home in zip(names, _homes(program), strict=True) if not _is_owned(home)}
    if different := tuple(dict.fromkeys(names)):
        first, marks = (
            context.study_row(len(Share) * len(different)),
            context.study_row(_table_marks(program) + len(names)),
        )
        program.holders = Holders(different, tuple(name not in on_the_table for name in different), first, marks)


def _homes(program: Program) -> list[Pile]:
    return [program.piles[home] for home in program.card_homes]


def _is_owned(pile: Pile) -> bool:
    return max(pile.owner, pile.team) >= 0


def _table_marks(program: Program) -> int:
    return (program.seats + program.teams) * len(program.card_homes)


def _marks_of(program: Program, pile: Pile) -> int:
    owner = pile.owner if pile.owner >= 0 else program.seats + pile.team
    return owner * len(program.card_homes) if _is_owned(pile) else _table_marks(program)


def _is_undrawn(home: Pile) -> bool:
    """A card that starts in a player's own face-down deck is held only once it has been drawn."""
    return _is_owned(home) and home.visibility is Visibility.NOBODY


def note_move(context: Context, cards: Operand, is_list: bool, pile: Operand) -> None:
    """Cards are about to move."""
    program = context.program
    if not (holders := program.holders):
        return
    with context.free_of_charge():
        if is_list:
            with context.through(cards) as card:
                note_move(context, card, False, pile)
            return
        starts = tuple(_marks_of(program, each) for each in program.piles)
        for place in (pile, ir.PlaceOf(cards)) if any(map(_is_undrawn, _homes(program))) else (pile,):
            context.store(op("+", holders.marks, op("+", context.lookup(starts, place), cards)), 1)


def count(context: Context) -> None:
    program = context.program
    if not (holders := program.holders):
        return
    homes, cards, numbers = _homes(program), len(program.card_homes), {n: i for i, n in enumerate(holders.names)}
    names = tuple(numbers[program.designs[design].name] for design in program.card_designs)
    are_copies = tuple(int(_is_owned(home) == holders.are_starters[n]) for n, home in zip(names, homes, strict=True))
    first_marks = tuple(_table_marks(program) if _is_undrawn(home) else _marks_of(program, home) for home in homes)
    last_holders = context.study_row(len(holders.names))

    def mark(start: Operand, card: Operand) -> Operand:
        return op("+", holders.marks, op("+", start, card))

    with context.counting(0, cards) as card:
        context.store(mark(context.lookup(first_marks, card), card), 1)
    with context.counting(0, program.seats) as seat:
        has_won = context.variable(0)
        with context.through(program.winners) as winner:
            context.increase(has_won, op("==", winner, seat))
        owners = [seat, *([op("+", program.seats, op("mod", seat, program.teams))] if program.teams else [])]
        with context.counting(0, cards) as card:
            own, *teams = (ir.Load(mark(op("*", owner, cards), card)) for owner in owners)
            with context.when(op("or", own, teams[0] if teams else 0)):
                name = context.pin(context.lookup(names, card))
                is_new = context.pin(op("<=", ir.Load(op("+", last_holders, name)), seat))
                context.store(op("+", last_holders, name), op("+", seat, 1))
                is_copy = context.lookup(are_copies, card)
                for share, amount in (
                    (Share.HOLDERS, is_new),
                    (Share.WINNING_HOLDERS, op("and", is_new, ir.Load(has_won))),
                    (Share.COPIES, is_copy),
                    (Share.WINNING_COPIES, op("and", is_copy, ir.Load(has_won))),
                ):
                    context.increase(op("+", holders.first, op("+", share * len(holders.names), name)), amount)
