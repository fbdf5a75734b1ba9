// What officials may do. The server decides; this only keeps the page from offering the rest.

import { ask } from "./requests.js";

const ROLES_THAT_MAY = {
  hearDisputes: ["REFEREE"],
  look: ["REFEREE"],
  rule: ["REFEREE", "SERVICE"],
  findMatches: ["REFEREE", "SERVICE"],
  findPlayers: ["REFEREE", "ADMIN", "SERVICE"],
  ban: ["ADMIN", "SERVICE"],
};

/** What the player's roles allow, such as `{ rule: true, ban: false, … }`. */
export async function myPowers() {
  const { myRoles } = await ask("{ myRoles }");
  const may = ([power, roles]) => [power, roles.some((role) => myRoles.includes(role))];
  return Object.fromEntries(Object.entries(ROLES_THAT_MAY).map(may));
}
