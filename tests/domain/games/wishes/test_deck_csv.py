import csv
import io
import unicodedata

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from domain.editions.content import edition_hash
from domain.editions.file import read_edition_file
from domain.game.catalogue import Catalogue
from domain.game.interface import FaultyEdition
from domain.games.wishes import GAME
from domain.games.wishes.edition import COLOURS, Category, Wish, WishesEdition
from tests.domain.games.wishes.sitting import EDITION

WISHES = (
    Wish("Open a café, with “crêpes” for €1", Category.ACCOMPLISHMENTS),
    Wish('Say "hello" to Zoë; then wave', Category.FAMILY),
    *EDITION.wishes[3::6],
)
DECK = WishesEdition(WISHES, game="wishes", name="party")
HEADER = ["text", "category"]
ROWS = [[wish.text, wish.category.lower()] for wish in WISHES]


def sheet(rows=(HEADER, *ROWS), **dialect):
    out = io.StringIO()
    csv.writer(out, **{"lineterminator": "\n", **dialect}).writerows(rows)
    return out.getvalue()


def read(content, name="party.csv"):
    content = content.encode() if isinstance(content, str) else content
    return read_edition_file(Catalogue([GAME]), name, content)[1]


def faults(content, name="party.csv"):
    with pytest.raises(FaultyEdition) as raised:
        read(content, name)
    return [f"{fault.place}: {fault.problem}" for fault in raised.value.faults]


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r", "\r\r\n"])
@pytest.mark.parametrize("delimiter", ",;\t")
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "cp1252"])
def test_every_encoding_delimiter_and_line_end_gives_the_same_deck(encoding, delimiter, line_end):
    deck = read(sheet(delimiter=delimiter, lineterminator=line_end).encode(encoding))
    assert edition_hash(deck) == edition_hash(DECK)


FORMS = {
    "colours": sheet([HEADER, *([w.text, COLOURS[w.category]] for w in WISHES)]),
    "letter case": sheet([["TEXT", "Category"], *([t, c.title()] for t, c in ROWS)]),
    "stray spaces": sheet([[f" {t}  ", f"\u00a0{c} "] for t, c in [HEADER, *ROWS]]),
    "spaces around quotes": sheet(quoting=csv.QUOTE_ALL).replace('","', '" , "'),
    "every cell quoted": sheet(quoting=csv.QUOTE_ALL),
    "reordered columns": sheet([[c, t] for t, c in [HEADER, *ROWS]]),
    "extra columns": sheet([["no", t, "a, b\nc", c, "colour"] for t, c in [HEADER, *ROWS]]),
    "empty columns": sheet([["", t, c, "", ""] for t, c in [HEADER, *ROWS]]),
    "a delimiter after each wish": sheet([HEADER, *([t, c, ""] for t, c in ROWS)]),
    "empty rows": sheet([[], HEADER, ["", ""], *ROWS[:9], [" "], *ROWS[9:], [], ["", ""]]),
    "numbered rows left unfilled": sheet([["1", *row] for row in [HEADER, *ROWS, ["", ""]]]),
    "a title": sheet([["Our wishes, by category"], ["Text"], [], HEADER, *ROWS], delimiter=";"),
    "a title with an open quote": '"Our wishes\n' + sheet(),
    "sep=;": "sep=;\n" + sheet(delimiter=";"),
    "sep=|": "sep=|\r\n" + sheet(delimiter="|"),
    "the header repeated": sheet([HEADER, *ROWS[:9], HEADER, *ROWS[9:]]),
    "a line break in a cell": sheet([HEADER, *([t.replace(" ", "\n", 1), c] for t, c in ROWS)]),
    "decomposed accents": unicodedata.normalize("NFD", sheet()),
    "no last line end": sheet().rstrip(),
    "Ctrl-Z at the end": sheet() + "\x1a",
}


@pytest.mark.parametrize("form", FORMS)
def test_a_sheet_as_people_keep_it_gives_the_same_deck(form):
    assert read(FORMS[form]) == DECK


@pytest.mark.parametrize("name", ["party.CSV", "party.tsv", "party.txt"])
def test_a_sheet_may_have_any_of_its_usual_suffixes(name):
    assert read(sheet(delimiter="\t").encode("utf-16"), name) == DECK


@pytest.mark.parametrize(
    ("name", "category"),
    [
        ("Accomplishments and life goals", Category.ACCOMPLISHMENTS),
        ("Life goals (purple)", Category.ACCOMPLISHMENTS),
        ("Families", Category.FAMILY),
        ("ORANGE", Category.FAMILY),
        ("adventure", Category.EXPERIENCES),
        ("Experiences & adventures", Category.EXPERIENCES),
        ("Ｔｒｅａｓｕｒｅ.", Category.TREASURES),
    ],
)
def test_a_category_goes_by_any_of_its_names(name, category):
    assert read(sheet([HEADER, ["Fly", name], *ROWS])).wishes[0] == Wish("Fly", category)


