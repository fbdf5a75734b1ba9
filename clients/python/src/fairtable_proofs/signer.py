"""A client's part in a signed match, by the rules in docs/record.md.

It takes no summary from the server. The player's seat, turn and next share, and the public digest,
all follow from the entries, so a signature on a false history is of no use to the server.
"""

import json
from collections.abc import Sequence
from secrets import token_hex
from typing import Literal, NamedTuple, NoReturn

from fairtable_proofs.keys import NONCE_BYTES, Action, SeatKeys, Secret, Statement
from fairtable_proofs.seating import Seating, SigningSeat, WrongShare, next_public_digest
from fairtable_proofs.values import ZEROS, Json

Reason = Literal[
    "HISTORY_CHANGED", "SEAT_CHANGED", "COMMITTED_ELSEWHERE", "WRONG_SHARE", "NOT_ASKED"
]


class Contradiction(Exception):
    """The server contradicted itself, or asked for what the log does not. Nothing was signed."""

    def __init__(self, reason: Reason, message: str) -> None:
        super().__init__(message)
        self.reason = reason


class SecretMissing(Exception):
    """None of the signer's secrets made the key of the player's seat."""


class Due(NamedTuple):
    """A statement that lacks only its share."""

    statement: Statement
    share_number: int | None


class Signer:
    """One player in one match. Show it every entry from the first, on a new device too.

    `secrets` are those that may have made the seat's key. A new commitment uses the first.
    """

    def __init__(self, match_id: str, player_id: str, secrets: Sequence[Secret] = ()) -> None:
        self.secrets = secrets
        self.seating = Seating()
        self._match_id = match_id
        self._player_id = player_id
        self._seed_commitment = ""
        self._sights = [(ZEROS, ZEROS)]
        """The hash and the public digest of each version."""
        self._keys: SeatKeys | None = None
        self._contradiction: Contradiction | None = None

    @property
    def version(self) -> int:
        return len(self._sights) - 1

    @property
    def seat(self) -> int:
        """-1 if the player has none."""
        seat = self.seating.seat_of(self._player_id)
        return -1 if seat is None else seat

    @property
    def signs(self) -> bool:
        return self.seat in self.seating.signers

    @property
    def own(self) -> SigningSeat:
        if not self.signs:
            raise Contradiction("SEAT_CHANGED", "The log has the player's seat as unsigned.")
        return self.seating.signers[self.seat]

    @property
    def owes_commitment(self) -> bool:
        return self.seating.owes_commitment(self.seat)

    @property
    def owes_opening_share(self) -> bool:
        return self.seating.owes_opening_share(self.seat)

    def witness(self, version: int, entry_hash: str, public_effects: bytes) -> None:
        """Takes the next entry, or one seen before. After a contradiction it signs nothing more."""
        if not 0 < version <= self.version + 1:
            raise ValueError(f"Entry {self.version + 1} comes next, not entry {version}.")
        sight = entry_hash, next_public_digest(self._sights[version - 1][1], public_effects)
        if version <= self.version:
            if sight != self._sights[version]:
                message = f"Entry {version} is not the one that the server showed before."
                self._stop("HISTORY_CHANGED", message)
            return
        self._sights.append(sight)
        effects = json.loads(public_effects)
        if version == 1:
            self._seed_commitment = effects[0]["seedCommitment"]
        try:
            self.seating.follow(effects)
        except WrongShare as error:
            self._stop("WRONG_SHARE", str(error))

    def commitment(self, nonce: str | None = None) -> Json:
        """The input of `commitSeat`. Give a nonce only to repeat a commitment."""
        nonce = nonce or token_hex(NONCE_BYTES)
        keys = self._keys_from(self.secrets[0], nonce)
        return {"publicKey": keys.public_key, "anchor": keys.anchor, "nonce": nonce}

    def check_commitment(self, sent_nonce: str, kept_key: str | None = None) -> None:
        """Compares the logged commitment with this device's, whose key it may have kept."""
        if kept_key != self.own.public_key and not self.find_keys():
            message = "The server logged another commitment than the one that was sent."
            self._stop("SEAT_CHANGED", message)
        if sent_nonce != self.own.nonce:
            message = "The seat was committed before. If another device did it, accept that."
            raise Contradiction("COMMITTED_ELSEWHERE", message)

    def find_keys(self) -> SeatKeys | None:
        """The keys of the seat's logged commitment, if one of the secrets gives them."""
        own = self.own
        if self._keys is None or self._keys.public_key != own.public_key:
            made = (self._keys_from(secret, own.nonce) for secret in self.secrets)
            logged = (own.public_key, own.anchor)
            self._keys = next((one for one in made if (one.public_key, one.anchor) == logged), None)
        return self._keys

    def reveal(self) -> Json:
        """The proof for `addShare`."""
        return self.sign(self.due(Action.ADD_SHARE, None, self.version))

    def move(self, notation: str) -> Json:
        return self.sign(self.due(Action.PLAY, notation, self.version))

    def optional_move(self, notation: str) -> Json:
        return self.sign(self.due(Action.OPTIONAL_MOVE, notation, self.version))

    def resign(self) -> Json:
        return self.sign(self.due(Action.RESIGN, None, self.version))

    def due(self, action: Action, move: str | None, seen: int) -> Due:
        """What to sign for a step that was chosen at version `seen`, if the log asks for it."""
        if action is Action.ADD_SHARE:
            self._require(self.owes_opening_share, "an opening share")
        elif action is Action.PLAY:
            self._require(self.seating.waits.get(self.seat, seen + 1) <= seen, "a move")
        about = Statement(self._match_id, self.seat, action, move, None, seen, *self._sights[seen])
        takes_share = action in (Action.ADD_SHARE, Action.PLAY)
        return Due(about, self.own.next_share if takes_share else None)

    def sign(self, due: Due) -> Json:
        if self._contradiction:
            raise self._contradiction
        if (keys := self.find_keys()) is None:
            raise SecretMissing
        share = None if due.share_number is None else keys.share(due.share_number)
        signature = keys.sign(due.statement._replace(share=share))
        return {"seenVersion": due.statement.seen_version, "share": share, "signature": signature}

    def _keys_from(self, secret: Secret, nonce: str | None) -> SeatKeys:
        seated = self.own.seated_version
        return secret.seat_keys(self._match_id, self._seed_commitment, seated, nonce)

    def _require(self, is_asked: bool, what: str) -> None:
        if not is_asked:
            raise Contradiction("NOT_ASKED", f"The log does not ask this player for {what}.")

    def _stop(self, reason: Reason, message: str) -> NoReturn:
        self._contradiction = Contradiction(reason, message)
        raise self._contradiction
