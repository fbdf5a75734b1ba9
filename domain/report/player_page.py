"""The report on one player's matches."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import datetime
from typing import NamedTuple

from msgspec.structs import replace

from domain.match import effects as fx
from domain.match.commands import ForfeitReason
from domain.report.luck import Tallies
from domain.report.luck_section import LuckSection
from domain.report.markup import Content, bullets, h, page, section, table
from domain.report.story import Story
from domain.report.trust_section import UNKNOWN_SIGNER, checking_section
from domain.report.wording import counted, day, isolated, ordinal, time_of_day, times

_MOST_LISTED = 200
_HER, _OTHERS, _BOTS = "this player", "the other people", "the computer"


class _Played(NamedTuple):
    match_id: str
    game: str
    at: datetime
    has_people: bool
    place: int | None
    """None unless the match has a result that counts."""
    even_chance: float
    timeouts: int
    late_moves: int
    is_voided: bool


@dataclass
class Career:
    """One player's matches, added one at a time, so that little is kept of each."""

    player: str
    played: list[_Played] = field(default_factory=list)
    flawed: list[str] = field(default_factory=list)
    """The ids of the matches that failed their check. They count towards no figure."""
    tallies: Tallies = field(default_factory=Tallies)
    is_signer_known: bool = True

    def add(self, story: Story) -> None:
        """Passes over a sound match in which the player had no seat, or that never started."""
        check, seats = story.check, story.seats
        own = next((i for i, seat in enumerate(seats) if seat.player == self.player), None)
        if story.findings:
            self.flawed.append(check.match_id)
        if story.findings or own is None or not any(beat.scores for beat in story.beats):
            return
        self.is_signer_known &= check.signer_known
        for luck in story.luck:
            who = _HER if luck.seat == own else _BOTS if seats[luck.seat].is_bot else _OTHERS
            self.tallies.add(who, replace(luck, source=f"{luck.source} in {story.game}"))
        places = {} if check.voided else {one.seat: one.place for one in check.standings}
        lost_on_time = seats[own].forfeited is ForfeitReason.TIME
        team = seats[own].team
        rivals = (s for i, s in enumerate(seats) if i != own and (team is None or s.team != team))
        self.played.append(
            _Played(
                check.match_id,
                story.game,
                story.beats[0].at,
                has_people=any(seat.is_person for seat in rivals),
                place=places.get(own),
                even_chance=sum(place == 1 for place in places.values()) / len(seats),
                timeouts=story.seats_with(fx.ClockRanOut).count(own) + lost_on_time,
                late_moves=sum(late.seat == own for late in check.late_moves),
                is_voided=check.voided,
            )
        )


def player_report(career: Career, name: str | None, *, is_partial: bool = False) -> str:
    """`is_partial` says that the player has older matches, which were left out."""
    title = f"Report on the matches of {isolated(name) if name else 'one player'}"
    order = (_HER, _OTHERS, _BOTS)
    tallies = sorted(career.tallies, key=lambda tally: order.index(tally.who))
    luck = LuckSection(tallies, "reports like this one")
    number = h("p.note", "If you ask for help, give the player's number: ", career.player)
    if not career.played and not career.flawed:
        verdict = h("header.verdict", h("h1", "There are no finished matches to report on yet"))
        return page(title, h("p.note", title), verdict, number)
    return page(
        title,
        h("p.note", title, ". It covers the latest ones only." if is_partial else None),
        _verdict(career, luck),
        _results(career),
        luck.section(),
        section(
            "What is proven, and what isn't",
            h(
                "p",
                "A match that passes the check was played by the rules, and no roll, spin or card "
                "was swapped afterwards. The times, and which matches are listed here, are only "
                "the server's word. The report on a single match says more.",
            ),
        ),
        checking_section("any match"),
        number,
        _matches(career),
    )


def _verdict(career: Career, luck: LuckSection) -> Content:
    count = len(career.played) + len(career.flawed)
    look = "header.verdict" if luck.is_unusual else "header.verdict.sound"
    headline = f"All {count:,} matches were played by the rules"
    basis: Content = "We replayed every move, roll and card, and found nothing wrong."
    if count == 1:
        headline = "The one match so far was played by the rules"
    if career.flawed:
        look = "header.verdict.flawed"
        headline = f"Something is wrong with {len(career.flawed):,} of {_matches_in(count)}"
        numbers = (h("small", match_id) for match_id in career.flawed[:_MOST_LISTED])
        basis = "These are left out of the figures. Ask a referee to look at them:", [*numbers]
    elif not career.is_signer_known:
        look, basis = "header.verdict", (basis, f" {UNKNOWN_SIGNER}")
        headline = "These records follow the rules, but we don't know who made them"
    return h(look, h("h1", headline), h("p", basis), bullets([luck.summary(), *_points(career)]))


def _matches_in(count: int) -> str:
    return counted(count, "match", "matches")


def _against(career: Career) -> Iterator[tuple[str, list[_Played]]]:
    for rivals, has_people in (("people", True), ("the computer", False)):
        if decided := [one for one in career.played if one.place and one.has_people == has_people]:
            yield rivals, decided


def _wins(played: list[_Played]) -> int:
    return sum(one.place == 1 for one in played)


def _points(career: Career) -> Iterator[str]:
    for rivals, played in _against(career):
        yield f"Against {rivals}, this player won {_wins(played):,} of {_matches_in(len(played))}."
    if timeouts := sum(one.timeouts for one in career.played):
        late = sum(one.late_moves for one in career.played)
        came = f" {counted(late, 'move')} reached the server too late." if late else ""
        yield f"This player ran out of time {times(timeouts)}.{came}"


def _results(career: Career) -> Content:
    rows = [
        (
            rivals.capitalize(),
            f"{len(played):,}",
            f"{_wins(played):,}",
            f"about {sum(one.even_chance for one in played):,.0f}",
        )
        for rivals, played in _against(career)
    ]
    note = (
        "An even share is what a player would win if everyone at the table played equally well. "
        "Choices matter too, so winning less is no sign of unfair luck."
    )
    headings = ("Against", "Played", "Won", "Even share")
    return section("Results", table(headings, rows), h("p.note", note)) if rows else None


def _matches(career: Career) -> Content:
    latest = sorted(career.played, key=lambda one: one.at, reverse=True)[:_MOST_LISTED]
    rows = (
        (
            (h("time", day(one.at)), h("small", f"{time_of_day(one.at)} UTC")),
            (
                f"{one.game}, against {'people' if one.has_people else 'the computer'}",
                h("small", one.match_id),
            ),
            ordinal(one.place) if one.place else "Struck out" if one.is_voided else "None",
        )
        for one in latest
    )
    title = "The matches" if len(career.played) <= _MOST_LISTED else "The latest matches"
    return section(title, h("div.moves", table(("Day", "Game", "Place"), rows))) if latest else None
