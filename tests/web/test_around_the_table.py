"""The lobby, the replay, the referee's desk and a player's account."""

import re

from playwright.sync_api import expect

from domain.game.catalogue import installed_games
from domain.match.chain import match_stream
from tests.harness import Party, eventually
from tests.web.visitor import MARKUP, PHONE


def await_a_dispute(server):
    referee = server.with_role("referee")
    eventually(lambda: referee.ask("{ openDisputes { nodes { id } } }")["openDisputes"]["nodes"])


def test_a_dispute_goes_from_the_replay_to_the_desk_and_its_ruling_comes_back(site, visit):
    table = Party(site, firstSeat=0).finish()
    player = visit(site, viewport=PHONE).sign_in(table.host, f"replay/{table.id}/3")
    player.sees("Cinderella: Spin", within=".entry")
    player.sees("FF-4Spin, and move ahead by that number.", within=".effects li")
    player.sees(f"It played {table.latest['version']} entries through by the rules, and found no")
    player.page.get_by_text("Dispute this entry").click()
    player.page.get_by_label("What is wrong with entry 3?").fill(MARKUP)
    player.page.locator(".chart").wait_for()
    player.check_access()
    player.press("Send it to a referee")
    player.sees("Awaits a referee")

    referee = visit(site).sign_in(site.with_role("referee"))
    await_a_dispute(site)
    referee.follow("Referee's desk")
    referee.sees(MARKUP)
    referee.check_access()
    referee.follow("Friends Forever, entry 3")
    referee.sees("Entry 3 of", within=".entry")
    referee.sees("found nothing wrong", within=".judgement")
    referee.page.get_by_label("Uphold it, and void the result").check()
    referee.page.get_by_label("Why?").fill("<i>Agreed</i>")
    referee.check_access()
    referee.press("Give the ruling")
    referee.press("Yes, void it")
    referee.sees("Result voided", within=".disputes")

    player.page.reload()
    player.sees("A referee voided the result")
    player.sees("<i>Agreed</i>", within=".disputes")
    player.follow("Back to the table")
    player.sees("A referee voided the result", within=".verdict")
    expect(player.page.locator(".confetti, .podium")).to_have_count(0)
    player.page.goto(site.url)
    player.sees("Voided", within=".matches")


def test_the_replay_shows_any_entry_through_anyones_eyes(site, visit):
    table = Party(site, "wishes", 3).finish()
    last = table.latest["version"]
    dealt = next(
        version
        for version in range(3, last)
        if table.host.match(table.id, "table { summary }", version=version)["table"][
            "summary"
        ].endswith("to give.")
    )
    mia = visit(site).sign_in(table.host, f"replay/{table.id}")
    mia.sees(f"Entry {last} of {last}")
    scores = table.host.match(table.id, "scores")["scores"]
    ending = "A chart that ends on Clover {}, Firefly {}, Maple {}".format(*scores)
    expect(mia.page.get_by_role("img", name=ending)).to_be_visible()

    mia.press("First entry")
    mia.sees("Before the start")
    mia.page.get_by_role("slider").fill(str(dealt - 1))
    mia.page.keyboard.press("ArrowRight")
    expect(mia.page).to_have_url(re.compile(f"/{dealt}$"))
    hands = mia.page.locator(".night h2")
    expect(hands).to_have_text(["Your hand"])
    eyes = mia.page.get_by_label("Through whose eyes?")
    eyes.select_option(label="Maple's")
    expect(hands).to_have_text(["Maple's hand"])
    eyes.select_option(label="Everyone's: all the secrets")
    expect(hands).to_have_text(["Your hand", "Firefly's hand", "Maple's hand"])


def test_a_referee_is_asked_before_she_looks_at_the_secrets_of_a_running_match(site, visit):
    table = Party(site, "cups")
    referee = visit(site).sign_in(site.with_role("referee"), f"replay/{table.id}")
    eyes = referee.page.get_by_label("Through whose eyes?")
    eyes.select_option(label="Player 1's")
    referee.press("No, go back")
    expect(eyes).to_have_value("0")
    assert (
        table.host.match(table.id, "refereeLooks { nodes { at } }")["refereeLooks"]["nodes"] == []
    )
    eyes.select_option(label="Player 1's")
    referee.press("Yes, look")
    expect(referee.page.locator(".plain dd dd")).to_have_text(["Hidden", re.compile(r"^\d$")])
    referee.sees("Official looked as a referee, and saw the secrets up to entry 2")


