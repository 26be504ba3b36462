"""Finds what is allowed but is probably not meant: things never used, and things that can never happen."""

from collections import Counter, defaultdict, deque
from collections.abc import Container, Iterable, Iterator
from difflib import SequenceMatcher
from itertools import pairwise

from attrs import define, field

from ruledsl import limits
from ruledsl.check import copies, model, orders, signs
from ruledsl.check.kinds import Field, Function, Name, Stage
from ruledsl.check.scope import World
from ruledsl.check.spelling import guess
from ruledsl.check.words import column_set
from ruledsl.codes import Code
from ruledsl.compose.hooks import LIFE_CYCLE, Version
from ruledsl.compose.rulebook import Rulebook, first_word
from ruledsl.diagnostics import Span
from ruledsl.english import closest
from ruledsl.syntax import tree
from ruledsl.syntax.columns import COPIES, OTHER_COPIES, SheetWord
from ruledsl.verbs import Action

_MOST_SPELLINGS_COMPARED = 20_000
_MOST_RANGES_COMPARED = 50
_LEAVES = (Action.STOP, Action.FINISH, Action.END_TURN, Action.END_ROUND, Action.END_GAME, Action.WIN)


def warn(world: World, examples: Iterable[model.Example]) -> None:
    book, report = world.book, world.report
    for span, reason in world.hopeless.items():
        if reason and span.source not in world.libraries:
            report.warn(span, reason, "Correct it, or remove this case.", code=Code.NEVER_HAPPENS)
    _unused(world)
    _only_one_round(world)
    _chosen_in_vain(world)
    _first_of_those_tied(world)
    _at_unexpected_times(world)
    _past_the_last_card(world)
    _ending_without_its_steps(world)
    _near_misses(world)
    _copies_by_another_name(world)
    for rule in book.rules.values():
        for version in rule.chain():
            _dead_lines(world, version)
            _may_be_missing(world, version)
            _always_so(world, version)
    _overruled(world)
    orders.warn(world)
    signs.warn(world)
    copies.warn(report, [*world.routines.values(), *(example.script for example in examples)])


def _mentions(roots: object) -> set[str]:
    return {node.text for node in tree.walk(roots) if isinstance(node, tree.Name) and not isinstance(node, SheetWord)}


def _reached(book: Rulebook, start: Iterable[str], live_only: bool, avoiding: Container[str] = ()) -> set[str]:
    reached, waiting = set(), list(start)
    while waiting:
        if (name := waiting.pop()) not in reached and name not in avoiding:
            reached.add(name)
            if rule := book.rules.get(name):
                versions = live_versions(rule) if live_only else rule.chain()
                waiting += _mentions([version.written for version in versions])
    return reached


def _roots(book: Rulebook) -> set[str]:
    parts = [_worked_out(node) for node in book.all(tree.Declaration)]
    return {*LIFE_CYCLE, *_mentions(parts)}


def _worked_out(node: tree.Declaration) -> object:
    """The values in a declaration that are no part of a rule."""
    match node:
        case tree.Counter():
            return node.initial, node.keys
        case tree.Pile():
            return node.count, node.keys, node.traits
        case tree.Replacement():
            return node.initial, node.count, node.traits
        case tree.Shows():
            return node.value, node.condition
        case tree.Cards():
            return node.condition, node.rows, [column.default for column in node.columns]
        case tree.ChangeCards():
            return node.condition, node.value
        case tree.RemoveCards() | tree.Turn() | tree.Ending():
            return node.condition
        case tree.Score():
            return node.among, node.condition
        case tree.TieBreak() | tree.Measure():
            return node.value
        case tree.Rounds():
            return node.until
        case tree.Strategy():
            return node.ratings
    return None


def _unused(world: World) -> None:
    book = world.book
    used = _reached(book, _roots(book), live_only=False)
    in_examples = _reached(book, _mentions(list(book.all(tree.Example))), live_only=False)
    for node in book.all(tree.Declaration):
        if not isinstance(node, tree.Routine | tree.Option) or node.span.source in world.libraries:
            continue
        name = node.name.text
        if name not in used and isinstance(node, tree.Option):
            world.warn(
                node.name.span,
                f"The option `{name}` changes nothing.",
                "Use it in a rule, or remove it.",
                code=Code.UNUSED,
            )
        elif name not in used and isinstance(node, tree.Routine) and name not in in_examples:
            hint = "Name it in `turn` or another rule where it should happen, or remove it."
            world.warn(
                node.name.span,
                f"`{name}` is never used.",
                hint if node.acts else "Use it, or remove it.",
                code=Code.UNUSED,
            )


