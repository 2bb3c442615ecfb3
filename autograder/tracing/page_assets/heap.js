// Draws the lists and objects of a step. Each is drawn once, under all its names, and an arrow
// leads to it from each object that refers to it.

const MOST_IN_SMALL_DRAWING = 20; // items
const tagTexts = new Map(); // by identity

/** Return a name such as "list #2" for what a reference leads to. It is the same in every step. */
function tagText({ type, identity }) {
  if (!tagTexts.has(identity)) tagTexts.set(identity, `${type} #${tagTexts.size + 1}`);
  return tagTexts.get(identity);
}

/** Return, by identity, each object of a state with its names and the objects that hold it. */
function entriesOf({ frames, heap }) {
  const entries = new Map();
  function entryFor(reference) {
    const object = heap.get(reference.identity);
    if (!object) return null; // a plain value, or an object that didn't fit in the snapshot
    if (!entries.has(object.identity)) {
      entries.set(object.identity, { ...object, ...reference, names: new Map(), holders: [] });
    }
    return entries.get(object.identity);
  }
  for (const frame of frames) {
    for (const [name, value] of frame.variables) {
      const names = entryFor(value)?.names; // each with the innermost call that uses it
      if (names && !names.has(name)) names.set(name, frame);
    }
  }
  // The map grows as it is read.
  for (const entry of entries.values()) {
    entry.targets = entry.items.map(entryFor);
    for (const target of entry.targets) target?.holders.push(entry);
  }
  return entries;
}

/** Return the entries that start a drawing. Each gets as `children` those that hang from it. */
function layOut(entries) {
  const placed = new Set();
  function hang(entry, owner, ancestorTypes) {
    placed.add(entry);
    entry.children = [];
    const types = [...ancestorTypes, entry.type];
    const box = entry.isInside ? owner : entry;
    entry.targets.forEach((target, index) => {
      if (!target || placed.has(target)) return;
      target.isInside = belongsInside(target, entry, types);
      target.field = entry.isInside ? null : entry.labels[index];
      if (!target.isInside) box.children.push(target);
      hang(target, box, types);
    });
  }
  // A drawing starts at what nothing refers to, or in a ring at what the outermost call knows.
  const all = [...entries.values()];
  const unheld = all.filter((entry) => entry.holders.length === 0);
  const named = all.filter((entry) => entry.names.size > 0).reverse();
  const roots = [];
  for (const entry of [...unheld, ...named]) {
    if (placed.has(entry)) continue;
    roots.push(entry);
    hang(entry, null, []);
  }
  // Large drawings come last, so that they push nothing out of view.
  return [...roots.filter((root) => !isLarge(root)), ...roots.filter(isLarge)];
}

/** Return whether there are many items in an entry and all that it leads to. */
function isLarge(root) {
  const reached = new Set([root]);
  let items = 0;
  for (const entry of reached) {
    items += entry.items.length;
    for (const target of entry.targets) if (target) reached.add(target);
  }
  return items > MOST_IN_SMALL_DRAWING;
}

/** Return whether an entry is just a part of its holder, as a row is of a grid. */
function belongsInside(entry, holder, ancestorTypes) {
  if (entry.names.size > 0 || entry.holders.length > 1) return false;
  if (entry.kind !== "instance") return true;
  return holder.kind !== "instance" && !ancestorTypes.includes(entry.type);
}

/** Return the fields by which objects of an entry's type lead to their children, in order. */
function branchesOf(entry, entries) {
  const alike = [...entries.values()].filter(({ type }) => type === entry.type);
  const fields = alike.flatMap(({ children }) => children.map(({ field }) => field));
  return entry.labels.filter((label) => fields.includes(label));
}

/** Draw an entry and all that hangs from it: a chain from left to right, a tree downwards. */
function drawTree(entry, view) {
  const chain = make("div", "chain");
  let last = entry;
  while (last.children.length === 1 && !isFork(last, view)) {
    chain.append(drawEntry(last, view));
    last = last.children[0];
  }
  const tree = make("div", "tree", drawEntry(last, view));
  if (last.children.length > 0) {
    const row = make("div", "children", ...last.children.map((child) => drawTree(child, view)));
    if (last.children.length === 1) {
      // An only child stays on its own side.
      const isFirst = branchesOf(last, view.entries)[0] === last.children[0].field;
      row.classList.add(isFirst ? "only-left" : "only-right");
    }
    tree.append(row);
  }
  chain.append(tree);
  return chain;
}

