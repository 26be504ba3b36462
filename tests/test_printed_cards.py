"""`ruledsl cards`, judged by reading its PDF back."""

import csv
import errno
import os
import re
from collections import Counter
from itertools import product
from pathlib import Path

import pytest
from pypdf import PdfReader, Transformation
from support import ROOT, completed

from ruledsl import bundled
from ruledsl.lab import extras

MARKET = ROOT / "examples" / "deck-builder"
MM = 72 / 25.4
PAPERS = {"a4": (210, 297), "letter": (215.9, 279.4)}
SENTENCE = "Draw two cards and keep one. "
AWKWARD = [
    ("Name", "Cost", "The kind of thing that it is", "Rules text"),
    ("The Most Honourable and Exceedingly Long-Winded Grand Vizier of the East", 1, "Sea Monster", "Short."),
    ("Donaudampfschifffahrtsgesellschaftskapitän", 10**12, "", SENTENCE * 12),
    ("Essay", 2, "", SENTENCE * 30 + "Finis."),
    ("Novel", 2, "Book", SENTENCE * 100 + "Lost."),
    ("Tower", 2, "", "Up\n" * 80),
    ("W" * 400, "", "", ""),
]


def written(fragment):
    Path("game.rules").write_text(completed(f"table has deck: pile, face up\n{fragment}"), encoding="utf-8")
    return "game.rules"


def from_sheet(*rows):
    with Path("deck.csv").open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows(rows)
    return written('cards in deck from "deck.csv"')


@pytest.fixture
def cards(command):
    return lambda *arguments: command("cards", *arguments, "--output", "out.pdf")


def pages():
    return PdfReader("out.pdf", strict=True).pages


def words():
    return " ".join(word for page in pages() for word in page.extract_text().split())


def marks_on(page):
    """Each straight line, and the ends of each curve and the box of each text, in mm from the bottom left."""
    lines, shapes, state = [], [], {}

    def visit(operator, operands, page_matrix, text_matrix):
        def placed(x, y):
            return tuple(length / MM for length in Transformation(page_matrix).apply_on((float(x), float(y))))

        if operator == b"Tf":
            state["widths"], state["size"] = page["/Resources"]["/Font"][operands[0]]["/Widths"], operands[1]
        elif operator == b"Tm":
            state["pen"] = operands[4:]
        elif operator == b"Tj":
            codes = getattr(operands[0], "original_bytes", operands[0])
            (x, y), size = state["pen"], state["size"]
            end = x + sum(state["widths"][code] for code in codes) * size / 1000
            shapes.append([placed(x, y - 0.2 * size), placed(end, y + 0.75 * size)])
            state["pen"] = end, y
        elif operator == b"m":
            state["path"] = [placed(*operands)]
        elif operator in (b"l", b"c"):
            state["path"].append(placed(*operands[-2:]))
        elif operator in (b"S", b"B", b"B*"):
            (lines if len(state["path"]) == 2 else shapes).append(state["path"])

    page.extract_text(visitor_operand_before=visit)
    return lines, shapes


def cuts(paper):
    """Where nine poker cards in the middle of the paper are parted."""
    width, height = PAPERS[paper]
    return [width / 2 + 63 * (n - 1.5) for n in range(4)], [height / 2 + 88 * (n - 1.5) for n in range(4)]


def assert_fit_to_print_and_cut(paper):
    (width, height), (across, down) = PAPERS[paper], cuts(paper)
    for page in pages():
        assert (page.mediabox.width / MM, page.mediabox.height / MM) == pytest.approx((width, height), abs=0.01)
        lines, shapes = marks_on(page)
        for x, y in (point for mark in lines + shapes for point in mark):
            assert min(x, y, width - x, height - y) > 6.34
        spans = [[(min(axis), max(axis)) for axis in zip(*shape, strict=True)] for shape in shapes]
        on_cards = [(xs, ys) for xs, ys in spans if xs[0] < across[-1] and ys[1] > down[0]]
        assert on_cards
        for xs, ys in on_cards:
            assert not any(xs[0] - 2.9 < cut < xs[1] + 2.9 for cut in across)
            assert not any(ys[0] - 2.9 < cut < ys[1] + 2.9 for cut in down)


