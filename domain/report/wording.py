"""Numbers, times and names as a parent would say them."""

from collections.abc import Iterable
from datetime import UTC, datetime

from domain.audit import Finding, Flaw
from domain.report.markup import Content, bullets, h

_MOST_FINDINGS = 5
_OF_THE_WHOLE: dict[str, str] = {
    Flaw.BAD_SIGNATURE: "This copy of the record was changed after the server signed it.",
    Flaw.UNTRUSTED_KEY: "The record wasn't signed by the server that it should come from.",
    Flaw.TEXT_CHANGED: "Something that a person wrote was changed afterwards.",
    Flaw.EVENT_DAMAGED: "Something that the server keeps beside the match can't be read.",
    Flaw.SEED_MISSING: "The secret behind the dice and cards is missing.",
    Flaw.WRONG_SEED: "The secret behind the dice and cards isn't the one that was promised.",
}
_OF_AN_ENTRY: dict[str, str] = {
    Flaw.ENTRY_MISSING: "is missing",
    Flaw.ENTRY_CHANGED: "was changed after it was written",
    Flaw.ENTRY_UNREADABLE: "can't be read",
    Flaw.EARLY_TIMEOUT: "says that time was up when it wasn't",
    Flaw.WRONG_DRAW: "has a roll, spin or card that luck didn't give",
    Flaw.WRONG_STANDINGS: "gives the wrong result",
    Flaw.RECEIPT_CONTRADICTED: "is not what a player was shown at the time",
}


def counted(number: int, noun: str, plural: str | None = None) -> str:
    return f"1 {noun}" if number == 1 else f"{number:,} {plural or noun + 's'}"


def times(number: int) -> str:
    return {1: "once", 2: "twice"}.get(number, f"{number:,} times")


def listed(items: Iterable[str]) -> str:
    *others, last = items
    return f"{', '.join(others)} and {last}" if others else last


def ordinal(number: int) -> str:
    ending = {1: "st", 2: "nd", 3: "rd"}.get(number % 10, "th")
    return f"{number}{'th' if 11 <= number % 100 <= 13 else ending}"


def day(moment: datetime) -> str:
    moment = moment.astimezone(UTC)
    return f"{moment.day} {moment:%B %Y}"


def time_of_day(moment: datetime) -> str:
    return f"{moment.astimezone(UTC):%H:%M:%S}"


def period(seconds: int) -> str:
    for length, unit in ((86400, "day"), (3600, "hour"), (60, "minute")):
        if seconds % length == 0:
            return counted(seconds // length, unit)
    return counted(seconds, "second")


def isolated(name: str) -> str:
    """Keeps a name in a right-to-left script from reordering the sentence around it."""
    return name if name.isascii() else f"\u2068{name}\u2069"


def troubles(findings: Iterable[Finding]) -> Content:
    """The first findings in plain words, each with the checker's own words for an engineer."""
    firsts: dict[str, Finding] = {}
    for finding in findings:
        firsts.setdefault(_trouble(finding), finding)
    shown = [*firsts.items()][:_MOST_FINDINGS]
    return bullets((h("b", words), h("small", f"For support: {f.message}")) for words, f in shown)


def _trouble(finding: Finding) -> str:
    if finding.code in _OF_THE_WHOLE or finding.version is None:
        return _OF_THE_WHOLE.get(finding.code, "The record doesn't agree with itself.")
    fault = _OF_AN_ENTRY.get(finding.code, "isn't what the rules and the earlier entries give")
    return f"Entry {finding.version} of the match's record {fault}."
