"""The guests' sheet, in the author's words. Where the author gave none, it has the step-by-step sheet's."""

from collections import Counter
from collections.abc import Callable, Iterator

from attrs import define, field

from ruledsl.check.deck_steps import CardRow
from ruledsl.check.kinds import Stage
from ruledsl.check.warnings import live_versions
from ruledsl.compose.hooks import LIFE_CYCLE, Version
from ruledsl.english import joined, spaced
from ruledsl.explain import equipment
from ruledsl.explain.layout import Point, Section
from ruledsl.explain.passages import Passages
from ruledsl.explain.sheet import Sheet
from ruledsl.syntax import tree
from ruledsl.verbs import Action

# These share a line with another stage, whose text it is.
_SECOND_ON_A_LINE = (Stage.CAN_TAKE_TURN, Stage.SKIP, Stage.END, Stage.CAN_WIN)
_OF_CARDS = (tree.Cards, tree.Sheet, tree.RemoveCards, tree.ChangeCards)
_OF_THE_TABLE = (tree.Players, tree.Counter, tree.Pile, tree.Replacement, tree.Words, tree.Die, tree.Shows, tree.Option)
_CARDS = "The cards"
_PRECEDENCE = "Wherever a house rule and the rest of this sheet differ, follow the house rule."
_OFF = ("no", "off")


def _only_adds(version: Version, *placings: str) -> bool:
    return version.acts and version.hook is not None and version.hook.placing in placings


def _only_ends_the_game(version: Version) -> bool:
    steps = (node for node in tree.walk(version.written) if isinstance(node, tree.Action | tree.Move))
    return {getattr(step, "verb", None) for step in steps} in ({Action.END_GAME}, {Action.WIN})


def _introduced(title: tree.Title, points: list[Point]) -> Point:
    """With no description of its own, a house rule is summed up by its plain sentences further down."""
    own = (point.text for point in points if point.house_rule == title.title.text and not point.under)
    return Point(" ".join((f"{title.title.text}.", *(title.description or own))))


