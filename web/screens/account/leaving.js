// Signing out, and being erased.

import { countSignedMatches, deleteMe, hasKeptCode, signOut } from "../../api/account.js";
import { client } from "../../api/client.js";
import { forgetRemoved } from "../../api/people.js";
import { isGuest, session } from "../../api/session.js";
import { confirmed, notify } from "../../parts/messages.js";
import { forgetNews } from "../../parts/news.js";

const WITHOUT_CODE =
  "You haven't said that you've kept your code. Without it you can never sign in again, and you lose your matches.";
const OLD_CODE =
  "The code on this device no longer signs you in. Without your newest one you can never sign in again.";
const IN_MATCHES =
  "Your code is taken off this device, and you need it to play on in your unfinished matches.";
const EVERYWHERE = "You will have to sign in again on each of your devices.";

async function warningAboutCode() {
  if (!(await isGuest())) return null;
  if (!(await hasKeptCode())) return WITHOUT_CODE;
  return (await client.secretSignsIn()) ? null : OLD_CODE;
}

export async function signOutIfSure(page, { everywhere = false } = {}) {
  const aboutCode = await warningAboutCode();
  const isInMatches = (await countSignedMatches()) > 0;
  const warnings = [aboutCode, isInMatches && IN_MATCHES, everywhere && EVERYWHERE];
  const consequence = warnings.filter(Boolean).join(" ");
  const how = aboutCode ? " without your code" : everywhere ? " everywhere" : "";
  if (consequence && !(await confirmed(`Sign out${how}?`, consequence, "Yes, sign out"))) return;
  await signOut({ everywhere });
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
