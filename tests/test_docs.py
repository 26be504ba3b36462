"""The docs' examples are run, so that they cannot go stale."""

import json
import re
import runpy
import shlex

import pytest
from support import ROOT, bundled, failures, game_from, run

from ruledsl import limits
from ruledsl.check.kinds import Field, Function, Name
from ruledsl.check.words import RESERVED_NAMES
from ruledsl.compose.hooks import LIFE_CYCLE
from ruledsl.syntax.grammar import RESERVED, grammar

DOCS = ROOT / "docs"


def page(name):
    return (DOCS / name).read_text(encoding="utf-8")


def blocks(name):
    return re.findall(r"^```(\w*) ?(.*)\n((?:.*\n)*?)```", page(name), re.MULTILINE)


def code(language, *pages):
    return [
        pytest.param(text, id=f"{name}-{number}")
        for name in pages
        for number, (kind, _, text) in enumerate(blocks(name))
        if kind == language
    ]


@pytest.mark.parametrize("text", code("rules", "language.md", "house-rules.md", "lab.md", "exact.md"))
def test_reference_example_checks_passes_and_plays(text):
    game = game_from(text, examples=True)
    assert not game.warnings
    assert not failures(game)
    assert game.playout(1).finished


@pytest.mark.parametrize("text", code("rules", "cards.md"))
def test_cards_example_checks_and_passes(text, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for kind, name, sheet in blocks("cards.md"):
        if kind == "csv":
            (tmp_path / name).write_text(sheet, encoding="utf-8")
    test_reference_example_checks_passes_and_plays(text)


@pytest.mark.parametrize("text", code("python", "python.md", "agents.md"))
def test_python_example_runs(text):
    scope = {"__name__": "example"}
    exec(text, scope)
    for name, value in scope.items():
        if name.startswith("test_"):
            value()
    assert len(scope) > 2


@pytest.mark.parametrize("path", sorted((ROOT / "examples").glob("*.py")), ids=lambda path: path.name)
def test_example_script_runs(path, capsys):
    runpy.run_path(str(path), run_name="__main__")
    assert capsys.readouterr().out.strip()


@pytest.mark.long
def test_tutorial_can_be_followed(tmp_path):
    commands = 0
    for kind, detail, text in blocks("tutorial.md"):
        if kind == "rules":
            (tmp_path / detail).write_text(text)
            continue
        for command, output in re.findall(r"^\$ ruledsl (.*)\n((?:[^$].*\n)*)", text, re.MULTILINE):
            done = run(*shlex.split(command), cwd=tmp_path)
            assert done.returncode == (detail == "fails"), done.stderr
            assert output in done.stderr + done.stdout
            commands += 1
    assert commands >= 10


def test_readme_quotes_the_real_game():
    quoted = re.search(r"```\n(.*?)```", (ROOT / "README.md").read_text(), re.DOTALL)[1]
    assert set(quoted.splitlines()) <= set((ROOT / "games" / "lcr.rules").read_text().splitlines())


@pytest.mark.parametrize("path", [ROOT / "README.md", *sorted(DOCS.glob("*.md"))], ids=lambda path: path.name)
def test_links_lead_somewhere(path):
    for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", path.read_text(encoding="utf-8")):
        linked = path.parent / target if target else path
        assert linked.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", linked.read_text(encoding="utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings]


def test_reference_covers_every_word_of_the_language():
    text = page("language.md") + page("house-rules.md") + page("cards.md")
    in_code = set(re.findall(r"\w+", " ".join(re.findall(r"`+[^`]+`+|^    .*", text, re.MULTILINE))))
    built_ins = [built_in.value for built_in in (*Function, *Name, *Field)]
    assert {*grammar().keywords, *built_ins, *LIFE_CYCLE} - in_code == set()


def test_reference_lists_the_reserved_words():
    listed = re.search(r"cannot be names: `([^`]*)`", page("language.md"))[1].split()
    assert listed == sorted({*RESERVED, *RESERVED_NAMES})


def test_limits_page_has_every_limit():
    values = {value for name, value in vars(limits).items() if name.isupper()}
    assert {f"{value:,}" for value in values} <= set(re.findall(r"\d[\d,]*\d", page("limits.md")))


@pytest.mark.parametrize("name", ["lcr", "gimme-the-money", "get-rich"])
def test_games_page_names_real_rules(name):
    section = page("games.md").split(f"[games/{name}.rules]")[1].split("\n## ")[0]
    promised = re.findall(r"`(\w+)(?:\((.*?)\))?`", section.split("Names for house rules:")[1])
    rules = bundled(name).edition.book.rules
    assert promised == [(rule, ", ".join(p.text for p in rules[rule].parameters)) for rule, _ in promised]


def test_textmate_grammar_has_the_keywords_of_the_language():
    patterns = json.loads((ROOT / "grammar" / "rules.tmLanguage.json").read_text(encoding="utf-8"))["patterns"]
    words = {p["name"]: set(re.findall(r"[(|]([a-z]+)", p["match"])) for p in patterns if {"name", "match"} <= p.keys()}
    assert words["keyword.control.rules"] == grammar().keywords | {"usual"}
    assert words["constant.language.rules"] == set(RESERVED_NAMES)
    assert words["storage.type.rules"] == grammar().parse([], "declaration").expected
