// How Fairtable's page shows Go. A point is small on a phone, so a tap only chooses it.

const COLUMNS = "ABCDEFGHJKLMNOPQRST";
const STONES = { X: "black", O: "white" };

export default function drawing({ h, moveButton }) {
  const placings = (view) => (view.moves ?? []).filter((move) => move.__typename === "GoPlace");
  const chosen = (view) => placings(view).find((move) => move.point === view.draft.point);
  function choose(view, point) {
    view.draft.point = point;
    view.redraw();
  }

  function board(view) {
    const { rows, summary } = view.table;
    const size = rows.length;
    const open = new Set(placings(view).map((move) => move.point));
    const last = view.effects.findLast((effect) => effect.__typename === "GoPlaced")?.point;
    const point = (mark, x, y) => {
      const name = `${COLUMNS[x]}${size - y}`;
      const isChosen = open.has(name) && name === view.draft.point;
      const look = [STONES[mark], isChosen && "chosen", name === last && mark !== "." && "last"];
      const onclick = () => open.has(name) && choose(view, name);
      const props = { class: look.filter(Boolean).join(" "), "data-point": name, onclick };
      return h("circle", { cx: x, cy: y, r: 0.48, ...props });
    };
    const lines = rows.map((_, at) => `M0 ${at}H${size - 1}M${at} 0V${size - 1}`).join("");
    return h(
      "svg.go",
      { viewBox: `-0.7 -0.7 ${size + 0.4} ${size + 0.4}`, role: "img", "aria-label": summary },
      h("path", { d: lines }),
      rows.map((row, y) => [...row].map((mark, x) => point(mark, x, y))),
    );
  }

  function controls(view) {
    const option = ({ point }) => h("option", { selected: point === view.draft.point }, point);
    const onchange = ({ target }) => choose(view, target.value);
    const points = placings(view);
    return h(
      "div.row",
      points.length > 0 &&
        h("select", { "aria-label": "Point", onchange }, h("option", "Point"), points.map(option)),
      chosen(view) && moveButton(view, chosen(view), "gold"),
      view.moves.filter((move) => !points.includes(move)).map((move) => moveButton(view, move)),
    );
  }

  return {
    tagline: "Surround more of the board than your rival.",
    rules: {
      "GO-1": "Black begins. In turn, place a stone or pass.",
      "GO-2": "A group with no empty point beside it is captured.",
      "GO-3": "You may not bring back the last position.",
      "GO-4": "Two passes end the game. Your stones and the regions inside them count.",
      "GO-5": "You may ask to take your last stone back.",
    },
    board,
    controls,
    holdings: ({ table }, seat) => (seat === table.blackSeat ? "Black" : "White"),
  };
}
