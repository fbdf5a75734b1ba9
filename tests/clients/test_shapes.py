"""Both libraries at signed Go and a signed auction, and when a rival does not come."""

import asyncio
import json
from concurrent.futures import ThreadPoolExecutor

import pytest
from fairtable_client import ApiError, Client
from fairtable_proofs.values import canonical_json

from domain.record import read_record, verify_record
from tests.clients.javascript.package import run_script
from tests.domain.match.shapes import WITH_SHAPES
from tests.harness import Deployment, eventually
from tests.harness.company import my_seeks, own_terms, seek
from tests.harness.sittings import NO_OUTAGES, Time, serve

# The Python functions below do the same, step by step.
IN_JAVASCRIPT = """
import { Client } from "fairtable-client";

const [url, story, terms] = process.argv.slice(2);
const clients = [new Client(url), new Client(url)];
for (const client of clients) await client.signInAsGuest("Guest");
const refusalOf = (playing) => playing.then(() => null, (error) => error.code);

async function table(input) {
  const hers = await clients[0].createMatch(input);
  return [hers, await clients[1].joinMatch({ inviteCode: hers.view.inviteCode })];
}

const stories = {
  async go() {
    const bank = { seconds: 600, incrementSeconds: 5 };
    const [black, white] = await table({ game: "go", seats: 2, firstSeat: 0, bank });
    const [blacks, whites] = [black.turns(), white.turns()];
    const offered = (await blacks.next()).value.length;
    await black.play("D4");
    await whites.next();
    const [undo] = black.optionalMoves;
    await black.play(undo);
    await white.play((await whites.next()).value.at(-1));
    await blacks.next();
    await black.play("Q16");
    const stale = await refusalOf(black.play(undo));
    for (const [match, turns] of [[white, whites], [black, blacks]]) {
      await turns.next();
      await match.play("pass");
    }
    const hasBank = black.view.seats[0].bankMillis > 0;
    return { id: black.id, offered, stale, hasBank, ok: (await black.verify()).ok };
  },
  async auction() {
    const [hers, his] = await table({ game: "auction", seats: 8 });
    await hers.startEarly();
    await Promise.all([hers, his].map((match) => match.until((view) => view.openMovePrompt)));
    const misspelt = await refusalOf(hers.play("bid 0123"));
    await hers.play("bid 123");
    await his.play("bid 4567");
    return { id: his.id, misspelt, scores: his.view.scores, ok: (await his.verify()).ok };
  },
  async noShow() {
    const seek = await clients[0].seekMatch(JSON.parse(terms));
    const { view } = await seek.met();
    return { status: view.status, noShows: seek.noShows.map(({ id }) => id) };
  },
};
console.log(JSON.stringify(await stories[story]()));
for (const client of clients) client.close();
"""


async def table(clients, **terms):
    hers = await clients[0].create_match(**terms)
    return hers, await clients[1].join_match(invite_code=hers.view["inviteCode"])


async def refusal_of(playing):
    with pytest.raises(ApiError) as refusal:
        await playing
    return refusal.value.code


async def go(clients, _):
    bank = {"seconds": 600, "incrementSeconds": 5}
    black, white = await table(clients, game="go", seats=2, first_seat=0, bank=bank)
    blacks, whites = black.turns(), white.turns()
    offered = len(await anext(blacks))
    await black.play("D4")
    await anext(whites)
    (undo,) = black.optional_moves
    await black.play(undo)
    await white.play((await anext(whites))[-1])
    await anext(blacks)
    await black.play("Q16")
    stale = await refusal_of(black.play(undo))
    for match, turns in ((white, whites), (black, blacks)):
        await anext(turns)
        await match.play("pass")
    has_bank, ok = black.view["seats"][0]["bankMillis"] > 0, (await black.verify()).ok
    return {"id": black.id, "offered": offered, "stale": stale, "hasBank": has_bank, "ok": ok}


async def auction(clients, _):
    hers, his = await table(clients, game="auction", seats=8)
    await hers.start_early()
    for match in (hers, his):
        await match.until(lambda view: view["openMovePrompt"])
    misspelt = await refusal_of(hers.play("bid 0123"))
    await hers.play("bid 123")
    await his.play("bid 4567")
    ok = (await his.verify()).ok
    return {"id": his.id, "misspelt": misspelt, "scores": his.view["scores"], "ok": ok}


async def no_show(clients, terms):
    sought = await clients[0].seek_match(**terms)
    match = await sought.met()
    return {"status": match.view["status"], "noShows": [one["id"] for one in sought.no_shows]}


def in_python(url, story, terms=None):
    async def run():
        async with Client(url) as one, Client(url) as other, asyncio.timeout(120):
            for client in (one, other):
                await client.sign_in_as_guest("Guest")
            tell = {"go": go, "auction": auction, "noShow": no_show}[story]
            return await tell([one, other], terms)

    return asyncio.run(run())


def in_javascript(url, story, terms=None):
    ran = run_script(IN_JAVASCRIPT, url, story, json.dumps(terms))
    assert ran.returncode == 0, ran.stderr
    return json.loads(ran.stdout)


@pytest.fixture(params=[in_python, in_javascript])
def told(request):
    return request.param


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with Deployment(tmp_path_factory.mktemp("shapes")) as deployment:
        server = serve(deployment, time := Time(), WITH_SHAPES, **NO_OUTAGES)
        server.time = time
        yield server


def signed_moves(server, match_id):
    """The moves in the match's record, which must verify by the rules."""
    text = server.with_role("referee").match(match_id, "record")["record"]
    record = json.loads(text)
    assert not verify_record(read_record(canonical_json(record)), WITH_SHAPES, [], None).findings
    commands = [entry["body"]["command"] for entry in record["entries"]]
    return [one["notation"] for one in commands if one["type"] == "Play" and one["proof"]]


def test_go_is_played_signed_with_a_bank_a_takeback_and_passes(server, told):
    seen = told(server.url, "go")
    assert signed_moves(server, seen.pop("id")) == ["D4", "undo", "allow", "Q16", "pass", "pass"]
    assert seen == {"offered": 362, "stale": "STALE_VERSION", "hasBank": True, "ok": True}


def test_an_auction_starts_early_and_takes_signed_open_bids(server, told):
    seen = told(server.url, "auction")
    assert signed_moves(server, seen.pop("id")) == ["bid 123", "bid 4567"]
    assert seen == {"misspelt": "ILLEGAL_MOVE", "scores": [123, 4567], "ok": True}


def test_a_seek_goes_on_in_its_old_place_when_the_rival_does_not_come(server, told):
    """Only the time from before the no-show can have earned her the bot."""
    terms, rival = own_terms(signed=True) | {"clockSeconds": 900}, server.guest()
    with ThreadPoolExecutor() as pool:
        seeking = pool.submit(told, server.url, "noShow", terms | {"botsAfterSeconds": 800})
        seek(rival, terms)
        match_id = eventually(lambda: my_seeks(rival)[0]["matchId"], seconds=120)
        eventually(lambda: rival.match(match_id)["version"] == 2)
        server.time.jump(905)
        assert seeking.result() == {"status": "PLAYING", "noShows": [rival.id]}
