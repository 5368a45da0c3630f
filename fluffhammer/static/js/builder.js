// The unit builder. It keeps the unsaved unit in the browser, and loses no keystroke to a redraw.

import { filledIn } from "./filled-in.js";
import { loginLink } from "./previews/preview.js";

const PREFIX = "unit:";
const TYPING_MS = 500;

const byId = (id) => document.getElementById(id);
const form = () => byId("unit-form");
const cookie = (name) => document.cookie.match(`(?:^|; )${name}=([^;]+)`)?.[1];
const { owner, keptFor, posted } = byId("editor").dataset;
const key = `${PREFIX}${owner}:${location.pathname}`;
// Logging in again changes this cookie, and a form that was drawn before then would be refused.
let drawnUnder = cookie("csrftoken");

// The answer to a save sets a cookie that names the draft, since no script of this page is left to see it.
const isSaved = (made) => String(made) === cookie("saved_unit");

function keep(made = Date.now()) {
  form().elements.draft.value = made;
  try {
    localStorage[key] = JSON.stringify({ made, drawnUnder, html: filledIn(form()).innerHTML });
  } catch {
    // With storage full or forbidden, all that can be done is to ask before the page is left.
    onbeforeunload = (event) => event.preventDefault();
  }
}

function kept() {
  try {
    for (const name of Object.keys(localStorage).filter((name) => name.startsWith(PREFIX))) {
      const { made } = JSON.parse(localStorage[name]);
      if (Date.now() - made > keptFor * 1000 || isSaved(made)) localStorage.removeItem(name);
    }
    return JSON.parse(localStorage.getItem(key));
  } catch {
    return null;
  }
}

function restore(draft) {
  form().innerHTML = draft.html;
  drawnUnder = draft.drawnUnder;
  for (const button of form().querySelectorAll("[aria-busy]")) button.removeAttribute("aria-busy");
  htmx.process(form());
  listModels("");
  byId("restored").hidden = false;
  htmx.trigger("#card", "again");
}

// The menu of who gets a weapon follows the models as they are named.
function listModels(chosen = byId("bearer").value) {
  const models = [...form().querySelectorAll(":scope > details")];
  const options = models.map(({ dataset: { path } }, place) => {
    return new Option(`${place + 1}. ${form().elements[`${path}name`].value.trim() || "New model"}`, path, false, path === chosen);
  });
  byId("bearer").replaceChildren(byId("bearer").options[0], ...options);
  byId("bearer").closest(".field").hidden = models.length < 2;
}

// A number that came from an old-style value no longer holds once that changes. Blank, it is worked out again.
function blankConverted({ name, value }) {
  const [, path, old] = name.match(/^(.+\.)(save|invulnerable|ap)$/) ?? [];
  if (!old) return;
  const stat = path + { save: "av", invulnerable: "iv", ap: "pen" }[old];
  const [box, was] = [form().elements[stat], form().elements[`${stat}_was`]?.value.split("|")];
  if (!box || box.value !== was?.[0]) return;
  if (value || (old === "invulnerable" && was[1] === "=")) Object.assign(box, { value: "", placeholder: "auto" });
}

let edits = 0;
let editedAt = 0;
document.addEventListener("input", ({ target }) => {
  if (target.form !== form()) return;
  edits += 1;
  editedAt = Date.now();
  blankConverted(target);
  listModels(target.closest("#unit-form > details")?.dataset.path);
  keep();
});

document.addEventListener("submit", ({ target }) => {
  if (target !== form()) return;
  if (cookie("csrftoken") !== drawnUnder) target.elements.csrfmiddlewaretoken.value = drawnUnder = cookie("csrftoken");
  keep(Number(target.elements.draft.value) || undefined);
  onbeforeunload = null;
});

document.addEventListener("click", ({ target }) => {
  if (target.id !== "discard" || !confirm("Discard your unsaved changes to this unit?")) return;
  localStorage.removeItem(key);
  location.replace(location.pathname);
});

// Redraws: adding, moving or deleting a part, or changing the unit's type.

const redraws = new WeakMap();
let screen;

document.addEventListener("htmx:configRequest", ({ detail: { target, formData } }) => {
  if (target.id !== "editor") return;
  formData.delete("csrfmiddlewaretoken");
  formData.set("bearer", byId("bearer").value);
});

document.addEventListener("htmx:beforeRequest", ({ detail: { target, xhr, requestConfig } }) => {
  if (target.id !== "editor") return;
  redraws.set(xhr, { edits, search: byId("q").value, action: requestConfig.formData.get("do") });
  requestConfig.elt.setAttribute("aria-busy", "true");
  xhr.addEventListener("loadend", () => requestConfig.elt.removeAttribute("aria-busy"));
});

function repeat(action) {
  if (Date.now() - editedAt < TYPING_MS) setTimeout(repeat, TYPING_MS, action);
  else htmx.ajax("POST", location.pathname, { source: form(), values: { do: action } }).catch(() => {});
}

document.addEventListener("htmx:beforeOnLoad", (event) => {
  const { xhr } = event.detail;
  const sent = redraws.get(xhr);
  if (!sent) return;
  const login = xhr.getResponseHeader("HX-Redirect");
  if (login) {
    event.preventDefault();
    byId("logged-out").replaceChildren(...loginLink(login));
    byId("logged-out").hidden = false;
    byId("logged-out").scrollIntoView({ block: "center" });
  } else if (sent.edits !== edits) {
    // The answer lacks what was typed meanwhile. A redraw stores nothing, so it can be asked for again.
    event.preventDefault();
    repeat(sent.action);
  } else {
    const { name, id, selectionStart, selectionEnd } = document.activeElement;
    const open = [...form().querySelectorAll("details[open]")].map(({ dataset }) => dataset.path);
    const taken = xhr.status === 200 && sent.action.startsWith("take:") && sent.search === byId("q").value;
    screen = { name, id, selectionStart, selectionEnd, open, search: taken ? "" : byId("q").value };
  }
});

// A part's path changes as others come and go, so each fold says which path it had before.
function focusAgain({ name, id, selectionStart, selectionEnd }) {
  const [, path, stat] = name?.match(/^(.+\.)(\w+)$/) ?? [];
  const fold = path && form().querySelector(`details[data-was="${path}"]`);
  const box = path ? fold && form().elements[fold.dataset.path + stat] : byId(id);
  if (!box) return document.activeElement.blur();
  box.focus({ preventScroll: true });
  if (typeof selectionStart === "number") box.setSelectionRange(selectionStart, selectionEnd);
}

document.addEventListener("htmx:afterSettle", ({ target }) => {
  if (target.id !== "editor" || !screen) return;
  for (const fold of form().querySelectorAll("details")) fold.open ||= screen.open.includes(fold.dataset.was);
  byId("q").value = screen.search;
  if (screen.search) htmx.trigger("#q", "again");
  focusAgain(screen);
  target.querySelector("[data-outcome]")?.scrollIntoView({ block: "nearest" });
  screen = null;
  drawnUnder = cookie("csrftoken");
  keep();
});

addEventListener("pageshow", ({ persisted }) => {
  if (persisted && isSaved(form().elements.draft.value)) location.replace(location.pathname);
});

// A page that answers a refused save holds the latest of what was typed.
const draft = kept();
if (posted) keep();
else if (draft) document.addEventListener("DOMContentLoaded", () => setTimeout(restore, 0, draft));
