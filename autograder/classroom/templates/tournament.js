// Step through the game between the two leaders.
const slider = document.getElementById("move");

function stepBy(count) {
  slider.valueAsNumber += count;  // the slider keeps it within the game
  document.querySelectorAll(".step").forEach((step, index) => {
    step.hidden = index !== slider.valueAsNumber;
  });
  document.getElementById("at").textContent = `Move ${slider.value} of ${slider.max}`;
}

slider.addEventListener("input", () => stepBy(0));
document.getElementById("back").addEventListener("click", () => stepBy(-1));
document.getElementById("next").addEventListener("click", () => stepBy(1));
document.addEventListener("keydown", event => {
  if (event.target === slider || event.altKey) return;  // those have their own use for arrows
  if (event.key === "ArrowLeft") stepBy(-1);
  if (event.key === "ArrowRight") stepBy(1);
});
stepBy(0);
