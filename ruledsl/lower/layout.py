"""Gives every pile, counter and card its place in the state."""

from collections.abc import Sequence
from string import ascii_uppercase

from attrs import evolve

from ruledsl import limits
from ruledsl.check import model
from ruledsl.check.kinds import Field, Op
from ruledsl.english import singular, spaced
from ruledsl.ir.program import Holding, Pile, Study
from ruledsl.knowledge import sight
from ruledsl.lower import deck
from ruledsl.lower.context import Context
from ruledsl.lower.settling import known, refusal
from ruledsl.types import BLANK, Holder, Kind, Visibility


def lay_out(context: Context) -> dict[model.Holding, list[int]]:
    """Returns the piles of each declaration."""
    program, rules = context.program, context.rules
    # Piles must be the first lists, and working out how many there are may use others.
    context.keys = {holding.keys: _keys(context, holding.keys) for holding in rules.holdings if holding.keys}
    members = {holding: _members(context, holding) for holding in rules.holdings if holding.is_pile}
    program.lists.clear()
    context.constants.clear()
    piles = {holding: _piles(context, holding, own) for holding, own in members.items()}
    program.piles.append(Pile("box", -1, Visibility.NOBODY))
    program.lists += [()] * len(program.piles)
    on_cards = [holding for holding in rules.holdings if holding.holder is Holder.CARD]
    placed = {
        holding: _place(context, holding, piles.get(holding)) for holding in rules.holdings if holding not in on_cards
    }
    program.eliminated, program.scores = context.row(context.seats), context.row(context.seats)
    program.turns_taken = context.row(context.seats) if Field.TURNS_TAKEN in rules.read else 0
    program.playing, program.winners = context.new_list(contents=tuple(range(context.seats))), context.new_list()
    program.dice = [(die.name, die.faces) for die in rules.dice]
    deck.place_cards(context, piles)
    program.facing = context.row(len(program.card_homes)) if rules.turns_cards else 0
    program.unseen = context.row(len(program.card_homes)) if Study.SIGHTINGS in context.studies else 0
    placed |= {holding: _place(context, holding, None) for holding in on_cards}
    program.holdings += map(placed.__getitem__, rules.holdings)
    for holding, own in piles.items():
        order = _order(context, holding.sorted_by) if holding.sorted_by else ()
        for pile in map(program.piles.__getitem__, own):
            pile.order, pile.keeps_places = order, pile.is_laid_out or bool(on_cards)
    return piles


def _sights(context: Context, holding: model.Holding) -> tuple[int, ...]:
    program = context.program
    owners = {
        Holder.TABLE: 1,
        Holder.PLAYER: program.seats,
        Holder.TEAM: program.teams,
        Holder.CARD: len(program.card_homes),
    }[holding.holder]
    return tuple(sight.declared(holding.visibility, owner, program.seats, program.teams) for owner in range(owners))


def _place(context: Context, holding: model.Holding, piles: list[int] | None) -> Holding:
    h, sights = holding, _sights(context, holding)
    keys = context.keys[holding.keys] if holding.keys and not piles else ()
    cells = len(sights) * (len(keys) or 1)
    if piles and holding.type.kind is Kind.LIST:
        size = len(piles) // cells
        first = min(context.new_list(contents=tuple(piles[n * size : (n + 1) * size])) for n in range(cells))
    elif piles or holding.type.kind is Kind.LIST:
        first = min(piles or [context.storage(holding.type) for _ in range(cells)])
    else:
        first = context.row(cells, holding.type)
    context.places[holding] = first
    placed = Holding(h.name, h.type, h.holder, h.is_pile, h.visibility, h.quiet, h.across, first, h.kept, sights, keys)
    start = _number(context, h.initial) if h.initial and h.holder is Holder.CARD else 0
    return evolve(placed, key_type=h.keys.type.leaf if h.keys else None, start=start)


def _number(context: Context, term: model.Term) -> int:
    return known(context, term, BLANK, limits.NUMBER, "")


def _keys(context: Context, term: model.Term) -> tuple[int, ...]:
    keys: Sequence[int] = range(context.seats)
    if isinstance(term, model.Operation):
        keys = [_number(context, operand) for operand in term.operands]
        keys = range(keys[0], keys[1] + 1) if term.op is Op.RANGE else list(dict.fromkeys(keys))
    if not 1 <= len(keys) <= limits.KEYS:
        raise refusal(term.span, f"There can be from 1 to {limits.KEYS:,} keys, but this makes {len(keys):,}.")
    return tuple(keys)


def _members(context: Context, holding: model.Holding) -> list[tuple[str, str]]:
    """For each pile of a group, what players call it and what the rules put after its name."""
    if holding.keys:
        vocabulary, type, keys = context.program.vocabulary, holding.keys.type.leaf, context.keys[holding.keys]
        if type.kind is Kind.PLAYER:
            return [(f"for seat {seat + 1}", f"[seat({seat + 1})]") for seat in keys]
        return [(vocabulary.spoken(type, key), f"[{vocabulary.written(type, key)}]") for key in keys]
    if not holding.count:
        return [("", "")]
    count = known(context, holding.count, 1, limits.PILES, "piles")
    # Letters keep a pile's name apart from the number by which it is chosen.
    names = [""] if count == 1 else ascii_uppercase[:count] if count <= 26 else map(str, range(1, count + 1))
    return [(name, f"[{place}]") for place, name in enumerate(names, 1)]


def _piles(context: Context, holding: model.Holding, members: list[tuple[str, str]]) -> list[int]:
    piles, name, is_group = context.program.piles, spaced(holding.name), holding.type.kind is Kind.LIST
    first, name = len(piles), singular(name) if is_group else name
    is_by_word = holding.keys is not None and holding.keys.type.leaf.kind is Kind.WORD
    for owner, seeing in enumerate(_sights(context, holding)):
        piles += [
            Pile(
                f"{member} {name}" if is_by_word else name,
                owner if holding.per_player else -1,
                holding.visibility,
                "" if is_by_word else member,
                holding.name + written,
                team=owner if holding.holder is Holder.TEAM else -1,
                sight=seeing,
                is_laid_out=holding.is_laid_out,
                across=0 if is_group else holding.across,
            )
            for member, written in members
        ]
        if len(piles) > limits.PILES:
            raise refusal(holding.span, f"This makes more than {limits.PILES:,} piles, the most a game may have.")
    return list(range(first, len(piles)))


def _order(context: Context, sorting: model.Sorting) -> tuple[int, ...]:
    def key(design: int) -> list[int]:
        with context.binding(sorting.item, design):
            return [_number(context, term) for term in sorting.keys]

    designs = range(len(context.program.designs))
    return tuple(sorted(designs, key=sorted(designs, key=key).__getitem__))