@define
class GuestsSheet:
    steps: Sheet
    passages: Passages
    _told: set[str] = field(factory=set)
    _other_endings: list[Point] = field(factory=list)

    def sections(self) -> Iterator[Section]:
        opening, *rest = self._of_the_game()
        cards_first = sorted(rest, key=lambda section: section.heading != _CARDS)
        points = [point for section in cards_first for point in section.points]
        yield opening
        house_rules = [_introduced(title, points) for title in self.steps.game.edition.book.house_rules]
        yield Section("House rules", house_rules and [*house_rules, Point(_PRECEDENCE)])
        yield from rest

    def _of_the_game(self) -> Iterator[Section]:
        steps, game = self.steps, self.steps.game
        book = game.edition.book
        steps.voice.described = frozenset(n for n, rule in book.rules.items() if self._is_described(rule.original))
        changed = {name: each for name, each in game.options.items() if each.value not in (each.default, *_OFF)}
        yield steps.opening()
        yield Section("Options", list(steps.options(changed)))
        is_in_words = bool(steps.voice.described.intersection(LIFE_CYCLE))
        yield Section("What you need", [] if is_in_words else equipment.needed(steps.voice))
        yield Section("Setup", [*self._under(*_OF_THE_TABLE), *self._setup()])
        yield Section("A turn", self._stages(steps.turn, Stage.TURN, Stage.CAN_TAKE_TURN, Stage.SKIP))
        yield Section("The end", [*self._stages(steps.ending, Stage.GAME_OVER, Stage.END), *self._other_endings])
        yield Section("Scoring", list(self._scoring()))
        yield Section(_CARDS, list(self._cards()) if is_in_words else [])
        yield from steps.details(lambda name: self._rule(name) if name in steps.voice.described else steps.rule(name))

    def _setup(self) -> list[Point]:
        """A rule is told where it is first used, unless a step of the turn has a text that leads into it."""
        turn = self.steps.game.edition.book.rules[Stage.TURN].original
        kept = {step.span.text for step in turn.body if self.passages.are_under(step.span)}
        self._told |= kept
        points = self._stages(lambda: self.steps.rule(Stage.SETUP), Stage.SETUP)
        self._told -= kept
        return points

    def _is_described(self, version: Version) -> bool:
        is_left_out = version.name in LIFE_CYCLE and version.span.line == self.steps.game.edition.book.title.span.line
        return not is_left_out and self.passages.are_under(version.span)

    def _stages(self, derived: Callable[[], list[Point]], main: Stage, *others: Stage) -> list[Point]:
        live = self._live(main)
        is_redefined = not live[-1].acts and any(self._lacks_words(version, live) for version in live)
        if is_redefined or not any(map(self._is_described, live)):
            return derived()
        return [point for stage in (main, *others) for point in self._rule(stage)]

    def _live(self, name: str) -> list[Version]:
        versions = live_versions(self.steps.game.edition.book.rules[name])
        return [version for version in versions if not version.hook or self.steps.applies(version.hook) != 0]

    def _rule(self, name: str) -> list[Point]:
        self._told.add(name)
        steps, live, points = self.steps, self._live(name), list[Point]()
        # The turn's text also says who skips one.
        changes = [*live, *self._live(Stage.SKIP), *self._live(Stage.CAN_TAKE_TURN)] if name == Stage.TURN else live
        titles = dict.fromkeys(steps.voice.house_rule(each.span) for each in changes if self._may_contradict(each))
        changed_by = joined(f'"{title}"' for title in titles if title)
        first = [version for version in live if _only_adds(version, "before")]
        for version in (*first, *(version for version in reversed(live) if version not in first)):
            if _only_adds(version, "before", "after") and _only_ends_the_game(version):
                self._other_endings += self._ending(version, live)
            elif self._lacks_words(version, live):
                points += self._derived(version, live)
            else:
                points += self._version(version, "" if version.hook else changed_by, is_alone=version is live[-1])
        return points

    def _ending(self, version: Version, live: list[Version]) -> list[Point]:
        """The other sentences of a house rule will hardly have told of it."""
        file = (book := self.steps.game.edition.book).files[book.layer(version.span.source)]
        if self._is_described(version) or (file.title and file.title.description):
            return list(self._version(version, "", is_alone=False))
        return self._derived(version, live)

    def _may_contradict(self, version: Version) -> bool:
        stands_apart = self._is_described(version) or _only_ends_the_game(version) or self._only_keeps_count(version)
        return version.hook is not None and not (_only_adds(version, "before", "after") and stands_apart)

    def _only_keeps_count(self, version: Version) -> bool:
        """In counters of the house rule's own, which no text of the game's is about."""
        counters = self.steps.game.edition.book.all(tree.Counter)
        own = {node.name.text for node in counters if node.span.source is version.span.source}
        steps = [node for node in tree.walk(version.written) if isinstance(node, tree.Statement)]
        setting = (each for each in steps if isinstance(each, tree.Action) and each.verb in (Action.SET, Action.ADD))
        return sum(any(isinstance(n, tree.Name) and n.text in own for n in tree.walk(s)) for s in setting) == len(steps)

    def _derived(self, version: Version, live: list[Version]) -> list[Point]:
        points = self.steps.versions([version])
        if version.original not in live or self._is_described(version.original):
            return points
        # Nothing above says which step this is about.
        return [Point(f'For "{spaced(version.name)}":', points)] if points else []

    def _lacks_words(self, version: Version, live: list[Version]) -> bool:
        """A house rule's description will do for a change that leaves something to read, as will a game's texts."""
        file = (book := self.steps.game.edition.book).files[book.layer(version.span.source)]
        if not version.hook or not file.title or self._is_described(version):
            return False
        if file.title.kind != "house rule":
            return file.title.kind == "game" and not file.passages
        tables = [node for node in file.declarations if isinstance(node, tree.Cards)]
        has_card_text = any(self.steps.voice.program.designs[n].text for n in self._added_by() if tables)
        return not (version.original in live and (file.title.description or file.passages or has_card_text))

    def _added_by(self) -> dict[int, str]:
        """The designs that house rules add, with their titles."""
        voice = self.steps.voice
        rows = (step for step in voice.rules.deck if isinstance(step, CardRow) and voice.house_rule(step.span))
        return {design: voice.house_rule(row.span) for row in rows for design in row.designs}

    def _version(self, version: Version, changed_by: str, is_alone: bool) -> Iterator[Point]:
        rules, house_rule = self.steps.game.edition.book.rules, self.steps.voice.house_rule(version.span)
        is_second = version.name in _SECOND_ON_A_LINE and (not version.hook or version.hook.name.text != version.name)
        # A new ending is a condition and a block, of which the block has the line's name.
        is_second |= version.name == Stage.GAME_OVER and bool(version.hook and version.hook.name.text == Stage.END)
        for found in self.passages.within(version.span, version.written, after_first=is_second):
            if isinstance(found, str):
                note = f" (But see the house rule {changed_by}.)" if changed_by else ""
                yield Point(found + note, house_rule=house_rule)
            elif found.text in rules and found.text not in LIFE_CYCLE and found.text not in self._told:
                # What a house rule borrows from the game is told where the game uses it.
                is_borrowed = house_rule and not self.steps.voice.house_rule(rules[found.text].original.span)
                if is_alone or not is_borrowed:
                    yield from self._rule(found.text)

    def _under(self, *kinds: type[tree.Declaration]) -> list[Point]:
        nodes = (node for node in self.steps.game.edition.book.all(tree.Declaration) if isinstance(node, kinds))
        return [point for node in nodes for point in self._one(node)]

    def _one(self, node: tree.Declaration) -> list[Point]:
        voice = self.steps.voice
        is_left_out = isinstance(node, _OF_CARDS) and node.condition and voice.fixed(node.condition) == 0
        text = "" if is_left_out else self.passages.under(node.span)
        return [Point(text, house_rule=voice.house_rule(node.span))] if text else []

    def _scoring(self) -> Iterator[Point]:
        steps = self.steps
        yield from self._stages(lambda: [steps.score()], Stage.SCORE, Stage.CAN_WIN)
        rounds = steps.game.edition.book.last(tree.Rounds)
        yield from self._one(rounds) if rounds and self.passages.are_under(rounds.span) else steps.rounds()
        yield from steps.goal(self._one)
        if Stage.SCORE not in steps.voice.described:
            yield from steps.qualification()

    def _cards(self) -> Iterator[Point]:
        """The texts under the tables stand for their cards, unless a later file has changed those without a word."""
        voice, is_described = self.steps.voice, self.passages.are_under
        lines = [node for node in voice.book.all(tree.Declaration) if isinstance(node, _OF_CARDS)]
        described = {node.span.source for node in lines if is_described(node.span)}
        changes = (node for node in lines if not (voice.house_rule(node.span) and isinstance(node, tree.Cards)))
        if not described or any(node.span.source not in described for node in changes):
            yield from equipment.cards(voice)
            return
        yield from self._under(*_OF_CARDS)
        added_by = self._added_by()
        for number, copies in sorted(Counter(voice.program.card_designs).items()):
            if (design := voice.program.designs[number]).text or number in added_by:
                yield Point(
                    "Add " * (number in added_by) + equipment.as_printed(design, copies),
                    house_rule=added_by.get(number, ""),
                )
