"""Everything that a caller can ask for, with who may. Both APIs are tried from this one table."""

from collections.abc import Callable
from secrets import token_urlsafe
from typing import NamedTuple

import msgspec

from domain.streams.notices import Cursor
from service.players.registry import Players
from service.usecases.players.rescuing import Rescuing
from tests.harness import Party
from tests.harness.company import own_terms, seek
from tests.harness.signing import Device

ROLES = ("nobody", "stranger", "rival", "owner", "referee", "teacher", "admin", "service")
TEACHERS_GROUP = "class-4b"
OK, SIGN_IN, NO = "OK", "UNAUTHENTICATED", "FORBIDDEN"
BAD, EARLY = "BAD_INPUT", "WRONG_STATUS"


class Cast:
    """The owner hosts each match, and the rival sits in it. Each scene is a new private match.

    The teacher is a referee who is limited to `TEACHERS_GROUP`.
    """

    def __init__(self, server):
        self.nobody = server.anonymous()
        self.stranger, self.rival, self.owner, self.third = map(server.guest, "SROT")
        self.referee, self.admin = server.with_role("referee"), server.with_role("admin")
        self.teacher = server.with_role("referee", groups=[TEACHERS_GROUP])
        self.service = server.with_role("service")

    def _open(self, *guests, **options):
        match = self.owner.command("createMatch", game="wishes", seats=3, **options)["match"]
        for guest in guests:
            guest.command("joinMatch", inviteCode=match["inviteCode"])
        return match

    def nothing(self):
        return {}

    def waiting(self):
        return {"matchId": self._open(self.rival)["matchId"]}

    def enough(self):
        match = self.owner.command("createMatch", game="wishes", seats=4)["match"]
        for guest in (self.rival, self.third):
            guest.command("joinMatch", inviteCode=match["inviteCode"])
        return {"matchId": match["matchId"]}

    def public(self):
        return {"matchId": self._open(self.rival, visibility="PUBLIC")["matchId"]}

    def invited(self):
        return {"code": self._open(self.rival)["inviteCode"]}

    def signed(self):
        """Only the owner signs."""
        match_id = self._open(self.rival, self.third, signed=True)["matchId"]
        self._device = Device(self.owner, match_id)
        return {"matchId": match_id, **self._device.commitment()}

    def frozen(self):
        scene = self.signed()
        self._device.commit()
        return {
            "matchId": scene["matchId"],
            "proof": msgspec.to_builtins(self._device.signer.reveal()),
        }

    def playing(self):
        match_id = self._open(self.rival, self.third)["matchId"]
        self.owner.command("play", matchId=match_id, move="write", text="A secret wish")
        self.referee.match(match_id, wholeTruth=True)
        return {"matchId": match_id}

    def over(self):
        scene = self.playing()
        for player in (self.third, self.rival):
            player.command("resign", **scene)
        return scene

    def rematched(self):
        scene = self.over()
        self.owner.command("rematch", **scene)
        return scene

    def rematch(self):
        return {"matchId": self.owner.command("rematch", **self.over())["match"]["matchId"]}

    def named(self):
        return {"matchId": self._open(self.rival, firstSeat=1)["matchId"]}

    def voided(self):
        scene = self.over()
        self.referee.command("voidResult", "voided", "RefereeInput", **scene, **REASON)
        return scene

    def disputed(self):
        scene = self.playing()
        self._dispute(scene)
        return scene

    def dispute(self):
        return {"disputeId": self._dispute(self.playing())}

    def noticed(self):
        """Each caller has a notice of her own, so that a subscription has something to give."""
        callers = (getattr(self, role) for role in ROLES[1:])
        for caller in callers:
            self.owner.server.call(self.owner.server.app[Players].note_export(caller.id))
        return {}

    def player(self):
        return {"playerId": self.owner.id}

    def bystander(self):
        return {"playerId": self.nobody.server.guest().id}

    def banned(self):
        scene = self.bystander()
        self.admin.ask(
            'mutation($playerId: ID!) { banPlayer(id: $playerId, reason: "Rude") { id } }', **scene
        )
        return scene

    def owner_banned(self):
        query = 'mutation($id: ID!) { banPlayer(id: $id, reason: "Rude") { id } }'
        self.admin.ask(query, id=self.owner.id)
        return {}

    def secret(self):
        return {"secret": token_urlsafe(24)}

    def recoverable(self):
        scene = self.secret()
        self.nobody.server.guest().ask(
            "mutation($secret: String!) { setRecoverySecret(secret: $secret) { id } }", **scene
        )
        return scene

    def rescuable(self):
        server = self.nobody.server
        offered = server.call(server.app[Rescuing].offer(server.guest().id))
        return {"code": offered.code, **self.secret()}

    def talking(self):
        scene = self.waiting()
        self.owner.ask(
            'mutation($matchId: ID!) { say(matchId: $matchId, phrase: "hello") { seat } }', **scene
        )
        return scene

    def company(self):
        return {"game": "wishes", "players": [self.owner.id, self.rival.id, self.third.id]}

    def grouped(self):
        terms = self.company() | {"group": TEACHERS_GROUP}
        return self.service.command(
            "arrangeMatch", "match { matchId }", "ArrangeMatchInput", **terms
        )["match"]

    def group_dispute(self):
        scene = self.grouped()
        for player in (self.owner, self.rival):
            player.command("play", **scene, move="write", text="A secret wish")
        return {"disputeId": self._dispute(scene)}

    def invitable(self):
        return self.waiting() | {"playerId": self.nobody.server.guest().id}

    def terms(self):
        return own_terms()

    def seek(self):
        return {"seekId": seek(self.owner, own_terms())["id"]}

    def closed_seek(self):
        scene = self.seek()
        self.owner.ask("mutation($seekId: ID!) { cancelSeek(id: $seekId) { id } }", **scene)
        return scene

    def rated(self):
        return {
            "playerId": Party(self.owner.server, "wishes", 3, visibility="PUBLIC").finish().host.id
        }

    def external(self):
        self.service.ask('mutation { signInPlayer(externalId: "user-7") { token } }')
        return {"externalId": "user-7"}

    def _dispute(self, scene):
        complaint = {**scene, "version": 3, "reason": "Odd cards"}
        return self.owner.command("openDispute", "id", "OpenDisputeInput", **complaint)["id"]


