"""Gathers the game's words. They come only from `words` lines, dice, options, card tables and choice lists."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import cached_property
from itertools import islice

from attrs import define, field, frozen

from ruledsl import limits
from ruledsl.check.kinds import Name
from ruledsl.codes import Code
from ruledsl.compose.rulebook import Rulebook
from ruledsl.diagnostics import Diagnostic, Report, RulesError, Span
from ruledsl.english import closest, folded
from ruledsl.sheets.grid import Grid
from ruledsl.syntax import tree
from ruledsl.syntax.columns import COPIES, SheetWord
from ruledsl.syntax.columns import RESERVED_NAMES as RESERVED_NAMES
from ruledsl.types import NUMBER, YES_NO, Holder, Kind, Type, Vocabulary, as_text, is_text

Literal = tuple[int, Type]
_MOST_NEIGHBOURS = 200
_BUILT_IN = frozenset(name.value for name in Name)


@frozen
class Clash:
    """A word that stands for the same number as another member of a set."""

    word: str
    other: str | int
    where: str
    span: Span


@define
class _Count:
    """How far a set has got with giving its words numbers."""

    scale: str
    last: int
    used: set[int] = field(factory=set)
    highest: int = -limits.NUMBER


@define(slots=False)
class Words:
    report: Report
    # For a word that would clash where it first comes, a number that it must be above.
    floors: dict[str, int] = field(factory=dict)
    vocabulary: Vocabulary = field(factory=Vocabulary)
    # Each set's members in order: words, and for an ordered set numbers too.
    families: dict[str, dict[str | int, None]] = field(factory=lambda: defaultdict(dict))
    # The sets that a `words` line named, which can be used as lists.
    named: dict[str, Span] = field(factory=dict)
    # Where each word that has its name to itself is first written. A sheet's words do not.
    spans: dict[str, Span] = field(factory=dict)
    # What each text and each of a sheet's words came to.
    _cells: dict[tree.Value, str] = field(factory=dict)
    _spelt: dict[frozenset[str], dict[str, str]] = field(factory=dict)
    left_out: set[tree.Value] = field(factory=set)
    # For each set, where each word and each number written in figures is put in it.
    _places: dict[str, dict[str | int, Span]] = field(factory=lambda: defaultdict(dict))
    _values: dict[str, int] = field(factory=dict)
    _homes: dict[str, list[str]] = field(factory=lambda: defaultdict(list))
    _counts: dict[str, _Count] = field(factory=dict)
    _tops: dict[str, int] = field(factory=dict)
    _literals: dict[str, Literal] = field(factory=dict)
    _possible: dict[frozenset[str], dict[str, None]] = field(factory=dict)
    _scale_of: dict[str, str] = field(factory=dict)
    _listed: int = 0
    _highest: int = 0

    def __contains__(self, word: str) -> bool:
        return word in self._values

    def literal(self, member: str | int, family: str = "") -> Literal:
        if isinstance(member, int):
            return member, Type(Kind.NUMBER, families=frozenset({family} & self.vocabulary.scales.keys()))
        if member not in self._literals:
            scale = self._scale_of.get(member)
            type = Type(
                Kind.NUMBER if scale else Kind.WORD, families=frozenset([scale] if scale else self._homes[member])
            )
            self._literals[member] = self._values[member], type
        return self._literals[member]

    def possible(self, type: Type) -> Collection[str]:
        """Ask only once every set has been declared."""
        if type.families not in self._possible:
            members = (m for family in sorted(type.families) for m in self.families[family])
            self._possible[type.families] = dict.fromkeys(m for m in members if isinstance(m, str))
        return self._possible[type.families]

    def spellings(self, type: Type) -> list[str]:
        """Whatever such a value can be that may be written in quotes."""
        return [self.vocabulary.spellings[word] for word in dict.fromkeys(self._by_spelling(type).values())]

    def spelt(self, text: str, type: Type) -> Literal | None:
        by_spelling = self._by_spelling(type)
        word = by_spelling.get(as_text(text)) or by_spelling.get(folded(text))
        return self.literal(word) if word else None

    def _by_spelling(self, type: Type) -> dict[str, str]:
        if type.kind is not Kind.WORD or not (spellings := self.vocabulary.spellings):
            return {}
        if type.families not in self._spelt:
            words = [word for word in self.possible(type) if word in spellings]
            self._spelt[type.families] = {word: word for word in words} | {folded(spellings[w]): w for w in words[::-1]}
        return self._spelt[type.families]

    @cached_property
    def any_column(self) -> Type:
        return Type(Kind.WORD, families=frozenset(name for name in self.families if name.startswith(column_set(""))))

    def first_place(self, word: str) -> Span:
        return self.spans.get(word) or self._places[self._homes[word][0]][word]

    def neighbours(self, word: str) -> Iterator[str]:
        """The words that share a set with it, other than those that only a sheet has."""
        homes = [self._scale_of[word]] if word in self._scale_of else self._homes[word]
        return (m for family in homes for m in self.families[family] if isinstance(m, str) and m in self.spans)

    def literals(self, value: tree.Value) -> list[Literal] | None:
        """The values written out here: a number, a range, a word, a set of words, yes or no, or a list."""
        found = self.peek(value)
        self.spend(len(found or ()), value.span)
        return found

    def spend(self, values: int, span: Span) -> None:
        """Ranges and tables multiply what a small file can spell out."""
        self._listed += values
        if self._listed > limits.LISTED_VALUES:
            message = f"This game's ranges, sets and tables spell out more than {limits.LISTED_VALUES:,} values."
            raise RulesError(Diagnostic(span, message, "Use smaller ranges.", code=Code.OVER_LIMIT))

    def peek(self, value: tree.Value) -> list[Literal] | None:
        """The same, for a value that has been counted against the limit already."""
        match value:
            case tree.Text() | SheetWord() if value in self._cells:
                return [self.literal(self._cells[value])]
            case tree.Number():
                return [(value.value, Type(Kind.NUMBER, value.currency))]
            case tree.Minus(operand=tree.Number() as number):
                return [(-number.value, Type(Kind.NUMBER, number.currency))]
            case tree.Name(text="yes" | "no"):
                return [(int(value.text == "yes"), YES_NO)]
            case tree.Name() if value.text in self:
                return [self.literal(value.text)]
            case tree.Name() if value.text in self.named:
                return [self.literal(member, value.text) for member in self.families[value.text]]
            case tree.Listing():
                parts = [self.literals(item) for item in value.items]
                return None if None in parts else [literal for part in parts for literal in part or ()]
            case tree.Range() if bounds := self.bounds(value):
                numbers, type = bounds
                return [(number, type) for number in numbers] if len(numbers) <= limits.LIST_LENGTH else None
        return None

    def bounds(self, value: tree.Range) -> tuple[range, Type] | None:
        low, high = self.literals(value.low) or [], self.literals(value.high) or []
        if len(low) != 1 or len(high) != 1 or {low[0][1].kind, high[0][1].kind} != {Kind.NUMBER}:
            return None
        type = low[0][1] if high[0][1] == NUMBER else high[0][1]
        return (range(low[0][0], high[0][0] + 1), type) if low[0][0] <= high[0][0] else None

    def declare(self, family: str, written: Iterable[tree.Value], ordered: bool = False, above: int = 0) -> None:
        """Add to a set. If it is ordered or has numbers in it, each new word counts on from the one before."""
        members: list[str | int] = []
        for value in written:
            added: Sequence[str | int]
            placed: Sequence[str | int]
            if isinstance(value, tree.Name) and value.text in self.named:
                added, placed = list(self.families[value.text]), list(self._places[value.text])
                self.spend(len(added), value.span)
            elif isinstance(value, tree.Name) and value.text not in RESERVED_NAMES:
                added = placed = [value.text]
                self.spans.setdefault(value.text, value.span)
            else:
                added = [number for number, type in self.literals(value) or () if type.kind is Kind.NUMBER]
                # The numbers of `2 to ace` include those that have names.
                placed = () if any(isinstance(node, tree.Name) for node in tree.walk(value)) else added
            if not added:
                self.left_out.add(value)
            members += added
            for member in placed:
                self._places[family].setdefault(member, value.span)
        self._add(
            family, [member for member in dict.fromkeys(members) if member not in self.families[family]], ordered, above
        )

    def declare_texts(self, family: str, texts: Iterable[tuple[tree.Value, str]]) -> None:
        for node, text in texts:
            word = self._cells[node] = as_text(text)
            self.vocabulary.spellings[word] = text
            self._places[family].setdefault(word, node.span)
            # Among numbers it is a slip, which the table reports.
            if word not in self.families[family]:
                self.families[family][word] = None
                self._enter(family, word)

    def declare_from_sheet(self, family: str, cells: list[SheetWord], by_folded: dict[str, str]) -> None:
        """A cell that cannot be a word here without changing what something else means is text."""
        meant = {cell: by_folded.get(cell.text, cell.text) for cell in cells}
        has_numbers = any(self._number(member) is not None for member in self.families[family])
        is_ordered = has_numbers or all(word in self._scale_of for word in meant.values())
        for cell, word in meant.items():
            if (
                self._is_taken(word)
                or (word in self._scale_of and not is_ordered)
                or as_text(cell.span.text) in self.families[family]
            ):
                self.declare_texts(family, [(cell, cell.span.text)])
            else:
                self._cells[cell] = word
                self._places[family].setdefault(word, cell.span)
                self.vocabulary.spellings.setdefault(word, cell.span.text)
        new = dict.fromkeys(word for cell, word in meant.items() if self._cells[cell] == word)
        self._add(family, [word for word in new if word not in self.families[family]], ordered=False, above=0)

    def _is_taken(self, word: str) -> bool:
        return word in self.named or word in RESERVED_NAMES or (word in _BUILT_IN and word not in self)

    def let_go_bare(self, cell: tree.Text) -> None:
        """A rule that has `effect is draw` must still work when another card's effect becomes two words."""
        if (word := cell.text.lower()).isidentifier() and word not in self and not self._is_taken(word):
            self._values[word], self._homes[word] = self._values[self._cells[cell]], self._homes[self._cells[cell]]

    def is_plain(self, family: str) -> bool:
        return bool(self.families[family]) and all(self._number(m) is None for m in islice(self.families[family], 1))

    def _add(self, family: str, new: list[str | int], ordered: bool, above: int) -> None:
        members = self.families[family]
        # Until it is counted, a set is all plain words or all numbers, so its first member stands for the rest.
        sample = [*islice(members, 1), *new]
        words = [member for member in sample if isinstance(member, str)]
        scale = next((self._scale_of[word] for word in words if word in self._scale_of), None)
        members |= dict.fromkeys(new)
        if family in self._counts:
            self._count_on(self._counts[family], new, above)
        elif words and (ordered or scale or len(words) < len(sample)):
            first = next((n - index - 1 for index, n in enumerate(map(self._number, members)) if n is not None), 0)
            self._counts[family] = _Count(scale or family, first)
            self._count_on(self._counts[family], list(members), above)
        for word in (member for member in new if isinstance(member, str)):
            self._enter(family, word)

    def _enter(self, family: str, word: str) -> None:
        if word not in self._values:
            self._values[word] = len(self.vocabulary.words)
            self.vocabulary.words.append(word)
        self._homes[word].append(family)
        self._literals.pop(word, None)

    def _number(self, member: str | int) -> int | None:
        return member if isinstance(member, int) else self._values[member] if member in self._scale_of else None

    def _count_on(self, count: _Count, members: list[str | int], above: int) -> None:
        scale, names = count.scale, self.vocabulary.scales.setdefault(count.scale, {})
        known = [number for number in map(self._number, members) if number is not None]
        count.used.update(known)
        count.highest = max(count.highest, self._tops.get(scale, count.highest), above or count.highest, *known)
        for member in (member for member in members if isinstance(member, int) or not is_text(member)):
            if (number := self._number(member)) is None:
                assert isinstance(member, str)
                number = count.last + 1
                if number in count.used or number in names or 1 <= number <= above:
                    number = count.highest + 1
                if member in self.floors:
                    number = self._highest = max(number - 1, count.highest, self.floors[member], self._highest) + 1
                count.highest, self._tops[scale] = (
                    max(count.highest, number),
                    max(self._tops.get(scale, number), number),
                )
                if member in self._values:
                    message = f"`{member}` stands among numbers in one place, and among plain words in another."
                    hint = "Use a different word for one of them."
                    self.report.error(self.first_place(member), message, hint, code=Code.DUPLICATE)
                self._values[member], self._scale_of[member], names[number] = number, scale, member
                self._literals.pop(member, None)
            count.last = number

    def clashes(self) -> Iterator[Clash]:
        """Of two words, the one that was met later is to blame."""
        age = {word: index for index, word in enumerate(self._values)}
        numbered: dict[str, list[str | int]] = defaultdict(list)
        for word, scale in self._scale_of.items():
            numbered[scale].append(word)
        for family, places in self._places.items():
            # A word that counts on from a member of another set takes a place in that set's order.
            members = dict.fromkeys([*places, *numbered[family]])
            seen: dict[int, str | int] = {member: member for member in members if isinstance(member, int)}
            for word in sorted((m for m in members if isinstance(m, str) and m in self._scale_of), key=age.__getitem__):
                if (other := seen.setdefault(self._values[word], word)) != word:
                    where = f"`{family}`" if family in self.named else family
                    yield Clash(word, other, where, places.get(word) or self.first_place(word))

    def how_to_part(self, word: str, other: str | int) -> str:
        if isinstance(other, int):
            return f"put {other} before it in its `words` line"
        return f"put this above any other `words` line: `words marks: {self._values[word] - 1}, {other}, {word}`"

    def highest_beside(self, words: set[str]) -> int:
        """The highest number in any set that one of these is in."""
        families = {family for word in words for family in (*self._homes[word], self._scale_of[word])}
        return max(self.literal(member)[0] for family in families for member in self.families[family])


