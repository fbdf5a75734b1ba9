"""Several children play one match on one phone."""

import json
import re

import pytest
from playwright.sync_api import expect

from domain.game.catalogue import Catalogue, installed_games
from domain.games.glamour.game import Glamour
from service.players import subscriptions
from tests.harness import Deployment
from tests.harness.matches import AUDIT
from tests.harness.sittings import NO_OUTAGES, Time, serve
from tests.web.family import CURTAIN, Family
from tests.web.plugin import catalogue_with_cups, example_game
from tests.web.speech import Speech
from tests.web.test_playing import GARDEN_PATH

WISH = "What do you wish for?"


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    """A server with a short edition of each board game."""
    folder = tmp_path_factory.mktemp("editions")
    glamour = json.loads(Glamour.standard_edition_file.read_text(encoding="utf-8"))
    (folder / "garden.json").write_text(json.dumps(GARDEN_PATH))
    (folder / "brief.json").write_text(json.dumps(glamour | {"name": "Brief", "roundLimit": 2}))
    with Deployment(tmp_path_factory.mktemp("site")) as deployment:
        yield deployment.serve(editions_dir=folder, wiring={"catalogue": catalogue_with_cups()})


@pytest.fixture
def family(site, visit):
    return Family.on_a_phone(visit, site).add("Mia", "Noor")


def assert_each_signed_her_own(site, match_id, names):
    selection = f"status {AUDIT} seats {{ signs player {{ name isBot }} }}"
    match = site.with_role("service").match(match_id, selection)
    children = [seat for seat in match["seats"] if not seat["player"]["isBot"]]
    assert [(seat["player"]["name"], seat["signs"]) for seat in children] == [
        (name, True) for name in names
    ]
    assert (match["status"], match["audit"]["ok"]) == ("FINISHED", True)


@pytest.mark.parametrize(("game", "edition"), [("Friends Forever", "garden"), ("Glamour", "brief")])
def test_two_children_finish_a_game_without_secrets_and_the_turn_just_passes(
    site, family, game, edition
):
    match_id = family.start(game, edition)
    assert family.play_to_the_end() == 0
    family.visitor.sees("This browser checked the record, and found nothing wrong.")
    expect(family.page.locator(".podium li")).to_have_count(2)
    expect(family.page.locator(".verdict")).not_to_contain_text("You")
    assert family.headlines == {"Your turn, Mia!", "Your turn, Noor!"}
    assert_each_signed_her_own(site, match_id, ["Mia", "Noor"])


def test_two_children_and_a_bot_finish_300_wishes_and_neither_sees_the_others_cards(site, family):
    page = family.page
    match_id = family.start("300 Wishes")
    family.curtain_for("Mia")
    family.visitor.check_access()
    family.takes_it("Mia")
    page.get_by_label(WISH).fill("A purple pony")
    page.keyboard.press("Enter")
    family.visitor.sees("A purple pony", within=".board")
    page.get_by_label(WISH).fill("A half-written")
    family.tap("Pass to Noor")
    family.curtain_for("Noor")
    page.locator(".story").wait_for()
    assert not re.search("purple pony|half-written", family.everything)
    family.takes_it("Noor")
    assert not re.search("purple pony|half-written", family.everything)
    family.tap("I'm ready")

    family.takes_it("Mia")
    expect(page.get_by_label(WISH)).to_have_value("A half-written")
    page.get_by_label(WISH).fill("")
    family.tap("I'm ready")
    family.visitor.sees("Pick two wishes for each friend")
    hand = page.locator(".wish:has(.slots) p").all_inner_texts()
    assert len(hand) == 5
    family.move()
    family.curtain_for("Noor")
    family.visitor.sees("has given her wishes", within=".story")
    expect(page.locator(".story .secret")).to_have_count(0)
    assert not [words for words in hand if words in family.everything]
    family.takes_it("Noor")
    assert not [words for words in hand if words in family.everything]
    expect(page.locator(".slot[aria-pressed=true]")).to_have_count(0)

    assert family.play_to_the_end() >= 6
    expect(page.locator(".podium li")).to_have_count(3)
    family.visitor.sees("shares her ranking", within=".story")
    expect(page.locator(".story .secret")).to_have_count(0)
    assert_each_signed_her_own(site, match_id, ["Mia", "Noor"])


