"""Signed matches: each signer commits to her seat, and then gives her first share."""

from typing import Annotated

from domain.audit import Audit
from domain.audit.attribution import proven_by
from domain.match import commands as cmd
from domain.values import doc
from service.api.arguments import Input, Int, MatchInput
from service.api.declaring import field_of, mutation
from service.api.routes import Post
from service.limits.inputs import checked_key
from service.players.auth.caller import Caller
from service.usecases.playing import Playing
from service.views.matches import UpdateView


class SeatProof(Input, frozen=True, kw_only=True):
    """A signer's signature on one command, with the share that goes with it."""

    seen_version: Annotated[
        Int, doc("The version that she signed on. For a move, it counts as its `seenVersion`.")
    ]
    share: Annotated[
        str | None,
        doc("Her seat's `nextShare`, in hexadecimal. None for a resignation or a used-up chain."),
    ] = None
    signature: Annotated[str, doc("Her Ed25519 signature, in hexadecimal.")]

    def to_log(self) -> cmd.SeatProof:
        share = self.share and checked_key("proof.share", self.share)
        return cmd.SeatProof(
            self.seen_version, checked_key("proof.signature", self.signature), share
        )


class CommitSeatInput(MatchInput, frozen=True, kw_only=True):
    """What a signer binds herself to. All values are in lower-case hexadecimal."""

    public_key: Annotated[str, doc("Her seat's Ed25519 key: 32 bytes.")]
    anchor: Annotated[str, doc("The SHA-256 of her first share.")]
    nonce: Annotated[
        str | None,
        doc("The 16 fresh random bytes that went into both. Her other devices read it back."),
    ] = None


class AddShareInput(MatchInput, frozen=True, kw_only=True):
    """A signer's opening share."""

    proof: Annotated[SeatProof, doc("Share 1, signed on a version at or after the freeze.")]


@mutation(UpdateView, Post("/matches/{matchId}/commitment"))
async def commit_seat(playing: Playing, caller: Caller, input: CommitSeatInput) -> object:
    """For a seat whose `openingStep` is COMMIT: logs its key and the anchor of its shares.

    Once every seat is taken and every signer has committed, the seats are frozen.
    """
    command = cmd.CommitSeat(
        checked_key("publicKey", input.public_key),
        checked_key("anchor", input.anchor),
        input.nonce and checked_key("nonce", input.nonce),
    )
    return await playing.submit(caller, input.match_id, command, input.command_id)


@mutation(UpdateView, Post("/matches/{matchId}/shares"))
async def add_share(playing: Playing, caller: Caller, input: AddShareInput) -> object:
    """For a seat whose `openingStep` is REVEAL: gives its first share.

    The last one starts the match.
    """
    command = cmd.AddShare(input.proof.to_log())
    return await playing.submit(caller, input.match_id, command, input.command_id)


@field_of("Audit", list[str])
def proves(root: Audit) -> object:
    """Which moves each player signed, which are only the server's word, and each timeout that was
    a choice between two outcomes, in plain words. Empty if there are findings.
    """
    return proven_by(root)
