// The bottom sheet. Its content comes from the server, which also redraws each [data-live] part as fields change.
//   [data-live="NAME"]      is left alone once the player has changed a field called NAME or NAME.anything
//   [data-fill="a=1"]       an input or option that sets other fields when it is picked
//   [data-place="b1.3"]     a button that puts those models next in its form's `order`

import { recall, remember } from "./level.js";
import { ask, parse, reachable, replace, table } from "./live.js";
import { withoutServer } from "./offline.js";
import { fieldsOf } from "./outbox.js";

export const sheet = document.getElementById("sheet");
const body = document.getElementById("sheet-body");
const refusal = sheet.querySelector("[data-refusal]");
let redrawing, places;
let latest = 0;

// A form knows where it came from and what was changed in it, so that a draft of it does too.
const changesIn = (form) => new Set(form.dataset.changed?.split(" "));

export async function open(name, units = {}) {
  const mine = ++latest;
  const address = `${table.dataset.sheetUrl}?${new URLSearchParams({ _sheet: name, ...units })}`;
  const answer = reachable ? await ask(address) : null;
  if (mine !== latest) return;
  const content = answer ? parse(answer.html) : withoutServer(name, units);
  content.querySelector("form")?.setAttribute("data-address", address);
  raise(content.querySelector("main") ?? content);
  if (recall(body)) redraw();
}

function raise(content) {
  places = [];
  body.replaceChildren(content);
  refusal.replaceChildren();
  if (!sheet.open) sheet.showModal();
  sheet.scrollTop = 0;
  document.getElementById("sheet-title")?.focus();
}

table.addEventListener("entry:mend", ({ detail: entry }) => {
  const content = parse(entry.draft);
  const form = content.querySelector("form");
  form.dataset.mends = entry.key;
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
  if (!reachable || !sheet.open || !form?.querySelector("[data-live]") || form.dataset.key) return;
  const mine = ++latest;
  const [fields, changed] = [fieldsOf(form), changesIn(form)];
  for (const text of ["note", "override"]) fields.delete(text);
  for (const name of changed) fields.append("_changed", name);
  redrawing = ask(`${form.dataset.address}&${fields}`).then((answer) => {
    if (!answer?.ok || mine !== latest) return;
    for (const part of parse(answer.html).querySelectorAll("[data-live]")) {
      if (!changed.has(part.dataset.live)) replace(part);
    }
  });
}

// Default weapons follow the range, so a quick thumb must not send those of the range before.
export async function settled() {
  await redrawing;
}

sheet.addEventListener("input", ({ target }) => {
  if (!body.contains(target) || ["note", "override"].includes(target.name)) return;
  const { fill } = (target.selectedOptions?.[0] ?? target).dataset;
  for (const [name, value] of new URLSearchParams(fill ?? "")) target.form.elements[name].value = value;
  if (target.name === "_level") remember(target);
  target.form.dataset.changed = [...changesIn(target.form).add(target.name.split(".")[0])].join(" ");
  refusal.replaceChildren();
  redraw();
});

sheet.addEventListener("click", ({ target }) => {
  if (target === sheet || target.closest("[data-close]")) sheet.close();
  else if (target.closest("[data-place]")) place(target.closest("[data-place]"));
});
for (const ending of ["command:done", "command:kept"]) sheet.addEventListener(ending, () => sheet.close());
table.addEventListener("battle:moved", redraw);
