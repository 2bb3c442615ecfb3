// The code pane.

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

function fileNamed(name) {
  return data.files.find((file) => file.name === name) ?? data.files[0];
}

/** Return "line 12", or for a notebook "line 2 of cell 3". */
function lineName(file, line) {
  const [cell, number] = fileNamed(file).cells[line - 1] ?? [];
  return cell ? `line ${number} of cell ${cell}` : `line ${line}`;
}

function codeAt(file, line) {
  return fileNamed(file).source.split("\n")[line - 1]?.trim() ?? "";
}

/** Return, for each line of a file that runs, the indexes of the snapshots on it. */
function visitsByLine(file) {
  const visits = new Map();
  data.snapshots.forEach(({ frames, line }, index) => {
    if (nodes[frames.at(-1)].file !== file) return;
    if (!visits.has(line)) visits.set(line, []);
    visits.get(line).push(index);
  });
  return visits;
}

/** Make a file's listing, in which a click on a line's number goes to the next time it runs. */
function makeListing(file) {
  const { source, cells } = fileNamed(file);
  const allVisits = visitsByLine(file);
  const listing = make("div", "");
  highlightedLines(source).forEach((code, offset) => {
    const [cell, numberInCell] = cells[offset] ?? [];
    if (numberInCell === 1) listing.append(make("div", "cell", `Cell ${cell}`));
    const number = make("span", "at", numberInCell ?? offset + 1);
    const row = make("div", "line", number, code);
    row.hidden = cells[offset] === null;
    row.classList.toggle("named", data.named?.file === file && data.named.line === offset + 1);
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

/** Show a file, with the current line and its callers' lines marked. */
function showCode({ file, line, frames }) {
  if (!listings.has(file)) listings.set(file, makeListing(file));
  const listing = listings.get(file);
  const pane = byId("code");
  const { title, cells } = fileNamed(file);
  byId("file").textContent = cells[line - 1] ? `${title}, cell ${cells[line - 1][0]}` : title;
  if (pane.firstChild !== listing) pane.replaceChildren(listing);
  for (const marked of listing.querySelectorAll(".caller, [aria-current]")) {
    marked.classList.remove("caller");
    marked.removeAttribute("aria-current");
  }
  const rows = listing.querySelectorAll(".line");
  for (const frame of frames.slice(1)) {
    if (frame.file === file) rows[frame.line - 1]?.classList.add("caller");
  }
  const row = rows[line - 1];
  if (!row) return;
  row.setAttribute("aria-current", "step");
  scrollToRow(pane, row);
}

/** Centre a row in its pane, unless it is well in view already. */
function scrollToRow(pane, row) {
  const margin = 30;
  const top = row.offsetTop - pane.scrollTop;
  if (top < margin || top + row.offsetHeight > pane.clientHeight - margin) {
    pane.scrollTop = row.offsetTop + (row.offsetHeight - pane.clientHeight) / 2;
  }
}
