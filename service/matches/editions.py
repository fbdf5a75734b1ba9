"""The editions that new matches may choose: each game's standard one, and the operator's files."""

import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Annotated

from domain.editions.content import STANDARD, edition_hash, standard_edition
from domain.editions.file import LARGEST_FILE, read_edition_file
from domain.editions.text import WHOLE_FILE
from domain.game.catalogue import Catalogue
from domain.game.interface import AnyGame, Fault, FaultyEdition
from domain.game.vocabulary import Edition
from domain.values import doc
from domain.values.errors import Code, Refusal
from domain.values.reasons import Reason
from domain.values.terminal import printable

# What editors, spreadsheets, file browsers and volume mounts leave in a folder.
_LITTER = (".*", "~$*", "*~", "thumbs.db", "desktop.ini", "__macosx", "lost+found")


@dataclass(frozen=True)
class OfferedEdition:
    """An edition that new matches can be played with."""

    key: Annotated[str, doc("What to pass as `edition` to `createMatch`.")]
    hash: Annotated[str, doc("The SHA-256 of the edition's canonical JSON.")]
    content: Annotated[Edition, doc("The board and the cards.")]

    @classmethod
    def of(cls, key: str, content: Edition) -> "OfferedEdition":
        return cls(key, edition_hash(content), content)


class Editions:
    """The files are read once, at start-up. Each match keeps its own copy of its edition."""

    def __init__(self, offers: Iterable[OfferedEdition]) -> None:
        self._by_game: dict[str, dict[str, OfferedEdition]] = {}
        for offer in offers:
            self._by_game.setdefault(offer.content.game, {})[offer.key] = offer

    @classmethod
    def load(cls, catalogue: Catalogue, directory: Path | None) -> "Editions":
        """Reads the folder's editions. Any faulty file refuses them all, with a line for each
        fault.
        """
        standard = [OfferedEdition.of(STANDARD, standard_edition(game)) for game in catalogue.games]
        return cls(standard + (_read_folder(catalogue, directory) if directory else []))

    def of_game(self, game: AnyGame) -> Sequence[OfferedEdition]:
        """The standard edition first, then the others by file name."""
        return tuple(self._by_game[game.id].values())

    def choose(self, game: AnyGame, key: str | None) -> OfferedEdition:
        offers = self._by_game[game.id]
        offer = offers.get(STANDARD if key is None else key)
        if offer is None:
            message = f"{game.name} has no such edition. Choose one of: {', '.join(offers)}."
            raise Refusal(Code.BAD_INPUT, message, reason=Reason.NO_SUCH_CHOICE, field="edition")
        return offer


def read_offer(catalogue: Catalogue, path: Path) -> OfferedEdition:
    """One file, under the key that its name gives it. Raises `FaultyEdition`."""
    try:
        with path.open("rb") as file:
            content = file.read(LARGEST_FILE + 1)
    except OSError as error:
        raise FaultyEdition([Fault(WHOLE_FILE, f"it can't be read: {error.strerror}")]) from None
    # macOS spells accented file names in decomposed form.
    name = Path(unicodedata.normalize("NFC", path.name))
    _, edition = read_edition_file(catalogue, name.name, content)
    return OfferedEdition.of(name.stem, edition)


def fault_lines(path: Path, faults: Iterable[Fault]) -> list[str]:
    return [printable(f"{path}: {fault.place}: {fault.problem}") for fault in faults]


def _read_folder(catalogue: Catalogue, directory: Path) -> list[OfferedEdition]:
    offers: list[OfferedEdition] = []
    lines: list[str] = []
    owners = {(game.id, STANDARD): "the game's own edition" for game in catalogue.games}
    for path in _files_in(directory):
        try:
            if not path.is_file():
                raise FaultyEdition([Fault(WHOLE_FILE, "it is not a plain file; move it away")])
            offer = read_offer(catalogue, path)
            owner = owners.setdefault((offer.content.game, offer.key.casefold()), path.name)
            if owner != path.name:
                problem = f"{owner} has the key “{offer.key}” already; rename this file"
                raise FaultyEdition([Fault("the file's name", problem)])
            offers.append(offer)
        except FaultyEdition as faulty:
            lines += fault_lines(path, faulty.faults)
    if lines:
        raise Refusal(Code.BAD_INPUT, "\n".join(lines))
    return offers


def _files_in(directory: Path) -> list[Path]:
    try:
        paths = sorted(directory.iterdir())
    except OSError as error:
        message = f"The editions folder {directory} can't be read: {error.strerror}."
        raise Refusal(Code.BAD_INPUT, printable(message)) from None
    return [
        path
        for path in paths
        if not any(fnmatchcase(path.name.lower(), pattern) for pattern in _LITTER)
    ]
