"""Checks a finished record's timeouts and banks, as "Time" in docs/record.md has them."""

from datetime import datetime, timedelta

from fairtable_proofs.findings import Flaw, Flawed
from fairtable_proofs.seating import Seating
from fairtable_proofs.values import Json

_FULLEST_BANK_MILLIS = 14 * 24 * 3600 * 1000
_SHORTEST_OPENING_SECONDS = 30
_MILLISECOND = timedelta(milliseconds=1)
_LOSSES = {"PlayerResigned", "PlayerForfeited"}
_COUNTED_BY = {"SeatsAwaited", "MatchFinished", *_LOSSES}


def _bounded(millis: int) -> int:
    return max(-_FULLEST_BANK_MILLIS, min(millis, _FULLEST_BANK_MILLIS))


class TimingCheck:
    """Check an entry's timeout and blame before `seating` follows it, and its banks after."""

    def __init__(self, seating: Seating) -> None:
        self._seating = seating
        self._latest: dict[str, Json] = {}
        """The latest effect of each type."""
        self._deadlines: dict[int, datetime] = {}
        self._without_a_clock: set[str] = set()
        """The bots, and the players who gave up."""
        self._opening_since: datetime | None = None

    def check_timeout(self, version: int, body: Json) -> None:
        kind = body["command"]["type"]
        forfeits = "TimeoutsForfeit" in self._latest
        if kind == "ClockPlay":
            deadline = None if forfeits else self._deadlines.get(body["seat"])
        elif kind == "ForfeitOnTime":
            deadline = min(self._deadlines.values(), default=None) if forfeits else None
        elif kind == "CallOff":
            seconds = max(self._first_decision_seconds or 0, _SHORTEST_OPENING_SECONDS)
            deadline = self._opening_since and self._opening_since + timedelta(seconds=seconds)
        else:
            return
        if deadline is None:
            flaw = Flaw.WRONG_ACTOR if kind == "ClockPlay" else Flaw.ILLEGAL_COMMAND
            raise Flawed(flaw, version, f"Entry {version} ends a wait that has no such deadline.")
        if _time(body["at"]) < deadline:
            message = f"Entry {version} comes before its deadline of {deadline.isoformat()}."
            raise Flawed(Flaw.EARLY_TIMEOUT, version, message)

    def check_blame(self, version: int, body: Json) -> None:
        """Checks whom the entry names as late, as absent, or as there for an early start."""
        kind, seating = body["command"]["type"], self._seating
        named = [effect["seat"] for effect in _of_type(body, "PlayerForfeited")]
        if kind == "ForfeitOnTime":
            first = min(self._deadlines.values())
            due = [seat for seat, own in self._deadlines.items() if own == first]
        elif kind == "StartMatch":
            named, due = _of_type(body, "SeatsRemoved")[0]["seatsStaying"], sorted(seating.players)
        elif kind in ("CallOff", "RefereeForfeit") and not seating.has_started:
            named += [
                seat for one in _of_type(body, "OpeningMissed") for seat in one["absentSeats"]
            ]
            owing = (seating.owes_commitment, seating.owes_opening_share)
            due = [seat for seat in sorted(seating.signers) if any(owes(seat) for owes in owing)]
        else:
            return
        if named != due:
            raise Flawed(Flaw.WRONG_EFFECT, version, f"Entry {version} names the wrong seats.")

    def check_banks(self, version: int, body: Json) -> None:
        seating, at = self._seating, _time(body["at"])
        before, last_count = self._deadlines, self._latest.get("BanksCounted")
        self._note(body)
        is_opening = seating.is_signed and not seating.has_started and self._first_decision_seconds
        if not is_opening or len(seating.players) < self._seat_count:
            self._opening_since = None
        elif self._opening_since is None or seating.frozen_version == version:
            self._opening_since = at
        is_due = seating.has_started and any(one["type"] in _COUNTED_BY for one in body["effects"])
        banks = self._banks(version, body, before, last_count) if self._bank and is_due else None
        counts = [(one["millisLeft"], one["countedAt"]) for one in _of_type(body, "BanksCounted")]
        if counts != ([] if banks is None else [(banks, body["at"])]):
            raise Flawed(Flaw.WRONG_EFFECT, version, f"Entry {version} miscounts a bank.")
        if banks and not seating.is_over and self._deadlines != self._due(body, before, banks):
            message = f"Entry {version} has a deadline that does not follow from the bank."
            raise Flawed(Flaw.WRONG_EFFECT, version, message)

    @property
    def _bank(self) -> Json:
        return self._latest.get("TimeoutsForfeit", {}).get("timeBank") or {}

    @property
    def _first_decision_seconds(self) -> int | None:
        limits = (self._latest["MatchOpened"]["clockSeconds"], self._bank.get("seconds"))
        return min(filter(None, limits), default=None)

    @property
    def _seat_count(self) -> int:
        early = self._latest.get("SeatsRemoved")
        return len(early["seatsStaying"]) if early else self._latest["MatchOpened"]["seatCount"]

    def _note(self, body: Json) -> None:
        for effect in body["effects"]:
            kind = effect["type"]
            if kind not in ("MatchOpened", "TimeoutsForfeit") or self._seating.version == 1:
                self._latest[kind] = effect
            if kind in _LOSSES or (kind == "SeatTaken" and effect["isBot"]):
                self._without_a_clock.add(self._seating.players[effect["seat"]])
            elif kind == "SeatsAwaited":
                timed = (wait for wait in effect["waits"] if wait["deadline"])
                self._deadlines = {wait["seat"]: _time(wait["deadline"]) for wait in timed}

    def _banks(
        self, version: int, body: Json, running: dict[int, datetime], last: Json | None
    ) -> list[int]:
        used = (_time(body["at"]) - _time(last["countedAt"])) // _MILLISECOND if last else 0
        called = [seat for seat, since in self._seating.waits.items() if since == version]
        gainer = body["seat"] if body["move"] is not None and called != [body["seat"]] else None
        banks = []
        for seat in sorted(self._seating.players):
            held = last["millisLeft"][seat] if last else self._bank["seconds"] * 1000
            increment = self._bank["incrementSeconds"] * 1000 if seat == gainer else 0
            left = _bounded(held - used if seat in running else held)
            banks.append(_bounded(left + increment + _refund(body, seat)))
        return banks

    def _due(
        self, body: Json, before: dict[int, datetime], banks: list[int]
    ) -> dict[int, datetime]:
        seating, clock = self._seating, self._latest["MatchOpened"]["clockSeconds"]
        due = {}
        for seat, since in seating.waits.items():
            if seating.players[seat] in self._without_a_clock:
                continue
            if since == seating.version:
                millis = min(banks[seat], clock * 1000) if clock else banks[seat]
                due[seat] = _time(body["at"]) + millis * _MILLISECOND
            else:
                due[seat] = before[seat] + _refund(body, seat) * _MILLISECOND
        return due


def _refund(body: Json, seat: int) -> int:
    command = body["command"]
    return int(command["milliseconds"][seat]) if command["type"] == "RefundBanks" else 0


def _of_type(body: Json, kind: str) -> list[Json]:
    return [effect for effect in body["effects"] if effect["type"] == kind]


def _time(text: str) -> datetime:
    return datetime.fromisoformat(text)
