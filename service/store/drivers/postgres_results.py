"""Waits on the event loop for the results of a statement that libpq has been given."""

import asyncio

from psycopg import OperationalError
from psycopg.pq.abc import PGconn, PGresult


async def results_of(pgconn: PGconn, seconds: float) -> list[PGresult]:
    """Raises `OperationalError` if the connection fails, or after `seconds`."""
    loop, socket = asyncio.get_running_loop(), pgconn.socket
    results: list[PGresult] = []
    done: asyncio.Future[Exception | None] = loop.create_future()
    is_watching = True

    def end(error: Exception | None = None) -> None:
        """Lets go of the socket at once: libpq may have closed it, and its number is reused."""
        nonlocal is_watching
        if is_watching:
            is_watching = False
            loop.remove_reader(socket)
            loop.remove_writer(socket)
        if not done.done():
            done.set_result(error)

    def send_more() -> None:
        if pgconn.flush():
            loop.add_writer(socket, proceed)
        else:
            loop.remove_writer(socket)

    def read_all() -> bool:
        pgconn.consume_input()
        while not pgconn.is_busy():
            if (result := pgconn.get_result()) is None:
                return True
            results.append(result)
        return False

    def proceed() -> None:
        try:
            # uvloop reports a broken socket only once, and the first reading may get only the
            # server's last words.
            if read_all() or read_all():
                end()
            else:
                send_more()
        except OperationalError as error:
            end(error)

    loop.add_reader(socket, proceed)
    timer = loop.call_later(seconds, end, OperationalError("Postgres did not answer in time"))
    try:
        send_more()
        if failure := await done:
            raise failure
    finally:
        timer.cancel()
        end()
    return results
