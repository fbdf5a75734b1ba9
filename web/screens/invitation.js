// Where an invite link leads.

import { GAME, SEATS, readMatch } from "../api/matches.js";
import { ask } from "../api/requests.js";
import { freeSeats, joinMatch } from "../api/seating.js";
import { session } from "../api/session.js";
import { h } from "../dom.js";
import { drawingOf } from "../games/index.js";
import { chairs, chosenSeat, seatChoice } from "../parts/chairs.js";
import { banner } from "../parts/covers.js";
import { form } from "../parts/forms.js";
import { keepFresh } from "../parts/freshness.js";
import { signInAddress } from "../parts/header.js";
import { waysToSwitch } from "../parts/profiles.js";
import { characterChoice, freeCharacters } from "../parts/seats.js";
import { nameField, signInIfNew } from "../parts/sign-in.js";
import { TERMS, terms } from "../parts/terms.js";
import { explained, reworded } from "../refusals.js";
import settings from "../settings.js";
import { playerName } from "../words.js";
import { signIn } from "./account/sign-in.js";

const INVITATION = `query($code: String!) {
  invitation(code: $code) { matchId status ${TERMS} ${GAME} ${SEATS} } }`;
const CLOSED = {
  WAITING: "This table has no seat left.",
  PLAYING: "This match has already started.",
  FINISHED: "This match is over.",
  ABANDONED: "This match was called off.",
};
const UNKNOWN = explained({ reason: "INVITE_CODE_UNKNOWN" });

/** Why the player can't see the match without its code, or null if the player can. */
const whyHidden = (matchId) =>
  readMatch(matchId, "matchId").then(
    () => null,
    (error) => {
      if (error.code !== "FORBIDDEN") throw error;
      return error.reason;
    },
  );

/** An official sees a private match, and still needs its code to sit down. */
const isOfficialOutside = ({ seats }) =>
  session().roles.length > 0 &&
  !seats.some(({ player, invitee }) => (player ?? invitee)?.id === session().player.id);

export async function invitation(page, written = "", step = "") {
  if (!session() && (!settings.guests || step === "sign-in")) return signIn(page);
  const code = new URLSearchParams(`code=${written}`).get("code"); // Unlike others, it never throws.

  async function join(seen, fields) {
    await signInIfNew(fields);
    const seat = chosenSeat(seen, fields.seat);
    try {
      await joinMatch({ inviteCode: code, character: fields.character, seat });
    } catch (error) {
      page.reopen(); // Someone may have been quicker to that seat or character.
      throw error;
    }
    page.go(`#/match/${seen.matchId}`);
  }

  function draw(seen, isRemoved) {
    const drawing = drawingOf(seen.game);
    const isOpen = seen.status === "WAITING" && freeSeats(seen).length > 0 && !isRemoved;
    const title = isOpen ? `You're invited to ${seen.game.name}` : seen.game.name;
    // A link opens as whichever child had the device last, and it may be meant for another.
    const others = waysToSwitch(page);
    const asWhom = others && session() && ` as ${playerName(session().player)}`;
    page.show(
      title,
      form(
        { class: "panel narrow" },
        (fields) => join(seen, fields),
        banner(seen.game, title),
        isOpen
          ? [
              others,
              terms(seen),
              chairs(drawing, seen, (seat) => seatChoice(seen, seat)),
              !session() && h("a.button", { href: signInAddress() }, "I've played here before"),
              nameField(),
              characterChoice(drawing, freeCharacters(seen)),
              h("button.gold.huge", "Take a seat", asWhom),
            ]
          : [
              h(
                "p.task",
                isRemoved ? explained({ reason: "REMOVED_BY_HOST" }) : CLOSED[seen.status],
              ),
              h("a.button.gold", { href: "#/" }, "Start your own"),
            ],
      ),
    );
  }

  async function refresh() {
    const { invitation: seen } = await ask(INVITATION, { code }).catch(
      reworded({ BAD_INPUT: UNKNOWN, TOO_LARGE: UNKNOWN }),
    );
    const reason = session() ? await whyHidden(seen.matchId) : "NOT_SIGNED_IN";
    if (reason || isOfficialOutside(seen)) draw(seen, reason === "REMOVED_BY_HOST");
    else if (!page.signal.aborted) location.replace(`#/match/${seen.matchId}`);
  }

  await refresh();
  keepFresh(refresh, page.signal);
}
