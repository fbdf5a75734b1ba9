import asyncio
import json
from itertools import count

import pytest

from service.limits import dear_answers
from service.limits.dear_answers import DearAnswers
from service.limits.pacing import Turnstile
from service.matches.archive import Archive
from tests.harness import Party


def numbered():
    numbers = count(1)

    async def work():
        await asyncio.sleep(0)
        return next(numbers)

    return work


@pytest.mark.parametrize(("askers", "next_answer"), [(2, 2), (20, 1)])
def test_an_answer_is_shared_while_it_is_made_and_kept_only_for_a_crowd(
    monkeypatch, askers, next_answer
):
    async def ask():
        answers, work, loop = DearAnswers(Turnstile()), numbered(), asyncio.get_running_loop()
        monkeypatch.setattr(loop, "time", lambda: 0)
        together = await asyncio.gather(*(answers.shared("a", work) for _ in range(askers)))
        assert together == [1] * askers
        assert await answers.shared("a", work) == next_answer
        monkeypatch.setattr(loop, "time", lambda: 5)
        for _ in range(2):
            await asyncio.sleep(0)
        assert await answers.shared("a", work) == next_answer + 1

    asyncio.run(ask())


def test_only_a_few_answers_are_worked_out_at_once():
    running, most = set(), []

    async def work():
        running.add(task := asyncio.current_task())
        await asyncio.sleep(0)
        most.append(len(running))
        running.remove(task)

    async def ask():
        answers = DearAnswers(Turnstile())
        await asyncio.gather(*(answers.shared(key, work) for key in range(20)))

    asyncio.run(ask())
    assert (len(most), max(most)) == (20, dear_answers._AT_ONCE)


def test_a_crowd_passes_the_turnstile_in_order_and_lets_other_work_run_meanwhile():
    passed = []

    async def ask():
        turnstile = Turnstile()

        async def reader(number):
            await turnstile.wait()
            passed.append(number)

        crowd = asyncio.gather(*map(reader, range(200)))
        for _ in range(5):
            await asyncio.sleep(0)
        assert 0 < len(passed) < 100
        await crowd

    asyncio.run(ask())
    assert passed == [*range(200)]


def test_a_failure_is_not_kept_and_one_who_leaves_spoils_nothing():
    async def fail():
        raise ValueError

    async def ask():
        answers, work = DearAnswers(Turnstile()), numbered()
        await asyncio.gather(
            *(answers.shared("a", fail) for _ in range(20)), return_exceptions=True
        )
        leaver, stayer = (asyncio.create_task(answers.shared("a", work)) for _ in range(2))
        await asyncio.sleep(0)
        leaver.cancel()
        assert await stayer == 1

    asyncio.run(ask())


def test_a_crowd_shares_an_audit_and_a_record_but_no_seats_secrets(embedded, monkeypatch):
    monkeypatch.setattr(dear_answers, "_CROWD", 1)
    monkeypatch.setattr(dear_answers, "_KEPT_SECONDS", 3600)
    server = embedded.serve(worker=False)
    table = Party(server, "wishes", 3, visibility="PUBLIC").play(4)
    reads, evidence = [], Archive.evidence
    monkeypatch.setattr(Archive, "evidence", lambda *a: reads.append(a) or evidence(*a))

    def ask(viewer):
        return viewer.match(table.id, "record audit { ok entriesChecked }")

    watched = [ask(server.guest()) for _ in range(3)]
    assert watched == [watched[0]] * 3
    own = [json.loads(ask(player)["record"])["view"] for player in table.players]
    assert len({*map(json.dumps, [*own, json.loads(watched[0]["record"])["view"]])}) == 4
    assert len(reads) == 2
    ask(server.with_role("referee"))
    assert len(reads) == 4
    table.play()
    assert ask(server.guest())["audit"]["entriesChecked"] > watched[0]["audit"]["entriesChecked"]