/** Return whether an entry with one child is in a tree, and not in a chain. */
function isFork(entry, view) {
  const [child] = entry.children;
  return child.type === entry.type && branchesOf(entry, view.entries).length > 1;
}

/** Draw one list or object under its tag and its names. */
function drawEntry(entry, view) {
  const title = make("div", "title", make("span", "tag", tagText(entry)));
  for (const [name, frame] of entry.names) {
    const label = make("span", "name", make("b", nameClass(name), name));
    if (frame !== view.running && frame.name !== "<module>") {
      label.append(make("small", "", ` in ${frame.name}`));
    }
    title.append(" ", label);
  }
  const thing = make("div", "thing", title, drawItems(entry, view));
  thing.dataset.identity = entry.identity;
  return thing;
}

/** Return the class for a variable's name. inside/snapshots.py adds the caller's values. */
function nameClass(name) {
  return name.startsWith("the caller's") ? "callers" : "";
}

/** Draw a list's items or an object's fields, with those that have just changed marked. */
function drawItems(entry, view) {
  if (entry.length === 0) return make("small", "", "empty");
  const hasLabels = entry.labels.length > 0;
  const list = make(hasLabels ? "dl" : "ol", entry.kind === "dict" ? "pairs" : "boxes");
  if (!hasLabels) list.setAttribute("role", "list"); // or Safari won't say that it is one
  entry.items.forEach((item, index) => {
    const className = hasItemChanged(entry, index, view.before) ? "box new" : "box";
    const value = drawItem(item, entry.targets[index], view);
    if (hasLabels) {
      const label = make("dt", "", entry.labels[index]);
      list.append(make("div", "", label, make("dd", className, value)));
    } else {
      const position = unspoken(make("small", "", entry.kind === "set" ? "" : index));
      list.append(make("li", "", make("div", className, value), position));
    }
  });
  const more = entry.length > entry.items.length ? `… ${entry.length} in all` : "";
  return make("div", "items", list, make("small", "", more));
}

/** Draw what is in one box: a value, a part of its holder, or the dot where an arrow starts. */
function drawItem(item, target, view) {
  if (!isReference(item)) return item.text;
  if (!target) return `${item.type} …`;
  if (target.isInside) return drawItems(target, view);
  const dot = make("span", "dot");
  dot.dataset.target = target.identity;
  dot.setAttribute("role", "img");
  dot.setAttribute("aria-label", `arrow to ${tagText(target)}`);
  return dot;
}

/** Draw an arrow from each dot in the heap to the object that it refers to. */
function drawArrows() {
  const heap = byId("heap");
  const origin = heap.getBoundingClientRect();
  const lines = byId("arrow-lines");
  lines.replaceChildren();
  for (const dot of heap.querySelectorAll(".dot")) {
    const target = heap.querySelector(`[data-identity="${Number(dot.dataset.target)}"]`);
    const path = document.createElementNS(lines.namespaceURI, "path");
    path.setAttribute("d", curve(dot.getBoundingClientRect(), target));
    lines.append(path);
  }
  lines.setAttribute("transform", `translate(${-origin.x} ${-origin.y})`);
}

/** Return the SVG path from a dot to an object, by a way that keeps clear of other boxes. */
function curve(dot, thing) {
  const x = dot.x + dot.width / 2;
  const y = dot.y + dot.height / 2;
  const top = thing.getBoundingClientRect().top;
  const { left, bottom } = thing.lastChild.getBoundingClientRect();
  const endX = left + 24;
  if (top > y) return `M ${x} ${y} C ${x} ${top - 4} ${endX} ${top - 20} ${endX} ${top}`;
  const isNextDoor = y < bottom && left > x && left - x < 90;
  if (isNextDoor) return `M ${x} ${y} H ${left}`;
  const under = bottom + 22;
  return `M ${x} ${y} C ${x} ${Math.max(y, under)} ${endX} ${under} ${endX} ${bottom}`;
}
