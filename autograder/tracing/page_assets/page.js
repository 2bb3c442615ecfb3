"use strict";
// Draws the data that page.py puts in the page. All of it is the student's, so it only ever
// becomes text nodes.

const byId = (id) => document.getElementById(id);
const data = JSON.parse(byId("data").textContent);
const nodes = data.nodes.map(readNode);
const snapshots = data.snapshots;
const wrongIndex = snapshots.findIndex((snapshot) => snapshot.step === data.wrongStep);
let currentIndex = 0;

/** Name the parts of a node, as inside/snapshots.py describes them. */
function readNode([type, ...parts]) {
  if (type === "value") return { type, text: String(parts[0]) };
  if (type === "cycle") return { type, identity: parts[0] };
  if (type === "frame") {
    const [file, line, name, names, values] = parts;
    return { type, file, line, name, names, values };
  }
  const [identity, labels, items, length] = parts;
  return { type, identity, labels, items, length };
}

/** Make an element. Children that are not elements become text. */
function make(tag, className, ...children) {
  const element = document.createElement(tag);
  if (className) element.className = className;
  element.append(...children);
  return element;
}

/** Return the frames of a snapshot, outermost first. */
function framesAt(index) {
  return snapshots[index].frames.map((position) => nodes[position]);
}

// The code pane

const KEYWORDS = `and as break class continue def del elif else except finally for from global if
  import in is lambda not or pass raise return try while with yield True False None`.split(/\s+/);
