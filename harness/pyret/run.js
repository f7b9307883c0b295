// Runs the job that build.js left under the number given, and reports over $PYRET_CHANNEL.
//
// The first line there is a secret, sent before any of the student's code runs. The report follows
// the same secret, so a program that writes to the channel cannot pass for the harness.
"use strict";
const crypto = require("node:crypto");
const fs = require("node:fs");
const path = require("node:path");
const { execute } = require("./execute.js");
const { Pyret, toJson } = require("./pyret.js");

async function main() {
  const { PYRET_CACHE = "", PYRET_CHANNEL = "", PYRET_JOBS = "" } = process.env;
  const job = JSON.parse(fs.readFileSync(path.join(PYRET_JOBS, process.argv[2]), "utf8"));
  // The jobs hold the teacher's code. The next step gets them back.
  fs.rmSync(PYRET_JOBS, { recursive: true });
  const secret = crypto.randomUUID();
  const channel = fs.openSync(PYRET_CHANNEL, "a");
  fs.writeFileSync(channel, `${secret}\n`);
  const report = job.program ? await execute(new Pyret(path.join(PYRET_CACHE, "runtime")), job) : job;
  fs.writeFileSync(channel, `${secret}\n${toJson(report)}`);
  process.exit(0);
}

main();
