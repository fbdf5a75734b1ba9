"""Go with a bank and a takeback, open bids, an early start, a lost game and a no-show."""

import pytest
from playwright.sync_api import expect

from tests.domain.match.shapes import WITH_SHAPES
from tests.harness import Deployment, Party
from tests.harness.matches import AUDIT
from tests.harness.sittings import NO_OUTAGES, Time, serve
from tests.web.tables import on_a_phone
from tests.web.visitor import PHONE


@pytest.fixture(scope="module")
def shapes(tmp_path_factory):
    with Deployment(tmp_path_factory.mktemp("shapes")) as deployment:
        server = serve(deployment, time := Time(), WITH_SHAPES, **NO_OUTAGES)
        server.time = time
        yield server


def set_a_table(visit, server, game, **choices):
    """Gives the host at the page, her client, and the invite code."""
    client = server.guest("Mia")
    mia = visit(server, viewport=PHONE, has_touch=True).sign_in(client, f"new/{game}")
    for name, label in choices.items():
        mia.page.locator(f"select[name={name}]").select_option(label=label)
    mia.press("Set the table")
    return mia, client, client.match(mia.match_id)["inviteCode"]


def place(visitor, point):
    visitor.awaits_turn()
    visitor.page.locator(f"[data-point={point}]").tap()
    visitor.press(f"Play {point}")
    visitor.awaits_answer()


def test_two_people_play_signed_go_with_a_bank_and_a_takeback(shapes, visit):
    mia, client, code = set_a_table(
        visit, shapes, "go", bank="15 minutes each, plus 10 seconds a turn"
    )
    mia.press("Go first")
    mia.sees("Goes first")
    noor = visit(shapes, viewport=PHONE, has_touch=True).sign_in(shapes.guest("Noor"))
    noor.open(f"join/{code}")
    noor.sees("Run out of time, and you lose")
    noor.press("Take a seat")
    place(mia, "D4")
    mia.press("Ask to take it back")
    noor.sees("in the bank")
    noor.check_access()
    noor.press("Allow the takeback")
    expect(mia.page.locator(".go .black")).to_have_count(0)
    place(mia, "Q16")
    place(noor, "C3")
    for player in (mia, noor):
        player.press("Pass")
    mia.sees("Noor wins!")
    shown = client.match(mia.match_id, f"signed {AUDIT}")
    assert (shown["signed"], shown["audit"]["ok"]) == (True, True)


def test_the_host_starts_with_whoever_came_and_types_a_bid(shapes, visit):
    mia, _, code = set_a_table(visit, shapes, "auction", seats="8")
    rival = shapes.guest("Noor")
    rival.command("joinMatch", inviteCode=code, seat=6)
    mia.press("Start with whoever is here")
    mia.page.get_by_label("any amount up to").fill("bid 4321")
    mia.check_access()
    mia.press("Play it")
    rival.command("play", matchId=mia.match_id, move="bid 100")
    mia.sees("You win!")
    mia.sees("4321")
    mia.open(f"replay/{mia.match_id}/3").sees("sits down")


def test_a_lost_cooperative_game_gets_no_winner_and_no_confetti(shapes, visit):
    table = Party(shapes, "raft", 1)
    mia = on_a_phone(visit, shapes, table, table.host)
    mia.press("Drift")
    mia.sees("Nobody wins")
    expect(mia.page.locator(".confetti, .podium")).to_have_count(0)


def test_she_is_told_who_did_not_come_and_sets_the_table_again(shapes, visit):
    mia, _, code = set_a_table(visit, shapes, "glamour", clock="30 seconds")
    first = mia.match_id
    shapes.guest("Noor").command("joinMatch", inviteCode=code, signs=True)
    mia.sees("as soon as")
    shapes.time.jump(33)
    mia.sees("Noor didn't come in time")
    mia.press("Set the table again")
    mia.sees("Waiting for 1 more player")
    assert mia.match_id != first