def _at_unexpected_times(world: World) -> None:
    book, turn = world.book, world.book.last(tree.Turn)
    hooks = [hook for hook in book.all(tree.Hook) if book.kind_of(hook.span.source) == "house rule"]
    if not hooks:
        return
    in_both = _reached(book, [Stage.SETUP], live_only=True) & _reached(book, [Stage.TURN], live_only=True)
    minds_skips = any(hook.name.text == Stage.SKIP for hook in hooks)
    for hook in hooks:
        name, mentioned = hook.name.text, _mentions([hook.condition, hook.body])
        verbs = {node.verb for node in tree.walk(hook.body) if isinstance(node, tree.Action)}
        if name in in_both and verbs & {Action.REVERSE, Action.NEXT_TURN} and Name.TURNS.value not in mentioned:
            message = f"The setup uses `{name}` too, so this can change who starts."
            hint = "To keep it to the turns, put `turns > 0` in its `when`."
            world.warn(hook.name.span, message, hint, code=Code.OUT_OF_ORDER)
        counts_turns = Field.TURNS_TAKEN.value in _mentions(hook.condition)
        if name == Stage.TURN and counts_turns and turn and turn.condition and not minds_skips:
            message = "`turns_taken` counts skipped turns too, but this is not looked at on a skip."
            hint = f"Write the same again under `{hook.placing} skip`, or count only real turns with `turns`."
            world.warn(hook.name.span, message, hint, code=Code.LEFT_OUT)


def _past_the_last_card(world: World) -> None:
    """Few games run a deck right down, so the trial can miss this."""
    book, ending = world.book, world.book.last(tree.Ending)
    parts = _parts(ending.condition, "or") if ending else []
    emptied = {p.left.span.text for p in parts if isinstance(p, tree.Binary) and p.span.text.endswith(" is empty")}
    in_turns = _reached(book, [Stage.TURN], live_only=True)
    for hook in book.all(tree.Hook) if emptied else ():
        if hook.placing == "after" and hook.name.text in in_turns and book.kind_of(hook.span.source) == "house rule":
            nodes = list(tree.walk(hook.body))
            guards = [node.condition for node in nodes if isinstance(node, tree.Arm | tree.While)]
            unasked = emptied - _mentions([hook.condition, guards])
            for top in (node.cards for node in nodes if isinstance(node, tree.Move)):
                if isinstance(top, tree.Field) and top.name.text == "top" and (pile := top.owner.span.text) in unasked:
                    message = f"The game goes on until `{pile}` is empty, and then this has no card to move."
                    hint = f"Put it under `if any({pile}):`, or add `any({pile})` to the `when`."
                    world.warn(top.span, message, hint, code=Code.MAY_BE_NONE)


def _first_of_those_tied(world: World) -> None:
    hooks = (hook for hook in world.book.all(tree.Hook) if world.book.kind_of(hook.span.source) == "house rule")
    for node in tree.walk([hook.condition for hook in hooks]):
        match node:
            case tree.Binary(
                left=tree.Name(text="player"),
                operator="is",
                right=tree.Call(name=tree.Name(text="highest" | "lowest" as end), arguments=(tree.By() as keyed,)),
            ):
                best = f"{'max' if end == 'highest' else 'min'}({keyed.span.text})"
                tied = f"{keyed.source.span.text} where {keyed.key.span.text} is {best}"
                message = f"If several are tied, `{end}` gives only the first of them."
                world.warn(
                    node.span, message, f"For all who are tied, use `player is in ({tied})`.", code=Code.LEFT_OUT
                )


def _chosen_in_vain(world: World) -> None:
    """`as usual` cannot see a change's own names, so it asks again."""
    for hook in world.book.all(tree.Hook):
        nodes = list(tree.walk(hook.body))
        uses = Counter(node.text for node in nodes if isinstance(node, tree.Name))
        version = world.book.rules.get(hook.name.text)
        theirs = {n.name.text for n in tree.walk(version and version.original.written) if isinstance(n, tree.Choice)}
        for choice in (node for node in nodes if isinstance(node, tree.Choice) and uses[node.name.text] == 1):
            if (name := choice.name.text) in theirs:
                message = f"Nothing uses this `{name}`: the game's own `{hook.name.text}` makes its own choice."
                hint = "To narrow that choice, change the name that it chooses `from`, if it has one."
                hint += f" Otherwise copy the steps of `{hook.name.text}` here, in place of `as usual`."
                world.warn(choice.name.span, message, hint, code=Code.UNUSED)


def _only_one_round(world: World) -> None:
    uses = (node for node, terms in world.meanings.items() if model.is_built_in(terms[0], Name.ROUND))
    for node in () if world.book.last(tree.Rounds) else uses:
        if node.span.source not in world.libraries:
            hint = (
                "To stop after some turns round the table, write `end after 4 turns each`, with `instead of` first in a"
            )
            hint += " house rule.\nTo count them, use `player.turns_taken`."
            world.warn(
                node.span, "This game has no `rounds` line, so `round` is always 1.", hint, code=Code.ALWAYS_THE_SAME
            )


