// The debrief's steppers, and "Wiped out" kept in step with the losses. The form works without them.
"use strict";

const debrief = document.querySelector("[data-debrief]");

function follow(changed) {
  const unit = changed.closest("[data-models]");
  if (!unit) return;
  const losses = unit.querySelector(".losses input");
  const wiped = unit.querySelector(".wiped input");
  if (changed === wiped) losses.value = wiped.checked ? unit.dataset.models : 0;
  if (changed === losses) wiped.checked = losses.value === unit.dataset.models;
  // A hidden number that is out of range would stop the form, with nothing to show why.
  for (const count of unit.querySelectorAll(".count input")) count.disabled = !unit.querySelector(".who input").checked;
}

debrief?.addEventListener("input", (event) => follow(event.target));
debrief?.addEventListener("click", (event) => {
  const button = event.target.closest("[data-step]");
  if (!button) return;
  const count = button.parentElement.querySelector("input");
  count.stepUp(Number(button.dataset.step));
  follow(count);
});
debrief?.addEventListener("focusin", (event) => event.target.matches(".count input") && event.target.select());
