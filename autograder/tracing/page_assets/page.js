"use strict";
// Everything in `data` is the student's, so it only ever becomes text nodes.
const get = (id) => document.getElementById(id);
const data = JSON.parse(get("data").textContent);
const { parts, steps } = data;
const wrong = steps.findIndex((step) => step[0] === data.wrong);
const TOKEN = /(#.*)|("""[^]*?"""|'''[^]*?'''|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*')|\b(\d[\d.]*)|\b(and|as|break|class|continue|def|del|elif|else|except|finally|for|from|global|if|import|in|is|lambda|not|or|pass|raise|return|try|while|with|yield|True|False|None)\b|\w+|[^]/g;
const listings = new Map();
const numbers = new Map();
let now = 0;

function make(tag, className, ...children) {
  const element = document.createElement(tag);
  if (className) element.className = className;
  element.append(...children);
  return element;
}

function framesAt(index) {
  return steps[index][2].map((position) => {
    const [, file, line, name, names, values] = parts[position];
    return { file, line, name, names, values };
  });
}

const innermost = (index) => framesAt(index).pop();
const isThing = (part) => part[0] !== "value" && part[0] !== "same";
const titleOf = (frame) => (frame.name === "<module>" ? "Top level" : frame.name);

// The code

function listing(file) {
  if (listings.has(file)) return listings.get(file);
  const source = (data.files.find(([name]) => name === file) || data.files[0])[1];
  const rows = [make("span", "")];
  for (const token of source.trimEnd().matchAll(TOKEN)) {
    const kind = ["comment", "text", "number", "word"].find((_, group) => token[group + 1]);
    token[0].split("\n").forEach((text, index) => {
      if (index) rows.push(make("span", ""));
      if (text) rows[rows.length - 1].append(kind ? make("span", kind, text) : text);
    });
  }
  // A line that wraps goes on further in than it starts, so that its indent stays plain to see.
  for (const row of rows) row.style.setProperty("--hang", `${Math.min(row.textContent.search(/\S|$/), 16) + 4}ch`);
  const lines = rows.map((row, index) => make("div", "line", make("span", "at", index + 1), row));
  const isAt = (index, line) => innermost(index).file === file && innermost(index).line === line;
  steps.forEach((_, index) => {
    const { line } = innermost(index);
    if (!isAt(index, line) || !lines[line - 1]) return;
    lines[line - 1].classList.add("runs");
    lines[line - 1].firstChild.onclick = () => {
      const visits = [...steps.keys()].filter((other) => isAt(other, line));
      go(visits.find((other) => other > now) ?? visits[0]);
    };
  });
  const whole = make("div", "");
  for (const line of lines) whole.append(line);
  whole.normalize();
  listings.set(file, whole);
  return whole;
}

function showCode(frames) {
  const { file, line } = frames[frames.length - 1];
  const pane = get("code"), whole = listing(file);
  get("file").textContent = file;
  if (pane.firstChild !== whole) pane.replaceChildren(whole);
  for (const old of whole.querySelectorAll(".caller, [aria-current]")) {
    old.classList.remove("caller", "bad");
    old.removeAttribute("aria-current");
  }
  for (const frame of frames) {
    if (frame.file === file) whole.children[frame.line - 1]?.classList.add("caller");
  }
  const row = whole.children[line - 1];
  if (!row) return;
  row.setAttribute("aria-current", "step");
  row.classList.toggle("bad", now === wrong);
  const top = row.offsetTop - pane.scrollTop;
  if (top < 30 || top + row.offsetHeight > pane.clientHeight - 30) {
    pane.scrollTop = row.offsetTop - pane.clientHeight / 2;
  }
}

// The variables. A list is drawn once, under all its names, and elsewhere is just its tag.

function tag([kind, identity]) {
  if (!numbers.has(identity)) numbers.set(identity, `${kind} #${numbers.size + 1}`);
  return make("span", "tag", numbers.get(identity));
}

// By identity: each list or object within these frames, its names, and how often it is held.
function thingsIn(frames) {
  const things = new Map();
  function visit(position) {
    const part = parts[position];
    if (part[0] === "value") return null;
    const isNew = !things.has(part[1]);
    if (isNew) things.set(part[1], { part, names: [], holders: 0 });
    if (isNew && isThing(part)) part[3].forEach(visit);
    things.get(part[1]).holders += 1;
    return things.get(part[1]);
  }
  for (const frame of [...frames].reverse()) {
    frame.values.forEach((value, index) => visit(value)?.names.push([frame.names[index], frame]));
  }
  return things;
}

const standsApart = (thing) => thing.names.length > 0 || thing.holders > 1;
const sameAs = (one, other) => one === other || (
  other !== undefined && parts[one][0] !== "value" && parts[one][1] === parts[other][1]
);

function drawn(position, things, before) {
  const part = parts[position];
  if (part[0] === "value") return String(part[1]);
  const thing = things.get(part[1]);
  return thing && standsApart(thing) ? tag(thing.part) : boxes(part, things, before);
}

function boxes([kind, identity, labels, items, size], things, before) {
  const old = before.get(identity)?.part[3], row = make("div", labels.length ? "fields" : "boxes");
  items.forEach((item, index) => {
    const changed = old && !(kind.endsWith("set") ? old.includes(item) : sameAs(item, old[index]));
    const value = make("div", changed ? "new" : "", drawn(item, things, before));
    if (labels.length) row.append(make("small", "", labels[index]), value);
    else row.append(make("div", "box", value, make("small", "", kind.endsWith("set") ? "" : index)));
  });
  if (size > items.length) row.append(make("small", "", `… ${size} in all`));
  if (!size) row.append(make("small", "", "empty"));
  return row;
}

function showVariables(frames, [, event, , result, deeper]) {
  const earlier = now ? framesAt(now - 1) : [], before = thingsIn(earlier);
  const shown = frames.map((frame) => ({ ...frame }));
  if (event === "return" && result >= 0) {
    const last = shown[shown.length - 1];
    last.names = [...last.names, "return value"];
    last.values = [...last.values, result];
  }
  const things = thingsIn(shown), pane = get("variables");
  pane.replaceChildren();
  shown.forEach((frame, depth) => {
    const running = depth === shown.length - 1, names = make("div", "names");
    const old = earlier.filter((other) => other.name === frame.name)[
      shown.slice(0, depth).filter((other) => other.name === frame.name).length
    ];
    frame.names.forEach((name, index) => {
      const value = frame.values[index], sign = parts[value][0] === "value" ? " = " : " → ";
      const changed = old && !sameAs(value, old.values[old.names.indexOf(name)]);
      names.append(make("span", changed ? "new" : "", name, sign, drawn(value, things, before)));
    });
    const waiting = frame.line && !running ? ` waiting at line ${frame.line}` : "";
    const title = make("h3", "", titleOf(frame), make("small", "", waiting));
    if (running || frame.names.length) pane.append(make("div", running ? "frame running" : "frame", title, names));
  });
  if (deeper) pane.prepend(make("small", "", `${deeper} outer calls are not shown.`));
  const apart = [...things.values()].filter((thing) => standsApart(thing) && isThing(thing.part));
  const shelf = pane.appendChild(make("div", "things"));
  for (const thing of apart) {
    const names = [...new Set(thing.names.map(([name]) => name))];
    const title = make("h3", "", tag(thing.part), " ", names.join(", "));
    if (names.length > 1) title.append(make("small", "", ` one ${thing.part[0]}, ${names.length} names`));
    shelf.append(make("div", "thing", title, boxes(thing.part, things, before)));
  }
}

// The screen, with what this very step prints marked.

function showScreen(number) {
  const pane = get("screen");
  pane.replaceChildren();
  for (const [step, text, typed] of data.screen) {
    if (step > number || !text) continue;
    pane.append(make(step === number && !typed ? "mark" : "span", typed ? "typed" : "", text));
  }
  pane.scrollTop = pane.scrollHeight;
}

function go(index) {
  now = Math.max(0, Math.min(index, steps.length - 1));
  const step = steps[now], [number, event, , result] = step, frames = framesAt(now);
  const frame = frames[frames.length - 1];
  const does = {
    line: `Line ${frame.line} runs now.`,
    end: `Many steps later, it ended at line ${frame.line}.`,
    return: result < 0 ? "The program ends." : `${frame.name} returns.`,
    exception: `Line ${frame.line} raises ${parts[result]?.[1]}.`,
  }[event];
  const count = `Step ${now + 1} of ${steps.length}. `;
  get("status").replaceChildren(make("b", "", count), does, " ", make("strong", "", now === wrong ? data.says : ""));
  get("slider").value = now;
  get("slider").setAttribute("aria-valuetext", count + does);
  for (const id of ["first", "back"]) get(id).setAttribute("aria-disabled", now === 0);
  for (const id of ["next", "last"]) get(id).setAttribute("aria-disabled", now === steps.length - 1);
  showCode(frames);
  showVariables(frames, step);
  showScreen(number);
}

function start() {
  const [headline, ...rest] = data.message.split("\n");
  document.title = `Trace of ${data.what}`;
  get("what").textContent = data.what;
  get("headline").textContent = headline;
  get("message").textContent = rest.join("\n");
  get("message").hidden = !rest.length;
  get("verdict").hidden = !data.message;
  get("verdict").open = !steps.length || innerWidth > 760;
  get("notes").textContent = data.notes.join(" ");
  get("wrong").hidden = wrong < 0;
  if (!steps.length) {
    document.querySelector("nav").hidden = document.querySelector("footer").hidden = true;
    showCode([{ file: data.files[0][0], line: 0 }]);
    return showScreen(Infinity);
  }
  const moves = {
    first: () => go(0),
    back: () => go(now - 1),
    next: () => go(now + 1),
    last: () => go(steps.length - 1),
    wrong: () => go(wrong < 0 ? now : wrong),
  };
  const keys = { Home: "first", ArrowLeft: "back", ArrowRight: "next", End: "last", w: "wrong", W: "wrong" };
  for (const id in moves) get(id).onclick = moves[id];
  get("slider").max = steps.length - 1;
  get("slider").oninput = (event) => go(Number(event.target.value));
  document.onkeydown = (event) => {
    if (!keys[event.key] || event.altKey || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    moves[keys[event.key]]();
  };
  go(wrong);
}

start();
