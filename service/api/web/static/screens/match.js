import { noteCommitment } from "../api/keepsakes.js";
import { openMatch } from "../api/matches.js";
import { table } from "./table.js";
import { waitingRoom } from "./waiting-room.js";

export async function match(page, id = "") {
  const opened = await openMatch(id);
  if (!opened.match.seed) await noteCommitment(opened.match);
  await (opened.match.table ? table : waitingRoom)(page, opened);
}
