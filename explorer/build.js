// Bundles src/ into the Python package, with the licence of every library that went in.
import { createHash } from "node:crypto";
import { copyFileSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";

import { build } from "esbuild";

process.chdir(import.meta.dirname);
const ASSETS = "../src/threadgraph/graph/export/assets";

// These lists are declared once, in Python.
const CLOSED_STATUSES = readFileSync("../src/threadgraph/domain/fold.py", "utf8")
  .match(/^CLOSED_STATUSES = \((.*)\)$/m)[1]
  .match(/\w+/g);

const RETIRED_STATUSES = readFileSync("../src/threadgraph/decision_rules/standing.py", "utf8")
  .match(/(?<=^ {4}(?:REJECTED|SUPERSEDED): )(?:"[^"]*"\s*)+/gm)
  .flatMap((words) => words.match(/\w+/g));

// A test works this out again, so that CI needs no Node to notice a stale bundle.
function sourcesDigest() {
  const sources = readdirSync("src", { recursive: true })
    .map((name) => `src/${name}`)
    .filter((path) => statSync(path).isFile() && !path.includes("/."));
  const hash = createHash("sha256");
  for (const path of ["build.js", "package-lock.json", ...sources.sort()]) {
    hash.update(readFileSync(path));
  }
  hash.update([...CLOSED_STATUSES, ...RETIRED_STATUSES.toSorted()].join());
  return hash.digest("hex");
}

function licenceOf(name) {
  const folder = `node_modules/${name}`;
  const { version } = JSON.parse(readFileSync(`${folder}/package.json`));
  const file = readdirSync(folder).find((each) => /^licen[cs]e/i.test(each));
  return `==== ${name} ${version} ====\n\n${readFileSync(`${folder}/${file}`, "utf8").trim()}\n`;
}

const { metafile } = await build({
  entryPoints: [
    { in: "src/main.jsx", out: "explorer" },
    { in: "src/highlighter.js", out: "highlighter" },
    { in: "src/styles/index.css", out: "explorer" },
  ],
  outdir: ASSETS,
  bundle: true,
  minify: true,
  metafile: true,
  target: "es2022",
  define: {
    CLOSED_STATUSES: JSON.stringify(CLOSED_STATUSES),
    RETIRED_STATUSES: JSON.stringify(RETIRED_STATUSES),
  },
  jsx: "automatic",
  jsxImportSource: "preact",
  banner: { js: `/* Built from explorer/ (${sourcesDigest()}). Licences: LICENSES.txt */` },
});

const bundled = Object.keys(metafile.inputs).flatMap(
  (path) => path.match(/^node_modules\/((?:@[^/]+\/)?[^/]+)/)?.[1] ?? [],
);
writeFileSync(`${ASSETS}/LICENSES.txt`, [...new Set(bundled)].sort().map(licenceOf).join("\n"));
for (const name of ["index.html", "icon.svg"]) copyFileSync(`src/${name}`, `${ASSETS}/${name}`);
