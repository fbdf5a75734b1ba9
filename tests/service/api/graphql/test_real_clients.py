import json
from pathlib import Path

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.harness import Party
from tests.stores import chromium
from tests.stores.node import run_node


def drive(server, task):
    ran = run_node(Path(__file__).with_name("real_clients.mjs"), f"{server.url}/graphql", task)
    assert ran.returncode == 0, ran.stderr
    return json.loads(ran.stdout)


def test_the_graphql_http_audit_passes_in_full(api):
    results = drive(api, "audit")
    assert {result["name"].split()[0] for result in results} == {"MUST", "SHOULD", "MAY"}
    assert [result for result in results if result["status"] != "ok"] == []


@pytest.mark.parametrize("transport", ["ws", "sse"])
def test_the_reference_clients_finish_a_match(api, transport):
    host, rival = drive(api, transport)
    assert host == rival
    assert host == {"status": "FINISHED", "versions": [*range(1, len(host["versions"]) + 1)]}


def test_graphiql_runs_a_query_and_a_subscription_with_nothing_from_elsewhere(api):
    table = Party(api)
    addresses, complaints = [], []
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=chromium()).new_page()
        page.on("request", lambda request: addresses.append(request.url))
        page.on("websocket", lambda socket: addresses.append(socket.url.replace("ws", "http", 1)))
        page.on("pageerror", complaints.append)
        page.on("console", lambda line: line.type == "error" and complaints.append(line.text))
        page.goto(f"{api.url}/graphql")

        def run(name, query):
            write = "(editor, text) => editor.CodeMirror.setValue(text)"
            headers = page.locator(".graphiql-editor-tool .CodeMirror:visible")
            headers.evaluate(write, json.dumps(table.host.headers))
            page.locator(".graphiql-query-editor .CodeMirror").evaluate(write, query)
            # GraphiQL reads the document a moment after a change, and then renames the tab.
            expect(page.locator(".graphiql-tab-active")).to_contain_text(name, timeout=30_000)
            # With several operations, as at first, the button opens a menu instead.
            page.locator(".graphiql-execute-button:not([aria-haspopup])").click()

        result = page.locator(".result-window")
        run("WhoAmI", "query WhoAmI { me { name } }")
        expect(result).to_contain_text("Player 0", timeout=30_000)
        run(
            "Watching",
            f"""subscription Watching {{
            matchUpdates(matchId: "{table.id}", afterVersion: 1) {{ entry {{ hash }} }} }}""",
        )
        expect(result).to_contain_text(table.latest["hash"], timeout=30_000)
        expect(result).to_contain_text(table.play().latest["hash"], timeout=30_000)
        page.get_by_label("Show Documentation Explorer").click()
        expect(page.locator(".graphiql-doc-explorer")).to_contain_text(
            "MatchUpdate", timeout=30_000
        )
    assert complaints == []
    assert [url for url in addresses if not url.startswith((api.url, "data:"))] == []


def test_graphiql_is_sent_once_and_also_to_a_client_without_gzip(api):
    packed = api.http.get("/graphiql/graphiql.css")
    plain = api.http.get("/graphiql/graphiql.css", headers={"Accept-Encoding": "identity"})
    again = api.http.get(
        "/graphiql/graphiql.css", headers={"If-None-Match": packed.headers["etag"]}
    )
    assert (packed.headers["content-encoding"], plain.text) == ("gzip", packed.text)
    assert (again.status_code, api.http.get("/graphiql/other").status_code) == (304, 404)
