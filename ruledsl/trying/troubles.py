"""Warns of what went wrong in a trial, claiming no more than its games show."""

from collections import Counter, defaultdict
from collections.abc import Iterator

from attrs import evolve

from ruledsl.api.game import Game
from ruledsl.check.kinds import Stage
from ruledsl.codes import Code
from ruledsl.diagnostics import Diagnostic, Span
from ruledsl.english import counted
from ruledsl.ir.program import Program, Tallied
from ruledsl.scenarios.runner import run_examples
from ruledsl.syntax import tree
from ruledsl.trying.playing import Played, Run
from ruledsl.types import Kind
from ruledsl.verbs import Action

_MOST_FAULTS_TOLD = 3
_FEWEST_ENDLESS = 3
# With fewer games than this, that something never happened says little.
_FEWEST_FOR_NEVER = 20


def found(run: Run, before: Run | None) -> Iterator[Diagnostic]:
    yield from _faults(run)
    yield from _endless(run, before)
    yield from _idle(run, before)
    if before:
        yield from list(_of_no_kind(run, before)) or _old_cases(run, before)


def _warning(span: Span, message: str, hint: str, code: Code, *notes: str) -> Diagnostic:
    return Diagnostic(span, message, hint, notes, is_warning=True, code=code)


def _of_all(some: list[Played], run: Run) -> str:
    return f"{len(some):,} of {counted(len(run.games), 'trial game')}"


def _how_to_watch(run: Run, played: Played) -> str:
    bots = " --bot random" * (played.strategy != run.game.usual_strategy)
    return f"To see one, play with `--watch --seed {played.seed} --players {run.game.players}{bots}`."


def _faults(run: Run) -> Iterator[Diagnostic]:
    by_place: dict[Span, list[Played]] = defaultdict(list)
    for played in run.games:
        if played.fault:
            by_place[played.fault.span].append(played)
    for games in sorted(by_place.values(), key=len, reverse=True)[:_MOST_FAULTS_TOLD]:
        shortest = min(games, key=lambda played: played.turns)
        fault = shortest.fault
        assert fault
        message = f"{_of_all(games, run)} stopped with a fault. {fault.message}"
        yield evolve(fault, message=message, notes=(*fault.notes, _how_to_watch(run, shortest)), is_warning=True)


def _endless(run: Run, before: Run | None) -> Iterator[Diagnostic]:
    endless, book = run.endless, run.game.edition.book
    if len(endless) < min(_FEWEST_ENDLESS, len(run.games)) or not endless:
        return
    message = f"{_of_all(endless, run)} were still going after {counted(min(e.turns for e in endless), 'turn')}."
    if before and before.finished and not before.endless:
        message += f" Without house rules, none took more than {max(each.turns for each in before.finished):,}."
        hint = "See whether this applies more often than you meant, or undoes what brings the end nearer."
        hint += "\nIf it is meant to, add a way to end, such as `after turn when turns is 100: end game`,"
        hint += " and say so in a sentence for the sheet."
        yield _warning(_suspect(run), message, hint, Code.NEVER_ENDS, _how_to_watch(run, endless[0]))
    elif not run.finished and not (before and not before.finished):
        ending = book.last(tree.Ending) or book.title
        hint = "See whether the ending can ever hold. If only good play gets there, give the bots a `strategy`."
        span = _suspect(run) if before else ending.span
        yield _warning(_first_line(span), message, hint, Code.NEVER_ENDS, _how_to_watch(run, endless[0]))


def _first_line(span: Span) -> Span:
    return (
        evolve(span, end_line=span.line, end_column=len(span.source.lines[span.line - 1]) + 1)
        if span.end_line > span.line
        else span
    )


