"""Keeps the tags of values as they are worked out, copied and stored. Each of these runs just before its instruction.

`where` is who knows which slot, list or item is meant, as it may be a secret player's.
"""

from collections.abc import Iterable, Sequence
from itertools import chain, repeat

from ruledsl.ir.instructions import Label
from ruledsl.ir.program import Holding, Slot
from ruledsl.knowledge import cards, sight
from ruledsl.knowledge.ledger import Counter, Ledger
from ruledsl.knowledge.tags import EVERYONE, Secret, Tag, Telling, as_secret, derived, fresh, in_all, narrowed
from ruledsl.types import Kind


def item(ledger: Ledger, number: int, index: int, where: int) -> Tag:
    if not (marks := ledger.marks.get(number)):
        return EVERYONE if where == EVERYONE else fresh(where)
    tag = marks[index]
    if isinstance(tag, Secret) and tag.face:
        tag = cards.found_again(ledger, ledger.lists[number][index], tag)
    return tag if where == EVERYONE else narrowed(tag, where)


def items(ledger: Ledger, number: int, where: int) -> list[Tag]:
    if where == EVERYONE and not ledger.marks.get(number):
        return [EVERYONE] * len(ledger.lists[number])
    return [item(ledger, number, index, where) for index in range(len(ledger.lists[number]))]


def whole(ledger: Ledger, number: int) -> int:
    """Who knows all of a list."""
    return ledger.lengths[number] & in_all(ledger.marks.get(number, ()))


# Lists


def clear(ledger: Ledger, number: int, where: int) -> None:
    if counter := ledger.plan.counter_lists.get(number):
        _hold_list(ledger, counter, (), (), where)
    else:
        ledger.marks.pop(number, None)
        ledger.lengths[number] = EVERYONE


def append(ledger: Ledger, number: int, tag: Tag) -> None:
    tag = narrowed(tag, ledger.lengths[number])
    if number in ledger.marks or tag != EVERYONE or isinstance(tag, Secret):
        ledger.marks[number] = marks = ledger.tags_of(number)
        marks.append(tag)


def extend(ledger: Ledger, number: int, where: int, source: int, whence: int) -> None:
    length, lists = ledger.lengths[number], ledger.lists
    if counter := ledger.plan.counter_lists.get(number):
        added = _all_narrowed(ledger, source, whence)
        _hold_list(ledger, counter, lists[source], added, where, ledger.tags_of(number))
        return
    if source in ledger.marks or number in ledger.marks or length & whence != EVERYONE:
        ledger.marks[number] = ledger.tags_of(number) + _all_narrowed(ledger, source, length & whence)
    is_copy = length == EVERYONE and not lists[number]
    theirs = narrowed(ledger.lengths[source], whence)
    ledger.lengths[number] = theirs if is_copy else derived(length & theirs)


def remove(ledger: Ledger, number: int, where: int, value: int, tag: Tag) -> None:
    items, followed = ledger.lists[number][:], whole(ledger, number) & tag
    tags = _all_narrowed(ledger, number, followed)
    if value in items:
        del tags[items.index(value)], items[items.index(value)]
    if counter := ledger.plan.counter_lists.get(number):
        _hold_list(ledger, counter, items, tags, where)
    else:
        ledger.marks[number], ledger.lengths[number] = tags, narrowed(ledger.lengths[number], followed)


def sort(ledger: Ledger, number: int, keys: int) -> None:
    tags, followed, by = ledger.tags_of(number), whole(ledger, keys), ledger.lists[keys]
    if number in ledger.marks or followed != EVERYONE:
        ledger.marks[number] = [narrowed(tags[n], followed) for n in sorted(range(len(tags)), key=by.__getitem__)]


def _all_narrowed(ledger: Ledger, number: int, mask: int) -> list[Tag]:
    tags = ledger.tags_of(number)
    return tags[:] if mask == EVERYONE else list(map(narrowed, tags, repeat(mask)))


def _narrow_list(ledger: Ledger, number: int, mask: int) -> None:
    ledger.marks[number] = _all_narrowed(ledger, number, mask)
    ledger.lengths[number] = narrowed(ledger.lengths[number], mask)


# Counters are known to those who see them, whatever was put in them. Only a card keeps its own secrets there.


