// The rules reference: searches as one types, by the server's own test, and opens the section that a link names.

const MAX_NAMED = 4;
const form = document.getElementById("contents");
const box = form.elements.q;
const all = (selector) => [...document.querySelectorAll(`.reference ${selector}`)];
const sections = all("details");
const wordsIn = (text) => text.toLowerCase().replace(/['’]/g, "").match(/[\p{L}\p{N}_+]+/gu) ?? [];

function headingsAbove(entry) {
  const part = entry.closest("[data-group]").parentElement;
  const found = [entry.closest("details").querySelector("h2[data-heading]"), part.querySelector("h3"), entry.closest("table")?.tHead];
  return found.filter(Boolean);
}

const entries = all("[data-entry]").map((entry) => {
  const text = [...headingsAbove(entry), entry].map((one) => one.textContent).join(" ");
  return [entry, ` ${wordsIn(text).join(" ")}`];
});

// What was open before a search, to go back to after it.
let opened = wordsIn(box.defaultValue).length ? [] : null;

function search() {
  const wanted = wordsIn(box.value);
  if (wanted.length) opened ??= sections.filter((one) => one.open);
  for (const [entry, words] of entries) entry.hidden = !wanted.every((word) => words.includes(` ${word}`));
  for (const group of all("[data-group]")) group.hidden = !group.querySelector("[data-entry]:not([hidden])");
  if (opened) for (const one of sections) one.open = wanted.length > 0 || opened.includes(one);
  if (!wanted.length) opened = null;
  const count = entries.filter(([entry]) => !entry.hidden).length;
  document.getElementById("matches").textContent = wanted.length ? `${count || "No"} match${count === 1 ? "" : "es"}.` : "";
  offerNamed(wanted);
}

// A rule's own entry comes after every section that mentions it, so it also gets a link at the top.
function offerNamed(wanted) {
  const named = all("[id^=rule-] > strong:first-child")
    .filter((name) => wanted.length && wordsIn(name.textContent).join(" ").startsWith(wanted.join(" ")))
    .slice(0, MAX_NAMED)
    .map((name) => Object.assign(document.createElement("a"), { className: "chip", href: `#${name.parentElement.id}`, textContent: name.textContent.replace(/\.$/, "") }));
  Object.assign(document.getElementById("named"), { hidden: !named.length }).replaceChildren(...named);
}

function reveal(hash) {
  const target = document.getElementById(hash.slice(1));
  const section = target?.closest("details");
  if (!section) return;
  if (box.value) {
    box.value = "";
    search();
  }
  section.open = true;
  target.scrollIntoView();
}

box.addEventListener("input", search);
box.addEventListener("change", () => history.replaceState(null, "", box.value ? `?${new URLSearchParams({ q: box.value })}` : location.pathname));
form.addEventListener("submit", (event) => {
  event.preventDefault();
  box.blur(); // Puts a phone's keyboard away.
});
document.addEventListener("click", ({ target }) => {
  const link = target.closest(".reference a");
  if (link?.pathname === location.pathname) reveal(link.hash);
});
addEventListener("hashchange", () => reveal(location.hash));
addEventListener("beforeprint", () => sections.forEach((one) => (one.open = true)));
addEventListener("pageshow", () => box.value !== box.defaultValue && search());
if (!box.value) reveal(location.hash);
