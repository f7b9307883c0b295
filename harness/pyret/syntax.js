// Walks and rebuilds the syntax trees of Pyret's parser.
"use strict";

/** @typedef {import("./pyret.js").Value} Value */

/** The names of a node's fields, in the order of its constructor. @param {Value} node @returns {string[]} */
function fieldsOf(node) {
  return node?.$name === "srcloc" ? [] : (node?.$constructor?.$fieldNames ?? []);
}

/** Every node of one of `kinds` beneath `root`, in the order of the text. @param {Value} root @param {string[]} kinds */
function findAll(root, ...kinds) {
  const found = [];
  const pending = [root];
  while (pending.length > 0) {
    const node = pending.pop();
    if (kinds.includes(node?.$name)) found.push(node);
    pending.push(...fieldsOf(node).map((name) => node.dict[name]).reverse());
  }
  return found;
}

/** @param {Value} node @returns {number} */
function lineOf(node) {
  return node.dict.l.dict["start-line"];
}

/** Tells apart every place in every file. @param {Value} location */
function placeOf(location) {
  return ["source", "start-char", "end-char"].map((name) => location.dict[name]).join(":");
}

class Syntax {
  /** @param {import("./pyret.js").Pyret} pyret */
  constructor(pyret) {
    this.pyret = pyret;
    this.ast = pyret.module("ast");
    this.none = pyret.runtime.ffi.makeNone();
  }

  /** @param {string} kind @param {Value[]} fields @returns {Promise<Value>} */
  make(kind, ...fields) {
    return this.pyret.call(this.ast, kind, ...fields);
  }

  /** A copy of `node` with other values in some fields. @param {Value} node @param {Record<string, Value>} changes */
  async change(node, changes) {
    const names = fieldsOf(node);
    const fields = names.map((name) => changes[name] ?? node.dict[name]);
    if (names.every((name, i) => fields[i] === node.dict[name])) return node;
    if (node.$name === "some") return this.pyret.runtime.ffi.makeSome(fields[0]);
    return this.make(node.$name, ...fields);
  }

  /**
   * Rebuilds a tree from its leaves up.
   * @param {Value} node
   * @param {(node: Value) => Value} edit
   * @returns {Promise<Value>}
   */
  async map(node, edit) {
    if (node?.$name === "link") {
      const items = [];
      for (const item of this.pyret.array(node)) items.push(await this.map(item, edit));
      return this.pyret.list(items);
    }
    if (fieldsOf(node).length === 0) return node;
    /** @type {Record<string, Value>} */
    const changes = {};
    for (const name of fieldsOf(node)) changes[name] = await this.map(node.dict[name], edit);
    return edit(await this.change(node, changes));
  }

  /** The statements of a program or a block. @param {Value} node */
  statements(node) {
    return this.pyret.array((node.dict.block ?? node).dict.stmts);
  }

  /** @param {Value} node @param {Value[]} statements @returns {Promise<Value>} */
  async withStatements(node, statements) {
    return node.dict.block
      ? this.change(node, { block: await this.withStatements(node.dict.block, statements) })
      : this.change(node, { stmts: this.pyret.list(statements) });
  }
}

module.exports = { Syntax, findAll, lineOf, placeOf };
