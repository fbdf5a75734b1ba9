"""A forger's tools. They work on stored links and on records as plain JSON."""

import json
from random import Random

import msgspec
from fairtable_proofs.jws import RECORD_TYPE
from fairtable_proofs.values import ZEROS, canonical_json, sha256_hex
from msgspec.structs import replace

from domain.game.interface import random_move
from domain.game.vocabulary import TextUse
from domain.match import commands as cmd
from domain.match.chain import seal
from domain.match.deciding import advance
from domain.match.entry import Request
from domain.values.personal_text import PersonalText


def body_of(link):
    return json.loads(bytes(link.body))


def first_version(links, suits):
    """The first entry whose body `suits`."""
    return next(link.version for link in links if suits(body_of(link)))


def edited(links, version, edit):
    """`edit` changes one entry's body in place. No hash is touched."""
    body = body_of(links[version - 1])
    edit(body)
    changed = replace(links[version - 1], body=msgspec.Raw(canonical_json(body)))
    return [*links[: version - 1], changed, *links[version:]]


def resealed(links, seed):
    """Numbers the entries anew and recomputes every digest and hash, as an operator could."""
    chain, previous = [], ZEROS
    for version, link in enumerate(links, start=1):
        chain.append(seal(link.match_id, version, previous, body_of(link), seed))
        previous = chain[-1].hash
    return chain


def swapped(entries, version):
    """Entry `version` and the next change places."""
    before, (one, other), after = (
        entries[: version - 1],
        entries[version - 1 : version + 1],
        entries[version + 1 :],
    )
    return [*before, other, one, *after]


def has_a_roll(body):
    return any(draw["bound"] > 1 for draw in body["draws"])


def change_roll(body):
    draw = next(draw for draw in body["draws"] if draw["bound"] > 1)
    draw["value"] = (draw["value"] + 1) % draw["bound"]


def change_score(body):
    """For the last entry of a finished match."""
    body["effects"][-1]["standings"][-1]["score"] += 1


def played_on(match, seed, at, notation=None):
    """The links of a lawful continuation of `match` to its end, beginning with `notation`."""
    links, rng = [], Random(0)
    while waits := match.outline.waits:
        seat = waits[0].seat
        moves = match.legal_moves(seat)
        move = next((m for m in moves if m.notation == notation), None) or random_move(moves, rng)
        text = PersonalText("0" * 64) if move.text_use is TextUse.REQUIRED else None
        request = Request(cmd.Play(move.notation, text), at, match.outline.seats[seat].player)
        entry, match = advance(match, request, seed)
        links.append(entry.link)
        notation = None
    return links


def signed_again(document, signing_key):
    """A record, as plain JSON, under a fresh and valid signature."""
    unsigned = {name: value for name, value in document.items() if name != "signature"}
    claims = {"matchId": document["matchId"], "recordDigest": sha256_hex(canonical_json(unsigned))}
    return {**unsigned, "signature": signing_key.sign(RECORD_TYPE, claims)}


def single_changes(node, path=()):
    """Changes each value in a JSON document in turn, in place. Yields its path, then undoes it."""
    for key in list(node) if isinstance(node, dict) else range(len(node)):
        value = node[key]
        if value and isinstance(value, dict | list):
            yield from single_changes(value, (*path, key))
            continue
        node[key] = _another(value)
        yield (*path, key)
        node[key] = value


def _another(value):
    match value:
        case bool():
            return not value
        case int():
            return value + 1
        case str() if value.endswith("Z") and value[:4].isdigit():
            return f"{int(value[:4]) + 1}{value[4:]}"
        case str():
            return value[:-1] + ("1" if value.endswith("0") else "0")
        case list():
            return [0]
    return 0
