"""Checks a whole rulebook."""

import sys
from collections.abc import Hashable, Iterator, Sequence
from contextlib import contextmanager

from attrs import evolve

from ruledsl import limits, types
from ruledsl.check import (
    cards,
    deck,
    declarations,
    displays,
    examples,
    holdings,
    measures,
    model,
    passages,
    secrets,
    statements,
    strategies,
    values,
    warnings,
)
from ruledsl.check.advice import in_own_names
from ruledsl.check.kinds import Field, Op, Stage, Verb
from ruledsl.check.scope import Scope, World, shown
from ruledsl.check.signatures import Signatures
from ruledsl.check.words import gather_words
from ruledsl.codes import Code
from ruledsl.compose.hooks import LIFE_CYCLE, Version
from ruledsl.compose.rulebook import Rulebook, first_word
from ruledsl.diagnostics import Report, RulesError, Span
from ruledsl.syntax import tree
from ruledsl.types import Kind, Type
from ruledsl.verbs import Action

_MOST_PASSES = 12
_RESULTS: dict[str, Kind] = {
    Stage.CAN_WIN: Kind.YES_NO,
    Stage.CAN_TAKE_TURN: Kind.YES_NO,
    Stage.GAME_OVER: Kind.YES_NO,
    Stage.SCORE: Kind.NUMBER,
}


def check(
    book: Rulebook, report: Report, built_ins: Signatures[Scope], with_examples: Sequence[tree.File] = ()
) -> model.Rules:
    """The typed game. Raises `RulesError` with everything that is wrong, in `report` or found here."""
    learned: dict[Hashable, Type] = {}
    with deep_recursion():
        for _ in range(_MOST_PASSES):
            findings = Report()
            world = World(book, findings, gather_words(book, findings), built_ins, _instantiate, learned)
            rules = _check_once(world, with_examples)
            if not world.grew:
                break
        else:
            message = "What this game's counters hold depends on too long a chain of other counters."
            findings.error(
                book.title.span,
                message,
                "Start some of them with a value of the kind they will hold.",
                code=Code.OVER_LIMIT,
            )
    for error in findings.errors:
        report.add(error)
    if errors := report.errors:
        raise RulesError(*(in_own_names(world, error) for error in errors))
    with deep_recursion():
        return evolve(rules, secrets=secrets.foresee(rules, findings), warnings=findings.warnings)


@contextmanager
def deep_recursion() -> Iterator[None]:
    """Room for the deepest rules that the limits allow.

    This raises only Python's own limit. Resuming a generator goes through C, whose stack cannot be made larger, so the
    way from one rule to the next that it uses never passes through one: it makes lists instead.
    """
    before = sys.getrecursionlimit()
    sys.setrecursionlimit(max(before, 10 * limits.CALL_DEPTH * (limits.NESTING + limits.VALUE_DEPTH)))
    try:
        yield
    finally:
        sys.setrecursionlimit(before)


