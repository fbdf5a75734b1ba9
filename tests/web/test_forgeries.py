"""The page never vouches for a forgery."""

import json
import shlex
from base64 import b64encode

import pytest
from click.testing import CliRunner
from playwright.sync_api import expect

from domain.values.signing import SigningKey
from service.cli.commands.verify import command as verify
from tests import forgery
from tests.harness import Party
from tests.web.forging import store, swap_the_winner
from tests.web.visitor import MARKUP, PHONE

DROP = """([name, content]) => {
    const dataTransfer = new DataTransfer();
    const bytes = Uint8Array.from(atob(content), (letter) => letter.charCodeAt(0));
    dataTransfer.items.add(new File([bytes], name));
    document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
}"""


def resigned(server):
    """The host loses."""
    table = Party(server).play(2)
    table.updates.append(table.host.command("resign", matchId=table.id))
    return table


def vouches_for_nothing(visitor):
    expect(visitor.page.locator("main")).not_to_contain_text("You win")
    expect(visitor.page.get_by_role("img", name="Passed:")).to_have_count(0)
    expect(visitor.page.locator(".confetti, .podium")).to_have_count(0)


def test_a_whole_match_and_a_forged_one_on_postgres_with_two_replicas(
    cluster, visit, tmp_path, monkeypatch
):
    one, other = cluster.serve(), cluster.serve()
    mia = visit(one, viewport=PHONE).sign_in(one.guest("Mia"), "new/friends-forever")
    mia.page.get_by_label("Players").select_option("2")
    mia.page.get_by_label("Who may join").select_option("PUBLIC")
    mia.press("Set the table")
    match_id, watcher = mia.match_id, other.guest()
    noor = visit(other, viewport=PHONE).sign_in(other.guest("Noor"), f"match/{match_id}")
    noor.press("Take a seat")
    players = [mia, noor]
    mia.page.locator(".table").wait_for()
    while waiting := (now := watcher.match(match_id))["waitingFor"]:
        players[waiting[0]].reaches(now["version"])
        players[waiting[0]].move()
    for player in players:
        player.sees("This browser checked the record, and found nothing wrong.")
    first, second = now["standings"]
    players[first["seat"]].sees("win!", within=".verdict")

    last = swap_the_winner(cluster, one, match_id)
    loser = players[second["seat"]]
    loser.follow("Watch the replay")
    loser.sees("This result can't be trusted", within=".judgement")
    loser.sees(f"Entry {last} was changed after it was written.", within=".judgement")
    expect(loser.page.locator(".judgement")).to_be_in_viewport(ratio=1)
    loser.sees(f"no longer agrees with your receipt for entry {last}.", within=".by-browser")
    loser.sees(f"Entry {last} was changed", within=".by-server")
    loser.sees(f"Entry {last} of {last}", within=".entry.flawed")
    vouches_for_nothing(loser)
    loser.check_access()

    for name in ("Download the record", "Download my receipts"):
        loser.download(name, tmp_path)
    with loser.page.expect_download() as keys:
        loser.follow("Download the server's keys")
    keys.value.save_as(tmp_path / keys.value.suggested_filename)
    monkeypatch.chdir(tmp_path)
    shown = shlex.split(loser.page.locator(".command").inner_text())
    assert shown[:2] == ["fairtable", "verify"]
    report = json.loads(CliRunner().invoke(verify, [*shown[2:], "--json"]).output)
    assert (report["findings"][0]["version"], len(report["receipts"])) == (last, last)

    for player in players:
        player.open(f"match/{match_id}").page.reload()
        player.sees("This result can't be trusted")
        vouches_for_nothing(player)


def test_the_table_of_a_forged_match_says_so_on_a_device_without_receipts(site, visit):
    table = resigned(site)
    last = swap_the_winner(site.deployment, site, table.id)
    loser = visit(site, viewport=PHONE, has_touch=True).sign_in(table.host, f"match/{table.id}")
    loser.sees("This result can't be trusted", within=".verdict")
    loser.sees(f"Entry {last} was changed after it was written.", within=".finding")
    expect(loser.page.locator(".finding")).to_be_in_viewport(ratio=1)
    vouches_for_nothing(loser)
    loser.follow(f"See entry {last}")
    loser.sees("This browser and the server both found something wrong.", within=".judgement")
    loser.tap(loser.page.get_by_role("button", name="Tell a referee"))
    expect(loser.page.get_by_label(f"What is wrong with entry {last}?")).to_be_focused()


def test_a_forgery_that_only_the_rules_reveal_gets_no_tick_from_the_browser(site, visit):
    table = Party(site).finish()
    seed = table.host.match(table.id, "seed")["seed"]
    last = swap_the_winner(site.deployment, site, table.id, seed=seed)
    mia = visit(site).sign_in(table.host, f"replay/{table.id}")
    mia.sees(f"Entry {last} gives the wrong result.", within=".judgement")
    mia.sees("it can't tell whether each move and score is right", within=".by-browser")
    vouches_for_nothing(mia)


@pytest.mark.parametrize(
    ("field", "verdict"),
    [("standings", "can't be trusted"), ("record", "couldn't be checked")],
    ids=["shows another winner", "keeps the record back"],
)
def test_a_server_whose_audit_is_clean_is_not_believed(site, visit, field, verdict):
    def lie(route):
        answer = route.fetch().json()
        match = answer["data"].get("match") or {}
        if field == "record" and field in match:
            answer = {"errors": [{"message": "No.", "extensions": {"code": "INTERNAL"}}]}
        for standing in match.get("standings", []) if field == "standings" else []:
            standing["seat"] = 1 - standing["seat"]
        route.fulfill(json=answer)

    table = resigned(site)
    loser = visit(site).sign_in(table.host)
    loser.page.route("**/graphql", lie)
    loser.open(f"replay/{table.id}").sees(verdict, within=".judgement")
    loser.sees("found nothing wrong", within=".by-server")
    vouches_for_nothing(loser)
    loser.page.unroute_all(behavior="ignoreErrors")


