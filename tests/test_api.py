import itertools
import os
import pickle

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import ROOT, bundled, game_from, run, told

import ruledsl
from ruledsl.engine import requests
from ruledsl.engine.steps import Decide


def test_the_generator_is_splitmix64():
    """The outputs for the seed 1234567 are those that Rosetta Code lists for SplitMix64."""
    generator = ruledsl.Generator(1234567)
    assert [generator.bits() for _ in range(3)] == [6457827717110365317, 3203168211198807973, 9817491932198370423]


def test_a_shuffle_can_give_every_order_about_equally():
    generator = ruledsl.Generator(1)
    orders = [tuple(generator.arrangement(3, 3)) for _ in range(6000)]
    assert all(880 < orders.count(order) < 1120 for order in itertools.permutations(range(3)))


def test_one_seed_gives_one_game_in_any_process():
    outputs = {run("play", "get-rich", "--seed", 9, env=os.environ | {"PYTHONHASHSEED": str(n)}).stdout for n in (1, 2)}
    assert len(outputs) == 1
    assert "win" in outputs.pop()


def test_what_bots_decide_never_disturbs_the_dice():
    game = game_from(
        "die d6: 1 to 6\nturn:\n    player chooses n from 1 to 9\n    roll d6 as face\nstrategy high:\n    rate n: n"
    )
    rolls = [[], []]
    for seen, strategy in zip(rolls, ("", "high"), strict=True):
        state = game.start(3)
        while state.result is None:
            state.apply(
                state.waiting[0], *state.decision(state.waiting[0]).best_answer(strategy, state.bot_generator(1))
            )
            seen += [event.dice for event in state.events() if event.dice]
    assert rolls[0] == rolls[1]
    assert len(rolls[0]) == 20


def test_a_state_does_not_grow_with_the_game():
    state = game_from(
        "die d6: 1 to 6\nturn:\n    player chooses n from 1 to 2\n    roll d6 as face\nend when no"
    ).start(1)
    sizes = []
    for _ in range(400):
        state.apply(state.waiting[0], "1")
        sizes.append(len(repr(state.clone().key())))
    assert sizes[-1] < sizes[10] + 30
    assert len({state.key(), state.clone().key()}) == 1


@pytest.mark.parametrize(
    ("attempt", "message"),
    [
        (lambda state: state.apply(2, "roll"), "Seat 2 has nothing to choose"),
        (lambda state: state.apply(1, "fly"), "`fly` cannot be chosen"),
        (lambda state: state.apply(1, "roll", "roll"), "cannot be chosen again"),
        (lambda state: state.apply(1, "roll", "stop"), "exactly 1 option"),
        (lambda state: state.apply(1), "Passing is not allowed"),
        (lambda state: state.apply(7, "roll"), "There is no seat 7"),
        (lambda state: state.apply_race([1]), "There is no race"),
        (lambda state: state.advance(), "not at a pause"),
    ],
)
def test_an_illegal_move_says_why_and_changes_nothing(attempt, message):
    state = bundled("pig").start(1)
    before = (state.key(), state.view(1))
    with pytest.raises(ruledsl.IllegalMove, match=message):
        attempt(state)
    assert (state.key(), state.view(1)) == before


def test_after_a_fault_the_state_takes_no_more_moves():
    state = game_from('turn:\n    player chooses n from 0 to 1\n    say "{1 / n}"').start(1)
    with pytest.raises(ruledsl.RulesError, match="divides by zero"):
        state.apply(1, "0")
    assert (state.waiting, state.result, told(state)) == ((), None, ["Seat 1 chooses 0 as the n."])


def test_a_view_has_plain_values():
    state = bundled("hearts").start(2, names=["Ann"])
    view = state.view(state.waiting[0])
    (card,) = view.decision.forced
    assert (card.label, card.value["rank"], card.value["suit"]) == ("2 of Clubs", 2, "clubs")
    assert view.table.counter("hearts_broken").value is False
    assert [player.name for player in view.players[:2]] == ["Ann", "Seat 2"]
    assert (view.me.pile("hand").size, view.turn, view.dealer, view.round) == (13, view.seat, 4, 1)


