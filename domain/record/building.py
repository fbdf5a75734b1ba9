"""From a stored log to its record."""

from collections.abc import Callable, Iterable, Sequence
from datetime import datetime

import msgspec
from fairtable_proofs.values import NEWEST_FORMAT, canonical_json

from domain.editions.content import decode_edition
from domain.game.audience import Viewer
from domain.game.catalogue import Catalogue
from domain.game.chance import Seed
from domain.match.aggregate import DamagedLog, Match, blank_outline, replay
from domain.match.chain import Link
from domain.match.effects import MatchAbandoned, MatchFinished
from domain.match.entry import read_outline_entry
from domain.match.outline import Outline
from domain.match.visible import see_entry, see_table
from domain.record.annexes import Dispute, LateMove, Look, Restore, Ruling
from domain.record.document import JsonObject, Record, RecordEntry, RecordView, SeenBody
from domain.values.personal_text import PersonalText, replace_texts
from domain.values.signing import PublicKey, SigningKey


def build_record(
    links: Sequence[Link],
    seed: Seed | None,
    catalogue: Catalogue,
    edition_content: Callable[[str], bytes | None],
    *,
    viewer: Viewer,
    at: datetime,
    signing_key: SigningKey,
    keys: Iterable[PublicKey] = (),
    disputes: Iterable[Dispute] = (),
    voiding: Ruling | None = None,
    looks: Iterable[Look] = (),
    late_moves: Iterable[LateMove] = (),
    restores: Iterable[Restore] = (),
    damaged: Iterable[str] = (),
) -> Record:
    """The seed and the secrets go in only if the log itself shows that the match is over.

    Until then the record holds what `viewer` may see. Take `at` before reading the log. A match
    that is over is exported as stored, damaged or not, so that anyone can find the damage;
    `DamagedLog` means that too little of it can be read. Words in `disputes` are left out.
    """
    if not links:
        raise DamagedLog(1, "is missing")
    blank = blank_outline(links[0])
    edition = edition_content(blank.opened.edition_hash)
    if edition is None:
        raise DamagedLog(1, "names an edition that is missing")
    outline, view = ended(blank, links[-1]), None
    if outline.is_over:
        entries = [_entry(link, body=_object(link.body, link.version)) for link in links]
    else:
        game = catalogue.at_version(blank.opened.game_id, blank.opened.rules_version)
        match = Match.of(game, decode_edition(game, edition), blank)
        outline, entries, view = _as_seen(match, links, viewer)
    record = Record(
        format=NEWEST_FORMAT,
        exported_at=at,
        match_id=blank.id,
        game_id=blank.opened.game_id,
        rules_version=blank.opened.rules_version,
        status=outline.status,
        version=links[-1].version,
        seed_commitment=blank.opened.seed_commitment,
        seed=seed.reveal() if seed and view is None else None,
        standings=outline.standings,
        disputes=replace_texts(tuple(disputes), lambda text: PersonalText(text.digest)),
        voiding=voiding or msgspec.UNSET,
        looks=tuple(looks),
        late_moves=tuple(late_moves) or msgspec.UNSET,
        damaged=tuple(damaged) or msgspec.UNSET,
        restores=tuple(restores),
        view=view,
        edition=_object(edition, 1),
        entries=tuple(entries),
        keys=tuple(dict.fromkeys((*keys, signing_key.public))),
        signature="",
    )
    return record.signed_by(signing_key)


def ended(blank: Outline, last: Link) -> Outline:
    """`blank` with the status and standings of the ending in `last`, if it holds one."""
    try:
        effects = read_outline_entry(last).body.effects
    except ValueError as error:
        raise DamagedLog(last.version, "can't be read") from error
    endings = (effect for effect in effects if isinstance(effect, MatchFinished | MatchAbandoned))
    return next(map(blank.after_effect, endings), blank)


def _as_seen(
    blank: Match, links: Sequence[Link], viewer: Viewer
) -> tuple[Outline, list[RecordEntry], RecordView]:
    entries, latest = [], blank
    for step in replay(blank, links):
        seen, latest = see_entry(step.entry, viewer), step.match
        body = SeenBody(seen.at, seen.by, seen.seat, seen.move, seen.text, seen.effects, seen.proof)
        entries.append(_entry(step.entry.link, seen=_object(canonical_json(body), seen.version)))
    table = see_table(latest, viewer)
    shown = None if table is None else _object(canonical_json(table), latest.version)
    return latest.outline, entries, RecordView(viewer.seat, viewer.sees_all, shown)


def _entry(
    link: Link, *, body: JsonObject | None = None, seen: JsonObject | None = None
) -> RecordEntry:
    return RecordEntry(link.version, link.previous, link.digest, link.hash, body, seen)


def _object(content: bytes | msgspec.Raw, version: int) -> JsonObject:
    try:
        return msgspec.json.decode(content, type=JsonObject)
    except (ValueError, RecursionError) as error:
        raise DamagedLog(version, "can't be read") from error
