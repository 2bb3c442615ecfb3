// The list of students: search, filters, order, and copying their emails.

// How well a submission fits what was typed, from best to not at all.
const [IN_NAME, IN_PART_OF_NAME, IN_ID, ELSEWHERE, NOWHERE] = [0, 1, 2, 3, 4];
const FILTERS = {
  all: () => true,
  lost: each => !each.fault && scoreOf(each) < data.maxScore,
  broken: each => !each.ran && !each.fault,
  absent: each => each.absent,
  late: each => each.late,
  pending: each => !each.fault && each.people.some(person => person.score === null),
};
const ORDERS = {
  name: (one, other) => one.label.localeCompare(other.label, undefined, {numeric: true}),
  lowest: (one, other) => scoreOf(one) - scoreOf(other),
  highest: (one, other) => scoreOf(other) - scoreOf(one),
};
let listed = [];

function scoreOf(submission) {
  return Math.min(...submission.people.map(person => person.soFar));
}

// Return text without accents, capitals or apostrophes, so that "soren obrien" finds Søren O’Brien.
function folded(text) {
  return text.toLowerCase()
    .replace(/['`’‘ʼ´]/g, "")
    .normalize("NFKD")
    .replace(/\p{M}/gu, "")
    .replace(/[^\0-~]/g, letter => data.letters[letter] ?? letter)
    .replaceAll("ß", "ss");
}

// Return folded words, and numbers without their leading zeros.
function wordsOf(text) {
  const words = folded(text).match(/[\p{L}\p{N}]+/gu) || [];
  return words.map(word => word.replace(/^0+(?=\d)/, ""));
}

function fit(submission, words, phrases) {
  if (!phrases.length) return IN_NAME;
  const isWhole = (name, word) => name.includes(word);
  const isPart = (name, word) => /^\d+$/.test(word) ? name.includes(word) : name.join("").includes(word);
  const isNamed = test => words.length > 0 && submission.names.some(name => words.every(word => test(name, word)));
  if (isNamed(isWhole)) return IN_NAME;
  if (isNamed(isPart)) return IN_PART_OF_NAME;
  if (phrases.every(phrase => submission.ids.includes(phrase))) return IN_ID;
  submission.allText ??= folded([
    submission.feedback,
    ...submission.causes,
    ...Object.values(submission.answers),
    ...submission.files.flatMap(file => [file.name, file.text]),
  ].join("\n"));
  return phrases.every(phrase => submission.allText.includes(phrase)) ? ELSEWHERE : NOWHERE;
}

// Return the submissions that pass the filter and the range of scores.
function filtered() {
  const choice = byId("filter").value;  // one of FILTERS, or a mistake's index
  const passes = FILTERS[choice] ?? (each => each.causes.includes(data.mistakes[choice].cause));
  const found = data.submissions.filter(passes);
  if (!byId("low").value && !byId("high").value) return found;
  const low = Number(byId("low").value || -Infinity);
  const high = Number(byId("high").value || Infinity);
  return found.filter(each => !each.fault && scoreOf(each) >= low && scoreOf(each) <= high);
}

// Show the students who fit. Once a name fits, those who only mention the words wait behind a
// link, unless `everywhere` is true.
function list(everywhere = false) {
  const query = byId("search").value;
  const words = wordsOf(query);
  const phrases = folded(query).split(/\s+/).filter(Boolean);
  const fits = new Map(filtered().map(each => [each, fit(each, words, phrases)]));
  const found = [...fits.keys()].filter(each => fits.get(each) < NOWHERE);
  const worst = everywhere ? ELSEWHERE : Math.max(IN_PART_OF_NAME, Math.min(...fits.values()));
  const order = ORDERS[byId("sort").value];
  listed = found.filter(each => fits.get(each) <= worst);
  listed.sort((one, other) => fits.get(one) - fits.get(other) || order(one, other));

  byId("list").replaceChildren(...listed.map(each => each.box));
  for (const each of document.querySelectorAll("#list .field")) each.refresh();
  byId("found").textContent = `${listed.length} of ${counted(data.submissions.length, "submission")}`;
  byId("more").textContent = `${found.length - listed.length} more with these words elsewhere`;
  byId("more").hidden = found.length === listed.length;
  byId("copied").textContent = "";
  byId("emails").hidden = true;
}

// List by one choice of the filter, and nothing else.
function listOnly(choice) {
  for (const id of ["search", "low", "high"]) byId(id).value = "";
  byId("filter").value = choice;
  list();
}

// Open a student's box and have it listed, so that a link can go to it.
function revealStudent(submission) {
  if (!listed.includes(submission)) listOnly("all");
  submission.box.open = true;
}

async function copyEmails() {
  const people = listed.flatMap(each => each.people);
  const emails = [...new Set(people.flatMap(person => person.email.split(", ")).filter(Boolean))];
  if (!emails.length) {
    byId("copied").textContent = "Nothing to copy. Emails come from a Gradescope export or from --gradebook.";
    return;
  }
  let said = `Copied ${counted(emails.length, "email")}.`;
  try {
    await navigator.clipboard.writeText(emails.join(", "));
  } catch {
    Object.assign(byId("emails"), {value: emails.join(", "), hidden: false}).select();
    said = "This browser keeps its clipboard closed, so copy them from here.";
  }
  const without = people.filter(person => !person.email).length;
  if (without) said += ` There is none for ${counted(without, "student")}.`;
  byId("copied").textContent = said;
}

function openOrCloseAll() {
  const isOpening = byId("open").textContent === "Open all";
  for (const each of isOpening ? listed : data.submissions) each.box.open = isOpening;
  byId("open").textContent = isOpening ? "Close all" : "Open all";
}

function setUpStudents() {
  data.submissions.forEach((submission, index) => {
    const ids = submission.people.flatMap(person => [person.id, person.email]);
    submission.anchor = `student-${index + 1}`;
    submission.causes = [...new Set(submission.losses.map(loss => loss.cause))];
    submission.names = submission.people.map(person => wordsOf(person.name));
    submission.ids = folded([submission.id, ...ids].join(" "));
    submission.box = studentBox(submission);
  });
  for (const id of ["search", "filter", "sort", "low", "high"]) byId(id).oninput = () => list();
  byId("more").onclick = () => list(true);
  byId("copy").onclick = copyEmails;
  byId("open").onclick = openOrCloseAll;
  list();
}
