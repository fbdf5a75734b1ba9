// Where an invite link leads.

import { GAME, SEATS } from "../api/matches.js";
import { ask } from "../api/requests.js";
import { freeSeats, joinMatch } from "../api/seating.js";
import { session } from "../api/session.js";
import { h } from "../dom.js";
import { drawingOf } from "../games/index.js";
import { chairs } from "../parts/chairs.js";
import { banner } from "../parts/covers.js";
import { form } from "../parts/forms.js";
import { characterChoice, freeCharacters } from "../parts/seats.js";
import { nameField, signInIfNew } from "../parts/sign-in.js";

const INVITATION = `query($code: String!) {
  invitation(code: $code) { matchId status seedCommitment ${GAME} ${SEATS} } }`;

export async function invitation(page, written = "") {
  const code = new URLSearchParams(`code=${written}`).get("code"); // Unlike others, it never throws.
  const { invitation: seen } = await ask(INVITATION, { code });
  const table = `#/match/${seen.matchId}`;
  const me = session()?.player.id;
  if (me && seen.seats.some(({ player }) => player?.id === me)) return location.replace(table);
  const drawing = drawingOf(seen.game);
  const isOpen = seen.status === "WAITING" && seen.seats.some(({ player }) => !player);

  async function join(fields) {
    await signInIfNew(fields);
    try {
      await joinMatch(seen, { inviteCode: code, character: fields.character });
    } catch (error) {
      page.reopen(); // Someone may have been quicker to that seat or character.
      throw error;
    }
    page.go(table);
  }

  page.show(
    "You're invited",
    form(
      { class: "panel narrow" },
      join,
      banner(seen.game, `You're invited to ${seen.game.name}`),
      seen.status === "WAITING" && chairs(drawing, seen),
      isOpen
        ? [
            nameField(),
            freeSeats(seen).length > 0 && characterChoice(drawing, freeCharacters(seen)),
            h("button.gold.huge", "Take a seat"),
          ]
        : [
            h("p", "This table has no seat left."),
            h("a.button.gold", { href: "#/" }, "Start your own"),
          ],
    ),
  );
}