def test_a_plain_plug_in_has_the_curtain_also_after_a_reload_and_from_my_matches(site, family):
    page, visitor = family.page, family.visitor
    dice = page.locator(".plain dd dd")
    match_id = family.start("Cups")
    family.takes_it("Mia")
    expect(dice).to_have_text([re.compile(r"^\d$"), "Hidden"])
    visitor.follow("Look back")
    visitor.follow("Back to the table")
    family.has_turn("Mia")
    family.tap("Guess 7")
    family.curtain_for("Noor")
    assert "uess" not in family.everything

    page.go_back()  # The replay would show the die of whoever's turn it is.
    expect(page).to_have_url(re.compile("#/replay/"))
    expect(page.locator(f"{CURTAIN} button")).to_have_text(["I'm Noor"])
    page.go_forward()
    expect(page.locator(f"{CURTAIN} button")).to_have_count(2)
    family.takes_it("Noor")
    page.reload()
    family.takes_it("Noor")
    family.switch_to("Mia")
    visitor.follow("With Noor")
    family.curtain_for("Noor")
    family.tap("No, I'm Mia")
    expect(dice).to_have_text([re.compile(r"^\d$"), "Hidden"])
    family.tap("Pass to Noor")
    family.takes_it("Noor")
    expect(dice).to_have_text(["Hidden", re.compile(r"^\d$")])
    family.tap("Guess 8")
    visitor.sees("The dice show")
    assert_each_signed_her_own(site, match_id, ["Mia", "Noor"])

    page.get_by_role("button", name="Code for Noor").wait_for()
    page.locator(".podium").wait_for()  # Both come late, and move the buttons.
    family.tap("Rematch")
    family.takes_it("Noor")
    assert visitor.match_id != match_id


def test_a_secret_effect_draws_the_curtain_in_a_game_whose_table_is_public(embedded, visit):
    class OpenCups(type(example_game("plugin", "fairtable_cups"))):
        table_is_public = True

    catalogue = Catalogue([*installed_games().every_version, OpenCups()])
    family = Family.on_a_phone(visit, embedded.serve(wiring={"catalogue": catalogue}))
    family.add("Mia", "Noor").start("Cups")
    family.curtain_for("Mia")


def test_four_of_five_children_play_even_without_the_one_who_set_the_table(site, family):
    family.add("Ada", "Bea", "Zoë").visitor.open("together/cups")
    family.tap("Zoë", role="checkbox")
    family.visitor.sees("At most 4 can play Cups.")
    expect(family.page.get_by_role("button", name="Start")).to_be_disabled()
    family.tap("Mia", role="checkbox")
    family.visitor.check_access()
    family.tap("Start")
    assert family.play_to_the_end() == 4
    assert_each_signed_her_own(site, family.visitor.match_id, ["Noor", "Ada", "Bea", "Zoë"])


def test_a_sister_is_seated_beside_a_friend_from_afar_and_each_is_present(
    site, family, visit, monkeypatch
):
    monkeypatch.setattr(subscriptions, "LINGER_SECONDS", 0)
    page, visitor = family.page, family.visitor
    marks = page.locator(".presence")
    visitor.open("new/cups")
    page.get_by_label("Players").select_option("3")
    family.tap("Set the table")
    family.seat("Noor")
    expect(marks).to_have_text(["Here"])
    friend = site.guest("Ada")
    friend.command("joinMatch", inviteCode=page.locator(".invite .code").inner_text())
    family.takes_it("Mia")
    expect(marks).to_have_text(["Here", "Not here"])
    family.tap("Guess 7")
    family.curtain_for("Noor")

    ada = visit(site).sign_in(friend, f"match/{visitor.match_id}")
    expect(ada.page.locator(".presence")).to_have_text(["Here", "Here"])
    family.takes_it("Noor")
    expect(marks).to_have_text(["Here", "Here"])
    family.tap("Guess 8")
    visitor.sees("Waiting for Ada")
    visitor.open("who")
    expect(ada.page.locator(".presence")).to_have_text(["Not here", "Not here"])


def test_a_second_tab_follows_the_turn_and_lets_a_removed_child_go(family):
    match_id = family.start("Cups")
    other = family.visitor.context.new_page()
    other.goto(f"/#/match/{match_id}")
    expect(other.locator(f"{CURTAIN} h1")).to_have_text("Pass it to Mia")
    family.takes_it("Mia")
    family.tap("Guess 7")
    expect(other.locator(f"{CURTAIN} h1")).to_have_text("Pass it to Noor")
    family.takes_it("Noor")

    family.visitor.excuse("status of 401")
    other.goto("/#/who")
    other.get_by_text("Take someone off this device").click()
    for button in ("Remove Mia", "Yes, remove"):
        other.get_by_role("button", name=button).click()
    expect(family.page.locator(".headline h2")).to_have_text("Your turn!")
    family.tap("Guess 8")
    family.visitor.sees("The dice show")


