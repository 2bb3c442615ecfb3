// The marks file as this report was made with it, and what has been typed over it in this browser.
const {headings, rows} = data.marks;
const STORAGE = `racko-kit marks 1 ${document.title} ${location.pathname}`;
const keyOf = (row, heading) => JSON.stringify([rows[row][1] || rows[row][2] || rows[row][3], rows[row][0], heading]);
const inFile = (row, heading) => rows[row][headings.indexOf(heading)];
let typed = {}, remembered = true;

function stored() {
  try { return JSON.parse(localStorage.getItem(STORAGE)) || {}; } catch { return {}; }
}

// What was typed stands until the file's own cell changes: then the file is the newer.
function load() {
  const all = stored();
  typed = {};
  rows.forEach((_, row) => headings.forEach(heading => {
    const key = keyOf(row, heading);
    if (all[key]?.over === inFile(row, heading)) typed[key] = all[key];
    else delete all[key];
  }));
  keep(all);
}

function keep(all) {
  try { localStorage.setItem(STORAGE, JSON.stringify(all)); } catch { remembered = false; }
  const count = Object.keys(typed).length;
  byId("save").textContent = count ? `Save marks (${count})` : "Save marks";
  byId("save").classList.toggle("main", count > 0);
}

const cell = (row, heading) => typed[keyOf(row, heading)]?.value ?? inFile(row, heading);
const markOf = (submission, heading) => submission.people.map(({row}) => cell(row, heading)).find(Boolean) || "";

function setMark(submission, heading, value) {
  const all = stored();  // read again, since another tab may have added to it
  for (const {row} of submission.people) {
    const key = keyOf(row, heading), over = inFile(row, heading);
    all[key] = typed[key] = {value, over};
    if (value === over) { delete all[key]; delete typed[key]; }
  }
  keep(all);
}

function complaint(text, part) {
  const [, amount, percent, outOf] = text.replace(",", ".").match(/^([-+]?(?:\d+\.?\d*|\.\d+))\s*(?:(%)|\/\s*([\d.]+))?$/) || [];
  if (!part || !text) return "";
  if (amount === undefined || (part.points === 0 && (percent || outOf))) return "Give a number.";
  const fits = !part.points || (amount >= 0 && amount <= (percent ? 100 : part.points) && Number(outOf ?? part.points) === part.points);
  return fits ? "" : `Give a number from 0 to ${part.points}.`;
}

// A box for one cell of the marks file. With `part`, it takes a number.
function field(submission, heading, label, part) {
  const box = make(heading === "Comment" ? "textarea" : "input");
  const show = () => {
    if (document.activeElement !== box) box.value = markOf(submission, heading);
    box.setCustomValidity(box.title = complaint(box.value.trim(), part));
  };
  Object.assign(box, {name: heading, autocomplete: "off", show});
  if (part?.points) box.inputMode = "decimal";
  box.oninput = () => {
    setMark(submission, heading, box.value.trim());
    marksChanged();
  };
  box.onchange = () => box.reportValidity();
  show();
  return make("label.field", label, box);
}

function marksChanged() {
  for (const box of document.querySelectorAll(".field > *")) box.show();
  if (byId("question")) showProgress();
}

const answering = part => data.submissions.filter(each => part.answers.some(heading => heading in each.answers) || (part.points && !each.absent));
const answer = text => make(text.includes("\n") ? "pre.answer" : "pre.answer.prose", text);

function showProgress() {
  const part = data.parts[byId("question").value], all = answering(part);
  byId("progress").textContent = `${all.filter(each => markOf(each, part.heading)).length} of ${all.length} marked`;
}

function question(part) {
  const guide = part.guide || (part.points ? "" : "This has no points of its own. A mark here is added to the total, or taken off if it is negative.");
  const replies = answering(part).filter(each => !(byId("unmarked").checked && markOf(each, part.heading)));
  return make("div", make("h3", part.answers.join("; ")), make("p.soft", guide), replies.map(each => {
    const texts = part.answers.filter(heading => heading in each.answers).map(heading => answer(each.answers[heading]));
    const box = field(each, part.heading, part.points ? `Out of ${part.points}` : "Add or take off", part);
    return make("div.reply", make("div", make("bdi.soft", each.label), texts.length ? texts : make("p.soft", "No answer could be read.")), box);
  }));
}

function showQuestion() {
  byId("replies").replaceChildren(question(data.parts[byId("question").value]));
  showProgress();
}

function saveMarks() {
  // As the kit writes its own spreadsheets: no formula can run, and Excel sees UTF-8.
  const guarded = text => /^[-+]?[\d.,]+$/.test(text) ? text : text.replace(/(^|[;\t\r\n])(?=[\s"]*[-=+@\uff0d\uff1d\uff0b\uff20])/g, "$1'");
  const line = cells => cells.map(text => `"${guarded(text).replaceAll('"', '""')}"`).join(",") + "\r\n";
  const table = rows.map((cells, row) => headings.map((heading, n) => typed[keyOf(row, heading)]?.value ?? cells[n]));
  const file = new Blob(["\ufeff", line(headings), ...table.map(line)], {type: "text/csv"});
  Object.assign(make("a"), {href: URL.createObjectURL(file), download: "marks.csv"}).click();
  byId("saved").textContent = "To bring the scores up to date, run racko-kit class again with --marks and the file that you saved.";
  byId("saved").hidden = false;
}

load();
byId("save").onclick = saveMarks;
addEventListener("storage", () => { load(); marksChanged(); });
addEventListener("beforeunload", event => { if (!remembered && Object.keys(typed).length) event.preventDefault(); });
if (byId("question")) {
  byId("question").onchange = byId("unmarked").onchange = showQuestion;
  byId("replies").onkeydown = event => {
    if (event.key === "Enter") event.target.closest(".reply")?.nextSibling?.querySelector("input").focus();
  };
  addEventListener("beforeprint", () => byId("replies").replaceChildren(...data.parts.filter(part => part.answers.length).map(question)));
  addEventListener("afterprint", showQuestion);
  showQuestion();
}
