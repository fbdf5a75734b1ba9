// Signing out, and being erased.

import { countSignedMatches, deleteMe, endsHerSession, hasKeptCode, signOut } from "../../api/account.js";
import { clientOf } from "../../api/client.js";
import { forgetRemoved } from "../../api/people.js";
import { isGuest, session } from "../../api/session.js";
import { activeSlot } from "../../api/slots.js";
import { confirmed, notify } from "../../parts/messages.js";
import { forgetNews } from "../../parts/news.js";
import { playerName } from "../../words.js";

const WITHOUT_CODE =
  "You haven't said that you've kept your code. Without it you can never sign in again, and you lose your matches.";
const OLD_CODE =
  "The code on this device no longer signs you in. Without your newest one you can never sign in again.";
const IN_MATCHES =
  "Your code is taken off this device, and you need it to play on in your unfinished matches.";
const TO_COME_BACK = "To come back, you will have to sign in again.";
const EVERYWHERE = "You will have to sign in again on each of your devices.";

async function warningAboutCode(slot) {
  if (!isGuest(slot)) return null;
  if (!(await hasKeptCode(clientOf(slot)))) return WITHOUT_CODE;
  return (await clientOf(slot).secretSignsIn()) ? null : OLD_CODE;
}

/** What leaving this device would cost a slot's player. */
async function warningsFor(slot) {
  const aboutCode = await warningAboutCode(slot);
  return [aboutCode, (await countSignedMatches(clientOf(slot))) > 0 && IN_MATCHES];
}

export async function signOutIfSure(page, { everywhere = false } = {}) {
  const slot = activeSlot();
  const [aboutCode, aboutMatches] = await warningsFor(slot);
  if (page.signal.aborted) return;
  const consequence = [aboutCode, aboutMatches, everywhere && EVERYWHERE].filter(Boolean).join(" ");
  const how = aboutCode ? " without your code" : everywhere ? " everywhere" : "";
  if (consequence && !(await confirmed(`Sign out${how}?`, consequence, "Yes, sign out"))) return;
  await signOut(slot, { everywhere });
  page.reopen();
}

/** Signs any of the device's profiles out. It always asks, since another child may have tapped. */
export async function removeIfSure(page, { slot, player }) {
  const warnings = await warningsFor(slot).catch(async (error) => {
    if (!endsHerSession(error)) throw error;
    // The server tells nothing of a player whom it has shut out, but a ban can be lifted.
    return [isGuest(slot) && !(await hasKeptCode(clientOf(slot))) && WITHOUT_CODE];
  });
  if (page.signal.aborted) return;
  const name = playerName(player);
  const consequence = `${name}, this signs you out. ${warnings.filter(Boolean).join(" ") || TO_COME_BACK}`;
  if (!(await confirmed(`Take ${name} off this device?`, consequence, "Yes, remove"))) return;
  await signOut(slot);
  page.reopen();
}

export async function eraseIfSure(page) {
  const warning =
    "Your name, your words and your receipts are erased for good. This can't be undone.";
  if (!(await confirmed("Delete you from this server?", warning, "Yes, delete me"))) return;
  const { id } = session().player;
  await deleteMe();
  forgetNews(id);
  forgetRemoved(id);
  page.reopen();
  notify("Your name and your words are erased.");
}
