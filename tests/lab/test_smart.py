from itertools import permutations

import pytest
from attrs import evolve
from studies import simulated
from support import bundled, game_from

import ruledsl
from ruledsl import Bot, Generator, SmartBot
from ruledsl.api import bots
from ruledsl.engine import bulk
from ruledsl.search.stirring import stirrer
from ruledsl.views import Move

GAMES_WITH_CHOICES = sorted(
    set(ruledsl.bundled_games()) - {"lcr", "craps", "war", "beggar-my-neighbour", "egyptian-ratscrew"}
)


def choices(state, most):
    """Play at random, stopping at each real choice to give its seat."""
    while state.result is None and most:
        if state.racing:
            timed = [bots.reactions(state, state.view(seat), Bot(foul_rate=0.1)) for seat in state.waiting]
            bots.close_race(state, [arrival for arrivals in timed for arrival in arrivals])
            continue
        view = state.view(state.waiting[0])
        if view.decision.forced is None:
            most -= 1
            yield view.seat
        bots.answer(state, view, Bot())


def redeals(state, seat, tries):
    redealer, generator = state.redealer(seat), Generator(1)
    deals = (redealer.redeal(generator, lenient=True) for _ in range(tries))
    return [evolve(state, memory=memory, step=state._interpreter.step(memory)) for memory in deals if memory]


def at_rest(state, seat):
    """The seat's view without the latest events, since a redeal keeps a longer stretch of them."""
    memory = state._memory.clone()
    memory.events = []
    return evolve(state, memory=memory).view(seat)


def choice(game, state, seat, playouts=24):
    bot = SmartBot(game=game, playouts=playouts, engine="interpreter")
    return [option.label for option in bot.search(state.view(seat), state.redealer(seat), Generator(7))]


@pytest.mark.parametrize("name", GAMES_WITH_CHOICES)
def test_a_redealt_game_looks_the_same_from_the_seat(name):
    state, found = bundled(name).start(3), []
    for seat in choices(state, 40):
        # In Werewolf, many guesses at the night's secret picks kill the wrong player.
        twins = redeals(state, seat, 3) or redeals(state, seat, 30)
        assert all(at_rest(twin, seat) == at_rest(state, seat) for twin in twins)
        found.append(bool(twins))
    assert sum(found) >= 0.9 * len(found) > 0


def begun(game, seed, *script):
    """A game whose first chance events are given."""
    state, script = game.start(seed, stepwise=True), list(script)
    while state.pause:
        state.redo(script.pop(0)) if script and state.pause.kind == script[0].kind else state.advance()
    return state


def play_alike(state, twin):
    """Make the same random move in both games."""
    if state.pause:
        state.advance()
        twin.redo(state.moves[0]) if state.moves else twin.advance()
    elif state.racing:
        state.apply_race()
        twin.apply_race()
    else:
        seat = state.waiting[0]
        pick = state.decision(seat).random_answer(state.bot_generator(seat))
        for game in (state, twin):
            game.apply(seat, *(option.label for option in pick))


@pytest.mark.parametrize("name", ["get-rich", "hearts", "crazy-eights", "gimme-the-money", "go-fish"])
def test_changing_cards_that_it_cannot_see_never_changes_its_choice(name):
    game, compared = bundled(name), 0
    size = len(game.edition.program.card_designs)
    for seed in range(60):
        order = Generator(seed).arrangement(size, size)
        # The top of the deck is its end, so this trades a card that is dealt for one that lies deep, or is dealt last.
        other = order[:]
        other[0], other[-2] = other[-2], other[0]
        state, twin = (
            begun(game, seed, Move("shuffle", tuple(order))),
            begun(game, seed + 1, Move("shuffle", tuple(other))),
        )
        for step in range(40):
            if state.result or state.view(1) != twin.view(1) or state.pause != twin.pause:
                break
            decision = state.decision(1)
            if decision and decision.forced is None and step % 3 == seed % 3:
                assert choice(game, state, 1, 12) == choice(game, twin, 1, 12)
                assert [t.view(2) for t in redeals(state, 1, 2)] == [t.view(2) for t in redeals(twin, 1, 2)]
                compared += 1
            try:
                play_alike(state, twin)
            except ruledsl.IllegalMove:
                break
        if compared >= 8:
            return
    pytest.fail("Too few pairs of games looked alike.")


GUESS = """
players 2
die d6: 1 to 6
table has deck: pile, face down
cards in deck:
    | value  |
    | 1 to 6 |
each player has points = 0
{secret}
    player chooses guess from 1 to 6
    if guess is answer: add 1 to player.points
end when turns is 1
score player.points, highest wins
"""
SECRETS = {
    "a local computed from a card": ("setup: shuffle deck\nturn:\n    let answer = deck.top.value", "shuffle"),
    "a counter computed from a card": (
        "table has answer = 0, hidden\nsetup:\n    shuffle deck\n    set answer to deck.top.value\nturn:",
        "shuffle",
    ),
    "a hidden roll": ("table has answer = 0, hidden\nsetup: roll d6 into answer\nturn:", "roll"),
    "a blind pick": ("table has answer = 0, hidden, kept\nsetup: set answer to random(1 to 6)\nturn:", "pick"),
    "a card remembered across a shuffle": (
        "table has lady = none\nsetup:\n    set lady to deck.top\n    show lady\n    shuffle deck\n"
        "turn:\n    let answer = position(lady, deck)",
        "shuffle",
    ),
}