class Operation(NamedTuple):
    field: str
    route: str
    """The `operationId`."""
    scene: Callable[[Cast], dict]
    outcomes: tuple[str, ...]
    """For each of `ROLES`."""
    given: dict = {}  # noqa: RUF012

    def __str__(self):
        return "-".join([self.route, self.scene.__name__, *self.given])


def only(*allowed, **others):
    """The outcomes where only `allowed` may: `only("admin", "service", owner=BAD)`."""
    outcomes = dict.fromkeys(ROLES, NO) | {"nobody": SIGN_IN} | dict.fromkeys(allowed, OK) | others
    return tuple(outcomes.values())


ANYONE = only(*ROLES)
SIGNED_IN = only(*ROLES[1:])
SEAT_TAKERS = only(*ROLES[1:], service=NO)
GUESTS = only("stranger", "rival", "owner")
WATCHERS = only("rival", "owner", "referee", "service")
PLAYERS = only("rival", "owner")
HOST = only("owner")
SEAT_0 = only("owner", "referee")
REFEREES = only("referee")
ANY_REFEREE = only("referee", "teacher")
ADMINS = only("admin")
OFFICIALS = only("referee", "service")
REPORT_READERS = only("owner", "referee", "teacher", "service")
SERVICES = only("service")
SUPPORT = only("admin", "service")
GUESTS_WITHOUT_OIDC = only(stranger=BAD, rival=BAD, owner=BAD)
SUPPORT_DESK = only("referee", "teacher", "admin", "service")
UNSEATED = only(*ROLES[1:], rival=BAD, owner=BAD, service=NO)
NO_NEWCOMER = only(rival=BAD, owner=BAD)
SIGNER = only("owner", rival=EARLY)
NOT_AWAY = only(rival=EARLY, owner=EARLY)

