// Sixteen keep-alive clients ask for one match, as one of its players.
import { options, report } from "./figures.mjs";
import { post } from "./http.mjs";

const VIEW = `version status waitingFor legalMoves { notation label }
  table { summary ... on FriendsForeverTable {
    round turnSeat turnStage gemsInCastle cardsInDeck gemsOwed gemAdvice tradePartner gemOffered
    boxes { seat princess space gemCount blue yellow green purple }
  } }`;

const { url, token, matchId, names, seconds } = options;
const seats = names ? "seats { index character { name } player { id name } }" : "";
const query = `query($id: ID!) { match(id: $id) { ${VIEW} ${seats} } }`;
const ask = () => post({ url, token }, "/graphql", { query, variables: { id: matchId } });

const until = performance.now() + seconds * 1000;
let count = 0;
let answer;
await Promise.all(
  Array.from({ length: 16 }, async () => {
    for (; performance.now() < until; count++) {
      answer = await ask();
      if (!answer.data?.match) throw new Error(JSON.stringify(answer));
    }
  }),
);
report({ rate: count / seconds, answer });
