"""What entry 1 commits a match to: a game, an edition and a seed."""

from collections.abc import Callable
from functools import lru_cache

from fairtable_proofs.findings import Finding, Flaw, clipped, quoted
from fairtable_proofs.values import sha256_hex

from domain.editions.content import decode_edition
from domain.game.catalogue import Catalogue
from domain.game.chance import Seed
from domain.game.interface import AnyGame, FaultyEdition
from domain.game.vocabulary import Edition
from domain.match.aggregate import Match, blank_outline
from domain.match.chain import Link
from domain.match.effects import MatchOpened
from domain.match.outline import Outline
from domain.values.errors import Refusal


class Impasse(Exception):
    """A finding that stops the audit, since the later entries build on a false one."""

    def __init__(self, finding: Finding) -> None:
        super().__init__(finding.message)
        self.finding = finding


def read_opening(first: Link) -> Outline:
    try:
        return blank_outline(first)
    except Exception as error:  # Also a RecursionError, from a body that is nested too deeply.
        message = "Entry 1 can't be read as the opening of a match."
        raise Impasse(Flaw.ENTRY_UNREADABLE.at(1, message)) from error


def committed_seed(opened: MatchOpened, seed: Seed | None) -> Seed:
    if seed is None:
        message = "The seed is missing, so no entry's content and no draw can be checked."
        raise Impasse(Flaw.SEED_MISSING.at(1, message))
    if seed.commitment != opened.seed_commitment:
        message = (
            f"Entry 1 commits to a seed with the hash {quoted(opened.seed_commitment)}, but the "
            f'seed has the hash "{seed.commitment}". One of the two was changed.'
        )
        raise Impasse(Flaw.WRONG_SEED.at(1, message))
    return seed


def opened_match(
    outline: Outline, catalogue: Catalogue, edition_content: Callable[[str], bytes | None]
) -> Match:
    """The match at version 0, under the very rules and edition that it names."""
    opened = outline.opened
    try:
        game = catalogue.at_version(opened.game_id, opened.rules_version)
    except Refusal as refusal:
        raise Impasse(Flaw.GAME_NOT_INSTALLED.at(1, clipped(refusal.message))) from None
    named = f"Entry 1 names the edition with the hash {quoted(opened.edition_hash)}"
    content = edition_content(opened.edition_hash)
    if content is None:
        raise Impasse(Flaw.EDITION_MISSING.at(1, f"{named}, which is missing."))
    if (actual := sha256_hex(content)) != opened.edition_hash:
        raise Impasse(Flaw.WRONG_EDITION.at(1, f'{named}, but its content gives "{actual}".'))
    try:
        edition = _playable_edition(game, bytes(content))
    except Exception as error:  # A forged edition can make a game's own checks raise anything.
        message = f"{named}, which can't be played: {clipped(str(error))}"
        raise Impasse(Flaw.WRONG_EDITION.at(1, message)) from error
    return Match.of(game, edition, outline)


@lru_cache(maxsize=16)
def _playable_edition(game: AnyGame, content: bytes) -> Edition:
    """Decodes an edition and checks it, since deciding a move on a faulty board might never end."""
    edition = decode_edition(game, content)
    if edition.game != game.id:
        raise ValueError("it is for another game")
    if faults := tuple(game.edition_faults(edition)):
        raise FaultyEdition(faults)
    return edition
