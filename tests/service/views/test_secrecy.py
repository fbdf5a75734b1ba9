"""Twin matches of 300 Wishes look the same through the API to whoever may not tell them apart."""

from contextlib import ExitStack
from datetime import UTC, datetime
from functools import cache

import pytest

from domain.editions.content import standard_edition
from domain.game.audience import WHOLE_TRUTH
from domain.game.chance import SEED_BYTES
from domain.games.wishes import GAME
from domain.match.visible import see_entry
from domain.streams.notices import NoticeKind
from domain.testing.conformance.script import InjectedSeed
from domain.testing.conformance.twins import twins_of
from tests.domain.testing.conformance.secrets import wishes
from tests.harness import ApiError, eventually
from tests.harness.everything import UNVERSIONED, everything
from tests.harness.notices import own_notices, read_notices
from tests.harness.receiver import Receiver, settings_for

# These follow from a match's id or its salts. The game and the edition are public and long.
ASIDE = UNVERSIONED | {"matchId", "inviteCode", "hash", "receipt", "game", "edition"}
WITH_ENTRIES = everything("Match", ASIDE, prefixes=["Wishes"])
MATCH = everything("Match", ASIDE | {"entries"}, prefixes=["Wishes"])
UPDATE = f"entry {{ {everything('Entry', ASIDE, prefixes=['Wishes'])} }} match {{ {MATCH} }}"


class Stage:
    """A server whose clock stands still and whose draws are injected, with one company for all."""

    def __init__(self, deployment, seats, worker=False, **settings):
        now, self.seeds = datetime.now(UTC), []
        wiring = {"now": lambda: now, "new_seed": self.seeds.pop}
        self.server = deployment.serve(worker=worker, wiring=wiring, words="everywhere", **settings)
        self.viewers = {seat: self.server.guest(f"Guest {seat}") for seat in [*range(seats), None]}

    def open(self, script):
        self.seeds.append(InjectedSeed(bytes(SEED_BYTES), script.draws))
        options = {"game": "wishes", "seats": script.seats, "visibility": "PUBLIC"}
        match_id = self.viewers[0].command("createMatch", **options)["match"]["matchId"]
        for seat in range(1, script.seats):
            self.viewers[seat].command("joinMatch", matchId=match_id)
        return match_id

    def play(self, match_id, seat, notation, text=None, selection=UPDATE):
        given = {"matchId": match_id, "move": notation, "text": text}
        return self.viewers[seat].command("play", selection, **given)

    def perform(self, script, first, last_by_viewer, guesses):
        """All that each viewer is told from version `first` to her last, by viewer and question."""
        match_id, told = self.open(script), {}
        choices = dict(enumerate(script.choices, script.seats + 1))
        for version in range(script.seats + 1, first):
            choice = choices[version]
            self.play(match_id, choice.seat, choice.notation, choice.text, "entry { version }")
        with ExitStack() as held:
            feeds = {
                seat: held.enter_context(viewer.follow(match_id, UPDATE, afterVersion=first - 1))
                for seat, viewer in self.viewers.items()
            }
            for version in range(first, max(last_by_viewer.values()) + 1):
                choice = choices[version]
                reply = self.play(match_id, choice.seat, choice.notation, choice.text)
                for seat, last in last_by_viewer.items():
                    update = next(feeds[seat])
                    if version <= last:
                        told[seat, f"update {version}"] = update
                    if version <= last and seat == choice.seat:
                        told[seat, f"reply {version}"] = reply
                    if version == last or (version == first < last):
                        told |= self.probe(match_id, seat, version, guesses)
                    if version == last:
                        told |= self.look_back(match_id, seat, range(first - 1, last + 1))
        return match_id, told

    def probe(self, match_id, seat, version, guesses):
        viewer = self.viewers[seat]
        own = {move["notation"] for move in viewer.match(match_id)["legalMoves"]}
        other_seat = 1 if seat == 0 else 0
        errors = {
            "another seat's view": refusal(viewer.match, match_id, asSeat=other_seat),
            "the whole truth": refusal(viewer.match, match_id, wholeTruth=True),
            **{move: refusal(self.play, match_id, seat, move) for move in guesses - own},
        }
        whole = viewer.match(match_id, WITH_ENTRIES)
        return {(seat, f"errors at {version}"): errors, (seat, f"query at {version}"): whole}

    def look_back(self, match_id, seat, versions):
        ask = self.viewers[seat].match
        return {(seat, f"history {v}"): ask(match_id, MATCH, version=v) for v in versions}


