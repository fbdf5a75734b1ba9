import asyncio
from itertools import count

import pytest

from service.limits import dear_answers
from service.limits.dear_answers import DearAnswers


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
    monkeypatch.setattr(dear_answers, "_KEPT_SECONDS", 0.05)

    async def ask():
        answers, work = DearAnswers(), numbered()
        together = await asyncio.gather(*(answers.shared("a", work) for _ in range(askers)))
        assert together == [1] * askers
        assert await answers.shared("a", work) == next_answer
        await asyncio.sleep(0.1)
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
        answers = DearAnswers()
        await asyncio.gather(*(answers.shared(key, work) for key in range(20)))

    asyncio.run(ask())
    assert (len(most), max(most)) == (20, dear_answers._AT_ONCE)


def test_a_failure_is_not_kept_and_one_who_leaves_spoils_nothing():
    async def fail():
        raise ValueError

    async def ask():
        answers, work = DearAnswers(), numbered()
        await asyncio.gather(
            *(answers.shared("a", fail) for _ in range(20)), return_exceptions=True
        )
        leaver, stayer = (asyncio.create_task(answers.shared("a", work)) for _ in range(2))
        await asyncio.sleep(0)
        leaver.cancel()
        assert await stayer == 1

    asyncio.run(ask())
