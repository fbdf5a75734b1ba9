"""Plans must answer exactly as stock Strawberry does."""

import asyncio
import json
from collections import Counter
from contextlib import ExitStack
from random import Random

import pytest
from graphql import (
    get_introspection_query,
    get_named_type,
    is_abstract_type,
    is_leaf_type,
    is_required_argument,
)

from domain.game.catalogue import installed_games
from domain.match.outline import MatchStatus
from service.api.declaring import Context
from service.api.graphql import execution
from service.api.graphql.documents import Documents, Request
from service.api.graphql.errors import RequestFailed, formatted
from service.api.operations import OPERATIONS
from service.api.plans import Plan
from service.api.schema import build_schema, strawberry_schema
from service.limits import pacing
from service.matches import renderings
from service.players.auth.authenticator import Authenticator
from service.players.known import KnownPlayers
from service.settings import Settings
from service.settings.limits import Limits
from service.views.entries import EffectView
from service.views.matches import ALIKE_FOR_ONLOOKERS, MatchView
from tests.harness import Deployment, Party
from tests.harness.everything import UNVERSIONED, everything

STOCK = strawberry_schema(installed_games())
SCHEMA = build_schema(installed_games())
OF_THE_PRESENT = {
    field.name for field in OPERATIONS if field.owner == "Match" and field.name != "seed"
}


@pytest.fixture(scope="module", params=[game.id for game in installed_games().games])
def table(request, tmp_path_factory):
    with Deployment(tmp_path_factory.mktemp("planning")) as deployment:
        server = deployment.serve(worker=False)
        server.deployment = deployment
        yield Party(server, request.param, 3).finish()


@pytest.fixture(autouse=True)
def _no_pauses(monkeypatch):
    """Of several errors that null one object, a pause may change which is reported."""
    monkeypatch.setattr(pacing, "_SLICE_SECONDS", 3600)


class Both:
    """Runs one prepared operation through our executor and through Strawberry's own."""

    def __init__(self, table, query):
        self.server, self.query = table.host.server, query
        app = self.server.app
        caller = self.server.call(app[Authenticator].identify(table.host.headers["Authorization"]))
        self.context = Context(app, caller)
        self.operation = Documents(SCHEMA, app[Settings].limits).prepare(query, None)

    def answer(self, **variables):
        ours = self.server.call(execution.answer(self.operation, variables, self.context))
        stock = self.server.call(STOCK.execute(self.query, variables, self.context))
        return same(ours, stock)

    def stream(self, **variables):
        async def collect():
            views, renderer = await execution.subscribe(self.operation, variables, self.context)
            ours = [await renderer.render(view) async for view in views]
            stock = await STOCK.subscribe(self.query, variables, self.context)
            return ours, [result async for result in stock]

        return [same(*pair) for pair in zip(*self.server.call(collect()), strict=True)]


def same(ours, stock):
    """Compared as text, so the order of keys counts too."""
    expected = {"data": stock.data}
    if stock.errors:
        expected["errors"] = [formatted(error) for error in stock.errors]
    assert json.dumps(json.loads(ours)) == json.dumps(expected)
    return expected


def random_selection(kind, rng, depth=0):
    """With aliases, repeated fields, fragments and directives."""
    parts = ["__typename"] * rng.randrange(1, 3)
    for name, field in rng.choices(list(kind.fields.items()), k=4):
        inner = get_named_type(field.type)
        if name in UNVERSIONED or any(map(is_required_argument, field.args.values())):
            continue
        if not is_leaf_type(inner) and depth > 3:
            continue
        alias = rng.choice(["", "", f"other{name}: "])
        below = "" if is_leaf_type(inner) else f"{{ {random_selection(inner, rng, depth + 1)} }}"
        parts.append(f"{alias}{name} {rng.choice(['', '', '', '@include(if: $flag)'])} {below}")
    if is_abstract_type(kind):
        for one in rng.choices(SCHEMA.get_possible_types(kind), k=4):
            parts.append(f"... on {one.name} {{ {random_selection(one, rng, depth + 1)} }}")
    rng.shuffle(parts)
    return " ".join(parts)


def match_query(selection, variables=""):
    arguments = "id: $id, version: $version"
    return f"query($id: ID!, $version: Int{variables}) {{ match({arguments}) {{ {selection} }} }}"


def updates(selection):
    root = "u: matchUpdates(matchId: $id, afterVersion: 0)"
    return f"subscription($id: ID!) {{ {root} {{ {selection} }} }}"


def test_a_query_for_everything(table):
    both = Both(table, match_query(everything("Match")))
    for version in (1, 4, 12, None):
        assert "errors" not in both.answer(id=table.id, version=version)


