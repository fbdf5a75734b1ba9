"""`fairtable verify` on signed matches, and on copies that a tool has rewritten."""

import json
import re
import unicodedata
from datetime import datetime, timedelta, timezone
from tempfile import NamedTemporaryFile

import pytest
from click.testing import CliRunner
from msgspec.structs import replace

from domain.editions.content import standard_edition
from domain.game.catalogue import installed_games
from domain.testing.local_match import LocalMatch, numbered_seed
from service.cli import main
from tests import ROOT, forgery
from tests.domain.match.signed.matches import finished
from tests.domain.record.matches import JWKS, let_bots_choose, record_of

RELEASED = (ROOT / "tests/fixtures/1.0.0/glamour.record.json").read_text(encoding="utf-8")


def verify(content, *options):
    text = content if isinstance(content, str) else json.dumps(content)
    with NamedTemporaryFile("w") as jwks:
        json.dump({"keys": JWKS["keys"] + json.loads(RELEASED)["keys"]}, jwks)
        jwks.flush()
        arguments = ["verify", "-", "--jwks", jwks.name, *options]
        return CliRunner().invoke(main, arguments, text.encode(), catch_exceptions=False)


def key_of(seat):
    return finished("glamour").match.outline.signer(seat).public_key


def with_times(text, rewrite):
    times = r'(?<=")\d{4}-\d\d-\d\dT[\d:.]+Z(?=")'
    return re.sub(times, lambda found: rewrite(datetime.fromisoformat(found[0])), text)


def in_india(moment):
    return moment.astimezone(timezone(timedelta(hours=5.5))).isoformat()


def accented():
    game = installed_games().latest("friends-forever")
    edition = replace(standard_edition(game), name="Zoë’s “board”")
    local = let_bots_choose(LocalMatch(game, 2, numbered_seed(1), edition).fill())
    return json.dumps(record_of(local), ensure_ascii=False)


def test_a_signed_record_says_who_signed_what_and_whose_keys_were_not_pinned():
    result = verify(record_of(finished("glamour")), "--seat-key", f"1={key_of(1)}")
    assert result.exit_code == 0
    assert f"Seat 0, with the key {key_of(0)}, signed her moves in entries " in result.output
    assert "Who holds the key of seat 0 and seat 2" in result.output


def test_an_unsigned_record_says_that_every_move_is_the_servers_word():
    assert "every move is only the server's word" in verify(RELEASED).output
    assert "[WRONG_SEAT_KEY]" in verify(RELEASED, "--seat-key", key_of(0)).output


@pytest.mark.parametrize(
    ("given", "exit_code"),
    [("{}", 0), ("0 = {} ", 0), ("1={}", 1), ("9={}", 1), ("={}", 2), ("x={}", 2), ("{}0", 2)],
)
def test_seat_key_pins_a_players_key(given, exit_code):
    option = given.format(key_of(0).upper())
    assert verify(record_of(finished("glamour")), "--seat-key", option).exit_code == exit_code


@pytest.mark.parametrize(
    "rewrite",
    [
        in_india,
        datetime.isoformat,
        lambda moment: moment.strftime("%Y-%m-%dT%H:%M:%S.%f0%z"),
        lambda moment: moment.strftime("%Y-%m-%d %H:%M:%S.%f"),
    ],
    ids=["another zone", "+00:00", "seven digits", "no zone"],
)
def test_times_that_a_tool_rewrote_are_put_back(rewrite):
    result = verify(with_times(RELEASED, rewrite))
    assert (result.exit_code, "A tool rewrote its times." in result.output) == (0, True)


@pytest.mark.parametrize(
    ("rewrite", "mended"),
    [
        (lambda text: text.encode().decode("latin-1"), "read it in the wrong encoding"),
        (lambda text: unicodedata.normalize("NFD", text), "split its accents from their letters"),
        (
            lambda text: (
                with_times(text.replace("ë", "Ã«"), in_india)
                .replace("’", "â€™")
                .replace("“", "â€œ")
                .replace("”", "â€\x9d")
            ),
            "rewrote its times and read it in the wrong encoding",
        ),
    ],
)
def test_letters_that_a_tool_garbled_are_put_back(rewrite, mended):
    report = json.loads(verify(rewrite(accented()), "--json").stdout)
    assert (report["ok"], report["mended"]) == (True, mended)


def test_times_that_lost_digits_make_a_damaged_copy_and_no_forgery():
    result = verify(with_times(RELEASED, lambda moment: moment.isoformat(timespec="milliseconds")))
    assert result.exit_code == 2
    assert "says nothing against the server" in result.stderr


def test_a_change_that_hides_among_rewritten_times_is_never_sound():
    altered = with_times(RELEASED, in_india).replace('"place":1', '"place":2')
    assert verify(altered).exit_code == 2


def test_an_altered_copy_is_told_from_a_forgery_that_the_server_signed():
    local = finished("glamour")
    altered = record_of(local)
    forgery.change_score(altered["entries"][-1]["body"])
    result = verify(altered)
    assert (result.exit_code, "say nothing against the server" in result.output) == (1, True)
    forged = record_of(local, forgery.edited(local.links, len(local.links), forgery.change_score))
    for text in (json.dumps(forged), with_times(json.dumps(forged), in_india)):
        result = verify(text)
        assert (result.exit_code, "This is no damaged copy" in result.output) == (1, True)


def test_the_demo_plays_a_signed_match():
    result = CliRunner().invoke(main, ["demo", "--signed", "--game", "wishes"])
    assert result.exit_code == 0, result.output
    assert result.output.count("signed her moves in entries") == 3
