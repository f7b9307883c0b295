// Reads a list of requests on stdin, and leaves the answer to the Nth in $PYRET_JOBS/N: facts about
// a file, or a compiled variant of it for run.js. The teacher's files come within the requests, so
// they are never on a disk that the student's imports could reach.
"use strict";
const fs = require("node:fs");
const path = require("node:path");
const { Compiler } = require("./compiler.js");
const { factsOf } = require("./facts.js");
const { Obstacle } = require("./obstacle.js");
const { findPackage, packageRequire, toJson } = require("./pyret.js");
const { VARIANTS } = require("./variants.js");

/** @typedef {import("./variants.js").Request & {variant: string | null, entry: string}} Request */

function requireCanvas() {
  try {
    packageRequire()("canvas");
  } catch {
    const remedy = `as root, run \`npm rebuild canvas\` in ${findPackage()}`;
    throw new Obstacle("lack", `Pyret's images need its canvas module; ${remedy}`);
  }
}

/** @param {Compiler} compiler @param {import("./compiler.js").Source} source @param {Request} request */
async function answer(compiler, source, request) {
  if (!request.variant) return factsOf(compiler, source);
  const { tree, watch } = await VARIANTS[request.variant](compiler, source.tree, request);
  const program = await compiler.compile(source.file, tree);
  if (program.toLoad.includes("builtin://image-lib")) requireCanvas();
  return { ...watch, program };
}

async function main() {
  const { PYRET_CACHE = "", PYRET_JOBS = "" } = process.env;
  /** @type {Request[]} */
  const requests = JSON.parse(fs.readFileSync(0, "utf8"));
  const compiler = await Compiler.start(PYRET_CACHE);
  const sources = new Map();
  const answers = [];
  for (const request of requests) {
    if (!sources.has(request.entry)) sources.set(request.entry, compiler.read(request.entry));
    try {
      answers.push(await answer(compiler, await sources.get(request.entry), request));
    } catch (error) {
      const key = error instanceof Obstacle ? error.key : "problem";
      answers.push({ [key]: await compiler.pyret.describe(error) });
    }
  }
  fs.mkdirSync(PYRET_JOBS);
  answers.forEach((job, i) => fs.writeFileSync(path.join(PYRET_JOBS, `${i}`), toJson(job)));
}

main();
