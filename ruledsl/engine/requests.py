"""A choice's options, and the search for legal picks of several, which never lists more than it needs."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from itertools import islice
from operator import itemgetter

from ruledsl import limits
from ruledsl.engine.draws import Draws
from ruledsl.engine.memory import Memory
from ruledsl.engine.steps import Answer, Decide, Outcome
from ruledsl.ir.program import Program, Question
from ruledsl.knowledge import sight
from ruledsl.knowledge.tags import includes

Test = Callable[[Answer], bool]
RANDOM_TRIES = 40


def arrange(
    program: Program, memory: Memory, question: Question, seat: int, items: list[int]
) -> tuple[tuple[int, ...], tuple[bool, ...]]:
    """A choice's options and their twins. Unless several are chosen, only the first of identical options is kept."""
    if question.distinct:
        return tuple(items), (False,) * len(items)
    if question.of_cards:
        keyed = _keyed_cards(program, memory, seat, items)
    else:
        keyed = [(item, item) for item, copies in Counter(items).items() for _ in range(copies)]
    if len(dict(keyed)) == len(keyed):
        return tuple(map(itemgetter(1), keyed)), (False,) * len(keyed)
    twins = [index > 0 and key == keyed[index - 1][0] for index, (key, _) in enumerate(keyed)]
    options = tuple(item for (_, item), twin in zip(keyed, twins, strict=True) if question.several or not twin)
    return options, tuple(twins) if question.several else (False,) * len(options)


def _keyed_cards(program: Program, memory: Memory, seat: int, cards: Sequence[int]) -> list[tuple[object, int]]:
    """Each card with what tells it apart. Those in sight come first, in the order of the card tables."""
    seen, unseen = [], []
    for card in dict.fromkeys(cards):
        pile = memory.places[card] if card >= 0 else -1
        is_seen = card >= 0 and includes(sight.of_card(program.piles[pile], memory.lists[pile], card), seat)
        if is_seen and not program.piles[pile].keeps_places:
            seen.append(((program.card_designs[card], pile), card))
        else:
            unseen.append((card, card))
    return [*sorted(seen, key=itemgetter(0)), *unseen]


def by_place(question: Question, request: Decide, answer: Outcome) -> Answer:
    """An answer to a blind choice, from one that counts its options as they would be if they were seen."""
    copies = Counter(request.options)
    seen = list(copies.elements() if question.several else copies)
    wanted = Counter(seen[position] for position in set(answer) if 0 <= position < len(seen))
    places = []
    for place, option in enumerate(request.options):
        places += [place] * (wanted[option] > 0)
        wanted[option] -= 1
    return tuple(places) if len(places) == len(answer) else (-1,)


def is_well_formed(request: Decide, answer: Answer) -> bool:
    in_range = not answer or (min(answer) >= 0 and max(answer) < len(request.options))
    return in_range and request.least <= len(answer) == len(set(answer)) <= request.most


def tidy(request: Decide, answer: Outcome) -> Answer:
    """The same pick, using the first of any identical options."""
    if True not in request.twins:
        return tuple(sorted(answer))
    twins, chosen = request.twins, list[int]()
    looked_at = first = 0
    for position in sorted(answer):
        first = next((place for place in range(position, looked_at, -1) if not twins[place]), first)
        looked_at = position
        chosen.append(max(first, chosen[-1] + 1) if chosen else first)
    return tuple(chosen)


def candidates(request: Decide) -> Iterator[Answer]:
    """Every different pick of an allowed size, the smallest first."""
    twins, size = request.twins, len(request.options)
    for wanted in range(request.least, request.most + 1):
        pick: list[int] = []
        position = 0
        while True:
            if len(pick) < wanted and position + wanted - len(pick) <= size:
                pick.append(position)
                position += 1
                continue
            if len(pick) == wanted:
                yield tuple(pick)
            if not pick:
                break
            # Having passed over an option, pass over its twins too.
            position = pick.pop() + 1
            while position < size and twins[position]:
                position += 1


def first_answers(request: Decide, allows: Test) -> list[Answer] | None:
    """Up to two legal answers, which is enough to tell whether it is a choice; None if the search gave up."""
    found: list[Answer] = [()] if request.may_pass else []
    for tried, pick in enumerate(candidates(request)):
        if tried == limits.PICKS_TRIED_AT_FIRST:
            return None
        if pick not in found and allows(pick):
            found.append(pick)
            if len(found) == 2:
                break
    return found


def first_legal(request: Decide, allows: Test) -> Answer | None:
    return next(filter(allows, islice(candidates(request), limits.PICKS_TRIED_AT_MOST)), None)


def sample_one(request: Decide, draws: Draws) -> Answer:
    position = draws.below(len(request.options) + request.may_pass)
    return (position,) if position < len(request.options) else ()


def sample_several(request: Decide, draws: Draws, allows: Test) -> Answer | None:
    """Pass as if that were one more card; else try random picks of random sizes; else take the first legal one."""
    size = len(request.options)

    def attempt(draws: Draws) -> Answer | None:
        count = request.least + draws.below(request.most - request.least + 1)
        return pick if allows(pick := tidy(request, draws.subset(size, count))) else None

    if request.may_pass and draws.below(size + 1) == size:
        return ()
    if (found := draws.first_found(RANDOM_TRIES if request.least <= request.most else 0, attempt)) is None:
        found = first_legal(request, allows)
    return () if found is None and request.may_pass else found
