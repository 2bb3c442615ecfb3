// The boxes that marks are typed in, the written answers, and the Save button.

let fieldsMade = 0;

// Return a labelled box for one submission's cell in the column with this key.
function field(submission, key, label) {
  const column = COLUMNS.get(key);
  const isComment = !column.limits && key.startsWith("comment");
  const box = make(isComment ? "textarea" : "input");
  Object.assign(box, {name: key, autocomplete: "off"});
  box.setAttribute("aria-label", `${label}: ${submission.label}`);
  if (column.outOf) box.inputMode = "decimal";
  const problem = make("div.problem");
  problem.id = `problem-${++fieldsMade}`;
  problem.setAttribute("aria-live", "polite");
  box.setAttribute("aria-describedby", problem.id);
  // A box can't grow on paper, so its text is printed in its place.
  const onPaper = make("p.paper");
  const whole = make("div.field", make("label", label, box), onPaper, problem);

  whole.refresh = () => {
    const value = markOf(submission, column);
    const isTyping = document.activeElement === box && document.hasFocus();
    if (!isTyping || tidy(box.value, column) !== value) box.value = value;
    onPaper.textContent = value;
    box.setAttribute("aria-invalid", Boolean(advice(value, column)));
    problem.replaceChildren(advice(value, column), ...overtakenNote(submission, column));
  };
  box.oninput = () => {
    setMark(submission, column, box.value);
    showMarks(submission);
  };
  whole.submission = submission;
  whole.refresh();
  return whole;
}

// Return a note, with a choice, if a value typed here was overtaken by one that was applied.
function overtakenNote(submission, column) {
  const values = submission.people.map(({row}) => cellOf(row, column).overtaken);
  const typed = values.find(value => value !== null);
  if (typed === undefined) return [];
  const choose = (text, value) => button("button.link", text, () => {
    setMark(submission, column, value);
    showMarks(submission);
  });
  return [
    ` You typed “${typed}” here, but another was applied. `,
    choose("Use mine", typed), " ", choose("Keep this", markOf(submission, column)),
  ];
}

// Bring the page up to date with the marks: one submission's boxes, or else all.
function showMarks(submission) {
  for (const each of document.querySelectorAll(".field")) {
    if (!submission || each.submission === submission) each.refresh();
  }
  if (byId("question")) showProgress();
  showSaveState();
}

function showSaveState() {
  const cells = [...allCells()];
  const unsaved = cells.filter(cell => cell.isUnsaved).length;
  const isWaiting = !unsaved && cells.some(cell => cell.isUnapplied);
  const wrong = cells.filter(cell => advice(cell.value, cell.column));
  const overtaken = cells.filter(cell => cell.overtaken !== null);

  let label = "Save marks";
  if (unsaved) label = `Save marks (${unsaved})`;
  if (isWaiting) label = "Saved. Save again";
  byId("save").textContent = label;
  byId("save").classList.toggle("main", unsaved > 0);

  const first = found => `${found[0].column.heading} for ${marks.rows[found[0].row].who[0]}`;
  const status = [];
  if (isWaiting && wrong.length) {
    status.push(`Mend ${counted(wrong.length, "mark")} and save again, starting with ${first(wrong)}. `);
  } else if (isWaiting) {
    status.push("To apply what you saved, run ", make("code", "racko-kit class"), " as before, with ");
    status.push(make("code", "--marks"), " and the path of ", make("code", FILE_NAME), ". ");
  }
  if (overtaken.length) {
    status.push(`Others' marks overtook ${overtaken.length} of yours, starting with ${first(overtaken)}.`);
  }
  byId("status").replaceChildren(...status);
}

// Return the submissions that have something to mark for a part.
function answering(part) {
  return data.submissions.filter(submission => {
    if (part.points && !submission.absent) return true;
    return part.answers.some(heading => heading in submission.answers);
  });
}

function isMarked(submission, part) {
  const column = COLUMNS.get(part.markKey);
  const mark = markOf(submission, column);
  return mark !== "" && !advice(mark, column);
}

function showProgress() {
  const part = data.parts[byId("question").value];
  const all = answering(part);
  const marked = all.filter(submission => isMarked(submission, part));
  byId("progress").textContent = `${marked.length} of ${all.length} marked`;
}

// Return one submission's answer to a part, with its mark, its comment and a link to the student.
function reply(submission, part) {
  const link = make("a", make("bdi", submission.label));
  link.href = `#${submission.anchor}`;
  link.onclick = () => revealStudent(submission);
  const headings = part.answers.filter(heading => heading in submission.answers);
  const texts = headings.map(heading => answer(submission.answers[heading]));
  return make("div.reply",
    make("div", link, texts.length ? texts : make("p.soft", "No answer could be read.")),
    field(submission, part.markKey, part.points ? `Out of ${part.points}` : "Add or take off"),
    field(submission, part.commentKey, "Comment"));
}

function question(part) {
  let guide = part.guide;
  if (!guide && !part.points) {
    guide = "This has no points of its own. A mark here is added to the total, or taken off if it is negative.";
  }
  let submissions = answering(part);
  if (byId("unmarked").checked) submissions = submissions.filter(each => !isMarked(each, part));
  const replies = submissions.map(submission => reply(submission, part));
  return make("div", make("h3", part.answers.join("; ")), make("p.soft", guide), replies);
}

function showQuestion() {
  byId("replies").replaceChildren(question(data.parts[byId("question").value]));
  showProgress();
}

function setUpMarking() {
  byId("save").onclick = () => {
    saveMarks();
    showSaveState();
  };
  addEventListener("storage", event => {  // from another tab
    if (event.key === null) stored.clear();
    stored.delete(event.key);
    showMarks();
  });
  addEventListener("beforeunload", event => {
    if (!storageWorks && [...allCells()].some(cell => cell.isUnsaved)) event.preventDefault();
  });
  showSaveState();
  if (!byId("question")) return;

  byId("question").onchange = showQuestion;
  byId("unmarked").onchange = showQuestion;
  byId("replies").onkeydown = event => {
    if (event.key === "Enter" && event.target.matches("input")) {
      event.target.closest(".reply").nextSibling?.querySelector("input").focus();
    }
  };
  addEventListener("beforeprint", () => {
    byId("replies").replaceChildren(...data.parts.filter(part => part.answers.length).map(question));
  });
  addEventListener("afterprint", showQuestion);
  showQuestion();
}
