// Each cause's explanation and example, on the page and as slides.

const ONLY_HIDDEN = "Only hidden tests show this, so it has no example and no slide.";
const SLIDE_KEYS = {ArrowLeft: -1, PageUp: -1, ArrowRight: 1, PageDown: 1};
const presentable = data.mistakes.filter(mistake => mistake.slide);
let slideIndex = 0;

// Return a slide's explanation, with `more` below it, beside its code.
function example(slide, ...more) {
  const left = make("div", message(slide ? slide.explanation : ONLY_HIDDEN), more);
  if (!slide?.lines.length) return make("div.pair", left);
  const source = slide.lines.map(([, text]) => text).join("\n");
  const numbers = slide.lines.map(([number]) => number);
  return make("div.pair", left, listing(source, slide.places, slide.labels, numbers));
}

function showSlide(index) {
  slideIndex = Math.max(0, Math.min(index, presentable.length - 1));
  const mistake = presentable[slideIndex];
  const cost = `${counted(mistake.students, "student")} lost ${counted(mistake.points, "point")} to this`;
  byId("slide").replaceChildren(make("h2", mistake.slide.title), make("p.soft", cost), example(mistake.slide));
  byId("slide-at").textContent = `${slideIndex + 1} of ${presentable.length}`;
}

function setUpCauses() {
  document.querySelectorAll(".mistake").forEach((box, index) => {
    const listThem = button("button.link.screen", "List these students", () => {
      listOnly(index);
      byId("students").scrollIntoView();
      listed[0].box.querySelector("summary").focus();
    });
    box.append(example(data.mistakes[index].slide, listThem));
  });
  byId("present")?.addEventListener("click", () => {
    showSlide(0);
    byId("slides").showModal();
    byId("slide").focus();
  });
  byId("back").onclick = () => showSlide(slideIndex - 1);
  byId("next").onclick = () => showSlide(slideIndex + 1);
  byId("leave").onclick = () => byId("slides").close();
  byId("slides").onkeydown = event => {
    if (event.key in SLIDE_KEYS) {
      event.preventDefault();
      showSlide(slideIndex + SLIDE_KEYS[event.key]);
    }
  };
}
