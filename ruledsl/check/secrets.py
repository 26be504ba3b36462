"""Goes through the rules with a `Tracer`, to warn where they must give a secret away, and to prepare for lowering."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple, assert_never

from attrs import define, evolve, field

from ruledsl.check import model
from ruledsl.check.kinds import Name, Stage, Verb
from ruledsl.check.origins import PLAYER, UNTRACED, Origin, Purpose, Trace, Tracer, Who, joined
from ruledsl.codes import Code
from ruledsl.diagnostics import Report, Span
from ruledsl.types import Holder, Kind, Visibility


def foresee(rules: model.Rules, report: Report) -> model.Secrets:
    survey = Survey()
    for stage, routine in rules.life_cycle.items():
        if routine.acts:
            survey.reach(routine, ())
        elif stage is Stage.CAN_TAKE_TURN:
            survey.in_the_open(routine.span, survey.tracer.worked_out(routine.body))
    survey.ending = rules.life_cycle[Stage.END]
    survey.finish()
    _warn(survey, report)
    for example in rules.examples:
        survey.reach(example.script, ())
    survey.finish()
    found = survey.secrets()
    return found if _has_secrets(rules) else evolve(found, doubtful=set())


def _has_secrets(rules: model.Rules) -> bool:
    asks = (node for node in model.walk(*(routine.body for routine in rules.routines)) if isinstance(node, model.Ask))
    is_private = (holding.visibility is not Visibility.EVERYONE for holding in rules.holdings)
    return bool(rules.designs) or any(is_private) or any(ask.secret for ask in asks)


class _Leak(NamedTuple):
    origins: frozenset[Origin]
    # These have `{}` for the secret.
    message: str
    hint: str
    # Whether everyone learns it, so that showing it to some is no excuse.
    is_public: bool = False


def _warn(survey: Survey, report: Report) -> None:
    """Whatever is shown anywhere may have been shown by then, so only what never is gets a warning."""
    for span, leak in survey.leaks.items():
        shown = survey.shown_to_all if leak.is_public else survey.shown
        secrets = (origin.secret for origin in leak.origins if origin.is_sure and origin.secret not in shown)
        if secret := min(filter(None, secrets), key=lambda secret: secret.name, default=None):
            is_pile = isinstance(secret, model.Holding) and secret.is_pile
            what = f"the unseen cards in `{secret.name}`" if is_pile else f"the secret `{secret.name}`"
            report.warn(span, leak.message.format(what), leak.hint, code=Code.GIVES_SECRET_AWAY)


def unknown_to(seat: Trace, origins: Iterable[Origin]) -> frozenset[Origin]:
    """Being the one who is asked tells a player whatever that turned on."""
    theirs = (o for o in origins if o not in seat.origins and (o.keeper is None or o.keeper != seat.who))
    return frozenset(o._replace(is_sure=o.is_sure and (seat.who is not None or o.keeper is None)) for o in theirs)


def _but_for_cards(origins: Iterable[Origin]) -> frozenset[Origin]:
    """Acting on what a hand holds is what most rules are for. A player's one card, like a counter, is to be kept."""
    return frozenset(o for o in origins if o.is_role or not (isinstance(o.secret, model.Holding) and o.secret.is_pile))


