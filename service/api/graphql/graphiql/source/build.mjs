// Rebuilds ../built from the versions in package-lock.json. To change one, run
// `npm install --package-lock-only --save-exact NAME@VERSION` in this folder first.
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import { createRequire } from "node:module";
import { tmpdir } from "node:os";
import path from "node:path";
import { gzipSync } from "node:zlib";

const built = path.join(import.meta.dirname, "..", "built");

function licence(folder) {
  const manifest = JSON.parse(fs.readFileSync(path.join(folder, "package.json")));
  const file = fs.readdirSync(folder).find((name) => /^licen[cs]e/i.test(name));
  const text = file
    ? fs.readFileSync(path.join(folder, file), "utf8").replaceAll("\r", "").trim()
    : "The package names its licence, and ships no text of it.";
  return { name: `${manifest.name} ${manifest.version} (${manifest.license})`, text };
}

function licences(work, inputs) {
  const folders = inputs.flatMap((input) => input.match(/^.*node_modules\/(@[^/]+\/)?[^/]+/)?.[0] ?? []);
  const namesByText = new Map();
  for (const folder of [...new Set(folders)].sort()) {
    const { name, text } = licence(path.join(work, folder));
    namesByText.set(text, [...(namesByText.get(text) ?? []), name]);
  }
  const parts = [...namesByText].map(([text, names]) => `${names.join("\n")}\n\n${text}\n`);
  return parts.join(`\n${"=".repeat(80)}\n\n`);
}

// Elsewhere, so that no node_modules ends up inside the Python package.
const work = fs.mkdtempSync(path.join(tmpdir(), "graphiql-"));
try {
  fs.cpSync(import.meta.dirname, work, { recursive: true });
  execFileSync("npm", ["ci", "--ignore-scripts", "--no-audit", "--no-fund"], { cwd: work });
  const { outputFiles, metafile } = createRequire(path.join(work, "main.js"))("esbuild").buildSync({
    absWorkingDir: work,
    entryPoints: { graphiql: "main.js" },
    outdir: "out",
    bundle: true,
    minify: true,
    format: "esm",
    legalComments: "none",
    metafile: true,
    write: false,
  });
  fs.mkdirSync(built, { recursive: true });
  for (const output of outputFiles) {
    // The embedded fonts are most of the style sheet, and the system's own do as well.
    const text = output.path.endsWith(".css") ? output.text.replace(/@font-face{[^}]*}/g, "") : output.text;
    fs.writeFileSync(path.join(built, `${path.basename(output.path)}.gz`), gzipSync(text, { level: 9 }));
  }
  fs.writeFileSync(path.join(built, "LICENSES.txt"), licences(work, Object.keys(metafile.inputs)));
} finally {
  fs.rmSync(work, { recursive: true });
}
