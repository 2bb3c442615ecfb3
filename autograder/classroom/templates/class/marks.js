// The marks: those applied when this report was made, and those typed in this browser since.
//
// A cell is the history of its values, as in applied_marks.py. The browser keeps an entry for each
// cell typed in: {history, draft}, where the draft is a value that hasn't been saved yet. A tab
// writes only the entry that is being typed in and never deletes one, so no tab can undo another.

const marks = data.marks;
const COLUMNS = new Map(marks.columns.map(column => [column.key, column]));
const FILE_NAME = `${marks.assignment}-marks.csv`;
// Where the release that wrote version 1 kept every cell, as {value, over}. It is only read.
const VERSION_1_KEY = `racko-kit marks 1 ${document.title} ${location.pathname}`;

const stored = new Map();  // what has been read from localStorage, or couldn't be written there
let storageWorks = true;

function read(key) {
  if (!stored.has(key)) {
    try {
      stored.set(key, JSON.parse(localStorage.getItem(key)));
    } catch {
      stored.set(key, null);
    }
  }
  return stored.get(key);
}

function write(key, entry) {
  stored.set(key, entry);
  try {
    localStorage.setItem(key, JSON.stringify(entry));
  } catch {
    storageWorks = false;
  }
}

// Return what tells a student from the others, in this report and in later ones.
function identity(row) {
  const [name, id, email, submission] = marks.rows[row].who;
  return [id || email || submission, name];
}

function entryKey(row, column) {
  const report = ["racko-kit marks 2", marks.assignment, location.pathname];
  return JSON.stringify([...report, ...identity(row), column.key]);
}

function version1History(row, column) {
  const entry = read(VERSION_1_KEY)?.[JSON.stringify([...identity(row), column.heading])];
  if (!entry) return [];
  const over = tidy(entry.over, column);
  const value = tidy(entry.value, column);
  return over ? [over, value] : [value];
}

function isSubsequence(short, long) {
  let found = 0;
  for (const value of long) {
    if (found < short.length && value === short[found]) found += 1;
  }
  return found === short.length;
}

// Return `history` with what `typed` adds, or null if whoever typed hadn't seen its last value.
function merged(history, typed) {
  if (isSubsequence(typed, history)) return history;
  if (isSubsequence(history, typed)) return typed;
  const lastSeen = typed.lastIndexOf(history.at(-1));
  return lastSeen < 0 ? null : [...history, ...typed.slice(lastSeen + 1)];
}

// Return all that is known of one cell. `overtaken` is a value typed here that doesn't count,
// because another was applied meanwhile.
function cellOf(row, column) {
  const applied = marks.rows[row].histories[column.key] ?? [];
  const entry = read(entryKey(row, column));
  const version1 = version1History(row, column);
  const base = merged(applied, version1) ?? applied;
  let typed = version1;
  if (entry) typed = "draft" in entry ? [...entry.history, entry.draft] : entry.history;
  const withTyped = merged(base, typed);
  const history = withTyped ?? base;
  const saved = merged(applied, entry?.history ?? []) ?? applied;
  return {
    history,
    value: history.at(-1) ?? "",
    withoutDraft: merged(base, entry?.history ?? []) ?? base,
    isUnsaved: history.length > saved.length,
    isUnapplied: history.length > applied.length,
    overtaken: withTyped ? null : typed.at(-1),
  };
}

function* allCells() {
  for (let row = 0; row < marks.rows.length; row++) {
    for (const column of marks.columns) yield {row, column, ...cellOf(row, column)};
  }
}

// Return a submission's mark in a column: the first that any member of its group has.
function markOf(submission, column) {
  return submission.people.map(({row}) => cellOf(row, column).value).find(Boolean) ?? "";
}

// Give every member of a group the same mark.
function setMark(submission, column, text) {
  const draft = tidy(text, column);
  for (const {row} of submission.people) {
    const history = cellOf(row, column).withoutDraft;
    const isSame = draft === (history.at(-1) ?? "");
    write(entryKey(row, column), isSame ? {history} : {history, draft});
  }
}

// Return one spelling for equal cells, as Column.tidy does in marks.py.
function tidy(text, column) {
  text = text.replaceAll("\r\n", "\n").trim();
  if (["clear", "pending", "-"].includes(text.toLowerCase())) return "";
  const value = column.limits ? markIn(text, column.outOf) : NaN;
  return isNaN(value) ? text : points(value);
}

// Return the number that 8, 8/10 or 80% stands for, or NaN.
function markIn(text, outOf) {
  if (text.endsWith("%")) return outOf ? number(text.slice(0, -1)) * outOf / 100 : NaN;
  const [top, ...bottom] = text.split("/");
  if (bottom.length && number(bottom.join("/")) !== outOf) return NaN;
  return number(top);
}

function number(text) {
  text = text.normalize("NFKC").trim().replace("\u2212", "-").replace(",", ".");
  return /^[-+]?(\d+\.?\d*|\.\d+)$/.test(text) ? Number(text) : NaN;
}

// Return what to type instead of a tidied cell, or "" if it is fine.
function advice(value, column) {
  if (!value || !column.limits) return "";
  const [low, high] = column.limits;
  if (number(value) >= low && number(value) <= high) return "";
  return `Give a number from ${points(low)} to ${points(high)}.`;
}

// Return a line of CSV as the kit writes its own, so that no formula can run.
function csvLine(cells) {
  const formulaStart = /(^|[;\t\r\n])(?=[\s"]*[-=+@\uff0d\uff1d\uff0b\uff20])/g;
  const quoted = cells.map(text => {
    if (isNaN(number(text))) text = text.replace(formulaStart, "$1'");
    return `"${text.replaceAll('"', '""')}"`;
  });
  return quoted.join(",") + "\r\n";
}

// Download every mark as a marks file, with each row's histories in its last column.
function saveMarks() {
  const lines = ["\ufeff", csvLine(marks.headings)];
  marks.rows.forEach(({who}, row) => {
    const values = [];
    const histories = {};
    for (const column of marks.columns) {
      const cell = cellOf(row, column);
      values.push(cell.value);
      if (cell.history.length) histories[column.key] = cell.history;
      if (cell.isUnsaved) write(entryKey(row, column), {history: cell.history});
    }
    const last = Object.keys(histories).length ? JSON.stringify(histories) : "";
    lines.push(csvLine([...who, ...values, last]));
  });
  const href = URL.createObjectURL(new Blob(lines, {type: "text/csv"}));
  Object.assign(make("a"), {href, download: FILE_NAME}).click();
}
