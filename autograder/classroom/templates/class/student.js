// One student's box: their losses and marks, beside their code. It is filled in when opened.

// Return a submission's box, closed.
function studentBox(submission) {
  const scores = new Set(submission.people.map(person => shownScore(person, submission)));
  const summary = make("summary",
    make("span", make("bdi", submission.label), submission.late && make("span.tag", "late")),
    make("small.soft", submission.causes.join("; ")),
    make("b.number", [...scores].join(" / ")));
  summary.id = submission.anchor;
  const box = make("details.student", summary);
  box.ontoggle = () => {
    if (box.open && box.children.length === 1) fillIn(box, submission);
  };
  return box;
}

function shownScore(person, submission) {
  if (person.score !== null) return points(person.score);
  return submission.fault ? "No score" : "pending";
}

function fillIn(box, submission) {
  const places = submission.losses.flatMap(loss => loss.places);
  const listings = new Map();
  const right = make("div");
  for (const {name, text, labels} of submission.files) {
    const code = listing(text.trimEnd(), places.filter(place => place.file === name), labels);
    code.tabIndex = 0;  // so that the keyboard can scroll it
    listings.set(name, code);
    right.append(make("p.soft", name), code);
  }
  const goTo = place => scrollToLine(listings, place)?.scrollIntoView({block: "nearest"});

  const left = make("div", submission.fault ? make("p.alarm", submission.fault) : account(submission, goTo));
  for (const [heading, text] of Object.entries(submission.answers)) {
    left.append(make("h3", heading), answer(text));
  }
  left.append(make("div.fields", fields(submission)));
  if (submission.files.length) {
    const title = make("summary.soft", "As racko-kit grade shows it");
    left.append(make("details.screen", title, make("pre", submission.feedback)));
  }

  const ids = submission.people.flatMap(person => [person.id, person.email]);
  const facts = [...ids, submission.id, submission.submitted.replace(/\.\d+/, ""), submission.remark];
  box.append(make("p.soft", facts.filter(Boolean).join(" · ")));
  box.append(make("div.pair", left, submission.files.length && right));
  scrollToLine(listings, places[0] ?? failedFunction(submission));
}

// Scroll a listing, but not the page, to a place. Return that listing, if there is one.
function scrollToLine(listings, place) {
  const code = listings.get(place?.file);
  const line = code?.children[place.line - 1];
  if (line) code.scrollTop = line.offsetTop - code.clientHeight / 3;
  return code;
}

// Return the place of the first function whose test failed, if it is in the program.
function failedFunction(submission) {
  const subject = submission.losses.find(loss => loss.subject)?.subject;
  const [program] = submission.files;
  if (!subject || !program) return undefined;
  const index = program.text.split("\n").findIndex(line => line.startsWith(`def ${subject}(`));
  return {file: program.name, line: index + 1};
}

function fields(submission) {
  const parts = data.parts.filter(part => part.points || !part.answers.length);
  return [
    ...parts.flatMap(part => [
      field(submission, part.markKey, part.heading),
      field(submission, part.commentKey, COLUMNS.get(part.commentKey).heading),
    ]),
    field(submission, "override", "Override the score"),
    field(submission, "extension", "Extension, in days"),
    field(submission, "comment", "Comment for the student"),
  ];
}

// Return a line for every point lost, then the score. Members who differ each get their own.
function account(submission, goTo) {
  const lines = submission.losses.map(loss => testLoss(loss, goTo, submission.files));
  const kinds = new Set(submission.people.map(person => JSON.stringify(person.adjustments)));
  const people = kinds.size === 1 ? submission.people.slice(0, 1) : submission.people;
  for (const person of people) {
    if (people.length > 1) lines.push(make("h3", person.name));
    for (const {lost, title, pending, reason} of person.adjustments) {
      lines.push(lossLine(lost, make("b", title), pending && make("span.tag", "pending"), make("p", reason)));
    }
    lines.push(scoreLine(person));
  }
  return lines;
}

// Return "line 12", or in a notebook "cell 3, line 2".
function lineName(place, files) {
  const label = files.find(file => file.name === place.file)?.labels[place.line];
  return label ? `cell ${label.replace(":", ", line ")}` : `line ${place.line}`;
}

function testLoss(loss, goTo, files) {
  const [place] = loss.places;
  const rows = loss.tests.map(test => {
    const title = test.visibility === "visible" ? test.title : `[hidden] ${test.title}`;
    return make("tr", make("td", title), make("td.number", points(test.points)));
  });
  return lossLine(loss.points,
    make("b", loss.cause), " ",
    place && button("button.link", lineName(place, files), () => goTo(place)),
    message(loss.message),
    loss.images.length && make("div.images", loss.images.map(figure)),
    rows.length && make("details.printed", make("summary", counted(rows.length, "test")), make("table", rows)));
}

function figure({heading, description, uri}) {
  const image = Object.assign(make("img"), {src: uri, alt: description});
  return make("figure", make("figcaption.soft", heading), image);
}

function lossLine(lost, ...about) {
  let amount = make("span.number.kept", lost < 0 ? `+${points(-lost)}` : "0");
  if (lost > 0) amount = make("span.number", `−${points(lost)}`);
  const line = make("div.loss", amount, make("div", ...about));
  line.dataset.lost = lost;
  return line;
}

function scoreLine(person) {
  const isFinal = person.score !== null;
  const lost = data.maxScore - person.soFar;
  let sum = `${points(lost)} ${isFinal ? "lost" : "lost or pending"} of ${points(data.maxScore)}`;
  if (lost < 0) sum = `${points(-lost)} more than the full ${points(data.maxScore)}`;
  const about = make("div", make("b", isFinal ? "Score" : "So far"), " ", make("span.soft", sum));
  return make("div.loss.sum", make("b.number", points(person.soFar)), about);
}
