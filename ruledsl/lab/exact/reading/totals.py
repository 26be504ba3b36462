"""Finds the counters that are only added to and then scored. What they hold makes no difference to how to go on."""

from collections.abc import Iterator

from ruledsl.check import model
from ruledsl.check.kinds import Field, Op, Stage, Verb
from ruledsl.lab.exact.reading.live import LiveRules, Node
from ruledsl.types import Holder


def banked(live: LiveRules) -> tuple[int, ...]:
    """With an opponent, another round or a score to reach, it matters how much there is so far."""
    rules, score = live.edition.rules, live.edition.rules.life_cycle[Stage.SCORE]
    reads_score = (
        model.is_built_in(node, Field.TOTAL_SCORE) or (isinstance(node, model.Invoke) and node.routine is score)
        for node in live.nodes
        if isinstance(node, model.Term)
    )
    match score.body:
        case (model.Act(verb=Verb.GIVE, operands=(total,)),) if not (rules.last_round or any(reads_score)):
            scored = [term for term in _added_up(total) if isinstance(term, model.Held) and _is_plain(term.holding)]
            only_added_to = (term for term in scored if live.edition.players == 1 and _is_only_added_to(live, term))
            return tuple(live.placed[term.holding].first for term in only_added_to)
    return ()


def _added_up(term: model.Term) -> Iterator[model.Term]:
    if isinstance(term, model.Operation) and term.op in (Op.PLUS, Op.MINUS):
        for operand in term.operands[: 2 if term.op is Op.PLUS else 1]:
            yield from _added_up(operand)
    else:
        yield term


def _is_plain(holding: model.Holding) -> bool:
    return holding.holder in (Holder.TABLE, Holder.PLAYER) and not (holding.keys or holding.may_be_blank)


def _is_only_added_to(live: LiveRules, scored: model.Held) -> bool:
    def is_it(node: Node) -> bool:
        return isinstance(node, model.Held) and node.holding is scored.holding

    harmless: set[Node] = {scored}
    for node in live.nodes:
        match node:
            case model.Act(verb=Verb.SET, operands=(target, total)) if is_it(target):
                if so_far := next(filter(is_it, _added_up(total)), None):
                    harmless |= {target, so_far}
            case model.Act(verb=Verb.PAY, operands=(_, _, payee)):
                harmless.add(payee)
            case model.Say():
                harmless.update(part for part in node.template if isinstance(part, model.Held))
            case model.Ask():
                harmless.update(part for part in node.prompt if isinstance(part, model.Held))
    # One term can stand in two places, as the target of `add` does.
    times_scored = sum(node is scored for node in live.nodes)
    return times_scored == 1 and all(node in harmless for node in filter(is_it, live.nodes))
