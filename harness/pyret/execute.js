// Runs one compiled variant, and says what happened.
"use strict";
const vm = require("node:vm");
const { packageRequire } = require("./pyret.js");
const { placeOf } = require("./syntax.js");
const { RECORDER } = require("./variants.js");

/** @typedef {import("./pyret.js").Value} Value */
/** @typedef {import("./pyret.js").Pyret} Pyret */
/** @typedef {import("./variants.js").Watch & {program: import("./pyret.js").Program}} Job */
/** @typedef {{passed: boolean, line: number, message?: string}} Test */

const MAX_DESCRIBED = 20;
const MAX_MESSAGE_LENGTH = 2000;

/** @param {Pyret} pyret @param {any} thrown */
async function describe(pyret, thrown) {
  return (await pyret.describe(thrown)).slice(0, MAX_MESSAGE_LENGTH);
}

/** Returns the lists that will gather the recorded function's arguments and results. @param {Pyret} pyret */
function installRecorder({ runtime }) {
  /** @type {{inputs: Value[], outputs: Value[]}} */
  const calls = { inputs: [], outputs: [] };
  runtime[RECORDER] = (/** @type {Value} */ target) =>
    runtime.makeFunction((/** @type {Value[]} */ ...args) => {
      calls.inputs.push(runtime.makeTuple(args));
      const keep = (/** @type {Value} */ result) => (calls.outputs.push(result), result);
      return runtime.safeCall(() => target.app(...args), keep, RECORDER);
    }, target.name);
  return calls;
}

/** Pyret cannot compare functions or rough numbers, so values that print alike are one too. @param {Pyret} pyret @param {Value[]} values */
async function countDistinct(pyret, values) {
  const byText = new Map();
  for (const value of values) byText.set(await pyret.repr(value), value);
  /** @type {Value[]} */
  const distinct = [];
  for (const value of byText.values()) {
    let isNew = true;
    for (const other of distinct)
      isNew &&= (await pyret.run(() => pyret.runtime.equal_now3(value, other))).$name !== "Equal";
    if (isNew) distinct.push(value);
  }
  return distinct.length;
}

/** A program can reach Pyret's checker, so only results from the block's own tests are taken. @param {Pyret} pyret @param {Value} answer @param {Job} job */
async function reportTests(pyret, answer, { block, places = [] }) {
  const blocks = pyret.array(answer.dict.checks).filter(({ dict }) => dict.name === block);
  const results = blocks.flatMap(({ dict }) => pyret.array(dict["test-results"]));
  const unrun = new Set(places);
  /** @type {Test[]} */
  const tests = [];
  let described = 0;
  for (const result of results) {
    const place = placeOf(result.dict.loc);
    if (!places.includes(place)) continue;
    unrun.delete(place);
    const passed = result.$name === "success";
    const message = passed || ++described > MAX_DESCRIBED ? undefined : await describe(pyret, result);
    tests.push({ passed, line: result.dict.loc.dict["start-line"], message });
  }
  const death = blocks.map(({ dict }) => dict["maybe-err"].dict.value).find(Boolean);
  return {
    tests: tests.sort((a, b) => a.line - b.line),
    unrun: unrun.size,
    died: death && (await describe(pyret, death.val ?? death)),
  };
}

/** @param {Value} value */
function drawPng({ val: image }) {
  if (!image?.render) throw new Error("The generator's last value is not an image.");
  const size = [image.getWidth(), image.getHeight()].map((side) => Math.max(Math.ceil(side), 1));
  const canvas = packageRequire()("canvas").createCanvas(...size);
  image.render(canvas.getContext("2d"));
  return canvas.toBuffer("image/png").toString("base64");
}

/** @param {Pyret} pyret @param {Job} job @returns {Promise<Record<string, any>>} */
async function execute(pyret, job) {
  const staticModules = { ...pyret.program.staticModules };
  for (const [uri, code] of Object.entries(job.program.staticModules))
    staticModules[uri] = vm.runInThisContext(code);
  const calls = installRecorder(pyret);
  try {
    const answer = await pyret.load({ ...job.program, staticModules });
    if (job.image) return { png: drawPng(answer.dict.answer) };
    return {
      ...(await reportTests(pyret, answer, job)),
      inputs: await countDistinct(pyret, calls.inputs),
      outputs: await countDistinct(pyret, calls.outputs),
    };
  } catch (error) {
    return { crash: await describe(pyret, error) };
  }
}

module.exports = { execute };
