"""Draws dice, the table and the result. Everything is `Text`, so nobody's words are ever taken for markup."""

from collections.abc import Iterator, Sequence

from attrs import define, field
from rich import box
from rich.columns import Columns
from rich.console import Console, Group, RenderableType
from rich.table import Table
from rich.text import Text

from ruledsl.api.game import Game
from ruledsl.english import capitalised, counted, joined, spaced
from ruledsl.match import piles
from ruledsl.match.endings import ending
from ruledsl.match.scorecards import scorecards
from ruledsl.telling.faces import is_worded
from ruledsl.terminal import faces, layouts
from ruledsl.terminal.faces import GLUE
from ruledsl.views import Area, Card, Counter, Pile, Player, Spot, Team, View

_PIPS = {
    "1": ("     ", "  o  ", "     "),
    "2": ("o    ", "     ", "    o"),
    "3": ("o    ", "  o  ", "    o"),
    "4": ("o   o", "     ", "o   o"),
    "5": ("o   o", "  o  ", "o   o"),
    "6": ("o   o", "o   o", "o   o"),
}
_MOST_CARDS_LISTED = 6
_MOST_CARDS_LISTED_IN_THE_MIDDLE = 13
_MOST_CARDS_ON_TOP = 3
_MOST_PILES_ACROSS = 8
_MOST_TEXTS_REPEATED = 2


def dice(rolled: Sequence[str], ascii_only: bool) -> Text:
    corners, level, upright, pip = ("++++", "-", "|", "o") if ascii_only else ("╭╮╰╯", "─", "│", "●")
    rows: list[list[str]] = [[] for _ in range(5)]
    for face in rolled:
        width = max(5, len(face))
        inside = [row.replace("o", pip) for row in _PIPS[face]] if face in _PIPS else ["", face, ""]
        rows[0].append(corners[0] + level * (width + 2) + corners[1])
        for row, content in zip(rows[1:4], inside, strict=True):
            row.append(f"{upright} {content:^{width}} {upright}")
        rows[4].append(corners[2] + level * (width + 2) + corners[3])
    return Text("\n".join("  " + " ".join(row) for row in rows), style="bold")


def _counter(counter: Counter) -> Text:
    return Text(" ".join(f"[{face}]" for face in counter.dice) or counter.text, style="bold")


def _name(view: View, player: Player) -> Text:
    name = Text(player.name, style="bold cyan" if player.seat == view.seat else "")
    if player.team:
        name.append(f" (team {player.team})", "dim")
    return Text.assemble(name, (" (out)", "dim")) if player.eliminated else name


def fits_one_line(view: View) -> bool:
    areas = (view.table, *view.players)
    if view.teams or any(area.piles or any(counter.entries for counter in area.counters) for area in areas):
        return False
    has_one_each = len(_counter_names(view.players)) == 1 and all(player.counters for player in view.players)
    return has_one_each and view.players[0].score is None


def _counter_names(areas: Sequence[Area]) -> list[str]:
    """A hidden counter may have been shown for one player and not for another."""
    fullest_first = sorted(areas, key=lambda area: -len(area.counters))
    return list(dict.fromkeys(each.name for area in fullest_first for each in area.counters if not each.entries))


def strip(view: View) -> Text:
    """The whole table in a line, for a game where each player has just one counter."""
    players = [Text.assemble(_name(view, p), GLUE, _counter(p.counters[0])) for p in view.players]
    middle = [Text.assemble((spaced(c.name) + GLUE, "yellow"), _counter(c)) for c in view.table.counters]
    return Text(" | ", style="dim").join([*players, *middle])


def table(view: View, console: Console, explained: set[Card]) -> RenderableType:
    """`explained` has the cards whose text has been given before, and gains those that are given now."""
    return Group(*_Drawing(view, console, explained).parts())