def test_showing_puts_a_number_beside_each_option():
    state = game_from(
        "turn: player chooses n from (3, 1, 3) showing n_squared(it)\ndefine n_squared(x) = x * x * $1"
    ).start(1)
    assert [(option.label, option.detail) for option in state.decision(1).options] == [("3", "$9"), ("1", "$1")]


@pytest.mark.parametrize("players", [1, 31, 2.5])
def test_a_wrong_number_of_players_is_refused(players):
    with pytest.raises(ruledsl.UsageError, match="for 2 to 30 players"):
        bundled("lcr").variant(players=players)


def test_an_unknown_strategy_is_refused():
    with pytest.raises(ruledsl.UsageError, match="Did you mean `hold_at_20`"):
        ruledsl.play(bundled("pig"), ruledsl.Bot("hold_at_2"))


@given(st.lists(st.integers(0, 3), max_size=7).map(sorted), st.integers(0, 3), st.integers(0, 7))
def test_the_search_meets_each_different_pick_once(items, least, most):
    twins = tuple(index > 0 and item == items[index - 1] for index, item in enumerate(items))
    request = Decide(0, 0, 0, tuple(items), twins, least, min(most, len(items)), False, None)
    found = [tuple(items[position] for position in pick) for pick in requests.candidates(request)]
    every = {pick for size in range(least, most + 1) for pick in itertools.combinations(items, size)}
    assert found == sorted(every, key=lambda pick: (len(pick), pick))


def test_the_random_bot_reaches_every_legal_pick_and_passes():
    state = game_from("turn: player may choose some picks from (1, 1, 2, 3, 4) such that sum(picks) mod 2 is 1").start(
        1
    )
    decision, generator = state.decision(1), ruledsl.Generator(1)
    assert {decision.random_answer(generator) for _ in range(600)} == set(decision.answers())
    assert len(set(decision.answers())) == 13


def test_equally_quick_bots_win_races_equally_and_foul_at_their_rate():
    race = (
        'each player has n = 0\nturn:\n    race racer from players to "Go", fair if {}: add 1 to racer.n\n'
        "    foul: add 1 to racer.n"
    )
    text = race + "\nscore player.n, highest wins\nend when turns is 3000"
    assert all(900 < wins < 1100 for wins in game_from(text.format("yes"), players=3).playout(1).scores)
    bots = [ruledsl.Bot(foul_rate=rate).policy for rate in (0, 0.1)]
    careful, careless = game_from(text.format("no")).playout(1, bots).scores
    assert (careful, 240 < careless < 360) == (0, True)


@pytest.mark.parametrize(
    ("text", "mine"),
    [
        ("{player} keeps a dollar.", "You keep a dollar."),
        ("{player} is safe. {player} has won!", "You are safe. You have won!"),
        ("{player} now passes, so {player} goes.", "You now pass, so you go."),
        ("It is {player}'s lucky day.", "It is your lucky day."),
        ("{player.left} gives {player} cards.", "bo gives you cards."),
        ("{player} doesn't try.", "You don't try."),
        ("{{braces}} and {(1, 2, 3)}", "{braces} and 1, 2 and 3"),
    ],
)
def test_say_speaks_to_its_reader(text, mine):
    assert told(game_from(f'turn: say "{text}"').start(1, names=["Ann", "bo"]), 1)[1] == mine


def test_an_option_can_be_given_by_its_label_or_value():
    state = game_from(
        'turn:\n    player chooses n from 5 to 6\n    race racer from players to "Go" for prize in (n, n): do nothing'
    ).start(1)
    assert [state.decision(1).allows(given) for given in (5, "6", 7, "five")] == [True, True, False, False]
    state.apply(1, 6)
    state.apply_race([(2, "6"), (2, 6)])
    assert told(state).count('Seat 2 is first to call "Go" for 6.') == 2


def test_one_name_or_house_rule_need_not_be_in_a_list():
    game = ruledsl.load("lcr", house_rules=str(ROOT / "examples" / "house-rules" / "ones-are-wild.rules"))
    assert (game.house_rules, game.start(1, names="Ann").names[:2]) == (("Ones are wild",), ("Ann", "Seat 2"))


