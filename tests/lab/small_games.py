"""Games that are small enough to search in full, made from a seed, and a search that knows only what a player sees."""

import random
from collections import Counter, defaultdict
from itertools import combinations, permutations, product

from support import game_from

from ruledsl.diagnostics import IllegalMove
from ruledsl.views import Move

PRELUDE = """
die d3: 1, 3, 3
table has deck: pile, face down
table has heap: pile, top showing
table has row: pile, face up
table has pot = 1
table has items = (2, 1, 2)
each player has hand: pile, {hands}
each player has points = 0
cards in deck:
    | copies | rank | colour |
    | 2      | 1    | red    |
    | 1      | 2, 3 | blue   |
setup:
    shuffle deck
    deal 1 from deck to {dealt}
rule bonus(n):
    player chooses side from (0, n)
    add side to pot
    add n - side to player.points
strategy keen:
    rate card: card.rank
    rate kept: sum(kept) - 2
    rate side: side + player.hand.size
    rate dare: 3 - pot
rule unused:
    player chooses card from row
    player chooses some kept from items
    player may dare: do nothing
measure "Pot": pot
measure "Empty-handed": player.hand is empty
"""
OPEN = (
    "roll d3 as face#\nadd face# to pot",
    "roll 2 d3 as faces#\nadd max(faces#) - min(faces#) to player.points",
    "roll 2 d3 as faces#\nadd faces#[1] - pot mod 2 to player.points",
    "roll d3 as face#\nset items to first(items + face#, 3) - pot",
    "player may dare:\n    roll d3 as face#\n    add 2 * face# - 3 - pot mod 2 to player.points",
    "player may dare:\n    if any(deck): move deck.top to player.hand",
    "player may dare:\n    if any(deck): move deck.bottom to heap\notherwise: add 1 to pot",
    "player may choose card from row: move card to player.hand",
    "player may choose card from player.hand:\n    move card to heap\n    add card.rank to player.points",
    "player may choose card from player.hand + row: move card under deck",
    "player may choose 1 to 2 kept from items such that sum(kept) <= pot + 1:\n"
    "    remove kept from items\n    add kept.size to player.points",
    "if any(deck): move deck.top to row",
    "if any(heap): move heap.top to player.hand",
    "if any(heap) and heap.top.colour is red: add 2 to player.points",
    "if any(row): move random(row) to heap",
    "if pot is 2 and any(heap):\n    move heap to deck\n    shuffle deck",
    "bonus(2)",
    "add pot mod 3 to player.points",
    "if pot > 3: next turn goes to player",
)
SECRET = (
    "if any(deck) and deck.top.rank > 1: add 1 to player.points",
    "if any(player.left.hand): move random(player.left.hand) to player.hand",
    "together for each# in players:\n    each# chooses bid# from 1 to 2\n    add bid# * each#.seat to pot",
    'race racer# from players to "Go", fair if racer#.points < 2: add 1 to racer#.points',
    "player may choose some cards# from player.hand: move cards# to heap",
)
SCORES = (
    "score player.points, highest wins",
    "score player.points + sum(player.hand by rank), highest wins if pot mod 2 is 1",
    "score player.points - 2 * count(player.hand where colour is red), lowest wins if player.points > 0",
    "score (player.points + sum(player.hand by rank) + pot) mod 4, highest wins if player.hand.size < 2",
)


def small_game(seed, has_secrets=False):
    pick = random.Random(seed)
    steps = pick.sample(OPEN, 3) + pick.sample(SECRET, 1) * has_secrets
    pick.shuffle(steps)
    turn = "\n".join(step.replace("#", str(n)) for n, step in enumerate(steps)).replace("\n", "\n    ")
    hands, dealt = "owner sees" if has_secrets else "face up", pick.choice(("row", "each hand", "(row, heap)"))
    parts = (f"players {pick.choice((1, 2, 2))}", f"turn:\n    {turn}", "end when turns is 2", pick.choice(SCORES))
    return game_from("\n".join((PRELUDE.format(hands=hands, dealt=dealt), *parts)))


def searched(game, worth):
    """What seat 1 can expect of `worth(result)`, if it wants the most and seat 2 the least.

    Games that have looked the same all along are searched together, and must be answered alike.
    """

    def value(games):
        first = games[0][1]
        if first.result:
            return sum(chance * worth(state.result) for chance, state in games)
        if first.pause:
            return onward([(chance * share, after) for chance, state in games for share, after in _chances(state)])
        seat = first.waiting[0]
        tried = ([(chance, _answered(state, seat, labels)) for chance, state in games] for labels in _answers(first))
        return (max if seat == 1 else min)(onward(after) for after in tried if after[0][1])

    def onward(games):
        by_look = defaultdict(list)
        for chance, state in games:
            by_look[repr(state.view(1))].append((chance, state))
        return sum(map(value, by_look.values()))

    return value([(1, game.start(0, stepwise=True))])


def _chances(state):
    kind, step = state.pause.kind, state._step
    if kind not in ("roll", "shuffle", "pick"):
        (after := state.clone()).advance()
        return [(1, after)]
    places = range(len(step.items))
    outcomes = list(permutations(places) if kind == "shuffle" else product(places, repeat=step.count))
    # A die's faces that are the same need be tried only once.
    alike = Counter(tuple(step.items.index(step.items[place]) for place in outcome) for outcome in outcomes)
    following = {outcome: state.clone() for outcome in alike}
    for outcome, after in following.items():
        after.redo(Move(kind, outcome))
    return [(alike[outcome] / len(outcomes), after) for outcome, after in following.items()]


def _answers(state):
    places = range(len(state.decision(state.waiting[0]).options))
    return [chosen for size in range(3) for chosen in combinations(places, size)]


def _answered(state, seat, places):
    options = (after := state.clone()).decision(seat).options
    try:
        after.apply(seat, *(options[place] for place in places))
    except IllegalMove:
        return None
    return after
