"""The figures for each card, and which cards stand out from the rest."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections import Counter
from typing import Any

from attrs import frozen

from ruledsl.lab import choices, holders, intervals
from ruledsl.lab.holders import Ratio
from ruledsl.lab.intervals import FEWEST_GAMES, Estimate
from ruledsl.lab.totals import Totals
from ruledsl.lab.trial import Trial

STRONG, WEAK = "strong", "weak"
# A card stands out if it is clear of this share of the others. In a long run every card differs from the average.
_CLEAR_OF = 0.75


@frozen
class CardFigures:
    name: str
    # The share of players who have held it.
    held_rate: float | None
    offered: int
    chosen: int
    # Of those who have held it; and the same, counting each of them once for each copy.
    win_rate: Estimate | None
    per_copy: Estimate | None
    is_compared: bool
    standing: str
    is_never_played: bool

    def json(self) -> dict[str, Any]:
        return {
            "name": self.name,
            "held_rate": self.held_rate,
            "offered": self.offered,
            "chosen": self.chosen,
            "win_rate": self.win_rate and self.win_rate.value,
            "interval": self.win_rate and [self.win_rate.low, self.win_rate.high],
            "win_rate_per_copy": self.per_copy and self.per_copy.value,
            "outlier": self.standing or None,
            "never_played": self.is_never_played,
        }


def of_run(trial: Trial, totals: Totals) -> list[CardFigures]:
    """In the order of the card tables."""
    if not (cards := trial.program.holders):
        return []
    ratios = dict(zip(cards.names, holders.ratios(trial.program, trial.sides, totals.holders), strict=True))
    offered, chosen = Counter[str](), Counter[str]()
    for choice in (choice for choice in choices.of_run(trial, totals) if choice.is_of_cards):
        for habits in choice.by_kind.values():
            offered += habits.offered
            chosen += habits.taken
    # Winners often hold more of everything. That lifts the rate for each copy of every card alike, whereas it lifts
    # the holder's rate more for a rare card than for one that nearly everybody has.
    compared = {name: by_copies for name, (_, by_copies) in ratios.items() if by_copies.games >= FEWEST_GAMES}
    widened = {name: _rate(ratio, claims=len(compared)) for name, ratio in compared.items()}
    starters = {name for name, is_starter in zip(cards.names, cards.are_starters, strict=True) if is_starter}
    standings = _standings({name: rate for name, rate in widened.items() if name in starters})
    standings |= _standings({name: rate for name, rate in widened.items() if name not in starters})
    # In a game whose cards are only turned over on the table, none is out of the ordinary for that.
    is_any_chosen, is_any_held = chosen.total() > 0, any(ratio.held for ratio, _ in ratios.values())
    return [
        CardFigures(
            name,
            by_holders.held / (totals.finished * trial.game.players) if totals.finished else None,
            offered[name],
            chosen[name],
            _rate(by_holders) if by_holders.held else None,
            _rate(by_copies) if by_copies.held else None,
            name in standings,
            standings.get(name, ""),
            not chosen[name] and bool(offered[name] or is_any_chosen or (is_any_held and not by_holders.held)),
        )
        for name, (by_holders, by_copies) in ratios.items()
    ]


def _rate(ratio: Ratio, claims: int = 1) -> Estimate:
    return intervals.rate_in_clusters(ratio.share, ratio.variance, ratio.games, ratio.held, claims)


def _standings(rates: dict[str, Estimate]) -> dict[str, str]:
    """The intervals all hold together, so any claim that rests on two of them not meeting is covered."""
    if len(rates) < 2:
        return {}
    lows, highs = sorted(rate.low for rate in rates.values()), sorted(rate.high for rate in rates.values())
    enough = _CLEAR_OF * (len(rates) - 1)

    def standing(rate: Estimate) -> str:
        behind, ahead = bisect_left(highs, rate.low), len(lows) - bisect_right(lows, rate.high)
        return STRONG if behind >= enough else WEAK if ahead >= enough else ""

    return {name: standing(rate) for name, rate in rates.items()}
