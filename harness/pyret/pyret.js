// Finds the installed Pyret, and runs its compiler or its runtime inside this process.
"use strict";
const fs = require("node:fs");
const path = require("node:path");
const vm = require("node:vm");
const { createRequire } = require("node:module");

/** @typedef {any} Value A value of Pyret's runtime. */
/**
 * @typedef {object} Program Compiled modules, in the shape that Pyret's runtime loads.
 * @property {Record<string, any>} staticModules
 * @property {Record<string, Record<string, string>>} depMap
 * @property {string[]} toLoad
 */

// The harness calls the compiler's own modules, which change from release to release.
const VERSION = "0.0.90";
const INSTALL = `npm install --global pyret-npm@${VERSION}`;

/** The folder of the package whose `pyret` command is on PATH. */
function findPackage() {
  for (const folder of (process.env.PATH ?? "").split(":")) {
    const command = path.join(folder, "pyret");
    if (!fs.existsSync(command)) continue;
    const root = path.dirname(fs.realpathSync(command));
    const manifest = path.join(root, "package.json");
    if (fs.existsSync(manifest) && require(manifest).version === VERSION) return root;
  }
  throw new Error(`Pyret ${VERSION} is not installed; as root, run: ${INSTALL}`);
}

/** @type {string | undefined} */
let packageFolder;

/** @param {string[]} parts */
function packageFile(...parts) {
  packageFolder ??= findPackage();
  return path.join(packageFolder, "pyret-lang/build/phaseA", ...parts);
}

function packageRequire() {
  return createRequire(packageFile("pyret.jarr"));
}

/** JSON whose texts are valid Unicode, which a Pyret string need not be. @param {unknown} value */
function toJson(value) {
  return JSON.stringify(value, (_, item) =>
    typeof item === "string" ? Buffer.from(item).toString() : item,
  );
}

/** One of the bundles that prepare.js makes, with a Pyret runtime of its own. */
class Pyret {
  /** @param {string} bundle its path, less the extension */
  constructor(bundle) {
    const code = `${bundle}.bin`;
    this.script = new vm.Script(fs.readFileSync(`${bundle}.js`, "utf8"), {
      filename: path.basename(bundle),
      cachedData: fs.existsSync(code) ? fs.readFileSync(code) : undefined,
    });
    const { requirejs, program } = this.script.runInThisContext()(packageRequire());
    /** @type {Program} */
    this.program = program;
    /** @type {any} */
    this.runtime = null;
    /** @type {any} */
    this.hooks = null;
    requirejs(
      ["pyret-base/js/runtime", "pyret-base/js/post-load-hooks"],
      (/** @type {any} */ runtimes, /** @type {any} */ hooks) => {
        // What a program prints counts for nothing, so it cannot meet the output limit either.
        this.runtime = runtimes.makeRuntime({ stdout() {}, stderr() {}, stdin: process.stdin });
        this.runtime.setParam("command-line-arguments", ["pyret"]);
        this.hooks = hooks;
      },
    );
  }

  /**
   * Runs `thunk` on Pyret's stack, where it may make one call, in tail position.
   * @param {() => Value} thunk
   * @returns {Promise<Value>}
   */
  run(thunk) {
    return new Promise((resolve, reject) =>
      this.runtime.runThunk(thunk, (/** @type {any} */ end) =>
        this.runtime.isSuccessResult(end) ? resolve(end.result) : reject(end.exn),
      ),
    );
  }

  /** Calls a module's function or an object's method. @param {Value} owner @param {string} name @param {Value[]} args */
  call(owner, name, ...args) {
    return this.run(() => this.runtime.getField(owner, name).app(...args));
  }

  /** Runs the modules, and returns what the last one gave. @param {Program} program */
  async load({ staticModules, depMap, toLoad }) {
    const main = toLoad[toLoad.length - 1];
    const realm = { instantiated: (this.runtime.modules = {}), static: {} };
    const hooks = this.hooks.makeDefaultPostLoadHooks(this.runtime, { main, checks: "main" });
    await this.run(() => this.runtime.runStandalone(staticModules, realm, depMap, toLoad, hooks));
    return this.runtime.modules[main];
  }

  /** What a loaded module provides. @param {string} ending the end of its URI */
  module(ending) {
    const uri = Object.keys(this.runtime.modules).find((key) => key.endsWith(`/${ending}`)) ?? "";
    return this.runtime.modules[uri].dict["provide-plus-types"].dict.values;
  }

  /** @param {Value} list @returns {Value[]} */
  array(list) {
    return this.runtime.ffi.toArray(list);
  }

  /** @param {Value[]} array */
  list(array) {
    return this.runtime.ffi.makeList(array);
  }

  /** @param {Value} value @returns {Promise<string>} */
  repr(value) {
    return this.run(() => this.runtime.toReprJS(value, this.runtime.ReprMethods._torepr));
  }

  /** Pyret's own words for an error or a failed test. @param {any} thrown @returns {Promise<string>} */
  async describe(thrown) {
    const { runtime } = this;
    const value = runtime.isPyretException(thrown) ? thrown.exn : thrown;
    if (value instanceof Error) return value.message;
    try {
      if (!runtime.isObject(value) || !runtime.hasField(value, "render-reason"))
        return await this.repr(value);
      const reason = await this.call(value, "render-reason");
      const renderer = this.module("render-error-display");
      const show = runtime.namespace.get("torepr");
      const text = await this.call(renderer, "display-to-string", reason, show, this.list([]));
      return text.replaceAll(`file://${process.cwd()}/`, "").trim();
    } catch {
      return "an error that Pyret cannot put into words";
    }
  }
}

module.exports = { Pyret, findPackage, packageFile, packageRequire, toJson };
