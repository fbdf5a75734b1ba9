from uuid import uuid4

import pytest

from service.matches.writer import Writer
from tests.harness import Client, Party, refused


@pytest.fixture(scope="module")
def scene(server):
    class Scene:
        playing = Party(server)
        waiting = Party(server, seats=3, present=2, character="belle")
        finished = Party(server).finish()
        wishes = Party(server, "wishes", 3)
        stranger = server.guest()
        idle = playing.players[1 - playing.latest["waitingFor"][0]]

    return Scene


def play(player, table, move="spin", **more):
    return player.command("play", matchId=table.id, move=move, **more)


def create(scene, **given):
    return scene.stranger.command("createMatch", **{"game": "friends-forever", "seats": 2} | given)


def join(scene, **given):
    return scene.stranger.command("joinMatch", **given)


def with_token(scene, token):
    return Client(scene.stranger.server, token).match(scene.playing.id)


# The code, what the message must tell her, and the mistake.
MISTAKES = {
    "an unknown move": (
        "ILLEGAL_MOVE",
        "`spin`",
        lambda s: play(s.playing.mover, s.playing, "fly"),
    ),
    "out of turn": ("NOT_YOUR_TURN", "Wait", lambda s: play(s.idle, s.playing)),
    "an old version": (
        "STALE_VERSION",
        "Fetch",
        lambda s: play(s.playing.mover, s.playing, seenVersion=1),
    ),
    "a future version": (
        "STALE_VERSION",
        "Fetch",
        lambda s: play(s.playing.mover, s.playing, seenVersion=9),
    ),
    "needless words": (
        "BAD_INPUT",
        "Leave `text` out",
        lambda s: play(s.playing.mover, s.playing, text="Hi"),
    ),
    "missing words": (
        "BAD_INPUT",
        "`text`",
        lambda s: play(s.wishes.host, s.wishes, "write", text=" "),
    ),
    "words with a wrong move": (
        "ILLEGAL_MOVE",
        "`ready`",
        lambda s: play(s.wishes.host, s.wishes, "share", text="Hi"),
    ),
    "no seat": ("FORBIDDEN", "Join", lambda s: play(s.stranger, s.playing)),
    "too early": ("WRONG_STATUS", "not started", lambda s: play(s.waiting.host, s.waiting)),
    "too late": ("WRONG_STATUS", "finished", lambda s: play(s.finished.host, s.finished)),
    "no token": ("UNAUTHENTICATED", "createGuest", lambda s: with_token(s, None)),
    "a garbled token": ("UNAUTHENTICATED", "Sign in", lambda s: with_token(s, "abc")),
    "a changed token": (
        "UNAUTHENTICATED",
        "Sign in",
        lambda s: with_token(s, s.idle.token[:-9] + "AAAAAAAAA"),
    ),
    "an unknown id": ("NOT_FOUND", "Check the id", lambda s: s.stranger.match(str(uuid4()))),
    "no id at all": ("NOT_FOUND", "Check the id", lambda s: s.stranger.match("'; DROP TABLE x")),
    "a move in no match": (
        "NOT_FOUND",
        "Check the id",
        lambda s: s.idle.command("play", matchId=str(uuid4()), move="spin"),
    ),
    "a private match": ("FORBIDDEN", "invite code", lambda s: s.stranger.match(s.playing.id)),
    "an unknown game": ("BAD_INPUT", "glamour", lambda s: create(s, game="chess")),
    "too many seats": ("BAD_INPUT", "2 to 4", lambda s: create(s, seats=5)),
    "seats as words": ("BAD_INPUT", "Int", lambda s: create(s, seats="two")),
    "an unknown edition": ("BAD_INPUT", "standard", lambda s: create(s, edition="deluxe")),
    "an unknown character": ("BAD_INPUT", "belle", lambda s: create(s, character="elsa")),
    "a taken character": (
        "BAD_INPUT",
        "ariel",
        lambda s: join(s, inviteCode=s.waiting.code, character="belle"),
    ),
    "joining nothing": ("BAD_INPUT", "`inviteCode`", join),
    "a wrong code": ("NOT_FOUND", "host", lambda s: join(s, inviteCode="BBBB-CCCC-DDDD")),
    "joining uninvited": ("FORBIDDEN", "invite code", lambda s: join(s, matchId=s.waiting.id)),
    "a full match": ("MATCH_FULL", "another", lambda s: join(s, inviteCode=s.playing.code)),
    "joining twice": (
        "BAD_INPUT",
        "already",
        lambda s: s.waiting.host.command("joinMatch", inviteCode=s.waiting.code),
    ),
    "late entropy": (
        "WRONG_STATUS",
        "before the start",
        lambda s: s.idle.command("addEntropy", matchId=s.playing.id, entropy="x"),
    ),
    "a blank name": ("BAD_INPUT", "Give a name", lambda s: s.stranger.server.guest("  ")),
    "an unknown field": ("BAD_INPUT", "Did you mean", lambda s: s.stranger.ask("{ gmes { id } }")),
    "a broken query": ("BAD_INPUT", "Syntax", lambda s: s.stranger.ask("{ games {")),
}


@pytest.mark.parametrize("mistake", MISTAKES)
def test_a_mistake_gets_its_code_and_advice_and_stores_nothing(server, scene, mistake):
    code, advice, make = MISTAKES[mistake]
    rows = server.deployment.stored_rows()
    with refused(code) as error:
        make(scene)
    assert advice in error.value.message
    assert (error.value.rule is not None) == (code in ("ILLEGAL_MOVE", "NOT_YOUR_TURN"))
    assert server.deployment.stored_rows() == rows


def test_a_refused_move_cites_its_rule(scene):
    with refused("NOT_YOUR_TURN") as error:
        play(scene.idle, scene.playing)
    assert error.value.rule == "FF-3"


def test_a_fault_of_ours_shows_no_trace_and_no_sql(scene, monkeypatch):
    async def fail(*_):
        raise RuntimeError("SELECT state FROM stored_events")

    monkeypatch.setattr(Writer, "submit", fail)
    query = 'mutation($id: ID!) { play(input: {matchId: $id, move: "spin"}) { entry { hash } } }'
    reply = scene.idle.post(query, id=scene.playing.id)
    assert reply.json()["errors"][0]["extensions"] == {"code": "INTERNAL", "reason": "INTERNAL"}
    assert not any(word in reply.text for word in ("SELECT", "RuntimeError", "Traceback", ".py"))
