"""Setting a table, and the ways to one: links, invitations, the lobby and quick match."""

from playwright.sync_api import expect

from tests.harness import Party, eventually
from tests.harness.company import invite
from tests.web.visitor import PHONE


def terms_of(visitor):
    return visitor.page.locator(".terms li")


def test_a_friend_is_invited_declines_joins_by_the_link_and_is_removed(site, visit):
    earlier = Party(site, "cups")
    # The waiting room reads her list only once, to find people whom she could invite.
    eventually(lambda: earlier.host.ask("{ myMatches { nodes { status } } }")["myMatches"]["nodes"])
    host = visit(site, viewport=PHONE).sign_in(earlier.host, "new/glamour")
    friend = visit(site, viewport=PHONE).sign_in(earlier.players[1])
    clock, rated = map(host.page.get_by_label, ("Time for each move", "Count it for"))
    host.page.get_by_label("Who may join").select_option("PUBLIC")
    expect(clock).to_have_value("120")
    expect(rated).to_be_checked()
    host.page.get_by_label("Who may join").select_option("PRIVATE")
    expect(clock).to_have_value("")
    clock.select_option("600")
    host.page.get_by_label("Players").select_option("4")
    host.page.get_by_label("Points to win").fill("12")
    host.check_access()
    host.press("Set the table")
    link = host.page.get_by_label("Invite link").input_value()
    host.sees("Or ask someone")
    host.check_access()
    host.press("Invite")
    host.sees("Kept for Player 1")

    terms = ["10 minutes for each move", "Points to win: 12", "Just for fun"]
    friend.follow("Player 0 invites you to Glamour!")
    expect(terms_of(friend)).to_contain_text(terms)
    friend.check_access()
    friend.press("No thanks")
    host.sees("Your friend can't play", within="#notice")

    friend.sees("My matches")
    friend.page.goto(link)
    expect(terms_of(friend)).to_have_text(terms)
    friend.page.get_by_label("Sit here").last.check()
    friend.check_access()
    friend.press("Take a seat")
    expect(host.page.locator(".chairs li").last).to_contain_text("Player 1")
    friend.sees("Leave")
    host.press("Remove")
    friend.sees("The host took you off this table")
    friend.page.goto(link)
    friend.sees("so you can't sit down again.Start your own")
    host.press("Cancel the match")
    host.press("Yes, cancel it")
    host.sees("Called off", within=".matches")


def test_a_cancelled_tables_link_says_so_and_an_inviter_can_be_blocked(site, visit):
    cancelled, table = (Party(site, "cups", present=1) for _ in range(2))
    cancelled.host.command("cancelMatch", matchId=cancelled.id)
    mia = visit(site, viewport=PHONE).open(f"join/{cancelled.code}")
    mia.sees("This match was called off.")

    invite(table.host, table.id, player := site.guest("Mia"))
    mia.sign_in(player, f"match/{table.id}").press("Block Player 0")
    mia.press("Yes, block")
    mia.sees("None yet.")
    mia.open("people").sees("BlockedPlayer 0 #")
    mia.check_access()
    mia.press("Unblock")
    mia.sees("Nobody here yet.")
    expect(mia.page.get_by_text("Blocked")).to_have_count(0)
    assert player.ask("{ myBlocks { nodes { id } } }")["myBlocks"]["nodes"] == []


def test_quick_match_finds_a_rival_and_leaving_stops_the_search(site, visit):
    player = site.guest("Mia")
    mia = visit(site, viewport=PHONE).sign_in(player)
    mia.follow("Quick match")
    mia.sees("Pick a game, and we'll find")
    mia.check_access()
    mia.follow("Glamour")
    mia.sees("Looking for someone")
    mia.check_access()
    mia.follow("Stop looking")
    eventually(lambda: not player.ask("{ mySeeks { id } }")["mySeeks"])

    noor = visit(site).sign_in(site.guest("Noor"), "quick")
    noor.follow("Cups")
    mia.open("quick/cups")
    mia.sees("Noor", within=".table")
    noor.sees("Mia", within=".table")


def test_a_signed_match_starts_while_its_host_is_on_another_screen(site, visit):
    host = visit(site).sign_in(site.guest("Mia"), "new/cups")
    host.press("Set the table")
    code = host.page.locator(".invite .code").inner_text()
    host.follow("Fairtable")
    host.sees("Not started", within=".matches")
    site.guest("Noor").command("joinMatch", inviteCode=code)
    host.sees("It's your turn in Cups!")