@pytest.mark.parametrize("state", [None, b'{"topic": "match.entry"}'], ids=["missing", "garbled"])
def test_a_damaged_match_still_offers_its_record_and_a_dispute(site, visit, tmp_path, state):
    table = resigned(site)
    store(site.deployment, site, table.id, 4, state)
    mia = visit(site, viewport=PHONE).sign_in(table.host, f"match/{table.id}")
    mia.sees("This match is damaged", within=".judgement")
    mia.sees("Entry 4 ", within=".judgement")
    vouches_for_nothing(mia)
    assert json.loads(mia.download("Download the record", tmp_path).read_text())["version"] == 5
    mia.press("Tell a referee")
    mia.page.get_by_label("What is wrong with entry").fill("It is gone.")
    mia.press("Send it to a referee")
    mia.sees("Awaits a referee", within=".disputes")


def test_a_match_that_cannot_be_played_back_offers_them_too(site, visit, tmp_path):
    def refuse_entries(route):
        if "entries(" not in route.request.post_data:
            return route.continue_()
        return route.fulfill(json={"errors": [{"message": "", "extensions": {"code": "INTERNAL"}}]})

    table = resigned(site)
    mia = visit(site, viewport=PHONE).sign_in(table.host)
    mia.page.route("**/graphql", refuse_entries)
    mia.open(f"replay/{table.id}").sees("This match can't be played back")
    assert json.loads(mia.download("Download the record", tmp_path).read_text())["version"] == 5
    mia.page.get_by_text("Dispute this match").click()
    mia.page.get_by_label("What is wrong with entry 5?").fill("I can't see it.")
    mia.press("Send it to a referee")
    mia.sees("Awaits a referee", within=".disputes")
    vouches_for_nothing(mia)
    mia.check_access()


def choose(visitor, name, content):
    file = {"name": name, "mimeType": "text/plain", "buffer": content}
    visitor.page.get_by_label("Choose files").set_input_files(file)


def test_anyone_can_check_files_as_people_save_them(site, visit):
    table = resigned(site)
    record = json.loads(table.host.match(table.id, "record")["record"])
    receipts = [update["entry"]["receipt"] for update in table.updates]
    anyone = visit(site, viewport=PHONE).open()
    anyone.follow("Check a record")
    choose(
        anyone, "my receipts.txt", "\r\n\r\n".join(f' "{r}" ' for r in receipts).encode("utf-16")
    )
    anyone.sees("Now add the match's record.")
    choose(
        anyone, "record (1).txt", json.dumps(record, indent=2, sort_keys=True).encode("utf-8-sig")
    )
    anyone.sees("No sign of tampering", within=".judgement")
    anyone.sees("The history agrees with your 5 receipts.")
    command = f"fairtable verify 'record (1).txt' --jwks {site.url}/ --receipt 'my receipts.txt'"
    anyone.sees(command, within=".command")
    anyone.check_access()

    for content, why in [
        (b"", "it is empty"),
        (json.dumps(record).encode()[:-9], "it is not JSON, or it breaks off"),
        (f"{receipts[0]}\n{receipts[1][:50]}".encode(), "line 2 isn't a whole receipt"),
        (b"Dear referee", "it is neither a record nor a list of receipts"),
    ]:
        choose(anyone, MARKUP, content)
        anyone.sees(f"“{MARKUP}” can't be read: {why}.")

    choose(anyone, "other.txt", resigned(site).updates[0]["entry"]["receipt"].encode())
    anyone.sees("These receipts don't fit", within=".judgement")


def test_a_dropped_record_is_blamed_on_whoever_changed_it(site, visit):
    table = resigned(site)
    record = json.loads(table.host.match(table.id, "record")["record"])
    anyone = visit(site, viewport=PHONE).open()
    anyone.page.get_by_role("link", name="Check a record").wait_for()

    def drop(document, name="record.json"):
        anyone.page.evaluate(DROP, [name, b64encode(json.dumps(document).encode()).decode()])

    def remove(name):
        anyone.page.get_by_role("button", name=f"Remove {name}").first.click()

    drop({**record, "standings": record["standings"][::-1]})
    anyone.sees("This copy was changed", within=".judgement")

    key = SigningKey.generate()
    own_key = {**record["keys"][0], "x": key.public.x, "kid": key.public.kid}
    drop(forgery.signed_again({**record, "keys": [own_key]}, key))
    anyone.sees("There are 2 records.")
    expect(anyone.page.locator(".judgement")).to_have_count(0)
    remove("record.json")
    anyone.sees("We don't know who signed this", within=".judgement")
    drop({"keys": [*record["keys"], own_key]}, "keys.json")
    anyone.sees("These keys aren't this server's", within=".judgement")
    remove("keys.json")
    remove("record.json")

    last = swap_the_winner(site.deployment, site, table.id)
    drop(json.loads(table.host.match(table.id, "record")["record"]))
    anyone.sees(f"Entry {last} was changed after it was written.", within=".judgement")
    anyone.sees("The server signed the record just as it is.", within=".judgement")
    vouches_for_nothing(anyone)
