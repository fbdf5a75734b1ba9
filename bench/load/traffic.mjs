// What each kind of client sends while it plays Friends Forever.
import { PLAY, documentsFor } from "../../clients/javascript/src/live/documents.js";
import { openEvents, post } from "./http.mjs";
import { dataOf } from "./socket.mjs";

const EDITION = "FriendsForeverEdition";

export const LIBRARY = documentsFor(EDITION);

// Release 1.1 of the library asked for the whole view with every move.
const WHOLE_VIEW = LIBRARY.followOpening;

// As Apollo Client sends a document that its code generator put together from components.
export const APOLLO = `subscription Follow($id: ID!, $version: Int, $hash: String) {
  update: matchUpdates(matchId: $id, afterVersion: $version, afterHash: $hash) {
    __typename entry { ...Story } match { ...Banner ...Board people: seats { ...Chair } }
  }
}
fragment Story on Entry {
  __typename version hash at by seat words: text receipt publicEffects
  move { ...Button } happenings: effects { __typename text rule }
}
fragment Button on Move { __typename notation label textUse }
fragment Banner on Match {
  __typename matchId status version hash mySeat waitingFor scores seed inviteCode hostSeat
  game { __typename id name } standings { __typename seat place score } legalMoves { ...Button }
}
fragment Board on Match {
  table { __typename summary ... on FriendsForeverTable {
    round turnSeat turnStage gemsInCastle cardsInDeck gemsOwed gemAdvice tradePartner gemOffered
    boxes { __typename seat princess space gemCount blue yellow green purple }
  } }
}
fragment Chair on Seat {
  __typename index away resigned forfeited deadline team
  character { __typename key name } player { __typename id name tag isBot }
}`;
const APOLLO_PLAY = `mutation Play($input: PlayInput!, $proof: SeatProof) {
  play(input: $input, proof: $proof) { __typename entry { __typename version hash receipt } }
}`;

const subscribing = (document) => (seat, id, { version, hash }, onUpdate) =>
  seat.subscribe(document, { id, version, hash }, (result) => onUpdate(dataOf(result)));
const posting = (query) => (seat, variables) => post(seat, "/graphql", { query, variables });

// `follow(seat, matchId, view, onUpdate)`, and `play(seat, variables)`, which gives a GraphQL answer.
export const TRAFFIC = {
  library: { follow: subscribing(LIBRARY.follow), play: (seat, variables) => seat.request(PLAY, variables) },
  wholeViews: { follow: subscribing(WHOLE_VIEW), play: posting(PLAY) },
  apollo: { follow: subscribing(APOLLO), play: posting(APOLLO_PLAY) },
  rest: {
    follow: (seat, id, { version }, onUpdate) =>
      openEvents(seat, `/v1/matches/${id}/events?afterVersion=${version}`, onUpdate),
    async play(seat, { input: { matchId, commandId, ...move }, proof }) {
      const headers = { "idempotency-key": commandId };
      const answer = await post(seat, `/v1/matches/${matchId}/moves`, { ...move, proof }, headers);
      return answer.entry ? { data: answer } : { errors: [{ extensions: answer }] };
    },
  },
};
