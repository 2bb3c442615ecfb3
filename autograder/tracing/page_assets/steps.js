"use strict";
// Reads the data that page.py puts in the page. All of it is the student's, so it only ever
// becomes text nodes.

const byId = (id) => document.getElementById(id);
const data = JSON.parse(byId("data").textContent);
const nodes = data.nodes.map(readNode);

/** Name the parts of a node, as inside/snapshots.py describes them. */
function readNode([tag, ...parts]) {
  const names = {
    value: ["text"],
    reference: ["identity", "type"],
    object: ["identity", "kind", "labels", "items", "length"],
    heap: ["objects"],
    frame: ["file", "line", "name", "names", "values"],
  }[tag];
  return Object.fromEntries(names.map((name, index) => [name, parts[index]]));
}

/** Return a snapshot with its nodes looked up. Its frames come innermost first. */
function stateAt(index) {
  const snapshot = data.snapshots[index];
  const frames = snapshot.frames.map((position) => readFrame(nodes[position])).reverse();
  const result = nodes[snapshot.result];
  if (snapshot.event === "return" && result) frames[0].variables.set("return value", result);
  const heap = new Map(); // by identity
  for (const position of nodes[snapshot.heap].objects) {
    const object = nodes[position];
    heap.set(object.identity, { ...object, items: object.items.map((item) => nodes[item]) });
  }
  return { ...snapshot, file: frames[0].file, frames, heap, result };
}

function readFrame({ file, line, name, names, values }) {
  const variables = new Map(names.map((each, index) => [each, nodes[values[index]]]));
  return { file, line, name, variables };
}

function isReference(value) {
  return "identity" in value;
}

/** Return whether a variable is new or has another value than in the state before. */
function hasVariableChanged(name, frameIndex, state, before) {
  // Calls are matched from the outside, since the inner ones come and go.
  const oldFrame = before?.frames[frameIndex + before.depth - state.depth];
  const frame = state.frames[frameIndex];
  if (oldFrame?.name !== frame.name) return false;
  return oldFrame.variables.get(name) !== frame.variables.get(name);
}

/** Return whether an item of an object is new or other than in the state before. */
function hasItemChanged(object, index, before) {
  const oldItems = before?.heap.get(object.identity)?.items;
  if (!oldItems) return false;
  if (object.kind === "set") return !oldItems.includes(object.items[index]);
  return oldItems[index] !== object.items[index];
}

/** Make an element. Children that are not elements become text. */
function make(tag, className, ...children) {
  const element = document.createElement(tag);
  if (className) element.className = className;
  element.append(...children);
  return element;
}

/** Return an element that a screen reader passes over. */
function unspoken(element) {
  element.setAttribute("aria-hidden", "true");
  return element;
}