def test_random_selections(table):
    for seed in range(30):
        selection = random_selection(SCHEMA.get_type("Match"), Random(seed))
        if seed % 2:
            selection = selection.replace("@include(if: $flag)", "")
        declared = ", $flag: Boolean!" if "$flag" in selection else ""
        both = Both(table, match_query(selection, declared))
        for flag in (True, False):
            assert "errors" not in both.answer(id=table.id, version=9, flag=flag)


@pytest.mark.parametrize("leaving_out", [(), ("name", "text", "seed")], ids=["mixed", "plain"])
def test_a_subscription_for_everything(table, leaving_out):
    dear = {"edition", "entries", "disputes", "refereeLooks", "voided", "rematch", "report"}
    selection = everything("MatchUpdate", {*UNVERSIONED, *dear, *leaving_out})
    assert len(Both(table, updates(selection)).stream(id=table.id)) == len(table.updates)


def test_an_alias_is_only_a_key(table):
    aliases = ["source", "value", "key_0", "with_1", "lambda", "_exit"]
    both = Both(table, match_query(" ".join(f"{alias}: version" for alias in aliases)))
    assert both.answer(id=table.id, version=2)["data"]["match"] == dict.fromkeys(aliases, 2)


def test_introspection(table):
    assert Both(table, get_introspection_query()).answer()["data"]["__schema"]["types"]


def fail(_):
    raise RuntimeError("broken")


@pytest.mark.parametrize(
    ("view", "attribute", "getter"),
    [
        (MatchView, "invite_code", fail),
        (MatchView, "waiting_for", lambda _: None),
        (MatchView, "waiting_for", lambda _: [1, None]),
        (MatchView, "waiting_for", lambda _: [2**31]),
        (MatchView, "waiting_for", lambda _: "12"),
        (MatchView, "game", lambda _: None),
        (MatchView, "game", fail),
        (MatchView, "waiting_for", lambda view: map(fail, [view])),
        (MatchView, "version", lambda _: 2**31),
        (MatchView, "version", lambda _: None),
        (MatchView, "version", lambda _: [1]),
        (EffectView, "text", fail),
    ],
)
def test_errors_in_plain_fields(table, monkeypatch, view, attribute, getter):
    monkeypatch.setattr(view, attribute, property(getter))
    match, effects = "version inviteCode waitingFor game { __typename }", "effects { text }"
    query = match_query(f"{match} entries(first: 2) {{ nodes {{ {effects} }} }}")
    assert Both(table, query).answer(id=table.id)["errors"]
    stream = Both(table, updates(f"entry {{ {effects} }} match {{ {match} }}")).stream(id=table.id)
    assert all(result["errors"] for result in stream)


@pytest.mark.parametrize(
    ("attribute", "value"),
    [("hash", 7), ("hash", MatchStatus.PLAYING), ("version", True), ("version", 3.0), ("rated", 1)],
)
def test_a_value_of_another_type_is_coerced(table, monkeypatch, attribute, value):
    both = Both(table, match_query("hash version rated"))
    both.answer(id=table.id, version=1)
    monkeypatch.setattr(MatchView, attribute, value)
    assert "errors" not in both.answer(id=table.id, version=1)


def test_spectators_with_one_selection_share_one_rendering(embedded, monkeypatch):
    monkeypatch.setattr(KnownPlayers, "_is_trusted", True)
    monkeypatch.setattr(renderings, "_KEPT_SECONDS", 3600)
    server = embedded.serve(worker=False)
    table = Party(server, visibility="PUBLIC")
    selections = ["entry { version }"] * 6 + ["match { version }"] * 3
    rendered, render = [], execution._event
    monkeypatch.setattr(execution, "_event", lambda *a: rendered.append(a) or render(*a))
    with ExitStack() as sockets:
        streams = [
            sockets.enter_context(server.guest().follow(table.id, selection, afterVersion=1))
            for selection in selections
        ]
        assert all(next(stream) for stream in streams)
        rendered.clear()
        table.play()
        seen = [next(stream) for stream in streams]
    assert seen == [{"entry": {"version": 3}}] * 6 + [{"match": {"version": 3}}] * 3
    assert len(rendered) == 2


def test_those_who_first_send_a_document_at_the_same_time_get_one_operation(monkeypatch):
    prepared, prepare = [], Documents.prepare
    monkeypatch.setattr(Documents, "prepare", lambda *a: prepared.append(a) or prepare(*a))
    documents, request = Documents(SCHEMA, Limits()), Request(updates("entry { version }"))

    async def learn_twice():
        return await asyncio.gather(documents.learn(request), documents.learn(request))

    first, second = asyncio.run(learn_twice())
    assert first is second
    assert len(prepared) == 1


