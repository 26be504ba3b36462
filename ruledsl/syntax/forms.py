"""A model line for each first word, to show a writer whose own line could not be read. Braces hold roles."""

from typing import assert_never

from ruledsl.english import quoted
from ruledsl.roles import Hint
from ruledsl.syntax.grammar import Start

DECLARATIONS = {
    "game": ('game "My Game"',),
    "house": ('house rule "My rule" for "lcr"',),
    "library": ('library "My library"',),
    "include": ('include "standard-deck"',),
    "players": ("players 2 to 6, usually 4",),
    "option": ('option target = 100 of 10 to 500 "What it means"', "option jokers = no"),
    "use": ("use jokers = yes",),
    "words": ("words throws: rock, paper, scissors",),
    "die": ("die d6: 1 to 6",),
    "table": ("table has pot = $0", "table has deck: pile, face down"),
    "each": ("each player has points = 0", "each player has hand: pile, owner sees"),
    "cards": ("cards in deck:",),
    "remove": ("remove cards where {card_test}",),
    "change": ("change {number_column} to 3 for cards where {card_test}",),
    "setup": ("setup:",),
    "turn": ("turn:", "turn if player.{points} > 0:"),
    "rule": ("rule settle(face):",),
    "define": ("define double(number) = number * 2",),
    "end": ("end when {deck} is empty",),
    "score": ("score player.{points}, highest wins",),
    "ties": ("ties go to highest player.{points}",),
    "rounds": ("rounds until round is 3, scores add up",),
    "instead": ("instead of settle when face is 1:",),
    "before": ("before turn:",),
    "after": ("after settle when face is 6:",),
    "strategy": ('strategy careful "What it does":',),
    "measure": ('measure "Cards in hand": player.{hand}.size',),
    "example": ('example "What it shows":',),
}

STATEMENTS = {
    "let": ("let total = 2 + 3",),
    "set": ("set player.{points} to 0",),
    "add": ("add 1 to player.{points}",),
    "subtract": ("subtract 1 from player.{points}",),
    "remove": ("remove 3 from open_numbers",),
    "pay": ("pay $1 from player.{money} to {pot}",),
    "move": ("move {deck}.top to player.{hand}",),
    "deal": ("deal 5 from {deck} to each {hand}",),
    "shuffle": ("shuffle {deck}",),
    "swap": ("swap player.{hand} with player.left.{hand}",),
    "turn": ("turn up card", "turn down card"),
    "pass": ("pass each {hand} to the left",),
    "in": ("in turn from dealer.left:",),
    "quietly": ("quietly:",),
    "show": ("show card to player.left",),
    "roll": ("roll {die} as face", "roll 3 {die} as faces"),
    "start": ("start with dealer.left",),
    "next": ("next turn goes to player.right",),
    "reverse": ("reverse direction",),
    "eliminate": ("eliminate player",),
    "bring": ("bring back player.left",),
    "say": ('say "{{player}} is lucky!"',),
    "if": ("if face is 1:",),
    "when": ("when face is 1:",),
    "otherwise": ("otherwise:", "otherwise if face is 2:"),
    "for": ("for card in player.{hand}:",),
    "while": ("while {deck} is not empty:",),
    "repeat": ("repeat 3 times:", "repeat:"),
    "as": ("as player.left:",),
    "together": ("together:", "together for bidder in players:"),
    "race": ('race slapper from players to "Snap!", fair if top_two_match:',),
    "foul": ("foul:",),
    "end": ("end turn", "end round", "end game"),
    "do": ("do nothing",),
}

STEPS = {
    "given": ("given 3 players", "given rolls 3, 4", "given seat(1).{hand} holds {card}"),
    "play": ("play 1 turn", "play setup", "play to the end"),
    "expect": ("expect seat(1).{points} is 3",),
    "use": DECLARATIONS["use"],
}

CHOICES = ("player chooses card from player.{hand}", "player may choose card from player.{hand}:")


def models(start: Start, first_word: str) -> tuple[str, ...]:
    match start:
        case "declaration":
            return DECLARATIONS.get(first_word, ())
        case "statement":
            return STATEMENTS.get(first_word, ())
        case "step":
            return (STATEMENTS | STEPS).get(first_word, ())
        case "scripted":
            return ("seat(1) chooses over", "seat(1) passes", "race seat(2), seat(3)", "expect {deck}.size is 3")
        case "heading":
            return ("| copies | kind | value |",)
        case "row":
            return ("| 4 | bill | $2 |",)
        case "passage":
            return ('"Jokers are wild." if jokers',)
        case "prose":
            return ('"A sentence about the game, in quotes."',)
        case "rating":
            return ("rate card: card.rank",)
        case "value":
            return ('say "{{player}} has {{player.{points}}} points."',)
        case _:
            assert_never(start)


def hint(lines: tuple[str, ...]) -> Hint:
    return Hint.of(f"A line like this reads: {quoted(lines, 'or')}")
