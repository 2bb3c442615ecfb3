// The screen pane: what has been printed and typed, and under it yours beside the expected.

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

/** Return a sentence, for a screen reader, on each thing that a step prints or reads. */
function screenInWords(currentStep) {
  const pieces = data.screen.filter(({ step, text }) => step === currentStep && text.trim());
  return pieces.map(({ text, typed }) => `${typed ? "Typed" : "Printed"}: ${text.slice(0, 200)}`);
}

/** Show what the program put out beside what it should have. */
function showComparison({ heading, yours, expected }) {
  byId("comparison").hidden = false;
  byId("comparison-title").textContent = heading;
  byId("yours").append(...drawSide(yours, expected));
  byId("expected").append(...drawSide(expected, yours));
}

/** Return the parts of one side of the comparison, with where it differs from the other marked. */
function drawSide({ text, uri }, other) {
  if (uri) return [Object.assign(make("img"), { src: uri, alt: text })];
  const shorter = Math.min(text.length, other.text.length);
  let start = 0;
  while (start < shorter && text[start] === other.text[start]) start += 1;
  let tail = 0;
  while (start + tail < shorter && text.at(-1 - tail) === other.text.at(-1 - tail)) tail += 1;
  const end = text.length - tail;
  return [text.slice(0, start), make("mark", "", text.slice(start, end)), text.slice(end)];
}
