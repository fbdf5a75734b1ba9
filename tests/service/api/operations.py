"""Everything that a caller can ask for, with who may. Both APIs are tried from this one table."""

from collections.abc import Callable
from typing import NamedTuple

ROLES = ("nobody", "stranger", "rival", "owner", "referee", "admin")
OK, SIGN_IN, NO = "OK", "UNAUTHENTICATED", "FORBIDDEN"
BAD, EARLY = "BAD_INPUT", "WRONG_STATUS"


class Cast:
    """The owner hosts each match, and the rival sits in it. Each scene is a new private match."""

    def __init__(self, server):
        self.nobody = server.anonymous()
        self.stranger, self.rival, self.owner, self.third = map(server.guest, "SROT")
        self.referee, self.admin = server.with_role("referee"), server.with_role("admin")

    def _open(self, *guests, **options):
        match = self.owner.command("createMatch", game="wishes", seats=3, **options)["match"]
        for guest in guests:
            guest.command("joinMatch", inviteCode=match["inviteCode"])
        return match

    def nothing(self):
        return {}

    def waiting(self):
        return {"matchId": self._open(self.rival)["matchId"]}

    def public(self):
        return {"matchId": self._open(self.rival, visibility="PUBLIC")["matchId"]}

    def invited(self):
        return {"code": self._open(self.rival)["inviteCode"]}

    def playing(self):
        match_id = self._open(self.rival, self.third)["matchId"]
        self.owner.command("play", matchId=match_id, move="write", text="A secret wish")
        self.referee.match(match_id, wholeTruth=True)
        return {"matchId": match_id}

    def over(self):
        scene = self.playing()
        for player in (self.third, self.rival, self.owner):
            player.command("resign", **scene)
        return scene

    def rematched(self):
        scene = self.over()
        self.owner.command("rematch", **scene)
        return scene

    def disputed(self):
        scene = self.playing()
        self._dispute(scene)
        return scene

    def dispute(self):
        return {"disputeId": self._dispute(self.playing())}

    def player(self):
        return {"playerId": self.owner.id}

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


# fmt: off
#                nobody   stranger rival  owner  referee admin
ANYONE        = (OK,      OK,      OK,    OK,    OK,     OK)
SIGNED_IN     = (SIGN_IN, OK,      OK,    OK,    OK,     OK)
GUESTS        = (SIGN_IN, OK,      OK,    OK,    NO,     NO)
WATCHERS      = (SIGN_IN, NO,      OK,    OK,    OK,     NO)
PLAYERS       = (SIGN_IN, NO,      OK,    OK,    NO,     NO)
HOST          = (SIGN_IN, NO,      NO,    OK,    NO,     NO)
SEAT_0        = (SIGN_IN, NO,      NO,    OK,    OK,     NO)
REFEREES      = (SIGN_IN, NO,      NO,    NO,    OK,     NO)
ADMINS        = (SIGN_IN, NO,      NO,    NO,    NO,     OK)
UNSEATED      = (SIGN_IN, OK,      BAD,   BAD,   OK,     OK)
NO_NEWCOMER   = (SIGN_IN, NO,      BAD,   BAD,   NO,     NO)
NOT_AWAY      = (SIGN_IN, NO,      EARLY, EARLY, NO,     NO)
# fmt: on

WHOLE_TRUTH, AS_HOST = {"wholeTruth": True}, {"asSeat": 0}
COMPLAINT = {"version": 3, "reason": "Odd cards"}
RULING = {"verdict": "UPHELD", "reason": "So they are"}
NEW_MATCH = {"game": "glamour", "seats": 3, "character": "rapunzel", "clockSeconds": 600}

_ROWS = [
    ("Mutation.createGuest", "createGuest", Cast.nothing, ANYONE, {"name": "Ada"}),
    ("Mutation.renewToken", "renewToken", Cast.nothing, GUESTS),
    ("Query.me", "getMe", Cast.nothing, SIGNED_IN),
    ("Query.myRoles", "listMyRoles", Cast.nothing, SIGNED_IN),
    ("Mutation.deleteMe", "deleteMe", Cast.nothing, SIGNED_IN),
    ("Mutation.erasePlayer", "erasePlayer", Cast.player, ADMINS),
    ("Query.games", "listGames", Cast.nothing, ANYONE),
    ("Game.editions", "listEditions", Cast.nothing, ANYONE, {"gameId": "glamour"}),
    ("Mutation.createMatch", "createMatch", Cast.nothing, SIGNED_IN, NEW_MATCH),
    ("Query.invitation", "getInvitation", Cast.invited, ANYONE),
    ("Mutation.joinMatch", "acceptInvitation", Cast.invited, UNSEATED, {"character": "pebble"}),
    ("Mutation.joinMatch", "joinMatch", Cast.public, UNSEATED, {"entropy": "Mine"}),
    ("Mutation.joinMatch", "joinMatch", Cast.waiting, NO_NEWCOMER),
    ("Mutation.addEntropy", "addEntropy", Cast.waiting, PLAYERS, {"entropy": "Mine"}),
    ("Mutation.addBot", "addBot", Cast.waiting, HOST),
    ("Mutation.leaveMatch", "leaveMatch", Cast.waiting, PLAYERS),
    ("Mutation.cancelMatch", "cancelMatch", Cast.waiting, HOST),
    ("Mutation.removePlayer", "removePlayer", Cast.waiting, HOST, {"seat": 1}),
    ("Mutation.nameFirstSeat", "nameFirstSeat", Cast.waiting, HOST, {"seat": 1}),
    ("Mutation.rematch", "rematch", Cast.over, PLAYERS),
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
    ("Match.rematch", "getRematch", Cast.rematched, (SIGN_IN, NO, OK, OK, OK, NO)),
    ("Query.lobby", "listLobby", Cast.nothing, SIGNED_IN, {"game": "wishes", "first": 2}),
    ("Subscription.lobbyUpdates", "followLobby", Cast.nothing, SIGNED_IN, {"first": 2}),
    ("Query.myMatches", "listMyMatches", Cast.playing, SIGNED_IN, {"awaitingMe": True}),
    ("Subscription.myTurns", "followMyTurns", Cast.playing, SIGNED_IN),
    ("Query.myResults", "listMyResults", Cast.over, SIGNED_IN),
    ("Query.results", "listResults", Cast.player, SIGNED_IN),
    ("Query.leaderboard", "listLeaders", Cast.over, SIGNED_IN, {"gameId": "wishes"}),
    ("Match.audit", "auditMatch", Cast.playing, WATCHERS),
    ("Match.record", "getRecord", Cast.playing, WATCHERS),
    ("Match.record", "getRecord", Cast.playing, SEAT_0, AS_HOST),
    ("Match.record", "getRecord", Cast.playing, REFEREES, WHOLE_TRUTH),
    ("Match.refereeLooks", "listRefereeLooks", Cast.playing, WATCHERS),
    ("Match.disputes", "listMatchDisputes", Cast.disputed, WATCHERS),
    ("Mutation.openDispute", "openDispute", Cast.playing, PLAYERS, COMPLAINT),
    ("Query.openDisputes", "listOpenDisputes", Cast.disputed, REFEREES, {"first": 2}),
    ("Query.dispute", "getDispute", Cast.dispute, WATCHERS),
    ("Mutation.resolveDispute", "resolveDispute", Cast.dispute, REFEREES, RULING),
]
OPERATIONS = [Operation(*row) for row in _ROWS]
