// Bundles src/ into built/, which is in the repository so that a student needs no Node.
// With --check, it only fails if built/ is out of date.
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import process from "node:process";

import { build } from "esbuild";

const shared = {
  bundle: true,
  minify: true,
  target: "es2022",
  outdir: "built",
  write: false,
  legalComments: "none",
};

// The libraries seldom change, so they are a file of their own.
const apart = {
  name: "apart",
  setup: (bundler) =>
    bundler.onResolve({ filter: /\/libraries$/ }, () => ({
      path: "./libraries.js",
      external: true,
    })),
};

const [libraries, ...ours] = await Promise.all([
  build({ ...shared, format: "esm", entryPoints: ["src/libraries.ts"], metafile: true }),
  build({ ...shared, format: "esm", entryPoints: ["src/workbench.ts"], plugins: [apart] }),
  build({ ...shared, format: "iife", entryPoints: ["src/report.ts"] }),
]);

function licences() {
  const folders = Object.keys(libraries.metafile.inputs).flatMap(
    (file) => file.match(/.*node_modules\/(@[^/]+\/)?[^/]+/)?.[0] ?? [],
  );
  const texts = [...new Set(folders)].sort().map((folder) => {
    const { name, version } = JSON.parse(readFileSync(`${folder}/package.json`, "utf8"));
    const file = readdirSync(folder)
      .sort()
      .find((each) => /^licen[cs]e/i.test(each));
    return `${name} ${version}\n\n${readFileSync(`${folder}/${file}`, "utf8").replaceAll("\r", "").trim()}\n`;
  });
  return ["libraries.js is made of these packages.\n", ...texts].join(`\n${"-".repeat(80)}\n`);
}

const files = [libraries, ...ours].flatMap((each) => each.outputFiles);
files.push({ path: "built/licences.txt", text: licences() });
mkdirSync("built", { recursive: true });
for (const { path, text } of files) {
  if (!process.argv.includes("--check")) writeFileSync(path, text);
  if (readFileSync(path, "utf8") !== text) throw new Error(`${path} is out of date: npm run build`);
}