def column_set(column: str) -> str:
    return f"the column {column}"


def is_computed(cell: tree.Value, options: Collection[str]) -> bool:
    """Whether a cell has to be worked out for each game."""
    names = (node for node in tree.walk(cell) if isinstance(node, tree.Name) and not isinstance(node, SheetWord))
    return any(name.text in options or name.text == "players" for name in names)


def gather_words(book: Rulebook, report: Report) -> Words:
    """A `words` line promises each word's number. Any other word makes way, if it would be the same as something."""
    words = _gather(book, Words(report))
    promised = {member for name in words.named for member in words.families[name]}
    if clashing := {clash.word for clash in words.clashes()} - promised:
        return _gather(book, Words(report, dict.fromkeys(clashing, words.highest_beside(clashing))))
    return words


def _gather(book: Rulebook, words: Words) -> Words:
    for declared in book.all(tree.Words):
        words.declare(declared.name.text, declared.members, declared.ordered)
        words.named.setdefault(declared.name.text, declared.name.span)
    # A word on a numbered die must never equal what another die can show.
    faces = (n.value for n in tree.walk([die.faces for die in book.all(tree.Die)]) if isinstance(n, tree.Number))
    highest_face = min(max(faces, default=0), limits.LIST_LENGTH)
    for die in book.all(tree.Die):
        words.declare(f"the die {die.name.text}", die.faces, above=highest_face)
    columns = _cells_by_column(book)
    for name, cells in columns.items():
        words.declare(column_set(name), [cell for cell in cells if not isinstance(cell, tree.Text | SheetWord)])
    for option in book.all(tree.Option):
        if isinstance(option.allowed, tree.Listing):
            words.declare(f"the option {option.name.text}", option.allowed.items)
    by_folded = {word.lower(): word for word in reversed(words.spans)}
    for name, cells in columns.items():
        words.declare_texts(column_set(name), [(c, c.text) for c in cells if isinstance(c, tree.Text) and c.text])
        if from_sheets := [cell for cell in cells if isinstance(cell, SheetWord)]:
            words.declare_from_sheet(column_set(name), from_sheets, by_folded)
    _gather_changes(book, words, columns)
    _gather_choice_lists(book, words)
    for cell in (cell for cells in columns.values() for cell in cells):
        if isinstance(cell, tree.Text) and isinstance(cell.span.source, Grid):
            words.let_go_bare(cell)
    return words


