from playwright.sync_api import expect, sync_playwright

from service.api.rest.endpoints import ENDPOINTS
from tests.stores import chromium


def test_the_docs_page_lists_and_runs_operations_with_no_request_leaving_the_server(api):
    requested, complaints = [], []

    def keep_home(route):
        requested.append(route.request.url)
        route.continue_() if route.request.url.startswith(api.url) else route.abort()

    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=chromium()).new_page()
        page.route("**/*", keep_home)
        # What the page's own policy blocks shows only here.
        page.on("console", lambda said: said.type == "error" and complaints.append(said.text))
        page.on("pageerror", complaints.append)
        page.goto(f"{api.url}/v1/docs")
        with_the_webhook = len(ENDPOINTS) + 1
        expect(page.locator(".opblock")).to_have_count(with_the_webhook, timeout=60_000)

        page.locator("#operations-Playing-play .opblock-summary-control").click()
        expect(page.locator("#operations-Playing-play")).to_contain_text(
            "legalMoves", timeout=60_000
        )
        games = page.locator("#operations-Games-listGames")
        games.locator(".opblock-summary-control").click()
        games.get_by_role("button", name="Try it out").click()
        games.get_by_role("button", name="Execute").click()
        expect(games.locator(".live-responses-table")).to_contain_text("glamour", timeout=60_000)

    assert f"{api.url}/v1/games" in requested
    assert [url for url in requested if not url.startswith(api.url)] == []
    assert complaints == []
