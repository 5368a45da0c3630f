// The replay's slider and buttons. Each step fetches that event's own page, and takes the parts that differ.

const PAUSE_MS = 1600;
const DRAG_MS = 80;
const PARTS = [".clock-face", "#replayed", "#armies", "#replay-link"];

const { log, stops: listed } = document.getElementById("replay").dataset;
const stops = listed.split(" ");
const [slider, play, back, forward, status] = ["slider", "play", "back", "forward", "step"].map((name) =>
  document.getElementById(`replay-${name}`),
);
const drafts = new Map();
let shown = slider.valueAsNumber;
let playing = false;
let timer;
let request;

const address = (step) => `${log}${stops[Math.min(Math.max(step, 1), stops.length) - 1]}/`;
const noteBox = () => document.querySelector("#replayed textarea");

function label() {
  const step = slider.valueAsNumber;
  back.href = address(step - 1);
  forward.href = address(step + 1);
  back.setAttribute("aria-disabled", step === 1);
  forward.setAttribute("aria-disabled", step === stops.length);
  slider.setAttribute("aria-valuetext", `Step ${step} of ${stops.length}`);
}

function announce() {
  const told = document.createElement("span");
  told.className = "visually-hidden";
  told.textContent = `. ${document.querySelector("#replayed .deed").textContent}`;
  status.replaceChildren(`Step ${shown} of ${stops.length}`, told);
}

function swap(page, step) {
  // Folded working stays folded, so that the armies keep their place on a phone.
  const before = document.querySelector("#replayed details");
  const open = !playing && Boolean(before?.open);
  drafts.set(shown, noteBox()?.value);
  for (const { id } of document.querySelectorAll("#armies details[open]")) page.getElementById(id)?.setAttribute("open", "");
  for (const part of PARTS) document.querySelector(part).replaceWith(page.querySelector(part));
  document.querySelector("#replayed details")?.toggleAttribute("open", open);
  if (noteBox()) noteBox().value = drafts.get(step) ?? "";
  shown = step;
}

async function show() {
  const step = slider.valueAsNumber;
  request?.abort();
  const { signal } = (request = new AbortController());
  try {
    const response = await fetch(address(step), { signal });
    const page = new DOMParser().parseFromString(await response.text(), "text/html");
    // Logged out, or no longer allowed: the page itself says which.
    if (!page.getElementById("replayed")) return location.assign(address(step));
    swap(page, step);
  } catch {
    if (signal.aborted) return;
    setPlaying(false);
    slider.value = shown;
    label();
    status.textContent = "No connection. Try again.";
    return;
  }
  history.replaceState(null, "", address(step));
  announce();
  if (step === stops.length) setPlaying(false);
  if (playing) timer = setTimeout(() => go(step + 1), PAUSE_MS);
}

function go(step, wait = 0) {
  slider.value = step;
  label();
  clearTimeout(timer);
  timer = setTimeout(show, wait);
}

function setPlaying(on) {
  if (playing) clearTimeout(timer);
  playing = on;
  play.textContent = on ? "Pause" : "Play";
}

slider.addEventListener("input", () => {
  setPlaying(false);
  go(slider.valueAsNumber, DRAG_MS);
});
for (const [link, by] of [[back, -1], [forward, 1]]) {
  link.addEventListener("click", (event) => {
    if (event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    setPlaying(false);
    go(slider.valueAsNumber + by);
  });
}
play.addEventListener("click", () => {
  setPlaying(!playing);
  if (playing) go((slider.valueAsNumber % stops.length) + 1);
  else if (slider.valueAsNumber !== shown) go(shown);
});
// Whoever starts to read the dice or write a note must not have the entry taken away.
document.addEventListener("focusin", (event) => event.target.closest("#replayed") && setPlaying(false));

slider.hidden = play.hidden = false;
label();
