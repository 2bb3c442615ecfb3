// The variables pane: the running call, then the lists and objects, then the calls that wait.

const MOST_SPOKEN_ITEMS = 12;

function showVariables(state, before) {
  const entries = entriesOf(state);
  const frames = state.frames.map((_, index) => drawFrame(index, state, before));
  const waiting = frames.filter((_, index) => index > 0 && state.frames[index].variables.size > 0);
  const hidden = state.depth - state.frames.filter((frame) => frame.line).length;
  if (hidden > 0) waiting.push(make("small", "", `${hidden} outer calls are not shown.`));
  const view = { entries, before, running: state.frames[0] };
  const trees = layOut(entries).map((root) => drawTree(root, view));
  byId("running").replaceChildren(frames[0]);
  byId("objects").replaceChildren(...trees);
  byId("waiting").replaceChildren(...waiting);
  drawArrows();
}

/** Draw a call and its variables, with those that have just changed marked. */
function drawFrame(index, state, before) {
  const frame = state.frames[index];
  const title = make("h3", "", frame.name === "<module>" ? "Top level" : frame.name);
  if (index > 0 && frame.line) {
    title.append(make("small", "", ` waiting at ${lineName(frame.file, frame.line)}`));
  }
  const list = make("ul", "variables");
  for (const [name, value] of frame.variables) {
    const item = make("li", hasVariableChanged(name, index, state, before) ? "new" : "");
    if (isReference(value)) {
      item.append(make("span", nameClass(name), name), " → ", make("span", "tag", tagText(value)));
    } else {
      item.append(`${name} = ${value.text}`);
    }
    list.append(item);
  }
  return make("div", "frame", title, list);
}

/** Return a sentence, for a screen reader, on each change that the pane marks. */
function changesInWords(state, before) {
  const sentences = [];
  for (const [name, value] of state.frames[0].variables) {
    const isNewCall = !before || before.depth < state.depth;
    if (isNewCall || hasVariableChanged(name, 0, state, before)) {
      sentences.push(`${name} is ${inWords(value, state.heap)}.`);
    }
  }
  for (const entry of entriesOf(state).values()) {
    const old = before?.heap.get(entry.identity);
    if (!old) continue;
    const hasChanged = entry.items.some((_, index) => hasItemChanged(entry, index, before));
    if (hasChanged || old.length !== entry.length) {
      const [name = tagText(entry)] = entry.names.keys();
      sentences.push(`${name} is now ${inWords(entry, state.heap)}.`);
    }
  }
  return sentences;
}

/** Return a value as it is spoken, such as "a list of 3: 5, 2, 9". */
function inWords(value, heap) {
  if (!isReference(value)) return value.text;
  const object = heap.get(value.identity);
  if (!object) return tagText(value);
  if (object.length === 0) return `an empty ${value.type}`;
  const parts = object.items.slice(0, MOST_SPOKEN_ITEMS).map((item, index) => {
    const words = isReference(item) ? tagText(item) : item.text;
    return object.labels.length > 0 ? `${object.labels[index]} ${words}` : words;
  });
  if (object.length > parts.length) parts.push("and more");
  if (object.kind === "instance") return `${tagText(value)} with ${parts.join(", ")}`;
  return `a ${value.type} of ${object.length}: ${parts.join(", ")}`;
}