WHOLE_TRUTH, AS_HOST = {"wholeTruth": True}, {"asSeat": 0}
COMPLAINT = {"version": 3, "reason": "Odd cards"}
RULING = {"verdict": "UPHELD", "reason": "So they are"}
REASON = {"reason": "A no-show"}
ONE_OVER = {"status": "FINISHED", "first": 1}
NEW_MATCH = {"game": "glamour", "seats": 3, "character": "rapunzel", "clockSeconds": 600}
FROM_THE_START = {"after": str(Cursor())}

_ROWS = [
    ("Mutation.createGuest", "createGuest", Cast.nothing, ANYONE, {"name": "Ada"}),
    ("Mutation.renewToken", "renewToken", Cast.nothing, GUESTS),
    ("Query.me", "getMe", Cast.nothing, SIGNED_IN),
    ("Query.myRoles", "listMyRoles", Cast.nothing, SIGNED_IN),
    ("Mutation.deleteMe", "deleteMe", Cast.nothing, SIGNED_IN),
    ("Mutation.deleteMe", "deleteMeWithSecret", Cast.secret, SIGNED_IN),
    ("Mutation.erasePlayer", "erasePlayer", Cast.player, ADMINS),
    ("Query.guestsAllowed", "getGuestsAllowed", Cast.nothing, ANYONE),
    ("Mutation.signInPlayer", "signInPlayer", Cast.nothing, SERVICES, {"externalId": "u-1"}),
    ("Mutation.setRecoverySecret", "setRecoverySecret", Cast.secret, GUESTS),
    ("Mutation.checkRecoverySecret", "checkRecoverySecret", Cast.secret, GUESTS),
    ("Mutation.rescue", "rescue", Cast.rescuable, ANYONE),
    ("Mutation.recover", "recover", Cast.recoverable, ANYONE),
    ("Mutation.linkAccount", "linkAccount", Cast.nothing, GUESTS_WITHOUT_OIDC, {"oidcToken": "x"}),
    ("Mutation.signOut", "signOut", Cast.nothing, SIGNED_IN, {"everywhere": True}),
    ("Mutation.renameMe", "renameMe", Cast.nothing, SIGNED_IN, {"name": "Ada"}),
    ("Mutation.resetName", "resetName", Cast.player, ADMINS),
    ("Query.phrases", "listPhrases", Cast.nothing, ANYONE),
    ("Mutation.say", "say", Cast.waiting, PLAYERS, {"phrase": "good-luck"}),
    ("Subscription.tableTalk", "followTableTalk", Cast.talking, WATCHERS),
    ("Subscription.presence", "followPresence", Cast.waiting, PLAYERS),
    ("Mutation.blockPlayer", "blockPlayer", Cast.bystander, SIGNED_IN),
    ("Mutation.unblockPlayer", "unblockPlayer", Cast.bystander, SIGNED_IN),
    ("Query.myBlocks", "listMyBlocks", Cast.nothing, SIGNED_IN, {"first": 2}),
    ("Mutation.banPlayer", "banPlayer", Cast.bystander, SUPPORT, {"reason": "Rude"}),
    ("Mutation.unbanPlayer", "unbanPlayer", Cast.banned, SUPPORT),
    ("Query.ban", "getBan", Cast.banned, SUPPORT),
    ("Query.games", "listGames", Cast.nothing, ANYONE),
    ("Game.editions", "listEditions", Cast.nothing, ANYONE, {"gameId": "glamour"}),
    ("Mutation.createMatch", "createMatch", Cast.nothing, SEAT_TAKERS, NEW_MATCH),
    ("Query.invitation", "getInvitation", Cast.invited, ANYONE),
    ("Mutation.joinMatch", "acceptInvitation", Cast.invited, UNSEATED, {"character": "pebble"}),
    ("Mutation.joinMatch", "joinMatch", Cast.public, UNSEATED, {"entropy": "Mine"}),
    ("Mutation.joinMatch", "joinMatch", Cast.waiting, NO_NEWCOMER),
    ("Mutation.addEntropy", "addEntropy", Cast.waiting, PLAYERS, {"entropy": "Mine"}),
    ("Mutation.addBot", "addBot", Cast.waiting, HOST),
    ("Mutation.startMatch", "startMatch", Cast.enough, HOST),
    ("Mutation.leaveMatch", "leaveMatch", Cast.waiting, PLAYERS),
    ("Mutation.cancelMatch", "cancelMatch", Cast.waiting, HOST),
    ("Mutation.removePlayer", "removePlayer", Cast.waiting, HOST, {"seat": 1}),
    ("Mutation.nameFirstSeat", "nameFirstSeat", Cast.waiting, HOST, {"seat": 1}),
    ("Mutation.clearFirstSeat", "clearFirstSeat", Cast.named, HOST),
    ("Mutation.declineSeat", "declineSeat", Cast.rematch, only("rival")),
    ("Mutation.rematch", "rematch", Cast.over, PLAYERS),
    ("Mutation.commitSeat", "commitSeat", Cast.signed, SIGNER),
    ("Mutation.addShare", "addShare", Cast.frozen, SIGNER),
    ("Mutation.arrangeMatch", "arrangeMatch", Cast.company, SERVICES, {"reference": "final"}),
    ("Mutation.invitePlayer", "invitePlayer", Cast.invitable, HOST),
    ("Mutation.seekMatch", "seekMatch", Cast.terms, SEAT_TAKERS),
    ("Mutation.cancelSeek", "cancelSeek", Cast.seek, only("owner")),
    ("Query.mySeeks", "listMySeeks", Cast.seek, SIGNED_IN),
    ("Subscription.seekUpdates", "followSeek", Cast.closed_seek, only("owner")),
    ("Mutation.play", "play", Cast.playing, PLAYERS, {"move": "write", "text": "A pony"}),
    ("Mutation.resign", "resign", Cast.playing, PLAYERS),
    ("Mutation.returnToSeat", "returnToSeat", Cast.playing, NOT_AWAY),
    ("Subscription.matchUpdates", "followMatch", Cast.playing, WATCHERS, {"afterVersion": 3}),
    ("Subscription.matchUpdates", "followMatch", Cast.public, SIGNED_IN, {"afterVersion": 0}),
    ("Query.match", "getMatch", Cast.playing, WATCHERS),
    ("Query.match", "getMatch", Cast.public, SIGNED_IN, {"version": 1}),
    ("Query.match", "getMatch", Cast.playing, SEAT_0, AS_HOST),
    ("Query.match", "getMatch", Cast.playing, REFEREES, WHOLE_TRUTH),
    ("Query.match", "getMatch", Cast.over, WATCHERS, WHOLE_TRUTH),
    ("Match.entries", "listEntries", Cast.playing, WATCHERS, {"after": "2", "first": 2}),
    ("Match.entries", "listEntries", Cast.playing, SEAT_0, AS_HOST),
    ("Match.entries", "listEntries", Cast.playing, REFEREES, WHOLE_TRUTH),
    ("Match.edition", "getEdition", Cast.playing, WATCHERS),
    ("Match.seed", "getSeed", Cast.over, WATCHERS),
    ("Match.rematch", "getRematch", Cast.rematched, WATCHERS),
    ("Query.lobby", "listLobby", Cast.nothing, SIGNED_IN, {"game": "wishes", "first": 2}),
    ("Subscription.lobbyUpdates", "followLobby", Cast.nothing, SIGNED_IN, {"first": 2}),
    ("Query.myMatches", "listMyMatches", Cast.playing, SIGNED_IN, {"awaitingMe": True}),
    ("Subscription.myTurns", "followMyTurns", Cast.playing, SIGNED_IN),
    ("Query.myResults", "listMyResults", Cast.over, SIGNED_IN),
    ("Query.results", "listResults", Cast.player, SIGNED_IN),
    ("Query.leaderboard", "listLeaders", Cast.over, SIGNED_IN, {"gameId": "wishes"}),
    ("Query.player", "getPlayer", Cast.player, SIGNED_IN),
    ("Query.player", "findPlayer", Cast.external, only("admin", "service")),
    ("Query.players", "listPlayers", Cast.nothing, SUPPORT_DESK, {"name": "O", "first": 1}),
    ("Query.matches", "listMatches", Cast.over, only("referee", "teacher", "service"), ONE_OVER),
    ("Player.rating", "getRating", Cast.rated, SIGNED_IN, {"game": "wishes"}),
    (
        "Query.myBan",
        "getMyBan",
        Cast.owner_banned,
        only("owner", **dict.fromkeys({*ROLES[1:]} - {"owner"}, "NOT_FOUND")),
    ),
    ("Query.myData", "getMyData", Cast.nothing, SIGNED_IN),
    ("Match.audit", "auditMatch", Cast.playing, WATCHERS),
    ("Match.record", "getRecord", Cast.playing, WATCHERS),
    ("Match.record", "getRecord", Cast.playing, SEAT_0, AS_HOST),
    ("Match.record", "getRecord", Cast.playing, REFEREES, WHOLE_TRUTH),
    ("Match.report", "getReport", Cast.over, WATCHERS),
    ("Query.playerReport", "getPlayerReport", Cast.player, REPORT_READERS),
    ("Query.caseFile", "getCaseFile", Cast.playing, WATCHERS),
    ("Match.refereeLooks", "listRefereeLooks", Cast.playing, WATCHERS),
    ("Match.lateMoves", "listLateMoves", Cast.playing, WATCHERS),
    ("Match.disputes", "listMatchDisputes", Cast.disputed, WATCHERS),
    ("Mutation.openDispute", "openDispute", Cast.playing, PLAYERS, COMPLAINT),
    ("Query.openDisputes", "listOpenDisputes", Cast.disputed, ANY_REFEREE, {"first": 2}),
    ("Query.dispute", "getDispute", Cast.dispute, WATCHERS),
    ("Mutation.resolveDispute", "resolveDispute", Cast.dispute, REFEREES, RULING),
    ("Mutation.forfeitSeat", "forfeitSeat", Cast.playing, OFFICIALS, {"seat": 1, **REASON}),
    ("Mutation.abandonMatch", "abandonMatch", Cast.playing, OFFICIALS, REASON),
    ("Mutation.voidResult", "voidResult", Cast.over, OFFICIALS, REASON),
    ("Match.voiding", "getVoiding", Cast.voided, WATCHERS),
    ("Query.match", "getMatch", Cast.grouped, ANY_REFEREE, WHOLE_TRUTH),
    ("Mutation.resolveDispute", "resolveDispute", Cast.group_dispute, ANY_REFEREE, RULING),
    ("Query.notices", "listNotices", Cast.playing, SERVICES, {"kinds": ["TURN_BEGAN"], "first": 2}),
    ("Subscription.noticeUpdates", "followNotices", Cast.playing, SERVICES, FROM_THE_START),
    ("Query.myNotices", "listMyNotices", Cast.playing, SIGNED_IN),
    ("Subscription.myNoticeUpdates", "followMyNotices", Cast.noticed, SIGNED_IN, FROM_THE_START),
]
OPERATIONS = [Operation(*row) for row in _ROWS]
