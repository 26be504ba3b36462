"""Bots, and a loop that lets them play a game."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from copy import copy
from typing import ClassVar

from attrs import define, evolve, field

from ruledsl.api.game import Game
from ruledsl.api.state import State
from ruledsl.engine.chance import Generator
from ruledsl.engine.memory import Memory
from ruledsl.engine.policies import Policy, random_moments
from ruledsl.engine.steps import Answer, Decide, Race
from ruledsl.search import halving
from ruledsl.search.redealing import Redealer
from ruledsl.views import Event, Option, View


@define
class Bot:
    """Plays by one of the game's strategies, or with none at random. Override `choose` to make your own."""

    strategy: str = ""
    # It acts in a race between two thirds and four thirds of this many seconds after it opens.
    reaction: float = Policy().reaction
    foul_rate: float = 0

    @property
    def policy(self) -> Policy:
        return Policy(self.strategy, self.reaction, self.foul_rate)

    def choose(self, view: View, generator: Generator) -> Option | Sequence[Option]:
        """Answer `view.decision` with an option, several, or none to pass. A forced choice is never asked."""
        assert view.decision
        return view.decision.best_answer(self.strategy, generator)

    def react(self, view: View, fair: Sequence[Option], generator: Generator) -> Mapping[Option, float]:
        """Say which of `view.race.options` to go for, each after how many seconds."""
        assert view.race
        options = view.race.options
        moments = random_moments([option in fair for option in options], self.policy, generator)
        return {options[index]: seconds for index, seconds in moments.items()}


@define
class SmartBot(Bot):
    """Plays any game with no help, by trying its options in games that are redealt to agree with its view."""

    USUAL_PLAYOUTS: ClassVar[int] = 1000

    game: Game = field(kw_only=True)
    # How many games it may play out for each choice.
    playouts: int = field(default=USUAL_PLAYOUTS, kw_only=True)
    # Either engine leads to the same choices.
    engine: str | None = field(default=None, kw_only=True)

    def search(self, view: View, redealer: Redealer, generator: Generator) -> Sequence[Option]:
        assert view.decision
        goal = self.game.edition.rules.goal
        return halving.best_answer(view.decision, redealer, self.engine, goal, self.playouts, generator)


@define
class Insider(Bot):
    """For ruledsl's own bots, and no part of the API. It gets the game's memory, and must keep to its seat."""

    def _join(self, game: Game) -> Game:
        """The same game, keeping track of whatever it needs."""
        return game

    def _answer(self, memory: Memory, step: Decide) -> Answer:
        raise NotImplementedError

    def _enter(self, memory: Memory, step: Race, seat: int) -> Answer:
        """The places, among the entries that a seat may make, of those that it does."""
        raise NotImplementedError


Timed = tuple[float, int, Option]


def answer(state: State, view: View, bot: Bot) -> None:
    """Have a bot make the choice in its view."""
    assert view.decision
    seat, forced = view.decision.seat, view.decision.forced
    chosen: Option | Sequence[Option]
    if forced is not None:
        chosen = forced
    elif isinstance(bot, Insider):
        chosen = state.advised(seat, bot._answer)
    else:
        with state.explaining():
            generator = state.bot_generator(seat)
            chosen = (
                bot.search(view, state.redealer(seat), generator)
                if isinstance(bot, SmartBot)
                else bot.choose(view, generator)
            )
    state.apply(seat, *([chosen] if isinstance(chosen, Option | str) else chosen))


def reactions(state: State, view: View, bot: Bot) -> list[Timed]:
    assert view.seat
    if isinstance(bot, Insider) and isinstance(step := state._step, Race) and view.race:
        with state.explaining():
            wanted = tuple(view.race.options[place] for place in bot._enter(state._memory, step, view.seat - 1))
    else:
        wanted = state.fair_options(view.seat, bot.strategy)
    acted = bot.react(view, wanted, state.bot_generator(view.seat))
    return [(seconds, view.seat, option) for option, seconds in acted.items()]


def close_race(state: State, timed: Sequence[Timed]) -> None:
    state.apply_race((seat, option) for _, seat, option in sorted(timed, key=lambda arrival: arrival[0]))


def _searching_in(game: Game, bot: Bot) -> Bot:
    """A search must use the very program that is being played."""
    if isinstance(bot, SmartBot):
        (bot := copy(bot)).game = game
    return bot


def play(game: Game, bots: Bot | Sequence[Bot] | None = None, seed: int | None = None) -> State:
    """Play a whole game with one bot in every seat, or one for each, and give its last state."""
    seated = list(bots) if isinstance(bots, Sequence) else [bots or Bot()] * game.players
    game.check_policies([bot.policy for bot in seated])
    for insider in (bot for bot in seated if isinstance(bot, Insider)):
        game = insider._join(game)
        seated = [_searching_in(game, bot) for bot in seated]
    state = game.start(seed)
    news: dict[int, list[Event]] = {seat: [] for seat in range(1, game.players + 1)}

    def view_for(seat: int) -> View:
        view = evolve(state.view(seat), events=tuple(news[seat]))
        news[seat].clear()
        return view

    while state.result is None:
        for seat, events in news.items():
            events += state.events(seat)
        if state.racing:
            close_race(state, [t for seat in state.waiting for t in reactions(state, view_for(seat), seated[seat - 1])])
            continue
        seat = state.waiting[0]
        decision = state.decision(seat)
        if decision and decision.forced is not None:
            state.apply(seat, *decision.forced)
        else:
            answer(state, view_for(seat), seated[seat - 1])
    return state