def _check_once(world: World, with_examples: Sequence[tree.File]) -> model.Rules:
    book = world.book
    world.ratings = strategies.by_name(book)
    seating = declarations.seating(world)
    declarations.declare_globals(world)
    designs = cards.read_tables(world)
    holdings.declare(world)
    steps = tuple(deck.deck(world, designs))
    settings = declarations.settings(world, book.all(tree.Use))
    life_cycle = {stage: r for stage in Stage if (r := _instantiate(world, book.rules[stage], (), book.title.span))}
    rounds = book.last(tree.Rounds)
    last_round = _last_round(world, rounds) if rounds else None
    tie_breaks = tuple([_tie_break(world, node) for node in book.all(tree.TieBreak)])
    contenders = _contenders(world, line.among) if (line := book.last(tree.Score)) and line.among else None
    shown_values = displays.displays(world)
    measured = measures.measures(world)
    passages.check(world)
    _check_nobody_is_player(world, life_cycle, last_round)
    score = life_cycle[Stage.SCORE].result if Stage.SCORE in life_cycle else types.NUMBER
    if score.currency and Field.TOTAL_SCORE not in world.learned:
        world.learned[Field.TOTAL_SCORE], world.grew = Type(Kind.NUMBER, score.currency), True
    nodes = [node for file in with_examples for node in file.declarations if isinstance(node, tree.Example)]
    checked_examples = tuple(examples.example(world, node) for node in nodes)
    _check_unreached(world)
    strategies.check_all_used(world)
    if not world.grew:
        warnings.warn(world, checked_examples)
    return model.Rules(
        span=book.title.span,
        seating=seating,
        vocabulary=world.words.vocabulary,
        options=world.options,
        settings=settings,
        dice=tuple(world.dice.values()),
        holdings=tuple(world.holdings),
        columns=world.columns,
        designs=tuple(world.designs),
        defaulted=tuple(world.defaulted),
        deck=steps,
        routines=tuple(world.routines.values()),
        life_cycle=life_cycle,
        last_round=last_round,
        scores_add_up=not rounds or rounds.tally == "scores add up",
        score_type=Type(Kind.NUMBER, score.currency),
        meanings=dict(world.meanings),
        eliminates=book.has_action(Action.ELIMINATE, Action.ELIMINATE_FOR_GOOD),
        turns_cards=book.has_action(Action.TURN_UP, Action.TURN_DOWN),
        read=frozenset(world.read),
        goal=book.goal,
        tie_breaks=tie_breaks,
        contenders=contenders,
        house_rules={title.title.span: title.title.text for title in book.house_rules},
        changes=tuple(h.name.span for h in book.all(tree.Hook) if book.kind_of(h.span.source) == "house rule"),
        displays=shown_values,
        measures=measured,
        strategies=strategies.described(world),
        examples=checked_examples,
        warnings=world.report.warnings,
    )


def _check_nobody_is_player(world: World, stages: dict[Stage, model.Routine], last_round: model.Routine | None) -> None:
    hint = "Name a player, such as `dealer` or `seat(1)`, ask about `any(players where ...)`, or use `as`."
    stopping = "\nTo stop when a certain player's turn comes, start the turn with `if ...: end round`."
    for routine, reason, advice in (
        (stages.get(Stage.SETUP), "It is nobody's turn during the setup", hint),
        (stages.get(Stage.GAME_OVER), "The ending is looked at between turns", hint + stopping),
        (stages.get(Stage.END), "It is nobody's turn when the game ends", hint),
        (last_round, "It is nobody's turn between rounds", hint),
    ):
        if routine and routine.needs_player:
            world.error(routine.needs_player, f"{reason}, so there is no `player`.", advice, code=Code.NO_PLAYER)


def _last_round(world: World, node: tree.Rounds) -> model.Routine:
    routine = model.Routine("rounds", node.span, acts=False, result=types.YES_NO)
    test = values.condition(Scope(world, routine, only_computes="This line"), node.until)
    routine.body = (model.Act(node.span, Verb.GIVE, (test,)),)
    return routine


def _contenders(world: World, node: tree.Value) -> model.Routine:
    routine = model.Routine("among", node.span, acts=False, result=types.list_of(types.PLAYER))
    players = values.one_or_many(Scope(world, routine, only_computes="This line"), node, Kind.PLAYER)
    routine.body = (model.Act(node.span, Verb.GIVE, (players,)),)
    if routine.needs_player:
        hint = "List those who can win, as in `among players where {points} <= 21`."
        world.error(routine.needs_player, "There is no `player` here.", world.in_own_names(hint), code=Code.NO_PLAYER)
    return routine


