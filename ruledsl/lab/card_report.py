"""Says what `--cards` found, and how to test whether a card is the cause of it."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from statistics import median
from typing import Any

from attrs import evolve

from ruledsl.api.cells import Cell
from ruledsl.diagnostics import UsageError
from ruledsl.english import counted, quoted
from ruledsl.lab import wording
from ruledsl.lab.cards import STRONG, WEAK, CardFigures
from ruledsl.lab.document import Block, Command, Heading, Paragraph, Plot, Series, Table
from ruledsl.lab.lineup import RANDOM
from ruledsl.lab.trial import Trial
from ruledsl.syntax.columns import COPIES
from ruledsl.types import Kind

_HEADERS = ("Card", "Held", "Offered", "Chosen", "Holder wins", "95% interval", "Per copy", "Verdict")
_MOST_NAMED = 6
_MOST_PLOTTED = 60
# Columns that make a card worse as they rise.
_PRICES = ("cost", "price")
_STEPS = 4
_ASSOCIATION = "That is association, not cause: a card may only be one that those who are winning anyway can get."
_UNEVEN = "That is association, not cause: the bots differ, so a card may only be one that the better bot likes."


def _ranked(cards: Sequence[CardFigures]) -> list[CardFigures]:
    return sorted(cards, key=lambda card: -card.per_copy.value if card.per_copy else 1)


def _outliers(cards: Sequence[CardFigures]) -> dict[str, list[CardFigures]]:
    """The furthest out come first."""
    ends = {STRONG: _ranked(cards), WEAK: _ranked(cards)[::-1]}
    found = {standing: [card for card in end if card.standing == standing] for standing, end in ends.items()}
    return {standing: each for standing, each in found.items() if each}


def _named(cards: Sequence[CardFigures]) -> str:
    return quoted([card.name for card in cards], most=_MOST_NAMED)


def sentences(trial: Trial, cards: Sequence[CardFigures]) -> Iterator[str]:
    compared = [card.win_rate.value for card in cards if card.is_compared and card.win_rate]
    for standing, (first, *others) in _outliers(cards).items():
        assert first.win_rate
        yield (
            f"`{first.name}` stands out as {standing}: a player who has held it wins "
            f"{wording.percent(first.win_rate.value)} of games ({wording.percent_range(first.win_rate)}), against "
            f"{wording.percent(median(compared))} for the middle card."
            + f" Also {standing}: {_named(others)}."
            * bool(others)
        )
    if not compared:
        yield "Players came by too few cards in these games for any to be compared."
    elif not _outliers(cards):
        yield f"No card was found to stand out from the {len(compared):,} that were compared."
    else:
        yield _ASSOCIATION if trial.is_even else _UNEVEN
    if trial.game.usual_strategy and {sitter.kind for sitter in trial.lineup} == {RANDOM}:
        yield f"Random bots use no card well. To play by the game's strategy, use `--bot {trial.game.usual_strategy}`."
    idle = [card for card in cards if card.is_never_played]
    for how, these in {
        "Offered, but never chosen": [card for card in idle if card.offered],
        "Held, but never offered in a choice": [card for card in idle if not card.offered and card.held_rate],
        "Never held or offered": [card for card in idle if not card.offered and not card.held_rate],
    }.items():
        if these:
            yield f"{how}: {_named(these)}."


def json(trial: Trial, cards: Sequence[CardFigures]) -> list[dict[str, Any]]:
    return [card.json() | {"compare": command_to_test(trial, card) if card.standing else None} for card in cards]


def blocks(trial: Trial, cards: Sequence[CardFigures], games: int) -> Iterator[Block]:
    ranked, compared = _ranked(cards), sum(card.is_compared for card in cards)
    has_choices, has_copies = any(card.offered for card in cards), any(c.per_copy != c.win_rate for c in cards)
    is_shown = (True, True, has_choices, has_choices, True, True, has_copies, True)
    headers, *rows = (
        tuple(cell for cell, shown in zip(row, is_shown, strict=True) if shown)
        for row in (_HEADERS, *(_row(card, games) for card in ranked))
    )
    yield Heading("Cards")
    yield Table(headers, tuple(rows), frozenset((n, len(headers) - 1) for n, row in enumerate(rows) if row[-1]))
    notes = ["Held is the share of players who had it in a pile of theirs."]
    notes += ["Offered is times a game, and chosen is the share of those."] * has_choices
    notes += ["Per copy counts a holder once for each copy, and the verdict goes by that."] * has_copies
    notes += ["A win rate shows association, and other bots may give another."]
    notes += [
        "A card is strong or weak if it is clearly beyond three quarters of the others. If the "
        f"{counted(compared, 'card')} compared were all alike, the chance that any was named would be at most 5%."
    ] * bool(compared)
    yield Paragraph(" ".join(notes))
    yield from _plot(ranked)
    for standing, (card, *_) in _outliers(cards).items():
        if command := command_to_test(trial, card):
            yield Command(f"To test whether {card.name} itself is {standing}, change it:", command)


def _row(card: CardFigures, games: int) -> tuple[str, ...]:
    return (
        card.name,
        wording.percent(card.held_rate) if card.held_rate else "never",
        wording.often(card.offered / games),
        wording.percent(card.chosen / card.offered) if card.offered else "",
        wording.percent(card.win_rate.value) if card.win_rate else "",
        wording.percent_range(card.win_rate) if card.win_rate else "",
        wording.percent(card.per_copy.value) if card.per_copy else "",
        card.standing or "unplayed" * card.is_never_played,
    )


def _plot(ranked: Sequence[CardFigures]) -> Iterator[Plot]:
    points = [(c.name, 100 * w.value, 100 * w.low, 100 * w.high) for c in ranked if c.is_compared and (w := c.win_rate)]
    points[_MOST_PLOTTED // 2 : -_MOST_PLOTTED // 2] = []
    if points:
        yield Plot("Wins of a player who has held it, % of games", (Series("", tuple(points)),))


def command_to_test(trial: Trial, card: CardFigures) -> str | None:
    """A `compare` command that sweeps the card's price, or else another of its numbers, or else its copies."""
    numbers = [name for name, type in trial.program.columns.items() if type.kind is Kind.NUMBER and not type.families]
    try:
        row = Cell.named(trial.game, f"{card.name}.{COPIES}")
    except UsageError:
        # Different cards share this name.
        return None
    printed = dict(zip(trial.program.columns, trial.program.designs[row.design].cells, strict=True))
    usable = (name for name in (*_PRICES, *numbers) if name in numbers and (printed[name] or name in _PRICES))
    column = next(usable, COPIES)
    now, rises = evolve(row, column=column).option.default, (card.standing == STRONG) == (column in _PRICES)
    # Large numbers, such as money, move by about a tenth at a time.
    step = 10 ** max(len(str(abs(now))) - 2, 0) * (1 if rises else -1)
    values = sorted(value for n in range(1, _STEPS + 1) if (value := now + n * step) >= 0 or now < 0)
    if column == COPIES or not values:
        values = [now + 1]
    is_a_range = len(values) > 1 and abs(step) == 1
    listed = f"{values[0]}..{values[-1]}" if is_a_range else ", ".join(map(str, values))
    return trial.command("compare", "--variant", f"{card.name}.{column}={listed}")
