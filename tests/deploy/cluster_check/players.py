"""Plays signed matches with whichever release of the Python library is on the path.

Usage: players.py URL JOURNAL. Each acknowledged move is a line of JSON in the journal. When its
input closes, it ends its matches and exits. Any error, or alarm of the library's, ends it at once.
"""

import asyncio
import json
import logging
import os
import random
import sys
import time
import traceback
from pathlib import Path

from fairtable_client import Alarm, ApiError, Client

THINKING_SECONDS = 0.5
# What a player hears of a match that a restore has taken back.
LOST = {"HISTORY_CHANGED", "NOT_FOUND", "WRONG_STATUS"}


class Table:
    def __init__(self, journal, leaving, host, guest=None):
        self._journal, self._leaving, self._host, self._guest = journal, leaving, host, guest

    async def run(self):
        while not self._leaving.done():
            try:
                await self._one_match()
            except* (Alarm, ApiError) as errors:
                causes = {getattr(each, "code", each.reason) for each in errors.exceptions}
                if not (causes <= LOST and self._journal.with_suffix(".restored").exists()):
                    raise

    async def _one_match(self):
        seats = [await self._host.create_match(game="friends-forever", seats=2)]
        try:
            if self._guest:
                seats.append(await self._guest.join_match(invite_code=seats[0].view["inviteCode"]))
            else:
                await seats[0].add_bot()
            async with asyncio.TaskGroup() as group:
                for seat in seats:
                    group.create_task(self._play(seat))
        finally:
            for seat in seats:
                await seat.close()

    async def _play(self, match):
        async for moves in match.turns():
            await asyncio.wait([self._leaving], timeout=THINKING_SECONDS)
            if self._leaving.done() and not self._guest:  # A bot would take minutes to finish.
                await match.resign()
                return
            asked = time.time()
            entry = await match.play(random.choice(moves))
            move = {"hash": entry["hash"], "asked": asked, "answered": time.time()}
            with self._journal.open("a") as journal:
                print(json.dumps(move | {"match": match.id, "bot": not self._guest}), file=journal)


async def main(url, journal):
    leaving = asyncio.create_task(asyncio.to_thread(sys.stdin.buffer.raw.read))
    ada, bea, cai = clients = [Client(url, retry_seconds=900) for _ in range(3)]
    for client, name in zip(clients, ("Ada", "Bea", "Cai"), strict=True):
        await client.sign_in_as_guest(name)
    tables = Table(journal, leaving, ada, bea), Table(journal, leaving, cai)
    await asyncio.gather(*(table.run() for table in tables))
    for client in clients:
        await client.close()


if __name__ == "__main__":
    logging.disable(logging.WARNING)  # The library logs each retry.
    # Not `asyncio.run`, which after an error would wait for the thread that reads the input.
    try:
        asyncio.new_event_loop().run_until_complete(main(sys.argv[1], Path(sys.argv[2])))
    except Exception:
        traceback.print_exc()
        os._exit(1)
