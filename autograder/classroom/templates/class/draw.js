// Helpers that build elements, messages and code listings. Students' text only ever becomes a
// text node, so nothing in it can run.

function byId(id) {
  return document.getElementById(id);
}

function points(value) {
  return String(Math.round(value * 100) / 100);
}

function counted(count, noun) {
  return count === 1 ? `1 ${noun}` : `${count} ${noun}s`;
}

// Return an element, as in make("p.soft", "Some ", make("b", "text")). Empty children are left out.
function make(selector, ...children) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag);
  element.classList.add(...classes);
  element.append(...children.flat().filter(Boolean));
  return element;
}

function button(selector, text, onclick) {
  return Object.assign(make(selector, text), {onclick});
}

// Return a line's pieces, with what stands in backticks as code.
function prose(line) {
  return line.split(/`([^`]+)`/).map((piece, index) => index % 2 ? make("code", piece) : piece);
}

// Return a message from the grader. What it indents is code or a screen.
function message(text) {
  const blocks = text.match(/(^ .*\n?)+|.+/gm) || [];
  return make("div.message", blocks.map(block => {
    if (!block.startsWith(" ")) return make("p", prose(block));
    const indents = block.match(/^ +(?=\S)/gm) || [""];
    const indent = Math.min(...indents.map(spaces => spaces.length));
    return make("pre", block.replace(new RegExp(`^ {${indent}}`, "gm"), "").trimEnd());
  }));
}

// Return a student's written answer.
function answer(text) {
  return make(text.includes("\n") ? "pre.answer" : "pre.answer.prose", text);
}

const KEYWORDS = `and as assert break class continue def del elif else except False finally for from
  global if import in is lambda None nonlocal not or pass raise return True try while with yield`;
const STRING = String.raw`"{3}[^]*?"{3}|'{3}[^]*?'{3}|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'`;
const TOKEN = new RegExp(String.raw`(#.*)|(${STRING})|\b(${KEYWORDS.split(/\s+/).join("|")})\b`);
// Splitting at TOKEN gives plain text and then each of its groups, over and over.
const TOKEN_CLASSES = ["", "comment", "text", "keyword"];

// Return each line of Python as a list of coloured pieces.
function coloured(source) {
  const lines = [[]];
  source.split(TOKEN).forEach((token, index) => {
    if (!token) return;
    const name = TOKEN_CLASSES[index % TOKEN_CLASSES.length];
    token.split("\n").forEach((piece, lineInToken) => {
      if (lineInToken > 0) lines.push([]);
      if (piece) lines.at(-1).push(name ? make(`span.${name}`, piece) : piece);
    });
  });
  return lines;
}

// Return code with its `places` marked. `numbers` are the lines' own, if they don't count from 1.
// `labels` has what to show in place of a number, as a notebook's cell and line.
function listing(source, places, labels, numbers) {
  return make("div.code", coloured(source).map((pieces, index) => {
    const number = numbers ? numbers[index] : index + 1;
    const line = make("div.line", make("span", pieces));
    line.dataset.number = labels[number] ?? number;
    const here = places.filter(place => place.line === number);
    if (here.length) {
      line.classList.add(here.some(place => place.proven) ? "proven" : "suspect");
      for (const note of new Set(here.map(noteOn))) line.append(make("span.says", prose(note)));
    }
    return line;
  }));
}

function noteOn(place) {
  if (place.says) return place.says;
  return place.proven ? "A small change here mends it." : "Look here.";
}
