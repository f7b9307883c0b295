// What can be read from a program without running it.
"use strict";
const { findAll, lineOf } = require("./syntax.js");

/** @typedef {import("./pyret.js").Value} Value */

/** @param {Value} root */
function namesBoundIn(root) {
  return findAll(root, "s-bind")
    .filter((bind) => bind.dict.id.$name === "s-name")
    .map((bind) => ({ name: bind.dict.id.dict.s, line: lineOf(bind) }));
}

/** @param {import("./compiler.js").Compiler} compiler @param {import("./compiler.js").Source} source */
async function factsOf(compiler, { text, tree }) {
  const { pyret, syntax } = compiler;
  const top = syntax.statements(tree);
  const isRef = (/** @type {Value} */ node) => node.dict["member-type"]?.$name !== "s-normal";
  return {
    text,
    ill_formed: await compiler.checkWellFormed(tree).catch((error) => pyret.describe(error)),
    functions: findAll(tree, "s-fun").map((node) => ({
      name: node.dict.name,
      line: lineOf(node),
      arity: pyret.array(node.dict.args).length,
      doc_length: node.dict.doc.length,
      is_top: top.includes(node),
      previous_end: top[top.indexOf(node) - 1]?.dict.l.dict["end-line"],
    })),
    names: namesBoundIn(tree),
    constants: top.filter((node) => node.$name === "s-let").flatMap((node) => namesBoundIn(node.dict.name)),
    variables: findAll(tree, "s-var", "s-var-bind").map((node) => ({
      line: lineOf(node),
      is_top: top.includes(node),
    })),
    refs: findAll(tree, "s-variant-member", "s-mutable-field")
      .filter(isRef)
      .map((node) => ({ line: lineOf(node) })),
    widths: text.replace(/^\ufeff/, "").split(/\r?\n/).map((line) => line.length),
  };
}

module.exports = { factsOf };
