// Starting a match for the children who share this device. Bots take the seats that a game still needs.

import { switchTo } from "../api/account.js";
import { profiles } from "../api/profiles.js";
import { ask } from "../api/requests.js";
import { activeSlot } from "../api/slots.js";
import { h } from "../dom.js";
import { botLevel, levelChoice } from "../parts/bot-level.js";
import { banner } from "../parts/covers.js";
import { form, select } from "../parts/forms.js";
import { playNow, resumePlayNow } from "../parts/play-now.js";
import { addingAChild, badgeAndName } from "../parts/profiles.js";
import { counted } from "../words.js";

const GAMES = "{ games { id name minSeats maxSeats editions { key content { name } } } }";

export async function together(page, gameId) {
  if (await resumePlayNow(page)) return;
  const game = (await ask(GAMES)).games.find(({ id }) => id === gameId);
  if (!game) return page.go("#/");
  const slots = () => profiles().map(({ slot }) => slot);
  const ticked = new Set([...new Set([activeSlot(), ...slots()])].slice(0, game.maxSeats));
  const chosen = () => slots().filter((slot) => ticked.has(slot));

  function tick(slot, isTicked) {
    if (isTicked) ticked.add(slot);
    else ticked.delete(slot);
    draw();
  }

  async function start({ edition }) {
    const [children, level] = [chosen(), botLevel()];
    if (!children.includes(activeSlot())) switchTo(children[0]);
    const beside = children.filter((slot) => slot !== activeSlot());
    const seats = Math.max(game.minSeats, children.length);
    await playNow(page, { game: game.id, seats, level, edition, beside });
  }

  function choice(profile) {
    const { slot } = profile;
    const onchange = ({ target }) => tick(slot, target.checked);
    const box = h("input", { type: "checkbox", checked: ticked.has(slot), onchange });
    return h("label.choice", { key: slot }, box, badgeAndName(profile));
  }

  function draw() {
    const count = chosen().length;
    const bots = Math.max(0, game.minSeats - count);
    const obstacle =
      (count < 2 && (slots().length < 2 ? "Add another child to play with." : "Pick at least two children.")) ||
      (count > game.maxSeats && `At most ${game.maxSeats} can play ${game.name}.`);
    const hasBots = !obstacle && bots > 0;
    const editions = game.editions.map(({ key, content }) => [key, content.name]);
    page.show(
      game.name,
      h(
        "section.panel.narrow.together",
        banner(game, `${game.name} together`),
        form(
          { class: "stack" },
          start,
          h("fieldset", h("legend", "Who's playing?"), h("div.choices", profiles().map(choice))),
          h("p.task", { role: "status" }, obstacle || (hasBots && `${counted(bots, "bot")} will play too.`)),
          hasBots && levelChoice(),
          editions.length > 1 && select("Edition", { name: "edition" }, editions),
          h("button.gold.huge", { disabled: Boolean(obstacle) }, "Start"),
        ),
        addingAChild((slot) => tick(slot, count < game.maxSeats)),
      ),
    );
  }

  addEventListener("profileschange", draw, { signal: page.signal });
  draw();
}
