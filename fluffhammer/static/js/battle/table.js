// The battle page: tap a unit, then its target. Every form[data-command="Label"] goes through the outbox.
//   button[data-sheet="NAME"]  opens that sheet, for its own data-subject, its data-attacker and data-target, or the picked unit
//   button[data-face="6"]      adds a die to its form's faces
//   button[data-step="-1"]     steps the number beside it
//   button[data-fields="a=1"]  sends those fields with its form

import "./checklist.js";
import { poll, table } from "./live.js";
import { fetchOfflineSheets } from "./offline.js";
import { flush, send } from "./outbox.js";
import { open, redrawIfUnanswered, settled, sheet, stay } from "./sheet.js";

let picked = null;
let lastPicked = null;
let lastFold;
let acted = false;

const foldOf = (id) => document.getElementById(`unit-${id}`)?.closest("details");

function pick(id) {
  const unit = id && document.getElementById(`unit-${id}`);
  picked = unit ? id : null;
  table.dataset.aiming = unit?.hasAttribute("data-attacks") ? unit.dataset.side : "";
  for (const other of table.querySelectorAll("[data-unit]")) other.setAttribute("aria-pressed", other === unit);
  const bar = document.getElementById("picked");
  bar.hidden = !unit;
  if (!unit) return;
  lastPicked = id;
  lastFold = foldOf(id)?.id;
  bar.querySelector("[data-name]").textContent = unit.dataset.name;
  bar.querySelector("[data-hint]").hidden = !table.dataset.aiming;
  const offered = unit.dataset.sheets.split(" ");
  for (const button of bar.querySelectorAll("[data-sheet]")) button.hidden = !offered.includes(button.dataset.sheet);
}

// On bad Wi-Fi a sheet may take seconds, and the tap must be seen to have landed.
async function openBy(button, name, units) {
  button.setAttribute("aria-busy", "true");
  await open(name, units);
  button.removeAttribute("aria-busy");
}

function tap(unit) {
  const { aiming } = table.dataset;
  if (aiming && aiming !== unit.dataset.side && unit.hasAttribute("data-present")) {
    openBy(unit, "attack", { attacker: picked, target: unit.dataset.unit });
  } else {
    pick(unit.dataset.unit === picked ? null : unit.dataset.unit);
  }
}

function change(input, value) {
  input.value = value;
  input.dispatchEvent(new Event("input", { bubbles: true }));
}

document.addEventListener("click", (event) => {
  const button = event.target.closest("button");
  if (!button) return;
  const { unit, sheet: name, subject, attacker, target, face, step } = button.dataset;
  if (unit) tap(button);
  else if (button.matches(".attacks [aria-pressed=true]")) stay();
  else if (subject) openBy(button, name, { unit: subject });
  else if (name) openBy(button, name, attacker ? { attacker, target } : button.closest("#picked, [data-for-picked]") ? { unit: picked } : {});
  else if ("unpick" in button.dataset) pick(null);
  else if (face) {
    const faces = button.form.querySelector("[data-faces]");
    const typed = faces.value.match(/[1-6]/g) ?? [];
    change(faces, (face === "back" ? typed.slice(0, -1) : [...typed, face]).join(" "));
  } else if (step) {
    const number = button.parentElement.querySelector("input");
    change(number, Math.max(Number(number.min), Math.min(Number(number.max), Number(number.value) + Number(step))));
  } else if (button.form && event.detail > 1) {
    // The second half of a double tap can land on the form that has replaced the first.
    event.preventDefault();
  }
});

document.addEventListener("input", ({ target }) => {
  if (!("faces" in target.dataset)) return;
  target.form.querySelector("[data-typed]").textContent = target.value.match(/[1-6]/g)?.length ?? 0;
});

document.addEventListener("submit", async (event) => {
  const { target: form, submitter } = event;
  if (!form.dataset.command) return;
  event.preventDefault();
  if (sheet.contains(form)) await settled();
  send(form, submitter);
});

for (const ending of ["command:done", "command:kept"]) document.addEventListener(ending, () => pick(null));

document.addEventListener("command:done", () => (acted = true));

document.addEventListener("keydown", ({ key }) => {
  if (key === "Escape" && !sheet.open) pick(null);
});

// The focus goes to a question that this player caused, and never leaves a control that they are using.
table.addEventListener("battle:moved", () => {
  // A unit that this player has just sent into reserve must not seem to vanish.
  const fold = foldOf(lastPicked);
  if (acted && fold?.dataset.fold === "reserve" && fold.id !== lastFold) fold.open = true;
  lastFold = fold?.id;
  pick(picked);
  const question = document.getElementById("question");
  const unfocused = document.activeElement === document.body || sheet.contains(document.activeElement);
  if (!sheet.open && (unfocused || (acted && question))) {
    const unit = fold?.open === false ? fold.firstElementChild : document.getElementById(`unit-${lastPicked}`);
    (question ?? unit)?.focus({ preventScroll: true });
  }
  acted = false;
  const news = question && question !== document.activeElement ? question.textContent : "";
  const status = document.getElementById("question-status");
  if (status.textContent !== news) status.textContent = news;
});

// Finish is at the foot of the page, and the result, its report and its confirming are at the head.
const isOver = () => "over" in document.getElementById("clock").dataset;
let wasOver = isOver();
table.addEventListener("battle:moved", () => {
  if (isOver() && !wasOver) scrollTo(0, 0);
  wasOver = isOver();
});

const asked = new URLSearchParams(location.search);
if (asked.has("correct")) {
  history.replaceState(null, "", location.pathname);
  open("adjust", { unit: asked.get("unit") ?? "", corrects: asked.get("correct") });
}

fetchOfflineSheets();
flush();
poll(() => {
  flush();
  fetchOfflineSheets();
  redrawIfUnanswered();
});