def test_every_card_of_a_sheet_is_printed_with_its_copies_figures_and_text(cards):
    code, output, errors = cards(MARKET / "night-market.rules", "--set", "dragon_cost=11", "--players", 3)
    assert (code, errors) == (0, "")
    assert output == "Wrote out.pdf: 89 cards for 3 players on 10 A4 pages. Print it at actual size.\n"
    text = words()
    with (MARKET / "market.csv").open(encoding="utf-8", newline="") as file:
        for row in csv.DictReader(file):
            row["Cost"] = row["Cost"].replace("dragon_cost", "11")
            figures = [f"{label} {row[label]}" for label in ("Guild", "Cost", "Coins", "Draw", "Fame") if row[label]]
            assert text.count(" ".join([row["Card Name"], *figures, *row["Rules text"].split()])) == int(row["Qty"])
    assert text.count("Copper Coin Coins 1") == 21
    assert "The card to race for" not in text and "hassle" not in text.lower()


def test_a_house_rule_changes_the_cards(cards):
    Path("dear.rules").write_text('house rule "Dear" for "game.rules"\nchange cost to 9 for cards where it is "Imp"\n')
    assert cards(from_sheet(("Name", "Cost"), ("Imp", 1), ("Elf", 2)), "--with", "dear.rules")[0] == 0
    assert "Imp Cost 9" in words() and "Elf Cost 2" in words()


def test_a_standard_deck_has_its_indices_and_pips(cards):
    assert cards("hearts")[1].startswith("Wrote out.pdf: 52 cards on 6 A4 pages.")
    text = words().replace(" ", "")
    ranks = {str(n): (str(n), n) for n in range(2, 11)} | {"Ace": ("A", 1)}
    for suit, sign in {"Clubs": "♣", "Diamonds": "♦", "Hearts": "♥", "Spades": "♠"}.items():
        for rank, (index, pips) in ranks.items():
            assert text.count(f"{(index + sign) * 2}{sign * pips}{rank}of{suit}") == 1
        for rank in ("Jack", "Queen", "King"):
            assert text.count(f"{(rank[0] + sign) * 3}{rank}of{suit}") == 1


def test_money_is_in_the_corner_and_the_middle(cards):
    cards("gimme-the-money")
    amounts = Counter(re.findall(r"\$\d+", words()))
    assert amounts == {"$1": 16, "$2": 8, "$5": 16, "$10": 16, "$20": 16, "$50": 16, "$100": 16}


@pytest.mark.parametrize(("colour", "strongest"), [("red", 0), ("green", 1), ("blue", 2)])
def test_a_card_that_names_a_colour_has_it(cards, colour, strongest):
    cards(written(f"cards in deck:\n    | colour | number |\n    | {colour} | 3 |"))
    fills = [operands for operands, operator in pages()[0].get_contents().operations if operator == b"rg"]
    assert {fill.index(max(fill)) for fill in fills if len(set(fill)) > 1} == {strongest}


@pytest.mark.parametrize("paper", PAPERS)
def test_nine_cards_have_cut_marks_at_every_corner(cards, paper):
    cards(written("cards in deck:\n    | number |\n    | 1 to 10 |"), "--paper", paper.upper())
    first, last = pages()
    assert first.extract_text().split()[:18] == [str(n) for n in range(1, 10) for _ in "ab"]
    assert last.extract_text().split()[:3] == ["10", "10", "Test"]
    lines, _ = marks_on(first)
    for x, y in product(*cuts(paper)):
        assert any(a[0] < x < b[0] and abs(a[1] - y) + abs(b[1] - y) < 0.01 for a, b in map(sorted, lines))
        assert any(a[1] < y < b[1] and abs(a[0] - x) + abs(b[0] - x) < 0.01 for a, b in map(sorted, lines))


@pytest.mark.parametrize("paper", PAPERS)
def test_long_words_stay_on_their_card_and_what_is_cut_short_is_named(cards, paper):
    code, _, errors = cards(from_sheet(*AWKWARD), "--paper", paper)
    assert code == 0
    assert_fit_to_print_and_cut(paper)
    assert [line.split("`")[1] for line in errors.splitlines() if "cut short" in line] == ["Novel", "Tower"]
    text = words()
    assert AWKWARD[1][0] in text and AWKWARD[3][3] in text and "Lost" not in text
    assert "1,000,000,000,000" in text and "W" * 400 in text.replace(" ", "")


@pytest.mark.long
@pytest.mark.parametrize("paper", PAPERS)
@pytest.mark.parametrize("game", [*bundled.games(), MARKET / "night-market.rules"], ids=lambda game: Path(game).stem)
def test_every_game_fits_the_paper_or_has_no_cards(cards, game, paper):
    code, _, errors = cards(game, "--paper", paper)
    if code:
        assert errors.endswith("has no cards to print.\n")
    else:
        assert not errors
        assert_fit_to_print_and_cut(paper)


