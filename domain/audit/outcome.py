"""What an audit gives."""

from typing import Annotated

from fairtable_proofs.findings import Finding
from msgspec import UNSET, UnsetType

from domain.values import Value, doc


class Audit(Value, frozen=True):
    """The result of checking a match's log from its first entry."""

    ok: Annotated[bool, doc("Whether there are no findings.")]
    entries_checked: Annotated[
        int,
        doc("How many entries were decided again. Those that build on a false one are not."),
    ]
    findings: Annotated[tuple[Finding, ...], doc("What is wrong, in the order of the log.")]
    proves: tuple[str, ...] | UnsetType = UNSET
    """What the players' signatures and shares prove. Only a sound, signed match has it."""
