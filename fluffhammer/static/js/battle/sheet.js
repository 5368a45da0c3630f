// The bottom sheet. Its content comes from the server, which also redraws each [data-live] part as fields change.
//   [data-live="NAME"]      is left alone once the player has changed a field called NAME or NAME.anything
//   [data-fill="a=1"]       an input, option or button that sets other fields when it is picked
//   [data-place="b1.3"]     a button that puts those models next in its form's `order`

import { causeIn, loginLink, NO_ANSWER, Preview } from "../previews/preview.js";
import { recall, remember } from "./level.js";
import { ask, loggedOut, parse, reachable, replace, table } from "./live.js";
import { withoutServer } from "./offline.js";
import { fieldsOf } from "./outbox.js";

export const sheet = document.getElementById("sheet");
const body = document.getElementById("sheet-body");
const refusal = sheet.querySelector("[data-refusal]");
let redrawing, places;
let latest = 0;
let unanswered = false;

// What the server worked out, as against the controls that it draws, which stay in use.
const CONTROLS = "input, select, textarea, button";
const worked = (part) => (part.querySelector(CONTROLS) ? [...part.querySelectorAll(":scope > :is(.notice, .needs)")] : [part]);
const preview = new Preview(
  () => [...body.querySelectorAll("[data-live]:not(button, button *)")].flatMap(worked),
  () => (preview.parts().length ? [...body.querySelectorAll(".dock")] : []),
);

// A form knows where it came from and what was changed in it, so that a draft of it does too.
const changesIn = (form) => new Set(form.dataset.changed?.split(" "));

export async function open(name, units = {}) {
  const mine = ++latest;
  const address = `${table.dataset.sheetUrl}?${new URLSearchParams({ _sheet: name, ...units })}`;
  // What was typed into the form that is about to go would be lost.
  body.querySelector("form")?.setAttribute("inert", "");
  const answer = reachable ? await ask(address) : null;
  if (mine !== latest) return;
  const content = answer ? parse(answer.html) : withoutServer(name, units);
  content.querySelector("form")?.setAttribute("data-address", address);
  raise(content.querySelector("main") ?? content);
  if (recall(body)) redraw();
}

// Keeps the form that is shown, with what was typed, and gives up on any that is on its way.
export function stay() {
  latest += 1;
  body.querySelector("form").inert = false;
}

function raise(content) {
  places = [];
  unanswered = false;
  preview.clear();
  body.replaceChildren(content);
  refusal.replaceChildren();
  if (!sheet.open) sheet.showModal();
  sheet.scrollTop = 0;
  document.getElementById("sheet-title")?.focus();
  sheet.dispatchEvent(new Event("sheet:raised"));
}

table.addEventListener("entry:mend", ({ detail: entry }) => {
  const content = parse(entry.draft);
  const form = content.querySelector("form");
  form.dataset.mends = entry.key;
  form.inert = false;
  // Another kind of attack would be a new entry, and would leave this one where it is.
  content.querySelector(".attacks")?.remove();
  for (const notice of form.querySelectorAll(":scope > .notice")) notice.remove();
  form.prepend((entry.refusal.querySelector(".notice") ?? entry.refusal).cloneNode(true));
  raise(content);
  redraw();
});

function place(button) {
  places = places.includes(button) ? places.filter((other) => other !== button) : [...places, button];
  for (const other of button.form.querySelectorAll("[data-place]")) {
    other.setAttribute("aria-pressed", places.includes(other));
    other.querySelector("b").textContent = places.includes(other) ? `${places.indexOf(other) + 1}.` : "";
  }
  const models = new Set(places.flatMap(({ dataset }) => dataset.place.split(" ")));
  button.form.elements.order.value = [...models].join(" ");
  redraw();
}

function redraw() {
  const form = body.querySelector("form");
  if (!sheet.open || !form?.querySelector("[data-live]")) return;
  preview.outdate();
  unanswered = !reachable || Boolean(form.dataset.key);
  if (!reachable) return failed();
  if (unanswered) return;
  const mine = preview.version;
  const [fields, changed] = [fieldsOf(form), changesIn(form)];
  for (const text of ["note", "override"]) fields.delete(text);
  for (const name of changed) fields.append("_changed", name);
  redrawing = ask(`${form.dataset.address}&${fields}`).then((answer) => {
    if (mine !== preview.version || !form.isConnected) return;
    if (!answer) return failed();
    if (!answer.ok) return preview.fail(causeIn(answer.html) ?? "The server refused these choices.");
    preview.clear();
    for (const part of parse(answer.html).querySelectorAll("[data-live]")) {
      if (!changed.has(part.dataset.live)) replace(part);
    }
  });
}

function failed() {
  unanswered = true;
  const login = document.querySelector("[data-trouble=logged-out] a").href;
  preview.fail(...(loggedOut ? loginLink(login) : [`${NO_ANSWER} Trying again…`]));
}

export function redrawIfUnanswered() {
  if (unanswered) redraw();
}

// Default weapons follow the range, so a quick thumb must not send those of the range before.
export async function settled() {
  await redrawing;
}

function fill(form, { dataset }) {
  for (const [name, value] of new URLSearchParams(dataset.fill ?? "")) form.elements[name].value = value;
}

sheet.addEventListener("input", ({ target }) => {
  if (!body.contains(target) || ["note", "override"].includes(target.name)) return;
  fill(target.form, target.selectedOptions?.[0] ?? target);
  if (target.name === "_level") remember(target);
  target.form.dataset.changed = [...changesIn(target.form).add(target.name.split(".")[0])].join(" ");
  refusal.replaceChildren();
  redraw();
});

sheet.addEventListener("click", ({ target }) => {
  if (target === sheet || target.closest("[data-close]")) sheet.close();
  else if (target.closest("[data-place]")) place(target.closest("[data-place]"));
  else if (target.closest("button[data-fill]")) fill(target.closest("form"), target.closest("button"));
});
sheet.addEventListener("command:done", () => body.querySelector("[data-checklist]") ?? sheet.close());
sheet.addEventListener("command:kept", () => sheet.close());
table.addEventListener("battle:moved", redraw);
