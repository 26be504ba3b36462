"""A game: its rules with house rules applied, for one set of options and one number of players."""

from __future__ import annotations

import os
import secrets
from collections.abc import Iterable, Mapping, Sequence

from attrs import evolve, frozen

from ruledsl import bundled
from ruledsl.api.settings import Setting, read_settings
from ruledsl.api.state import State, result_of
from ruledsl.built_ins import SIGNATURES
from ruledsl.check.checker import check
from ruledsl.compose import loader
from ruledsl.compose.rulebook import compose
from ruledsl.diagnostics import Diagnostic, Report, Source, UsageError
from ruledsl.edition import Edition
from ruledsl.engine import bulk, policies
from ruledsl.engine.memory import Failure
from ruledsl.engine.policies import Policy
from ruledsl.english import printable, quoted, suggestion
from ruledsl.ir.program import Study
from ruledsl.syntax.decoding import read_source
from ruledsl.telling import faults
from ruledsl.views import Result

_LONGEST_NAME = 30


@frozen
class GameOption:
    """Values are written as in a rules file. `choices` is empty for a range of numbers."""

    name: str
    description: str
    value: str
    default: str
    allowed: str
    choices: tuple[str, ...]


@frozen(eq=False)
class Game:
    # For ruledsl's own tools, and no part of the API.
    edition: Edition

    def __attrs_post_init__(self) -> None:
        if not isinstance(self.players, int) or not self.edition.rules.seating.allows(self.players):
            raise UsageError(f"{self.title} is for {self.edition.rules.seating}, not {self.players!r}.")

    @property
    def players(self) -> int:
        return self.edition.players

    @property
    def title(self) -> str:
        return self.edition.book.title.title.text

    @property
    def description(self) -> tuple[str, ...]:
        return self.edition.book.title.description

    @property
    def house_rules(self) -> tuple[str, ...]:
        return tuple(title.title.text for title in self.edition.book.house_rules)

    @property
    def player_counts(self) -> tuple[int, ...]:
        return tuple(filter(self.edition.rules.seating.allows, range(1, self.edition.rules.seating.most + 1)))

    @property
    def highest_wins(self) -> bool:
        return self.edition.rules.goal.higher_is_better

    @property
    def goal(self) -> str:
        """As the `score` line has it, such as "highest wins", "lowest loses" or "everyone wins"."""
        return self.edition.rules.goal.value

    @property
    def options(self) -> dict[str, GameOption]:
        vocabulary = self.edition.rules.vocabulary
        return {
            name: GameOption(
                name,
                option.description,
                vocabulary.written(option.type, self.edition.settings[name]),
                vocabulary.written(option.type, option.default),
                option.allowed_text(vocabulary),
                tuple(option.listed(vocabulary)),
            )
            for name, option in self.edition.rules.options.items()
        }

    @property
    def strategies(self) -> dict[str, str]:
        """Each strategy's description, by name."""
        return dict(self.edition.rules.strategies)

    @property
    def usual_strategy(self) -> str:
        """What bots play by against people: the game's first strategy, if it has any."""
        return next(iter(self.edition.rules.strategies), "")

    @property
    def warnings(self) -> tuple[Diagnostic, ...]:
        return self.edition.rules.warnings

    @property
    def sources(self) -> tuple[Source, ...]:
        """The text of every file that the game is made of, each after those that it builds on."""
        return tuple(file.source for file in self.edition.book.files)

    def variant(self, *, options: Mapping[str, Setting] | None = None, players: int | None = None) -> Game:
        settings = self.edition.settings | read_settings(self.edition.rules, options or {})
        seats = self.players if players is None else players
        return Game(evolve(self.edition, settings=settings, players=seats)).compiled()

    def studied(self, *studies: Study) -> Game:
        """For ruledsl's own tools, and no part of the API: the same game, keeping track of these too."""
        is_of_use = {Study.MEASURES: self.edition.rules.measures, Study.SIGHTINGS: self.edition.rules.designs}
        wanted = self.edition.studies | {study for study in studies if is_of_use.get(study, True)}
        return self if wanted == self.edition.studies else Game(evolve(self.edition, studies=wanted))

    def start(self, seed: int | None = None, *, names: Sequence[str] = (), stepwise: bool = False) -> State:
        """A new game, played up to its first decision; or, if `stepwise`, only up to its first pause."""
        seed = fresh_seed() if seed is None else seed
        return State.begin(self.edition.watched, seed, self._seat_names(names), stepwise, self._how_to_repeat(seed))

    def playout(self, seed: int, seated: Sequence[Policy] = ()) -> Result:
        """The result that plain bots reach from this seed, found quickly because nothing is narrated."""
        seated = seated or [Policy()] * self.players
        self.check_policies(seated)
        try:
            memory = policies.play_seed(self.edition.watched, seed, seated)
        except Failure as failure:
            error = faults.explain(failure, self.edition.program, self._seat_names(()))
            raise faults.repeatable(error, self._how_to_repeat(seed)) from None
        return result_of(self.edition.program, memory)

    def engine(self, name: str | None = None) -> bulk.Engine:
        """The engine for bulk play: "interpreter", "native", or by default the fastest that is installed."""
        return bulk.Seconded(self.edition.engines.named(name), bulk.Interpreted(self.edition.watched))

    def check_policies(self, seated: Sequence[Policy]) -> None:
        if len(seated) != self.players:
            raise UsageError(f"There are {len(seated)} bots for {self.players} seats.")
        for policy in seated:
            if not (0 <= policy.foul_rate <= 1 and policy.reaction > 0):
                raise UsageError("A bot's foul rate is from 0 to 1, and its reaction is some seconds above 0.")
        for name in {policy.strategy for policy in seated} - {"", *self.strategies}:
            known = f"Its strategies are {quoted(self.strategies)}." if self.strategies else "It has none."
            raise UsageError(
                printable(f"This game has no strategy called `{name}`. {suggestion(name, self.strategies, known)}")
            )

    def compiled(self) -> Game:
        """Lower the rules now, so that a fault in the deck for these options shows at once."""
        _ = self.edition.program
        return self

    def _seat_names(self, names: Sequence[str]) -> tuple[str, ...]:
        names = [names] if isinstance(names, str) else names
        if len(names) > self.players:
            raise UsageError(f"There are {len(names)} names, but only {self.players} seats.")
        given = [printable(" ".join(name.split()))[:_LONGEST_NAME] for name in names]
        given += [""] * (self.players - len(given))
        return tuple(name or f"Seat {seat}" for seat, name in enumerate(given, 1))

    def _how_to_repeat(self, seed: int) -> str:
        return f"The same moves repeat it with `--seed {seed} --players {self.players}` and the same options."