def test_each_child_is_offered_her_own_code_and_the_winner_is_told_why_it_did_not_count(family):
    page, visitor = family.page, family.visitor
    offers = page.get_by_role("button", name="Code for")
    visitor.open("new/cups")
    page.locator("[name=rated]").check()
    family.tap("Set the table")
    family.seat("Noor")
    family.takes_it("Mia")
    family.tap("Resign")
    family.tap("Yes, resign")
    visitor.sees("Mia resigned.", within=".prompt")
    visitor.sees("this win doesn't count")
    expect(offers).to_have_text(["Code for Mia", "Code for Noor"])
    family.tap("Code for Noor")
    visitor.sees("Noor", within="h1")
    family.tap("Show my code")
    page.get_by_label("I've written it down").check()
    page.go_back()
    expect(offers).to_have_text(["Code for Mia"])


def test_a_child_hears_of_a_timeout_behind_the_curtain_and_can_come_back(embedded, visit):
    time = Time()
    family = Family.on_a_phone(visit, serve(embedded, time, **NO_OUTAGES)).add("Mia", "Noor")
    page, visitor = family.page, family.visitor
    visitor.open("new/wishes")
    page.get_by_label("Players").select_option("3")
    page.locator("[name=clock]").select_option("600")
    family.tap("Set the table")
    family.seat("Noor")
    expect(page.locator(".presence")).to_have_text(["Here"])
    family.tap("Add a bot")
    family.takes_it("Mia")
    family.tap("I'm ready")
    family.curtain_for("Noor")
    time.jump(601)
    visitor.sees("Time is up", within=".story")
    family.takes_it("Noor")
    visitor.sees("Time ran out, so a bot played for you: I'm ready.", within=".timeout")

    for task in ("Pick two wishes", "Give 4 stars"):
        visitor.sees(task, within=".prompt")
        family.tap("Pass to Mia")
        family.takes_it("Mia")
        expect(page.locator(".timeout")).to_have_count(0)
        family.move()
        family.takes_it("Noor")
        time.jump(601)
    family.takes_it("Mia")
    visitor.sees("A bot is minding Noor's seat.")
    family.tap("Noor is back")
    family.tap("I'm Noor", exact=True)
    family.tap("I'm back")
    expect(page.locator("main")).not_to_contain_text("is minding")


def test_a_child_who_cannot_read_hears_her_sisters_turn_but_never_her_cards(site, visit):
    family = Family.on_a_phone(visit, site)
    page, speech = family.page, Speech(family.visitor)
    family.add("Mia", "Noor").tap("Read aloud")
    family.start("300 Wishes")
    family.takes_it("Mia")
    family.tap("I'm ready")
    speech.says("Pass it to Noor.")
    family.takes_it("Noor")
    speech.says("Your turn, Noor!")
    page.get_by_label(WISH).fill("A purple pony")
    page.keyboard.press("Enter")
    page.locator(".wish", has_text="A purple pony").tap()
    family.tap("Pass to Mia")
    family.curtain_for("Mia")
    assert not [words for words in speech.said if "pony" in words]


def test_the_voice_stops_as_the_curtain_falls_and_says_only_whose_turn_it_is(site, visit):
    family = Family.on_a_phone(visit, site)
    page, speech = family.page, Speech(family.visitor)
    family.add("Mia", "Noor")
    for name in ("Noor", "Mia"):
        family.switch_to(name)
        expect(page.get_by_label("Read aloud")).to_have_attribute("aria-pressed", "false")
        family.tap("Read aloud")
    family.start("300 Wishes")
    family.takes_it("Mia")
    page.get_by_label(WISH).fill("A purple pony")
    page.keyboard.press("Enter")
    card = page.locator(".wish", has_text="A purple pony")
    card.wait_for()
    page.evaluate("window.speaksSlowly = true")
    card.tap()
    speech.says("A purple pony")

    page.evaluate("spoken.length = 0")
    family.tap("Pass to Noor")
    family.curtain_for("Noor")
    assert speech.said == ["Pass it to Noor."]  # It could not begin while her wish was being read.
    page.evaluate("window.speaksSlowly = false; finishSpeaking()")
    assert speech.said == ["Pass it to Noor."]
    family.takes_it("Noor")
    speech.says("Your turn, Noor!")
    assert not [words for words in speech.said if "pony" in words]