def _cells_by_column(book: Rulebook) -> dict[str, list[tree.Value]]:
    options = {option.name.text for option in book.all(tree.Option)}
    columns: dict[str, list[tree.Value]] = defaultdict(list)
    for table in book.all(tree.Cards):
        for index, column in enumerate(table.columns):
            if column.name.text != COPIES:
                cells = [*(value for row in table.rows for value in row.cells[index]), *filter(None, [column.default])]
                columns[column.name.text] += [cell for cell in cells if not is_computed(cell, options)]
    return columns


def _gather_changes(book: Rulebook, words: Words, columns: Collection[str]) -> None:
    """What a column is changed to is as good as written in it."""
    taken = {*columns, *_global_names(book)}
    for change in book.all(tree.ChangeCards):
        family, value = column_set(change.column.text), change.value
        if isinstance(value, tree.Text) and value.text:
            # What a cell of the column says already must stay equal to that cell.
            spellings = (words.vocabulary.spellings.get(str(member), "") for member in words.families[family])
            if folded(value.text) not in map(folded, spellings):
                words.declare_texts(family, [(value, value.text)])
        elif isinstance(value, tree.Name) and value.text not in taken and value.text not in words:
            is_new = words.is_plain(family) and not any(
                folded(as_text(value.text)) == folded(str(m)) for m in words.families[family]
            )
            words.declare(family, [value] if is_new else [])


