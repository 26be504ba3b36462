"""`smart` against OpenSpiel's ISMCTS, in the same games and at equal processor time. docs/speed.md has the results.

    pip install '.[lab,peers]'
    python benchmarks/ismcts.py [hearts] [euchre] [--deals N]

Each game is played through both libraries at once, and each bot is asked through its own. Seats 1 and 3 have one bot
and seats 2 and 4 the other; then the deal is played again the other way round. ISMCTS's simulations are set before each
deal so that its total time keeps level with `smart`'s. Neither is timed on a choice that has one answer.
ISMCTS's exploration constant is about twice the standard deviation of a player's return.
"""

import argparse
import random
import time
from dataclasses import dataclass
from statistics import mean, stdev

import pyspiel
from scipy import stats

import ruledsl
from ruledsl.views import Move

RANKS = dict(zip("23456789TJQKA", (*range(2, 11), "Jack", "Queen", "King", "Ace"), strict=True))
SUITS = {"C": "Clubs", "D": "Diamonds", "H": "Hearts", "S": "Spades"}
FEWEST_SIMULATIONS = 10


def card_name(text):
    rank, suit = text if text[0] in RANKS else text[::-1]
    return f"{RANKS[rank]} of {SUITS[suit]}"


def dealt_by(theirs, chance):
    cards = []
    while theirs.is_chance_node():
        action = chance.choice(theirs.legal_actions())
        cards.append(card_name(theirs.action_to_string(action)))
        theirs.apply_action(action)
    return cards


def stacked(game, seed, ranks, from_the_top):
    unshuffled = [f"{RANKS[rank]} of {suit}" for suit in SUITS.values() for rank in ranks]
    rest = [name for name in unshuffled if name not in from_the_top]
    ours = game.start(seed, stepwise=True)
    ours.advance()
    ours.redo(Move("shuffle", tuple(unshuffled.index(name) for name in (*rest, *from_the_top[::-1]))))
    return ours


class Hearts:
    name, uct_c = "hearts", 13

    def deal(self, game, theirs, seed):
        """Our game with the same cards, and the seat of each of their players."""
        theirs.apply_action(0)
        ours = stacked(game, seed, RANKS, dealt_by(theirs, random.Random(seed)))
        # Nothing is passed, since their ISMCTS (2.0.2) crashes the process when it is asked for cards to pass.
        ours.redo(Move("pick", (3,)))
        return ours, (1, 2, 3, 4)

    def answers(self, _ours, decision):
        """The labels of each of our legal answers, by their name for it."""
        return {option.label: [option.label] for option in decision.options}

    def points(self, scores):
        return [-score for score in scores]

    def score_of(self, returned):
        return 26 - returned


class Euchre:
    name, uct_c = "euchre", 3

    def deal(self, game, theirs, seed):
        # Our dealer is seat 4, and gets the last card of each four where theirs gets the first.
        theirs.apply_action(0)
        cards = dealt_by(theirs, random.Random(seed))
        from_the_top = [cards[first + place] for first in range(0, 20, 4) for place in (1, 2, 3, 0)] + cards[20:]
        return stacked(game, seed, "9TJQKA", from_the_top), (4, 1, 2, 3)

    def answers(self, ours, decision):
        if decision.name == "order_it_up":
            (upcard,) = ours.view().table.pile("upcard").cards
            return {upcard["suit"].title(): ["yes"], "Pass": ["no"]}
        if decision.name == "go_alone":
            return {"Alone": ["yes"], "Partner": ["no"]}
        named = {o.label.title() if decision.name == "named" else o.label: [o.label] for o in decision.options}
        return named | ({"Pass": []} if decision.may_pass else {})

    def points(self, scores):
        return scores

    def score_of(self, returned):
        return max(0, returned)


@dataclass
class Clock:
    seconds: float = 0
    choices: int = 0
    simulations: int = 0

    def timed(self, choose, *arguments):
        start = time.process_time()
        chosen = choose(*arguments)
        self.seconds += time.process_time() - start
        self.choices += 1
        return chosen


