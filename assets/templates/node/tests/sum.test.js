const assert = require("node:assert/strict");
const { test } = require("node:test");
const { sum } = require("../sum.js");

test("no numbers", () => assert.equal(sum([]), 0));
test("one number", () => assert.equal(sum([7]), 7));
test("several numbers", () => assert.equal(sum([1, 2, 3]), 6));
test("negative numbers", () => assert.equal(sum([-4, 1]), -3));
