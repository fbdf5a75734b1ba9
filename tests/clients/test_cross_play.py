"""The two installed packages play one signed match, while all that can break does."""

import json
import subprocess

from click.testing import CliRunner

from service.cli.commands.verify import command as verify
from tests.clients.javascript.package import run_script
from tests.examples.proxy import Proxy

# Each plays four moves on a laptop and the rest on a phone, which gets nothing but her secret.
IN_PYTHON = """
import asyncio, json, sys
from fairtable_client import Client, FileStore

async def story(match):
    return [entry["hash"] async for entry in match.entries()]

async def main(url):
    async with Client(url, store=FileStore("laptop")) as laptop:
        await laptop.sign_in_as_guest("Ada")
        match = await laptop.create_match(game="friends-forever", seats=2)
        print(match.view["inviteCode"], flush=True)
        turns = match.turns()
        for _ in range(4):
            await match.play((await anext(turns))[0])
        secret = await laptop.secret()
    async with Client(url) as phone, Client(url, store=FileStore("laptop")) as laptop:
        await phone.recover(secret)
        match = await phone.open_match(match.id)
        told = asyncio.create_task(story(match))
        async for moves in match.turns():
            await match.play(moves[0])
        sound = [(await device.verify_match(match.id)).ok for device in (laptop, phone)]
        query = "query ($id: ID!) { match(id: $id) { record } }"
        found = await phone.request(query, {"id": match.id})
        print(json.dumps({"hashes": await told, "sound": sound, **found["match"]}))

asyncio.run(main(sys.argv[1]))
"""
IN_JAVASCRIPT = """
import { Client } from "fairtable-client";

const [url, inviteCode] = process.argv.slice(2);
const laptop = new Client(url);
await laptop.signInAsGuest("Bea");
const begun = await laptop.joinMatch({ inviteCode });
let played = 0;
for await (const moves of begun.turns()) {
  await begun.play(moves[0]);
  if (++played === 4) break;
}
begun.close();

const phone = new Client(url);
await phone.recover(await laptop.secret());
const match = await phone.openMatch(begun.id);
const hashes = [];
const told = (async () => {
  for await (const entry of match.entries()) hashes.push(entry.hash);
})();
for await (const moves of match.turns()) await match.play(moves[0]);
await told;
const sound = [(await laptop.verifyMatch(match.id)).ok, (await match.verify()).ok];
console.log(JSON.stringify({ hashes, sound }));
laptop.close();
phone.close();
"""
TROUBLES = {2: "cut", 3: "unavailable", 6: "restart", 9: "cut", 14: "restart", 16: "cut"}


def test_python_plays_javascript_through_cuts_restarts_and_a_change_of_device(
    client_python, embedded, tmp_path
):
    with Proxy(embedded, TROUBLES) as proxy:
        url = proxy.url.removesuffix("/graphql")
        command = [client_python, "-I", "-c", IN_PYTHON, url]
        with subprocess.Popen(command, cwd=tmp_path, stdout=subprocess.PIPE, text=True) as host:
            try:
                guest = run_script(IN_JAVASCRIPT, url, host.stdout.readline().strip())
                assert guest.returncode == 0, guest.stderr
                ada, bea = json.loads(host.communicate(timeout=120)[0]), json.loads(guest.stdout)
            finally:
                host.kill()
        (keys := tmp_path / "jwks.json").write_text(
            proxy.server.http.get("/.well-known/jwks.json").text
        )

    record = json.loads(ada["record"])
    assert ada["hashes"] == bea["hashes"] == [entry["hash"] for entry in record["entries"]]
    assert (record["status"], ada["sound"], bea["sound"]) == ("FINISHED", [True] * 2, [True] * 2)
    moves = [entry for entry in record["entries"] if entry["body"]["move"]]
    assert len(proxy.plays) > max(TROUBLES)
    assert len({play["commandId"] for play in proxy.plays}) == len(moves) < len(proxy.plays)
    checked = CliRunner().invoke(verify, ["-", "--jwks", str(keys), "--json"], input=ada["record"])
    assert checked.exit_code == 0, checked.output
    assert sum(len(seat["signed"]) for seat in json.loads(checked.stdout)["seats"]) == len(moves)
