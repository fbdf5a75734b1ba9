"""A match as one object, which stays up to date through any break."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable, Coroutine
from contextlib import suppress
from datetime import UTC, datetime

from fairtable_proofs.values import Json

from fairtable_client.api import Api
from fairtable_client.errors import Alarm, ApiError, FairtableError, SecretError
from fairtable_client.keyring import Keyring
from fairtable_client.live.following import Following, LegalMove
from fairtable_client.live.seat import Seat
from fairtable_client.live.selection import Select, entry_fields
from fairtable_client.live.signing import Signing
from fairtable_client.live.witness import Witness
from fairtable_client.verifying import Verification

_PRESENCE = "subscription ($id: ID!) { presence(matchId: $id) }"


class LiveMatch:
    """A match that is being followed. It commits, reveals and signs for the player's seat."""

    def __init__(
        self,
        api: Api,
        player_id: str,
        keyring: Keyring,
        witness: Witness,
        view: Json,
        select: Select | None,
        verify: Callable[[], Awaitable[Verification]],
    ) -> None:
        self.id = witness.match_id
        self._api = api
        self._keyring = keyring
        self._witness = witness
        self._select = select
        self._verify = verify
        signing = Signing(player_id, witness, keyring)
        self._following = Following(view, witness, signing)
        self._seat = Seat(api, witness, signing, self._following)
        self._refusals = 0
        self._tasks: list[asyncio.Task[None]] = []

    @property
    def view(self) -> Json:
        """The latest `Match`. It never goes back."""
        return self._following.view

    @property
    def legal_moves(self) -> list[Json]:
        return list(self.view["legalMoves"])

    @property
    def optional_moves(self) -> list[Json]:
        """What the player may play although she isn't awaited."""
        return list(self.view["optionalMoves"])

    @property
    def is_over(self) -> bool:
        return self.view["status"] in ("FINISHED", "ABANDONED")

    async def entries(self) -> AsyncIterator[Json]:
        """Each entry from the first, once and in order. It ends with the match."""
        entries, given = self._following.entries, 0

        def has_more() -> bool:
            return given < len(entries)

        while has_more() or await self._following.wait(has_more):
            given += 1
            yield entries[given - 1]

    async def turns(self) -> AsyncIterator[list[Json]]:
        """The legal moves, whenever the player has a decision to make. It ends with the match.

        A decision comes again if a rival has changed its choices, or the move was refused.
        """
        following, offered = self._following, None

        def decision() -> object:
            if following.has_ended or not self.view["legalMoves"]:
                return None
            return following.waits.get(self.view["mySeat"]), self.view["legalMoves"], self._refusals

        def is_new_decision() -> bool:
            return decision() not in (None, offered)

        while await following.wait(is_new_decision):
            offered = decision()
            yield self.legal_moves

    async def presence(self) -> AsyncIterator[list[int]]:
        """The seats whose players are there, now and at each change. It ends with the match."""
        unread: list[list[int]] = []

        async def read() -> None:
            async for data in self._api.stream(_PRESENCE, {"id": self.id}):
                unread.append(data["presence"])
                self._following.announce()

        reader = asyncio.create_task(read())
        reader.add_done_callback(lambda _: self._following.announce())
        self._tasks.append(reader)
        try:
            while await self._following.wait(lambda: unread or reader.done()) and unread:
                yield unread.pop(0)
            if reader.done() and not reader.cancelled():
                reader.result()
        finally:
            reader.cancel()

    async def play(self, move: Json | str, *, text: str | None = None) -> Json:
        """Plays a legal or optional move, or a notation, which may be that of an open move.

        It gives the entry, and `view` then includes it.
        """
        seen = move.seen_version if isinstance(move, LegalMove) else self.view["version"]
        notation = move if isinstance(move, str) else move["notation"]
        note = {"seenVersion": seen, "sentAt": datetime.now(UTC).isoformat()}
        try:
            return await self._alarming(self._seat.play(notation, text, seen))
        except (ApiError, SecretError) as error:
            if isinstance(error, ApiError) and error.reason == "LATE_MOVE":
                await self._witness.shelf.under("late").set_default(str(seen), note)
            self._refusals += 1
            self._following.announce()
            raise

    async def late_moves(self) -> list[Json]:
        """When this device sent each move that was refused as `LATE_MOVE`, by its own clock."""
        kept = await self._witness.shelf.under("late").items()
        return sorted(kept.values(), key=lambda note: note["seenVersion"])

    async def until(self, test: Callable[[Json], object]) -> Json:
        """The first view from now on that passes the test."""
        if not await self._following.wait(lambda: test(self.view)):
            raise FairtableError("The match ended, or was closed, before a view passed the test.")
        return self.view

    async def finished(self) -> Json:
        """The last view, of a match that was finished or abandoned."""
        return await self.until(lambda _: self.is_over)

    async def add_bot(self, *, seat: int | None = None, level: str = "STRONG") -> Json:
        """For the host: seats a bot whose `level` is EASY, MEDIUM or STRONG."""
        return await self._command("addBot", {"seat": seat, "level": level})

    async def start_early(self) -> Json:
        """For the host: starts with those who are seated."""
        return await self._command("startMatch", {})

    async def invite(self, player_id: str, *, seat: int | None = None) -> Json:
        return await self._command("invitePlayer", {"playerId": player_id, "seat": seat})

    async def leave(self) -> Json:
        """Gives up the player's seat before the start, and stops following."""
        entry = await self._alarming(
            self._seat.send("leaveMatch", {}, fields=entry_fields(self._select))
        )
        await self.close()
        return entry

    async def resign(self) -> Json:
        """Resigns the match.

        The resignation is signed, unless an alarm was raised or this device lacks the player's
        secret.
        """
        return await self._alarming(self._seat.resign(entry_fields(self._select)))

    async def verify(self) -> Verification:
        """Checks the record against the receipts that this device kept."""
        return await self._verify()

    async def close(self) -> None:
        self._stop()
        await asyncio.gather(*self._tasks, return_exceptions=True)

    async def start(self) -> None:
        """For `Client`: catches up, and does what is due. An alarm waits for the next call."""
        if self._witness.alarm is not None:
            self._stop(self._witness.alarm)
            return
        self._run(self._follow())
        try:
            await self._following.wait(lambda: self._following.is_caught_up)
            await self._seat.do_duties()
            await self._seat.finish_last_move()
        except (Alarm, SecretError) as error:
            self._stop(error)
        except BaseException:
            self._stop()
            raise
        else:
            self._run(self._attend())

    async def _follow(self) -> None:
        await self._following.run(self._api, self._select)
        if self.is_over:
            await self._keyring.release(self.id)
        self._following.end()

    async def _attend(self) -> None:
        while await self._following.wait(lambda: self._seat.has_duties):
            if self._following.has_ended:
                return
            try:
                await self._seat.do_duties()
            except ApiError as error:
                if not error.is_passing:
                    raise
                await asyncio.sleep(error.retry_after or 1)

    def _run(self, work: Coroutine[None, None, None]) -> None:
        def report(task: asyncio.Task[None]) -> None:
            with suppress(asyncio.CancelledError):
                if failure := task.exception():
                    self._stop(failure)

        self._tasks.append(asyncio.create_task(work))
        self._tasks[-1].add_done_callback(report)

    def _stop(self, failure: BaseException | None = None) -> None:
        self._following.end(failure)
        for task in self._tasks:
            task.cancel()

    async def _command(self, name: str, given: Json) -> Json:
        return await self._seat.shown(await self._alarming(self._seat.send(name, given)))

    async def _alarming(self, work: Awaitable[Json]) -> Json:
        """Ends the match's streams if the block raises an alarm."""
        try:
            return await work
        except Alarm as alarm:
            self._stop(alarm)
            raise
