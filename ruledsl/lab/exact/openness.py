"""Says why a game has no best play that can be worked out, as far as its rules show before any is explored.

Whether a card is looked at while it is hidden shows only in play, where the machine raises `Secret`.
"""

from collections.abc import Iterator

from ruledsl.check import model
from ruledsl.check.kinds import Verb
from ruledsl.edition import Edition
from ruledsl.english import spaced
from ruledsl.knowledge.tags import includes
from ruledsl.lab.exact.reading.live import LiveRules


class Unsolvable(Exception):
    """Its text is the reason."""


class TooManySides(Unsolvable):
    pass


def check(edition: Edition) -> None:
    if reason := next(_reasons(edition), ""):
        raise Unsolvable(reason)
    if (sides := edition.sides) > 2:
        raise TooManySides(f"with {sides} sides, what is best for one turns on whom the others choose to help")


def _reasons(edition: Edition) -> Iterator[str]:
    live, seats = LiveRules(edition, frozenset(), with_measures=False), range(edition.players)
    used = {node.holding for node in live.nodes if isinstance(node, model.Held)}
    for holding in (placed for declared, placed in live.placed.items() if declared in used):
        seen = [includes(sight, seat) for sight in holding.sights for seat in seats]
        # Cards that nobody sees are only chance, until a rule looks at them.
        if not all(seen) and (any(seen) or not holding.is_pile):
            whom = "some of the players" if any(seen) else "the players"
            yield f"it has secrets: `{spaced(holding.name)}` is hidden from {whom}"
    for node in live.nodes:
        where = f"line {node.span.line} of {node.span.source.name}"
        match node:
            case model.Race():
                yield f"quickness counts: there is a race at {where}"
            case model.DecideEach() | model.Decide(asks=(_, _, *_)):
                yield f"it has secrets: players choose at the same time, at {where}"
            case model.Ask(secret=True) if edition.players > 1:
                yield f"it has secrets: a choice is made in secret, at {where}"
            case model.Ask() if node in edition.rules.secrets.blind:
                yield f"it has secrets: a player chooses among things that are hidden, at {where}"
            case model.Act(verb=Verb.SHOW, operands=(_, _, *_)) if edition.players > 1:
                yield f"it has secrets: something is shown to only some players, at {where}"