def _suspect(run: Run) -> Span:
    """The change that applied in most endless games and fewest others, among those that do more than talk."""
    hooks = {hook.name.span: hook for hook in run.game.edition.book.all(tree.Hook)}

    def suspicion(span: Span) -> tuple[bool, int, int]:
        is_a_definition = not run.game.edition.book.rules[hooks[span].name.text].acts
        matters = is_a_definition or hooks[span].placing == "instead of" or _acts(hooks[span])
        in_endless, in_finished = (sum(span in each.applied for each in games) for games in (run.endless, run.finished))
        return matters, in_endless, -in_finished

    return max(run.program.changes, key=suspicion, default=next(reversed(run.program.house_rules)))


def _acts(hook: tree.Hook) -> bool:
    steps = (node for node in tree.walk(hook.body) if isinstance(node, tree.Action | tree.Move | tree.PassEach))
    return any(not isinstance(step, tree.Action) or step.verb not in (Action.SHOW, Action.DO_NOTHING) for step in steps)


def _idle(run: Run, before: Run | None) -> Iterator[Diagnostic]:
    game, games = run.game, counted(len(run.games), "trial game")
    if len(run.finished) < _FEWEST_FOR_NEVER:
        return
    hooks = [hook for hook in game.edition.book.all(tree.Hook) if hook.name.span in run.idle_changes and hook.body]
    is_alike = not hooks and before is not None and _changes_nothing(run, before)
    hooks = [hook for hook in hooks if not _turns_on_an_option(game, hook)]
    examples = list(run_examples(game)) if hooks or is_alike else []
    for hook in hooks:
        if not any(hook.name.span in example.reached for example in examples):
            hint = (
                "See whether its `when` can hold" if hook.condition else f"See whether `{hook.name.text}` is ever used"
            )
            hint += f" with these options and {counted(game.players, 'player')}. If it is just rare, add an `example`."
            if hook.name.text == Stage.TURN and (turn := game.edition.book.last(tree.Turn)) and turn.condition:
                hint += f"\nOnly a player with `{turn.condition.span.text}` has a `turn`. For the others, write"
                hint += " `instead of skip:`, and under it the steps of the turn that they are to have."
            if hook.placing == "after" and hook.condition and game.edition.book.rules[hook.name.text].acts:
                hint += f"\nAn `after` looks only once `{hook.name.text}` has moved things. To look first, write"
                hint += f" `instead of {hook.name.text} when ...:`, and start its steps with `as usual`."
            hint = _kept_from_new_cards(run, before, hook) or hint
            yield _warning(hook.name.span, f"This change never applied in {games}.", hint, Code.NEVER_APPLIES)
    if is_alike and not examples:
        assert before
        compared = counted(min(len(run.games), len(before.games)), "trial game")
        message = f"Every one of {compared} came out just as it does without house rules."
        hint = "See whether its conditions can hold. If they are only rare, add an `example`."
        if not run.idle_changes:
            hint += "\nA counter of your own changes nothing until another change of yours goes by it."
        yield _warning(run.program.changes[0], message, hint, Code.NEVER_APPLIES)


def _kept_from_new_cards(run: Run, before: Run | None, hook: tree.Hook) -> str:
    """Advice for a change to a rule that is given cards, but never a new one."""
    name, book = hook.name.text, run.game.edition.book
    new = set(_new_kinds(run.program, before.program)) if before else set()
    given = {design for rule, designs in run.designs_given.items() if rule.rule == name for design in designs}
    users = (rule.original for rule in book.rules.values())
    user = next((each for each in users if each.name != name and _mentions(each.written, name)), None)
    if not (new and given and user) or given & new:
        return ""
    card = run.program.designs[min(new)].name
    return (
        f'The game never gives "{card}" to `{name}`: `{user.name}` picks out the cards for that ({user.span.place}).\n'
        f'Write `after {user.name}:`, and under it go through the cards `where it is "{card}"`.'
    )


def _mentions(written: object, name: str) -> bool:
    return any(isinstance(node, tree.Name) and node.text == name for node in tree.walk(written))


