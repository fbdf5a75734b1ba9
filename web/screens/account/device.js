// Where the link for another device leads. The player's codes are in the address after the "#",
// which a browser never sends.

import { importCodes, signInWithCodes, switchTo } from "../../api/account.js";
import { session } from "../../api/session.js";
import { newSlot } from "../../api/slots.js";
import { h } from "../../dom.js";
import { actionButton } from "../../parts/forms.js";
import { Mishap, reworded } from "../../refusals.js";
import { playerName } from "../../words.js";
import { signOutIfSure } from "./leaving.js";
import { signIn } from "./sign-in.js";

const CUT_SHORT = "This link is cut short. Copy the whole of it, and try again.";
const TOO_OLD = "This link no longer works. Get a new one on your other device.";

export const deviceAddress = (player, asGuest, codes) =>
  `#/device/${asGuest ? "guest" : "member"}/${player.id}/${codes.join("/")}`;

export async function device(page, kind, playerId, ...codes) {
  if (codes.length === 0) throw new Mishap(CUT_SHORT);
  const here = session()?.player;
  const isHer = here?.id === playerId;
  if (kind !== "guest" && !here) return signIn(page);
  if (kind !== "guest" && !isHer)
    throw new Mishap("This link is for another player. Sign out, and open it again.");

  async function bringOver() {
    const bring = kind === "guest" ? signInWithCodes : importCodes;
    await bring(codes).catch(reworded({ MALFORMED: CUT_SHORT, NOT_FOUND: TOO_OLD }));
    location.replace("#/"); // Back must not lead to her codes.
  }

  function bringBeside() {
    switchTo(newSlot());
    page.reopen();
  }

  if (isHer) return bringOver();
  page.show(
    "Play on this device",
    h(
      "section.panel.narrow",
      h("h1", "Play on this device?"),
      h("p", "Go on only if this link is your own, from your other device."),
      here && h("p.task", `${playerName(here)} is playing here now. Share this device, or sign her out.`),
      here
        ? [actionButton("gold", bringBeside, "Share this device"), actionButton("", () => signOutIfSure(page), "Sign out")]
        : actionButton("gold huge", bringOver, "Yes, it's me"),
      h("a.button", { href: "#/" }, "No, go back"),
    ),
  );
}
