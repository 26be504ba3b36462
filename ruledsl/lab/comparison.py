"""The result of `compare`: how each variant differs from the game, and whether luck could explain it."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Any

from attrs import frozen

from ruledsl.english import joined, quoted
from ruledsl.lab import findings, intervals, measures, wording, yardsticks
from ruledsl.lab.differences import CHANGED, SAME, Difference, Theme, Topic, never_mattered, topics_for
from ruledsl.lab.document import Block, Document, Findings, Heading, Paragraph, Plot, Series, Table
from ruledsl.lab.intervals import FEWEST_GAMES
from ruledsl.lab.measures import Measure
from ruledsl.lab.running import Contrast, Outcome, Plan
from ruledsl.lab.simulation import Simulation
from ruledsl.lab.sweeps import Sweep, Swept
from ruledsl.lab.trial import Trial

_COLUMNS_FOR_GAMES = 55
_HOW_TO_READ = (
    "Each difference is the variant's figure less the one it is compared with, and a point is one game in a hundred. "
    "The intervals allow for the number of comparisons: if nothing really differs, the chance that any of them "
    'says "changed" is at most 5%. More games (--games) can find smaller differences.'
)


@frozen
class Entry:
    label: str
    trial: Trial
    # Which earlier entry it is compared with.
    baseline: int | None = None


def plan_for(entries: Sequence[Entry], seed: int, games: int) -> Plan:
    contrasts = [
        Contrast(e.baseline, n, tuple((t.mine, t.theirs) for t in topics_for(entries[e.baseline].trial, e.trial)))
        for n, e in enumerate(entries)
        if e.baseline is not None
    ]
    return Plan(tuple(entry.trial for entry in entries), seed, games, tuple(contrasts))


@frozen(slots=False)
class Comparison:
    entries: Sequence[Entry]
    plan: Plan
    outcome: Outcome
    sweeps: Sequence[Sweep] = ()

    @cached_property
    def runs(self) -> list[Simulation]:
        pairs = zip(self.plan.trials, self.outcome.totals, strict=True)
        return [Simulation(trial, self.plan.seed, totals, self.plan.games) for trial, totals in pairs]

    @cached_property
    def differences(self) -> dict[Contrast, list[Difference]]:
        topics = {contrast: self._topics(contrast) for contrast in self.plan.contrasts}
        claims = sum(map(len, topics.values()))
        found = {}
        for contrast, pairing in zip(self.plan.contrasts, self.outcome.pairings, strict=True):
            before, after = (self.outcome.totals[n] for n in (contrast.baseline, contrast.variant))
            found[contrast] = [topic.difference(before, after, pairing, claims) for topic in topics[contrast]]
        return found

    def _topics(self, contrast: Contrast) -> list[Topic]:
        """Those that apply to these games. Ties, say, are no topic if neither game ever had one."""
        before, after = (self.runs[n] for n in (contrast.baseline, contrast.variant))
        return [t for t in topics_for(before.trial, after.trial) if t.applies(before.totals, after.totals)]

    @cached_property
    def _swept(self) -> list[Swept]:
        differences = {contrast.variant: found for contrast, found in self.differences.items()}
        return [Swept(sweep, self.runs, differences) for sweep in self.sweeps]

    @cached_property
    def _of_table_sizes(self) -> tuple[str, ...]:
        unchanged = {run.trial.game.players: run for run in reversed(self.runs)}
        return tuple(yardsticks.of_table_sizes(list(unchanged.values())[::-1]))

    def _sentences(self, contrast: Contrast) -> list[str]:
        return [*self._changes(contrast), *self._new_measures(contrast)]

    def _new_measures(self, contrast: Contrast) -> list[str]:
        before, after = (self.plan.trials[n].program.measures for n in (contrast.baseline, contrast.variant))
        new = [line.label for line in after if line.label not in {usual.label for usual in before}]
        return [f"Only this version measures {quoted(new)}. To compare that, add it to both with --with."] * bool(new)

    def _changes(self, contrast: Contrast) -> list[str]:
        before, after = (self.outcome.totals[n] for n in (contrast.baseline, contrast.variant))
        differences = self.differences[contrast]
        # If the first version's games stall too, the advice has been given with those.
        advice = (
            []
            if self.outcome.totals[0].unfinished
            else findings.how_to_finish(self.plan.trials[contrast.variant], after)
        )
        said = [*findings.troubles(after), *advice, *(d.sentence for d in differences if d.is_change)]
        if min(before.finished, after.finished) < FEWEST_GAMES:
            return [*said, findings.TOO_FEW]
        if never_mattered(differences):
            return [*said, "Every game came out just the same. With these bots, the change never mattered."]
        changed = {d.topic.theme for d in differences if d.is_change}
        if steady := [theme for theme in dict.fromkeys(d.topic.theme for d in differences) if theme not in changed]:
            said.append(f"No difference was found in {joined((theme.value for theme in steady), 'or')}.")
        return [*said, *self._new_rules(contrast)]

    def _new_rules(self, contrast: Contrast) -> list[str]:
        """How often the variant's own rules came up says how much room it had to matter."""
        before, after = (self.runs[n] for n in (contrast.baseline, contrast.variant))
        usual = {(t.rule, t.span.place) for t, fired, _ in before.rules() if fired}
        new = [(games, t.rule) for t, _, games in after.rules() if not t.case and (t.rule, t.span.place) not in usual]
        games, rule = max(new, key=lambda pair: pair[0], default=(0, ""))
        share = wording.percent(games / after.totals.finished)
        is_same_table = before.trial.game.players == after.trial.game.players
        return [f"It brings the rule `{rule}` into play, in {share} of games."] if games and is_same_table else []

    def _verdict(self, contrast: Contrast) -> str:
        return CHANGED if any(difference.is_change for difference in self.differences[contrast]) else SAME

    def _title(self, contrast: Contrast) -> str:
        against = f", against {self.entries[contrast.baseline].label}" if self._compares_tables else ""
        return self.entries[contrast.variant].label + against

    @property
    def _compares_tables(self) -> bool:
        return len({trial.game.players for trial in self.plan.trials}) > 1

    def json(self) -> dict[str, Any]:
        def variant(contrast: Contrast) -> dict[str, Any]:
            return self.runs[contrast.variant].json() | {
                "label": self.entries[contrast.variant].label,
                "against": self.entries[contrast.baseline].label,
                "verdict": self._verdict(contrast),
                "findings": self._sentences(contrast),
                "differences": [difference.json() for difference in self.differences[contrast]],
            }

        baseline = self.runs[0].json() | {"label": self.entries[0].label}
        shared = {key: baseline[key] for key in ("game", "seed", "games", "interrupted", "engine")}
        variants = [variant(contrast) for contrast in self.plan.contrasts]
        swept = [each.json() for each in self._swept]
        return shared | {"baseline": baseline, "variants": variants, "sweeps": swept, "findings": self._of_table_sizes}

    def document(self) -> Document:
        first = self.runs[0]
        in_sweeps = {place for sweep in self.sweeps if len(sweep.variants) > 1 for place in sweep.variants.values()}
        blocks: list[Block] = [Findings(self._of_table_sizes, "Players")] if self._of_table_sizes else []
        for swept in self._swept:
            table = f"{self.entries[swept.sweep.baseline].label}, " * self._compares_tables
            blocks += swept.blocks(table + swept.name)
        if contrasts := [contrast for contrast in self.plan.contrasts if contrast.variant not in in_sweeps]:
            blocks += self._one_by_one(contrasts)
        troubled = {n: games for n, run in enumerate(self.runs) if (games := list(run.troubled_games()))}
        # A sweep's values mostly go wrong in the same way, so one of them will do.
        repeats = {n for sweep in self.sweeps for n in sorted(troubled.keys() & sweep.variants.values())[1:]}
        for place in sorted(troubled.keys() - repeats):
            blocks += [Heading(f"Games to look at: {self.entries[place].label}"), *troubled[place]]
        company = f"bots ({first.trial.bot_names[0]})" if self._compares_tables else first.trial.company
        subtitle = f"{first.extent} of each version, on the same seeds, by {company}. Seed {self.plan.seed}."
        return Document(first.trial.title, subtitle, tuple(blocks))

    def _one_by_one(self, contrasts: Sequence[Contrast]) -> Iterator[Block]:
        first = self.runs[0]
        if troubles := findings.troubles(first.totals):
            yield Findings((*troubles, *findings.how_to_finish(first.trial, first.totals)), self.entries[0].label)
        for contrast in contrasts:
            yield Findings(tuple(self._sentences(contrast)), f"{self._title(contrast)}: {self._verdict(contrast)}")
        places = sorted({place for contrast in contrasts for place in (contrast.baseline, contrast.variant)})
        yield Heading("Side by side")
        yield from self._side_by_side(contrasts, places)
        yield from self._plots(places)
        for contrast in contrasts:
            if differences := self.differences[contrast]:
                rows = tuple(difference.row for difference in differences)
                marked = frozenset((n, 3) for n, difference in enumerate(differences) if difference.is_change)
                yield Heading(self._title(contrast))
                yield Table(("", "Difference", "95% interval", "Verdict"), rows, marked)
        yield Paragraph(_HOW_TO_READ)

    def _side_by_side(self, contrasts: Sequence[Contrast], places: Sequence[int]) -> Iterator[Table]:
        # A measure may have the label of another topic.
        cells: dict[tuple[str, Theme], dict[int, str]] = {}
        for contrast in contrasts:
            for difference in self.differences[contrast]:
                row = cells.setdefault((difference.topic.label, difference.topic.theme), {})
                row[contrast.baseline], row[contrast.variant] = difference.figures
        across = max(3, _COLUMNS_FOR_GAMES // (2 + max(len(self.entries[n].label) for n in places)))
        for start in range(0, len(places), across):
            shown = places[start : start + across]
            rows = tuple((label, *(row.get(n, "") for n in shown)) for (label, _), row in cells.items())
            yield Table(("", *(self.entries[n].label for n in shown)), rows)

    def _plots(self, places: Sequence[int]) -> Iterator[Plot]:
        runs = [(self.entries[n].label, self.runs[n]) for n in places if self.runs[n].totals.finished]
        if runs:
            yield Plot("Wins, % of games", tuple(Series(label, tuple(self._wins(run))) for label, run in runs))
            means = [(label, intervals.mean(run.totals, measures.TURNS)) for label, run in runs]
            yield Plot("Turns in a game", (Series("", tuple((label, m.value, m.low, m.high) for label, m in means)),))

    def _wins(self, run: Simulation) -> Iterator[tuple[str, float, float, float]]:
        trial, players = run.trial, run.trial.game.players
        if trial.sides == 1:
            rate = intervals.rate(1 - run.totals.mean(measures.NO_WINNER), run.totals.finished)
            yield "Games won", 100 * rate.value, 100 * rate.low, 100 * rate.high
            return
        for place in sorted({0, players - 1}) if self._compares_tables else range(players):
            wins = Measure(measures.POSITION_WIN if trial.is_even else measures.SEAT_WIN, place)
            rate = findings.win_rate(trial, run.totals, wins)
            label = f"Going {wording.ordinal(place, players)}" if trial.is_even else f"Seat {place + 1}"
            yield label, 100 * rate.value, 100 * rate.low, 100 * rate.high