def refusal(ask, *arguments, **options):
    with pytest.raises(ApiError) as raised:
        ask(*arguments, **options)
    return raised.value.code, raised.value.rule, raised.value.message


@cache
def pairs(seats, seed):
    return list(twins_of(GAME, standard_edition(GAME), seats, seed, wishes))


def longest_secret(seats, change, longer_than=1):
    """From the first match that has such twins, the pair that its viewers can tell apart least."""
    for seed in range(20):
        fitting = [
            t for t in pairs(seats, seed) if change in t.change and t.secret_lasts > longer_than
        ]
        if fitting:
            return max(fitting, key=lambda twins: sum(twins.alike_until.values()))
    raise AssertionError(f"No twin in which {change!r} keeps a secret.")


def differences(deployment, twins, versions):
    """The questions to which some viewer got two answers, in so many versions from the fork."""
    stage = Stage(deployment, twins.scripts[0].seats)
    last_by_viewer = {
        seat: min(last, twins.fork + versions - 1)
        for seat, last in twins.alike_until.items()
        if last >= twins.fork
    }
    assert None in last_by_viewer
    assert len(last_by_viewer) > 1
    made = [[choice.notation for choice in script.choices] for script in twins.scripts]
    telling = next((pair for pair in zip(*made, strict=False) if pair[0] != pair[1]), ())
    guesses = {"no such move", *telling}
    (one_id, one), (other_id, other) = (
        stage.perform(script, twins.fork, last_by_viewer, guesses) for script in twins.scripts
    )
    referee = stage.server.with_role("referee")
    truths = [
        referee.match(each, MATCH, wholeTruth=True, version=twins.fork)
        for each in (one_id, other_id)
    ]
    assert truths[0] != truths[1], "The twins must really differ."
    assert one.keys() == other.keys()
    return [question for question in one if one[question] != other[question]]


@pytest.mark.parametrize(
    ("seats", "change"),
    [(4, "are exchanged"), (3, "is `give"), (4, "is `rank"), (3, "has other words")],
)
def test_nobody_else_can_tell_a_deal_a_gift_a_ranking_or_a_written_wish(embedded, seats, change):
    assert differences(embedded, longest_secret(seats, change), versions=2 * seats + 1) == []


def test_a_discarded_card_stays_secret_through_later_rounds(cluster):
    entries_in_a_round = 9
    twins = longest_secret(3, " gives ", longer_than=2 * entries_in_a_round)
    assert differences(cluster, twins, versions=100) == []


def test_a_leak_planted_in_the_service_is_caught(embedded, monkeypatch):
    monkeypatch.setattr(
        "service.views.entries.see_entry", lambda entry, _: see_entry(entry, WHOLE_TRUTH)
    )
    twins = longest_secret(3, "is `give")
    found = differences(embedded, twins, versions=1)
    assert (None, f"update {twins.fork}") in found
    assert (None, f"query at {twins.fork}") in found


def noticed_in_twins(deployment, twins):
    """For each twin, what a studio and each player are told of it for as long as it is secret."""
    last = twins.alike_until[None]
    with Receiver(kinds=list(NoticeKind)) as hook:
        stage = Stage(deployment, twins.scripts[0].seats, worker=True, **settings_for(hook))
        ids = [stage.open(script) for script in twins.scripts]
        for match_id, script in zip(ids, twins.scripts, strict=True):
            for choice in script.choices[: last - script.seats]:
                stage.play(match_id, choice.seat, choice.notation, choice.text, "entry { version }")
        read, _ = read_notices(stage.server.with_role("service"))
        eventually(lambda: len(hook.taken) == len(read))
    told = {"query": read, "webhook": hook.taken}
    told |= {seat: own_notices(viewer) for seat, viewer in stage.viewers.items()}
    # A notice's id and cursor follow from the public hash and the place in the log.
    aside = {"id": None, "cursor": None, "matchId": None}
    return [
        {way: [n | aside for n in notices if n["matchId"] == each] for way, notices in told.items()}
        for each in ids
    ]


@pytest.mark.parametrize("change", ["is `give", "has other words"])
def test_notices_and_webhooks_tell_no_twin_from_the_other(embedded, change):
    one, other = noticed_in_twins(embedded, longest_secret(3, change))
    assert {"MATCH_STARTED", "TURN_BEGAN"} <= {notice["kind"] for notice in one["webhook"]}
    assert one[1]
    assert one == other
