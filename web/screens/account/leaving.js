// Signing out, and being erased.

import { deleteMe, hasKeptCode, signOut } from "../../api/account.js";
import { isGuest, session } from "../../api/session.js";
import { confirmed, notify } from "../../parts/messages.js";
import { forgetNews } from "../../parts/news.js";

const WITHOUT_CODE =
  "You haven't said that you've kept your code. Without it you can never sign in again, and you lose your matches.";

export async function signOutIfSure(page, { everywhere = false } = {}) {
  if ((await isGuest()) && !(await hasKeptCode())) {
    if (!(await confirmed("Sign out without your code?", WITHOUT_CODE, "Yes, sign out"))) return;
  } else if (everywhere) {
    const consequence = "You will have to sign in again on each of your devices.";
    if (!(await confirmed("Sign out everywhere?", consequence, "Yes, sign out"))) return;
  }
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
  page.reopen();
  notify("Your name and your words are erased.");
}
