import { figure } from "../../art/figures.js";
import { gem } from "../../art/gems.js";
import { flying, movers } from "../../art/movers.js";
import { MEADOW, castle, distance, distanceToRoad, garden, ground } from "../../art/scenery.js";
import * as art from "../../art/shapes.js";
import { h } from "../../dom.js";
import { scoreLine } from "../../parts/seats.js";
import { counted, seatName } from "../../words.js";
import { LOOKS, card, space } from "./pieces.js";

const { block, line, oval, placed } = art;
const GRASS = "#9bdc7e";
const landscapes = new WeakMap();

/** A smooth curve through the points. */
function winding(points) {
  const at = (index) => points[Math.max(0, Math.min(points.length - 1, index))];
  const pull = (point, from, to) => [point.x + (to.x - from.x) / 6, point.y + (to.y - from.y) / 6];
  const bends = points.slice(1).map((to, index) => {
    const from = at(index);
    return `C${pull(from, at(index - 1), to)} ${pull(to, at(index + 2), from)} ${to.x},${to.y}`;
  });
  return `M${points[0].x},${points[0].y}${bends.join("")}`;
}

function landscape(edition) {
  const { canvasWidth: width, canvasHeight: height, spaceRadius, gemCastle, track } = edition;
  const scale = spaceRadius / 34;
  const toTrack = (point) =>
    Math.min(...track.slice(1).map((to, index) => distanceToRoad(point, track[index], to)));
  const castleScale = Math.max(
    0.6 * scale,
    Math.min(1.6 * scale, (toTrack(gemCastle) - spaceRadius) / 78),
  );
  const roomAt = (point) =>
    Math.min(toTrack(point) - 40 * scale, distance(point, gemCastle) - 100 * castleScale);
  // Movers are taller than their spaces, so a track along the top edge needs headroom.
  const top = Math.min(
    0,
    ...track.map(({ y }) => y - 110 * scale),
    gemCastle.y - 110 * castleScale,
  );
  const path = winding(track);
  const drawing = h(
    "g",
    ground(width + height, GRASS),
    art.scatter(9, width, height).map(({ x, y, luck }) =>
      oval(x, y, width * (0.1 + luck / 6), height * (0.08 + luck / 9), "#b5e88f", {
        opacity: 0.6,
      }),
    ),
    garden(MEADOW, width, height, Math.max(scale, width / 1600), roomAt),
    line(path, "#7cc468", 66 * scale),
    line(path, "#f3d9a0", 52 * scale),
    placed(gemCastle.x, gemCastle.y, castleScale, castle()),
    track.map(({ symbol, x, y }, number) => placed(x, y, scale, space(symbol, number))),
  );
  return { drawing, scale, castleScale, viewBox: `0 ${top} ${width} ${height - top}` };
}

const gemsLeft = (count) => [
  art.outlined(2.5, block(-40, -16, 80, 32, 16, art.CREAM)),
  placed(-21, 0, 0.6, gem("PURPLE")),
  placed(12, 0, 1, art.lettering(count, 23)),
];

export function board({ match, edition, table, scene, isLive }) {
  if (!landscapes.has(edition)) landscapes.set(edition, landscape(edition));
  const { drawing, scale, castleScale, viewBox } = landscapes.get(edition);
  const { track, gemCastle } = edition;
  const placeOf = (seat) => (seat === null ? gemCastle : track[table.boxes[seat].space]);
  const toGo = table.boxes.map(
    (box) =>
      `${seatName(match.seats[box.seat])} has ${counted(track.length - 1 - box.space, "space")} to go.`,
  );
  const princesses = table.boxes.map(({ seat }) => ({
    seat,
    at: placeOf(seat),
    look: LOOKS[match.seats[seat].character.key],
    isMine: seat === match.mySeat,
    isAwaited: match.waitingFor.includes(seat),
  }));
  const passed = scene.gem;
  return [
    isLive && scoreLine(LOOKS, match),
    h(
      "svg.map",
      { viewBox, role: "img", "aria-label": `The path. ${toGo.join(" ")}` },
      drawing,
      placed(gemCastle.x, gemCastle.y + 68 * castleScale, scale, gemsLeft(table.gemsInCastle)),
      movers(princesses, scale * 0.92),
      passed &&
        flying(passed.key, placeOf(passed.from), placeOf(passed.to), scale, gem(passed.colour)),
    ),
    scene.card && card(scene.card),
  ];
}

export const cover = () => [
  block(0, 0, 320, 170, 0, "#bfe9ff"),
  art.dot(36, 30, 20, "#fff3b0"),
  oval(250, 170, 190, 75, "#b5e88f"),
  oval(50, 190, 200, 75, GRASS),
  line("M10 175Q130 150 245 118", "#f3d9a0", 24),
  placed(248, 78, 0.66, castle()),
  placed(66, 160, 0.95, figure(LOOKS.cinderella)),
  placed(138, 148, 0.85, figure(LOOKS.ariel)),
  [
    placed(112, 34, 0.75, gem("PURPLE")),
    placed(160, 28, 0.6, gem("YELLOW")),
    placed(186, 60, 0.6, gem("BLUE")),
  ],
];
