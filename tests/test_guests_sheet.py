"""The guests' sheet is in the author's words, and has only those that are in force."""

import re

import pytest
from support import completed

import ruledsl
from ruledsl.explain import rule_sheet

GAME = """game "Climb"
    "Be first to the top."
players 2 to 4
option top = 20 of 5 to 100  "How high it is"
option slips = no            "A 6 is a fall"
die d6: 1 to 6
each player has height = 0
    "Everyone starts at the bottom."
table has deck: pile, face down
cards in deck:
    "There are three numbered cards."
    | number |
    | 1 to 3 |
turn:
    "Roll the die."
    roll d6 as face
    when face is 6 and slips: fall
        "A 6 is a slip."
    otherwise: add steps(face) to player.height
        "Climb that far."
rule fall:
    "Go back to the bottom."
    set player.height to 0
define steps(face) = face * 2
    "Each pip is two steps."
    "Take care." if slips
end when any(players where height >= top)
    "It ends at {top}, or {top + 1}."
score player.height, highest wins
    "Your score is your height."
"""


@pytest.fixture
def sheet(tmp_path):
    (tmp_path / "climb.rules").write_text(GAME)

    def sheet(house_rule="", **options):
        path = tmp_path / ("mine.rules" if house_rule else "climb.rules")
        if house_rule:
            path.write_text(f'house rule "Mine" for "climb.rules"\n{house_rule}\n')
        text = rule_sheet(ruledsl.load(path, options=options), width=1000)
        parts = re.split(r"\n\n(.+)\n-+\n", text)
        return {
            heading: body.replace("- ", "").splitlines() for heading, body in zip(parts[1::2], parts[2::2], strict=True)
        }

    return sheet


def test_the_texts_come_in_the_order_of_a_rulebook(sheet):
    assert sheet() == {
        "Setup": ["Everyone starts at the bottom."],
        "A turn": ["Roll the die.", "Climb that far.", "Each pip is two steps."],
        "The end": ["It ends at 20, or 21."],
        "Scoring": ["Your score is your height.", "The highest score wins, and equal scores share the win."],
        "The cards": ["There are three numbered cards."],
    }


def test_an_option_brings_its_texts_and_its_value(sheet):
    found = sheet(slips=True, top=50)
    assert found["Options"] == ["Top: 50 (usually 20). How high it is.", "Slips: yes (usually no). A 6 is a fall."]
    assert found["A turn"][1:3] == ["A 6 is a slip.", "Go back to the bottom."]
    assert found["A turn"][-1] == "Each pip is two steps. Take care."
    assert found["The end"] == ["It ends at 50, or 51."]


def test_a_replaced_rule_loses_its_text_and_those_of_what_it_led_to(sheet):
    found = sheet('instead of turn:\n    "Climb one step."\n    add 1 to player.height')
    assert found["A turn"] == ["[House rule: Mine] Climb one step."]


def test_a_replacement_with_no_text_is_put_into_words(sheet):
    found = sheet('    "Slower."\ninstead of steps: 1\ninstead of end when turns is 9\ninstead of score, lowest wins')
    assert found["House rules"][0] == "Mine. Slower."
    assert found["A turn"][-1] == "[House rule: Mine] It is 1."
    assert found["The end"][0].endswith("if the number of turns taken is 9.")
    assert found["Scoring"][-1].startswith("[House rule: Mine] The lowest score wins")


def test_a_text_that_a_house_rule_sometimes_overrules_points_to_it(sheet):
    found = sheet('    "A 1 is worth nothing."\ninstead of steps when face is 1: 0')
    assert found["A turn"][-1] == 'Each pip is two steps. (But see the house rule "Mine".)'


def test_a_new_ending_has_its_text_once(sheet):
    assert sheet('instead of end when turns is 9\n    "Nine turns."')["The end"] == ["[House rule: Mine] Nine turns."]


def test_cards_that_a_house_rule_changes_without_a_word_are_listed(sheet):
    assert "three numbered" not in " ".join(cards := sheet("remove cards where number is 3")["The cards"])
    assert "2 cards in the deck" in cards[0]


def test_a_game_with_no_texts_gets_the_steps_without_its_usual_options():
    game = ruledsl.load_text(completed("option pace = 2 of 1 to 3\neach player has x = 0\nturn: add pace to player.x"))
    assert "Add 2 to your x." in rule_sheet(game)
    assert ("Pace: 2" in rule_sheet(game), "Pace: 2" in rule_sheet(game, steps=True)) == (False, True)


def test_a_definition_may_still_end_with_a_cards_name():
    text = """include "standard-deck"
define best:
    "The best card."
    "ace of spades"
turn: if deck.top is best: end game"""
    assert ruledsl.load_text(completed(text)).playout(1).turns == 1


def test_a_page_keeps_text_as_text():
    page = rule_sheet(ruledsl.load_text(completed('turn: do nothing\n    "<b>Caf\u00e9</b> & co"')), "html")
    assert "&lt;b&gt;Caf&#233;&lt;/b&gt; &amp; co" in page


def test_a_card_that_a_house_rule_adds_is_listed_after_the_games_text(sheet):
    cards = sheet('cards in deck:\n    | name | text |\n    | "Santa" | "Ho, ho!" |')["The cards"]
    assert cards == ["There are three numbered cards.", "[House rule: Mine] Add 1 copy of Santa. Ho, ho!"]


@pytest.mark.parametrize("text", ["", '\n    "Play a card."'])
def test_a_librarys_texts_do_not_hide_what_a_game_has_changed(text):
    rules = f"""include "tricks"
remove cards where rank < 9
turn: play_to_trick{text}
instead of is_trump: card.suit is spades"""
    found = rule_sheet(ruledsl.load_text(completed(rules)), width=1000)
    assert "24 cards" in found and "52" not in found
    assert text or "suit is spades" in found


def test_additions_come_where_they_happen_and_borrow_no_text(sheet):
    change = (
        'after turn:\n    "Then rest."\n    do nothing\nbefore turn:\n    "Stretch."\n    add steps(0) to player.height'
    )
    assert sheet(change)["A turn"] == [
        "[House rule: Mine] Stretch.",
        *("Roll the die.", "Climb that far.", "Each pip is two steps."),
        "[House rule: Mine] Then rest.",
    ]


def test_a_rule_that_the_setup_uses_too_is_told_where_the_turn_leads_into_it():
    setup, turn = rule_sheet(ruledsl.load("get-rich"), width=1000).split("A turn")
    assert "rock, paper, scissors" in turn and "rock, paper, scissors" not in setup


def test_one_more_way_to_end_is_told_with_the_ending(sheet):
    found = sheet('after turn when player.height is 7: end game\n    "A height of 7 ends it too."')
    assert found["The end"][-1] == "[House rule: Mine] A height of 7 ends it too." and "of 7" not in str(
        found["A turn"]
    )


def test_an_ending_with_no_sentence_is_put_into_words(sheet):
    found = sheet('before turn: say "Go!"\n    "Shout."\nafter turn when turns is 99: end game')
    assert "99" in found["The end"][-1] and "But see" not in str(found["A turn"])


def test_the_turns_text_points_to_a_change_to_skipping(sheet):
    assert "But see" in sheet('instead of skip: say "Go!"\n    "Shout."')["A turn"][0]


def test_keeping_a_count_of_ones_own_contradicts_nothing(sheet):
    found = sheet(
        'each player has rested = no\nafter turn: set player.rested to no\nbefore turn: say "Go!"\n    "Shout."'
    )
    assert "But see" not in str(found["A turn"]) and found["House rules"][-1].endswith("follow the house rule.")
