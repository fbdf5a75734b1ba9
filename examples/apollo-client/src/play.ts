// Plays one match against a bot, with the first legal move each time.
import { randomUUID } from "node:crypto";
import { parseArgs } from "node:util";

import { concatMap, lastValueFrom } from "rxjs";

import { connect, follow } from "./client.js";
import * as operations from "./generated.js";

const url = { type: "string", default: "http://127.0.0.1:8000/graphql" } as const;
const { values } = parseArgs({ options: { url } });

const guest = await connect(values.url).mutate({ mutation: operations.CreateGuestDocument });
const client = connect(values.url, guest.data!.createGuest.token);
const created = await client.mutate({ mutation: operations.CreateMatchDocument });
const { matchId } = created.data!.createMatch.match;
await client.mutate({ mutation: operations.AddBotDocument, variables: { matchId } });

const playing = concatMap(
  async ({ entry, match }: operations.MatchUpdatesSubscription["matchUpdates"]) => {
    console.log(`${entry.version}. ${entry.effects.map(({ text }) => text).join(" ")}`);
    const move = match.legalMoves[0]?.notation;
    if (move) {
      const input = { matchId, move, seenVersion: match.version, commandId: randomUUID() };
      await client.mutate({ mutation: operations.PlayDocument, variables: { input } });
    }
    return match;
  },
);
const { standings } = await lastValueFrom(follow(client, matchId).pipe(playing));
for (const { place, seat } of standings) console.log(`Place ${place}: seat ${seat}`);