@pytest.mark.parametrize("leaving_out", [(), ("mySeat", "inviteCode")], ids=["own", "onlookers"])
@pytest.mark.parametrize("game", [game.id for game in installed_games().games])
def test_those_who_share_a_rendering_get_what_each_would_get_alone(embedded, game, leaving_out):
    """Updates from before a subscription began are rendered for that subscription alone."""
    server = embedded.serve(worker=False, words="everywhere")
    table = Party(server, game, 3, visibility="PUBLIC")
    selection = everything("MatchUpdate", {*UNVERSIONED, *OF_THE_PRESENT, *leaving_out})
    viewers = [*table.players, server.guest(), server.with_role("referee")]
    with ExitStack() as sockets:
        streams = [
            sockets.enter_context(v.follow(table.id, selection, afterVersion=2)) for v in viewers
        ]
        together = [[next(stream)] for stream in streams]
        while table.latest["waitingFor"]:
            table.play()
            for seen, stream in zip(together, streams, strict=True):
                seen.append(next(stream))
    for viewer, seen in zip(viewers, together, strict=True):
        with viewer.follow(table.id, selection, afterVersion=2) as alone:
            assert [*alone] == seen


def following(sockets, table, selection, viewers=None):
    """Each viewer's updates from now on."""
    before = table.latest["version"] - 1
    streams = [
        sockets.enter_context(viewer.follow(table.id, selection, afterVersion=before))
        for viewer in viewers or table.players
    ]
    assert all(next(stream) for stream in streams)
    return streams


def test_what_is_alike_for_all_or_has_not_changed_is_rendered_once(embedded, monkeypatch):
    monkeypatch.setattr(KnownPlayers, "_is_trusted", True)
    monkeypatch.setattr(renderings, "_KEPT_SECONDS", 3600)
    table = Party(embedded.serve(worker=False), seats=4)
    filled, fill = Counter(), Plan.fill
    monkeypatch.setattr(Plan, "fill", lambda *a: filled.update([type(a[1])]) or fill(*a))
    settled = "mySeat seed game { name } edition { name } seats { player { name } }"
    with ExitStack() as sockets:
        streams = following(sockets, table, f"entry {{ text }} match {PLAIN} match {{ {settled} }}")
        table.play()
        assert all(next(stream) for stream in streams)
        move = table.choose(mover := table.mover)
        filled.clear()
        mover.ask("mutation($input: PlayInput!) { play(input: $input) { __typename } }", input=move)
        seen = [next(stream)["match"] for stream in streams]
    assert [match["mySeat"] for match in seen] == [0, 1, 2, 3]
    assert sum(bool(match["legalMoves"]) for match in seen) == 1
    counts = {kind.__name__: count for kind, count in filled.items()}
    del counts["MoveView"], counts["NoneType"]  # The legal moves, and the root of the mutation.
    assert counts == {"UpdateView": 5, "EntryView": 1, "MatchView": 1 + 4, "FriendsForeverTable": 1}


def test_seats_with_no_move_to_choose_share_one_rendering(embedded, monkeypatch):
    monkeypatch.setattr(renderings, "_KEPT_SECONDS", 3600)
    table = Party(embedded.serve(worker=False), seats=4)
    rendered, render = [], execution._event
    monkeypatch.setattr(execution, "_event", lambda *a: rendered.append(a) or render(*a))
    with ExitStack() as sockets:
        streams = following(sockets, table, f"match {PLAIN}")
        rendered.clear()
        table.play()
        choosing = [bool(next(stream)["match"]["legalMoves"]) for stream in streams]
    assert choosing == [player is table.mover for player in table.players]
    assert len(rendered) == 2


def test_the_fields_that_are_alike_for_all_exist():
    assert SCHEMA.type_map["Match"].fields.keys() >= ALIKE_FOR_ONLOOKERS


def test_a_kept_seat_never_shows_a_name_that_was_changed_or_erased(embedded):
    table = Party(server := embedded.serve(worker=False), seats=3, visibility="PUBLIC")

    def names():
        table.play()
        return [seat["player"]["name"] for seat in next(stream)["match"]["seats"]]

    with ExitStack() as sockets:
        selection = "match { version seats { player { name } } }"
        (stream,) = following(sockets, table, selection, [server.guest()])
        assert names() == names() == ["Player 0", "Player 1", "Player 2"]
        table.host.ask('mutation { renameMe(name: "Mia") { id } }')
        assert names() == ["Mia", "Player 1", "Player 2"]
        leaver = next(player for player in table.players if player is not table.mover)
        leaver.ask("mutation { deleteMe { __typename } }")
        table.play()
        matches = (update["match"] for update in stream)
        last = next(match for match in matches if match["version"] == table.latest["version"])
    assert last["seats"][table.players.index(leaver)]["player"]["name"] is None


