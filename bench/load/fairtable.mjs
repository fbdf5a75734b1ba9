// Plays Friends Forever through GraphQL. Each seat gets the entry, its table and its legal moves.
import { randomUUID } from "node:crypto";
import { newSigner } from "./signer.mjs";
import { connect, dataOf, signIn } from "./socket.mjs";

export const VIEW = `version status waitingFor legalMoves { notation label }
  table { summary ... on FriendsForeverTable {
    round turnSeat turnStage gemsInCastle cardsInDeck gemsOwed gemAdvice tradePartner gemOffered
    boxes { seat princess space gemCount blue yellow green purple }
  } }`;
const updates = (more = "") => `subscription($id: ID!, $after: Int) {
  matchUpdates(matchId: $id, afterVersion: $after) {
    entry { version at seat hash receipt move { notation } effects { __typename text rule } }
    match { ${VIEW} } ${more}
} }`;
export const UPDATES = updates();
const SIGNED_UPDATES = updates("entry { publicEffects } match { hash publicDigest }");
const command = (name, type, answer = "entry { version }") =>
  `mutation($input: ${type}!) { ${name}(input: $input) { ${answer} } }`;
const CREATE = command("createMatch", "CreateMatchInput", "match { matchId }");
const JOIN = command("joinMatch", "JoinMatchInput");
const COMMIT = command("commitSeat", "CommitSeatInput", "match { version hash publicDigest }");
const REVEAL = command("addShare", "AddShareInput");
const PLAY = command("play", "PlayInput");
const SIGNED_PLAY = `mutation($input: PlayInput!, $proof: SeatProof) {
  play(input: $input, proof: $proof) { entry { version } }
}`;
const SEATS = [0, 1, 2, 3];

// With several URLs, the seats take turns among them.
export async function openTable(urls, { signed } = {}) {
  const urlOf = (seat) => [urls].flat().at(seat % [urls].flat().length);
  const sockets = await Promise.all(SEATS.map(async (seat) => connect(urlOf(seat), await signIn(urlOf(seat)))));

  async function prepare() {
    const input = { game: "friends-forever", seats: SEATS.length, visibility: "PUBLIC", signed };
    const { matchId } = (await sockets[0].ask(CREATE, { input })).match;
    let last;
    for (const socket of sockets.slice(1)) last = await socket.ask(JOIN, { input: { matchId, signs: signed } });
    const signers = signed ? SEATS.map((seat) => newSigner(matchId, seat)) : [];
    let frozen;
    for (const [seat, { commitment }] of signers.entries()) {
      frozen = (await sockets[seat].ask(COMMIT, { input: { matchId, ...commitment } })).match;
    }
    for (const [seat, signer] of signers.entries()) {
      last = await sockets[seat].ask(REVEAL, { input: { matchId, proof: signer.prove("addShare", null, frozen) } });
    }
    return { matchId, signers, startVersion: last.entry.version };
  }

  async function sit({ matchId, signers, startVersion }) {
    const views = [];
    let missing, arrived;
    const allHear = () => {
      missing = SEATS.length;
      return new Promise((resolve) => (arrived = resolve));
    };
    const started = allHear();
    sockets.forEach((socket, seat) =>
      socket.subscribe(signed ? SIGNED_UPDATES : UPDATES, { id: matchId, after: startVersion - 1 }, (result) => {
        views[seat] = dataOf(result).match;
        if (--missing === 0) arrived();
      }),
    );
    await started;
    return {
      isOver: () => views[0].status !== "PLAYING",
      // False if the server shed it.
      async move() {
        const [seat] = views[0].waitingFor;
        const { legalMoves, version } = views[seat];
        const { notation } = legalMoves[Math.floor(Math.random() * legalMoves.length)];
        const input = { matchId, move: notation, seenVersion: version, commandId: randomUUID() };
        const proof = signers[seat]?.prove("play", notation, views[seat]);
        const updated = allHear();
        const answer = await sockets[seat].request(signed ? SIGNED_PLAY : PLAY, { input, proof });
        if (answer.errors?.[0].extensions.code === "RATE_LIMITED") return false;
        dataOf(answer);
        await updated;
        return true;
      },
    };
  }

  return { prepare, sit };
}
