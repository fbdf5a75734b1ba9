"""One deck, laid out in the ways that people keep one."""

from datetime import date
from io import BytesIO
from itertools import cycle
from zipfile import ZIP_DEFLATED, ZipFile

import pytest
from click.testing import CliRunner
from hypothesis import given, settings
from hypothesis import strategies as st
from openpyxl import Workbook

from domain.editions.content import standard_edition
from domain.editions.file import read_edition_file
from domain.game.catalogue import Catalogue
from domain.games.wishes import GAME
from domain.games.wishes.edition import COLOURS, Wish
from service.cli import main
from tests.domain.games.wishes.sitting import EDITION
from tests.domain.games.wishes.test_deck_csv import faults, read, sheet
from tests.domain.match.bids import BIDS, Bids

TEXTS = [
    "Open a café, then rest",
    "100 puppies",
    'Say "hello" to Zoë; then wave',
    "1.5 metres of liquorice",
    "Paint it purple, orange, pink, green",
    *(wish.text for wish in EDITION.wishes[::6][:47]),
]
WISHES = tuple(map(Wish, TEXTS, cycle(COLOURS)))
NAMES = list(COLOURS.values())
PAIRS = [[wish.text, COLOURS[wish.category]] for wish in WISHES]
ACROSS = [TEXTS[start : start + 4] for start in range(0, len(TEXTS), 4)]
DOWN = [[text] for text in TEXTS]
BY_COLOUR = tuple(wish for start in range(4) for wish in WISHES[start::4])


def listed(mark="", above=""):
    return above + "".join(f"{mark.format(n)}{text}\n" for n, text in enumerate(TEXTS, 1))


def workbook(edit=None, **sheets):
    book, saved = Workbook(), BytesIO()
    book.remove(book.active)
    for title, rows in sheets.items():
        page = book.create_sheet(title)
        for row in rows:
            page.append(row)
    if edit:
        edit(book)
    book.save(saved)
    return saved.getvalue()


SHEETS = {
    "the standard header": [["text", "category"], *PAIRS],
    "other headings": [["Our deck"], ["Wish", "Colour"], *PAIRS],
    "one known heading": [["Idea", "Category"], *PAIRS],
    "no header": PAIRS,
    "no header, colours first": [pair[::-1] for pair in PAIRS],
    "no header, a title": [["Party"], *PAIRS],
    "no header, a column of numbers": [[n, *pair] for n, pair in enumerate(PAIRS, 1)],
    "numbers in the cells": [["text", "category"]]
    + [[f"{n}. {text}", colour] for n, (text, colour) in enumerate(PAIRS, 1)],
    "a column for each colour": [NAMES, *ACROSS],
    "numbered columns of categories": [
        ["No.", "Life goals", "Family", "Adventures", "Green wishes"],
        *([n, *row] for n, row in enumerate(ACROSS, 1)),
    ],
    "one column": DOWN,
    "one column, headed": [["Wishes"], *DOWN],
    "one column, the second": [["", *row, ""] for row in DOWN],
    "one column, an early gap": [*DOWN[:2], [], *DOWN[2:]],
    "one column and notes": [["Wish", "From"], *([text, "Ann"] for text in TEXTS)],
    "colours left empty": [["text", "category"], *([text, ""] for text in TEXTS)],
}


@pytest.mark.parametrize("layout", SHEETS)
def test_a_layout_gives_the_same_wishes_from_any_kind_of_file(layout):
    rows = SHEETS[layout]
    for delimiter in ",;\t":
        assert read(sheet(rows, delimiter=delimiter)).wishes == WISHES
    assert read(workbook(Deck=rows), "party.xlsx").wishes == WISHES


@pytest.mark.parametrize(
    "mark", ["", "{}. ", "{}.", "{})\t", "({}) ", "#{}: ", "{} - ", "{} ", "{}\t", "- ", "•\t"]
)
@pytest.mark.parametrize("title", ["", "Ann's party\n\n", "# Our deck\n", "Wishes:\n"])
def test_a_typed_lists_title_and_marks_are_no_part_of_a_wish(mark, title):
    assert read(listed(mark, title), "party.txt").wishes == WISHES


@pytest.mark.parametrize("name", ["party.md", "party.txt"])
@pytest.mark.parametrize("box", ["- [ ] ", "* [x] ", "[ ] ", "{}. [X] ", "☑ "])
def test_a_checklists_boxes_and_headings_are_no_cards(name, box):
    lines = listed(box).splitlines()
    parts = ["# Summer", "", "## Mornings", *lines[:20], "---", "", "## Rain, mostly", *lines[20:]]
    assert read("\n".join(parts), name).wishes == WISHES


@pytest.mark.parametrize("title", ["Birthday_Plans", "Summer ideas", "IDEAS"])
def test_a_heading_of_ones_own_is_no_card(title):
    assert read(sheet([[title], *DOWN])).wishes == WISHES


@pytest.mark.parametrize("mark", ["", "- "])
@pytest.mark.parametrize("stop", [",", ";"])
def test_a_list_whose_every_wish_has_a_comma_stays_whole(mark, stop):
    texts = [f"Bake {count} buns{stop} and share them" for count in [*range(2, 50), "1,000"]]
    deck = read("".join(f"{mark}{text}\n" for text in texts), "party.txt")
    assert [wish.text for wish in deck.wishes] == texts


def test_a_workbooks_hidden_rows_and_columns_are_no_cards():
    def edit(book):
        book["Deck"].row_dimensions[2].hidden = True
        book["Deck"].column_dimensions["A"].hidden = True

    rows = [["An older wording", *row] for row in [DOWN[0], ["Struck out"], *DOWN[1:]]]
    assert read(workbook(edit, Deck=rows), "party.xlsx").wishes == WISHES


