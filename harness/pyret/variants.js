// The programs that are made from a student's, each with at most one block of tests.
"use strict";
const { Obstacle } = require("./obstacle.js");
const { findAll, placeOf } = require("./syntax.js");

/** @typedef {import("./pyret.js").Value} Value */
/** @typedef {import("./compiler.js").Compiler} Compiler */
/** @typedef {import("./syntax.js").Syntax} Syntax */
/**
 * @typedef {object} Request
 * @property {string} name of the function or the check block
 * @property {string} [path] of the teacher's file
 * @property {string} [text] its content
 */
/**
 * @typedef {object} Watch What to report once the program has run.
 * @property {string} [block] the name of the block of tests
 * @property {string[]} [places] where its tests are
 * @property {boolean} [image] the program's value, as a picture
 */
/** @typedef {{tree: Value, watch: Watch}} Variant */

/** The name under which execute.js puts its recorder of calls in the runtime. */
const RECORDER = "gradusRecord";

/** @param {Compiler} compiler @param {Request} request */
function parseTeachers(compiler, { path, text }) {
  return compiler.parse(text ?? "", `teacher://${path}`).catch(async (error) => {
    throw new Obstacle("teacher_fault", await compiler.pyret.describe(error));
  });
}

/** @param {Syntax} syntax @param {Value} tree */
function dropTests(syntax, tree) {
  return syntax.map(tree, async (node) => {
    if ("_check" in node.dict)
      return syntax.change(node, { _check: syntax.none, "_check-loc": syntax.none });
    if (node.$name !== "s-block") return node;
    const statements = syntax.statements(node);
    const kept = statements.filter((statement) => statement.$name !== "s-check");
    // A block may be neither empty nor end in a binding.
    if (statements.at(-1)?.$name === "s-check") {
      const { l } = statements.at(-1).dict;
      kept.push(await syntax.make("s-block", l, syntax.pyret.list([await idOf(syntax, l, "nothing")])));
    }
    return syntax.withStatements(node, kept);
  });
}

/** @param {Syntax} syntax @param {Value} location @param {string} name */
async function idOf(syntax, location, name) {
  return syntax.make("s-id", location, await syntax.make("s-name", location, name));
}

/** @param {Syntax} syntax @param {Value} tree */
function allowShadowing(syntax, tree) {
  return syntax.map(tree, (node) =>
    node.$name === "s-bind" && node.dict.id.$name === "s-name"
      ? syntax.change(node, { shadows: true })
      : node,
  );
}

/** @param {Syntax} syntax @param {Value} tree @param {string} name */
function findFunction(syntax, tree, name) {
  return syntax.statements(tree).find((node) => node.$name === "s-fun" && node.dict.name === name);
}

/** The program's statements, for more to follow. @param {Syntax} syntax @param {Value} tree */
async function withoutTests(syntax, tree) {
  const rest = syntax.statements(tree).filter((node) => node.$name !== "s-check");
  return dropTests(syntax, await syntax.withStatements(tree, rest));
}

/** @param {string} block @param {Value} tests @returns {Watch} */
function watching(block, tests) {
  return { block, places: findAll(tests, "s-check-test").map((test) => placeOf(test.dict.l)) };
}

/**
 * Keeps only the `where:` block of one function.
 * @param {Syntax} syntax
 * @param {Value} tree
 * @param {string} name
 * @param {(tests: Value) => Promise<Record<string, Value>>} edit gives new fields for the function
 * @returns {Promise<Variant>}
 */
async function keepWhere(syntax, tree, name, edit) {
  const original = findFunction(syntax, tree, name);
  if (!original) throw new Obstacle("absence", `There is no function named ${name} at the top level.`);
  if (original.dict._check.$name === "none") throw new Obstacle("absence", `${name} has no where: block.`);
  const tests = await dropTests(syntax, original.dict._check.dict.value);
  const bare = await withoutTests(syntax, tree);
  const target = findFunction(syntax, bare, name);
  const changed = await syntax.change(target, {
    _check: syntax.pyret.runtime.ffi.makeSome(tests),
    "_check-loc": original.dict["_check-loc"],
    ...(await edit(tests)),
  });
  const statements = syntax.statements(bare).map((node) => (node === target ? changed : node));
  return { tree: await syntax.withStatements(bare, statements), watch: watching(name, tests) };
}

/** @type {Record<string, (compiler: Compiler, tree: Value, request: Request) => Promise<Variant>>} */
const VARIANTS = {
  where: ({ syntax }, tree, { name }) => keepWhere(syntax, tree, name, async () => ({})),

  /** The student's tests, on the teacher's function. */
  async replace(compiler, tree, request) {
    const { syntax } = compiler;
    const found = findFunction(syntax, await parseTeachers(compiler, request), request.name);
    if (!found) throw new Obstacle("teacher_fault", `${request.path} has no function named ${request.name}.`);
    const { params, args, ann, body, blocky } = (
      await allowShadowing(syntax, await dropTests(syntax, found))
    ).dict;
    return keepWhere(syntax, tree, request.name, async () => ({ params, args, ann, body, blocky }));
  },

  /** The student's tests, which now call the function through the recorder. */
  record({ pyret, syntax }, tree, { name }) {
    return keepWhere(syntax, tree, name, async (tests) => {
      const { l } = tests.dict;
      const id = await idOf(syntax, l, name);
      const info = await syntax.make("prim-app-info-c", false);
      const recorded = await syntax.make("s-prim-app", l, RECORDER, pyret.list([id]), info);
      const bind = await syntax.make("s-bind", l, true, id.dict.id, syntax.ast.dict["a-blank"]);
      const shadow = await syntax.make("s-let", l, bind, recorded, false);
      const block = await syntax.withStatements(tests, [shadow, ...syntax.statements(tests)]);
      return { _check: pyret.runtime.ffi.makeSome(block) };
    });
  },

  /** The teacher's tests, on the student's program. */
  async check(compiler, tree, request) {
    const { syntax } = compiler;
    const check = syntax
      .statements(await parseTeachers(compiler, request))
      .find((node) => node.$name === "s-check" && node.dict.name.dict.value === request.name);
    if (!check) throw new Obstacle("teacher_fault", `${request.path} has no check "${request.name}".`);
    const bare = await withoutTests(syntax, tree);
    const joined = await syntax.withStatements(bare, [...syntax.statements(bare), check]);
    return { tree: await allowShadowing(syntax, joined), watch: watching(request.name, check) };
  },

  /** The student's program, followed by the teacher's, whose value is a picture. */
  async image(compiler, tree, request) {
    const { pyret, syntax } = compiler;
    const parts = [
      await withoutTests(syntax, tree),
      await withoutTests(syntax, await parseTeachers(compiler, request)),
    ];
    const imports = pyret.list(parts.flatMap((part) => pyret.array(part.dict.imports)));
    const joined = await syntax.withStatements(
      await syntax.change(parts[0], { imports }),
      parts.flatMap((part) => syntax.statements(part)),
    );
    return { tree: await allowShadowing(syntax, joined), watch: { image: true } };
  },
};

module.exports = { RECORDER, VARIANTS };
