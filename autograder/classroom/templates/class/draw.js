// Elements, messages and code. Students' text only ever becomes a text node.
const byId = id => document.getElementById(id);
const points = value => String(Math.round(value * 100) / 100);
const counted = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;

// As in make("p.soft", "Some ", make("b", "text")). Children that are empty are left out.
function make(selector, ...children) {
  const [tag, ...classes] = selector.split("."), element = document.createElement(tag);
  element.classList.add(...classes);
  for (const child of children.flat()) if (child) element.append(child);
  return element;
}

function button(selector, text, act) {
  return Object.assign(make(selector, text), {onclick: act});
}

const prose = line => line.split(/`([^`]+)`/).map((piece, n) => n % 2 ? make("code", piece) : piece);

// In a message, what is indented is code or a screen.
function message(text) {
  const blocks = text.match(/(^ .*\n?)+|.+/gm) || [];
  return make("div.message", blocks.map(block => {
    if (block[0] !== " ") return make("p", prose(block));
    const indent = Math.min(...(block.match(/^ +(?=\S)/gm) || [""]).map(spaces => spaces.length));
    return make("pre", block.replace(new RegExp(`^ {${indent}}`, "gm"), "").trimEnd());
  }));
}

const TOKENS = new RegExp(
  String.raw`(#.*)|("{3}[^]*?"{3}|'{3}[^]*?'{3}|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*')|\b(` +
  "and as assert break class continue def del elif else except False finally for from global if import in is lambda None nonlocal not or pass raise return True try while with yield".replaceAll(" ", "|") +
  String.raw`)\b`);

// Each line of Python as a list of coloured pieces.
function coloured(source) {
  const lines = [[]], kinds = ["", "comment", "text", "keyword"];
  source.split(TOKENS).forEach((token, n) => (token || "").split("\n").forEach((piece, row) => {
    if (row) lines.push([]);
    if (piece) lines.at(-1).push(n % 4 ? make(`span.${kinds[n % 4]}`, piece) : piece);
  }));
  return lines;
}

// `numbers` are the lines' own, where they don't count from 1.
function code(source, places, numbers) {
  return make("div.code", coloured(source).map((pieces, index) => {
    const number = numbers ? numbers[index] : index + 1, line = make("div.line", make("span", pieces));
    const here = places.filter(place => place.line === number);
    line.dataset.number = number;
    if (here.length) {
      const usual = place => place.proven ? "A small change here mends it." : "Look here.";
      const said = new Set(here.map(place => place.says || usual(place)));
      line.classList.add(here.some(place => place.proven) ? "proven" : "suspect");
      line.append(...Array.from(said, says => make("span.says", prose(says))));
    }
    return line;
  }));
}
