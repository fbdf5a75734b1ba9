"""Waits on the event loop for the results of a statement that libpq has been given."""

import asyncio

from psycopg import OperationalError
from psycopg.pq.abc import PGconn, PGresult


async def results_of(pgconn: PGconn, seconds: float | None) -> list[PGresult]:
    """Raises `OperationalError` if the connection fails, or after `seconds`."""
    loop, socket = asyncio.get_running_loop(), pgconn.socket
    results: list[PGresult] = []
    done: asyncio.Future[list[PGresult]] = loop.create_future()

    def fail(error: Exception) -> None:
        # libpq may have closed the socket, and another may get its number at any moment.
        stop_watching()
        if not done.done():
            done.set_exception(error)

    def stop_watching() -> None:
        nonlocal socket
        if socket >= 0:
            loop.remove_reader(socket)
            loop.remove_writer(socket)
            socket = -1

    def proceed() -> None:
        try:
            pgconn.consume_input()
            if pgconn.flush():
                loop.add_writer(socket, proceed)
                return
            loop.remove_writer(socket)
            while not pgconn.is_busy():
                if (result := pgconn.get_result()) is None:
                    stop_watching()
                    if not done.done():
                        done.set_result(results)
                    return
                results.append(result)
        except OperationalError as error:
            fail(error)

    loop.add_reader(socket, proceed)
    timer = loop.call_later(seconds or 0, lambda: fail(OperationalError("no answer in time")))
    try:
        if pgconn.flush():
            loop.add_writer(socket, proceed)
        return await done
    finally:
        timer.cancel()
        stop_watching()
