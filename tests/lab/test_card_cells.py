"""`--set` and `--variant` with a card's cell."""

import shlex
from collections import Counter

import pytest
from studies import command, figures, written

from ruledsl.cli.shared import load_game
from ruledsl.printing.deck import every_card

# The one player scores what all the cards cost.
SHOP = """
players 1
option imp_cost = 1 of 1 to 9
table has deck: pile, face up
table has gold = 0
cards in deck from "shop.csv"
cards in deck named "{kind} {cost}":
    | kind | cost     |
    | imp  | imp_cost |
    | elf  | 1, 2     |
end when turns is 1
score sum(deck by cost), highest wins
"""
SHEET = '''Qty,Name,Cost,Type,Rare,Home Port
2,Smithy,4,Iron,no,Old Town
1,"Mr. O'Neil, Retired",10,Gold,yes,"The ""Docks"""
1,"The ""Boss"" {x}",100,Iron,no,Old Town
0,Spare,1000,Iron,no,Old Town
'''
ALL_COSTS = 2 * 4 + 10 + 100 + 1 + 1 + 2


@pytest.fixture
def shop(tmp_path):
    (tmp_path / "shop.csv").write_text(SHEET, encoding="utf-8")
    return written(tmp_path, SHOP)


@pytest.mark.parametrize(
    ("settings", "more"),
    [
        (["Smithy.cost=6"], 4),
        ([" SMITHY . Cost = -1"], -10),
        (["Smithy.qty=0"], -8),
        (["Spare.copies=2"], 2000),
        (["Mr. O'Neil, Retired.cost=$1,000"], 990),
        (['The "Boss" {x}.cost=0'], -100),
        (["Elf 2.cost=1"], -1),
        (["imp_cost=5", "Imp 5.copies=3"], 14),
        (["smithy.cost=1", "Smithy.cost=2", "smithy.cost=5", "Smithy.copies=3"], 7),
    ],
)
def test_a_cell_is_changed_and_nothing_else(shop, settings, more):
    assert load_game(shop, settings, []).playout(1).scores == (ALL_COSTS + more,)


def test_words_texts_and_yes_or_no_can_be_changed(shop):
    game = load_game(shop, ["Smithy.type=gold", "Smithy.rare=true", 'Smithy.Home Port=the "docks"'], [])
    smithies = [dict(card.columns) for card in every_card(game) if card.name == "Smithy"]
    assert Counter((card["type"], card["rare"], card["home_port"]) for card in smithies) == {
        ("gold", True, 'The "Docks"'): 2
    }


def test_a_variant_of_a_cell_is_replayed_by_its_command(shop, capsys):
    found = figures(capsys, "compare", shop, "--variant", "Smithy.cost=20..21", "--games", 1, "--engine", "interpreter")
    scores = {variant["label"]: variant["seats"][0]["score"]["mean"] for variant in found["variants"]}
    assert scores == {"Smithy.cost=20": ALL_COSTS + 32, "Smithy.cost=21": ALL_COSTS + 34}
    code, output, _ = command(capsys, *shlex.split(found["variants"][1]["longest"]["replay"])[1:])
    assert code == 0 and str(ALL_COSTS + 34) in output


@pytest.mark.parametrize(
    ("change", "complaint"),
    [
        ("Smity.cost=3", "No card is called `Smity`. Did you mean `Smithy`?"),
        ("Elf.cost=3", "Say which: `Elf 1` or `Elf 2`."),
        ("Smithy.cots=3", "No card has a `cots`. Did you mean `cost`?"),
        ("Smithy.cost=cheap", "`Smithy.cost` cannot be `cheap`: it can be any whole number."),
        ("Smithy.copies=-1..1", "`Smithy.copies` cannot be `-1`"),
        ("Smithy.type=3", "it can be iron, gold"),
        ("Smithy.cost", "Smithy.cost=VALUE"),
    ],
)
def test_a_slip_is_explained(shop, change, complaint, capsys):
    code, output, errors = command(capsys, "compare", shop, "--variant", change)
    assert (code, output) == (2, "") and complaint in errors
