// When a part of a page polls and is redrawn, the reader keeps their place: folds, picks, scrolling and focus.

const KEPT = "details, summary, input:not([type=hidden]), select, a, button, h2, h3, .scroll, [tabindex]";
const isPoll = ({ requestConfig }) => requestConfig?.elt.matches("[hx-trigger^=every]");

// Keyed by what each is called, but for its numbers, which an update changes, and by its place among namesakes.
function landmarks() {
  const counts = new Map();
  const keyed = [...document.querySelectorAll(`main :is(${KEPT})`)].map((one) => {
    const words = one.matches("details, summary, button, h2, h3") ? (one.querySelector("summary") ?? one).textContent : "";
    const name = `${one.tagName} ${one.id || one.name || one.getAttribute("href") || words.replace(/[\d,.]+/g, "")}`;
    counts.set(name, (counts.get(name) ?? 0) + 1);
    return [`${name} ${counts.get(name)}`, one];
  });
  return new Map(keyed);
}

let before = [];
let anchor;

document.addEventListener("htmx:beforeSwap", ({ detail }) => {
  if (!isPoll(detail) || !detail.shouldSwap) return;
  before = [...landmarks()].map(([key, old]) => {
    const { top, height } = old.getBoundingClientRect();
    const seen = height > 0 && top >= 0 && top < innerHeight && old.checkVisibility?.() !== false;
    // Read now: a radio is unchecked as soon as its successor arrives.
    return { key, old, top, seen, checked: old.checked, across: old.scrollLeft, down: old.scrollTop, focused: old === document.activeElement };
  });
  anchor = scrollY > 0 ? { scrollY } : null;
});

document.addEventListener("htmx:afterSwap", ({ detail }) => {
  if (!isPoll(detail) || !before.length) return;
  const now = landmarks();
  const kept = before.filter(({ key }) => now.has(key)).map((was) => [was, now.get(was.key)]);
  before = [];
  for (const [{ old, checked }, one] of kept.filter(([{ old }, one]) => old !== one)) {
    if (one.matches("details")) one.open = old.open;
    else if (one.matches("[type=radio], [type=checkbox]")) one.checked = checked;
    else if (one.matches("input, select") && old.value !== old.defaultValue) one.value = old.value;
  }
  for (const [{ across, down, focused }, one] of kept) {
    if (across || down) one.scrollTo(across, down);
    if (focused) one.focus({ preventScroll: true });
  }
  if (!anchor) return;
  const [was, one] = kept.find(([{ seen }]) => seen) ?? [];
  scrollTo({ top: one ? scrollY + one.getBoundingClientRect().top - was.top : anchor.scrollY, behavior: "instant" });
});
