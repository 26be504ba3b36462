"""The result of `simulate`: its figures as JSON, and as a document."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path
from typing import Any

from attrs import frozen

from ruledsl.api.game import Game
from ruledsl.diagnostics import Diagnostic, Source, UsageError
from ruledsl.engine.chance import game_seed
from ruledsl.english import capitalised, counted, printable
from ruledsl.ir.program import Study, Tallied
from ruledsl.lab import card_report, cards, choices, declared, findings, intervals, measures, wording
from ruledsl.lab.cards import CardFigures
from ruledsl.lab.document import Bar, Bars, Block, Command, Document, Findings, Heading, Paragraph, Table
from ruledsl.lab.measures import Measure
from ruledsl.lab.totals import Totals
from ruledsl.lab.trial import Trial

_MOST_BINS = 14
_BIN_WIDTHS = [width * 10**power for power in range(7) for width in (1, 2, 5)]


def studied(game: Game, with_cards: bool, with_choices: bool) -> Game:
    """The same game, counting what a simulation is to report."""
    if with_cards and not game.edition.program.card_homes:
        raise UsageError(f"{printable(game.title)} has no cards to report on.")
    return game.studied(Study.MEASURES, *[Study.CARDS] * bool(with_cards), *[Study.CHOICES] * bool(with_choices))


@frozen(slots=False)
class Simulation:
    trial: Trial
    seed: int
    totals: Totals
    games_asked: int

    @property
    def was_interrupted(self) -> bool:
        return self.totals.games < self.games_asked

    @cached_property
    def faults(self) -> dict[int, Diagnostic]:
        """What went wrong in the first few games that hit a fault, by their numbers."""
        met = {number: self.trial.fault_in(game_seed(self.seed, number)) for number in self.totals.first_faults}
        return {number: error.diagnostics[0] for number, error in met.items() if error}

    @cached_property
    def cards(self) -> list[CardFigures]:
        return cards.of_run(self.trial, self.totals)

    @property
    def _reports_choices(self) -> bool:
        return Study.CHOICES in self.trial.game.edition.studies

    def _findings(self) -> list[str]:
        return findings.of_run(
            self.trial, self.totals, card_report.sentences(self.trial, self.cards) if self.cards else ()
        )

    def rules(self) -> list[tuple[Tallied, int, int]]:
        """Each rule where it is written, followed by its cases."""
        files = [source.name for source in reversed(self.trial.game.sources)]
        last_first = sorted(self.trial.program.tallied, key=lambda tallied: -tallied.span.line)
        first_lines = {_rule_of(tallied): tallied.span.line for tallied in last_first}

        def place(row: tuple[Tallied, int, int]) -> tuple[object, ...]:
            span, name = row[0].span, row[0].span.source.name
            own_line = first_lines[_rule_of(row[0])]
            return files.index(name) if name in files else len(files), own_line, row[0].case == "otherwise", span.line

        return sorted(zip(self.trial.program.tallied, self.totals.fired, self.totals.fired_in, strict=True), key=place)

    # As JSON

    def json(self) -> dict[str, Any]:
        trial, totals, game = self.trial, self.totals, self.trial.game
        shortest, longest = [{"turns": turns} | self._game(n) for turns, n in totals.extremes] or (None, None)
        spread = {
            "median": totals.percentile(50) if totals.finished else None,
            "p90": totals.percentile(90) if totals.finished else None,
            "histogram": sorted(totals.lengths.items()),
        }
        return {
            "game": game.title,
            "players": game.players,
            "seed": self.seed,
            "games": totals.games,
            "unfinished": totals.unfinished,
            "faults": totals.faults,
            "interrupted": self.was_interrupted,
            "engine": trial.engine.name,
            "options": {name: option.value for name, option in game.options.items()},
            "house_rules": game.house_rules,
            "bots": [
                {"kind": s.kind, "reaction": s.policy.reaction, "foul_rate": s.policy.foul_rate} for s in trial.lineup
            ],
            "findings": self._findings(),
            "turns": self._mean(measures.TURNS) | spread,
            "decisions": self._mean(measures.DECISIONS),
            "ties": int(totals.sums[measures.TIE]),
            "no_winner": int(totals.sums[measures.NO_WINNER]),
            "seats": self._places(measures.SEAT_WIN, measures.SEAT_SCORE),
            "positions": self._places(measures.POSITION_WIN, measures.POSITION_SCORE),
            "measures": declared.json(trial, totals),
            **({"cards": card_report.json(trial, self.cards)} if self.cards else {}),
            **({"choices": choices.json(choices.of_run(trial, totals))} if self._reports_choices else {}),
            "rules": [
                {"rule": t.rule, "case": t.case or None, "at": t.span.place, "fired": fired, "games": games}
                for t, fired, games in self.rules()
            ],
            "shortest": shortest,
            "longest": longest,
            "unfinished_games": [self._game(number) for number in totals.first_unfinished],
            "fault_games": [self._game(n) | {"at": d.span.place, "error": d.message} for n, d in self.faults.items()],
        }

    def _game(self, number: int) -> dict[str, Any]:
        seed = game_seed(self.seed, number)
        return {"seed": seed, "replay": self.trial.replay_command(seed)}

    def _mean(self, measure: Measure) -> dict[str, Any]:
        if not self.totals.finished:
            return {"mean": None, "sd": None, "interval": None}
        mean = intervals.mean(self.totals, measure)
        return {"mean": mean.value, "sd": intervals.deviation(self.totals, measure), "interval": [mean.low, mean.high]}

    def _places(self, wins: str, scores: str) -> list[dict[str, Any]]:
        totals, places = self.totals, []
        # Those who win together against the game each have the whole win.
        scale = self.trial.game.players if self.trial.is_cooperative else 1
        for place in range(self.trial.game.players):
            rate = (
                intervals.rate(scale * totals.mean(Measure(wins, place)), totals.finished) if totals.finished else None
            )
            won = {"win_rate": rate and rate.value, "interval": rate and [rate.low, rate.high]}
            places.append(won | {"score": self._mean(Measure(scores, place))})
        return places

    # As a document

    def document(self) -> Document:
        blocks: list[Block] = [Findings(tuple(self._findings()))]
        if self.totals.finished:
            blocks += self._wins() if self.trial.sides > 1 else self._wins_against_the_game()
            blocks += declared.blocks(self.trial, self.totals)
            if self.cards:
                blocks += card_report.blocks(self.trial, self.cards, self.totals.finished)
            if self._reports_choices:
                blocks += choices.blocks(choices.of_run(self.trial, self.totals), self.totals)
            blocks += [*self._length(), *self._rule_counts()]
        blocks += [Heading("Games to look at"), *self._notable_games(), *self.troubled_games()]
        return Document(self.trial.title, f"{self.extent} by {self.trial.company}. Seed {self.seed}.", tuple(blocks))

    @property
    def extent(self) -> str:
        games = counted(self.totals.games, "game")
        return f"Stopped early: {self.totals.games:,} of {self.games_asked:,} games" if self.was_interrupted else games

    def _wins(self) -> Iterator[Block]:
        trial, totals, players = self.trial, self.totals, self.trial.game.players
        seats = [findings.seat_name(trial, seat) for seat in range(players)]
        if totals.starters == {0}:
            yield Heading("Wins by seat, which is also the order of play")
        else:
            yield Heading("Wins by order of play")
            order = [capitalised(wording.ordinal(place, players)) for place in range(players)]
            yield self._win_bars("Going", order, measures.POSITION_WIN, measures.POSITION_SCORE)
            yield Heading("Wins by seat")
        yield self._win_bars("Seat", seats, measures.SEAT_WIN, measures.SEAT_SCORE)
        ties, nobody = (int(totals.sums[measure]) for measure in (measures.TIE, measures.NO_WINNER))
        notes = [f"A fair share is {wording.percent(1 / trial.sides)}."]
        notes += ["Each seat is credited with its team's wins."] * bool(trial.program.teams)
        if ties:
            notes.append(f"Ties: {self._share_of_games(ties)}; a tie splits the win.")
        else:
            notes.append("There were no ties.")
        notes += [f"Nobody won: {self._share_of_games(nobody)}."] * bool(nobody)
        notes.append(f"Unfinished games: {totals.unfinished:,}.")
        yield Paragraph(" ".join(notes))

    def _wins_against_the_game(self) -> Iterator[Block]:
        trial, totals, seats = self.trial, self.totals, range(self.trial.game.players)
        has_one_score = len(seats) > 1 and not totals.sums[measures.SPREAD]
        labels = ["Everyone"] if has_one_score else [findings.seat_name(trial, seat) for seat in seats]
        yield Heading("Wins")
        yield self._win_bars("Seat", labels, measures.SEAT_WIN, measures.SEAT_SCORE)
        lost = self._share_of_games(int(totals.sums[measures.NO_WINNER]))
        yield Paragraph(f"Not won: {lost}. Unfinished games: {totals.unfinished:,}.")

    def _share_of_games(self, count: int) -> str:
        return f"{counted(count, 'game')} ({wording.percent(count / self.totals.finished)})"

    def _win_bars(self, header: str, labels: list[str], wins: str, scores: str) -> Bars:
        bars, currency = [], self.trial.program.score_type.currency
        for place, label in enumerate(labels):
            rate, score = findings.win_rate(self.trial, self.totals, Measure(wins, place)), Measure(scores, place)
            mean = wording.average(float(self.totals.mean(score)), currency)
            deviation = wording.average(intervals.deviation(self.totals, score), currency)
            cells = (wording.percent(rate.value), wording.percent_range(rate), f"{mean} ({deviation})")
            bars.append(Bar(label, rate.value, cells, (rate.low, rate.high)))
        fair_share = 1 / self.trial.sides if self.trial.sides > 1 else None
        return Bars((header, "Wins", "95% interval", "Mean score (sd)"), tuple(bars), fair_share)

    def _length(self) -> Iterator[Block]:
        totals = self.totals
        turns, decisions = (wording.average(float(totals.mean(m))) for m in (measures.TURNS, measures.DECISIONS))
        yield Heading("Length")
        yield Paragraph(
            f"Turns: mean {turns}, median {totals.percentile(50):,}, 90th percentile {totals.percentile(90):,}. "
            f"Choices in a game: {decisions}."
        )
        if len(totals.lengths) > 1:
            shares = {label: count / totals.finished for label, count in histogram(totals)}
            bars = tuple(Bar(label, share, (wording.percent(share),)) for label, share in shares.items())
            yield Bars(("Turns", "Games"), bars, is_histogram=True)

    def _rule_counts(self) -> Iterator[Block]:
        rows, finished, previous = [], self.totals.finished, None
        is_one_file = len({tallied.span.source for tallied in self.trial.program.tallied}) == 1
        for tallied, fired, games in self.rules():
            is_continued = previous is not None and _rule_of(previous) == _rule_of(tallied)
            name = f"  {tallied.case}" if tallied.case and is_continued else findings.rule_name(tallied)
            each = wording.often(fired / finished)
            where = "" if tallied.case == "otherwise" else _short_place(tallied, is_one_file)
            rows.append((name, where, each, wording.percent(games / finished) if fired else ""))
            previous = tallied
        if rows:
            yield Heading("How often each rule came up")
            marked = frozenset((number, 2) for number, row in enumerate(rows) if row[2] == "never")
            yield Table(("Rule or case", "Line", "Times a game", "In games"), tuple(rows), marked)

    def _notable_games(self) -> Iterator[Block]:
        for name, (turns, number) in zip(("shortest", "longest"), self.totals.extremes, strict=False):
            yield Command(f"The {name}, {counted(turns, 'turn')}:", self._game(number)["replay"])

    def troubled_games(self) -> Iterator[Block]:
        for number in self.totals.first_unfinished[:1]:
            yield Command("One that did not finish:", self._game(number)["replay"])
        for number, fault in self.faults.items():
            yield Command(f"A fault at {fault.span.place}: {fault.message}", self._game(number)["replay"])
        if (more := self.totals.faults - len(self.faults)) > 0:
            yield Paragraph(f"{counted(more, 'more game')} hit a fault. Mend these first.")


def _rule_of(tallied: Tallied) -> tuple[str, Source]:
    return tallied.rule, tallied.span.source


def _short_place(tallied: Tallied, is_one_file: bool) -> str:
    span = tallied.span
    return str(span.line) if is_one_file else f"{Path(span.source.name).stem}:{span.line}"


def histogram(totals: Totals) -> list[tuple[str, int]]:
    """Bins of one round width. The rare long games share the last, so that they do not squash the rest."""
    least, usual_most = min(totals.lengths), totals.percentile(99)
    width = next(w for w in _BIN_WIDTHS if usual_most // w - least // w < _MOST_BINS)
    last = usual_most // width + 1
    counts: Counter[int] = Counter()
    for turns, games in totals.lengths.items():
        counts[min(turns // width, last)] += games
    ranges = {n: (max(n * width, least), (n + 1) * width - 1) for n in range(least // width, last)}
    bins = [(f"{low}-{high}" if low < high else str(low), counts[n]) for n, (low, high) in ranges.items()]
    return bins + [(f"{last * width}+", counts[last])] * bool(counts[last])
