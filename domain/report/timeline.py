"""What happened when: the moments that disputes are about, and then every move."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from datetime import datetime
from itertools import groupby
from typing import NamedTuple

from domain.game.vocabulary import Effect
from domain.match import effects as fx
from domain.match.commands import Actor, ForfeitReason
from domain.record.annexes import Ruling, Verdict
from domain.report.markup import Content, h, section, table
from domain.report.story import Beat, Story
from domain.report.wording import day, period, time_of_day

_LONGEST_HEADING = 60

VERDICTS = {
    Verdict.DISMISSED: "A referee dismissed the dispute.",
    Verdict.UPHELD: "A referee agreed with the dispute, and let the result stand.",
    Verdict.VOIDED: "A referee struck out the result, so it doesn't count.",
}


class _Moment(NamedTuple):
    at: datetime
    version: int | None
    what: Content


class Timeline(NamedTuple):
    story: Story
    names: Sequence[str]
    with_names: Callable[[str], str]
    """Puts players' names in a sentence that names seats by number."""
    reasons: Mapping[str, str]

    def section(self) -> Content:
        moments = sorted(
            (*self._of_play(), *self._beside_play()), key=lambda one: one.at.timestamp()
        )
        note = (
            "Times are in UTC, which may differ from your own clock. "
            "An entry is a numbered step in the match's record."
        )
        if seconds := self.story.clock_seconds:
            note = f"Players had {period(seconds)} for each move. {note}"
        if bank := self.story.bank:
            more = (
                f", and {period(bank.increment_seconds)} more with each turn"
                if bank.increment_seconds
                else ""
            )
            note = f"Each player had {period(bank.seconds)} for the whole match{more}. {note}"
        return section("What happened when", h("p.note", note), _table(moments))

    def every_move(self) -> Content:
        beats = (beat for beat in self.story.beats if beat.sentences or beat.move)
        moments = [_Moment(beat.at, beat.version, self._told(beat)) for beat in beats]
        return section("Every move", h("div.moves", _table(moments))) if moments else None

    def _name(self, seat: int) -> str:
        return self.names[seat] if 0 <= seat < len(self.names) else "A player"

    def _told(self, beat: Beat) -> Content:
        sentences = self.with_names(" ".join(beat.sentences))
        if beat.seat is None or beat.move is None:
            return sentences
        who = self._name(beat.seat)
        if beat.by is Actor.CLOCK or (beat.by is Actor.BOT and not self._is_bot(beat.seat)):
            who = f"The computer, for {who}"
        if len(beat.move) <= _LONGEST_HEADING:
            who += f": {self.with_names(beat.move)}"
        return h("b", who), h("small", sentences)

    def _is_bot(self, seat: int) -> bool:
        return 0 <= seat < len(self.story.seats) and self.story.seats[seat].is_bot

    def _of_play(self) -> Iterator[_Moment]:
        for beat in self.story.beats:
            for effect, sentence in beat.notable:
                told = self._plainly(effect, beat) or self.with_names(sentence)
                yield _Moment(beat.at, beat.version, told)

    def _plainly(self, effect: Effect, beat: Beat) -> str | None:
        match effect:
            case fx.ClockRanOut(seat) if beat.move:
                move = self.with_names(beat.move)
                return f"Time ran out for {self._name(seat)}. The computer played: {move}."
            case fx.ClocksExtended(seconds):
                return f"The server had been down, so {period(seconds)} went back on the clock."
            case fx.PlayerWentAway(seat):
                return (
                    f"After three timeouts in a row, the computer took over for {self._name(seat)}."
                )
            case fx.PlayerReturned(seat):
                return f"{self._name(seat)} came back."
            case fx.PlayerResigned(seat):
                return f"{self._name(seat)} gave up."
            case fx.PlayerForfeited(seat, ForfeitReason.TIME):
                return f"Time ran out for {self._name(seat)}, who lost because of it."
            case fx.MatchStarted():
                return "The match began."
            case fx.MatchFinished():
                return "The match ended."
        return None

    def _beside_play(self) -> Iterator[_Moment]:
        check = self.story.check
        for late in check.late_moves:
            came = f"A move by {self._name(late.seat)} reached the server {late.lateness}."
            note = f"The deadline was at {time_of_day(late.deadline)}. The move didn't count."
            yield _Moment(late.arrived_at, late.version, (h("b", came), h("small", note)))
        for dispute in check.disputes:
            told = f"{self._name(dispute.seat)} disputed entry {dispute.version}."
            waiting = "" if dispute.ruling else " No referee has ruled on that yet."
            yield _Moment(dispute.opened_at, None, told + waiting)
        yield from map(self._of_ruling, self.story.rulings)
        for look in check.looks:
            yield _Moment(look.at, None, "A referee looked at the hidden cards, during play.")
        for restore in check.restores:
            told = "The server went back to a backup, which may have lost some moves."
            yield _Moment(restore.at, None, told)

    def _of_ruling(self, ruling: Ruling) -> _Moment:
        words = self.reasons.get(ruling.reason.digest)
        reason = h("small", "The reason: “", h("bdi", words), "”") if words else None
        return _Moment(ruling.at, None, (h("b", VERDICTS[ruling.verdict]), reason))


def _table(moments: Iterable[_Moment]) -> Content:
    """A table for each day."""
    return [
        (h("h3", date), table((), ((_when(one), one.what) for one in of_that_day)))
        for date, of_that_day in groupby(moments, lambda moment: day(moment.at))
    ]


def _when(moment: _Moment) -> Content:
    entry = h("small", f"entry\N{NO-BREAK SPACE}{moment.version}") if moment.version else None
    return h("time", time_of_day(moment.at)), entry
