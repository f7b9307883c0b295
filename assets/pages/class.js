// Sorts and searches the table of students. Without it the page shows every row, as graded.
"use strict";

// Laying out thousands of rows takes seconds, so only this many are shown until more are asked for.
const FIRST_ROWS = 200;
const MARK_ORDER = ["error", "timeout", "fail", "skipped", "partial", "pass"];
const collator = new Intl.Collator(undefined, { numeric: true });

// What a cell sorts by, or null for a blank: name, score, percent, notes, and then the tests.
const textKey = (cell) => cell.textContent || null;
const numberKey = (text) => (text ? parseFloat(text) : null);
const markKey = (cell) => (cell.className ? MARK_ORDER.indexOf(cell.className) : null);
const KEYS = [textKey, (cell) => numberKey(cell.dataset.key), (cell) => numberKey(cell.textContent), textKey];

function fold(text) {
  return text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();
}

// Blanks come last in both directions.
function compare(a, b, direction) {
  if (a === null || b === null) return (a === null) - (b === null);
  return direction * (typeof a === "string" ? collator.compare(a, b) : a - b);
}

function start() {
  const [table, search, shown, all] = ["table", "search", "shown", "all"].map((id) => document.getElementById(id));
  const body = table.tBodies[0];
  const headers = [...table.tHead.rows[0].cells];
  const students = [...body.rows].map((row) => ({
    row,
    text: fold(`${row.cells[0].textContent} ${row.cells[1].className && "not graded"} ${row.cells[3].textContent}`),
  }));
  let limit = FIRST_ROWS;

  function show() {
    const words = fold(search.value).split(/\s+/);
    const found = students.filter(({ text }) => words.every((word) => text.includes(word)));
    const visible = found.slice(0, limit);
    body.replaceChildren(...visible.map(({ row }) => row));
    all.hidden = visible.length === found.length;
    const among = found.length < students.length ? ` that match, among ${students.length}` : "";
    shown.textContent = `Showing ${visible.length} of ${found.length}${among}.`;
  }

  function showAll() {
    limit = Infinity;
    show();
  }

  function sortBy(header, column) {
    const direction = header.getAttribute("aria-sort") === "ascending" ? -1 : 1;
    headers.forEach((other) => other.removeAttribute("aria-sort"));
    header.setAttribute("aria-sort", direction > 0 ? "ascending" : "descending");
    for (const student of students) {
      const cell = student.row.cells[column];
      student.key = cell ? (KEYS[column] ?? markKey)(cell) : null;
    }
    students.sort((a, b) => compare(a.key, b.key, direction));
    show();
  }

  headers.forEach((header, column) => {
    const button = document.createElement("button");
    button.append(...header.childNodes);
    if (header.title) button.setAttribute("aria-label", header.title);
    button.addEventListener("click", () => sortBy(header, column));
    header.append(button);
  });
  search.addEventListener("input", show);
  all.addEventListener("click", showAll);
  window.addEventListener("beforeprint", showAll);
  show();
  document.documentElement.classList.remove("loading");
}

document.documentElement.classList.add("has-script", "loading");
document.addEventListener("DOMContentLoaded", start);
