"""Tells from a few hundred sampled games that a game has too many states, before they are explored.

It is the birthday problem backwards: if states from different games hardly ever match, there must be many. Anne Chao's
estimate of unseen species (1984) makes that a lower bound, from how many states were met once and how many twice.
"""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from itertools import islice
from typing import Any

from ruledsl import limits
from ruledsl.engine.chance import Generator

_STATES_FROM_A_GAME, _STEPS_IN_A_GAME = 120, 600
_STEPS_IN_ALL, _MOST_GAMES, _GAMES_KEPT_WHOLE = 100_000, 4_000, 150
# With this many matches expected, finding none would be a rare accident.
_SURE = 5
_ENOUGH_MATCHES, _UNEVEN, _ALLOWANCE = 30, 2, 3


def is_too_large(wander: Callable[[], Iterator[Any]], size_from: Callable[[Sequence[Any]], float], most: int) -> bool:
    """False means only that it could not tell. `size_from` estimates it by how many of some states have been met."""
    generator, steps = Generator(0), 0
    met: Counter[object] = Counter()
    # How many states have been met in one game, in two, and so on.
    times: Counter[int] = Counter()
    whole: set[object] = set()
    for number in range(_MOST_GAMES):
        walk = list(islice(wander(), _STEPS_IN_A_GAME))
        whole.update(walk if number < _GAMES_KEPT_WHOLE else ())
        # All games start alike, and many end alike, so only the later half of each says much.
        late = walk[len(walk) // 2 : -1]
        for key in {late[place] for place in generator.arrangement(len(late), _STATES_FROM_A_GAME)}:
            times[met[key]] -= 1
            met[key] += 1
            times[met[key]] += 1
        # One game cannot match itself.
        if times[1] * (times[1] - _STATES_FROM_A_GAME) / 2 > most * (_SURE + 2 * times[2]):
            return True
        if (steps := steps + len(walk) + 1) > _STEPS_IN_ALL:
            break
    # This is 1 if all states are equally likely. Otherwise the rare ones are missed, and the bound is far too low.
    unevenness = 3 * times[1] * times[3] / (2 * times[2] ** 2) if times[2] >= _ENOUGH_MATCHES else 1
    if unevenness < _UNEVEN:
        return False
    # The allowance is not a proof: it brings Pig and Left-Center-Right to about their known sizes. So it is not
    # trusted with a low limit, which is soon reached anyway.
    estimate = max(times[1] ** 2 / (2 * times[2]), size_from(list(whole))) * unevenness * _ALLOWANCE
    return estimate > max(most, limits.STATES_FOR_ODDS)
