"""Says what a run shows, in sentences that claim no more than the intervals support."""

from collections.abc import Iterable
from math import comb

from ruledsl.english import counted, quoted
from ruledsl.ir.program import Tallied
from ruledsl.lab import declared, intervals, measures, wording
from ruledsl.lab.intervals import FEWEST_GAMES, Estimate
from ruledsl.lab.lineup import RANDOM
from ruledsl.lab.measures import Measure
from ruledsl.lab.totals import Totals
from ruledsl.lab.trial import Trial

TOO_FEW = f"That is too few finished games to draw conclusions from: play at least {FEWEST_GAMES}."


def of_run(trial: Trial, totals: Totals, of_cards: Iterable[str] = ()) -> list[str]:
    opening = [*troubles(totals), *how_to_finish(trial, totals)]
    if totals.finished < FEWEST_GAMES:
        return [*opening, TOO_FEW if totals.finished else "No game was finished, so there are no figures."]
    if trial.sides == 1:
        outcome = _against_the_game(trial, totals)
    else:
        outcome = [_order_of_play(trial, totals), *_seating(trial, totals)] if trial.is_even else [_bots(trial, totals)]
    return [
        *opening,
        *outcome,
        *of_cards,
        *declared.sentences(trial, totals),
        _length(totals),
        *_idle_rules(trial, totals),
    ]


def win_rate(trial: Trial, totals: Totals, wins: Measure, claims: int = 1) -> Estimate:
    """Partners split a win between them, but a reader wants to know how often the team has it."""
    return intervals.rate(totals.mean(wins) * (trial.game.players // trial.sides), totals.finished, claims)


def seat_name(trial: Trial, seat: int) -> str:
    return f"Seat {seat + 1}" + ("" if trial.is_even else f" ({trial.bot_names[seat]})")


def rule_name(tallied: Tallied) -> str:
    return f"{tallied.rule}: {tallied.case}" if tallied.case else tallied.rule


def troubles(totals: Totals) -> list[str]:
    counts = {"hit a fault in the rules": totals.faults, "had to be stopped, unfinished": totals.unfinished}
    return [
        f"{count:,} of {counted(totals.games, 'game')} {what}. The figures leave {'them' if count > 1 else 'it'} out."
        for what, count in counts.items()
        if count
    ]


def how_to_finish(trial: Trial, totals: Totals) -> list[str]:
    if not (totals.unfinished and trial.program.questions and any(sitter.kind == RANDOM for sitter in trial.lineup)):
        return []
    if strategy := trial.game.usual_strategy:
        return [f"Random bots make no effort to finish. To play by the game's strategy, use `--bot {strategy}`."]
    return ["Random bots make no effort to finish. A `strategy` block in the rules would give `--bot` a better one."]


def _against_the_game(trial: Trial, totals: Totals) -> list[str]:
    rate = win_rate(trial, totals, Measure(measures.SEAT_WIN))
    score = intervals.mean(totals, measures.TOTAL_SCORE, trial.game.players)
    return [
        f"The game is won {wording.percent(rate.value)} of the time ({wording.percent_range(rate)}).",
        "The mean score is {} ({}).".format(*wording.with_interval(score, trial.program.score_type.currency)),
    ]


def _extremes(trial: Trial, totals: Totals, wins: str) -> tuple[Measure, Measure, Estimate]:
    """The best and worst are picked after seeing the figures, so the interval allows for every pair."""
    ranked = sorted((Measure(wins, place) for place in range(trial.game.players)), key=totals.mean)
    team_size = trial.game.players // trial.sides
    return ranked[-1], ranked[0], intervals.lead(totals, ranked[-1], ranked[0], comb(trial.sides, 2), team_size)


def _points(lead: Estimate) -> tuple[str, ...]:
    digits = wording.digits_to_show(lead, 100)
    return tuple(wording.number(100 * min(share, 1), digits) for share in (lead.value, lead.low, lead.high))


def _order_of_play(trial: Trial, totals: Totals) -> str:
    best, worst, lead = _extremes(trial, totals, measures.POSITION_WIN)
    points, low, high = _points(lead)
    if lead.low <= 0:
        return f"No advantage was found in the order of play. If there is one, it is at most {high} points of win rate."
    ahead, behind = (wording.ordinal(measure.place, trial.game.players) for measure in (best, worst))
    more, fewer = (wording.percent(win_rate(trial, totals, measure).value) for measure in (best, worst))
    return (
        f"Going {ahead} is worth {points} points over going {behind} (between {low} and {high}): "
        f"it wins {more} of games, against {fewer}."
    )


def _seating(trial: Trial, totals: Totals) -> list[str]:
    """If it is not always the same seat that starts, a seat can matter even though the order of play does not."""
    best, worst, lead = _extremes(trial, totals, measures.SEAT_WIN)
    if len(totals.starters) == 1 or lead.low <= 0:
        return []
    more, fewer = (wording.percent(win_rate(trial, totals, measure).value) for measure in (best, worst))
    return [f"The seats are not equal: seat {best.place + 1} wins {more} of games, and seat {worst.place + 1} {fewer}."]


def _bots(trial: Trial, totals: Totals) -> str:
    best, worst, lead = _extremes(trial, totals, measures.SEAT_WIN)
    if lead.low <= 0:
        return f"No difference was found between the bots. If there is one, it is at most {_points(lead)[2]} points."
    odd_ones = [seat for seat, sitter in enumerate(trial.lineup) if trial.lineup.count(sitter) == 1]
    subject = Measure(measures.SEAT_WIN, odd_ones[0]) if len(odd_ones) == 1 else best
    rate, fair = win_rate(trial, totals, subject), 1 / trial.sides
    wins = f"{seat_name(trial, subject.place)} wins {wording.percent(rate.value)} of games"
    if win_rate(trial, totals, subject, claims=trial.sides).rules_out(fair):
        finding = f"{wins} ({wording.percent_range(rate)}), {rate.value / fair:.2f} times a fair share."
    else:
        ahead, behind = seat_name(trial, best.place), seat_name(trial, worst.place)
        finding = "{} is {} points ahead of {} (between {} and {}).".format(
            ahead, _points(lead)[0], behind, *_points(lead)[1:]
        )
    return finding + " That includes whatever its place in the order of play is worth." * (len(totals.starters) == 1)


def _length(totals: Totals) -> str:
    if len(totals.lengths) == 1:
        return f"Every game took {counted(totals.percentile(50), 'turn')}."
    mean = wording.average(float(totals.mean(measures.TURNS)))
    return f"A game takes {mean} turns on average, and 9 in 10 are over within {totals.percentile(90):,}."


def _idle_rules(trial: Trial, totals: Totals) -> list[str]:
    idle = [tallied for tallied, fired in zip(trial.program.tallied, totals.fired, strict=True) if not fired]
    whole = dict.fromkeys(tallied.rule for tallied in idle if not tallied.case)
    # A rule that never ran has no need of its cases listed too.
    names = list(dict.fromkeys([*whole, *(rule_name(tallied) for tallied in idle if tallied.rule not in whole)]))
    return [f"Never came up in these games: {quoted(names, most=4)}."] if names else []
