"""What `check` learns by playing a few games."""

import json
import re
from pathlib import Path

import pytest
from support import HOUSE_RULES, completed, failures

import ruledsl
from ruledsl.trying import playing, try_out

SANTA = """cards in deck:
    | copies | name    |
    | 2      | "Santa" |
"""


@pytest.fixture(autouse=True)
def short_trials(monkeypatch):
    monkeypatch.setattr(playing, "_BUDGET", playing._BUDGET // 4)


def tried(game, change):
    return try_out(ruledsl.load_text(f'house rule "Mine" for "{game}"\n{change}', name="mine.rules", examples=True))


def places(findings):
    return [(each.code, each.span.place) for each in findings.warnings]


@pytest.mark.parametrize("game", [*ruledsl.bundled_games(), *HOUSE_RULES], ids=lambda game: Path(game).stem)
def test_nothing_bundled_gets_a_warning(game):
    assert places(try_out(ruledsl.load(game, examples=True))) == []


def test_a_change_that_keeps_the_game_from_ending_is_named():
    change = """before turn: say "Go!"
after settle_roll when distinct(faces).size is 1: pay all from kitty to player.dollars"""
    assert places(tried("lcr", change)) == [("never-ends", "mine.rules:3")]


def test_a_much_longer_game_is_not_called_endless():
    findings = tried("gimme-the-money", "use rounds = 12")
    ratio = float(re.search(r"Games are ([\d.]+) times as long", findings.summary[0])[1])
    assert (places(findings), 11 < ratio < 13) == ([], True)


def test_a_game_of_ones_own_that_cannot_end_is_warned_of_at_its_ending():
    game = ruledsl.load_text(
        completed("each player has x = 0\nturn: add 2 to player.x\nend when any(players where x is 7)")
    )
    assert places(try_out(game)) == [("never-ends", "rules:3")]


def test_a_fault_in_a_bundled_file_is_put_at_the_house_rule_and_can_be_watched(command):
    Path("mine.rules").write_text('house rule "Late" for "gimme-the-money"\ninstead of end when turns is 500\n')
    code, out, err = command("check", "mine.rules")
    assert (code, out.splitlines()[0]) == (0, "mine.rules: ok, with 1 warning")
    assert err.startswith("mine.rules:2:12: warning: ") and "`otherwise" not in err
    code, _, in_play = command("play", "mine.rules", *re.search(r"play with `(.*)`", err)[1].split())
    assert (code, in_play.startswith("mine.rules:2:12: error: "), 'The house rule "Late"' in in_play) == (1, True, True)
    assert re.search(r"on turn \d+", err)[0] == re.search(r"on turn \d+", in_play)[0]


def test_a_fault_in_a_library_is_put_at_the_line_that_used_it():
    game = ruledsl.load_text(completed('include "tricks"\nturn: play_to_trick'))
    with pytest.raises(
        ruledsl.RulesError, match=r"^rules:2:7: error: (?s:.*)This line leads to that, at games/library"
    ):
        game.playout(1)


def test_a_fault_in_ones_own_game_stays_there_and_names_the_house_rule(tmp_path):
    (tmp_path / "own.rules").write_text(
        completed("define share = 2\neach player has x = 0\nturn: add 6 / share to player.x")
    )
    (tmp_path / "mine.rules").write_text('house rule "Nothing" for "own.rules"\ninstead of share when turns is 3: 0\n')
    with pytest.raises(ruledsl.RulesError, match=r'own.rules:3:(?s:.*)house rule "Nothing" \(.*mine.rules:2\)'):
        ruledsl.load(tmp_path / "mine.rules").playout(1)


@pytest.mark.parametrize(
    "change",
    [
        "after settle_roll when sum(faces) is 19: next turn goes to player",
        "after settle_roll:\n    if sum(faces) is 19: next turn goes to player",
    ],
)
def test_a_change_that_never_applies(change):
    assert places(tried("lcr", change)) == [("never-applies", "mine.rules:2")]


def test_an_example_vouches_for_a_rare_change():
    change = """after turn when kitty is $1000: set kitty to $0
example "Rare":
    set kitty to $1000
    given rolls 1, 1, 1
    play 1 turn
    expect kitty is $0"""
    assert places(tried("lcr", change)) == []


@pytest.mark.parametrize("change", ['before turn: say "Hello."', "option x = no\nafter turn when x: end game"])
def test_a_change_that_only_talks_or_is_switched_off_is_left_alone(change):
    assert places(tried("lcr", change)) == []


@pytest.mark.parametrize(
    ("change", "warned"),
    [
        ("", [("new-card-in-old-case", "mine.rules:2")]),
        ('after play_joker when card is "Santa": say "Ho!"', [("new-card-in-old-case", "mine.rules:5")]),
        ('instead of play_joker when card is "Santa": say "Ho!"', []),
        ('instead of play_joker when card is "Santa":\n    as usual\n    say "Ho!"', []),
    ],
)
def test_a_new_joker_that_robs_everyone_too(change, warned):
    assert places(tried("gimme-the-money", SANTA + change)) == warned


def test_how_often_a_change_applies_is_counted():
    """The first turn's three dice are alike once in 36 games."""
    change = "after settle_roll when turns is 1 and distinct(faces).size is 1: next turn goes to player"
    applied, length = tried("lcr", change).summary
    some, games = map(int, re.fullmatch(r'"Mine" applied in (\d+) of (\d+) trial games.', applied).groups())
    assert abs(some - games / 36) < 3 * (games / 36) ** 0.5 and games > 50
    assert length.startswith("The trial shows no clear change in length")


def test_the_answer_repeats_and_can_be_left_out_or_given_as_json(command):
    Path("mine.rules").write_text('house rule "Mine" for "lcr"\nafter settle_roll when sum(faces) is 19: end game\n')
    assert command("check", "mine.rules") == command("check", "mine.rules")
    assert command("check", "mine.rules", "--no-trial") == (0, "mine.rules: ok\n", "")
    Path("bad.rules").write_text('house rule "Bad" for "lcr"\nafter turn: add 1 to kity\n')
    code, out, err = command("check", "mine.rules", "bad.rules", "--json")
    warning, error = json.loads(out)["diagnostics"]
    assert (code, err, warning["severity"], warning["code"]) == (1, "", "warning", "never-applies")
    assert error == {
        "file": "bad.rules",
        "line": 2,
        "column": 22,
        "severity": "error",
        "code": "unknown-name",
        "message": "There is nothing called `kity`.",
        "hint": "Did you mean `kitty`?",
    }


def test_a_change_that_waits_for_a_new_card_that_never_comes_is_told_where_cards_are_picked():
    (warning,) = tried("get-rich", SANTA + 'instead of challenge when event is "Santa": do nothing').warnings
    assert 'never gives "Santa" to `challenge`' in warning.hint and "`after play_events:`" in warning.hint


def test_a_game_with_faults_is_not_just_called_ok():
    assert "mend its faults" in tried("lcr", "after turn: pay $2 from player.dollars to kitty").summary[0]


@pytest.mark.parametrize(("kind", "codes"), [("", ["new-card-in-old-case"]), ("bill", [])])
def test_a_new_card_with_a_value_needs_a_kind(kind, codes):
    table = f'cards in deck:\n    | name | value {kind and "| kind"} |\n    | "Taxman" | $0 {kind and "| bill"} |\n'
    found = tried("gimme-the-money", table + 'instead of play_joker when card is "Taxman": do nothing' * (not kind))
    assert [each.code for each in found.warnings] == codes and all("`bill`" in each.hint for each in found.warnings)


def test_it_says_what_a_new_card_scores():
    cards = 'cards in deck:\n    | name | kind | value |\n    | "Lottery" | luck | $5k |\n    | "Pay" | income | $4k |'
    assert tried("get-rich", cards).summary[-1].endswith('hand, a new card scores: "Lottery" -$5k and "Pay" $4k.')


def test_a_rule_that_shows_a_hand_is_not_said_to_change_nothing():
    change = """each player has laid = no
after lay: set player.laid to yes
after turn when not player.laid: show player.hand"""
    assert places(tried("get-rich", change)) == []


def test_a_boom_that_a_house_rule_has_taken_away_is_not_played():
    change = """instead of challenge: move player.hand to spent_pile
before challenge: add 1 to played
table has played = 0
example "Two Booms":
    given seat(1).hand holds "Boom"
    given deck has "Boom" on top
    set played to 0
    play 1 turn:
        seat(1) chooses 1
    expect played is 1"""
    assert failures(ruledsl.load_text(f'house rule "Mine" for "get-rich"\n{change}', examples=True)) == []


def test_a_change_to_what_may_be_chosen_is_not_said_never_to_apply():
    findings = tried("get-rich", "instead of covers when owed is debt: as usual and total(cards, paying) <= $20k")
    assert places(findings) == [] and "applied in 0" not in str(findings.summary)