def _does_more_than_show(version: Version) -> bool:
    steps = (node for node in tree.walk(version.body) if isinstance(node, tree.Action | tree.Move | tree.Evaluate))
    return any(not isinstance(step, tree.Action) or step.verb is not Action.SHOW for step in steps)


def _ending_without_its_steps(world: World) -> None:
    """`instead of end when as usual or ...` reads as if it only added a way to end."""
    for version in world.book.rules[Stage.END].chain():
        hook, before = version.hook, version.previous
        if not hook or version.body or not before or not _does_more_than_show(before):
            continue
        written = next(each for each in world.book.all(tree.Hook) if each.name is hook.name)
        if any(isinstance(node, tree.AsUsual) for node in tree.walk(written.condition)):
            message = f"This keeps the usual ending, but drops the steps that go with it ({before.span.place})."
            hint = "To add a way to end and leave that one alone, write `after turn when ...: end game`.\n"
            hint += "Or end this line with a colon, and put `as usual` under it to keep them or `do nothing` not to."
            world.warn(hook.name.span, message, hint, code=Code.LEFT_OUT)


def _near_misses(world: World) -> None:
    """A card table makes new words, so one that is misspelt there is no error. It shows by being used just once."""
    declarations = [file.declarations for file in world.book.files]
    uses = Counter(node.text for node in tree.walk(declarations) if isinstance(node, tree.Name))
    pairs_left = _MOST_SPELLINGS_COMPARED
    for column in world.columns:
        words = [word for word in world.words.families[column_set(column)] if isinstance(word, str)][:200]
        common = [word for word in words if uses[word] > 1]
        for word in (word for word in words if uses[word] == 1):
            if (pairs_left := pairs_left - len(common)) < 0:
                return
            if (meant := closest(word, common)) and SequenceMatcher(None, word.casefold(), meant).ratio() >= 0.8:
                message = f"`{word}` is a new {column}, which no rule mentions."
                span = world.words.first_place(word)
                world.warn(span, message, guess(span, common) or "", code=Code.NEW_WORD)


def _copies_by_another_name(world: World) -> None:
    terms = (term for meanings in world.meanings.values() for term in meanings)
    read = {term.index for term in terms if isinstance(term, model.Column)}
    unread = {name for name, index in world.catalogue.column_numbers.items() if index not in read}
    for table in world.book.all(tree.Cards):
        names = {column.name.text: column.name.span for column in table.columns}
        for name in (name for name in names if name.casefold() in OTHER_COPIES and COPIES not in names):
            is_in_name = table.naming and f"{{{name}}}" in table.naming.text
            if name in unread and not is_in_name:
                message = f"Nothing reads `{name}`, and it does not say how many there are of a card."
                hint = f"For that, call the column `{COPIES}`."
                world.warn(names[name], message, hint, code=Code.UNUSED)


def _may_be_missing(world: World, version: Version) -> None:
    choices, needed, asked = [], set(), set()
    for node in tree.walk(version.written):
        match node:
            case tree.Choice(optional=True) if not (node.body or node.otherwise or node.amount):
                choices.append(node.name)
            case tree.Field(owner=subject) | tree.Move(cards=subject):
                needed |= _mentions(subject)
            case tree.Binary(right=tree.Name(text="none" | "nobody")):
                asked |= _mentions(node.left)
    for name in choices:
        if name.text in needed and name.text not in asked:
            hint = "End this line with a colon, and indent under it what happens if they do choose."
            world.warn(
                name.span, f"If the player passes, there is no `{name.text}` to use.", hint, code=Code.MAY_BE_NONE
            )


def _always_so(world: World, version: Version) -> None:
    """`if yes:` after a question looks as if it tested the answer."""
    answer = "answer"
    for node in tree.walk(version.written):
        if isinstance(node, tree.Choice):
            answer = node.name.text
        elif isinstance(node, tree.Cases) and node.keyword == "if":
            for word in (arm.condition for arm in node.arms if arm.condition.span.text in ("yes", "no")):
                text = word.span.text
                message = f"`if {text}` tests nothing, so this {'always' if text == 'yes' else 'never'} happens."
                world.warn(
                    word.span,
                    message,
                    f"Say what is to be tested, as in `if {answer} is {text}:`.",
                    code=Code.ALWAYS_THE_SAME,
                )


def _falls_through(version: Version) -> bool:
    """Whether a hook's own body can still lead to the version behind it."""
    hook = version.hook
    assert hook
    if hook.placing == "after" or (version.acts and hook.placing == "before"):
        return True
    nodes = list(tree.walk(hook.body))
    open_table = not version.acts and any(isinstance(n, tree.Cases) and n.otherwise is None for n in nodes)
    return open_table or any(isinstance(node, tree.AsUsual) for node in nodes)