def test_viewers_of_one_update_learn_an_invitees_name_only_if_each_may(embedded):
    table = Party(server := embedded.serve(), seats=4, present=2, visibility="PUBLIC")
    invitee, viewers = server.guest("Mia"), [server.with_role("referee"), *table.players]
    with ExitStack() as sockets:
        streams = following(sockets, table, "match { seats { invitee { name } } }", viewers)

        def names():
            seen = [next(stream)["match"]["seats"] for stream in streams]
            return [seat["invitee"]["name"] for seats in seen for seat in seats if seat["invitee"]]

        given = {"matchId": table.id, "playerId": invitee.id}
        table.host.command("invitePlayer", input_type="InvitePlayerInput", **given)
        assert names() == ["Mia", None, None]
        table.players[1].command("addEntropy", matchId=table.id, entropy="stirred")
        assert names() == ["Mia", None, None]


def test_a_field_that_is_worked_out_for_the_caller_is_never_shared():
    def is_personal(selection):
        return Documents(SCHEMA, Limits()).prepare(updates(selection), None).is_personal

    assert not is_personal("entry { text } match { seed mySeat seats { player { name } } }")
    assert is_personal("match { ... on Match { mine: disputes { id } } }")


PLAIN = "{ version status legalMoves { notation } table { summary } }"
USUAL_REQUESTS = {
    "variables": f"query($id: ID!, $v: Int) {{ match(id: $id, version: $v) {PLAIN} }}",
    "an alias, twice": f"""query($id: ID!) {{ m: match(id: $id) {PLAIN} ...F }}
        fragment F on Query {{ m: match(id: $id) {{ hash }} }}""",
    "a result that may be null": "query($id: ID!) { dispute(id: $id) { version } }",
    "a skipped field's variable": f"""query($id: ID!, $v: Int) {{
        match(id: $id) {PLAIN} m: match(id: $id, version: $v) @skip(if: true) {PLAIN} }}""",
    "an input made of variables": """mutation($id: ID!, $v: Int) {
        play(input: {matchId: $id, move: "x", seenVersion: $v}) { entry { version } } }""",
    "a default": f"query($id: ID!, $v: Int = 2) {{ match(id: $id, version: $v) {PLAIN} }}",
    "two fields": f"query($id: ID!) {{ __typename match(id: $id) {PLAIN} }}",
}


@pytest.mark.parametrize("query", USUAL_REQUESTS.values(), ids=USUAL_REQUESTS)
def test_sound_and_unsound_variables(table, query):
    both = Both(table, query)
    both.answer(id=table.id)
    for version in (3, 3.0, None, -1, 10**6):
        both.answer(id=table.id, v=version, unknown=1)
    for match_id in ("0" * 32, 7, "\0"):
        both.answer(id=match_id)
    unfit = [{}, {"id": None}, {"id": [table.id]}, {"id": 1.5}]
    unfit += [{"id": table.id, "v": v} for v in ("3", 2**31, 1.5, True) if "$v" in query]
    for variables in unfit:
        with pytest.raises(RequestFailed) as failed:
            both.server.call(execution.answer(both.operation, variables, both.context))
        stock = both.server.call(STOCK.execute(query, variables, both.context))
        assert [*failed.value.errors] == [formatted(error) for error in stock.errors]


def test_a_command_whose_result_fails_has_run_only_once(table, monkeypatch):
    monkeypatch.setattr(MatchView, "waiting_for", property(fail))
    query = "mutation($i: CreateMatchInput!) { createMatch(input: $i) { match { waitingFor } } }"
    both, deployment = Both(table, query), table.host.server.deployment
    entries = "SELECT count(*) FROM stored_events WHERE topic = 'match.entry'"
    ((before,),) = deployment.sql(entries)
    assert both.answer(i={"game": "glamour", "seats": 2})["errors"]
    assert deployment.sql(entries) == [(before + 2,)]  # Ours, and stock Strawberry's.


def test_arguments_reach_a_mutation_as_they_do_through_strawberry(table):
    """The second run repeats the first one's `commandId`, so any other input would be refused."""
    query = """mutation($input: CreateMatchInput!) {
        createMatch(input: $input) { match { matchId visibility awaitEntropy clockSeconds } } }"""
    options = [{}, {"clockSeconds": None}, {"visibility": "PUBLIC", "clockSeconds": 600}]
    for number, given in enumerate(options):
        made = {"game": "glamour", "seats": 2, "commandId": number, **given}
        assert "errors" not in Both(table, query).answer(input=made)
    assert Both(table, query).answer(input={"game": "chess", "seats": 2})["errors"]