def fresh_seed() -> int:
    # Large enough that nobody can work out the deck by trying every seed.
    return secrets.randbits(48)


def load(
    game: loader.Reference,
    *,
    options: Mapping[str, Setting] | None = None,
    house_rules: Iterable[loader.Reference] = (),
    players: int | None = None,
    examples: bool = False,
) -> Game:
    """Load a bundled game by name, or a game or house-rule file by path.

    Examples are checked only if asked for, so that one which an edit has outdated never stops play.
    """
    report = Report()
    house_rules = [house_rules] if isinstance(house_rules, str | os.PathLike) else house_rules
    return _game(loader.gather(game, house_rules, report), report, options, players, examples)


def load_text(
    text: str,
    *,
    name: str = "rules",
    options: Mapping[str, Setting] | None = None,
    house_rules: Iterable[loader.Reference] = (),
    players: int | None = None,
    examples: bool = False,
) -> Game:
    """Load a game or a house rule from a string."""
    return load(read_source(name, text), options=options, house_rules=house_rules, players=players, examples=examples)


def load_sources(sources: Sequence[Source], options: Mapping[str, Setting], players: int) -> Game:
    """Load a game again from its `sources`, opening no file."""
    report = Report()
    return _game(loader.reread(sources, report), report, options, players)


def load_on_top(sources: Sequence[Source], additions: Iterable[Source]) -> Game:
    """A game's `sources` with house rules from anyone, which can have no file opened but a bundled library."""
    report = Report()
    return _game(loader.build_on(sources, additions, report), report, None, None)


def bundled_games() -> tuple[str, ...]:
    return tuple(bundled.games())


def _game(
    layers: loader.Layers,
    report: Report,
    options: Mapping[str, Setting] | None,
    players: int | None,
    examples: bool = False,
) -> Game:
    book = compose(layers, report)
    rules = check(book, report, SIGNATURES, book.named if examples else ())
    settings = rules.as_written | read_settings(rules, options or {})
    return Game(Edition(book, rules, settings, rules.seating.usual if players is None else players)).compiled()
