"""The page when the server, the network or the token lets it down."""

from playwright.sync_api import expect

from domain.match.chain import match_stream
from tests.harness import Party, eventually
from tests.harness.sittings import NO_OUTAGES, Time, serve
from tests.web.visitor import NETWORK_NOISE

TOKEN = "JSON.parse(localStorage['fairtable.session']).token"
# Breaks whatever carries the first command, once that is sent.
LOSE_THE_FIRST_REPLY = """() => {
  window.sent = [];
  const isFirst = (body) => body?.variables?.input && sent.push(body.variables.input) === 1;
  const [{ send }, post] = [WebSocket.prototype, fetch];
  WebSocket.prototype.send = function (text) {
    send.call(this, text);
    if (isFirst(JSON.parse(text).payload)) this.close();
  };
  window.fetch = async (url, options) => {
    const reply = await post(url, options);
    if (isFirst(JSON.parse(options?.body ?? null))) throw new TypeError("Lost");
    return reply;
  };
}"""


def moves_of(table, seat):
    entries = table.host.match(table.id, "entries { nodes { seat move { notation } } }")["entries"]
    return [entry for entry in entries["nodes"] if entry["move"] and entry["seat"] == seat]


def test_a_match_survives_a_restart_and_a_move_made_meanwhile_counts_once(embedded, visit):
    server = embedded.spawn()
    table = Party(server, "wishes", 3)
    mia, noor = (visit(server).sign_in(each, f"match/{table.id}") for each in table.players[:2])
    for visitor in (mia, noor):
        visitor.excuse(NETWORK_NOISE)
        assert visitor.awaits_turn()

    server.kill()
    mia.press("I'm ready")
    noor.sees("Reconnecting…", within="header")
    server.start()
    noor.sees("Clover is ready.", within=".story")
    expect(noor.page.get_by_text("Reconnecting…")).to_have_count(0)
    assert len(moves_of(table, 0)) == 1

    for other in table.players[1:]:
        other.command("resign", matchId=table.id)
    mia.sees("You win!")
    mia.sees("This browser checked the record, and found nothing wrong.")


def test_a_move_whose_reply_was_lost_is_sent_again_and_counts_once(site, visit):
    table = Party(site, "wishes", 3)
    mia = visit(site).sign_in(table.host, f"match/{table.id}")
    mia.excuse(NETWORK_NOISE)
    mia.page.get_by_label("What do you wish for?").fill("A kite")
    mia.page.evaluate(LOSE_THE_FIRST_REPLY)
    mia.press("Write a wish")
    mia.reaches(4)
    first, *again = mia.page.evaluate("sent")
    assert again in ([first], [first, first])  # A repeat over a slow socket goes over HTTP too.
    assert first["seenVersion"] == 3
    assert len(moves_of(table, 0)) == 1


def test_a_tap_counts_when_her_last_move_is_on_show_before_its_answer(site, visit):
    table = Party(site, "wishes", 3)
    mia, held = visit(site), []

    def hold_the_first_answer(socket):
        def pass_on(message):
            if '{"update":' in message and not held:
                held.append(lambda: socket.send(message))
            elif '"complete"' not in message:  # With that, she would ask again over HTTP at once.
                socket.send(message)

        socket.connect_to_server().on_message(pass_on)

    mia.page.route_web_socket("**/graphql", hold_the_first_answer)
    mia.sign_in(table.host, f"match/{table.id}").reaches(3)
    table.players[1].command("play", matchId=table.id, move="ready")
    mia.reaches(4)  # So her socket is open.
    mia.page.get_by_label("What do you wish for?").fill("A kite")
    mia.press("Write a wish")
    mia.sees("A kite", within=".board")
    mia.press("I'm ready")
    (answer,) = eventually(lambda: mia.page.evaluate("true") and held)  # Routes run only in a call.
    answer()
    mia.reaches(6)
    assert [entry["move"]["notation"] for entry in moves_of(table, 0)] == ["write", "ready"]


def test_after_a_restore_the_page_says_so_and_its_receipts_tell_the_old_story(embedded, visit):
    server = embedded.spawn()
    table = Party(server, "wishes", 3)
    mia = visit(server).sign_in(table.host, f"match/{table.id}")
    mia.excuse(NETWORK_NOISE)
    mia.press("I'm ready")
    mia.reaches(4)

    server.kill()
    lost = "DELETE FROM stored_events WHERE originator_id = ? AND originator_version = 4"
    embedded.tamper(lost, match_stream(table.id))
    server.start()
    mia.sees("history of this match has changed", within=".amiss")
    mia.reaches(3)
    mia.press("I'm ready")
    mia.reaches(4)
    mia.follow("Look back")
    mia.sees("The history no longer agrees with your receipt for entry 4.")


def test_a_guests_token_is_renewed_and_one_that_her_code_cannot_mend_leads_to_the_sign_in(
    embedded, visit
):
    time = Time()
    server = serve(embedded, time, **NO_OUTAGES)
    mia = visit(server)
    mia.page.clock.install()
    mia.open().type_name("Mia")
    mia.press("That's me")
    mia.sees("My matches")
    first_token = mia.page.evaluate(TOKEN)

    time.jump(20 * 86400)
    mia.page.clock.fast_forward(2 * 86400 * 1000)
    eventually(lambda: mia.page.evaluate(TOKEN) != first_token)
    time.jump(20 * 86400)  # The first token has run out by now.
    mia.follow("Leaderboard")
    mia.sees("Nobody is on the board")

    mia.excuse("status of 401")
    embedded.sql("DELETE FROM sign_in_keys")
    time.jump(20 * 86400)
    mia.comes_back_to_the_tab()
    mia.sees("Your sign-in has run out.", within="[role=alert]")
    mia.sees("Who's there?")
