"""Traces, before play, the secrets that a value may have been worked out from. In play the ledger decides."""

from __future__ import annotations

from collections.abc import Iterable
from enum import Enum, auto
from typing import NamedTuple, assert_never

from attrs import define, evolve, field, frozen

from ruledsl.check import model
from ruledsl.check.kinds import Clause, Field, Function, Name, Op, Verb
from ruledsl.types import Kind, Visibility

# How a player is spoken of, such as "player.left". Two that are spoken of alike are the same. None is anyone.
Who = str | None
PLAYER = Name.PLAYER.value


class Origin(NamedTuple):
    """A private counter, a pile whose faces were read, or a secret choice. None is something that cannot be traced."""

    secret: model.Holding | model.Variable | None
    # The one player who knows it, if any does and can be named.
    keeper: Who = None
    # Whether it was surely a secret when it was read. A card may have left its pile since it was named.
    is_sure: bool = False
    # Whether it is the one card on top of a player's pile, as a role is.
    is_role: bool = False


_NOT_PLAYERS_OWN = (Visibility.EVERYONE, Visibility.NOBODY)
UNTRACED = frozenset({Origin(None)})


@frozen
class Trace:
    origins: frozenset[Origin] = frozenset()
    # For cards and piles: the origins that reading a face would add.
    faces: frozenset[Origin] = frozenset()
    # For a list: the private lists that its items were taken from, and whether only some of them were.
    lists: frozenset[Origin] = frozenset()
    is_sifted: bool = False
    # The uses of `random` that it came from.
    picks: frozenset[model.BuiltIn] = frozenset()
    who: Who = None

    def __or__(self, other: Trace) -> Trace:
        sets = (self.origins | other.origins, self.faces | other.faces, self.lists | other.lists)
        return Trace(*sets, self.is_sifted or other.is_sifted, self.picks | other.picks)

    def read(self) -> Trace:
        return Trace(self.origins | self.faces, picks=self.picks)


def joined(traces: Iterable[Trace]) -> Trace:
    total = Trace()
    for trace in traces:
        total |= trace
    return total


class Purpose(Enum):
    PLAY = auto()
    TEST = auto()
    RATING = auto()


