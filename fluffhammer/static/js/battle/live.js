// Keeps the page in step with the battle. The server answers with whole elements, each replacing its namesake.
// This is not left to htmx: an answer may arrive after a newer one, and a lapsed login must not leave the page.

const POLL_MS = 1000;
const PATIENCE_MS = 8000;
const OUTAGE_MS = 3 * POLL_MS;

export const table = document.getElementById("table");
export const watching = "shutOut" in table.dataset;
export let reachable = true;
export let loggedOut = false;
const seqOf = (page) => Number(page.getElementById("clock")?.dataset.seq);
export const seq = () => seqOf(document);

export function parse(html) {
  const template = document.createElement("template");
  template.innerHTML = html;
  return template.content;
}

// Open folds and the focus survive. So does a whole element whose data-stamp is unchanged, with what was typed.
export function replace(fresh) {
  const old = fresh.id && document.getElementById(fresh.id);
  if (!old || (fresh.dataset.stamp && fresh.dataset.stamp === old.dataset.stamp)) return;
  const focused = old.contains(document.activeElement) && document.activeElement.id;
  for (const fold of fresh.querySelectorAll("details[id]")) {
    fold.open = document.getElementById(fold.id)?.open ?? fold.open;
  }
  // Screen readers follow a live region only while it is the same element.
  if (old.hasAttribute("aria-live")) {
    old.dataset.stamp = fresh.dataset.stamp ?? "";
    old.replaceChildren(...fresh.childNodes);
  } else {
    old.replaceWith(fresh);
  }
  if (focused) document.getElementById(focused)?.focus({ preventScroll: true });
}

export function show(parts) {
  document.dispatchEvent(new CustomEvent("log:news", { detail: parts }));
  if (!(seqOf(parts) > seq())) return;
  [...parts.children].forEach(replace);
  table.dispatchEvent(new Event("battle:moved"));
}

// The server's answer, or null while it cannot be reached or wants a login.
export async function ask(url, { polling, ...options } = {}) {
  const giveUp = new AbortController();
  const timer = setTimeout(() => giveUp.abort(), PATIENCE_MS);
  try {
    const response = await fetch(url, { ...options, redirect: "manual", cache: "no-store", signal: giveUp.signal });
    const refused = response.type === "opaqueredirect";
    // A spectator has nothing to lose by leaving. A player may have a form open.
    if (polling && watching && (refused || response.status === 404)) location.replace(table.dataset.shutOut);
    if (refused) return connection("logged-out");
    const html = await response.text();
    const cause = response.status === 503 && parse(html).querySelector("[data-cause]");
    if (cause) return outage(cause.textContent);
    if (response.status >= 500) return connection("offline");
    connection("");
    return { ok: response.ok, status: response.status, headers: response.headers, html };
  } catch {
    return connection("offline");
  } finally {
    clearTimeout(timer);
  }
}

function connection(trouble) {
  reachable = !trouble;
  loggedOut = trouble === "logged-out";
  for (const notice of document.querySelectorAll("[data-trouble]")) notice.hidden = notice.dataset.trouble !== trouble;
  return null;
}

// On a full disk, polls succeed between the failures. So the notice goes by time, or it would flicker.
let outageTimer;
function outage(cause) {
  const notice = document.getElementById("outage");
  if (notice.firstChild.textContent !== cause) notice.firstChild.textContent = cause;
  notice.hidden = false;
  clearTimeout(outageTimer);
  outageTimer = setTimeout(() => (notice.hidden = true), OUTAGE_MS);
  connection("");
  reachable = false;
  return null;
}

const busy = () => document.querySelector("dialog[open], input:focus, select:focus, textarea:focus");
let outdated = false;

// The setting is what changes without an event: the campaign's game, and who holds each side.
function follow({ html, headers }, seen) {
  const parts = parse(html);
  const fixture = parts.getElementById("fixture");
  // A restored backup takes events back. Like a side changing hands or an upgrade, that needs a fresh page.
  outdated ||= seqOf(parts) < seen || headers.get("X-Seating") !== table.dataset.seating;
  if (fixture) replace(fixture);
  show(parts);
  table.dataset.setting = headers.get("X-Setting");
}

export async function poll(whenReached) {
  if (!document.hidden) {
    const { liveUrl, setting } = table.dataset;
    const seen = seq();
    const answer = await ask(`${liveUrl}?seq=${seen}&setting=${setting}`, { polling: true });
    if (answer?.status === 200) follow(answer, seen);
    if (answer && outdated && !busy()) location.reload();
    else if (answer) whenReached();
  }
  setTimeout(poll, POLL_MS, whenReached);
}
