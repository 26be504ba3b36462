import json
import re
import shlex
import shutil
from collections import Counter

import pytest
from studies import command, played, simulated, trial, written
from support import ROOT, bundled, game_from

import ruledsl
from ruledsl.engine.chance import game_seed
from ruledsl.lab import measures
from ruledsl.lab.running import Plan, run
from ruledsl.lab.simulation import Simulation, studied

# A lucky player buys more cards of every kind, and so wins. Some cards are far commoner than others.
MARKET = """
players 2 to 4, usually 3
option giant = 2 of 0 to 9
option dud = 2 of -9 to 2
die d6: 1 to 6
table has deck: pile, face down
table has market: pile, face up
each player has stall: pile, face up
cards in deck:
    | copies | card_name | cost | points |
    | 1      | "Giant"   | 1    | giant  |
    | 1      | "Dud"     | 1    | dud    |
    | 1      | "Rare"    | 1    | 2      |
    | 2      | "Pair"    | 1    | 2      |
    | 4      | "Some"    | 1    | 2      |
    | 12     | "Common"  | 1    | 2      |
    | 1      | "Palace"  | 9    | 2      |
setup: shuffle deck
turn:
    move top(deck, 3 - market.size) to market
    roll d6 as purse
    if purse > 3:
        player may choose card from market where cost <= purse: move card to player.stall
end when turns is 12
score sum(player.stall by points), highest wins
"""
NIGHT_MARKET = ROOT / "examples" / "deck-builder" / "night-market.rules"


def cards_of(game, *kinds, **settings):
    return {card["name"]: card for card in simulated(game, *kinds, cards=True, **settings).json()["cards"]}


@pytest.mark.parametrize(("engine", "few_games"), [("interpreter", 10**9), ("native", 1)])
def test_figures_are_those_of_the_games_played_one_by_one(engine, few_games, monkeypatch):
    monkeypatch.setattr(measures, "_FEW_GAMES", few_games)
    game, games = game_from(MARKET, options={"giant": 5}), 60
    holders, wins, copies, copy_wins, offered, chosen = (Counter() for _ in range(6))

    def note(decision, answer):
        offered.update({option.value.name for option in decision.options})
        chosen.update(option.value.name for option in answer)

    for number in range(games):
        state = played(game, game_seed(1, number), [ruledsl.Bot()] * 3, note)
        for player in state.view().players:
            share = (player.seat in state.result.winners) / len(state.result.winners)
            for name, count in Counter(card.name for card in player.pile("stall").cards).items():
                holders[name] += 1
                wins[name] += share
                copies[name] += count
                copy_wins[name] += count * share
    found = cards_of(game, games=games, engine=engine)
    assert set(found) == {*holders, "Palace"}
    for name in holders:
        expected = [holders[name] / (3 * games), wins[name] / holders[name], copy_wins[name] / copies[name]]
        assert [found[name][key] for key in ("held_rate", "win_rate", "win_rate_per_copy")] == pytest.approx(expected)
        assert (found[name]["offered"], found[name]["chosen"]) == (offered[name], chosen[name])


def test_planted_cards_are_found_and_the_command_for_the_cause_runs(tmp_path, capsys):
    game = written(tmp_path, MARKET.replace('"Giant"', '"<b>Giant\'s $5"'))
    planted = ("--set", "giant=9", "--set", "dud=-9", "--report", tmp_path / "page.html")
    code, output, _ = command(capsys, "simulate", game, "--cards", *planted, "--games", 2000, "--seed", 1)
    assert code == 0 and "`<b>Giant's $5` stands out as strong" in output and "`Dud` stands out as weak" in output
    assert "Also" not in output and "Never held or offered: `Palace`." in output and "association, not cause" in output
    page = (tmp_path / "page.html").read_text()
    assert "<td><mark>strong</mark></td>" in page and "<b>" not in page
    strong, weak = (shlex.split(line)[1:] for line in output.splitlines() if "ruledsl compare" in line)
    assert weak[-1] == "Dud.cost=0"
    code, output, _ = command(capsys, *strong, "--games", 5, "--engine", "interpreter", "--json")
    assert code == 0 and [each["label"] for each in json.loads(output)["variants"]] == [
        f"<b>Giant's $5.cost={cost}" for cost in (2, 3, 4, 5)
    ]


def runs(game, count, games):
    studying = trial(studied(game, True, False), engine="native")
    for seed in range(count):
        yield Simulation(studying, seed, run(Plan((studying,), seed, games), jobs=1).totals[0], games).cards


