"""Checks `example` blocks. Each becomes a script whose cues tell a runner what to arrange, play and expect."""

from collections.abc import Iterator

from ruledsl import types
from ruledsl.check import declarations, model, statements, strategies, values
from ruledsl.check.scope import Scope, World, unknown
from ruledsl.codes import Code
from ruledsl.english import quoted, suggestion
from ruledsl.syntax import tree
from ruledsl.types import Kind
from ruledsl.verbs import Cueing

_HOLDING = (Cueing.GIVEN_HOLDS, Cueing.EXPECT_HOLDS)
_OF_STRATEGIES = (Cueing.EXPECT_ANSWER, Cueing.EXPECT_PASS)
_COMPARISONS = ("is", "is not", "is in", "is not in", "<", "<=", ">", ">=")


def example(world: World, node: tree.Example) -> model.Example:
    script = model.Routine("example", node.title.span, acts=True, is_example=True)
    scope = Scope(world, script, key=node, in_example=True, after_the_end=True, acting=1)
    script.body = tuple(checked for step in node.steps for checked in _step(scope, step))
    counts = [s.subject for s in node.steps if isinstance(s, tree.Step) and isinstance(s.subject, tree.Number)]
    plays = [step for step in node.steps if isinstance(step, tree.Play)]
    for play in plays[1:]:
        if play.unit == "setup":
            scope.error(
                play.span,
                "The setup is played first, or not at all.",
                "Move this line above the other `play`.",
                code=Code.MISPLACED,
            )
    if not any(map(_may_expect, tree.walk(node.steps))):
        world.warn(node.title.span, "This example expects nothing.", "Add an `expect` line.", code=Code.EXPECTS_NOTHING)
    return model.Example(
        node.title.text,
        node.title.span,
        counts[-1].value if counts else None,
        counts[-1].span if counts else node.title.span,
        declarations.settings(world, (step for step in node.steps if isinstance(step, tree.Use))),
        runs_setup_itself=bool(plays) and plays[0].unit == "setup",
        script=script,
    )


def _may_expect(node: tree.Node) -> bool:
    if isinstance(node, tree.Step):
        return node.verb in (Cueing.EXPECT, Cueing.EXPECT_HOLDS, Cueing.REFUSED, Cueing.REFUSED_PASS, *_OF_STRATEGIES)
    return isinstance(node, tree.Broken) or (isinstance(node, tree.Arrivals) and node.refused)


def _step(scope: Scope, node: tree.Statement) -> Iterator[model.Statement]:
    span = node.span
    match node:
        case tree.Use() | tree.Step(verb=Cueing.GIVEN_PLAYERS):
            pass
        case tree.Play():
            count = model.Constant(span, types.NUMBER, node.count)
            bots = (_bots(scope, node.bots),) if node.bots else ()
            yield model.Cue(span, Cueing(f"play_{node.unit}"), (count, *bots))
            for line in node.script:
                yield from _step(scope, line)
            yield model.Cue(span, Cueing.PLAYED)
        case tree.Arrivals():
            pairs = [
                term
                for arrival in node.arrivals
                for term in (
                    scope.expect(values.value(scope, arrival.player), Kind.PLAYER),
                    values.value(scope, arrival.prize) if arrival.prize else model.Constant(span, types.ABSENT, -1),
                )
            ]
            yield model.Cue(span, Cueing.REFUSED_ARRIVAL if node.refused else Cueing.ARRIVALS, tuple(pairs))
        case tree.Step(verb=Cueing.EXPECT, subject=tree.Value() as claim):
            yield from _expectations(scope, claim)
        case tree.Step(subject=tree.Name() as name) if node.verb in _OF_STRATEGIES:
            with scope.having(only_computes="This line"):
                answer = [values.value(scope, value) for value in node.values]
            yield model.Cue(span, node.verb, (_strategy(scope, name), *answer))
        case tree.Step():
            yield model.Cue(span, node.verb, _cue_values(scope, node))
        case _:
            yield from statements.statement(scope, node)


def _strategies(scope: Scope) -> list[str]:
    return list(dict.fromkeys(node.name.text for node in scope.world.book.all(tree.Strategy)))


def _bots(scope: Scope, node: tree.Bots) -> model.Term:
    """The number of their strategy, or 0 if they play at random."""
    if node.strategy and node.strategy.text != "random":
        return _strategy(scope, node.strategy)
    return model.Constant(node.span, types.NUMBER, int(not node.strategy and bool(_strategies(scope))))


def _strategy(scope: Scope, name: tree.Name) -> model.Term:
    """Its place among the game's strategies, from 1."""
    known = _strategies(scope)
    if name.text in known:
        return model.Constant(name.span, types.NUMBER, known.index(name.text) + 1)
    if scope.world.book.is_doubtful(name.text):
        return unknown(name.span)
    hint = f"The game has {quoted(known)}." if known else "The game has none. Write one, or `play ... with bots`."
    message = (
        f"`{name.text}` is a built-in bot, and only one of the game's own strategies can stand here."
        if name.text in strategies.BUILT_IN_BOTS
        else f"There is no strategy called `{name.text}`."
    )
    return scope.error(name.span, message, suggestion(name.text, known, hint), code=Code.UNKNOWN_NAME)


def _cue_values(scope: Scope, node: tree.Step) -> tuple[model.Term, ...]:
    with scope.having(only_computes="This line"):
        given = [values.value(scope, value) for value in node.values]
        subject = values.value(scope, node.subject) if node.subject else None
    is_counter = isinstance(subject, model.Held) and subject.type.kind is Kind.NUMBER
    if (
        node.verb in (Cueing.GIVEN_HOLDS, Cueing.GIVEN_TOP, Cueing.EXPECT_HOLDS, Cueing.GIVEN_SHUFFLE)
        and not is_counter
    ):
        hint = "Name each card in quotes, as in {card}."
        given = [scope.expect(term, Kind.CARD_NAME, hint) for term in given if term.type != types.EMPTY]
    if subject is None:
        return tuple(given)
    if node.verb in _HOLDING and is_counter:
        how = f"set {subject.span.text} to" if node.verb is Cueing.GIVEN_HOLDS else f"expect {subject.span.text} is"
        return (
            scope.error(
                subject.span,
                "Only a pile `holds` things.",
                f"Write `{how} {node.values[0].span.text}`.",
                code=Code.WRONG_TYPE,
            ),
        )
    if node.verb is Cueing.EXPECT_HOLDS and subject.type.item == types.CARD:
        return (subject, *given)
    return (scope.expect(subject, Kind.PILE if node.verb in (*_HOLDING, Cueing.GIVEN_TOP) else Kind.PLAYER), *given)


def _expectations(scope: Scope, claim: tree.Value) -> Iterator[model.Statement]:
    """One cue for each part of an `and`, holding the verdict and the values to show if it is no."""
    if isinstance(claim, tree.Binary) and claim.operator == "and":
        yield from _expectations(scope, claim.left)
        yield from _expectations(scope, claim.right)
        return
    with scope.having(only_computes="An expectation"):
        verdict = values.condition(scope, claim)
        sides = (claim.left, claim.right) if isinstance(claim, tree.Binary) and claim.operator in _COMPARISONS else ()
        terms = [values.value(scope, side) for side in sides]
    worth_showing = [
        term
        for term in terms
        if not isinstance(term, model.Constant) and term.type != types.EMPTY and term.type.depth < 2
    ]
    yield model.Cue(claim.span, Cueing.EXPECT, (verdict, *worth_showing))