def _tie_break(world: World, node: tree.TieBreak) -> model.Routine:
    routine = model.Routine("ties", node.span, acts=False, result=types.NUMBER)
    scope = Scope(world, routine, only_computes="This line")
    hint = "Say what each player's number is, as in `ties go to highest player.{points}`."
    merit = scope.expect(values.value(scope, node.value), Kind.NUMBER, hint)
    if world.book.goal is types.Goal.EVERYONE_WINS:
        message = "A game that is played together has no ties."
        world.warn(first_word(node), message, "Remove this line.", code=Code.NO_EFFECT)
    elif merit.type.kind is Kind.NUMBER and not routine.needs_player:
        world.warn(node.value.span, "This is the same for every player.", world.in_own_names(hint), code=Code.NO_EFFECT)
    if node.extreme == "lowest":
        merit = values.arithmetic(scope, node.span, Op.MINUS, model.Constant(node.span, types.NUMBER, 0), merit)
    routine.body = (model.Act(node.span, Verb.GIVE, (merit,)),)
    return routine


def _check_unreached(world: World) -> None:
    """Nothing says what an unused rule would be given, but its names can still be looked up."""
    reached = {version for version, _ in world.routines}
    for rule in world.book.rules.values():
        for version in rule.chain():
            if version not in reached:
                _instantiate(world, version, (types.UNKNOWN,) * len(version.parameters), version.span)


def _instantiate(world: World, version: Version, given: tuple[Type, ...], span: Span) -> model.Routine | None:
    key = (version, given)
    if version in world.calling:
        circle = [other.name for other in world.calling[world.calling.index(version) :]]
        through = " -> ".join([*dict.fromkeys(circle), version.name])
        hint = "To do it again, use a loop: `repeat:` or `while ...:`."
        if world.calling[-1].hook and world.calling[-1].name == version.name:
            hint = f"Write `as usual` for what `{version.name}` would have done."
        world.error(span, f"A rule cannot lead back to itself: {through}.", hint, code=Code.CIRCULAR)
        return None
    if key in world.routines:
        return world.routines[key]
    if len(world.calling) >= 2 * limits.CALL_DEPTH or len({v.name for v in world.calling}) >= limits.CALL_DEPTH:
        world.error(
            span,
            f"Rules lead to other rules more than {limits.CALL_DEPTH} deep here.",
            "Merge some.",
            code=Code.OVER_LIMIT,
        )
        return None
    if len(world.routines) >= limits.RULE_FORMS:
        message = f"This game has more than {limits.RULE_FORMS:,} rules, counting one again for each kind of use."
        world.error(world.book.title.span, message, "Use fewer.", code=Code.OVER_LIMIT)
        return None
    routine = model.Routine(version.name, version.span, version.acts)
    is_named = version.name not in LIFE_CYCLE
    routine.is_tallied = version.hook.condition is None if version.hook else is_named
    scope = Scope(world, routine, version, key, only_computes="" if version.acts else "A definition")
    routine.parameters = tuple(scope.declare(name, type) for name, type in zip(version.parameters, given, strict=True))
    world.calling.append(version)
    if version.acts:
        routine.body = statements.block(scope, version.body)
    else:
        routine.body = statements.valued_block(scope, version.body)
        routine.result = _result_type(scope, version)
    world.calling.pop()
    world.routines[key] = routine
    return routine


def _result_type(scope: Scope, version: Version) -> Type:
    if kind := _RESULTS.get(version.name):
        scope.results = [scope.expect(term, kind) for term in scope.results]
    # A house rule's value must suit the rules that were written for the original.
    if version.previous:
        given = tuple(parameter.type for parameter in scope.routine.parameters)
        usual = _instantiate(scope.world, version.previous, given, version.span)
        for term in scope.results:
            if usual and types.join(term.type, usual.result) is None:
                message = f"`{version.name}` is {usual.result}, but {shown(term)} is {term.type}."
                possible = scope.world.words.possible(usual.result)
                hint = (
                    f"It can be {', '.join(possible)}." if possible else scope.conversion_hint(term, usual.result.kind)
                )
                return scope.error(term.span, message, hint, code=Code.WRONG_TYPE).type
    return values.common_type(scope, scope.results)
