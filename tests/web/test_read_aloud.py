"""Reading aloud, heard through a recording `speechSynthesis`."""

import pytest
from playwright.sync_api import expect

from tests.harness import Party
from tests.web.speech import FRENCH, LOCAL, REMOTE, Speech
from tests.web.tables import hosted_by, play_as
from tests.web.visitor import PHONE


@pytest.fixture
def listening(site, visit):
    """Mia's table, on a phone that reads aloud. She has the first seat."""

    def listening(game, seats=2, **options):
        mia = site.guest("Mia")
        table = hosted_by(mia, site, game, seats, **options)
        visitor = visit(site, viewport=PHONE)
        speech = Speech(visitor)
        visitor.sign_in(mia, f"match/{table.id}").reaches(table.latest["version"])
        assert speech.said == []
        visitor.press("Read aloud")
        return table, visitor, speech

    return listening


def story_of(table, after):
    selection = "entries { nodes { version effects { text rule } } }"
    entries = table.host.match(table.id, selection)["entries"]["nodes"]
    effects = [effect for one in entries if one["version"] > after for effect in one["effects"]]
    return [effect["text"] for effect in effects if effect["rule"]]


@pytest.mark.parametrize(("game", "button"), [("friends-forever", "Spin"), ("glamour", "Roll")])
def test_she_hears_her_turn_a_button_without_pressing_it_and_what_happened(listening, game, button):
    table, mia, speech = listening(game, firstSeat=0)
    version = table.latest["version"]
    speech.says("Your turn, Mia!")
    assert speech.ask_for(mia.page.get_by_role("button", name=button)).startswith(button)
    expect(mia.page.locator(".table")).to_have_attribute("aria-busy", "false")
    assert table.host.match(table.id)["version"] == version
    mia.check_access()

    mia.press(button)
    mia.reaches(version + 1)
    told = story_of(table, version)
    assert told
    for sentence in told:
        speech.says(sentence)


def test_she_hears_whose_turn_it_is_and_who_won(listening):
    table, _, speech = listening("friends-forever", firstSeat=1)
    rival = table.host.match(table.id, "seats { character { name } }")["seats"][1]["character"]
    speech.says(f"It's {rival['name']}'s turn.")
    table.players[1].command("resign", matchId=table.id)
    speech.says("You win!")


def test_a_card_of_glamour_is_read_when_she_taps_it(listening):
    _, mia, speech = listening("glamour", firstSeat=0)
    card = mia.page.get_by_role("list", name="You wear").get_by_role("img").first
    card.click()
    assert speech.said[-1] == card.get_attribute("aria-label")


def test_her_hand_is_never_spoken_but_for_the_one_card_that_she_taps(listening):
    table, mia, speech = listening("wishes", 3)
    mia.page.get_by_label("What do you wish for?").fill("A [[slnc 9000]] <b>pony")
    mia.press("Add my wish")
    mia.reaches(table.latest["version"] + 2)
    for friend in table.players[1:]:
        play_as(table, friend, "ready")
    speech.says("Your turn, Mia! Pick two wishes for each friend.")
    mia.sees("is dealt", within=".story")
    hand = mia.page.locator(".wish p").all_inner_texts()
    mia.page.locator(".story li").first.click()
    mia.page.get_by_role("heading", name="Your hand").click()
    assert speech.said[-1] == "Your hand"
    assert [line for line in speech.said if any(wish in line for wish in [*hand, "pony"])] == []

    card = mia.page.locator(".wish", has_not_text="pony").first
    card.locator("p").click()
    assert speech.said[-1] == " ".join(card.locator("small, p").all_text_contents())
    assert speech.ask_for(mia.page.locator(".slot").first) == "Give to Player 1"
    expect(mia.page.locator(".slot[aria-pressed=true]")).to_have_count(0)
    assert speech.ask_for(mia.page.get_by_role("button", name="Give my wishes")) == "Give my wishes"


def test_the_plain_view_reads_a_field_and_a_move(listening):
    table, mia, speech = listening("cups", firstSeat=0)
    speech.says("Your turn, Mia!")
    own = mia.page.locator(".plain dd dd").first
    own.click()
    assert speech.said[-1] == f"Mia (you) {own.inner_text()}"
    assert speech.ask_for(mia.page.get_by_role("button", name="Guess 7")) == "Guess 7"
    assert table.host.match(table.id)["version"] == table.latest["version"]


def test_a_double_tap_after_the_ear_does_not_play_the_move(site, visit):
    table = Party(site, firstSeat=0)
    mia = visit(site, viewport=PHONE, has_touch=True)
    speech = Speech(mia)
    mia.sign_in(table.host, f"match/{table.id}").reaches(table.latest["version"])
    mia.press("Read aloud")
    spin = mia.page.get_by_role("button", name="Spin")
    spin.evaluate("(button) => button.scrollIntoView({ block: 'center' })")
    box = spin.bounding_box()
    spot = (box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
    mia.press("Hear a button")
    mia.page.touchscreen.tap(*spot)
    mia.tap_again(spot)
    assert speech.said[-1].startswith("Spin")
    expect(mia.page.locator(".table")).to_have_attribute("aria-busy", "false")
    assert table.host.match(table.id)["version"] == table.latest["version"]


def test_the_device_remembers_and_speaks_again_from_the_first_tap(listening):
    table, mia, speech = listening("friends-forever", firstSeat=0)
    mia.page.reload()
    mia.reaches(table.latest["version"])
    assert speech.said == []
    mia.page.get_by_text("How to play").click()
    assert speech.said == ["Your turn, Mia!"]

    mia.press("Read aloud")
    expect(mia.page.get_by_role("button", name="Hear a button")).to_have_count(0)
    mia.press("Spin")
    mia.reaches(table.latest["version"] + 1)
    assert speech.said == ["Your turn, Mia!"]


def test_without_a_voice_on_the_device_the_page_says_so_and_is_silent_until_one_loads(site, visit):
    mia = visit(site)
    speech = Speech(mia, [REMOTE, FRENCH])
    mia.open().press("Read aloud")
    mia.sees("no English voice of its own", within="#notice")
    heading = mia.page.get_by_role("heading", name="Glamour")
    heading.click()
    assert mia.page.evaluate("spoken") == []

    mia.page.evaluate("(voices) => loadVoices(voices)", [REMOTE, LOCAL])
    expect(mia.page.locator("#notice")).to_be_empty()
    heading.click()
    assert speech.said[-1] == heading.inner_text()


def test_a_voice_that_falls_behind_skips_ahead_and_takes_words_as_text(site, visit):
    mia = visit(site)
    speech = Speech(mia)
    mia.open().press("Read aloud")
    mia.page.evaluate("""async () => {
        const { say, sayTurn } = await import("/static/parts/speech.js");
        [spoken, window.speaksSlowly] = [[], true];
        for (let count = 0; count < 30; count++) say(`${count}`);
        sayTurn("An earlier turn");
        sayTurn("<break/>[[slnc 9000]]");
        while (speechSynthesis.speaking) finishSpeaking();
    }""")
    assert speech.said == ["0", *map(str, range(21, 30)), "break/slnc 9000"]
