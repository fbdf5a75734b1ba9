"""Her code, her other devices, and the ways of signing in and out."""

import json
from contextlib import closing

from playwright.sync_api import expect

from tests.harness.client import Client
from tests.harness.sittings import NO_OUTAGES, Time, serve
from tests.web.provider import CLIENT, Provider
from tests.web.visitor import PHONE

OTHER_DEVICE = "Link for your other device"


def shown_code(visitor):
    visitor.open("account").press("Show my code")
    return visitor.page.locator(".secret").inner_text()


def test_three_taps_start_a_signed_match_that_her_link_carries_to_another_device(site, visit):
    phone = visit(site, viewport=PHONE, has_touch=True).open()
    laptop = visit(site)
    sent = []
    for visitor in (phone, laptop):
        visitor.page.on(
            "request", lambda request: sent.append(f"{request.url} {request.post_data}")
        )
        visitor.page.on(
            "websocket", lambda socket: socket.on("framesent", lambda f: sent.append(f))
        )
    phone.page.get_by_label("What's your name?").tap()
    phone.page.keyboard.type("Mia")
    phone.page.get_by_role("button", name="Play now: Cups").tap()
    assert phone.awaits_turn()
    match_id = phone.match_id
    seats = site.with_role("service").match(match_id, "seats { signs }")["seats"]
    assert seats[0] == {"signs": True}

    phone.open("account").press("Sign out")
    phone.sees("Sign out without your code?", within="dialog")
    phone.sees("you need it to play on in your unfinished matches", within="dialog")
    phone.press("No, go back")
    code = shown_code(phone)
    expect(phone.page.locator(".secret")).to_be_in_viewport(ratio=1)
    expect(phone.page.get_by_role("img", name="A QR code")).to_be_visible()
    phone.check_access()
    laptop.page.goto(phone.page.get_by_label(OTHER_DEVICE).input_value())
    laptop.sees("Play on this device?")
    laptop.check_access()
    laptop.press("Yes, it's me")
    laptop.follow("It's your turn in Cups!")
    laptop.press("Guess 10")
    assert not laptop.awaits_turn()

    phone.page.get_by_label("I've written it down").check()
    phone.press("Sign out")
    phone.page.get_by_label("Type your code").fill(code[:-1])
    phone.press("That's my code")
    phone.sees("That isn't a whole code", within="#notice")
    phone.check_access()
    phone.page.get_by_label("Type your code").fill(code.lower().replace("-", " "))
    phone.press("That's my code")
    phone.sees("What shall we play, Mia?")
    assert not [line for line in sent if code.replace("-", "") in line.replace("-", "").upper()]


def test_a_device_that_lacks_her_code_says_so_and_takes_it(site, visit):
    official = site.with_role()
    first = visit(site).sign_in(official)
    first.press("Play now: Cups")
    assert first.awaits_turn()
    second = visit(site, viewport=PHONE).sign_in(official, f"match/{first.match_id}")
    second.sees("This device needs your code")
    second.check_access()
    second.page.get_by_label("Your code").fill("0" * 28)
    second.press("Bring it over")
    second.sees("That isn't the code", within="#notice")
    second.page.get_by_label("Your code").fill(shown_code(first))
    second.press("Bring it over")
    expect(second.page.locator(".amiss")).to_have_count(0)
    second.press("Guess 10")
    assert not second.awaits_turn()


def test_she_renames_herself_saves_her_data_and_is_told_of_a_ban_or_a_sign_out(
    site, visit, tmp_path
):
    player, admin = site.guest("Noor"), site.with_role("admin")
    noor = visit(site).sign_in(player, "people").open("account")
    for name, words in (("  ", "Please type a name first."), ("n" * 500, "name is too long")):
        noor.page.get_by_label("A new name").fill(name)
        noor.press("Change my name")
        noor.sees(words, within="#notice")
    noor.page.get_by_label("A new name").fill("Nora")
    noor.press("Change my name")
    noor.sees("Nora", within="header")
    assert "Nora" in json.dumps(json.loads(noor.download("Download my data", tmp_path).read_text()))

    admin.ask('mutation($id: ID!) { banPlayer(id: $id, reason: "Rude") { id } }', id=player.id)
    noor.sees("You can't play here for now.")
    noor.sees("The reason: Rude")
    assert "Rude" in noor.download("Download my data", tmp_path).read_text()
    admin.ask("mutation($id: ID!) { unbanPlayer(id: $id) { id } }", id=player.id)
    noor.page.reload()
    noor.sees("Your code")
    noor.sees("You may play here again.", within="#news")
    noor.excuse("status of 401")  # News makes the page ask who she is, which may be under way.
    player.ask("mutation { signOut(everywhere: true) }")
    noor.sees("You were signed out.", within="#notice")
    noor.sees("Who's there?")


def test_oidc_signs_her_in_by_redirect_refreshes_her_token_and_links_a_guest(embedded, visit):
    time = Time()
    with closing(Provider(time)) as provider:
        oidc = {"oidc_issuer": provider.url, "oidc_audience": CLIENT, "oidc_client_id": CLIENT}
        oidc |= {"guests": "on", "oidc_name_claim": "name"}
        server = serve(embedded, time, **oidc, **NO_OUTAGES)
        policy = server.http.get("/").headers["content-security-policy"]
        assert policy.endswith(f"connect-src 'self' {provider.url.rstrip('/')}")
        ada = visit(server, viewport=PHONE)
        ada.page.clock.install()
        ada.open("people")
        for forged, grants in (({"state": "another"}, 0), ({"nonce": "another"}, 1)):
            provider.forged = forged
            with ada.page.expect_event("load"):
                ada.press("Sign in with your account")
            ada.sees("Signing in didn't work.", within="#notice")
            assert len(provider.grants) == grants
        provider.forged = {}
        ada.press("Sign in with your account")
        ada.sees("People you've played with")
        assert ada.page.url == f"{server.url}/#/people"

        ada.page.clock.fast_forward(3590_000)
        ada.follow("Ada")
        ada.press("Download my data")
        ada.press("Sign out")
        ada.sees("Who's there?")
        assert provider.grants.count("refresh_token") == 1

        provider.user = {"sub": "bea"}
        ada.type_name("Bea")
        ada.press("Play as a guest")
        ada.follow("Bea")
        ada.press("Join this player to my account")
        ada.sees("Your account now signs you in", within="#notice")
        linked = Client(server, provider.token(aud=CLIENT, sub="bea"))
        assert linked.ask("{ me { name } }") == {"me": {"name": "Bea"}}
