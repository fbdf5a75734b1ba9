"""What the page offers at a table that anyone could join."""

from playwright.sync_api import expect

from tests.harness import Party
from tests.web.tables import on_a_phone, play_until


def test_a_public_match_of_wishes_has_nowhere_to_type(site, visit):
    table = Party(site, "wishes", 3, visibility="PUBLIC")
    mia = on_a_phone(visit, site, table, table.host)
    mia.sees("This table plays with the printed wishes.")
    expect(mia.page.get_by_role("textbox")).to_have_count(0)
    expect(mia.page.locator(".blanks li")).to_have_count(0)
    play_until(table, "share")
    share = mia.page.get_by_role("button", name="Share your ranking")
    expect(share).to_be_visible()
    expect(mia.page.get_by_role("textbox")).to_have_count(0)
    mia.press("Share your ranking")
    mia.reaches(table.latest["version"] + 1)


def test_a_match_among_friends_has_its_blank_cards(site, visit):
    table = Party(site, "wishes", 3)
    mia = on_a_phone(visit, site, table, table.host)
    expect(mia.page.locator(".blanks li")).to_have_count(3)
    expect(mia.page.get_by_role("textbox")).to_have_count(1)
