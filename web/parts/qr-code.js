import { h } from "../dom.js";
import { encode } from "../vendor/uqr.js";

export function qrCode(text, label) {
  const { data, size } = encode(text, { ecc: "M", border: 4 });
  const squares = data.flatMap((row, y) =>
    row.map((isDark, x) => (isDark ? `M${x} ${y}h1v1h-1z` : "")),
  );
  return h(
    "svg.qr-code",
    { viewBox: `0 0 ${size} ${size}`, role: "img", "aria-label": label },
    h("rect", { width: size, height: size, fill: "#fff" }),
    h("path", { d: squares.join(""), "shape-rendering": "crispEdges" }),
  );
}
