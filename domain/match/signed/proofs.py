"""Checks what a player sends with a command, and takes or skips her shares."""

from fairtable_proofs.keys import Action, Statement
from fairtable_proofs.seating import SigningSeat

from domain.match import effects as fx
from domain.match.commands import SeatProof
from domain.match.draft import Draft
from domain.match.outline import Outline
from domain.match.signed.effects import ProofAccepted, ShareAdded, ShareSkipped
from domain.values.errors import Code, Refusal
from domain.values.reasons import Reason


def prove_opening(draft: Draft, seat: int, proof: SeatProof, frozen_version: int) -> None:
    _take_share(draft, seat, proof, Action.ADD_SHARE, None, oldest=frozen_version)


def prove_move(draft: Draft, seat: int, notation: str, proof: SeatProof | None) -> None:
    """Checks a legal move's proof and takes its share, before the move's draws are made."""
    if proof is not None:
        since = min([wait.since for wait in draft.outline.waits if wait.seat == seat])
        _take_share(draft, seat, proof, Action.PLAY, notation, oldest=since)
    elif draft.outline.signer(seat) is not None:
        message = "Your seat signs its moves. Send `proof`, with a signature and your next share."
        raise Refusal(Code.BAD_INPUT, message, reason=Reason.PROOF_MISSING, field="proof")


def prove_resignation(draft: Draft, seat: int, proof: SeatProof | None) -> None:
    """Checks a resignation's proof. One without a proof counts too, as the server's word."""
    if proof is not None:
        _prove_without_share(draft, seat, proof, Action.RESIGN, None, oldest=0)


def prove_optional_move(draft: Draft, seat: int, notation: str, proof: SeatProof | None) -> None:
    signing = draft.outline.signing
    if proof is not None:
        oldest = (signing and signing.awaited_version) or 0
        _prove_without_share(draft, seat, proof, Action.OPTIONAL_MOVE, notation, oldest)
    elif draft.outline.signer(seat) is not None:
        message = "Your seat signs its moves. Send `proof`, with a signature and no share."
        raise Refusal(Code.BAD_INPUT, message, reason=Reason.PROOF_MISSING, field="proof")


def _prove_without_share(
    draft: Draft, seat: int, proof: SeatProof, action: Action, notation: str | None, oldest: int
) -> None:
    """The proof may be no older than the seat's last signed entry, so that it counts only once."""
    signer = _signer(draft.outline, seat)
    if proof.share is not None:
        what = "A resignation" if action is Action.RESIGN else "An optional move"
        raise _wrong_share(f"{what} takes no share. Leave `share` out.")
    seen = _seen(draft.outline, proof, max(oldest, signer.signed_version))
    _accept(draft, Statement(draft.outline.id, seat, action, notation, None, *seen), signer, proof)


def skip_share(draft: Draft, seat: int) -> None:
    """Skips a seat's share before a bot or the clock moves, since the server may have seen it."""
    _skip(draft, seat, would_count=_share_counts(draft.outline, seat))


def skip_overtaken_shares(draft: Draft, others_awaited: tuple[fx.Wait, ...]) -> None:
    """Skips the shares of seats whose decisions a move ended, which may have been on the way."""
    if others_awaited and draft.outline.signing and not draft.outline.is_over:
        for before in others_awaited:
            now = draft.outline.wait_of(before.seat)
            if now is None or now.since != before.since:
                _skip(draft, before.seat, would_count=True)


def _skip(draft: Draft, seat: int, *, would_count: bool) -> None:
    signer = draft.outline.signer(seat)
    if signer and signer.next_share and not draft.outline.seats[seat].gave_up:
        draft.emit(ShareSkipped(seat, signer.next_share, would_count))


def _share_counts(outline: Outline, seat: int) -> bool:
    awaited = [wait.seat for wait in outline.waits]
    return outline.signing is not None and outline.signing.share_counts(seat, awaited)


def _take_share(
    draft: Draft, seat: int, proof: SeatProof, action: Action, notation: str | None, oldest: int
) -> None:
    outline, share = draft.outline, proof.share
    signer = _signer(outline, seat)
    seen = _seen(outline, proof, oldest)
    _require_next_share(signer, share)
    _accept(draft, Statement(outline.id, seat, action, notation, share, *seen), signer, proof)
    if share is not None:
        draft.emit(ShareAdded(seat, signer.shares_used + 1, share, _share_counts(outline, seat)))


def _signer(outline: Outline, seat: int) -> SigningSeat:
    signer = outline.signer(seat)
    if signer is None:
        message = "Your seat plays unsigned. Leave `proof` out."
        raise Refusal(Code.BAD_INPUT, message, reason=Reason.SEAT_UNSIGNED, field="proof")
    return signer


def _seen(outline: Outline, proof: SeatProof, oldest: int) -> tuple[int, str, str]:
    """The version that the proof names, with its hash and its public digest."""
    for sight in outline.signing.sights if outline.signing else ():
        if oldest <= sight.version == proof.seen_version:
            return sight.version, sight.hash, sight.public_digest
    raise Refusal(
        Code.STALE_VERSION,
        f"The proof is on version {proof.seen_version}, which no longer fits: the match is at "
        f"{outline.version}. Fetch the match and sign again.",
        field="proof.seenVersion",
    )


def _require_next_share(signer: SigningSeat, share: str | None) -> None:
    number = signer.next_share
    if number is None:
        if share is not None:
            raise _wrong_share("Your seat's shares are used up. Leave `share` out.")
    elif share is None:
        message = f"The proof has no share. Send share {number} of your seat's chain."
        raise Refusal(Code.BAD_INPUT, message, reason=Reason.SHARE_MISSING, field="proof.share")
    elif not signer.is_next_share(share):
        raise _wrong_share(
            f"The share is not number {number} of the chain that your seat committed to. Send "
            "that one, in lower-case hexadecimal."
        )


def _wrong_share(message: str) -> Refusal:
    return Refusal(Code.BAD_INPUT, message, reason=Reason.SHARE_WRONG, field="proof.share")


def _accept(draft: Draft, statement: Statement, signer: SigningSeat, proof: SeatProof) -> None:
    if not statement.is_signed(signer.public_key or "", proof.signature):
        raise Refusal(
            Code.BAD_INPUT,
            f"The signature is not that of seat {statement.seat}'s key on this command at version "
            f"{proof.seen_version}. Check the secret, and that version's hash and public digest.",
            reason=Reason.SIGNATURE_WRONG,
            field="proof.signature",
        )
    draft.emit(ProofAccepted(statement.seat, statement.seen_version, statement.public_digest))
