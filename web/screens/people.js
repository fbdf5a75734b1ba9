// The people whom the player has played with, and blocking them.

import { block, people as readPeople, removedPeople, unblock } from "../api/people.js";
import { h } from "../dom.js";
import { actionButton } from "../parts/forms.js";
import { keepFresh } from "../parts/freshness.js";
import { isSureToBlock, peopleList } from "../parts/people.js";

const blockIfSure = async (player) => (await isSureToBlock(player)) && block(player);

export async function people(page) {
  const button = (label, action) => (player) =>
    actionButton("small", () => action(player).then(refresh), label);

  async function refresh() {
    const [{ met, blocked }, everyRemoved] = await Promise.all([readPeople(), removedPeople()]);
    const removed = everyRemoved.filter(({ id }) => ![...met, ...blocked].some((one) => one.id === id));
    page.show(
      "People",
      h(
        "section.panel.narrow",
        h("h1", "People you've played with"),
        met.length > 0
          ? [
              h("p", "To play one of them again, pick a game “With friends” and invite them."),
              peopleList(met, button("Block", blockIfSure)),
            ]
          : h("p.quiet", "Nobody here yet."),
        removed.length > 0 && [
          h("h2", "Taken off your table"),
          peopleList(removed, button("Block", blockIfSure)),
        ],
        blocked.length > 0 && [h("h2", "Blocked"), peopleList(blocked, button("Unblock", unblock))],
      ),
    );
  }

  await refresh();
  keepFresh(refresh, page.signal);
}
