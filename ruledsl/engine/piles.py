"""Moves cards from pile to pile."""

from collections.abc import Iterator, Sequence

from ruledsl.engine.memory import Memory
from ruledsl.ir.program import Program
from ruledsl.knowledge import cards, flow, hearing
from ruledsl.knowledge.events import Moved
from ruledsl.knowledge.tags import EVERYONE, Tag


def move(memory: Memory, card: int, target: int, under: bool) -> None:
    source = memory.lists[memory.places[card]]
    if source[-1] == card:
        source.pop()
    else:
        source.remove(card)
    if under:
        memory.lists[target].insert(0, card)
    else:
        memory.lists[target].append(card)
    memory.places[card] = target


def move_all(memory: Memory, number: int, target: int, under: bool) -> None:
    for card in memory.lists[number]:
        move(memory, card, target, under)


def move_watched(
    memory: Memory, moved: Sequence[int], tags: Sequence[Tag], target: int, under: bool, statement: int | None
) -> Moved:
    """Different cards, all from one pile."""
    ledger, beneath = memory.knowledge, memory.lists[target]
    covered = beneath[-1] if beneath and not under and ledger.plan.shows_top[target] else -1
    transit = cards.lift(ledger, moved, tags, target, one_by_one=not under and statement is not None)
    for card in moved:
        move(memory, card, target, under)
    cards.land(ledger, transit)
    return hearing.move(ledger, transit, statement, under, covered)


def move_all_watched(memory: Memory, number: int, target: int, under: bool, statement: int | None) -> Iterator[Moved]:
    """Those that follow each other out of one pile go together, since seeing them all go says more than each alone."""
    ledger, listed, start = memory.knowledge, memory.lists[number], 0
    flow.disclose(ledger, [ledger.lengths[number]], EVERYONE if listed else ledger.following)
    while start < len(listed):
        run = {listed[start]: flow.item(ledger, number, start, EVERYONE)}
        for index in range(start + 1, len(listed)):
            if listed[index] in run or memory.places[listed[index]] != memory.places[listed[start]]:
                break
            run[listed[index]] = flow.item(ledger, number, index, EVERYONE)
        yield move_watched(memory, list(run), list(run.values()), target, under, statement)
        start += len(run)


def shuffle(memory: Memory, pile: int, order: Sequence[int]) -> None:
    held = memory.lists[pile]
    if memory.ledger:
        cards.before_mixing(memory.ledger, {pile})
    held[:] = [held[position] for position in order]
    if memory.ledger:
        cards.after_mixing(memory.ledger, {pile})


def gather(program: Program, memory: Memory, table: int) -> None:
    kept, homes = program.tables[table], program.card_homes
    if memory.ledger:
        mixed = {pile for pile, is_kept in enumerate(kept) if not is_kept} | set(homes)
        cards.before_mixing(memory.ledger, mixed)
    for card, home in enumerate(homes):
        if not kept[memory.places[card]]:
            move(memory, card, home, under=False)
    if memory.ledger:
        cards.after_mixing(memory.ledger, mixed)


def place(memory: Memory, card: int, target: int, under: bool) -> None:
    """For setting a scene: the card is put there, as new, by nobody."""
    program = memory.knowledge.plan.program
    move_watched(memory, [card], [EVERYONE], target, under, statement=None)
    if program.facing:
        memory.slots[program.facing + card] = 0
    for holding in program.card_counters:
        memory.slots[holding.first + card] = holding.start


def exchange(program: Program, memory: Memory, one: int, other: int) -> None:
    """Make two cards trade places everywhere, as if each had been the other all along. No choice may be open."""
    swap, ledger = {one: other, other: one}, memory.knowledge
    for index in {memory.places[one], memory.places[other], *program.card_lists}:
        memory.lists[index][:] = [swap.get(card, card) for card in memory.lists[index]]
    for slot in program.card_slots:
        memory.slots[slot] = swap.get(memory.slots[slot], memory.slots[slot])
    for table in (memory.places, ledger.known, ledger.placed):
        table[one], table[other] = table[other], table[one]
    for first in program.card_rows:
        memory.slots[first + one], memory.slots[first + other] = memory.slots[first + other], memory.slots[first + one]