// Each named group is a class in page.css.
const TOKEN = new RegExp(
  [
    /(?<comment>#.*)/.source,
    /(?<text>"""[^]*?"""|'''[^]*?'''|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*')/.source,
    /\b(?<number>\d[\d.]*)/.source,
    `\\b(?<word>${KEYWORDS.join("|")})\\b`,
    /\w+|[^]/.source,
  ].join("|"),
  "g",
);
const listings = new Map(); // by file

/** Return an element for each line of the source, with its syntax coloured. */
function highlightedLines(source) {
  const lines = [make("span", "")];
  for (const token of source.trimEnd().matchAll(TOKEN)) {
    const className = Object.keys(token.groups).find((name) => token.groups[name]);
    token[0].split("\n").forEach((text, index) => {
      if (index > 0) lines.push(make("span", ""));
      if (text) lines.at(-1).append(className ? make("span", className, text) : text);
    });
  }
  // A line that wraps goes on further in than it starts, so that its indent stays plain to see.
  for (const line of lines) {
    const indent = Math.min(line.textContent.search(/\S|$/), 16);
    line.style.setProperty("--hang", `${indent + 4}ch`);
  }
  return lines;
}

/** Return, for each line of a file that runs, the indexes of the snapshots on it. */
function visitsByLine(file) {
  const visits = new Map();
  for (const index of snapshots.keys()) {
    const frame = framesAt(index).at(-1);
    if (frame.file !== file) continue;
    if (!visits.has(frame.line)) visits.set(frame.line, []);
    visits.get(frame.line).push(index);
  }
  return visits;
}

/** Make a file's listing, in which a click on a line's number goes to the next time it runs. */
function makeListing(file) {
  const { source } = data.files.find(({ name }) => name === file) ?? data.files[0];
  const allVisits = visitsByLine(file);
  const listing = make("div", "");
  highlightedLines(source).forEach((code, offset) => {
    const number = make("span", "at", offset + 1);
    const row = make("div", "line", number, code);
    const visits = allVisits.get(offset + 1);
    if (visits) {
      row.classList.add("runs");
      number.onclick = () => goTo(visits.find((index) => index > currentIndex) ?? visits[0]);
    }
    listing.append(row);
  });
  listing.normalize();
  return listing;
}

/** Show the innermost frame's file, with its line and its callers' lines marked. */
function showCode(frames) {
  const { file, line } = frames.at(-1);
  if (!listings.has(file)) listings.set(file, makeListing(file));
  const listing = listings.get(file);
  const pane = byId("code");
  byId("file").textContent = file;
  if (pane.firstChild !== listing) pane.replaceChildren(listing);
  for (const marked of listing.querySelectorAll(".caller, [aria-current]")) {
    marked.classList.remove("caller", "bad");
    marked.removeAttribute("aria-current");
  }
  for (const frame of frames) {
    if (frame.file === file) listing.children[frame.line - 1]?.classList.add("caller");
  }
  const row = listing.children[line - 1];
  if (!row) return;
  row.setAttribute("aria-current", "step");
  row.classList.toggle("bad", currentIndex === wrongIndex);
  scrollToRow(pane, row);
}

/** Centre a row in its pane, unless it is well in view already. */
function scrollToRow(pane, row) {
  const margin = 30;
  const top = row.offsetTop - pane.scrollTop;
  if (top < margin || top + row.offsetHeight > pane.clientHeight - margin) {
    pane.scrollTop = row.offsetTop - pane.clientHeight / 2;
  }
}

// The variables pane. A list or object is drawn once, under all its names. Elsewhere it is a tag.

const tagTexts = new Map(); // by identity

/** Make the tag of a list or object, such as "list #2", which stays the same in every step. */
function makeTag({ type, identity }) {
  if (!tagTexts.has(identity)) tagTexts.set(identity, `${type} #${tagTexts.size + 1}`);
  return make("span", "tag", tagTexts.get(identity));
}

/** Return, by identity, each list or object in these frames with its names and references. */
function heapOf(frames) {
  const heap = new Map();
  function visit(position) {
    const node = nodes[position];
    if (node.type === "value") return null;
    if (!heap.has(node.identity)) {
      heap.set(node.identity, { node, names: new Set(), references: 0 });
      node.items?.forEach(visit);
    }
    const entry = heap.get(node.identity);
    entry.references += 1;
    return entry;
  }
  for (const frame of [...frames].reverse()) {
    frame.values.forEach((position, index) => visit(position)?.names.add(frame.names[index]));
  }
  return heap;
}

/** Return whether an entry of the heap is drawn by itself, and not inside what holds it. */
function isDrawnApart(entry) {
  return entry.names.size > 0 || entry.references > 1;
}

/** Return whether two nodes are equal values, or the same list or object. */
function isSame(position, otherPosition) {
  if (position === otherPosition) return true;
  if (otherPosition === undefined || nodes[position].type === "value") return false;
  return nodes[position].identity === nodes[otherPosition].identity;
}

/** Draw a value. `heaps.now` and `heaps.before` are those of this step and the one before. */
function drawValue(position, heaps) {
  const node = nodes[position];
  if (node.type === "value") return node.text;
  const entry = heaps.now.get(node.identity);
  return entry && isDrawnApart(entry) ? makeTag(entry.node) : drawItems(node, heaps);
}

/** Draw the items of a list or the fields of an object, with those that have changed marked. */
function drawItems({ type, identity, labels, items, length }, heaps) {
  const isSet = type.endsWith("set");
  const oldItems = heaps.before.get(identity)?.node.items;
  function hasChanged(item, index) {
    if (!oldItems) return false;
    return isSet ? !oldItems.includes(item) : !isSame(item, oldItems[index]);
  }
  const row = make("div", labels.length ? "fields" : "boxes");
  items.forEach((item, index) => {
    const value = make("div", hasChanged(item, index) ? "new" : "", drawValue(item, heaps));
    if (labels.length) {
      row.append(make("small", "", labels[index]), value);
    } else {
      row.append(make("div", "box", value, make("small", "", isSet ? "" : index)));
    }
  });
  if (length > items.length) row.append(make("small", "", `… ${length} in all`));
  if (length === 0) row.append(make("small", "", "empty"));
  return row;
}

/** Draw a call and its variables. `oldFrame` is the same call a step earlier, if it was there. */
function drawFrame(frame, oldFrame, isRunning, heaps) {
  const variables = make("div", "names");
  frame.names.forEach((name, index) => {
    const position = frame.values[index];
    const sign = nodes[position].type === "value" ? " = " : " → ";
    const oldPosition = oldFrame?.values[oldFrame.names.indexOf(name)];
    const className = oldFrame && !isSame(position, oldPosition) ? "new" : "";
    variables.append(make("span", className, name, sign, drawValue(position, heaps)));
  });
  const name = frame.name === "<module>" ? "Top level" : frame.name;
  const waiting = frame.line && !isRunning ? ` waiting at line ${frame.line}` : "";
  const title = make("h3", "", name, make("small", "", waiting));
  return make("div", isRunning ? "frame running" : "frame", title, variables);
}

/** Draw a list or object under its tag and all its names. */
function drawHeapEntry({ node, names }, heaps) {
  const title = make("h3", "", makeTag(node), " ", [...names].join(", "));
  if (names.size > 1) title.append(make("small", "", ` one ${node.type}, ${names.size} names`));
  return make("div", "thing", title, drawItems(node, heaps));
}

/** Return the frames, with what the innermost one returns as a further variable of it. */
function withReturnValue(frames, { event, result }) {
  if (event !== "return" || result < 0) return frames;
  const frame = frames.at(-1);
  const names = [...frame.names, "return value"];
  return [...frames.slice(0, -1), { ...frame, names, values: [...frame.values, result] }];
}

/** Return the frame among `oldFrames` that is the same call as the one at this depth. */
function sameCallIn(oldFrames, frames, depth) {
  const hasSameName = (frame) => frame.name === frames[depth].name;
  const recursionDepth = frames.slice(0, depth).filter(hasSameName).length;
  return oldFrames.filter(hasSameName)[recursionDepth];
}

function showVariables(snapshot) {
  const frames = withReturnValue(framesAt(currentIndex), snapshot);
  const oldFrames = currentIndex > 0 ? framesAt(currentIndex - 1) : [];
  const heaps = { now: heapOf(frames), before: heapOf(oldFrames) };
  const pane = byId("variables");
  pane.replaceChildren();
  if (snapshot.hidden_calls) {
    pane.append(make("small", "", `${snapshot.hidden_calls} outer calls are not shown.`));
  }
  frames.forEach((frame, depth) => {
    const isRunning = depth === frames.length - 1;
    if (isRunning || frame.names.length) {
      pane.append(drawFrame(frame, sameCallIn(oldFrames, frames, depth), isRunning, heaps));
    }
  });
  const apart = [...heaps.now.values()].filter((entry) => entry.node.items && isDrawnApart(entry));
  pane.append(make("div", "things", ...apart.map((entry) => drawHeapEntry(entry, heaps))));
}

// The screen pane

/** Show the screen as it is at a step, with what that very step prints marked. */
function showScreen(currentStep) {
  const pane = byId("screen");
  pane.replaceChildren();
  for (const { step, text, typed } of data.screen) {
    if (step > currentStep || !text) continue;
    if (typed) {
      pane.append(make("span", "typed", text));
    } else {
      pane.append(make(step === currentStep ? "mark" : "span", "", text));
    }
  }
  pane.scrollTop = pane.scrollHeight;
}

// Moving between steps

/** Return a sentence on what happens at a snapshot, whose innermost frame is given. */
function describeStep({ event, result }, frame) {
  switch (event) {
    case "line":
      return `Line ${frame.line} runs now.`;
    case "return":
      return result < 0 ? "The program ends." : `${frame.name} returns.`;
    case "exception":
      return `Line ${frame.line} raises ${nodes[result].text}.`;
    default:
      return `Many steps later, it ended at line ${frame.line}.`;
  }
}

function showControls(description) {
  const count = `Step ${currentIndex + 1} of ${snapshots.length}. `;
  const verdict = make("strong", "", currentIndex === wrongIndex ? data.wrongSentence : "");
  byId("status").replaceChildren(make("b", "", count), description, " ", verdict);
  byId("slider").value = currentIndex;
  byId("slider").setAttribute("aria-valuetext", count + description);
  const atStart = currentIndex === 0;
  const atEnd = currentIndex === snapshots.length - 1;
  for (const id of ["first", "back"]) byId(id).setAttribute("aria-disabled", atStart);
  for (const id of ["next", "last"]) byId(id).setAttribute("aria-disabled", atEnd);
}

/** Show the snapshot with this index, or the nearest one that there is. */
function goTo(index) {
  currentIndex = Math.max(0, Math.min(index, snapshots.length - 1));
  const snapshot = snapshots[currentIndex];
  const frames = framesAt(currentIndex);
  showControls(describeStep(snapshot, frames.at(-1)));
  showCode(frames);
  showVariables(snapshot);
  showScreen(snapshot.step);
}

function connectControls() {
  const moves = {
    first: () => goTo(0),
    back: () => goTo(currentIndex - 1),
    next: () => goTo(currentIndex + 1),
    last: () => goTo(snapshots.length - 1),
    wrong: () => goTo(wrongIndex < 0 ? currentIndex : wrongIndex),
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
  byId("slider").max = snapshots.length - 1;
  byId("slider").oninput = (event) => goTo(Number(event.target.value));
  document.onkeydown = (event) => {
    const move = movesByKey[event.key];
    if (!move || event.altKey || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    move();
  };
}

function showHeader() {
  const [headline, ...rest] = data.message.split("\n");
  const isWide = innerWidth > 760;
  document.title = `Trace of ${data.title}`;
  byId("what").textContent = data.title;
  byId("headline").textContent = headline;
  byId("message").textContent = rest.join("\n");
  byId("message").hidden = rest.length === 0;
  byId("verdict").hidden = !data.message;
  byId("verdict").open = isWide || snapshots.length === 0;
  byId("notes").textContent = data.notes.join(" ");
  byId("wrong").hidden = wrongIndex < 0;
}

showHeader();
if (snapshots.length > 0) {
  connectControls();
  goTo(wrongIndex);
} else {
  document.querySelector("nav").hidden = true;
  document.querySelector("footer").hidden = true;
  showCode([{ file: data.files[0].name, line: 0 }]);
  showScreen(Infinity);
}
