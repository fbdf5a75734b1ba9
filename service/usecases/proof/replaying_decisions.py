"""Putting saved decisions back into a restored store. It is safe to repeat."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from operator import attrgetter

from msgspec.structs import replace

from domain.streams.player import (
    AccountLinked,
    AliasMade,
    Player,
    PlayerBanned,
    PlayerRegistered,
    PlayerRenamed,
    PlayerUnbanned,
    fold_player,
    player_of,
    player_stream,
)
from domain.streams.topics import decode_event
from domain.values.errors import Code, Refusal
from domain.values.events import Event
from service.players.registry import Players
from service.store.rows.decision_rows import DecisionRows, KeyRow
from service.store.rows.sign_in_keys import KeyKind, fingerprint_of_digest
from service.store.rows.text_rows import TextRow
from service.store.streams import Streams
from service.usecases.players.erasing import Erasing
from service.usecases.proof.saving_decisions import Decisions, digests_in


@dataclass(frozen=True)
class ReplayingDecisions:
    streams: Streams
    players: Players
    rows: DecisionRows
    erasing: Erasing

    async def replay(self, decisions: Decisions) -> int:
        """Returns the number of players whose streams had lost events."""
        streams: dict[str, list[Event]] = {}
        aliases: dict[str, list[AliasMade]] = {}
        keys: dict[str, list[KeyRow]] = {}
        for event in _events_in(decisions):
            if not isinstance(event, AliasMade):
                streams.setdefault(player_of(event), []).append(event)
            elif not await self.streams.logged(event.stream):
                aliases.setdefault(event.player_id, []).append(event)
        for key in decisions.keys:
            keys.setdefault(key.player_id, []).append(key)
        texts = {row.digest: row for row in decisions.texts}

        changed, erased = 0, set()
        for player_id, saved in streams.items():
            changed += await self._put_events(player_id, saved, aliases.get(player_id, ()), texts)
            player = await self.players.logged(player_id)
            if player and player.erased_at:
                erased.add(player_id)
                await self.erasing.remove_words(player_id)
            elif player:
                for key in _in_force(player, keys.get(player_id, ())):
                    await self.rows.put_key(key)
        for block in sorted(decisions.blocks, key=attrgetter("number")):
            await self.rows.put_block(block, is_erased=block.blocked in erased)
        return changed

    async def _put_events(
        self,
        player_id: str,
        saved: Sequence[Event],
        aliases: Iterable[AliasMade],
        texts: dict[str, TextRow],
    ) -> bool:
        lost: list[Event] = []

        async def decide(events: list[Event]) -> list[Event]:
            lost[:] = _lost(player_id, events, saved, aliases)
            for digest in (digest for event in lost for digest in digests_in(event)):
                if digest in texts:
                    await self.rows.put_text(texts[digest])
            return lost

        await self.streams.change(player_stream(player_id), decide)
        return bool(lost)


def _events_in(decisions: Decisions) -> list[Event]:
    try:
        events = [decode_event(bytes(state)) for state in decisions.events]
        if not all(event.stream.startswith(player_stream("")) for event in events):
            raise ValueError("an event is no player's")
    except ValueError as error:
        raise Refusal(Code.BAD_INPUT, f"The file of decisions can't be read: {error}.") from None
    return events


def _lost(
    player_id: str, logged: Sequence[Event], saved: Sequence[Event], aliases: Iterable[AliasMade]
) -> Iterator[Event]:
    """The saved events that the stream lacks, numbered to follow it, with their times unchanged."""
    present, player = {*map(_content, logged)}, fold_player(player_id, logged)
    if player and player.erased_at:
        return
    version = len(logged)
    for event in saved:
        if _content(event) in present or (player and _is_overtaken(event, player)):
            continue
        if isinstance(event, AccountLinked):
            alias = next((one for one in aliases if one.at == event.at), None)
            if alias is None:  # That user has become another player since the restore.
                continue
            yield replace(alias, link_version=version + 1)
        version += 1
        yield replace(event, version=version)


def _content(event: Event) -> Event:
    return replace(event, version=0, format=0)


def _is_overtaken(event: Event, player: Player) -> bool:
    """Whether the service ran on after the restore, and a newer decision must stand.

    A saved secret always wins, since the newer one may be the work of whoever held a leaked code.
    """
    match event:
        case PlayerRegistered():
            return True
        case PlayerBanned(at=at) | PlayerUnbanned(at=at):
            return player.last_ban is not None and player.last_ban.at > at
        case PlayerRenamed(at=at):
            return player.keeps_name and player.named_at is not None and player.named_at > at
    return False


def _in_force(player: Player, keys: Iterable[KeyRow]) -> Iterator[KeyRow]:
    """Leaves out secrets and rescue codes that the log has replaced, as an old file holds."""
    for key in keys:
        logged = player.rescue if key.kind is KeyKind.RESCUE_CODE else player.secret
        if logged and key.kind is not KeyKind.EXTERNAL_ID:
            if logged.fingerprint == fingerprint_of_digest(key.digest):
                yield key
        elif key.kind in (KeyKind.EXTERNAL_ID, KeyKind.RECOVERY_SECRET):
            yield key
