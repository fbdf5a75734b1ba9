from hashlib import sha256

import jwt

from domain.testing.local_match import numbered_seed
from tests.harness import Party, refused

EFFECTS = "entries(first: 500) { nodes { effects { text } } }"


def claims_of(server, receipt):
    """Checked as a stranger would, with a stock library and the published keys."""
    keys = jwt.PyJWKSet.from_dict(server.http.get("/.well-known/jwks.json").json())
    return jwt.decode(receipt, keys[jwt.get_unverified_header(receipt)["kid"]], ["EdDSA"])


def test_a_receipt_signs_what_the_player_was_told(server):
    table = Party(server).play()
    entry = table.updates[-1]["entry"]
    claims = claims_of(server, entry["receipt"])
    assert claims["matchId"] == table.id
    assert (
        claims["seedCommitment"] == table.host.match(table.id, "seedCommitment")["seedCommitment"]
    )
    assert [claims[name] for name in ("version", "hash", "seat")] == [
        3,
        entry["hash"],
        entry["seat"],
    ]
    assert claims["move"] == "spin"


def test_a_rivals_receipt_does_not_hold_a_secret_move(server):
    table = Party(server, "wishes", 3)
    for player in table.players:
        player.command("play", matchId=table.id, move="ready")
    gift = table.choose(table.host)
    own = table.host.command("play", **gift)["entry"]["receipt"]
    rivals = table.players[1].match(table.id, 'entries(after: "6") { nodes { receipt } }')
    assert claims_of(server, own)["move"] == gift["move"]
    assert claims_of(server, rivals["entries"]["nodes"][0]["receipt"])["move"] is None


def test_with_await_entropy_the_match_starts_once_everyone_has_added_hers(server):
    table = Party(server, seats=3, present=2, awaitEntropy=True)
    last = server.guest()
    invitation = last.ask(
        "query($code: String!) { invitation(code: $code) { seedCommitment seats { index } } }",
        code=table.code.lower().replace("-", " "),
    )["invitation"]
    joined = last.command("joinMatch", inviteCode=table.code, entropy="purple")
    claims = claims_of(server, joined["entry"]["receipt"])
    assert claims["entropyDigest"] == sha256(b"purple").hexdigest()
    assert claims["seedCommitment"] == invitation["seedCommitment"]

    def stir(player):
        return player.command("addEntropy", matchId=table.id, entropy="x")["match"]["status"]

    assert stir(table.host) == "WAITING"
    with refused("WRONG_STATUS"):
        stir(table.host)
    assert stir(table.players[1]) == "PLAYING"


def test_entropy_changes_the_dice_that_one_seed_gives(embedded):
    server = embedded.serve(wiring={"new_seed": lambda: numbered_seed(1)})

    def story(entropy):
        table = Party(server, present=1)
        table.players.append(server.guest())
        table.updates.append(
            table.players[1].command("joinMatch", inviteCode=table.code, entropy=entropy)
        )
        return table.finish().host.match(table.id, EFFECTS)

    assert story("a") == story("a") != story("b")


def test_the_revealed_seed_is_the_one_that_was_committed_to(server):
    table = Party(server).finish()
    seed = bytes.fromhex(table.host.match(table.id, "seed")["seed"])
    first = table.host.match(table.id, "seedCommitment", version=1)
    assert sha256(seed).hexdigest() == first["seedCommitment"]


def test_only_players_see_the_invite_code(server):
    table = Party(server, seats=3, present=2, visibility="PUBLIC")
    assert table.players[1].match(table.id)["inviteCode"] == table.code
    assert server.guest().match(table.id)["inviteCode"] is None
