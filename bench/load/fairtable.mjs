// Plays Friends Forever as one of the clients in traffic.mjs does, but checks nothing that it gets.
import { createHash, randomBytes } from "node:crypto";
import { newSigner } from "./signer.mjs";
import { connect, dataOf, signIn } from "./socket.mjs";
import { TRAFFIC } from "./traffic.mjs";

const command = (name, type, answer = "entry { version }") =>
  `mutation($input: ${type}!) { ${name}(input: $input) { ${answer} } }`;
const CREATE = command("createMatch", "CreateMatchInput", "match { matchId }");
const JOIN = command("joinMatch", "JoinMatchInput");
const COMMIT = command("commitSeat", "CommitSeatInput", "match { version hash publicDigest }");
const REVEAL = command("addShare", "AddShareInput");
// Every real client has been shown the names by the time that it follows a match.
const VIEW = `query($id: ID!) {
  match(id: $id) {
    status version hash publicDigest waitingFor legalMoves { notation } seats { player { name } }
  }
}`;
const SEATS = [0, 1, 2, 3];

const sha256 = (text) => createHash("sha256").update(text).digest("hex");

const digestAfter = (previous, { publicEffects }) => sha256(previous + sha256(publicEffects));

// With several URLs, the seats take turns among them.
export async function openTable(urls, { signed, traffic = "library" } = {}) {
  const { follow, play } = TRAFFIC[traffic];
  const urlOf = (seat) => [urls].flat().at(seat % [urls].flat().length);
  const sockets = await Promise.all(SEATS.map(async (seat) => connect(urlOf(seat), await signIn(urlOf(seat)))));

  async function prepare() {
    const input = { game: "friends-forever", seats: SEATS.length, visibility: "PUBLIC", signed };
    const { matchId } = (await sockets[0].ask(CREATE, { input })).match;
    for (const socket of sockets.slice(1)) await socket.ask(JOIN, { input: { matchId, signs: signed } });
    const signers = signed ? SEATS.map((seat) => newSigner(matchId, seat)) : [];
    let frozen;
    for (const [seat, { commitment }] of signers.entries()) {
      frozen = (await sockets[seat].ask(COMMIT, { input: { matchId, ...commitment } })).match;
    }
    for (const [seat, signer] of signers.entries()) {
      await sockets[seat].ask(REVEAL, { input: { matchId, proof: signer.prove("addShare", null, frozen) } });
    }
    const views = await Promise.all(sockets.map((socket) => socket.ask(VIEW, { id: matchId })));
    return { matchId, signers, views };
  }

  async function sit({ matchId, signers, views }) {
    let { version: digested, publicDigest } = views[0];
    let missing, arrived;
    const allHear = () => {
      missing = SEATS.length;
      return new Promise((resolve) => (arrived = resolve));
    };
    sockets.forEach((socket, seat) =>
      follow(socket, matchId, views[seat], ({ entry, match }) => {
        views[seat] = match;
        if (signed && entry.version > digested) {
          [digested, publicDigest] = [entry.version, digestAfter(publicDigest, entry)];
        }
        if (--missing === 0) arrived();
      }),
    );
    return {
      isOver: () => views[0].status !== "PLAYING",
      // False if the server shed it.
      async move() {
        const [seat] = views[0].waitingFor;
        const { legalMoves, version, hash } = views[seat];
        const { notation } = legalMoves[Math.floor(Math.random() * legalMoves.length)];
        const commandId = randomBytes(16).toString("hex");
        const input = { move: notation, text: null, seenVersion: version, matchId, commandId };
        const proof = signers[seat]?.prove("play", notation, { version, hash, publicDigest }) ?? null;
        const updated = allHear();
        const answer = await play(sockets[seat], { input, proof });
        if (answer.errors?.[0].extensions.code === "RATE_LIMITED") return false;
        dataOf(answer);
        await updated;
        return true;
      },
    };
  }

  return { prepare, sit, seats: sockets };
}
