"""Reports, timeouts and late moves on the page."""

from functools import partial

from tests.harness import Party, eventually
from tests.harness.reports import MARKUP, Report
from tests.harness.sittings import NO_OUTAGES, Time, serve
from tests.web.visitor import PHONE


def test_the_replay_the_account_and_the_desk_each_save_a_report(site, visit, tmp_path):
    table = Party(site, "glamour").finish()
    mia = visit(site, viewport=PHONE).sign_in(table.host, f"replay/{table.id}")
    saved = mia.download("Download a report", tmp_path)
    assert Report(saved.read_text()).headline == "This match was played by the rules"
    record = mia.download("Download the record", tmp_path)

    own = mia.open("account").download("Download a report on my matches", tmp_path).read_text()
    assert "Against people" in Report(own).verdict
    desk = visit(site).sign_in(site.with_role("referee"), f"desk/players/{table.host.id}")
    assert desk.download("Download a report", tmp_path).read_text() == own

    mia.open("check").page.get_by_label("Choose files").set_input_files(record)
    result = table.host.match(table.id, "standings { seat } seats { character { name } }")
    winner = result["seats"][result["standings"][0]["seat"]]["character"]["name"]
    for words in ("A match of Glamour", f"The record says that {winner}", table.id):
        mia.sees(words, within=".summary")

    mia.page.goto(saved.as_uri())
    mia.check_access()


def test_a_late_wish_is_told_of_and_stays_on_show(embedded, visit):
    time = Time()
    server = serve(embedded, time, **NO_OUTAGES)
    table = Party(server, "wishes", 3, clockSeconds=60)
    mia, held, is_slow = visit(server, viewport=PHONE), [], True

    def pass_on(sent, send):
        if is_slow and "onerror" in sent:
            held.append(send)
        else:
            send()

    def slow_line(socket):
        upstream = socket.connect_to_server()
        socket.on_message(lambda sent: pass_on(sent, partial(upstream.send, sent)))

    mia.page.route_web_socket("**/graphql", slow_line)
    # A move that the socket doesn't answer in three seconds is sent again over HTTP.
    mia.page.route("**/graphql", lambda route: pass_on(route.request.post_data, route.continue_))
    mia.sign_in(table.host, f"match/{table.id}").reaches(table.latest["version"])
    mia.page.locator(".controls input, .controls textarea").first.fill(MARKUP + "onerror")
    mia.page.locator("form:has([required]) .move").click()
    eventually(lambda: mia.page.wait_for_timeout(20) or held)
    time.jump(62)
    mia.sees("Time ran out, so a bot played for you: I'm ready.", within=".timeout")
    mia.sees(f"You had written: “{MARKUP}", within=".timeout")
    is_slow = False
    for send in held:
        send()
    mia.sees("Time ran out before your move got there", within="#notice")
    mia.check_access()

    mia.open(f"replay/{table.id}").sees("s after the deadline.", within=".late-moves")
    mia.sees("This device sent it", within=".late-moves")
    mia.sees("s before the deadline.", within=".late-moves")
    mia.page.unroute_all(behavior="ignoreErrors")
