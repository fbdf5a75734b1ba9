import { signInAsGuest } from "../api/account.js";
import { session } from "../api/session.js";
import { h } from "../dom.js";

/** Part of any form that needs a player. It asks only someone who isn't signed in. */
export const nameField = () =>
  !session() &&
  h(
    "label.name",
    "What's your name?",
    h("input", {
      name: "name",
      required: true,
      autocomplete: "nickname",
      placeholder: "A nickname will do",
    }),
  );

export async function signInIfNew({ name }) {
  if (!session()) await signInAsGuest(name);
}
