"""One set of scenarios, which both libraries must pass."""

import asyncio
import json
import stat
import time
from contextlib import AsyncExitStack
from urllib.parse import quote

import pytest
from fairtable_client import ApiError, Client, FairtableError, FileStore, MemoryStore

from tests.clients.both.libraries import InPython, in_javascript, read
from tests.clients.both.line import line_to
from tests.clients.python.playing import GAME, awaited_in, first_turn, play_out

pytestmark = pytest.mark.anyio

DAY = 86_400


@pytest.fixture
def anyio_backend():
    return "asyncio"


@pytest.fixture(params=["python", "javascript"])
async def library(request, monkeypatch):
    if request.param == "python":
        yield InPython(monkeypatch)
    else:
        async with in_javascript() as library:
            yield library


@pytest.fixture
async def line(api):
    async with line_to(api) as line:
        yield line


@pytest.fixture
async def device(library, line, api):
    async with AsyncExitStack() as held:

        async def device(name=None, url=api.url, **options):
            client = await library.client(url, **options)
            held.push_async_callback(lambda: client.close())
            if name:
                await client.sign_in_as_guest(name)
            return client

        yield device


async def with_a_bot(client, **terms):
    match = await client.create_match(**GAME | terms)
    await match.add_bot()
    await first_turn(match)
    return match


async def code_of(step):
    with pytest.raises(ApiError) as caught:
        await step
    return caught.value.code


async def test_presence_tells_who_is_there_and_ends_with_the_match(device):
    ada, bea = await device("Ada"), await device("Bea")
    hers = await ada.create_match(**GAME)
    seats = hers.presence()
    assert await anext(seats) == [0]
    await bea.join_match(invite_code=(await read(hers.view))["inviteCode"])
    assert await anext(seats) == [0, 1]
    await hers.close()
    assert [more async for more in seats if 0 not in more] == []


async def test_one_socket_carries_five_matches_and_their_moves(library, device, line):
    await library.trust_the_socket()
    ada = await device("Ada", line.url)
    matches = [await with_a_bot(ada) for _ in range(5)]
    line.http, line.messages = b"", []
    await asyncio.gather(*(match.play("spin") for match in matches))
    assert (line.sockets, len(line.documents("mutation")), line.http) == (1, 5, b"")

    await matches[0].close()
    line.cut()
    for match in matches[1:]:
        await match.resign()
        assert (await match.finished())["status"] != "PLAYING"
    assert line.sockets == 2


async def test_a_command_that_the_socket_swallows_goes_over_http_and_counts_once(device, line):
    match = await with_a_bot(await device("Ada", line.url))
    await match.play("spin")
    moves, version = await first_turn(match), (await read(match.view))["version"]
    line.drops_messages = True
    assert (await match.play(moves[0]))["version"] == version + 1
    *_, swallowed = (one["payload"] for one in line.messages if one["type"] == "subscribe")
    assert swallowed["variables"]["input"]["commandId"].encode() in line.http


async def test_a_move_brings_only_what_can_change_and_the_view_stays_whole(library, device, line):
    await library.trust_the_socket()
    select = {"once": "rated", "match": "updatedAt seats { sharesUsed player { id } }"}
    ada = await device("Ada", line.url)
    match = await with_a_bot(ada, select=select)
    for step in (lambda: match.play("spin"), match.resign):
        await step()
        if not await read(match.is_over):
            await first_turn(match)
        anew = await ada.open_match(await read(match.id), select=select)
        views = [{**await read(one.view), "legalMoves": None} for one in (match, anew)]
        assert views[0] == views[1]
        await anew.close()
    assert (views[0]["rated"], views[0]["seats"][0]["player"]["name"]) == (False, "Ada")
    brought = line.last_update()["match"]
    assert not {"game", "rated", "matchId", "inviteCode", "seedCommitment"} & brought.keys()
    assert brought["seats"][0]["player"].keys() == {"id", "name"}


async def test_a_new_name_is_in_the_view_after_the_next_move(device):
    ada = await device("Ada")
    match = await with_a_bot(ada)
    await ada.request('mutation { renameMe(name: "Bea") { id } }')
    await match.play("spin")
    player = (await read(match.view))["seats"][0]["player"]
    assert (player["name"], player["isBot"]) == ("Bea", False)


async def test_a_match_opens_with_every_entry_and_no_view_for_each(library, device, line):
    await library.trust_the_socket()
    ada = await device("Ada", line.url)
    match = await with_a_bot(ada)
    await play_out(match)
    line.heard = b""
    again = await ada.open_match(await read(match.id))
    versions = [entry["version"] async for entry in again.entries()]
    assert versions == [*range(1, (await read(match.view))["version"] + 1)]
    assert b"matchUpdates" not in line.heard


async def test_a_move_from_an_earlier_decision_is_neither_signed_nor_played(device, line):
    match = await with_a_bot(await device("Ada", line.url))
    (spin,) = await read(match.legal_moves)
    await match.play(spin)
    while (moves := await first_turn(match))[0]["notation"] != "spin":
        await match.play(moves[0])
    version, line.messages = (await read(match.view))["version"], []
    assert await code_of(match.play(spin)) == "STALE_VERSION"
    assert "signature" not in json.dumps(line.messages)
    assert (await match.play(moves[0]))["version"] == version + 1


