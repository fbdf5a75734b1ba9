"""The hash chain of a match's entries, and the checks of its order, hashes and digests."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import groupby, islice, pairwise
from typing import Any, Protocol, TypeVar

from fairtable_proofs.findings import MOST_FINDINGS, Finding, Flaw, quoted
from fairtable_proofs.values import ZEROS, canonical_json, sha256_hex

_HIGHEST_VERSION = 2**31


class Link(Protocol):
    """An entry, as the log or a record holds it."""

    @property
    def version(self) -> int: ...
    @property
    def previous(self) -> str: ...
    @property
    def digest(self) -> str: ...
    @property
    def hash(self) -> str: ...
    @property
    def body(self) -> Any:
        """Its canonical JSON, as anything that `bytes` takes."""


class Salts(Protocol):
    def salt(self, version: int) -> bytes: ...


LinkT = TypeVar("LinkT", bound=Link)


def body_digest(seed: Salts, version: int, canonical_body: bytes) -> str:
    return sha256_hex(seed.salt(version) + canonical_body)


def link_hash(match_id: str, version: int, previous: str, digest: str) -> str:
    return sha256_hex(canonical_json([match_id, version, previous, digest]))


def check_chain(
    match_id: str,
    links: Sequence[LinkT],
    seed: Salts | None,
    reaches: int = 0,
    other_damage: Callable[[LinkT], str | None] = lambda link: None,
) -> list[Finding]:
    """Checks the order and the hashes. Without a seed, the bodies' digests can't be checked.

    `reaches` is a version that the log is known to have reached. `other_damage` says what else is
    wrong with a link, if anything.
    """
    chain = by_version(links)
    checks = (
        _extra_entries(links, chain),
        _misplaced_entries(links, chain),
        _missing_entries(chain, reaches),
        _changed_entries(
            match_id, chain, lambda link: other_damage(link) or _damage(match_id, link, seed)
        ),
        _broken_links(match_id, chain),
    )
    return [finding for check in checks for finding in islice(check, MOST_FINDINGS)]


def by_version(links: Sequence[LinkT]) -> dict[int, LinkT]:
    """The first link that claims each version, in the order of versions."""
    first = {link.version: link for link in reversed(links)}
    return {version: first[version] for version in sorted(first) if 0 < version < _HIGHEST_VERSION}


def _extra_entries(links: Sequence[Link], chain: Mapping[int, Link]) -> Iterator[Finding]:
    met = set()
    for link in links:
        if link.version not in chain:
            yield Flaw.ENTRY_EXTRA.at(None, f"An entry has the impossible version {link.version}.")
        elif link.version in met:
            yield Flaw.ENTRY_EXTRA.at(link.version, f"There is a second entry {link.version}.")
        met.add(link.version)


def _misplaced_entries(links: Sequence[Link], chain: Mapping[int, Link]) -> Iterator[Finding]:
    found = dict.fromkeys(link.version for link in links if link.version in chain)
    for version, expected in zip(found, chain, strict=True):
        if version != expected:
            message = f"Entries were reordered: entry {version} stands where {expected} belongs."
            yield Flaw.ENTRY_OUT_OF_ORDER.at(expected, message)
            return


def _missing_entries(chain: Mapping[int, Link], reaches: int) -> Iterator[Finding]:
    for before, after in pairwise((0, *chain)):
        if after > before + 1:
            yield Flaw.ENTRY_MISSING.at(before + 1, f"{_span(before + 1, after - 1)} missing.")
    last = max(chain, default=0)
    if last < reaches:
        message = f"{_span(last + 1, reaches)} missing: the match had reached version {reaches}."
        yield Flaw.ENTRY_MISSING.at(last + 1, message)
    elif not chain:
        yield Flaw.ENTRY_MISSING.at(1, "Entry 1 is missing: the log is empty.")


def _span(first: int, last: int) -> str:
    return f"Entry {first} is" if first == last else f"Entries {first} to {last} are"


def _changed_entries(
    match_id: str, chain: Mapping[int, LinkT], damage_of: Callable[[LinkT], str | None]
) -> Iterator[Finding]:
    """Consecutive entries with the same damage, as after renumbering, give a single finding."""
    for damage, run in groupby(chain.values(), damage_of):
        if damage is None:
            continue
        link, *others = run
        more = f" So it goes on up to entry {others[-1].version}." if others else ""
        versions = range(1, len(chain) + MOST_FINDINGS)
        sealed_as = next((v for v in versions if _is_sealed(match_id, link, v)), link.version)
        if sealed_as != link.version:
            message = f"Entry {link.version} was sealed as entry {sealed_as}, and then moved."
            yield Flaw.ENTRY_OUT_OF_ORDER.at(link.version, message + more)
        else:
            message = f"Entry {link.version} was changed after it was sealed: {damage}."
            yield Flaw.ENTRY_CHANGED.at(link.version, message + more)


def _damage(match_id: str, link: Link, seed: Salts | None) -> str | None:
    if not _is_sealed(match_id, link, link.version):
        return "its hash does not follow from its version, previous hash and digest"
    if seed and link.digest != body_digest(seed, link.version, bytes(link.body)):
        return "its content does not give its digest"
    return None


def _is_sealed(match_id: str, link: Link, version: int) -> bool:
    return link.hash == link_hash(match_id, version, link.previous, link.digest)


def _broken_links(match_id: str, chain: Mapping[int, Link]) -> Iterator[Finding]:
    """Finds breaks between entries whose own hashes are right. Other checks report the rest."""
    for version, link in chain.items():
        before = chain.get(version - 1)
        expected = before.hash if before else ZEROS
        if link.previous == expected or not _is_sealed(match_id, link, version):
            continue
        if version == 1:
            yield Flaw.CHAIN_BROKEN.at(1, "Entry 1 follows another entry. It must begin the chain.")
        elif before and _is_sealed(match_id, before, before.version):
            yield Flaw.CHAIN_BROKEN.at(
                before.version,
                f"Entry {before.version} has the hash {quoted(before.hash)}, but entry {version} "
                f"was built on {quoted(link.previous)}. One of the two was replaced.",
            )