@pytest.mark.parametrize("name", SECRETS)
def test_it_cannot_read_a_secret(name):
    secret, kind = SECRETS[name]
    game = game_from(GUESS.format(secret=secret))
    scripts = [Move(kind, tuple((n + k) % 6 for k in range(6 if kind == "shuffle" else 1))) for n in range(6)]
    assert len({tuple(choice(game, begun(game, seed, move), 1, 200)) for seed, move in enumerate(scripts)}) == 1


def test_it_cannot_read_a_sealed_choice():
    game, answers = ruledsl.load("goofspiel", options={"highest_card": 4}), set()
    for bid in "1234":
        state = game.start(1)
        state.apply(1, bid)
        answers.add(tuple(choice(game, state, 2, 100)))
    assert len(answers) == 1


def test_it_cannot_foresee_a_roll():
    game = game_from(GUESS.format(secret="turn:").replace("    if guess", "    roll d6 as answer\n    if guess"))
    assert len({tuple(choice(game, game.start(seed), 1, 200)) for seed in range(6)}) == 1


def test_it_uses_what_it_has_been_told():
    hint = 'setup: shuffle deck\nturn:\n    let answer = deck.top.value\n    if answer is 3: say "Warm."'
    game = game_from(GUESS.format(secret=hint))
    assert choice(game, begun(game, 1, Move("shuffle", (0, 1, 3, 4, 5, 2))), 1, 60) == ["3"]


DRAW = """
players 2
table has deck: pile, face down
table has aside: pile, face down
each player has points = 0
cards in deck:
    | value  |
    | 1 to 6 |
setup:
    move deck.top to aside
    shuffle deck
    show deck.bottom
turn:
    {}
    player chooses guess from 1 to 2
    set player.points to 100 * aside.top.value + 10 * deck.bottom.value + deck.top.value
end when turns is 1
score player.points, highest wins
"""


def test_each_playout_has_its_own_deal_of_just_the_unseen_cards_on_either_engine():
    game = game_from(DRAW.format("do nothing"))
    state = begun(game, 1, Move("shuffle", (1, 0, 2, 3, 4)))
    redealer = state.redealer(1)
    loose = redealer.loose_cards(deal := redealer.redeal(Generator(1)))
    redealer.interpreter.take(deal, deal.requests[0], [0])
    engines = (stirrer(redealer.interpreter).engine(name, loose) for name in ("interpreter", "native"))
    slow, quick = (engine.playouts(deal, 1, 1000, [Bot().policy] * 2).scores[::2] for engine in engines)
    # Only the 2 was shown, and it stays at the bottom.
    deals = {100 * aside + 20 + top for aside, top in permutations((1, 3, 4, 5, 6), 2)}
    assert slow == quick and set(slow) == deals and all(25 < slow.count(score) < 75 for score in deals)


@pytest.mark.parametrize("line", ['if deck.top.value is 3: say "Warm."', "let secret = deck.top.value"])
def test_cards_are_not_stirred_once_the_rules_have_looked_at_them(line):
    game = game_from(DRAW.format(line).replace("+ deck.top.value", "+ secret" if "secret" in line else ""))
    redealer = begun(game, 1, Move("shuffle", (1, 0, 2, 3, 4))).redealer(1)
    deals = list(filter(None, (redealer.redeal(Generator(n)) for n in range(8))))
    assert deals and not any(map(redealer.loose_cards, deals))


def test_a_card_picked_blind_from_a_hand_is_the_same_card_in_a_redeal():
    turn = "repeat 2 times:\n        player chooses card from player.left.hand\n        move card to player.hand"
    setup = "setup:\n    shuffle deck\n    deal 7 from deck to each hand"
    text = f'include "standard-deck"\neach player has hand: pile, owner sees\n{setup}\nturn:\n    {turn}'
    state = game_from(text).start(1)
    assert [len(redeals(state, seat, 4)) for seat in choices(state, 4)] == [4] * 4


def test_cards_stay_in_piles_that_they_could_have_reached():
    game = bundled("goofspiel")
    state = game.start(1)
    assert [twin.view(2).me for twin in redeals(state, 1, 3)] == [state.view(2).me] * 3


def test_it_keeps_to_its_budget(monkeypatch):
    counts, playouts = [], bulk.Interpreted.playouts

    def counted(engine, memory, seed, count, seated):
        counts.append(count)
        return playouts(engine, memory, seed, count, seated)

    monkeypatch.setattr(bulk.Interpreted, "playouts", counted)
    game = bundled("gimme-the-money")
    choice(game, game.start(1), 1, 150)
    assert 120 < sum(counts) <= 150


def test_a_seed_repeats_its_game_on_either_engine():
    game = ruledsl.load("crazy-eights", players=2)
    tables = ([SmartBot(game=game, playouts=30, engine=engine), Bot()] for engine in ("interpreter", "native"))
    assert len({ruledsl.play(game, seated, seed=5).key() for seated in tables}) == 1


@pytest.mark.parametrize(
    ("name", "options", "kinds"), [("pig", {"target": 20}, "random,smart:40"), ("liars-dice", {}, "random,smart:100")]
)
def test_it_beats_random_play(name, options, kinds):
    found = simulated(ruledsl.load(name, options=options), kinds, games=40).json()
    assert found["seats"][1]["interval"][0] > 0.5
