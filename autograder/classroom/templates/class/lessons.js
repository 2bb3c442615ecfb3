// Each cause's explanation and example, on the page and as slides.
function lessonBody(lesson, ...more) {
  const source = lesson.lines.map(([, text]) => text).join("\n");
  const example = lesson.lines.length && code(source, lesson.places, lesson.lines.map(([number]) => number));
  return make("div.pair", make("div", message(lesson.explanation), more), example);
}

document.querySelectorAll(".lesson").forEach((box, index) => {
  box.append(lessonBody(data.lessons[index], button("button.link.screen", "List these students", () => {
    for (const id of ["search", "low", "high"]) byId(id).value = "";
    byId("filter").value = index;
    list(false);
    byId("students").scrollIntoView();
  })));
});

let slide = 0;
function showSlide(index) {
  slide = Math.max(0, Math.min(index, data.lessons.length - 1));
  const lesson = data.lessons[slide];
  const cost = `${counted(lesson.students, "student")} lost ${counted(lesson.points, "point")} to this`;
  byId("slide").replaceChildren(make("h2", lesson.cause), make("p.soft", cost), lessonBody(lesson));
  byId("slide-at").textContent = `${slide + 1} of ${data.lessons.length}`;
}

byId("present")?.addEventListener("click", () => { showSlide(0); byId("slides").showModal(); });
byId("back").onclick = () => showSlide(slide - 1);
byId("next").onclick = () => showSlide(slide + 1);
byId("leave").onclick = () => byId("slides").close();
byId("slides").onkeydown = event => {
  const by = {ArrowLeft: -1, PageUp: -1, ArrowRight: 1, PageDown: 1}[event.key];
  if (by) { event.preventDefault(); showSlide(slide + by); }
};
