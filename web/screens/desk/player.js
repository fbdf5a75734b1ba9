// One player, as an official sees her: her ban and her matches.

import { ask, now } from "../../api/requests.js";
import { h } from "../../dom.js";
import { actionButton, form, select } from "../../parts/forms.js";
import { confirmed, notify } from "../../parts/messages.js";
import { quoted, reasonField } from "../../parts/reasons.js";
import { keepFresh } from "../../parts/freshness.js";
import { playerReportButton } from "../../parts/reports.js";
import { nameOf } from "../../parts/seats.js";
import { Mishap } from "../../refusals.js";
import { moment, period, playerName, playerTag } from "../../words.js";
import { matchRows, matchesBy } from "./matches.js";

const PLAYER = "query($id: ID!) { me { id } player(id: $id) { id name tag isBot } }";
const BAN = "query($id: ID!) { ban(id: $id) { at until reason by { name isBot } } }";
const IMPOSE = `mutation($id: ID!, $reason: String!, $until: DateTime) {
  banPlayer(id: $id, reason: $reason, until: $until) { id } }`;
const LIFT = "mutation($id: ID!) { unbanPlayer(id: $id) { id } }";

const DAY = 86400;
const LENGTHS = [
  ...[3600, DAY, 7 * DAY, 30 * DAY].map((seconds) => [seconds, period(seconds)]),
  ["", "Until it is lifted"],
];

const lasting = (until) => (until ? `until ${moment(until)}` : "until the ban is lifted");

function banning(player, ban, refresh) {
  const { id } = player;
  const who = `${playerName(player)} ${playerTag(player)}`;

  async function impose({ seconds, reason }) {
    const until = seconds ? new Date(now() + seconds * 1000).toISOString() : null;
    const means = `This player is shut out ${lasting(until)}, and is hidden from the leaderboards.
      Every match in play is forfeited at once, and lifting the ban won't bring those back.`;
    if (!(await confirmed(`Ban ${who}?`, means, "Yes, ban"))) throw new Mishap("Nobody was banned.");
    await ask(IMPOSE, { id, reason, until });
    notify(`${who} is banned.`);
    await refresh();
  }

  async function lift() {
    const means = "This player can sign in and play again at once. Forfeited matches stay lost.";
    if (!(await confirmed(`Lift the ban on ${who}?`, means, "Yes, lift it"))) return;
    await ask(LIFT, { id });
    notify(`${who} may play again.`);
    await refresh();
  }

  return [
    ban &&
      h(
        "div.stack.ban",
        h("b.flawed", `Banned ${lasting(ban.until)}`),
        h("small", "By ", nameOf(ban.by), ` · ${moment(ban.at)}`),
        quoted(ban.reason),
        h("div.row", actionButton("small", lift, "Lift the ban")),
      ),
    h(
      "details.banning",
      { key: ban?.at ?? "none" },
      h("summary", ban ? "Replace the ban" : "Ban this player"),
      form(
        { class: "stack" },
        impose,
        select("For how long?", { name: "seconds" }, LENGTHS, DAY),
        reasonField("Your reason"),
        h("small", "The player can come to read this."),
        h("button.gold", "Go on"),
      ),
    ),
  ];
}

export async function playerFile(page, powers, id) {
  let me, player, ban;

  async function read() {
    ({ me, player } = await ask(PLAYER, { id }));
    if (!player) throw new Mishap("There is no such player.");
    ban = powers.ban && player.name !== null ? (await ask(BAN, { id })).ban : null;
  }

  async function refresh() {
    await Promise.all([read(), matches?.refresh()]);
    draw();
  }

  function draw() {
    const mayBan = powers.ban && player.name !== null && !player.isBot && player.id !== me.id;
    page.show(
      h("h2", nameOf(player), " ", h("small", playerTag(player))),
      mayBan && banning(player, ban, refresh),
      matches && [
        h("div.headline", h("h3", "Matches"), playerReportButton(id, "small", "Download a report")),
        matchRows(matches),
      ],
      !powers.findMatches && h("a.button.small", { href: "#/desk/players" }, "Find another player"),
    );
  }

  await read();
  const matches = powers.findMatches ? await matchesBy({ playerId: id }, draw) : null;
  draw();
  keepFresh(refresh, page.signal);
}