def test_a_referee_can_rule_on_a_match_whose_log_is_damaged(embedded, visit):
    server = embedded.serve()
    table = Party(server).play(4)
    complaint = {"matchId": table.id, "version": 4, "reason": "It changed."}
    table.host.command("openDispute", "id", "OpenDisputeInput", **complaint)
    await_a_dispute(server)
    gone = "DELETE FROM stored_events WHERE originator_id = ? AND originator_version = 4"
    embedded.tamper(gone, match_stream(table.id))
    server.stop()
    server = embedded.serve()

    referee = visit(server).sign_in(server.with_role("referee"), f"replay/{table.id}/4")
    referee.sees("Entry 4 is missing.", within=".judgement")
    referee.page.get_by_label("Uphold it, and void the result").check()
    referee.page.get_by_label("Why?").fill("An entry is missing.")
    referee.press("Give the ruling")
    referee.press("Yes, void it")
    referee.sees("Result voided")


def test_the_lobby_leads_to_a_table_whose_host_decides_who_sits_and_who_starts(site, visit):
    guest = visit(site).sign_in(site.guest("Noor"))
    guest.sees("No open tables")
    host = visit(site).sign_in(site.guest(MARKUP), "new/friends-forever")
    host.page.get_by_label("Players").select_option("3")
    host.page.get_by_label("Who may join").select_option("PUBLIC")
    host.press("Set the table")
    guest.sees(f"{MARKUP}'s table")
    guest.check_access()
    guest.follow("2 free seats")
    guest.sees("2 minutes for each move", within=".terms")
    guest.page.get_by_label("Tiana").check()
    guest.press("Take a seat")

    host.sees("NoorTiana · #")
    host.press("Go first")
    guest.sees("Goes first")
    host.press("Remove")
    guest.sees("The host took you off this table")
    expect(guest.page.get_by_role("button", name="Take a seat")).to_have_count(0)
    host.press("Cancel the match")
    host.check_access()
    host.press("Yes, cancel it")
    guest.sees("called off")


def test_a_player_resigns_is_not_listed_for_it_and_deletes_herself(site, visit):
    table = Party(site, "glamour", visibility="PUBLIC").play(20)
    mia = visit(site).sign_in(table.players[1])
    mia.follow("With Player 0")
    mia.press("Resign")
    mia.press("Yes, resign")
    mia.sees("Cinderella (Player 0) wins!")

    ratings = '{ leaderboard(game: "glamour") { nodes { rank } } }'
    eventually(lambda: table.host.ask(ratings)["leaderboard"]["nodes"])
    mia.follow("Leaderboard")
    mia.follow("Glamour")
    expect(mia.page.locator("tbody tr")).to_have_text([re.compile(r"Player 0 #\w+1 of 1\d+$")])
    winner = visit(site).sign_in(table.host, "leaderboard/glamour")
    winner.sees(re.compile(r"Player 0 #\w+ \(you\)1 of 1"), within="tbody")
    mia.check_access()

    mia.follow("Player 1")
    mia.press("Delete me")
    mia.press("Yes, delete me")
    mia.sees("Who's there?")
    mia.check_access()
    seats = table.host.match(table.id, "seats { player { name } }")["seats"]
    assert [seat["player"]["name"] for seat in seats] == ["Player 0", None]


def test_a_server_without_guests_points_to_the_token_and_refuses_a_wrong_one(embedded, visit):
    server = embedded.serve(guests="off")
    mia = visit(server).open()
    mia.excuse("status of 401")
    mia.follow("Sign in to play")
    expect(mia.page.get_by_label("What's your name?")).to_have_count(0)
    mia.page.get_by_label("Token").fill("nonsense")
    mia.press("Sign in with the token")
    mia.sees("That token doesn't work.", within="[role=alert]")
    mia.sign_in(server.with_role())
    mia.sees("What shall we play, Official?")


def test_the_page_has_words_for_every_rule_of_every_game_that_it_draws(site, visit):
    page = visit(site).open().page
    for game in installed_games().games:
        rules = "async (id) => (await import('/static/games/index.js')).drawingOf({ id }).rules"
        assert list(page.evaluate(rules, game.id)) == list(game.rule_ids)


def test_the_page_is_served_under_a_strict_policy_and_revalidated(site):
    page = site.http.get("/")
    policy = page.headers["content-security-policy"]
    assert "default-src 'none'" in policy
    assert "trusted-types 'none'" in policy
    assert "unsafe" not in policy
    assert site.http.get("/", headers={"If-None-Match": page.headers["etag"]}).status_code == 304
    assert site.http.get("/static/%2E%2E/routes.py").status_code == 404


def test_an_operator_can_turn_the_page_off(embedded):
    server = embedded.serve(web="off", worker=False)
    assert {server.http.get(path).status_code for path in ("/", "/static/main.js")} == {404}
