// The header, and moving between steps.

const lastIndex = data.snapshots.length - 1;
const printIndex = data.snapshots.findIndex(({ step }) => step === data.printStep);
let currentIndex = 0;

/** Return the parts of a sentence, with what stands in `backticks` as code. */
function withCode(text) {
  return text.split(/`([^`\n]+)`/).map((part, index) => (index % 2 ? make("code", "", part) : part));
}

/** Return a sentence on what happens in a state. */
function describeStep({ event, file, line, frames, result }) {
  const name = lineName(file, line);
  switch (event) {
    case "line":
      return `Now ${name} runs.`;
    case "ran":
      return `Now ${name} has run.`;
    case "return":
      return result ? `${frames[0].name} returns.` : "The program ends.";
    case "exception":
      return `Now ${name} raises ${result.text}.`;
    case "stop":
      return `The test stops the program at ${name}.`;
    default:
      return `Many steps later, it ended at ${name}.`;
  }
}

function showStatus(state, before) {
  const count = `Step ${currentIndex + 1} of ${lastIndex + 1}.`;
  const sentence = currentIndex === data.wrongIndex ? data.wrongSentence : "";
  // A screen reader can't glance at the panes, so it is told what they mark.
  const spoken = [
    `The code is: ${codeAt(state.file, state.line)}.`,
    ...changesInWords(state, before),
    ...screenInWords(state.step),
  ];
  byId("status").replaceChildren(
    make("b", "", count),
    ` ${describeStep(state)} `,
    make("strong", "", ...withCode(sentence)),
    make("span", "spoken", ` ${spoken.join(" ")}`),
  );
  byId("slider").value = currentIndex;
  byId("slider").setAttribute("aria-valuetext", count);
  for (const id of ["first", "back"]) byId(id).setAttribute("aria-disabled", currentIndex === 0);
  for (const id of ["next", "last"]) byId(id).setAttribute("aria-disabled", currentIndex === lastIndex);
}

/** Show the snapshot with this index, or the nearest one that there is. */
function goTo(index) {
  currentIndex = Math.max(0, Math.min(index, lastIndex));
  const state = stateAt(currentIndex);
  const before = currentIndex > 0 ? stateAt(currentIndex - 1) : null;
  showStatus(state, before);
  showVariables(state, before);
  showScreen(state.step);
  showCode(state);
}

function connectControls() {
  const moves = {
    first: () => goTo(0),
    back: () => goTo(currentIndex - 1),
    next: () => goTo(currentIndex + 1),
    last: () => goTo(lastIndex),
    wrong: () => goTo(data.wrongIndex ?? currentIndex),
    printed: () => goTo(printIndex),
  };
  const movesByKey = {
    Home: moves.first,
    ArrowLeft: moves.back,
    ArrowRight: moves.next,
    End: moves.last,
    w: moves.wrong,
    W: moves.wrong,
  };
  for (const [id, move] of Object.entries(moves)) byId(id).onclick = move;
  byId("slider").max = lastIndex;
  byId("slider").oninput = (event) => goTo(Number(event.target.value));
  document.onkeydown = (event) => {
    const move = movesByKey[event.key];
    if (!move || event.altKey || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    move();
  };
  window.onresize = () => goTo(currentIndex);
}

function showHeader() {
  document.title = `Trace of ${data.title}`;
  byId("what").textContent = data.title;
  byId("made").textContent = data.made;
  byId("verdict").classList.toggle("passed", data.passed);
  byId("summary").append(...withCode(data.summary));
  byId("message").textContent = data.message;
  byId("more").hidden = data.message === data.summary;
  byId("notes").textContent = data.notes.join(" ");
  byId("wrong").hidden = data.wrongIndex === null;
  byId("printed").hidden = printIndex < 0;
}

showHeader();
if (data.comparison) showComparison(data.comparison);
byId("screen-pane").hidden = !data.comparison && !data.screen.some(({ text }) => text);
if (lastIndex >= 0) {
  connectControls();
  goTo(data.wrongIndex ?? 0);
} else {
  document.body.classList.add("no-steps");
  showScreen(Infinity);
  showCode({ file: data.files[0].name, line: 0, frames: [], ...data.named });
}
