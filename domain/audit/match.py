"""The audit of one match: its chain is checked, and every command is decided again."""

from collections.abc import Callable, Iterable
from functools import partial

from fairtable_proofs.chain import body_digest, by_version, check_chain
from fairtable_proofs.findings import MOST_FINDINGS, Finding, Flaw, clipped, quoted
from fairtable_proofs.values import FIRST_FORMAT, NEWEST_FORMAT, canonical_json
from msgspec import UNSET, UnsetType

from domain.audit.attribution import attribute
from domain.audit.differences import difference, refused
from domain.audit.opening import Impasse, committed_seed, opened_match, read_opening
from domain.audit.outcome import Audit
from domain.game.audience import WHOLE_TRUTH
from domain.game.catalogue import Catalogue
from domain.game.chance import Seed
from domain.game.vocabulary import Effect, Move
from domain.match import commands as cmd
from domain.match.aggregate import DamagedLog, Match
from domain.match.chain import Link, match_stream
from domain.match.deciding import blank_match, decide
from domain.match.entry import Body, Entry, read_entry
from domain.match.visible import see_entry
from domain.values.errors import Refusal

_PEOPLE = (cmd.Actor.PLAYER, cmd.Actor.REFEREE)


def audit_match(
    match_id: str,
    links: Iterable[Link],
    seed: Seed | None,
    catalogue: Catalogue,
    edition_content: Callable[[str], bytes | None],
    *,
    reaches: int = 0,
    discreet: bool = False,
) -> Audit:
    """Checks a match's log, and reports what is wrong. It never raises for bad content.

    The iterator `links` may raise `DamagedLog` at a bad row. `edition_content` gives an edition's
    canonical JSON by its hash. `reaches` is a version that the log is known to have reached.
    `discreet` keeps the match's secrets out of the messages.
    """
    stored: list[Link] = []
    findings: list[Finding] = []
    try:
        stored.extend(links)
    except DamagedLog as damage:
        message = f"Entry {damage.version} {'is unreadable' if discreet else damage.problem}."
        findings.append(Flaw.ENTRY_UNREADABLE.at(damage.version, message))
        reaches = 0
    chain = by_version(stored)
    trusted_seed, retrial, checked = None, None, 0
    try:
        if 1 in chain:
            outline = read_opening(chain[1])
            trusted_seed = committed_seed(outline.opened, seed)
            blank = opened_match(outline, catalogue, edition_content)
            retrial = _Retrial(blank, trusted_seed, discreet, findings)
            while checked + 1 in chain:
                checked += 1
                retrial.decide_again(chain[checked])
    except Impasse as impasse:
        findings.append(impasse.finding)
    if stored or not findings:
        mislabelled = partial(_false_label, match_id)
        findings = check_chain(match_id, stored, trusted_seed, reaches, mislabelled) + findings
    findings.sort(key=lambda finding: finding.version or 0)
    proves = retrial.proves() if retrial and not findings else UNSET
    return Audit(not findings, checked, tuple(findings), proves)


def _false_label(match_id: str, link: Link) -> str | None:
    """Checks the fields of a stored entry that its hash doesn't cover."""
    if link.stream != match_stream(match_id):
        return f"it names another match, {quoted(link.match_id)}"
    if not FIRST_FORMAT <= link.format <= NEWEST_FORMAT:
        return f"it claims format {link.format}, which this release does not know"
    return None


class _Retrial:
    """Decides each command again, until the log departs from what the rules give."""

    def __init__(self, blank: Match, seed: Seed, discreet: bool, findings: list[Finding]) -> None:
        self._match = blank
        self._seed = seed
        self._discreet = discreet
        self._findings = findings
        self._version_of_command: dict[str, int] = {}
        self._entries: list[Entry] = []

    def proves(self) -> tuple[str, ...] | UnsetType:
        """What the signatures prove, in sentences that name no move and so give no secret away."""
        if self._match.outline.signing is None:
            return UNSET
        seen = [see_entry(entry, WHOLE_TRUTH) for entry in self._entries]
        return attribute(self._match.outline, seen).sentences

    def decide_again(self, link: Link) -> None:
        body = self._read(link)
        self._check_asker(link.version, body)
        try:
            self._entries.append(Entry(link, self._true_body(link, body)))
            self._match = self._match.after(self._entries[-1])
        except Impasse:
            raise
        except Refusal as refusal:
            raise Impasse(refused(self._match, body, refusal, self._discreet)) from None
        except Exception as error:  # A forged command can make a game raise anything.
            message = f"Entry {link.version} holds a command that the rules can't decide."
            raise Impasse(Flaw.ILLEGAL_COMMAND.at(link.version, message)) from error

    def _read(self, link: Link) -> Body[Move, Effect]:
        try:
            return read_entry(self._match.game, link).body
        except (ValueError, RecursionError) as error:
            reason = "" if self._discreet else f": {clipped(str(error))}"
            message = f"Entry {link.version} is no entry of {self._match.game.name}{reason}."
            raise Impasse(Flaw.ENTRY_UNREADABLE.at(link.version, message)) from error

    def _check_asker(self, version: int, body: Body[Move, Effect]) -> None:
        if body.at.tzinfo is None:
            raise Impasse(Flaw.WRONG_TIME.at(version, f"Entry {version}'s time has no time zone."))
        if body.player is not None and body.command.actor not in _PEOPLE:
            message = f"Entry {version} names a player, but only the server gives its command."
            self._note(Flaw.WRONG_ACTOR.at(version, message))
        if body.command_digest is not None:
            first = self._version_of_command.setdefault(body.command_digest, version)
            if first != version:
                message = (
                    f"Entry {version} repeats the command of entry {first}, which counts once."
                )
                self._note(Flaw.COMMAND_REPEATED.at(version, message))

    def _true_body(self, link: Link, stored: Body[Move, Effect]) -> Body[Move, Effect]:
        match = self._match if link.version > 1 else self._reopened(stored)
        expected = decide(match, stored.request, self._seed)
        content = canonical_json(expected)
        if content != bytes(link.body):
            finding = difference(match, stored, expected, self._discreet)
            if body_digest(self._seed, link.version, content) != link.digest:
                raise Impasse(finding)
            self._note(finding)  # The rules gave back what was sealed, so the audit can go on.
        return expected

    def _reopened(self, first: Body[Move, Effect]) -> Match:
        """Opens the match again from its first command, so that its options are checked too."""
        match, command = self._match, first.command
        if not isinstance(command, cmd.CreateMatch) or command.game != match.game.id:
            message = f"Entry 1 opens a match of {quoted(match.game.id)}, which nobody asked for."
            raise Impasse(Flaw.ILLEGAL_COMMAND.at(1, message))
        edition, edition_hash = match.setup.edition, match.outline.opened.edition_hash
        self._match = blank_match(
            match.id, match.game, edition, edition_hash, self._seed, first.request
        )
        return self._match

    def _note(self, finding: Finding) -> None:
        if len(self._findings) < MOST_FINDINGS:
            self._findings.append(finding)