class Match:
    def __init__(self, rules, playouts, uct_c):
        self.rules, self.game, self.peer = rules, ruledsl.load(rules.name), pyspiel.load_game(rules.name)
        self.smart, self.uct_c = ruledsl.SmartBot(game=self.game, playouts=playouts), uct_c or rules.uct_c
        self.ours, self.theirs, self.simulations = Clock(), Clock(), playouts

    def warm_up(self):
        """Compiles our game, and gives a first figure for each bot's speed."""
        self.play(0, (1, 3))
        self.ours, self.theirs = Clock(), Clock()
        self.pair(1)
        self.ours, self.theirs = Clock(), Clock()

    def pair(self, seed):
        """`smart`'s lead in points for each seat, and its share of the wins, over both ways of playing a deal."""
        ours, theirs = self.ours.seconds, self.theirs.seconds
        results = [self.play(seed, seats) for seats in ((1, 3), (2, 4))]
        wanted = self.ours.seconds - ours + (self.ours.seconds - self.theirs.seconds) / 4
        self.simulations = max(FEWEST_SIMULATIONS, round(self.simulations * wanted / (self.theirs.seconds - theirs)))
        return tuple(map(mean, zip(*results, strict=True)))

    def play(self, seed, smart_seats):
        theirs = self.peer.new_initial_state()
        ours, seats = self.rules.deal(self.game, theirs, seed)
        policy = pyspiel.ISMCTSFinalPolicyType.MAX_VISIT_COUNT
        rival = pyspiel.ISMCTSBot(
            seed, pyspiel.RandomRolloutEvaluator(1, seed), self.uct_c, self.simulations, -1, policy
        )
        while not theirs.is_terminal():
            while ours.pause:
                ours.advance()
            seat = seats[theirs.current_player()]
            answers = self.rules.answers(ours, ours.decision(seat))
            actions = {move_name(theirs, action): action for action in theirs.legal_actions()}
            assert answers.keys() == actions.keys()
            move = self._smart_move(ours, answers, seat) if seat in smart_seats else self._rival_move(theirs, rival)
            ours.apply(seat, *answers[move])
            theirs.apply_action(actions[move])
        while ours.pause:
            ours.advance()
        scores, winners = ours.result.scores, ours.result.winners
        assert [scores[seat - 1] for seat in seats] == list(map(self.rules.score_of, theirs.returns()))
        points = enumerate(self.rules.points(scores), 1)
        lead = sum(mine if seat in smart_seats else -mine for seat, mine in points) / len(smart_seats)
        return lead, mean(seat in smart_seats for seat in winners)

    def _smart_move(self, ours, answers, seat):
        view = ours.view(seat)
        chosen = view.decision.forced
        if chosen is None:
            chosen = self.ours.timed(self.smart.search, view, ours.redealer(seat), ours.bot_generator(seat))
        return next(name for name, labels in answers.items() if labels == [option.label for option in chosen])

    def _rival_move(self, theirs, rival):
        actions = theirs.legal_actions()
        if len(actions) == 1:
            return move_name(theirs, actions[0])
        self.theirs.simulations += self.simulations
        return move_name(theirs, self.theirs.timed(rival.step, theirs))


def move_name(theirs, action):
    name = theirs.action_to_string(action)
    return card_name(name) if len(name) == 2 else name


def with_interval(values, form):
    middle, reach = mean(values), stats.t.ppf(0.975, len(values) - 1) * stdev(values) / len(values) ** 0.5
    return f"{middle:{form}} ({middle - reach:{form}} to {middle + reach:{form}})"


def main():
    games = {rules.name: rules for rules in (Hearts(), Euchre())}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("names", nargs="*", default=list(games), metavar="GAME")
    parser.add_argument("--deals", type=int, default=100, help="each is played twice")
    parser.add_argument("--playouts", type=int, default=ruledsl.SmartBot.USUAL_PLAYOUTS)
    parser.add_argument("--uct-c", type=float, help="how much ISMCTS explores")
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    if options.deals < 2 or not games.keys() >= set(options.names):
        parser.error(f"Give at least 2 deals, of {' or '.join(games)}.")
    print("| Game | Lead in points | Share of wins | Seconds: smart, ISMCTS | ms a choice | Simulations a choice |")
    print("|---|---|---|---|---|---|")
    for name in options.names:
        match = Match(games[name], options.playouts, options.uct_c)
        match.warm_up()
        leads, wins = zip(*(match.pair(options.seed * 100_000 + deal) for deal in range(options.deals)), strict=True)
        ours, theirs = match.ours, match.theirs
        times = f"{ours.seconds:.0f}, {theirs.seconds:.0f} | {1000 * ours.seconds / ours.choices:.0f}"
        figures = f"{with_interval(leads, '+.2f')} | {with_interval(wins, '.1%')} | {times}"
        print(f"| {name} | {figures} | {theirs.simulations / theirs.choices:,.0f} |", flush=True)


if __name__ == "__main__":
    main()
