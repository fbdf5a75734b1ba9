"""Before a signed match starts: each signer commits, the seats freeze, and each reveals a share."""

from fairtable_proofs.keys import NONCE_BYTES, is_sound_key
from fairtable_proofs.values import is_hex

from domain.match import commands as cmd
from domain.match import effects as fx
from domain.match.draft import Draft
from domain.match.outline import MatchStatus, Outline
from domain.match.playing import start
from domain.match.signed.effects import MatchSigned, SeatCommitted, SeatsFrozen, SignerSeated
from domain.match.signed.proofs import prove_opening
from domain.match.signed.state import OpeningStep, Signing
from domain.values.errors import Code, Refusal
from domain.values.reasons import Reason


def declare_signed(draft: Draft) -> None:
    if draft.outline.opened.await_entropy:
        message = "A signed match draws on shares, not on entropy. Leave `awaitEntropy` out."
        raise Refusal(Code.BAD_INPUT, message, reason=Reason.VALUE_UNWANTED, field="awaitEntropy")
    draft.emit(MatchSigned())


def expect_signer(draft: Draft, seat: int) -> None:
    """Logs that the player who has just sat down will sign."""
    if not draft.outline.signing:
        raise Refusal(
            Code.BAD_INPUT,
            "This match is not signed. Leave `signs` out.",
            reason=Reason.VALUE_UNWANTED,
            field="signs",
        )
    draft.emit(SignerSeated(seat, draft.outline.version + 1))


def commit_seat(draft: Draft, command: cmd.CommitSeat) -> None:
    seat, signing = _signing_seat(draft, "commit your seat")
    if signing.opening_step(seat) is not OpeningStep.COMMIT:
        raise Refusal(
            Code.WRONG_STATUS,
            "You have committed your seat already, and that is final.",
            reason=Reason.ALREADY_CONTRIBUTED,
        )
    _require_hex("publicKey", command.public_key, size=32)
    _require_hex("anchor", command.anchor, size=32)
    if command.nonce is not None:
        _require_hex("nonce", command.nonce, size=NONCE_BYTES)
    if not is_sound_key(command.public_key):
        message = "`publicKey` is no Ed25519 key of prime order. Derive it from a private key."
        raise Refusal(Code.BAD_INPUT, message, field="publicKey")
    draft.emit(SeatCommitted(seat, command.public_key, command.anchor, command.nonce))
    freeze_if_ready(draft)


def freeze_if_ready(draft: Draft) -> None:
    signing = draft.outline.signing
    is_full = all(seat.player is not None for seat in draft.outline.seats)
    if signing and is_full and all(signer.public_key for signer in signing.signers.values()):
        if signing.frozen_version is None:
            draft.emit(SeatsFrozen())
        _start_if_revealed(draft)


def add_share(draft: Draft, command: cmd.AddShare) -> None:
    seat, signing = _signing_seat(draft, "add an opening share")
    if signing.frozen_version is None:
        message = "Keep your share until every seat is taken and every signer has committed."
        raise Refusal(Code.WRONG_STATUS, message)
    if signing.opening_step(seat) is not OpeningStep.REVEAL:
        raise Refusal(
            Code.WRONG_STATUS,
            "You have given your opening share. Wait for the start.",
            reason=Reason.ALREADY_CONTRIBUTED,
        )
    prove_opening(draft, seat, command.proof, signing.frozen_version)
    _start_if_revealed(draft)


def hold_freeze(draft: Draft, before: Outline) -> None:
    """Refuses a command that changes a frozen match, which would draw its start afresh."""
    signing = before.signing
    if not signing or signing.frozen_version is None or before.status is not MatchStatus.WAITING:
        return
    if isinstance(draft.request.command, cmd.AddShare) or draft.outline.is_over:
        return
    someone_left = any(seat.player is None for seat in draft.outline.seats)
    if not someone_left or isinstance(draft.request.command, cmd.RemovePlayer):
        message = "The seats are frozen until the match starts. Wait, or leave to abandon it."
        raise Refusal(Code.WRONG_STATUS, message, reason=Reason.SEATS_FROZEN)
    draft.emit(fx.MatchAbandoned(cmd.AbandonReason.NEVER_FILLED))


def _start_if_revealed(draft: Draft) -> None:
    signing = draft.outline.signing
    if signing and all(signer.shares_used for signer in signing.signers.values()):
        start(draft)


def _signing_seat(draft: Draft, action: str) -> tuple[int, Signing]:
    seat, signing = draft.require_seat(), draft.outline.signing
    draft.require_status(MatchStatus.WAITING, action)
    if not signing or signing.seats[seat] is None:
        message = "Your seat plays unsigned. To sign, join a signed match with `signs`."
        raise Refusal(Code.WRONG_STATUS, message, reason=Reason.SEAT_UNSIGNED)
    return seat, signing


def _require_hex(field: str, text: str, size: int) -> None:
    if not is_hex(text, size=size):
        message = f"Give `{field}` as {2 * size} lower-case hexadecimal digits."
        raise Refusal(Code.BAD_INPUT, message, field=field)