@pytest.mark.parametrize("games", [150, pytest.param(20_000, marks=pytest.mark.long)])
def test_cards_that_are_alike_are_seldom_named_though_winners_hold_more_of_all(games):
    found = list(runs(game_from(MARKET), 100, games))
    assert sum(any(card.standing for card in cards) for cards in found) <= 5
    rare, common = ([card.win_rate for cards in found for card in cards if card.name == n] for n in ("Rare", "Common"))
    # Both of the plain ways to judge a card would have been fooled.
    assert sum(rate.low > 1 / 3 for rate in rare) > 50
    assert sum(a.value > b.value for a, b in zip(rare, common, strict=True)) > 80


def test_intervals_hold_as_often_as_stated_though_partners_win_together():
    rules = """players 4, in 2 teams
die d6: 1 to 6
table has deck: pile, face down
table has luck = 0
each team has prize: pile, face up
cards in deck:
    | card_name |
    | "Cup"     |
setup:
    move deck to seat(1).team.prize
    roll d6 into luck
end when turns is 1
score 1 if (luck <= 2) is any(player.team.prize) otherwise 0, highest wins"""
    held = [not cup.win_rate.rules_out(1 / 3) for (cup,) in runs(game_from(rules), 300, 100)]
    assert 0.92 <= sum(held) / len(held) <= 0.98


def test_each_way_of_going_unplayed_is_named():
    rules = MARKET + 'strategy picky "Scorns the dud":\n    rate card: card is not "Dud"\n'
    rules += 'cards in stall:\n    | card_name | cost | points |\n    | "Sign" | 0 | 0 |\n'
    found = simulated(game_from(rules), "picky", games=60, cards=True).json()
    assert [card["name"] for card in found["cards"] if card["never_played"]] == ["Dud", "Palace", "Sign"]
    assert {
        "Offered, but never chosen: `Dud`.",
        "Held, but never offered in a choice: `Sign`.",
        "Never held or offered: `Palace`.",
    } <= set(found["findings"])
    at_random = simulated(game_from(rules), games=30, cards=True).json()
    assert ["`--bot picky`" in " ".join(each["findings"]) for each in (found, at_random)] == [False, True]


@pytest.mark.long
def test_the_manuals_walk_from_a_sheet_to_printed_cards_can_be_followed(tmp_path, monkeypatch, capsys):
    shutil.copytree(NIGHT_MARKET.parent, tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)
    walk = (ROOT / "docs" / "lab.md").read_text(encoding="utf-8").split("\n## From a sheet")[1].split("\n## ")[0]
    sheet, commands = tmp_path / "market.csv", []
    for kind, block in re.findall(r"^```(\w*)\n(.*?)\n```", walk, re.MULTILINE | re.DOTALL):
        first, *rest = block.splitlines()
        if kind == "diff":
            sheet.write_text(sheet.read_text().replace(first[1:], rest[0][1:]))
            continue
        commands.append(shlex.split(first)[2:])
        code, *output = command(capsys, *commands[-1])
        shown = " ".join("".join(output).split())
        assert code == 0 and [line for line in rest if " ".join(line.split()) not in shown] == []
    assert [each[0] for each in commands] == ["simulate", "compare", "compare", "simulate", "cards"]


def test_a_game_with_no_cards_is_refused(capsys):
    assert command(capsys, "simulate", "pig", "--cards") == (2, "", "ruledsl: Pig has no cards to report on.\n")


def test_nothing_is_counted_unless_it_is_asked_for():
    program = studied(game_from(MARKET), False, False).edition.program
    assert (program.holders, program.answers, program.study_rows) == (None, {}, [])


def counts_change_nothing(game, kinds, games):
    has_cards = bool(game.edition.program.card_homes)
    plain = simulated(game, *kinds, games=games).json()
    slow, fast = (
        simulated(game, *kinds, games=games, cards=has_cards, choices=True, engine=engine).json()
        for engine in ("interpreter", "native")
    )
    assert slow | {"engine": "native"} == fast
    assert {key: slow[key] for key in plain} == plain
    return slow


@pytest.mark.long
@pytest.mark.parametrize("name", [*ruledsl.bundled_games(), NIGHT_MARKET], ids=lambda name: getattr(name, "stem", name))
def test_both_engines_count_alike_and_play_the_same_games(name):
    game = bundled(name)
    assert counts_change_nothing(game, [game.usual_strategy or "random"], 4)["games"] == 4


@pytest.mark.long
@pytest.mark.parametrize("name", ["crazy-eights", "kuhn-poker", "goofspiel", "old-maid"])
def test_counting_does_not_change_what_a_searching_bot_does(name):
    game = bundled(name, players=2)
    found = counts_change_nothing(game, ["smart:12", "random"], 3)
    assert any(choice["asked"] for choice in found["choices"] if choice["bot"] == "smart:12")