@define
class Survey:
    tracer: Tracer = field(factory=Tracer)
    # Nothing needs to be kept any longer in this one.
    ending: model.Routine | None = None
    leaks: dict[Span, _Leak] = field(factory=dict)
    shown: set[object] = field(factory=set)
    shown_to_all: set[object] = field(factory=set)
    _found: model.Secrets = field(factory=model.Secrets)
    # What `player` may turn on in each rule that has been reached, and those rules that must be gone through again.
    _actors: dict[model.Routine, Trace] = field(factory=dict)
    _waiting: dict[model.Routine, None] = field(factory=dict)
    _current: model.Routine | None = None
    _rated: dict[model.Read | model.Held, set[model.Variable]] = field(factory=lambda: defaultdict(set))
    _conditions: list[Trace] = field(factory=list)

    def reach(self, routine: model.Routine, given: Iterable[Trace]) -> None:
        tracer, given = self.tracer, list(given)
        callers = [
            (tracer.player.who, PLAYER),
            *zip((t.who for t in given), map(_who, routine.parameters), strict=True),
        ]
        renamed = dict(reversed(callers)) | {None: None}

        def as_known_there(origins: frozenset[Origin]) -> frozenset[Origin]:
            keepers = ((origin, renamed.get(origin.keeper)) for origin in origins)
            return frozenset(
                o._replace(keeper=k, is_sure=o.is_sure and (k is not None or not o.keeper)) for o, k in keepers
            )

        before = [self._actors.get(routine), *map(tracer.names.get, routine.parameters)]
        actor = Trace(as_known_there(tracer.player.origins)) | self._actors.get(routine, Trace())
        self._actors[routine] = evolve(actor, who=PLAYER)
        for parameter, trace in zip(routine.parameters, given, strict=True):
            origins, faces, lists = map(as_known_there, (trace.origins, trace.faces, trace.lists))
            self._name(parameter, Trace(origins, faces, lists, trace.is_sifted, trace.picks), is_one_of_many=True)
        if before != [self._actors[routine], *map(tracer.names.get, routine.parameters)]:
            self._waiting[routine] = None

    def finish(self) -> None:
        while self._waiting:
            self._current = next(iter(self._waiting))
            del self._waiting[self._current]
            self.tracer.player = self._actors[self._current]
            self._block(self._current.body)
        self.tracer.player = Trace(who=PLAYER)

    def secrets(self) -> model.Secrets:
        found, tracer = self._found, self.tracer
        found.lasting |= tracer.lasting
        for read, subjects in self._rated.items():
            name = read.variable if isinstance(read, model.Read) else read.holding
            of_cards = read.type.leaf.kind is Kind.CARD
            # A choice's own answer is not yet a secret while it is being rated.
            origins = tracer.names[name].origins if isinstance(name, model.Variable) else frozenset()
            # A name that is changed may have been changed under a secret `if`.
            is_changed = isinstance(name, model.Variable) and name.changed and name not in subjects
            is_traced = is_changed or any(origin.secret is not name or name not in subjects for origin in origins)
            is_many = read.type.kind is Kind.LIST or (
                isinstance(name, model.Holding) and (name.holder is not Holder.TABLE or name.is_one_of_many)
            )
            if name in subjects and not is_traced:
                found.offered.add(read)
            elif is_traced or (of_cards and is_many and read not in tracer.counted):
                found.doubtful.add(read)
            elif of_cards and not is_many:
                found.remembered.add(name)
        return found

    def in_the_open(self, span: Span, *traces: Trace) -> None:
        if self._current is not self.ending or self._current is None:
            message = "Everyone sees what comes of this, so it gives away {}."
            hint = "If that is meant, `show` it first. If not, change only what is `hidden` or `owner sees`."
            self.leaks[span] = _Leak(_but_for_cards(joined(traces).origins), message, hint, is_public=True)

    def _name(self, variable: model.Variable, trace: Trace, is_one_of_many: bool = False) -> None:
        tracer = self.tracer
        if variable.type.leaf.kind is Kind.CARD:
            trace = evolve(trace, faces=frozenset(origin._replace(is_sure=False) for origin in trace.faces) or UNTRACED)
        who = None if is_one_of_many else trace.who
        if is_one_of_many or variable.changed:
            trace |= tracer.names.get(variable, trace)
        tracer.names[variable] = evolve(trace, who=who or _who(variable))
        tracer.lasting.add(variable)

    def _block(self, block: model.Block) -> None:
        for statement in block:
            self._statement(statement)

    def _statement(self, node: model.Statement) -> None:
        tracer = self.tracer
        match node:
            case model.Act():
                self._act(node)
            case model.Cases():
                for arm in node.arms:
                    self._conditions.append(tracer.term(arm.condition))
                    self._block(arm.body)
                    self._conditions.pop()
                self._block(node.otherwise)
            case model.For():
                self._name(node.item, evolve(tracer.term(node.source), lists=frozenset(), who=None))
                self._block(node.body)
            case model.While() | model.Section() | model.Quietly():
                self._block(node.body)
            case model.InTurn():
                tracer.names[node.item] = Trace()
                self.in_the_open(node.span, *(tracer.term(t) for t in (node.first, node.condition, node.until) if t))
                before, tracer.player = tracer.player, Trace(who=PLAYER)
                self._block(node.body)
                tracer.player = before
            case model.ActingAs():
                before, tracer.player = tracer.player, tracer.term(node.player)
                self._block(node.body)
                tracer.player = before
            case model.Decide():
                for ask in node.asks:
                    self._ask(ask)
            case model.DecideEach():
                self._name(node.player, Trace(tracer.term(node.players).origins))
                self._ask(node.ask)
                self._block(node.body)
            case model.Race():
                self._race(node)
            case model.Say():
                for part in node.template:
                    if not isinstance(part, str) and part.type.kind is Kind.PLAYER and not tracer.term(part).origins:
                        self._names_someone(part.span, "this name", "Leave the name out")
            case model.Cue():
                pass
            case _:
                assert_never(node)

    def _act(self, act: model.Act) -> None:
        tracer, operands = self.tracer, act.operands
        if act.verb is Verb.FOLLOW and isinstance(call := operands[0], model.Invoke):
            self.reach(call.routine, [tracer.term(argument) for argument in call.arguments])
            return
        traces = [tracer.term(operand) for operand in operands]
        match act.verb:
            case Verb.SET | Verb.EXTEND | Verb.REMOVE:
                self._put(act.span, operands[0], traces[1])
            case Verb.PAY:
                for account in operands[1:]:
                    self._put(act.span, account, traces[0])
            case Verb.ROLL:
                self._put(act.span, operands[2], traces[0])
            case Verb.MOVE_TO | Verb.MOVE_UNDER:
                self.in_the_open(act.span, traces[1], *traces[:1] * (operands[0].type.kind is Kind.PILE))
                for name in (operand for operand in (operands[0], *operands[2:]) if isinstance(operand, model.Read)):
                    if name in operands[2:]:
                        self._name(name.variable, Trace(faces=traces[1].faces))
                    else:
                        self.shown |= {origin.secret for origin in traces[0].origins}
            case Verb.SHOW | Verb.TURN_UP:
                secrets = {origin.secret for origin in traces[0].read().origins}
                self.shown |= secrets
                self.shown_to_all.update(() if operands[1:] else secrets)
            case (
                Verb.DEAL
                | Verb.DEAL_ALL
                | Verb.SHUFFLE
                | Verb.SWAP
                | Verb.TURN_DOWN
                | Verb.NEXT_TURN
                | Verb.ELIMINATE
                | Verb.ELIMINATE_FOR_GOOD
                | Verb.BRING_BACK
                | Verb.WIN
            ):
                self.in_the_open(act.span, *traces)
            case (
                Verb.REVERSE
                | Verb.FOLLOW
                | Verb.GIVE
                | Verb.NO_CASE
                | Verb.STOP
                | Verb.FINISH
                | Verb.END_TURN
                | Verb.END_ROUND
                | Verb.END_GAME
            ):
                pass
            case _:
                assert_never(act.verb)

    def _put(self, span: Span, target: model.Term, trace: Trace) -> None:
        if isinstance(target, model.Read):
            self._name(target.variable, trace)
        elif model.is_built_in(target, Name.DEALER):
            self.in_the_open(span, trace)
        elif isinstance(target, model.Held) and target.holding.visibility is not Visibility.EVERYONE:
            self._found.unseen_picks |= trace.picks | (self.tracer.term(target.owner) if target.owner else trace).picks
        elif isinstance(target, model.Held) and not target.holding.quiet:
            self.in_the_open(span, trace, self.tracer.term(target))

    def _ask(self, ask: model.Ask) -> None:
        tracer, found = self.tracer, self._found
        chooser, source = tracer.term(ask.chooser), tracer.term(ask.source)
        terms = (ask.may_pass, *(ask.amount or ()))
        shaping = joined([source, *(tracer.term(term) for term in terms if term)]).origins
        if (ask.source.type.element or ask.source.type).kind is not Kind.CARD and unknown_to(
            Trace(who=chooser.who), source.lists
        ):
            found.blind.add(ask)
            shaping -= frozenset() if source.is_sifted else source.lists
        self._name(ask.variable, Trace(faces=source.faces))
        if ask.condition:
            tested = self._aside(ask, Purpose.TEST, (model.Act(ask.span, Verb.GIVE, (ask.condition,)),)).origins
            shaping |= tested
            found.secret_tests.update([ask] if unknown_to(Trace(who=chooser.who), tested) else [])
        message = "These options turn on {}, so offering them gives something away to whoever chooses."
        hint = "If that is meant, `show` it to them first. If not, offer options that do not depend on it."
        self.leaks[ask.source.span] = _Leak(unknown_to(chooser, shaping), message, hint)
        if not ask.secret and not chooser.origins:
            self._names_someone(ask.chooser.span, "who makes this choice", "Write `secretly` here")
        self._rate(ask, chooser, {ask.variable})
        if ask.secret:
            self._name(ask.variable, Trace(frozenset([Origin(ask.variable, chooser.who, True)]), source.faces))
        self._block(ask.body)
        self._block(ask.otherwise)

    def _names_someone(self, span: Span, what: str, remedy: str) -> None:
        """In the open, under a condition that may be true of just one player."""
        if self._current is not self.ending:
            origins = _but_for_cards(joined(self._conditions).origins)
            message = f"Everyone learns {what}, and the condition above it then gives away {{}}."
            self.leaks[span] = _Leak(origins, message, f"{remedy}, or `show` the secret first.", is_public=True)

    def _race(self, race: model.Race) -> None:
        self._name(race.entrant, Trace())
        if race.prize and race.prizes:
            prizes = self.tracer.term(race.prizes)
            self._found.blind.update([race] if prizes.lists and race.prize.type.kind is not Kind.CARD else [])
            self._name(race.prize, evolve(prizes, lists=frozenset(), who=None))
            self.in_the_open(
                race.prizes.span, Trace(prizes.origins - (frozenset() if prizes.is_sifted else prizes.lists))
            )
        self._rate(race, self.tracer.names[race.entrant], set(filter(None, (race.entrant, race.prize))))
        for block in (race.foul, race.body, race.otherwise):
            self._block(block)

    def _aside(self, node: model.Ask | model.Race, purpose: Purpose, body: model.Block) -> Trace:
        tracer = self.tracer
        tracer.purpose, tracer.reads = purpose, []
        trace = tracer.worked_out(body)
        tracer.purpose = Purpose.PLAY
        read = self._found.names_read.setdefault(node, {})
        subjects = (node.variable,) if isinstance(node, model.Ask) else ()
        read |= {
            each.variable: None
            for each in tracer.reads
            if isinstance(each, model.Read) and each.variable not in subjects
        }
        return trace

    def _rate(self, node: model.Ask | model.Race, rater: Trace, subjects: set[model.Variable]) -> None:
        for rating in node.ratings.values():
            origins = self._aside(node, Purpose.RATING, rating.body).origins
            message = "A bot may not know this, as it comes from {}. Looking at it would stop the game."
            hint = "Leave it out, or `show` it before the choice."
            # In a strategy, `player` is the rater too. What nobody keeps is found below, where it is named.
            theirs = unknown_to(Trace(who=self.tracer.player.who), unknown_to(rater, origins))
            in_piles = (o for o in theirs if isinstance(o.secret, model.Holding) and (o.secret.is_pile or o.keeper))
            self.leaks[rating.span] = _Leak(frozenset(in_piles), message, hint)
            for read in self.tracer.reads:
                self._rated[read] |= subjects
                if isinstance(read, model.Held):
                    origins = frozenset([Origin(read.holding, None, read.holding.visibility is Visibility.NOBODY)])
                else:
                    origins = frozenset() if read.variable in subjects else self.tracer.names[read.variable].origins
                self.leaks[read.span] = _Leak(unknown_to(rater, origins), message, hint)


def _who(variable: model.Variable) -> Who:
    return f"{variable.name} at {variable.span.line}"