@pytest.mark.parametrize(
    "text", ['<b>Bold</b> &amp; <img src="x.png"/>', r") Tj (\051 %s {cost} =1+1", "Жар-птица, Ωμέγα, Việt ♥ →"]
)
def test_words_are_printed_as_written(cards, text):
    assert cards(from_sheet(("Name", "Rules text"), ("Imp", text)))[::2] == (0, "")
    assert f"Imp {text}" in words()


def test_full_width_letters_are_printed_as_plain_ones(cards):
    assert cards(from_sheet(("Name", "Rules text"), ("Imp", "Draw \uff12\uff01")))[::2] == (0, "")
    assert "Imp Draw 2!" in words()


def test_letters_that_cannot_be_printed_are_named(cards):
    code, _, errors = cards(from_sheet(("Name", "Rules text"), ("Dragon", "A 龍 🐉"), ("Peace", "שלום"), ("Imp", "Hi")))
    dragon, peace = errors.splitlines()
    assert code == 0 and "A \ufffd \ufffd" in words()
    assert "`Dragon` has letters that the font lacks: 龍 (U+9F8D) and 🐉 (U+1F409)" in dragon
    assert "`Peace` has right-to-left writing" in peace


def test_a_flood_of_warnings_is_counted(cards):
    errors = cards(from_sheet(("Name", "Cost"), *((f"龍 {n}", 1) for n in range(33))))[2].splitlines()
    assert errors[30:] == ["ruledsl: warning: And 3 more warnings."]


@pytest.mark.long
def test_the_largest_deck_is_printed_and_a_larger_one_refused(cards):
    assert cards(written("cards in deck:\n    | number |\n    | 1 to 2000 |"))[0] == 0
    assert len(pages()) == 223 and pages()[-1].extract_text().split()[:4] == ["1999", "1999", "2000", "2000"]
    code, _, errors = cards(written("cards in deck:\n    | number |\n    | 1 to 2001 |"))
    assert code == 1 and "more than 2,000 cards" in errors


def test_a_game_without_cards_writes_nothing(cards):
    assert cards("pig") == (2, "", "ruledsl: Pig has no cards to print.\n")
    assert not list(Path().iterdir())


@pytest.mark.parametrize(
    ("output", "complaint"),
    [
        ("game.rules", "does not end in .pdf"),
        ("nowhere/out.pdf", "there is no folder"),
        ("folder.pdf", "Choose another name"),
        ("pipe.pdf", "Choose another name"),
    ],
)
def test_a_bad_place_to_write_is_refused(command, output, complaint):
    Path("folder.pdf").mkdir()
    os.mkfifo("pipe.pdf")
    code, printed, errors = command("cards", "hearts", "--output", output)
    assert (code, printed) == (2, "") and complaint in errors
    assert sorted(path.name for path in Path().iterdir()) == ["folder.pdf", "pipe.pdf"]


def test_a_full_disk_leaves_the_older_file(cards, monkeypatch):
    def write_a_little(path, content):
        with path.open("wb") as file:
            file.write(content[:10])
        raise OSError(errno.ENOSPC, "No space left on device")

    game = from_sheet(("Name", "Cost"), ("Imp", 1))
    Path("out.pdf").write_text("older")
    monkeypatch.setattr(Path, "write_bytes", write_a_little)
    assert cards(game) == (1, "", "ruledsl: Cannot write `out.pdf`: No space left on device\n")
    assert Path("out.pdf").read_text() == "older"
    assert sorted(path.name for path in Path().iterdir()) == ["deck.csv", "game.rules", "out.pdf"]


def test_a_replaced_file_keeps_its_link_and_permissions(cards):
    Path("real.pdf").touch(0o600)
    Path("out.pdf").symlink_to("real.pdf")
    cards(from_sheet(("Name", "Cost"), ("Imp", 1)))
    assert "Imp Cost 1" in words() and Path("out.pdf").is_symlink()
    assert Path("real.pdf").stat().st_mode & 0o777 == 0o600


def test_it_says_how_to_install_the_extra(cards, monkeypatch):
    monkeypatch.setattr(extras, "find_spec", lambda library: None if library == "reportlab" else library)
    code, _, errors = cards("hearts")
    assert code == 2 and "pip install '.[lab]'" in errors
