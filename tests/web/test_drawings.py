"""A plug-in's own drawing, and the plain view that stands in for a broken one."""

import copy

import httpx
import pytest
from playwright.sync_api import expect

from domain.game.catalogue import Catalogue
from tests.harness import Party
from tests.web.plugin import catalogue_with_cups, example_game
from tests.web.tables import on_a_phone

TANDEM = example_game("tandem", "fairtable_tandem")


def drawn_from(folder, deployment):
    game = copy.copy(TANDEM)
    game.drawing_folder = folder
    return deployment.serve(wiring={"catalogue": catalogue_with_cups(game)})


def test_two_people_play_tandem_on_its_own_drawing(embedded, visit):
    server = drawn_from(TANDEM.drawing_folder, embedded)
    table = Party(server, "tandem", 4, firstSeat=0, options={"target": 1})
    mia, noor = (on_a_phone(visit, server, table, player) for player in table.players[:2])
    mia.sees("Fox and Owl are a team.", within=".story")
    mia.sees("First to 1 trick")
    expect(mia.page.locator(".tandem")).to_have_css("display", "grid")
    mia.check_access()
    for player in (mia, noor):
        player.page.locator(".tandem-hand .move").first.tap()
    expect(mia.page.locator(".tandem [role=img]")).to_have_count(2)
    table.updates.append({"match": table.host.match(table.id)})
    table.finish()
    for player in (mia, noor):
        player.sees("Partners win together.")
        player.sees("took this trick.")
        expect(player.page.locator(".tandem [role=img]")).to_have_count(4)

    mia.open(f"replay/{table.id}/{table.latest['version'] - 1}")
    expect(mia.page.locator(".replay .tandem [role=img]")).to_have_count(3)


CHAINING = """export default ({ h }) => ({
    controls({ moves, play }) {
        const named = (notation) => moves.find((move) => move.notation === notation);
        async function onclick() {
            await play(named("write"), "A pony");
            await play(named("ready"));
        }
        return moves.length > 0 && h("button", { onclick }, "Wish and go");
    },
})"""


def test_a_drawing_may_chain_two_moves_that_were_offered_together(embedded, visit, tmp_path):
    game = copy.copy(catalogue_with_cups().latest("wishes"))
    (folder := tmp_path / "drawing").mkdir()
    (folder / "index.js").write_text(CHAINING)
    game.drawing_folder = folder
    server = embedded.serve(wiring={"catalogue": Catalogue([game])})
    table = Party(server, "wishes", 3)
    mia = on_a_phone(visit, server, table, table.host)
    mia.press("Wish and go")
    mia.reaches(table.latest["version"] + 2)
    assert table.host.match(table.id)["waitingFor"] == [1, 2]


@pytest.mark.parametrize(
    "module",
    ["export default (", "export default ({ h }) => ({ board: () => h('no such tag') })"],
)
def test_a_broken_drawing_leaves_a_plain_view_with_labels_and_names(
    embedded, visit, tmp_path, module
):
    (folder := tmp_path / "drawing").mkdir()
    (folder / "index.js").write_text(module)
    server = drawn_from(folder, embedded)
    table = Party(server, "tandem", 4, firstSeat=0)
    mia = on_a_phone(visit, server, table, table.host)
    mia.excuse("The drawing of tandem failed")
    owners = mia.page.locator(".plain dl.row > div > dt")
    expect(owners).to_have_text(["Fox (you)", "Hare", "Owl", "Wren"])
    expect(mia.page.locator(".plain li").first.locator("dt")).to_have_text(["Suit", "Rank"])
    mia.press("Play the")
    mia.reaches(table.latest["version"] + 1)
    assert sum("The drawing of tandem failed" in line for line in mia.console) == 1


def test_only_the_page_files_in_a_drawings_folder_are_served(embedded, tmp_path):
    (folder := tmp_path / "drawing" / "art").mkdir(parents=True)
    for name in ("../index.js", "card.svg", "secrets.py"):
        (folder / name).write_text("")
    base = f"{drawn_from(folder.parent, embedded).url}/static/plug-ins/tandem"
    card = httpx.get(f"{base}/art/card.svg")
    assert card.headers["content-type"] == "image/svg+xml"
    assert "script-src 'self'" in card.headers["content-security-policy"]
    assert httpx.get(f"{base}/art/secrets.py").status_code == 404


@pytest.mark.parametrize("name", [".", "missing"])
def test_a_folder_without_a_drawing_does_not_stop_the_server(embedded, tmp_path, caplog, name):
    server = drawn_from(tmp_path / name, embedded)
    assert httpx.get(f"{server.url}/static/plug-ins/index.js").text == "export default [];\n"
    assert "tandem gets the plain view" in caplog.text
