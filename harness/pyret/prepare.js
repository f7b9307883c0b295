// `identify` prints what decides the bundles, and `compiler` and then `runtime` make them in the
// folder `cache`. Each needs the flags of node with which its bundle is later used.
//
// Pyret keeps its modules as text, which V8 compiles anew at every start. A bundle holds them as
// functions instead, beside the code that V8 made for them while compiling and running a sample.
"use strict";
const crypto = require("node:crypto");
const fs = require("node:fs");
const path = require("node:path");
const vm = require("node:vm");
const { Compiler } = require("./compiler.js");
const { Pyret, findPackage, packageFile } = require("./pyret.js");
const { factsOf } = require("./facts.js");
const { execute } = require("./execute.js");
const { VARIANTS } = require("./variants.js");

const SAMPLE = `data Tree: | leaf | node(value :: Number, rest :: Tree) end
fun total(tree :: Tree) -> Number:
  doc: "Adds up the values."
  cases (Tree) tree:
    | leaf => 0
    | node(value, rest) => if value > 0: value + total(rest) else: total(rest) end
  end
where:
  [list: leaf, node(1, leaf)].map(lam(tree): total(tree) end) is [list: 0, 1]
  total(leaf) is 1
end
`;

/** @param {string} file */
function read(file) {
  return fs.readFileSync(file, "utf8");
}

/** @param {string} text */
function sha256(text) {
  return crypto.createHash("sha256").update(text).digest("hex");
}

/** @param {string} name @param {string} loader @param {import("./pyret.js").Program} program */
function writeBundle(name, loader, { staticModules, depMap, toLoad }) {
  const modules = Object.entries(staticModules).map(
    ([uri, { requires, nativeRequires, theModule }]) =>
      `${JSON.stringify(uri)}: {...${JSON.stringify({ requires, nativeRequires })},
       theModule: ${theModule}\n}`,
  );
  const source = `(function (require) {\n${loader}\n;return {requirejs, program: {
    ...${JSON.stringify({ depMap, toLoad })}, staticModules: {${modules.join(",\n")}}}};})`;
  // V8 reads pure ASCII several times faster.
  const escape = (/** @type {string} */ c) => `\\u${c.charCodeAt(0).toString(16).padStart(4, "0")}`;
  fs.writeFileSync(`cache/${name}.js`, source.replace(/[\u0080-\uffff]/g, escape));
}

/** pyret.jarr is a loader, the compiler's modules, and the code that starts its command line. */
function bundleCompiler() {
  const text = read(packageFile("pyret.jarr"));
  const start = text.indexOf('\ndefine("program"');
  const end = text.lastIndexOf('\nrequirejs(["pyret-base/js/runtime"');
  const program = vm.compileFunction(
    `let program; const define = (name, needs, make) => { program = make(); };
     ${text.slice(start, end)}; return program;`,
  )();
  const count = program.toLoad.findIndex((/** @type {string} */ uri) =>
    uri.endsWith("/cli-module-loader.arr"),
  );
  program.toLoad = program.toLoad.slice(0, count + 1);
  writeBundle("compiler", text.slice(0, start), program);
}

function bundleRuntime() {
  const raw = Object.values(JSON.parse(read(packageFile("config.json")))["raw-js"]);
  const files = ["js/amd_loader.js", "bundled-node-deps.js", ...raw];
  const loader = files
    .map((file) => read(packageFile(file.replace("$PYRET/", ""))))
    .join(";\n")
    // Only charts need Vega, which is slow to load.
    .replace(/^(vegaMin = .*)\n(define\("vegaMin", \[\], function \(\) \{)/m, "$2$1");
  /** @type {Record<string, any>} */
  const staticModules = {};
  for (const file of fs.readdirSync(packageFile("lib-compiled"))) {
    const [, name, hash] = /^(.*)-([0-9a-f]{64})-module\.js$/.exec(file) ?? [];
    const uri = `builtin://${name}`;
    if (hash === sha256(uri))
      staticModules[uri] = vm.runInThisContext(read(packageFile("lib-compiled", file)));
  }
  writeBundle("runtime", loader, { staticModules, depMap: {}, toLoad: [] });
}

async function makeCompiler() {
  fs.mkdirSync("cache");
  bundleCompiler();
  fs.writeFileSync("sample.arr", SAMPLE);
  const compiler = await Compiler.start("cache");
  const source = await compiler.read("sample.arr");
  await factsOf(compiler, source);
  const { tree, watch } = await VARIANTS.where(compiler, source.tree, { name: "total" });
  const program = await compiler.compile(source.file, tree);
  fs.writeFileSync("sample.json", JSON.stringify({ ...watch, program }));
  fs.writeFileSync("cache/compiler.bin", compiler.pyret.script.createCachedData());
}

async function makeRuntime() {
  bundleRuntime();
  const pyret = new Pyret("cache/runtime");
  const report = await execute(pyret, JSON.parse(read("sample.json")));
  if (report.tests?.length !== 2) throw new Error(`Pyret does not work: ${JSON.stringify(report)}`);
  fs.writeFileSync("cache/runtime.bin", pyret.script.createCachedData());
}

async function identify() {
  const ours = fs.readdirSync(__dirname).map((file) => read(path.join(__dirname, file)));
  console.log(findPackage(), process.version, process.arch, sha256(ours.join()));
}

/** @type {Record<string, () => Promise<void>>} */
const COMMANDS = { identify, compiler: makeCompiler, runtime: makeRuntime };

COMMANDS[process.argv[2]]().catch((error) => {
  console.error(String(error.message).split("\n")[0]);
  process.exitCode = 1;
});
