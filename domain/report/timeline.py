"""What happened when: the moments that disputes are about, and then every move."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from datetime import datetime
from typing import NamedTuple

from domain.match import effects as fx
from domain.match.commands import Actor
from domain.record.annexes import Ruling, Verdict
from domain.report.markup import Content, h, section, table
from domain.report.story import Beat, Story
from domain.report.wording import day, period, time_of_day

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
        note = "Times are in UTC, which may differ from your own clock."
        if seconds := self.story.clock_seconds:
            note = f"Players had {period(seconds)} for each move. {note}"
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
        return h("b", f"{who}: {self.with_names(beat.move)}"), h("small", sentences)

    def _is_bot(self, seat: int) -> bool:
        return 0 <= seat < len(self.story.seats) and self.story.seats[seat].is_bot

    def _of_play(self) -> Iterator[_Moment]:
        for beat in self.story.beats:
            for effect, sentence in beat.notable:
                if isinstance(effect, fx.ClockRanOut):
                    who = self._name(effect.seat)
                    told = f"Time ran out for {who}, so the computer played “{beat.move}”."
                    yield _Moment(beat.at, beat.version, self.with_names(told))
                else:
                    yield _Moment(beat.at, beat.version, self.with_names(sentence))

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
    rows, today = [], None
    for at, version, what in moments:
        date = h("small", day(at)) if day(at) != today else None
        rows.append(((h("time", time_of_day(at)), date), str(version or ""), what))
        today = day(at)
    return table(("Time", "Entry", "What happened"), rows)
