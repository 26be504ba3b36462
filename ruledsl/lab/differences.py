"""The things on which two versions of a game are compared, and how a difference in each is put."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from enum import Enum
from fractions import Fraction
from typing import Any

from attrs import frozen

from ruledsl.lab import findings, intervals, measures, wording
from ruledsl.lab.intervals import FEWEST_GAMES, Estimate
from ruledsl.lab.measures import FINISHED, Measure
from ruledsl.lab.totals import Pairing, Totals
from ruledsl.lab.trial import Trial
from ruledsl.types import Kind

CHANGED, SAME = "changed", "no difference found at this sample size"
_ONE = Fraction(1)


class Theme(Enum):
    """What a topic is a part of, for saying where no difference was found."""

    WHO_WINS = "who wins"
    LENGTH = "length"
    CHOICES = "the number of choices"
    SCORES = "scores"
    CLOSENESS = "how close games are"
    TIES = "ties"
    NO_WINNER = "games that nobody wins"
    UNFINISHED = "unfinished games"
    MEASURES = "the measures"


@frozen
class Topic:
    key: str
    label: str
    theme: Theme
    # A sentence with places for the direction, the new figure and the old one.
    template: str
    down_and_up: tuple[str, str]
    mine: Measure
    theirs: Measure
    is_rate: bool = False
    currency: str = ""
    # What the baseline's mean, and the variant's, is multiplied by.
    scales: tuple[Fraction, Fraction] = (_ONE, _ONE)

    def applies(self, before: Totals, after: Totals) -> bool:
        if self.mine == FINISHED:
            return bool(before.unfinished or after.unfinished)
        is_measured = bool(before.finished and after.finished)
        is_ever_seen = bool(before.squares[self.mine] or after.squares[self.theirs])
        return is_measured and (is_ever_seen or self.theme in (Theme.WHO_WINS, Theme.MEASURES))

    def figure(self, totals: Totals, is_baseline: bool = False) -> float:
        if self.mine == FINISHED:
            return totals.unfinished / totals.games
        return float(totals.mean(self.mine if is_baseline else self.theirs) * self.scales[not is_baseline])

    def digits(self, size: float) -> int:
        return 1 if self.is_rate else wording.digits_for(size, self.currency)

    def written(self, figure: float, size: float, extra_digits: int = 0) -> str:
        """With the digits that suit a figure of this size, so that those in a row or column line up."""
        digits = self.digits(size) + extra_digits
        return wording.percent(figure, digits) if self.is_rate else wording.number(figure, digits, self.currency)

    def difference(self, before: Totals, after: Totals, pairing: Pairing, claims: int) -> Difference:
        old, new = self.figure(before, is_baseline=True), self.figure(after)
        if self.mine == FINISHED:
            games = before.games
            change = intervals.change_in_share(before.unfinished, after.unfinished, games, claims)
            return Difference(self, old, new, change, games)
        change = intervals.change((before, after), (self.mine, self.theirs), self.scales, pairing, claims)
        return Difference(self, old, new, change, min(before.finished, after.finished))


@frozen
class Difference:
    topic: Topic
    before: float
    after: float
    change: Estimate
    games: int

    @property
    def is_change(self) -> bool:
        return self.games >= FEWEST_GAMES and self.change.rules_out(0)

    def _figures(self, extra_digits: int = 0) -> tuple[str, ...]:
        return tuple(self.topic.written(figure, self._size, extra_digits) for figure in (self.before, self.after))

    @property
    def _size(self) -> float:
        return self.before or self.after

    @property
    def figures(self) -> tuple[str, ...]:
        return self._figures()

    @property
    def sentence(self) -> str:
        old, new = next((pair for pair in map(self._figures, range(3)) if pair[0] != pair[1]), self._figures(3))
        return self.topic.template.format(way=self.topic.down_and_up[self.after > self.before], new=new, old=old)

    @property
    def row(self) -> tuple[str, ...]:
        topic, change = self.topic, self.change
        scale = 100 if topic.is_rate else 1
        digits = wording.digits_to_show(change, scale, topic.digits(self._size))
        value, low, high = (
            wording.number(scale * x, digits, topic.currency, signed=True)
            for x in (change.value, change.low, change.high)
        )
        verdict = CHANGED if self.is_change else "no difference found"
        return topic.label, value + " points" * topic.is_rate, f"{low} to {high}", verdict

    def json(self) -> dict[str, Any]:
        return {
            "measure": self.topic.key,
            "baseline": self.before,
            "variant": self.after,
            "difference": self.change.value,
            "interval": [self.change.low, self.change.high],
            "changed": self.is_change,
        }


def never_mattered(differences: Sequence[Difference]) -> bool:
    return all(difference.change == Estimate(0, 0, 0) for difference in differences)


_HOW_OFTEN = ("less often", "more often")


def topics_for(baseline: Trial, variant: Trial) -> list[Topic]:
    currency = baseline.program.score_type.currency
    per_player = (Fraction(1, baseline.game.players), Fraction(1, variant.game.players))

    def topic(measure: Measure, key: str, label: str, theme: Theme, template: str, *ways: str, **more: Any) -> Topic:
        return Topic(key, label, theme, template, (ways[0], ways[1]), measure, measure, **more)

    def share(measure: Measure, key: str, label: str, theme: Theme) -> Topic:
        template = label + " are {way}: {new} of games instead of {old}."
        return topic(measure, key, label, theme, template, "rarer", "more common", is_rate=True)

    length = "Games are {way}: {new} turns on average instead of {old}."
    choices = "There are {way} choices to make: {new} a game instead of {old}."
    score = "Scores are {way}: {new} on average instead of {old}."
    gap = "Games end {way}: {new} between the best score and the worst instead of {old}."
    closeness = ("closer", "further apart")
    return [
        *_win_topics(baseline, variant),
        topic(measures.TURNS, "turns", "Turns", Theme.LENGTH, length, "shorter", "longer"),
        topic(measures.DECISIONS, "decisions", "Choices", Theme.CHOICES, choices, "fewer", "more"),
        topic(
            measures.TOTAL_SCORE,
            "score",
            "Average score",
            Theme.SCORES,
            score,
            "lower",
            "higher",
            currency=currency,
            scales=per_player,
        ),
        topic(measures.SPREAD, "spread", "Best to worst score", Theme.CLOSENESS, gap, *closeness, currency=currency),
        share(measures.TIE, "ties", "Ties", Theme.TIES),
        share(measures.NO_WINNER, "no_winner", "Games nobody wins", Theme.NO_WINNER),
        share(FINISHED, "unfinished", "Unfinished games", Theme.UNFINISHED),
        *_measure_topics(baseline, variant),
    ]


def _measure_topics(baseline: Trial, variant: Trial) -> Iterator[Topic]:
    """For each `measure` line that both have. One for each player is averaged over them."""
    usual = {(line.label, line.type.kind): line for line in baseline.program.measures}
    for line in variant.program.measures:
        if before := usual.get((line.label, line.type.kind)):
            is_rate, label = line.type.kind is Kind.YES_NO, line.label.replace("{", "{{").replace("}", "}}")
            yield Topic(
                line.label,
                line.label,
                Theme.MEASURES,
                f"`{label}` is {{way}}: {{new}} {'of the time' if is_rate else 'on average'} instead of {{old}}.",
                ("rarer", "more common") if is_rate else ("lower", "higher"),
                *(measures.declared(before), measures.declared(line)),
                is_rate,
                line.type.currency,
                (Fraction(1, before.cells), Fraction(1, line.cells)),
            )


def _win_topics(baseline: Trial, variant: Trial) -> list[Topic]:
    players, new_players = baseline.game.players, variant.game.players
    if baseline.sides == variant.sides == 1:
        won, template = Measure(measures.SEAT_WIN), "The game is won {way}: {new} of the time instead of {old}."
        scales = (Fraction(players), Fraction(new_players))
        # Scripts know a game for one by its seat.
        key = "won" if max(players, new_players) > 1 else "seat_1"
        return [Topic(key, "Games won", Theme.WHO_WINS, template, _HOW_OFTEN, won, won, True, "", scales)]
    if players != new_players:
        # A bigger table lowers everyone's win rate, which says nothing about fairness.
        ends = {"first": (0, 0), "last": (players - 1, new_players - 1)}
        return [
            Topic(
                f"{end}_against_fair_share",
                f"Going {end} (fair = 1)",
                Theme.WHO_WINS,
                f"Going {end} is {{way}}: it wins {{new}} times a fair share instead of {{old}}.",
                ("worse", "better"),
                *(Measure(measures.POSITION_WIN, mine), Measure(measures.POSITION_WIN, theirs)),
                scales=(Fraction(players), Fraction(new_players)),
            )
            for end, (mine, theirs) in ends.items()
        ]
    topics, team_size = [], Fraction(players // baseline.sides)
    for place in range(baseline.sides):
        if baseline.is_even and players > 1:
            key, who, wins = "position", f"Going {wording.ordinal(place, players)}", measures.POSITION_WIN
        else:
            key, who, wins = "seat", findings.seat_name(baseline, place), measures.SEAT_WIN
        template = who + " wins {way}: {new} of games instead of {old}."
        both = (Measure(wins, place), Measure(wins, place))
        scales = (team_size, team_size)
        topics.append(
            Topic(f"{key}_{place + 1}", f"{who} wins", Theme.WHO_WINS, template, _HOW_OFTEN, *both, True, "", scales)
        )
    return topics
