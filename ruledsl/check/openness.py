"""Proves which `quiet` counters, and which values in a choice's question, can never give a secret away.

An engine with no ledger may tell an agent only those. Whatever is written from a secret, or where a secret may have
decided that the rules come, is doubted; and the rules are gone through again until nothing more is.
"""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager

from attrs import define, field, frozen

from ruledsl.check import model
from ruledsl.check.kinds import Verb
from ruledsl.check.origins import Trace, Tracer, joined
from ruledsl.check.secrets import Survey, unknown_to
from ruledsl.diagnostics import Span

_LEAVING_A_RULE, _LEAVING_ALL = (Verb.STOP, Verb.FINISH), (Verb.END_TURN, Verb.END_ROUND, Verb.END_GAME)


@frozen
class Doubts:
    """Counters, names, rules, and values in questions."""

    things: frozenset[object]

    def clear(self, thing: model.Holding | model.Term) -> bool:
        return thing not in self.things


def doubts(rules: model.Rules) -> Doubts:
    doubted: set[object] = set()
    while True:
        before, survey = len(doubted), _Doubting(Tracer(doubted=doubted), doubted=doubted, rules=rules)
        for routine in rules.life_cycle.values():
            if routine.acts:
                survey.reach(routine, ())
        survey.finish()
        for holding in rules.holdings:
            if holding.initial and _is_secret(survey.tracer.term(holding.initial)):
                doubted.add(holding)
        if len(doubted) == before:
            return Doubts(frozenset(doubted))


def _is_secret(*traces: Trace) -> bool:
    whole = joined(traces)
    return bool(whole.origins or whole.picks)


@define
class _Doubting(Survey):
    doubted: set[object] = field(kw_only=True)
    rules: model.Rules = field(kw_only=True)
    _is_guarded: bool = False

    @property
    def _is_unsure(self) -> bool:
        """Whether some may not know that the rules have come here."""
        return self._is_guarded or self._current in self.doubted

    @contextmanager
    def _guarded(self, is_secret: bool) -> Iterator[None]:
        before, self._is_guarded = self._is_guarded, self._is_guarded or is_secret
        yield
        self._is_guarded = before

    def _statement(self, node: model.Statement) -> None:
        terms: list[model.Term] = []
        match node:
            case model.Cases():
                terms = [arm.condition for arm in node.arms]
            case model.For():
                terms = [node.source]
            case model.While():
                terms = [node.condition]
            case model.InTurn():
                terms = [node.first, node.condition, *filter(None, [node.until])]
            case model.DecideEach():
                terms = [node.players]
            case model.Race():
                terms = [node.entrants, *filter(None, [node.prizes])]
        with self._guarded(_is_secret(*map(self.tracer.term, terms))):
            super()._statement(node)

    def _ask(self, ask: model.Ask) -> None:
        chooser = self.tracer.term(ask.chooser)
        for term in (part for part in ask.prompt if not isinstance(part, str)):
            if unknown_to(Trace(who=chooser.who), (trace := self.tracer.term(term)).origins) or trace.picks:
                self.doubted.add(term)
        with self._guarded(ask.secret or _is_secret(chooser)):
            super()._ask(ask)

    def _act(self, act: model.Act) -> None:
        if self._is_unsure and act.verb is Verb.FOLLOW and isinstance(call := act.operands[0], model.Invoke):
            self.doubted.add(call.routine)
        elif self._is_unsure and act.verb in _LEAVING_A_RULE:
            self.doubted.add(self._current)
        elif self._is_unsure and act.verb in _LEAVING_ALL:
            self.doubted.update(self.rules.routines)
        super()._act(act)

    def _put(self, span: Span, target: model.Term, trace: Trace) -> None:
        if isinstance(target, model.Held):
            where = (self.tracer.term(part) for part in (target.owner, target.key) if part)
            self.doubted.update([target.holding] * (self._is_unsure or _is_secret(trace, *where)))
        elif isinstance(target, model.Read) and (self._is_unsure or _is_secret(trace)):
            self.doubted.add(target.variable)
        super()._put(span, target, trace)