@define
class _Drawing:
    view: View
    console: Console
    _explained: set[Card]
    # The cards that have been named, so that their figures and text can be given below.
    _named: list[Card] = field(factory=list)
    # The titles and contents of the piles that were too long for their owners' rows.
    _long: list[tuple[Text, Text]] = field(factory=list)

    def parts(self) -> Iterator[RenderableType]:
        view = self.view
        areas = (view.table, *view.teams, *view.players)
        for area in areas:
            yield from (self._group(members, area) for members in piles.groups(area) if not _is_listed(members))
        yield from self._layouts(areas)
        for card in scorecards(view):
            yield from (layouts.scorecard(card, view.seat, self.console.width), Text())
        yield self._middle()
        if view.teams:
            names = [joined(view.players[seat - 1].name for seat in team.seats) for team in view.teams]
            labels = [Text.assemble(f"  Team {n}", (f" ({each})", "dim")) for n, each in enumerate(names, 1)]
            yield from self._holdings(view.teams, labels, [])
        markers = [("> " if player.seat == view.turn else "  ", "bold") for player in view.players]
        labels = [Text.assemble(marker, _name(view, p)) for marker, p in zip(markers, view.players, strict=True)]
        yield from self._holdings(view.players, labels, [p.score for p in view.players if p.score is not None])
        yield self._lines(areas)
        yield from self._wordings(areas)

    def _whose(self, area: Area, what: str) -> Text:
        if isinstance(area, Player):
            is_own = area.seat == self.view.seat
            return Text(f" Your {what}", "bold cyan") if is_own else Text(f" {area.name}'s {what}", "yellow")
        if isinstance(area, Team):
            if self.view.seat in area.seats:
                return Text(f" Your team's {what}", "bold cyan")
            return Text(f" Team {self.view.teams.index(area) + 1}'s {what}", "yellow")
        return Text(f" {capitalised(what)}", "yellow")

    def _title(self, pile: Pile, area: Area) -> Text:
        return self._whose(area, piles.own_label(pile, area))

    def _cards(self, cards: Sequence[Card]) -> Text:
        self._named += cards
        return faces.cards(cards)

    def _marked(self, spot: Spot, is_held: bool = False) -> Text:
        face = self._cards([spot.card]) if spot.card else Text("a card")
        notes = ", ".join(filter(None, ("face up" * (is_held and spot.face_up), faces.marks(spot.counters))))
        return Text.assemble(face, f" ({notes})" if notes else "")

    def _whole(self, pile: Pile) -> Text:
        if not pile.spots:
            return self._cards(pile.cards)
        return faces.listed([self._marked(spot, piles.is_hand(pile)) for spot in pile.spots])

    def _contents(self, pile: Pile, area: Area, most: int = _MOST_CARDS_LISTED) -> Text:
        size = Text(counted(pile.size, "card") if pile.size else "empty", style="" if pile.size else "dim")
        if not pile.size or (piles.is_held(pile, area, self.view) and not pile.across):
            return size
        if tally := piles.tally(pile, area, self.view):
            ascii_only = self.console.options.ascii_only
            return faces.listed([self._marked(spot) + faces.times(count, ascii_only) for spot, count in tally])
        showing, _, known = piles.faces(pile, area, self.view)
        if len(showing) == pile.size <= most:
            return self._whole(pile)
        if piles.is_hand(pile) and len(known) == pile.size <= most and not pile.spots:
            return self._cards(known)
        summary = Text.assemble(self._top(pile, showing), (f" on top ({size})", "dim")) if showing else size
        return summary + self._rest(pile, area)

    def _top(self, pile: Pile, showing: Sequence[Card]) -> Text:
        top = showing[-_MOST_CARDS_ON_TOP:]
        return (
            faces.listed([self._marked(spot) for spot in pile.spots[-len(top) :]]) if pile.spots else self._cards(top)
        )

    def _rest(self, pile: Pile, area: Area) -> Text:
        """What there is to say of the cards that are not on top."""
        showing, turned, known = piles.faces(pile, area, self.view)
        beneath = pile.spots[: pile.size - len(showing[-_MOST_CARDS_ON_TOP:])]
        notable = [
            self._marked(spot) + Text(" face up" if turned and spot.face_up else "")
            for spot in beneath
            if spot.counters or (turned and spot.face_up)
        ]
        return Text.assemble(
            Text.assemble((", with ", "dim"), faces.listed(notable)) if notable else "",
            Text.assemble((", known to hold ", "dim"), self._cards(known)) if known else "",
        )

    def _group(self, members: Sequence[Pile], area: Area) -> RenderableType:
        first = members[0]
        title = self._whose(area, spaced(first.name))
        if piles.is_tableau(members):
            self._named += [spot.card for pile in members for spot in pile.spots if spot.card]
            return layouts.tableau([(piles.member(pile, area), pile) for pile in members], title, self.console)
        cells = [self._cell(pile, area) for pile in members]
        widest = max(line.cell_len for cell in cells for words in cell.split() for line in words.split(" "))
        across = max(1, min(first.across, len(members), _MOST_PILES_ACROSS, (self.console.width - 1) // (widest + 3)))
        grid = Table(box=box.ROUNDED, show_header=False, show_lines=True, title=title, title_justify="left")
        for _ in range(across):
            grid.add_column(justify="center", min_width=12 if across < 6 else None)
        for start in range(0, len(cells), across):
            grid.add_row(*cells[start : start + across])
        return grid

    def _cell(self, pile: Pile, area: Area) -> Text:
        member = piles.member(pile, area)
        if not pile.size:
            return Text(f"{member}\n", style="dim")
        showing = piles.faces(pile, area, self.view).showing
        heading = (f"{member}: {counted(pile.size, 'card')}\n", "dim")
        if pile.visibility == "face up":
            return Text.assemble(heading, self._contents(pile, area))
        return Text.assemble(heading, self._top(pile, showing) if showing else "face down", self._rest(pile, area))

    def _layouts(self, areas: Sequence[Area]) -> Iterator[RenderableType]:
        laid = [(pile, area) for area in areas for pile in area.piles if pile.spots_across and pile.size]
        if laid:
            drawn = [layouts.laid_out(pile, self._title(pile, area), self.console) for pile, area in laid]
            yield Columns(drawn, padding=(1, 1))
            seen = [spot for pile, _ in laid for spot in pile.spots if spot.card]
            self._named += [spot.card for spot in seen if spot.card]
            if not all(spot.face_up for spot in seen):
                yield Text(f" {layouts.LEGEND}", "dim")
            yield Text()

    def _listed(self, area: Area) -> Iterator[tuple[Text, Text]]:
        for members in filter(_is_listed, piles.groups(area)):
            for pile in members:
                yield self._title(pile, area), self._contents(pile, area, _MOST_CARDS_LISTED_IN_THE_MIDDLE)

    def _middle(self) -> Table:
        area, middle = self.view.table, Table.grid(padding=(0, 2))
        for row in self._listed(area):
            middle.add_row(*row)
        for pile in area.piles:
            if not pile.across and not (pile.spots_across and pile.size):
                contents = self._contents(pile, area, _MOST_CARDS_LISTED_IN_THE_MIDDLE)
                middle.add_row(self._title(pile, area), contents)
        for counter in area.counters:
            if not counter.entries:
                middle.add_row(self._whose(area, spaced(counter.name)), _counter(counter))
        return middle

    def _holdings(self, areas: Sequence[Area], labels: Sequence[Text], scores: Sequence[str]) -> Iterator[Table]:
        """A row for each player, or for each team."""
        names = _counter_names(areas)
        first = areas[0]
        laid_out = {pile.name for area in areas for pile in area.piles if pile.spots_across}
        heaps = [index for index, pile in enumerate(first.piles) if not pile.across and pile.name not in laid_out]
        counters = [{counter.name: _counter(counter) for counter in area.counters} for area in areas]
        before = [[Text(), *labels], *([Text(spaced(n)), *(held.get(n, Text()) for held in counters)] for n in names)]
        after = [[Text("score so far"), *map(Text, scores)]] if scores else []
        contents = {
            heap: [Text(spaced(piles.own_label(first.piles[heap], first)))]
            + [self._contents(area.piles[heap], area) for area in areas]
            for heap in heaps
        }
        face_up = [heap for heap in heaps if first.piles[heap].visibility == "face up"]
        for heap in sorted(face_up, key=lambda heap: -_width(contents[heap])):
            if sum(map(_width, (*before, *contents.values(), *after))) > self.console.width:
                cells = zip(areas, contents.pop(heap)[1:], strict=True)
                self._long += [(self._title(area.piles[heap], area), cell) for area, cell in cells]
        headings, *body = zip(*before, *contents.values(), *after, strict=True)
        rows = Table(box=box.SIMPLE_HEAD, show_edge=False, show_header=any(headings), header_style="dim")
        for heading in headings:
            rows.add_column(heading, overflow="fold")
        for row in body:
            rows.add_row(*row)
        is_drawn_above = first.counters or first.piles
        if any(headings) or not is_drawn_above or any(isinstance(area, Player) and area.eliminated for area in areas):
            yield rows

    def _lines(self, areas: Sequence[Area]) -> Table:
        """The players' and teams' piles that have a line each, with this seat's hand last."""
        lines = Table.grid(padding=(0, 2))
        lines.add_column(no_wrap=True)
        for row in (*(row for area in areas[1:] for row in self._listed(area)), *self._long):
            lines.add_row(*row)
        for area in sorted(areas, key=lambda area: isinstance(area, Player) and area.seat == self.view.seat):
            for pile in area.piles:
                if pile.cards and not pile.across and piles.is_held(pile, area, self.view):
                    lines.add_row(self._title(pile, area), self._whole(pile))
        return lines

    def _wordings(self, areas: Sequence[Area]) -> Iterator[RenderableType]:
        """A card on offer is explained there. A crowd of cards in front of the players is explained only once."""
        options = self.view.decision.options if self.view.decision else ()
        offered = {option.value for option in options if isinstance(option.value, Card)}
        worded = [card for card in dict.fromkeys(self._named) if is_worded(card) and card not in offered]
        played, elsewhere = set[Card](), set[Card]()
        for area in areas:
            for pile in area.piles:
                (played if piles.tally(pile, area, self.view) else elsewhere).update(pile.cards)
        familiar = {card for card in worded if card.text} & self._explained & (played - elsewhere)
        if len(familiar) > _MOST_TEXTS_REPEATED:
            worded = [card for card in worded if card not in familiar]
        self._explained |= {*worded, *offered}
        if worded:
            names = (Text.assemble(" ", faces.card(card)) for card in worded)
            yield from (Text(), faces.explained(zip(names, faces.wordings(worded), strict=True)))


def _is_listed(group: Sequence[Pile]) -> bool:
    return group[0].visibility == "face up" and group[0].across >= len(group)


def _width(column: Sequence[Text]) -> int:
    return max(cell.cell_len for cell in column) + 3


def standings(view: View, game: Game) -> RenderableType:
    result = view.result
    assert result
    if not result.finished:
        return Text(
            f"The game was stopped, unfinished, after {counted(result.turns, 'turn')}. It may never end.", "bold"
        )
    end = ending(view, game)
    verdict = Text(end.verdict, style="bold green" if result.winners and not end.has_a_loser else "bold")
    if end.is_together and len(set(result.scores)) == 1:
        return verdict
    ranking = Table(box=box.SIMPLE_HEAD, show_edge=False, header_style="dim")
    ranking.add_column("Final scores")
    ranking.add_column("", justify="right")
    for seat in end.places:
        player = view.players[seat - 1]
        ranking.add_row(_name(view, player), Text(player.score or "", "bold" if seat in end.named else ""))
    return Group(ranking, Text(), verdict)
