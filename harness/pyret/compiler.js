// Pyret's parser and compiler, kept alive for all the variants of a submission. It runs none of the
// student's code, and reads no file outside the workspace on the student's behalf.
"use strict";
const fs = require("node:fs");
const path = require("node:path");
const { Obstacle } = require("./obstacle.js");
const { Pyret, packageFile } = require("./pyret.js");
const { Syntax } = require("./syntax.js");

/** @typedef {import("./pyret.js").Value} Value */
/** @typedef {{file: string, text: string, tree: Value}} Source */
/** @typedef {{uri: string, locator: Value, needs: Record<string, Module>, code?: string}} Module */

/** With these a program could run JavaScript, and so write its own report. */
const FORBIDDEN = ["builtin-modules", "load-lib", "runtime-lib"];
/** Contexts that Pawtograder or the online editor has, and the package has not. */
const UNAVAILABLE = ["dcic2024", "essentials2021", "essentials2024"];

class Compiler {
  /** @param {string} cache the folder of the bundles */
  static async start(cache) {
    const pyret = new Pyret(path.join(cache, "compiler"));
    await pyret.load(pyret.program);
    const compiler = new Compiler(pyret);
    compiler.loadables = await pyret.call(compiler.dictionaries, "make-mutable-string-dict");
    return compiler;
  }

  /** @param {Pyret} pyret */
  constructor(pyret) {
    this.pyret = pyret;
    this.syntax = new Syntax(pyret);
    this.library = pyret.module("compile-lib.arr");
    this.structs = pyret.module("compile-structs.arr").dict;
    this.dictionaries = pyret.module("string-dict");
    this.options = this.structs["default-compile-options"].extendWith({
      checks: "main",
      "display-progress": false,
    });
    /** @type {Value} */
    this.loadables = null;
    /** @type {Map<string, Module | null>} null while its own imports are being compiled */
    this.imported = new Map();
  }

  /** @param {string} text @param {string} uri @returns {Promise<Value>} */
  parse(text, uri) {
    const plain = text.replace(/^\ufeff/, "").replaceAll("\r\n", "\n");
    return this.pyret.call(this.pyret.module("parse-pyret"), "surface-parse", plain, uri);
  }

  /** Parses one of the student's files. @param {string} name @returns {Promise<Source>} */
  async read(name) {
    const file = path.resolve(name);
    const isSubmitted =
      fs.existsSync(file) &&
      fs.statSync(file).isFile() &&
      fs.realpathSync(file).startsWith(`${process.cwd()}/`);
    if (!isSubmitted) throw new Obstacle("absence", `The file ${path.relative(".", file)} was not submitted.`);
    const text = fs.readFileSync(file, "utf8");
    return { file, text, tree: await this.parse(text, `file://${file}`) };
  }

  /** Throws the problems of a result that has any. @param {Value} result */
  async accept(result) {
    if (result.$name !== "err") return result.dict.code;
    const texts = [];
    for (const problem of this.pyret.array(result.dict.problems))
      texts.push(await this.pyret.describe(problem));
    throw new Error(texts.join("\n\n"));
  }

  /** @param {Value} tree */
  async checkWellFormed(tree) {
    const { pyret } = this;
    const ended = await pyret.call(pyret.module("ast-util.arr"), "append-nothing-if-necessary", tree);
    await this.accept(await pyret.call(pyret.module("well-formed.arr"), "check-well-formed", ended));
  }

  /** @param {string} name */
  locateBuiltin(name) {
    const folder = packageFile("lib-compiled");
    const loader = this.pyret.module("cli-module-loader.arr");
    return this.pyret
      .call(loader, "get-builtin-locator", folder, this.pyret.list([folder]), name)
      .catch(() => {
        if (UNAVAILABLE.includes(name)) throw new Obstacle("lack", `pyret-npm does not have '${name}'`);
        throw new Error(`Pyret has no library named ${name}.`);
      });
  }

  /** @param {string} file @param {Value} tree */
  async locateTree(file, tree) {
    const { pyret } = this;
    const files = pyret.module("locators/file.arr");
    const locator = await pyret.call(files, "file-locator", file, this.structs["standard-globals"]);
    const code = await pyret.call(this.library, "pyret-ast", tree);
    return locator.extendWith({ "get-module": pyret.runtime.makeMethod0(() => code) });
  }

  /** @param {string} key @param {() => Promise<Module>} build */
  async once(key, build) {
    const known = this.imported.get(key);
    if (known === null) throw new Error(`${path.basename(key)} imports itself.`);
    if (known) return known;
    this.imported.set(key, null);
    const module = await build().finally(() => this.imported.delete(key));
    this.imported.set(key, module);
    return module;
  }

  /** @param {Value} dependency @param {string | null} importer a file, or null for a library */
  async resolve(dependency, importer) {
    const { modname, protocol } = dependency.dict;
    if (modname) {
      if (importer && FORBIDDEN.includes(modname))
        throw new Error(`The library ${modname} cannot be used in graded work.`);
      return this.once(modname, async () => this.build(await this.locateBuiltin(modname), null));
    }
    if (!importer || !["file", "url-file"].includes(protocol))
      throw new Error(`Imports with ${protocol}(...) cannot be used in graded work.`);
    const name = this.pyret.array(dependency.dict.arguments).at(-1);
    const file = path.resolve(path.dirname(importer), name);
    return this.once(file, async () =>
      this.build(await this.locateTree(file, (await this.read(file)).tree), file),
    );
  }

  /** @param {Value} locator @param {string | null} file @returns {Promise<Module>} */
  async build(locator, file) {
    const { pyret } = this;
    /** @type {Module} */
    const module = { uri: await pyret.call(locator, "uri"), locator, needs: {} };
    const locators = await pyret.call(this.dictionaries, "make-mutable-string-dict");
    for (const dependency of pyret.array(await pyret.call(locator, "get-dependencies"))) {
      const key = await pyret.call(dependency, "key");
      module.needs[key] = await this.resolve(dependency, file);
      await pyret.call(locators, "set-now", key, module.needs[key].locator);
    }
    await pyret.call(this.loadables, "remove-now", module.uri);
    const work = pyret.list([pyret.runtime.makeObject({ locator, "dependency-map": locators })]);
    await pyret.call(this.library, "compile-program-with", work, this.loadables, this.options);
    const loadable = await pyret.call(this.loadables, "get-value-now", module.uri);
    const code = await this.accept(loadable.dict["result-printer"]);
    if (file) module.code = await pyret.call(code, "pyret-to-js-runnable");
    return module;
  }

  /**
   * Compiles `tree` as the content of `file`. The result holds the text of the student's modules,
   * and only names Pyret's own.
   * @param {string} file
   * @param {Value} tree
   */
  async compile(file, tree) {
    /** @type {import("./pyret.js").Program} */
    const program = { staticModules: {}, depMap: {}, toLoad: [] };
    const add = (/** @type {Module} */ { uri, needs, code }) => {
      if (uri in program.depMap) return;
      program.depMap[uri] = Object.fromEntries(Object.entries(needs).map(([k, m]) => [k, m.uri]));
      Object.values(needs).forEach(add);
      program.toLoad.push(uri);
      if (code) program.staticModules[uri] = code;
    };
    this.imported.set(file, null);
    try {
      add(await this.build(await this.locateTree(file, tree), file));
    } finally {
      this.imported.delete(file);
    }
    return program;
  }
}

module.exports = { Compiler };
