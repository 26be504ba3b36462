"""Says in a line or two what the house rules did in a trial."""

from collections.abc import Iterator, Sequence
from math import sqrt
from statistics import fmean, variance

from ruledsl.check.kinds import Stage
from ruledsl.compose.hooks import LIFE_CYCLE
from ruledsl.english import counted
from ruledsl.syntax import tree
from ruledsl.trying.playing import Run

# A difference is told if it is this many standard errors, and this share of the larger figure.
_SURE, _WORTH_TELLING = 3, 0.1
# Games that finish are no fair sample if many others do not.
_FEWEST_TO_COMPARE, _SHARE_TO_COMPARE = 4, 0.9


def described(run: Run, before: Run | None) -> Iterator[str]:
    book, games = run.game.edition.book, counted(len(run.games), "trial game")
    for title in book.house_rules:
        hooks = (hook for hook in book.all(tree.Hook) if hook.span.source is title.span.source)
        own = {hook.name.span for hook in hooks if _may_not_apply(hook) and hook.name.text not in run.program.judges}
        if own and (applied := sum(not own.isdisjoint(each.applied) for each in run.games)) < len(run.games):
            yield f'"{title.title.text}" applied in {applied:,} of {games}.'
        elif own:
            yield f'"{title.title.text}" applied in every one of {games}.'
    if before is None or len(run.finished) < _SHARE_TO_COMPARE * len(run.games) or run.came_out_like(before):
        return
    if min(len(run.finished), len(before.finished)) >= _FEWEST_TO_COMPARE:
        yield " ".join(filter(None, (_length(run, before), _scores(run, before))))


def _may_not_apply(hook: tree.Hook) -> bool:
    """The `when` of a new ending does not say when it applies."""
    is_an_ending = (hook.placing, hook.name.text) == ("instead of", Stage.END)
    return not is_an_ending and (hook.condition is not None or hook.name.text not in LIFE_CYCLE)


def _differ(now: Sequence[float], before: Sequence[float]) -> bool:
    gap, error = abs(fmean(now) - fmean(before)), sqrt(variance(now) / len(now) + variance(before) / len(before))
    return gap > _SURE * error and gap > _WORTH_TELLING * max(abs(fmean(now)), abs(fmean(before)))


def _length(run: Run, before: Run) -> str:
    now, then = ([each.turns for each in side.finished] for side in (run, before))
    figures = f"{counted(round(fmean(now)), 'turn')} on average, against {round(fmean(then)):,} without house rules"
    if not _differ(now, then) or not fmean(then):
        return f"The trial shows no clear change in length: {figures}."
    ratio = fmean(now) / fmean(then)
    times = "twice" if round(ratio, 1) == 2 else f"{ratio:.1f} times"
    return f"Games are {f'{times} as long' if ratio >= 1.5 else 'longer' if ratio > 1 else 'shorter'}: {figures}."


def _scores(run: Run, before: Run) -> str:
    now, then = ([fmean(each.scores) for each in side.finished] for side in (run, before))
    if not _differ(now, then):
        return ""
    ours, theirs = (
        side.program.vocabulary.spoken(side.program.score_type, round(fmean(means)))
        for side, means in ((run, now), (before, then))
    )
    return f"Scores are {'higher' if fmean(now) > fmean(then) else 'lower'}: {ours} against {theirs}." * (
        ours != theirs
    )