@define
class Tracer:
    # Whoever `player` is at this place.
    player: Trace = Trace(who=PLAYER)
    purpose: Purpose = Purpose.PLAY
    names: dict[model.Variable, Trace] = field(factory=dict)
    # The names that rules make, as opposed to those of definitions and of `where` and `by`.
    lasting: set[model.Variable] = field(factory=set)
    # The rules' names, and the counters, that tests and ratings have read; and the reads that were only for a size.
    reads: list[model.Read | model.Held] = field(factory=list)
    counted: set[model.Term] = field(factory=set)
    # If it is given, only these of the `quiet` counters and of the names that are changed may hold secrets.
    doubted: set[object] | None = None
    _results: dict[object, Trace] = field(factory=dict)

    def term(self, term: model.Term) -> Trace:
        trace = self._term(term)
        if term.type.leaf.kind not in (Kind.CARD, Kind.PILE):
            trace = evolve(trace, faces=frozenset()) if trace.faces else trace
        return evolve(trace, lists=frozenset()) if trace.lists and term.type.kind is not Kind.LIST else trace

    def _term(self, term: model.Term) -> Trace:
        match term:
            case model.Constant() | model.Setting():
                return Trace()
            case model.Read():
                return self._name(term)
            case model.Held():
                return self._held(term)
            case model.Column():
                return self.term(term.card).read()
            case model.Operation():
                parts = joined([self.term(operand) for operand in term.operands])
                names_a_card = any(o.type.leaf.kind is Kind.CARD_NAME for o in term.operands)
                if term.op in (Op.IS, Op.IN) and names_a_card:
                    return parts.read()
                return evolve(parts, is_sifted=True) if term.op is Op.WITHOUT else parts
            case model.BuiltIn():
                return self._built_in(term)
            case model.Query():
                source = self.term(term.source)
                self.names[term.item] = evolve(source, who=None)
                body = self.term(term.body)
                if term.clause is Clause.BY:
                    return Trace(source.origins | body.origins, body.faces)
                return evolve(source, origins=source.origins | body.origins, is_sifted=True)
            case model.Invoke():
                return self._definition(term)
        assert_never(term)

    def _name(self, read: model.Read) -> Trace:
        variable = read.variable
        trace = self.names.get(variable, Trace())
        if variable in self.lasting and self.purpose is not Purpose.PLAY:
            self.reads.append(read)
            # Whether the chooser knows the name itself is found out in play, but not what a pile holds.
            return Trace(faces=UNTRACED if read.type.leaf.kind is Kind.PILE else frozenset(), who=trace.who)
        if not variable.changed:
            return trace
        is_doubted = self.doubted is None or variable in self.doubted
        return evolve(trace, origins=trace.origins | (UNTRACED if is_doubted else frozenset()), who=None)

    def _held(self, held: model.Held) -> Trace:
        holding, owner = held.holding, self.term(held.owner) if held.owner else Trace()
        owner = evolve(owner, origins=owner.origins | self.term(held.key).origins) if held.key else owner
        keeper = owner.who if holding.visibility is Visibility.OWNER else None
        is_sure = holding.visibility is Visibility.NOBODY or keeper is not None
        secret = frozenset([Origin(holding, keeper, is_sure)] if holding.visibility is not Visibility.EVERYONE else [])
        if holding.is_pile:
            return Trace(owner.origins, secret)
        if self.purpose is Purpose.RATING:
            self.reads.append(held)
        item = holding.type.item or holding.type
        # A hidden list of anything but dice may be hidden only to keep it off the table.
        lists = secret if holding.visibility not in _NOT_PLAYERS_OWN or item.die else frozenset()
        is_doubted = item.kind is Kind.CARD or (holding.quiet and holding in (self.doubted or ()))
        origins = owner.origins | secret | (UNTRACED if is_doubted else frozenset())
        return Trace(origins, UNTRACED, lists, who=None if held.owner else holding.name)

    def _built_in(self, use: model.BuiltIn) -> Trace:
        parts = [self.term(operand) for operand in use.operands]
        whole = joined(parts)
        match use.name, use.operands:
            case Name.PLAYER, _:
                return self.player
            case Name.DEALER, _:
                return Trace(who=Name.DEALER.value)
            case Function.SEAT, (model.Constant(value=number),):
                return Trace(who=f"seat({number})")
            case Field.LEFT | Field.RIGHT | Field.NEXT, _ if (who := parts[0].who) and "." not in who:
                return evolve(whole, who=f"{who}.{use.name.value}")
            case Field.TOP, _:
                shows = (o for o in whole.faces if getattr(o.secret, "visibility", None) is Visibility.TOP)
                faces = whole.faces.difference(shows)
                roles = (o._replace(is_role=isinstance(o.secret, model.Holding) and o.secret.per_player) for o in faces)
                return evolve(whole, faces=frozenset(roles))
            case Function.GROUPS, (model.Query(item=item),):
                return evolve(self.names[item], origins=whole.origins, is_sifted=True)
            case Field.PILE, _:
                return Trace(whole.read().origins, UNTRACED)
            case Function.HIGHEST | Function.LOWEST | Function.SORTED, (model.Query(item=item),):
                return evolve(self.names[item], origins=whole.origins)
            case Function.RANDOM, _:
                is_blind = use.type.kind is Kind.CARD
                return evolve(
                    whole, origins=whole.origins | (UNTRACED if is_blind else frozenset()), picks=frozenset([use])
                )
            case Function.COUNT | Field.SIZE, (operand,):
                self.counted.add(operand)
            case Function.DISTINCT, _:
                return evolve(whole, is_sifted=True)
        return whole

    def _definition(self, call: model.Invoke) -> Trace:
        """Traced once for each kind of thing that it is given. Whatever that came from, the result does too."""
        given = [self.term(argument) for argument in call.arguments]
        bare = tuple(evolve(each, origins=frozenset(), picks=frozenset()) for each in given)
        key = (call.routine, bare, self.player, self.purpose)
        if key not in self._results:
            self.names.update(zip(call.routine.parameters, bare, strict=True))
            self._results[key] = self.worked_out(call.routine.body)
        result, arguments = self._results[key], joined(given)
        return evolve(result, origins=result.origins | arguments.origins, picks=arguments.picks)

    def worked_out(self, block: model.Block) -> Trace:
        """A definition's result may depend on anything that it looks at."""
        result = Trace()
        for statement in block:
            match statement:
                case model.Act(verb=Verb.GIVE, operands=(value,)):
                    result |= self.term(value)
                case model.Act(operands=(model.Read(variable=variable), value)):
                    trace = self.term(value)
                    self.names[variable] = trace | self.names.get(variable, trace) if variable.changed else trace
                    result |= Trace(trace.origins)
                case model.Cases():
                    for arm in statement.arms:
                        result |= Trace(self.term(arm.condition).origins) | self.worked_out(arm.body)
                    result |= self.worked_out(statement.otherwise)
                case model.For():
                    self.names[statement.item] = source = evolve(self.term(statement.source), who=None)
                    result |= Trace(source.origins) | self.worked_out(statement.body)
                case model.While():
                    result |= Trace(self.term(statement.condition).origins) | self.worked_out(statement.body)
                case model.ActingAs():
                    before, self.player = self.player, self.term(statement.player)
                    result |= self.worked_out(statement.body)
                    self.player = before
                case model.Section():
                    result |= self.worked_out(statement.body)
        return result
