import asyncio
from concurrent.futures import ThreadPoolExecutor

from service.limits.shedding import CommandsInFlight
from service.store.log import Log
from tests.harness import Party, eventually, refused

PLAY = "mutation($input: PlayInput!) { play(input: $input) { entry { version } } }"


def test_a_full_server_refuses_commands_and_still_answers_queries(embedded, monkeypatch):
    server = embedded.serve(max_commands_in_flight=1)
    held_up, shed = Party(server), Party(server)
    move, append, go_on = shed.choose(shed.mover), server.app[Log].append, asyncio.Event()

    async def append_slowly(events):
        await go_on.wait()
        return await append(events)

    async def release():
        go_on.set()

    monkeypatch.setattr(server.app[Log], "append", append_slowly)
    with ThreadPoolExecutor() as threads:
        playing = threads.submit(held_up.play)
        eventually(lambda: server.app[CommandsInFlight].is_full)
        reply = shed.mover.post(PLAY, input=move)
        with refused("RATE_LIMITED"), shed.mover.subscribe(PLAY, input=move) as results:
            next(results)
        assert shed.mover.match(shed.id)["version"] == 2
        server.call(release())
        playing.result()
    assert (reply.status_code, reply.headers["Retry-After"]) == (429, "1")
    assert shed.mover.ask(PLAY, input=move) == {"play": {"entry": {"version": 3}}}