def _turns_on_an_option(game: Game, hook: tree.Hook) -> bool:
    return any(isinstance(node, tree.Name) and node.text in game.edition.settings for node in tree.walk(hook.condition))


def _changes_nothing(run: Run, before: Run) -> bool:
    """A house rule that only talks or measures is not meant to, and what is shown makes no difference to these bots."""
    hooks = [hook for hook in run.game.edition.book.all(tree.Hook) if hook.name.span in run.program.changes]
    shows = any(isinstance(node, tree.Action) and node.verb is Action.SHOW for node in tree.walk(hooks))
    return any(map(_acts, hooks)) and not (shows or run.program.measures) and run.came_out_like(before)


def _of_no_kind(run: Run, before: Run) -> Iterator[Diagnostic]:
    """A new card has figures like the game's own, but none of the words by which its rules tell cards apart."""
    book, old = run.game.edition.book, before.program
    words = [name for name, type in old.columns.items() if type.kind is Kind.WORD]
    for table in (node for node in book.all(tree.Cards) if book.kind_of(node.span.source) == "house rule"):
        given = {column.name.text for column in table.columns}
        if words and given.isdisjoint(words) and not given.isdisjoint(old.columns):
            column, at = words[0], list(old.columns).index(words[0])
            commonest = Counter(old.designs[design].cells[at] for design in old.card_designs).most_common(1)[0][0]
            word = old.vocabulary.written(old.columns[column], commonest)
            message = f"These cards have no `{column}`, so the game will not play them as it does its ordinary cards."
            hint = f"If it should, add a `{column}` column, with a word such as `{word}`."
            hint += "\nA new word is one that no rule of the game knows, so then say what it scores too."
            yield _warning(_first_line(table.span), message, hint, Code.NEW_CARD_IN_OLD_CASE)


def _old_cases(run: Run, before: Run) -> Iterator[Diagnostic]:
    """A card of a new kind has come to one of the game's rules that few cards do, and nothing takes its place."""
    book, program = run.game.edition.book, run.program
    hooks = {hook.name.span: hook for hook in book.all(tree.Hook) if hook.name.span in program.changes}
    tables = [node for node in book.all(tree.Cards) if book.kind_of(node.span.source) == "house rule"]
    replaced = {
        rule.rule
        for rule in program.cards_given or ()
        if rule.span in hooks and hooks[rule.span].placing == "instead of" and rule.span not in run.idle_changes
    }
    in_deck, told = set(program.card_designs), set[Tallied]()
    for design in sorted(in_deck.intersection(_new_kinds(program, before.program))):
        special = [
            r for r, given in run.designs_given.items() if design in given and 2 * len(given) <= len(in_deck) + 1
        ]
        own = [rule for rule in special if book.kind_of(rule.span.source) != "house rule"]
        if own and own[0] not in told and replaced.isdisjoint(rule.rule for rule in special):
            told.add(rule := own[0])
            name, card = rule.rule, program.designs[design].name
            added = next((span for span, hook in hooks.items() if hook.name.text == name), None)
            message = f'The game\'s own `{name}` happens for the new card "{card}" too ({rule.span.place}).'
            hint = f"For it to do only what you say, write `instead of {name} when ...:`."
            hint += " To keep both, add `as usual` under that."
            yield _warning(added or _first_line(tables[-1].span), message, hint, Code.NEW_CARD_IN_OLD_CASE)


def _new_kinds(program: Program, unchanged: Program) -> Iterator[int]:
    """The designs whose words, in the unchanged game's columns, no card of that game has."""
    columns = [name for name, type in unchanged.columns.items() if type.kind is Kind.WORD]

    def kinds(of: Program) -> list[tuple[str, ...]]:
        cells = (dict(zip(of.columns, design.cells, strict=True)) for design in of.designs)
        return [tuple(of.vocabulary.written(of.columns[name], each[name]) for name in columns) for each in cells]

    old = set(kinds(unchanged))
    return (design for design, kind in enumerate(kinds(program)) if kind not in old)