def hold(ledger: Ledger, slot: int, where: int, value: int, tag: Tag) -> None:
    holding, owner = ledger.plan.counter_slots[slot]
    _cover(ledger, [holding], where)
    ledger.who[slot] = _held(ledger, holding, sight.of_counter(holding, owner), value, tag)


def _hold_list(
    ledger: Ledger, counter: Counter, values: Sequence[int], tags: Sequence[Tag], where: int, old: Sequence[Tag] = ()
) -> None:
    (holding, owner), number = counter, counter[0].first + counter[1]
    seeing = sight.of_counter(holding, owner)
    if ledger.lengths[number] != seeing or where != EVERYONE:
        old = [narrowed(tag, seeing) for tag in old]
    _cover(ledger, [holding], where)
    new = [_held(ledger, holding, seeing, value, tag) for value, tag in zip(values, tags, strict=True)]
    ledger.lengths[number], ledger.marks[number] = derived(seeing), [*old, *new]
    if seeing == EVERYONE and holding.item.kind is not Kind.CARD:
        del ledger.marks[number]


def _held(ledger: Ledger, holding: Holding, seeing: int, value: int, tag: Tag) -> Tag:
    if holding.item.kind is not Kind.CARD or value < 0:
        return derived(seeing)
    pointed = as_secret(cards.pointed_out(ledger, value, tag, seeing))
    return narrowed(pointed.but(pointed, present=EVERYONE), seeing)


def _cover(ledger: Ledger, holdings: Iterable[Holding], following: int) -> None:
    """Those who are not following cannot tell whether these counters have changed since they were shown."""
    for holding in holdings if following != EVERYONE else ():
        for cell in holding.cells:
            place, kept = holding.first + cell, following | sight.of_counter(holding, cell)
            if holding.is_list and kept != EVERYONE:
                _narrow_list(ledger, place, kept)
            elif not holding.is_list:
                ledger.who[place] = narrowed(ledger.who[place], kept)


def counters_are_public(ledger: Ledger, only_kept: bool) -> bool:
    """Whether there is no private counter, and all can point at every card that a counter holds."""
    private, slots, lists = ledger.plan.may_hide[only_kept]
    if private or not (slots or lists):
        return not private
    return in_all(chain(map(ledger.who.__getitem__, slots), (whole(ledger, number) for number in lists))) == EVERYONE


# Branches. Inside one, what is done in the open shows which way it went. It is afterwards that its traces are secret.


def fork(ledger: Ledger, branch: Label, following: int) -> None:
    region = ledger.plan.regions[branch]
    ledger.followers &= following
    ledger.doubts[branch] = ledger.doubts.get(branch, EVERYONE) & following
    for meeting in region.meetings:
        forks = ledger.forks.setdefault(meeting, {})
        forks[branch] = forks.get(branch, EVERYONE) & following
    if ledger.plan.private:
        _cover(ledger, ledger.plan.changed_under(branch), following)


def meet(ledger: Ledger, label: Label) -> None:
    plan, who = ledger.plan, ledger.who
    for branch, following in ledger.forks.pop(label).items():
        region, (slots, lists) = plan.regions[branch], plan.names_under(branch)
        for slot in slots:
            who[slot] = narrowed(who[slot], following)
        for number in lists:
            # What is added to a list is already no better known than its length.
            if number not in region.growing or ledger.lengths[number] & ~following:
                _narrow_list(ledger, number, following)
        if label == region.end:
            ledger.doubts.pop(branch, None)
            for meeting in region.meetings:
                ledger.forks.get(meeting, {}).pop(branch, None)


def rest(ledger: Ledger) -> None:
    """No rule is under way, and all know whose turn it is."""
    ledger.forks.clear()
    ledger.doubts.clear()
    ledger.who[Slot.PLAYER] = EVERYONE


def disclose(ledger: Ledger, tags: Sequence[Tag], seats: int) -> None:
    """These seats are told some values, and so know every copy of them."""
    for tag in tags:
        if seats & ~tag and isinstance(tag, Secret):
            break
    else:
        return
    told = Telling((tag, seats) for tag in tags if seats & ~tag)
    for row in (ledger.who, ledger.lengths, *ledger.marks.values()):
        row[:] = [tag if type(tag) is int else told.on(tag) for tag in row]
