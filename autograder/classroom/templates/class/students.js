// The list of students: search, filters, and each one's losses beside their code.
const most = Number(byId("list").dataset.most);
const scoreOf = submission => Math.min(...submission.people.map(person => person.soFar));
const isPending = submission => !submission.fault && submission.people.some(person => person.score === null);

// Without accents, capitals or apostrophes, so that "soren obrien" finds Søren O’Brien.
const plain = text => text.toLowerCase().replace(/[^\0-~]+/g, unusual => unusual.replace(/[’‘ʼ´]/g, "").normalize("NFKD")
  .replace(/\p{M}/gu, "").replace(/./g, letter => data.letters[letter] ?? letter).replaceAll("ß", "ss")).replace(/['`]/g, "");
const wordsOf = text => (plain(text).match(/[\p{L}\p{N}]+/gu) || []).map(word => word.replace(/^0+(?=\d)/, ""));

function lossLine(lost, ...about) {
  const amount = (lost > 0 ? "−" : lost < 0 ? "+" : "") + points(Math.abs(lost));
  const line = make("div.loss", make(lost > 0 ? "span.number" : "span.number.kept", amount), make("div", ...about));
  line.dataset.lost = lost;
  return line;
}

function ledger(submission, reveal) {
  const title = test => (test.visibility === "visible" ? "" : "[hidden] ") + test.title;
  const lines = submission.losses.map(loss => lossLine(
    loss.points,
    make("b", loss.cause), " ",
    loss.places.slice(0, 1).map(place => button("button.link", `line ${place.line}`, () => reveal(place))),
    message(loss.message),
    loss.tests.length && make("details.printed", make("summary", counted(loss.tests.length, "test")),
      make("table", loss.tests.map(test => make("tr", make("td", title(test)), make("td.number", points(test.points)))))),
  ));
  const alike = new Set(submission.people.map(person => JSON.stringify(person.items))).size === 1;
  for (const person of submission.people.slice(0, alike ? 1 : undefined)) {
    if (!alike) lines.push(make("h3", person.name));
    lines.push(...person.items.map(item => lossLine(item.lost, make("b", item.title), item.pending && make("span.tag", "pending"), make("p", item.says))));
    const sum = `${points(most - person.soFar)} ${person.score === null ? "lost or pending" : "lost"} of ${points(most)}`;
    lines.push(make("div.loss.sum", make("b.number", points(person.soFar)), make("div", make("b", person.score === null ? "So far" : "Score"), " ", make("span.soft", sum))));
  }
  return lines;
}

function fillIn(submission) {
  const places = submission.losses.flatMap(loss => loss.places);
  const listings = new Map(submission.files.map(([name, text]) => [name, code(text.trimEnd(), places.filter(place => place.file === name))]));
  const reveal = (place, onlyInside) => {
    const listing = listings.get(place.file), line = listing?.children[place.line - 1];
    if (!line) return;
    listing.scrollTop = line.offsetTop - listing.clientHeight / 3;
    if (!onlyInside) listing.scrollIntoView({block: "nearest"});
  };
  const facts = [...submission.people.flatMap(person => [person.id, person.email]), submission.id, submission.submitted.replace(/\.\d+/, ""), submission.remark];
  const fields = [
    ...data.parts.filter(part => part.points || !part.answers.length).map(part => field(submission, part.heading, part.heading, part)),
    field(submission, "Override", "Override the score", {}),
    field(submission, "Extension", "Extension, in days"),
    field(submission, "Comment", "Comment for the student"),
  ];
  const left = make("div",
    submission.fault ? make("p.alarm", submission.fault) : ledger(submission, reveal),
    Object.entries(submission.answers).flatMap(([heading, text]) => [make("h3", heading), answer(text)]),
    make("div.fields", fields),
    submission.files.length && make("details.screen", make("summary.soft", "As racko-kit grade shows it"), make("pre", submission.feedback)));
  const right = listings.size && make("div", Array.from(listings).flatMap(([name, listing]) => [make("p.soft", name), listing]));
  submission.box.append(make("p.soft", facts.filter(Boolean).join(" · ")), make("div.pair", left, right));
  // With no line to go to, the function whose test failed is the next best.
  const subject = submission.losses.find(loss => loss.subject)?.subject, [file, text] = submission.files[0] || [];
  const line = subject && text.split("\n").findIndex(each => each.startsWith(`def ${subject}(`)) + 1;
  reveal(places[0] || {file, line}, true);
}

data.submissions.forEach((submission, index) => {
  const shown = person => person.score !== null ? points(person.score) : submission.fault ? "Grader error" : "pending";
  const causes = [...new Set(submission.losses.map(loss => loss.cause))];
  const box = make("details.student", make("summary",
    make("span", make("bdi", submission.label), submission.late && make("span.tag", "late")),
    make("small.soft", causes.join("; ")),
    make("b.number", [...new Set(submission.people.map(shown))].join(" / "))));
  box.ontoggle = () => { if (box.open && box.children.length === 1) fillIn(submission); };
  const people = submission.people;
  Object.assign(submission, {
    box, causes, files: data.files[index],
    names: people.map(person => wordsOf(person.name)),
    ids: plain([submission.id, ...people.flatMap(person => [person.id, person.email])].join(" ")),
  });
});

// How well a submission fits what was typed: 0 is best, and NOWHERE is not at all.
const [NAME, PART_OF_NAME, ID, ELSEWHERE, NOWHERE] = [0, 1, 2, 3, 4];
function fit(submission, words, phrases) {
  const inName = (name, word) => /^\d+$/.test(word) ? name.includes(word) : name.join("").includes(word);
  if (!phrases.length) return NAME;
  if (words.length && submission.names.some(name => words.every(word => name.includes(word)))) return NAME;
  if (words.length && submission.names.some(name => words.every(word => inName(name, word)))) return PART_OF_NAME;
  if (phrases.every(phrase => submission.ids.includes(phrase))) return ID;
  submission.text ??= plain([submission.feedback, ...submission.causes, ...Object.values(submission.answers), ...submission.files.flat()].join("\n"));
  return phrases.every(phrase => submission.text.includes(phrase)) ? ELSEWHERE : NOWHERE;
}

const FILTERS = {
  all: () => true,
  lost: each => !each.fault && scoreOf(each) < most,
  broken: each => !each.ran && !each.fault,
  absent: each => each.absent,
  late: each => each.late,
  pending: isPending,
};
const ORDERS = {name: () => 0, lowest: (a, b) => scoreOf(a) - scoreOf(b), highest: (a, b) => scoreOf(b) - scoreOf(a)};
let listed = [];

function list(everywhere) {
  const query = byId("search").value, choice = byId("filter").value, order = ORDERS[byId("sort").value];
  const words = wordsOf(query), phrases = plain(query).split(/\s+/).filter(Boolean);
  const wanted = FILTERS[choice] || (each => each.causes.includes(data.lessons[choice].cause));
  const [low, high] = [byId("low").valueAsNumber, byId("high").valueAsNumber];
  const inRange = each => (isNaN(low) && isNaN(high)) || (!each.fault && !(scoreOf(each) < low) && !(scoreOf(each) > high));
  const fits = new Map(data.submissions.filter(each => wanted(each) && inRange(each)).map(each => [each, fit(each, words, phrases)]));
  const found = [...fits.keys()].filter(each => fits.get(each) < NOWHERE);
  // Once a name fits, those that only mention the words wait behind a link.
  const worst = everywhere ? ELSEWHERE : Math.max(PART_OF_NAME, Math.min(...fits.values()));
  listed = found.filter(each => fits.get(each) <= worst).sort((a, b) => fits.get(a) - fits.get(b) || order(a, b));
  byId("list").replaceChildren(...listed.map(each => each.box));
  byId("found").textContent = `${listed.length} of ${counted(data.submissions.length, "submission")}`;
  byId("more").textContent = `${found.length - listed.length} more with these words elsewhere`;
  byId("more").hidden = found.length === listed.length;
  byId("copied").textContent = "";
  byId("emails").hidden = true;
}

async function copyEmails() {
  const people = listed.flatMap(each => each.people), without = people.filter(person => !person.email).length;
  const emails = [...new Set(people.flatMap(person => person.email.split(", ")).filter(Boolean))];
  let said = `Copied ${counted(emails.length, "email")}.`;
  if (!emails.length) said = "Nothing to copy. Emails come from a Gradescope export or from --gradebook.";
  else await Promise.resolve().then(() => navigator.clipboard.writeText(emails.join(", "))).catch(() => {
    Object.assign(byId("emails"), {value: emails.join(", "), hidden: false}).select();
    said = "This browser keeps its clipboard closed, so copy them from here.";
  });
  byId("copied").textContent = said + (emails.length && without ? ` There is none for ${counted(without, "student")}.` : "");
}

for (const id of ["search", "filter", "sort", "low", "high"]) byId(id).oninput = () => list(false);
byId("more").onclick = () => list(true);
byId("copy").onclick = copyEmails;
byId("open").onclick = event => {
  const opening = event.target.textContent === "Open all";
  for (const each of opening ? listed : data.submissions) each.box.open = opening;
  event.target.textContent = opening ? "Close all" : "Open all";
};
list(false);