def test_a_pickled_state_plays_on_alike():
    state = bundled("get-rich").start(1)
    saved = pickle.loads(pickle.dumps(state))
    for each in (state, saved):
        seat = each.waiting[0]
        each.apply(seat, *each.decision(seat).random_answer(each.bot_generator(seat)))
    assert (saved.key(), saved.view(1)) == (state.key(), state.view(1))


@pytest.mark.parametrize("name", ["pig", "hearts"])
def test_a_view_stays_as_it_was_while_the_game_goes_on(name):
    def answers(view):
        return [view.decision.best_answer(strategy, ruledsl.Generator(1)) for strategy in game.strategies]

    game, kept = bundled(name), []
    state = game.start(5)
    for _ in range(30):
        seat = state.waiting[0]
        # The second has its own judge, which is first used once the game has gone on.
        used, unused = state.view(seat), state.view(seat)
        kept.append((unused, repr(used), hash(used), answers(used)))
        state.apply(seat, *used.decision.random_answer(state.bot_generator(seat)))
    assert [(view, repr(view), hash(view), answers(view)) for view, *_ in kept] == kept


@pytest.mark.parametrize("name", ["pig", "hearts"])
def test_games_played_before_change_no_view(name):
    worn = bundled(name)
    for seed in range(3):
        ruledsl.play(worn, seed=seed)
    states = [game.start(7) for game in (worn, ruledsl.load(name))]
    for _ in range(30):
        seat = states[0].waiting[0]
        assert states[0].view(seat) == states[1].view(seat)
        for state in states:
            state.apply(seat, *state.decision(seat).random_answer(state.bot_generator(seat)))


def test_an_impossible_bot_is_refused():
    with pytest.raises(ruledsl.UsageError, match="foul rate is from 0 to 1"):
        ruledsl.play(bundled("pig"), ruledsl.Bot(foul_rate=5))


OFFER = """each player has points = 0
turn: player {} may roll_again: add 1 to player.points
strategy greedy:
    rate roll_again: 3 - player.points
"""


def test_an_offer_is_asked_and_told_in_the_words_of_its_name():
    state = game_from(OFFER.format("")).start(seed=1, names=["Ann", "Bo"])
    assert (state.decision(1).prompt, [o.label for o in state.decision(1).options]) == ("Roll again?", ["yes", "no"])
    state.apply(1, "yes")
    assert "Ann chooses to roll again." in told(state, 2)
    state.apply(2, "no")
    assert "You choose not to roll again." in told(state, 2)


def test_a_secret_offer_tells_others_the_same_either_way():
    heard = []
    for answer in ("yes", "no"):
        state = game_from(OFFER.format("secretly").replace("points = 0", "points = 0, owner sees")).start(seed=1)
        state.apply(1, answer)
        heard.append([text for text in told(state, 2) if "roll again" in text])
    assert heard[0] == heard[1] == ["Seat 1 decides in secret whether to roll again."]


def test_a_strategy_takes_an_offer_that_it_rates_above_0():
    game = game_from(OFFER.format("") + "score player.points, highest wins")
    assert ruledsl.play(game, ruledsl.Bot("greedy"), seed=1).result.scores == (3, 3)


@pytest.mark.parametrize(("sight", "showing"), [("face up", 3), ("top showing", 1), ("face down", 0)])
def test_a_pile_that_was_just_emptied_says_what_was_showing(sight, showing):
    rules = f"""include "standard-deck"
table has trick: pile, {sight}
each player has won: pile, face down
turn:
    player may take:
        deal 3 from deck to trick
        move trick to player.won
"""
    state = game_from(rules).start(seed=1)
    state.apply(1, "yes")
    trick = state.view().table.pile("trick")
    dealt = ["Ace of Spades", "King of Spades", "Queen of Spades"]
    assert (trick.size, [card.name for card in trick.cleared]) == (0, dealt[3 - showing :])
    state.apply(2, "no")
    assert state.view().table.pile("trick").cleared == ()
