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
# Each player draws one card, and the higher wins. A Giant of power 2 is just like the middle card.
DUEL = """
players 2
table has deck: pile, face down
each player has hand: pile, face up
each player has charms: pile, face up
cards in deck named "{name}":
    | name  | power | weight |
    | giant | 9     | 1      |
    | imp   | 1     | 1      |
    | elf   | 2     | 1      |
    | orc   | 3     | 1      |
cards in charms named "{name}":
    | name  | power |
    | charm | 0     |
setup: shuffle deck
turn: move deck.top to player.hand
end when turns is 2
score sum(player.hand + player.charms by power), highest wins
"""
QUICK = ("--engine", "interpreter", "--seed", 1, "--games", 600)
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


def test_a_sweep_names_the_value_at_which_the_card_is_like_the_middle_one(tmp_path, capsys):
    found = figures(capsys, "compare", written(tmp_path, DUEL), "--variant", "Giant.power=0,2", *QUICK)
    (sweep,) = found["sweeps"]
    assert (sweep["fairest"], sweep["may_be_as_fair"]) == ("2", [])
    # With 0 it loses to every card, and the middle one of the rest, the Elf, beats two in three; with 9, one in three.
    for each, wins, edge in zip(sweep["values"], (0, 1 / 2, 1), (-2 / 3, 0, 2 / 3), strict=True):
        assert each["held_rate"] == pytest.approx(1 / 4, abs=0.04) and each["win_rate"] == pytest.approx(wins, abs=0.07)
        assert each["interval"][0] <= edge <= each["interval"][1]
    assert [each["outlier"] for each in sweep["values"]] == ["weak", None, "strong"]
    assert "nearest to fair with `Giant.power=2`" in sweep["findings"][0]


def test_a_column_that_cannot_mend_the_card_is_called_so(tmp_path, capsys):
    output = command(capsys, "compare", written(tmp_path, DUEL), "--variant", "Giant.power=7..8", *QUICK)[1]
    assert "never mattered" not in output and "No value here makes the card fair" in output
    assert "sweep its `weight`" in output and "nearest to fair" not in output


def test_a_card_that_is_taken_out_is_not_called_fair(tmp_path, capsys):
    (sweep,) = figures(capsys, "compare", written(tmp_path, DUEL), "--variant", "Giant.copies=0", *QUICK)["sweeps"]
    assert sweep["fairest"] is None and sweep["values"][0]["held_rate"] == 0 and "too few games" in sweep["findings"][0]


def test_a_card_that_everyone_starts_with_is_judged_by_the_seats(tmp_path, capsys):
    arguments = ("compare", written(tmp_path, DUEL), "--variant", "Charm.power=1..2", *QUICK[:-1], 40)
    assert all("gap" in each for each in figures(capsys, *arguments)["sweeps"][0]["values"])