@pytest.mark.parametrize(
    ("line", "problem"),
    [
        ("Fly,blue", "“blue” is no category; use accomplishments or purple, family or orange"),
        ("Fly,pink/green", "“pink/green” is no category"),
        ("Fly,", "the category is missing"),
        ("Fly;pink", "the category is missing"),
        (",pink", "the wish has no text"),
        ("Run, then fly,pink", "the row has more cells than the header; put quotes"),
        ('"Fly,pink', 'a quote (") is not closed'),
        ('"Fly" she said,pink', 'a quote (") is not closed, or text follows it'),
        ("Fly \x1b[2J,pink", "it holds the control character U+001B"),
        ("Caf\ufffd,pink", "it holds the damaged character U+FFFD"),
        ("x" * 201 + ",pink", "the wish has 201 characters"),
        ("x" * 200_000 + ",pink", "a cell is far too long"),
    ],
    ids=lambda value: value[:20],
)
def test_a_faulty_row_is_named_by_its_line(line, problem):
    (fault,) = faults(f"Title\n\ntext,category\n{line}\n" + sheet(ROWS))
    assert fault.startswith(f"line 4: {problem}")


@pytest.mark.parametrize("header", ["category,text", "category,text,notes"])
def test_a_wish_is_never_cut_short_at_an_unquoted_comma(header):
    padding = [""] * (header.count(",") - 1)
    rows = [[c, t, *padding] for t, c in ROWS]
    (fault,) = faults(f"{header}\n" + sheet([["pink", "Run", "then fly", *padding], *rows]))
    assert fault.startswith("line 2: the row has more cells than the header")


def test_a_row_with_another_delimiter_never_vanishes():
    rows = sheet([["1", *row] for row in [HEADER, *ROWS]])
    assert faults(rows + "2;Fly;pink")[0].startswith(f"line {len(ROWS) + 2}: ")


def test_every_fault_is_reported_in_line_order():
    assert faults("text,category\nDad's hat,green\nDAD’S  HAT!,pink\nFly,\n") == [
        "line 3: “DAD’S HAT!” repeats line 2; remove or change one",
        "line 4: the category is missing; use accomplishments or purple, family or orange, "
        "experiences or pink, treasures or green",
        "the file: too few wishes: the deck has 3, and three rounds for four players use 48 (WI-9)",
    ]


def test_a_deck_has_from_48_to_5000_wishes():
    assert len(read(sheet([HEADER, *ROWS[:48]])).wishes) == 48
    assert "too few" in faults(sheet([HEADER, *ROWS[:47]]))[0]
    assert "too many" in faults(sheet([HEADER, *([f"Wish {n}", "pink"] for n in range(5001))]))[0]


@pytest.mark.parametrize(
    ("content", "fault"),
    [
        (sheet([["Ann", *row] for row in ROWS]), "the file: several columns hold words"),
        ("1,2\n3,4\n", "the file: it holds no wishes"),
        (sheet([[*HEADER, "Text"], *ROWS]), "line 1: more than one column is called `text`"),
        (b"PK\x03\x04\x14\0", "the file: it can't be read as an Excel workbook"),
        (bytes(range(32)) * 8, "the file: it holds binary data"),
    ],
    ids=range(5),
)
def test_a_file_that_is_no_deck_is_refused_with_the_cause(content, fault):
    (found,) = faults(content)
    assert found.startswith(fault)


@pytest.mark.parametrize("text", ["¿Un pingüino? ¡Sí!", "Größe", "«L’été à Noël…»", "Ação, 20°C"])
def test_western_languages_are_read_from_windows_1252(text):
    assert read(sheet([HEADER, [text, "pink"], *ROWS]).encode("cp1252")).wishes[0].text == text


@settings(max_examples=150, derandomize=True, deadline=None, database=None)
@given(st.lists(st.sampled_from([*',;\t"\n\r \0é', "text", "category", "pink", "sep="])))
def test_any_jumble_is_refused_with_faults_and_never_crashes(pieces):
    assert faults("".join(pieces))
    assert faults("text,category\n" + "".join(pieces))


@pytest.mark.parametrize(
    "wish",
    [
        *("Große Sprünge", "Über den Wolken", "Öl malen", "Étoile", "Voilà magie", "à Paris"),
        *("Un œuf", "Pay 5 €", "A pony 🦄", "Un día", "It’s mine", "Лето", "Łódź", "猫と遊ぶ"),
        *("„Viel Spaß“", "Say “café…”", "IRMÃ…", "5×½ cakes", "SÃO PAULO", "Âne et château"),
        *("Dire « Bonjour »", "«Hola»", "Noël", "ë", "û"),
    ],
)
def test_a_wish_reads_the_same_after_its_file_was_opened_as_latin_1_and_saved(wish):
    sound = sheet([HEADER, [wish, "pink"], *ROWS])
    assert read(sound).wishes[0].text == wish
    assert read(sound.encode().decode("latin-1")).wishes[0].text == wish


@pytest.mark.parametrize(
    ("encoding", "wish"),
    [
        ("cp1250", "Chtěla bych mít koťátko a běžet přes louku číslo {}"),
        ("cp1251", "Летать над городом на воздушном шаре номер {}"),
        ("cp1254", "Gökyüzünde ışıl ışıl bir balonla dolaşmak istiyorum {}"),
        ("cp850", "Über die Wiese hüpfen und schöne Äpfel pflücken {}"),
        ("mac_roman", "Être près de la mer et goûter une crème glacée {}"),
    ],
)
def test_a_deck_is_read_in_the_encoding_of_its_spreadsheet(encoding, wish):
    texts = [wish.format(number) for number in range(48)]
    deck = read(sheet([HEADER, *([text, "pink"] for text in texts)]).encode(encoding))
    assert [wish.text for wish in deck.wishes] == texts


def test_a_line_in_windows_1252_that_was_added_to_utf_8_is_read_too():
    assert read(sheet().encode() + b"Caf\xe9 au lait,pink").wishes[:-1] == DECK.wishes