def test_dates_in_a_column_of_notes_and_real_questions_are_no_faults():
    rows = [[*pair, date(2027, 3, 4)] for pair in [*PAIRS, ["Why not fly? Really??", "purple"]]]
    assert len(read(workbook(Deck=rows), "party.xlsx").wishes) == len(WISHES) + 1


def test_a_number_that_counts_nothing_stays_and_so_do_typed_quotes():
    odd = ["1. Platz gewinnen", '"Fly" she said']
    assert [w.text for w in read(listed() + "\n".join(odd), "a.txt").wishes] == TEXTS + odd


def test_a_list_pasted_with_its_code_fence_is_read():
    assert read(f"```text\n{listed()}```\n").wishes == WISHES


def test_a_list_or_a_sheet_for_each_colour_gives_its_wishes_that_colour():
    parts = {name: DOWN[start::4] for start, name in enumerate(NAMES)}
    for title in ("{}:", "## {}"):
        lines = [f"{title.format(name.title())}\n{sheet(rows)}" for name, rows in parts.items()]
        assert read("Party\n" + "\n".join(lines), "party.txt").wishes == BY_COLOUR
    assert read(workbook(**parts), "party.xlsx").wishes == BY_COLOUR


def test_columns_of_colours_may_differ_in_length():
    deck = read(sheet([NAMES, *ACROSS, ["", "", "Fly"]]))
    assert deck.wishes == (*WISHES, Wish("Fly", "EXPERIENCES"))


def test_a_workbooks_notes_hidden_sheets_and_far_cells_are_left_out():
    def edit(book):
        book["Old"].sheet_state = "hidden"
        book["Deck"]["XFD200000"] = "stray"

    content = workbook(edit, Notes=[["Print on card"]], Old=PAIRS[::-1], Deck=PAIRS)
    assert read(content, "party.xlsx").wishes == WISHES
    assert "Left out the sheet “Notes”." in GAME.import_remarks("party.xlsx", content)


def bloated():
    content = BytesIO(workbook(Deck=PAIRS))
    with ZipFile(content, "a", ZIP_DEFLATED) as archive:
        archive.writestr("padding", bytes(17 * 1024 * 1024))
    return content.getvalue()


REFUSED = {
    "row 53: “2027-03-04 00:00:00” is a date": lambda: workbook(Deck=[*DOWN, [date(2027, 3, 4)]]),
    "line 53: “4-Mar” is a date": lambda: sheet([*PAIRS, ["4-Mar", "pink"]]),
    "line 53: “See ?ód?” has a ? in place of a letter": lambda: listed() + "See ?ód?",
    "line 53: “??? ??” has a ? in place of a letter": lambda: listed() + "??? ??",
    "line 53: “blue” is no category": lambda: sheet([*PAIRS, ["Fly", "blue"]]),
    "line 53: the category is missing": lambda: sheet([*PAIRS, ["Fly"]]),
    "line 53: the row has more cells": lambda: sheet(PAIRS) + "Run,pink,then fly",
    "line 15, column 5: “e” is under no colour": lambda: sheet([NAMES, *ACROSS, "abcde"]),
    "line 53: “100 puppies” repeats line 2": lambda: listed("{}. ") + "53. 100 puppies",
    "line 53: “#NAME?” is a spreadsheet's error": lambda: listed() + "#NAME?",
    "use 48 (WI-9). Skipped line 1 as a heading: “Fly”.": lambda: "Fly\n\n" + sheet(DOWN[:47]),
    "row 53: “blue” is no category": lambda: workbook(Deck=[*PAIRS, ["Fly", "blue"]]),
    "“A” and “B” could each be the deck": lambda: workbook(A=PAIRS, B=DOWN),
    "it holds no wishes": lambda: workbook(Deck=[]),
    "can't be read as an Excel workbook": lambda: workbook(Deck=PAIRS)[:-200],
    "it is far larger than a deck": bloated,
}


@pytest.mark.parametrize("message", REFUSED)
def test_a_file_that_could_mean_two_things_or_is_damaged_is_refused_with_the_cause(message):
    (fault,) = faults(REFUSED[message]())
    assert message in fault


@settings(max_examples=200, derandomize=True, deadline=None, database=None)
@given(st.lists(st.sampled_from([*',\t"\n\n\n', "Wish", "colour", "1. ", "Fly", *NAMES])))
def test_any_jumble_is_refused_with_faults_and_never_crashes(pieces):
    assert faults("".join(pieces))


def test_check_edition_says_that_it_dealt_the_colours(tmp_path):
    said = {}
    for name, content in {"list.txt": listed("{}. "), "deck.csv": sheet(PAIRS)}.items():
        (tmp_path / name).write_text(content, "utf-8")
        said[name] = CliRunner().invoke(main, ["check-edition", str(tmp_path / name)]).stdout
    assert "dealt in turn: purple, orange, pink, green.\nNo faults." in said["list.txt"]
    assert "No faults." in said["deck.csv"]
    assert "dealt" not in said["deck.csv"]


def test_a_plug_in_keeps_its_own_text_files_that_could_pass_for_a_list_of_wishes():
    edition = standard_edition(BIDS)
    plug_in = type("Importing", (Bids,), {"import_edition": lambda *_: edition})()
    read_as = read_edition_file(Catalogue([GAME, plug_in]), "mine.txt", listed().encode())
    assert read_as == (plug_in, edition)
