// Bundles the package into one ES module for the server's own page, with the licences of what it holds.
//
//   node build/bundle.js FOLDER

import "./generate.js";

import fs from "node:fs";
import path from "node:path";

import { buildSync } from "esbuild";

const root = path.join(import.meta.dirname, "..");
const folder = path.resolve(process.argv[2]);

const { metafile } = buildSync({
  absWorkingDir: root,
  entryPoints: ["build/page.js"],
  outfile: path.join(folder, "fairtable-client.js"),
  banner: { js: "// Built from clients/javascript by `make client`. See LICENSES.txt." },
  bundle: true,
  minify: true,
  format: "esm",
  target: "es2022",
  legalComments: "none",
  metafile: true,
});

const packages = Object.keys(metafile.inputs).flatMap(
  (input) => /^node_modules\/(@[^/]+\/)?[^/]+/.exec(input)?.[0] ?? [],
);
const licences = [...new Set(packages)].sort().map((name) => {
  const read = (file) => fs.readFileSync(path.join(root, name, file), "utf8");
  const manifest = JSON.parse(read("package.json"));
  const file = fs.readdirSync(path.join(root, name)).find((one) => /^licen[cs]e/i.test(one));
  return `${manifest.name} ${manifest.version}\n\n${read(file).trim()}\n`;
});
fs.writeFileSync(path.join(folder, "LICENSES.txt"), licences.join(`\n${"=".repeat(80)}\n\n`));
