"""The seeks that are open."""

from collections.abc import Sequence

import msgspec

from domain.streams.player import PlayerErased
from domain.streams.seeks import SeekClosed, SeekOpened
from projections.index.changes import Change
from projections.index.sql import Execute, Row, among, upsert

TABLES: tuple[str, ...] = ("index_seeks",)

_read = msgspec.json.Decoder(SeekOpened).decode


def project(changes: Sequence[Change], execute: Execute) -> None:
    rows: list[Row] = []
    closed: list[str] = []
    erased: list[str] = []
    for change in changes:
        match change.event:
            case SeekOpened() as seek:
                rows.append((seek.stream, seek.player, msgspec.json.encode(seek).decode()))
            case SeekClosed(stream=stream):
                closed.append(stream)
            case PlayerErased() as erasure:
                erased.append(erasure.player_id)
    upsert(execute, "index_seeks", "stream", "player, opened", rows)
    among(execute, "DELETE FROM main.index_seeks WHERE stream IN", closed)
    among(execute, "DELETE FROM main.index_seeks WHERE player IN", erased)


def streams(execute: Execute) -> set[str]:
    return {stream for (stream,) in execute("SELECT stream FROM main.index_seeks")}


def opened(execute: Execute, streams: Sequence[str]) -> list[SeekOpened]:
    select = "SELECT opened FROM main.index_seeks WHERE stream IN"
    return [_read(text) for (text,) in among(execute, select, streams)]
