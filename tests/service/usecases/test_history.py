import pytest

from tests.harness import Party, refused
from tests.harness.everything import UNVERSIONED, everything

# The edition never changes and is large. An entry is compared once, as part of its update.
# A report, like a record, is of the whole match.
VERSIONED = UNVERSIONED | {"edition", "entries", "game", "report"}


@pytest.mark.parametrize(
    ("game", "prefix"), [("friends-forever", "FriendsForever"), ("wishes", "Wishes")]
)
def test_each_earlier_version_is_what_clients_saw_live(server, game, prefix):
    match, entry = (everything(kind, VERSIONED, prefixes=[prefix]) for kind in ("Match", "Entry"))
    table = Party(server, game, 3, visibility="PUBLIC")
    viewers = [table.host, table.players[2], server.guest("Spectator")]
    update = f"entry {{ {entry} }} match {{ {match} }}"
    start = table.latest["version"]
    with (
        viewers[0].follow(table.id, update, afterVersion=start) as first,
        viewers[1].follow(table.id, update, afterVersion=start) as second,
        viewers[2].follow(table.id, update, afterVersion=start) as third,
    ):
        seen_live = []
        while table.latest["waitingFor"]:
            table.play()
            seen_live.append([next(updates) for updates in (first, second, third)])

    for viewer, updates in zip(viewers, zip(*seen_live, strict=True), strict=True):
        for version, live in enumerate(updates, start + 1):
            assert viewer.match(table.id, match, version=version) == live["match"]
        page = f'entries(after: "{start}", first: 500) {{ nodes {{ {entry} }} }}'
        assert viewer.match(table.id, page)["entries"]["nodes"] == [
            live["entry"] for live in updates
        ]


def test_the_versions_before_the_start_are_what_each_joiner_saw(server):
    table = Party(server, seats=4).play(2)
    for player, update in zip(table.players, table.updates, strict=False):
        assert player.match(table.id, version=update["entry"]["version"]) == update["match"]


def test_an_old_entry_keeps_its_words_after_its_seat_changed_hands(server):
    table = Party(server, seats=3, present=1)
    leaver = server.guest()
    told = "entry { effects { text } }"
    joined = leaver.command("joinMatch", told, inviteCode=table.code, character="tiana")["entry"]
    leaver.command("leaveMatch", matchId=table.id)
    for character in ("ariel", "belle"):
        server.guest().command("joinMatch", inviteCode=table.code, character=character)
    entries = table.host.match(table.id, "entries { nodes { effects { text } } }")["entries"]
    assert "Tiana" in joined["effects"][0]["text"]
    assert entries["nodes"][1] == joined


def test_entries_come_in_pages_and_stop_at_the_version_asked_for(server):
    table = Party(server).play(5)

    def page(arguments, **at):
        selection = (
            f"entries({arguments}) {{ nodes {{ version }} pageInfo {{ hasNextPage endCursor }} }}"
        )
        found = table.host.match(table.id, selection, **at)["entries"]
        return [node["version"] for node in found["nodes"]], *found["pageInfo"].values()

    assert page("first: 3") == ([1, 2, 3], True, "3")
    assert page('first: 4, after: "3"') == ([4, 5, 6, 7], False, "7")
    assert page('after: "7"') == ([], False, None)
    assert page('after: "99"') == ([], False, None)
    assert page('after: "2"', version=4) == ([3, 4], False, "4")


def test_the_seed_is_shown_only_once_the_match_is_over(server):
    table = Party(server).play()
    assert table.host.match(table.id, "seed") == {"seed": None}
    table.finish()
    assert len(table.host.match(table.id, "seed")["seed"]) == 64


@pytest.mark.parametrize(
    ("version", "code"), [(0, "BAD_INPUT"), (-1, "BAD_INPUT"), (3, "NOT_FOUND")]
)
def test_a_version_that_does_not_exist_is_refused(server, version, code):
    table = Party(server)
    with refused(code) as error:
        table.host.match(table.id, version=version)
    assert "1 to 2" in error.value.message