async def test_a_decision_is_offered_again_after_a_refusal(device):
    match = await with_a_bot(await device("Ada"))
    turns = match.turns()
    await anext(turns)
    assert await code_of(match.play("fly")) == "ILLEGAL_MOVE"
    assert (await anext(turns))[0]["notation"] == "spin"


@pytest.mark.parametrize("then", ["plays another", "opens it again"])
async def test_a_signed_move_that_got_no_answer_is_the_one_that_counts(device, line, then):
    ada = await device("Ada", line.url, retry_seconds=0)
    match = await with_a_bot(ada)
    version, line.is_down = (await read(match.view))["version"], True
    line.cut()
    assert await code_of(match.play("spin")) == "UNAVAILABLE"
    line.is_down = False
    if then == "plays another":
        assert await code_of(match.play("another")) == "STALE_VERSION"
    else:
        match = await ada.open_match(await read(match.id))
    assert (await read(match.view))["version"] > version


async def test_nothing_goes_on_for_one_player_after_another_signs_in(device):
    tablet, bea = await device("Ada"), await device("Bea")
    match = await tablet.create_match(**GAME | {"first_seat": 1}, signed=False)
    rivals = await bea.join_match(invite_code=(await read(match.view))["inviteCode"])
    await first_turn(rivals)
    turns = tablet.my_turns()
    await anext(turns)

    await tablet.recover(await bea.secret())
    assert [lists async for lists in turns if lists] == []
    assert [moves async for moves in match.turns()] == []
    for step in (lambda: match.play("spin"), match.resign):
        with pytest.raises(FairtableError, match="changed player"):
            await step()
    (hers,) = await awaited_in(tablet, 1)
    assert hers["matchId"] == await read(rivals.id)


async def test_a_failed_sign_in_or_one_as_the_same_player_ends_nothing(device):
    ada = await device("Ada")
    match = await with_a_bot(ada)
    assert await code_of(ada.sign_in_with_token("not.a.token")) == "UNAUTHENTICATED"
    await ada.recover(await ada.secret())
    await match.resign()
    assert (await match.finished())["status"] != "PLAYING"


@pytest.mark.parametrize("ahead", [-90 * DAY, 90 * DAY], ids=["slow", "fast"])
async def test_a_token_is_renewed_in_time_by_a_wrong_clock(library, device, tmp_path, ahead):
    await library.set_clock(ahead)
    store = await library.file_store(tmp_path)
    await device("Ada", store=store)
    wait = json.loads(await store.get("session"))["renewAt"] / 1000 - (time.time() + ahead)
    assert wait == pytest.approx(DAY, abs=600)


async def test_she_lists_her_matches(device):
    ada = await device("Ada")
    playing, waiting = await with_a_bot(ada), await ada.create_match(**GAME)
    ids = [await read(match.id) for match in (playing, waiting)]
    while len(listed := await ada.my_matches()) < 2:  # noqa: ASYNC110
        await asyncio.sleep(0.05)
    assert {match["matchId"] for match in listed} == set(ids)
    assert [match["matchId"] for match in await ada.my_matches(status="WAITING")] == ids[1:]
    await awaited_in(ada, 1)
    (due,) = await ada.my_matches(awaiting_me=True, select="rated")
    assert (due["matchId"], due["game"]["id"], due["rated"]) == (ids[0], GAME["game"], False)
    assert due["seats"][0]["player"]["name"] == "Ada"


async def test_a_store_that_release_1_1_wrote_opens_whole(library, device, api, tmp_path):
    async with Client(api.url, store=(kept := MemoryStore())) as ada:
        player = await ada.sign_in_as_guest("Ada")
        match_id = (await with_a_bot(ada)).id
    values = {key: await kept.get(key) for key in await kept.keys("")}
    values |= {"odd/../%2F é/": "1", "odd/..": "2"}
    for key, value in values.items():
        (tmp_path / quote(key, safe="")).write_text(value)

    store = await library.file_store(tmp_path)
    for either in (store, FileStore(tmp_path)):
        assert {key: await either.get(key) for key in await either.keys("")} == values
    again = await device(store=store)
    assert await again.me() == player
    await (await again.open_match(match_id)).play("spin")


async def test_a_store_has_a_private_folder_for_each_match_until_she_is_erased(
    library, device, tmp_path
):
    folder = tmp_path / "ada"
    store = await library.file_store(folder)
    ada = await device("Ada", store=store)
    ids = [await read((await with_a_bot(ada)).id) for _ in range(2)]
    files = [path for path in folder.rglob("*") if "matches" in path.name and path.is_file()]
    assert {path.parent.name for path in files} == {f"{one}%2F" for one in ids}
    assert {stat.S_IMODE(path.stat().st_mode) for path in folder.rglob("*")} == {0o600, 0o700}
    assert await store.keys("ses") == ["session"]
    await ada.delete_me()
    assert [path.name for path in folder.iterdir()] == ["keys%2F"]


async def test_a_client_closes_while_it_waits_to_reconnect(device, line):
    ada = await device("Ada", line.url)
    match = await with_a_bot(ada)
    line.is_down = True
    line.cut()
    await line.has_refused.wait()
    await asyncio.sleep(0.02)
    line.is_down = False
    async with asyncio.timeout(30):
        await ada.close()
        assert [moves async for moves in match.turns()] == []
