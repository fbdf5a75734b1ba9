"""A player's stream is read on every request, so a long one is folded only once."""

from msgspec.structs import replace

from service.players import registry
from service.players.registry import Players
from service.store.streams import Streams
from tests.service.accounts.studio import me, mutate


def renamed_often(server):
    guest = server.guest()
    for number in range(6):
        mutate(guest, "renameMe", name=f"Ada {number}")
    return guest


def test_a_request_folds_only_the_events_that_are_new(api, monkeypatch):
    guest, folded, fold = renamed_often(api), [], registry.fold_player

    def counting(player_id, events, since=None):
        folded.extend(events)
        return fold(player_id, events, since)

    monkeypatch.setattr(registry, "fold_player", counting)
    assert (me(guest)["name"], folded) == ("Ada 5", [])


def test_what_was_folded_is_dropped_once_a_restore_has_changed_her_stream(api, monkeypatch):
    guest, streams = renamed_often(api), api.app[Streams]
    events = api.call(streams.logged(f"player:{guest.id}"))
    regrown = [*events[:-1], replace(events[-1], name=events[1].name)]
    for restored, name in ((regrown, "Ada 0"), (events[:3], "Ada 1")):

        async def read(stream, after=0, restored=restored):
            return restored[after:]

        monkeypatch.setattr(streams, "read", read)
        assert api.call(api.app[Players].name(guest.id)) == name
