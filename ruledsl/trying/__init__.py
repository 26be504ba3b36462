"""The short trial that `check` gives a game, beside the unchanged game if it has house rules.

`playing` plays seeded games within a budget of steps, so that the answer repeats. `troubles` turns what went wrong into
warnings at the author's lines, `effects` says what the house rules did, and `valuing` what their cards score.
"""

from attrs import frozen

from ruledsl.api.game import Game, load_sources
from ruledsl.diagnostics import Diagnostic, RuledslError
from ruledsl.trying import effects, playing, troubles, valuing


@frozen
class Findings:
    warnings: tuple[Diagnostic, ...]
    summary: tuple[str, ...]


def try_out(game: Game) -> Findings:
    unchanged = _without_house_rules(game)
    before = playing.play(unchanged) if unchanged else None
    run = playing.play(game, before)
    warnings = tuple(troubles.found(run, before))
    summary = tuple(effects.described(run, before)) if game.house_rules else ()
    summary += tuple(valuing.described(run.program, before.program)) if before else ()
    if any(played.fault for played in run.games):
        summary = ("It loads, but mend its faults before you play: a fault stops the game.", *summary)
    return Findings(warnings, summary)


def _without_house_rules(game: Game) -> Game | None:
    """With the options that were set from outside. None if it has none, or cannot do without them."""
    book, edition = game.edition.book, game.edition
    if not game.house_rules:
        return None
    as_written, last = edition.rules.as_written, book.layer(book.title.span.source)
    own = {name for name, option in edition.rules.options.items() if book.layer(option.span.source) <= last}
    options = {
        n: option.value for n, option in game.options.items() if n in own and edition.settings[n] != as_written[n]
    }
    try:
        return load_sources(game.sources[: last + 1], options, game.players)
    except RuledslError:
        return None