def live_versions(rule: Version) -> Iterator[Version]:
    for version in rule.chain():
        yield version
        if version.hook and version.hook.condition is None and not _falls_through(version):
            return


def _overruled(world: World) -> None:
    book = world.book
    accounted_for = _reached(book, _roots(book), live_only=True)
    titles = {file.source: file.title for file in book.files}

    def describe(version: Version) -> str:
        title = titles[version.span.source]
        return f'"{title.title.text}" ({version.span.place})' if title else version.span.place

    def report(hidden: Version, by: Version) -> None:
        message = f"This part of {describe(hidden)} never happens, because {describe(by)} replaces `{by.name}`."
        hint = "Give the later one a `when`, end it with `as usual`, or put the two in the other order."
        world.warn(hidden.span, message, hint, code=Code.NEVER_HAPPENS)

    for rule in book.rules.values():
        chain = list(rule.chain())
        for index, later in enumerate(chain):
            if later.hook is None or _falls_through(later):
                continue
            behind, condition = chain[index + 1 :], later.hook.condition
            covered = _Covered()
            if condition:
                covered.add(condition, condition.span)
            for earlier in behind:
                if earlier.hook and (condition is None or covered.by(earlier.hook.condition)):
                    report(earlier, later)
            if condition is None:
                orphans = _reached(book, _mentions([v.written for v in behind]), False, avoiding=accounted_for)
                accounted_for |= orphans
                for orphan in (v for name in orphans if name in book.rules for v in book.rules[name].chain() if v.hook):
                    report(orphan, later)


def _dead_lines(world: World, version: Version) -> None:
    for node in tree.walk(version.written):
        if isinstance(node, tree.Cases):
            covered = _Covered()
            for arm in node.arms:
                if earlier := covered.by(arm.condition):
                    message = f"This case can never match, because line {earlier.line} matches first."
                    world.warn(
                        arm.condition.span, message, "Put it above that line, or remove it.", code=Code.NEVER_HAPPENS
                    )
                covered.add(arm.condition, arm.span)
    blocks = [part for node in tree.walk(version.written) for part in vars(node).values() if isinstance(part, tuple)]
    for block in filter(None, (version.hook.body if version.hook else version.body, *blocks)):
        for before, after in pairwise(block):
            if isinstance(before, tree.Action) and before.verb in _LEAVES:
                message = f"This never happens, because it comes right after `{before.span.text}`."
                world.warn(first_word(after), message, "Move it up, or remove it.", code=Code.NEVER_HAPPENS)
            elif _is_table(before) and _is_table(after):
                message = "This `when` comes after `otherwise`, so it starts a new table."
                world.warn(first_word(after), message, "Move it above `otherwise`, or write `if`.", code=Code.MISPLACED)


def _is_table(statement: object) -> bool:
    return isinstance(statement, tree.Cases) and statement.keyword == "when"


@define
class _Covered:
    """Conditions that have been dealt with, each with its place."""

    _texts: dict[str, Span] = field(factory=dict)
    _ranges: dict[str, deque[tuple[int, int, Span]]] = field(factory=lambda: defaultdict(deque))

    def add(self, condition: tree.Value, place: Span) -> None:
        for part in _parts(condition, "or"):
            if Function.RANDOM.value not in _mentions(part):
                self._texts.setdefault(" ".join(part.span.text.split()), place)
            if interval := _interval(part):
                ranges = self._ranges[interval[0]]
                ranges.append((*interval[1:], place))
                if len(ranges) > _MOST_RANGES_COMPARED:
                    ranges.popleft()

    def by(self, condition: tree.Value | None) -> Span | None:
        """The first of them that surely holds whenever this does."""
        places = [self._texts.get("yes")]
        for part in _parts(condition, "and") if condition else ():
            places.append(self._texts.get(" ".join(part.span.text.split())))
            if interval := _interval(part):
                subject, least, most = interval
                places += [place for low, high, place in self._ranges[subject] if low <= least and most <= high]
        return min(filter(None, places), key=lambda place: place.line, default=None)


def _parts(condition: tree.Value, word: str) -> list[tree.Value]:
    """The condition, and all that this word joins in it."""
    parts = [condition]
    for part in parts:
        if isinstance(part, tree.Binary) and part.operator == word:
            parts += (part.left, part.right)
    return parts


def _interval(condition: tree.Value) -> tuple[str, int, int] | None:
    if not (isinstance(condition, tree.Binary) and isinstance(condition.right, tree.Number)):
        return None
    number, far = condition.right.value, limits.NUMBER
    ranges = {
        "is": (number, number),
        "<": (-far, number - 1),
        "<=": (-far, number),
        ">": (number + 1, far),
        ">=": (number, far),
    }
    bounds = ranges.get(condition.operator)
    return bounds and (condition.left.span.text, *bounds)
