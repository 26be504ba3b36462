from collections import Counter

import pytest
from studies import HIGH_ROLL, command, played, simulated, written
from support import game_from

import ruledsl
from ruledsl.engine.chance import game_seed

EVERY_KIND = """
players 3
each player has hand: pile, owner sees
table has heap: pile, face up
cards in hand:
    | copies | card_name |
    | 3      | "Owl"     |
    | 2      | "Fox"     |
turn:
    player chooses way from (north, south)
    player may choose bet from 1 to turns + 1: say "{bet}"
    player chooses rival from player.others
    player may choose 1 to 2 dropped from player.hand: move dropped to heap
    together for voter in players:
        voter chooses vote from (aye, nay)
        say "{vote}"
end when turns is 5
strategy bold "Goes north":
    rate way: way is north
"""


@pytest.mark.parametrize("engine", ["interpreter", "native"])
def test_counts_are_those_of_the_games_played_one_by_one(engine):
    game, kinds = game_from(EVERY_KIND), ("random", "bold", "random")
    asked, offered, taken = Counter(), Counter(), Counter()

    def note(decision, answer):
        key = decision.name, kinds[decision.seat - 1]
        asked[key] += bool(decision.options)
        if decision.options:
            offered.update((*key, label) for label in {o.label for o in decision.options})
            offered.update([(*key, "(pass)")] * decision.may_pass)
            taken.update((*key, label) for label in {o.label for o in answer} or ["(pass)"])

    for number in range(20):
        played(game, game_seed(1, number), [ruledsl.Bot(), ruledsl.Bot("bold"), ruledsl.Bot()], note)
    found = simulated(game, *kinds, games=20, choices=True, engine=engine).json()["choices"]
    answers = {(each["name"], each["bot"], answer["answer"]): answer for each in found for answer in each["answers"]}
    assert {(each["name"], each["bot"]): each["asked"] for each in found} == asked
    assert Counter({key: answer["offered"] for key, answer in answers.items()}) == offered
    assert Counter({key: answer["taken"] for key, answer in answers.items()}) == taken
    assert (taken["way", "bold", "north"], taken["way", "bold", "south"]) == (40, 0)


def test_large_numbers_are_counted_in_bands():
    rules = "turn: player chooses bid from (-5000, -20, 100, 101, 150, 999999999999999)\nend when turns is 1"
    (choice,) = simulated(game_from(rules), games=10, choices=True).json()["choices"]
    assert [(answer["answer"], answer["offered"]) for answer in choice["answers"]] == [
        ("-5000 to -2001", 10),
        ("-20", 10),
        ("100", 10),
        ("101 to 199", 10),
        ("500,000,000,000,000 to 999,999,999,999,999", 10),
    ]


@pytest.mark.parametrize(
    ("rules", "shown"),
    [(EVERY_KIND, "south 100.0% 0.0%"), (HIGH_ROLL, "This game has no choices.")],
    ids=["some", "none"],
)
def test_the_terminal_shows_them(rules, shown, tmp_path, capsys):
    bots = ("--bot", "bold") * ("bold" in rules)
    arguments = ("--choices", *bots, "--games", 5, "--engine", "interpreter")
    assert shown in " ".join(command(capsys, "simulate", written(tmp_path, rules), *arguments)[1].split())