def _global_names(book: Rulebook) -> set[str]:
    named = (
        d
        for d in book.all(tree.Declaration)
        if isinstance(d, tree.Option | tree.Counter | tree.Pile | tree.Die | tree.Words)
    )
    taken = {node.name.text for node in named if getattr(node, "holder", Holder.TABLE) is Holder.TABLE}
    taken |= {name for name, rule in book.rules.items() if not rule.acts and not rule.parameters}
    return taken | {*RESERVED_NAMES, "dealer"}


def _gather_choice_lists(book: Rulebook, words: Words) -> None:
    taken = _global_names(book)
    for version in (version for rule in book.rules.values() for version in rule.chain()):
        local = {name.text for name in (*version.parameters, *bound_names(version.body))}
        for choice in tree.walk(version.body):
            source = choice.source if isinstance(choice, tree.Choice) else None
            while isinstance(source, tree.Where):
                source = source.source
            if isinstance(choice, tree.Choice) and isinstance(source, tree.Listing):
                names = [
                    i for i in source.items if isinstance(i, tree.Name) and i.text not in taken and i.text not in local
                ]
                # One name among words that are all new is a slip, which is reported at that name alone.
                has_a_clash = len(source.items) - 1 == len(names) > 1 and not any(n.text in words for n in names)
                if len(names) == len(source.items) or has_a_clash:
                    words.declare(
                        f"the choice {choice.name.text}", [n for n in names if not _misspelt(n, names, words)]
                    )


def _misspelt(name: tree.Name, listed: list[tree.Name], words: Words) -> bool:
    """Whether a word that would be new is nearly one that its neighbours' set already has."""
    if name.text in words:
        return False
    known = [other.text for other in listed if other.text in words]
    neighbours = set(islice((word for other in known for word in words.neighbours(other)), _MOST_NEIGHBOURS))
    return closest(name.text, neighbours - set(known)) is not None


def bound_names(block: tree.Block) -> Iterator[tree.Name]:
    binders = (tree.Let, tree.Move, tree.Roll, tree.For, tree.Choice, tree.Together, tree.Race)
    for node in tree.walk(block):
        if isinstance(node, binders):
            yield from filter(None, (node.name, node.prize if isinstance(node, tree.Race) else None))
