"""The report on one match."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence

from domain.audit import Flaw
from domain.match import effects as fx
from domain.match.commands import ForfeitReason
from domain.record import Verdict
from domain.report.charts import score_chart
from domain.report.luck import Tallies
from domain.report.luck_section import LuckSection
from domain.report.markup import Content, bullets, h, page, section, table
from domain.report.story import Story
from domain.report.timeline import VERDICTS, Timeline
from domain.report.trust_section import UNKNOWN_SIGNER, checking_section, trust_section
from domain.report.wording import counted, day, isolated, listed, ordinal, times, troubles

_SEAT = re.compile(r"\b[Ss]eat (\d{1,2})\b")


def match_report(story: Story, names: Mapping[str, str], reasons: Mapping[str, str]) -> str:
    """`names` are by player id, and rulings' `reasons` by digest. Either may lack any or all."""
    seats = [_seat_name(story, seat, names) for seat in range(len(story.seats))]

    def with_names(sentence: str) -> str:
        return _SEAT.sub(lambda m: seats[int(m[1])] if int(m[1]) < len(seats) else m[0], sentence)

    tallies = Tallies()
    for luck in sorted(story.luck, key=lambda luck: luck.seat) if not story.findings else ():
        tallies.add(seats[luck.seat], luck)
    luck_section = LuckSection(tallies, "matches")
    timeline = Timeline(story, seats, with_names, reasons)
    title = f"Report on a match of {story.game}"
    when = f", {day(story.beats[0].at)}" if story.beats else ""
    return page(
        title,
        h("p.note", title + when),
        _verdict(story, seats, luck_section),
        _players(story, seats),
        _scores(story, seats),
        None if story.findings else luck_section.section(),
        timeline.section(),
        trust_section(story, seats),
        checking_section("this match"),
        h("p.note", "If you ask for help, give the match's number: ", story.check.match_id),
        timeline.every_move(),
    )


def _seat_name(story: Story, index: int, names: Mapping[str, str]) -> str:
    seat, character = story.seats[index], story.characters[index]
    name = "Computer" if seat.is_bot else names.get(seat.player or "")
    if name is None:
        return character or f"Player {index + 1}"
    namesakes = sum(
        name == ("Computer" if other.is_bot else names.get(other.player or ""))
        for other in story.seats
    )
    apart = character or (f"player {index + 1}" if namesakes > 1 else None)
    return f"{isolated(name)} ({apart})" if apart else isolated(name)


def _verdict(story: Story, seats: Sequence[str], luck: LuckSection) -> Content:
    if story.findings:
        codes = {finding.code for finding in story.findings}
        headline, advice = "Something is wrong with this match", "Ask a referee to look at it."
        if codes & {Flaw.BAD_SIGNATURE, Flaw.UNTRUSTED_KEY}:
            headline, advice = "This copy can't be trusted", "Get the record from the server again."
        warning = h("p", f"Don't rely on the result, or on anything below. {advice}")
        return h("header.verdict.flawed", h("h1", headline), troubles(story.findings), warning)
    is_known = story.check.signer_known
    headline = "This match was played by the rules"
    basis = "We replayed every move, roll and card from its record, and found nothing wrong."
    if not is_known:
        headline = "This record follows the rules, but we don't know who made it"
        basis += f" {UNKNOWN_SIGNER}"
    elif story.check.voided:
        headline = "This match followed the rules, but its result was struck out"
    is_plain = is_known and not story.check.voided and not luck.is_unusual
    points = (_result(story, seats), luck.summary(), *_clock(story, seats), *_disputes(story))
    look = "header.verdict.sound" if is_plain else "header.verdict"
    return h(look, h("h1", headline), h("p", basis), bullets(points))


def _result(story: Story, seats: Sequence[str]) -> Content:
    winners = [seats[one.seat] for one in story.check.standings if one.place == 1]
    if story.check.standings and not winners:
        return h("b", "The match was played to its end, and nobody won.")
    if not winners:
        return h("b", "The match was stopped early, and nobody won.")
    verb = "won" if len(winners) == 1 else "shared first place"
    if story.check.voided:
        verb = "came first, but that doesn't count"
    left = [
        f" {name} {'gave up' if seat.resigned else 'lost by forfeit'}."
        for name, seat in zip(seats, story.seats, strict=True)
        if seat.gave_up and seat.forfeited is not ForfeitReason.TIME
    ]
    return h("b", f"{listed(winners)} {verb}."), left


def _clock(story: Story, seats: Sequence[str]) -> Iterator[Content]:
    timeouts = Counter(story.seats_with(fx.ClockRanOut))
    for seat, name in enumerate(seats):
        late = [one.lateness for one in story.check.late_moves if one.seat == seat]
        told = "The server has no note of a move that came too late."
        if late:
            which = "The player's own move" if timeouts[seat] <= 1 else "One of the player's moves"
            told = f"{which} reached the server {late[0]}, too late to count."
            told += f" {counted(len(late) - 1, 'more move')} came late too." if late[1:] else ""
        if timeouts[seat]:
            ran_out = h("b", f"Time ran out for {name} {times(timeouts[seat])},")
            yield ran_out, f" and the computer moved instead. {told}"
        elif story.seats[seat].forfeited is ForfeitReason.TIME:
            yield h("b", f"Time ran out for {name}, who lost because of it."), f" {told}"
    is_timed = story.clock_seconds or story.bank
    if is_timed and not timeouts and not story.seats_with(fx.PlayerForfeited):
        yield h("b", "Nobody ran out of time.")


def _disputes(story: Story) -> Iterator[str]:
    verdicts = dict.fromkeys(ruling.verdict for ruling in story.rulings)
    yield from (VERDICTS[verdict] for verdict in verdicts if verdict is not Verdict.VOIDED)
    if any(dispute.ruling is None for dispute in story.check.disputes):
        yield "A dispute is waiting for a referee."


def _players(story: Story, seats: Sequence[str]) -> Content:
    standings = [one for one in story.check.standings if 0 <= one.seat < len(seats)]
    if not standings:
        seated = (name for name, seat in zip(seats, story.seats, strict=True) if seat.player)
        return section("Who played", bullets(seated)) if seats else None
    rows = ((ordinal(one.place), seats[one.seat], str(one.score)) for one in standings)
    title = "The result that the record claims" if story.findings else "Who played, and who won"
    return section(title, table(("Place", "Player", "Score"), rows))


def _scores(story: Story, seats: Sequence[str]) -> Content:
    history = [beat.scores for beat in story.beats if len(beat.scores) == len(seats)]
    return section("The scores over time", score_chart(history, seats)) if history else None
