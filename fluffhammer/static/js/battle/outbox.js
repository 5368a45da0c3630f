// The one way in which a command leaves the page. Each is stored before it is sent, and sent until it is
// answered. Its key makes a repeat harmless, and its seq says which state of the battle its player saw.

import { showClockAfter } from "./clock.js";
import { draftOf } from "./draft.js";
import { ask, parse, seq, show, table } from "./live.js";

const DOUBLE_TAP_MS = 600;
const STALE = 409;
const MAY_HAVE_ARRIVED = "It may have reached the server already. If so, it stays in the log, where you can undo it.";

const prefix = `outbox:${table.dataset.outbox}:`;
const entries = stored();
let sending = false;

function stored() {
  try {
    const keys = Object.keys(localStorage).filter((key) => key.startsWith(prefix));
    return keys.map((key) => ({ ...JSON.parse(localStorage[key]), kept: true })).sort((one, other) => one.made - other.made);
  } catch {
    return [];
  }
}

function store(entry) {
  const { key, fields, label, made, seen, tried, draft } = entry;
  try {
    if (entry.watched || !entries.includes(entry)) localStorage.removeItem(prefix + key);
    else localStorage[prefix + key] = JSON.stringify({ key, fields, label, made, seen, tried, draft });
  } catch {
    // With storage full or forbidden, an entry still lasts as long as the page.
  }
}

function drop(entry) {
  if (entries.includes(entry)) entries.splice(entries.indexOf(entry), 1);
  store(entry);
}

// crypto.randomUUID needs HTTPS, which a shop's Wi-Fi does not have.
function newKey() {
  return Array.from(crypto.getRandomValues(new Uint8Array(16)), (n) => n.toString(16).padStart(2, "0")).join("");
}

export function fieldsOf(form, submitter) {
  // Blanks mean nothing to the server, and a large army's would pass its limit on fields.
  const fields = new URLSearchParams([...new FormData(form)].filter(([, value]) => value !== ""));
  fields.delete("csrfmiddlewaretoken");
  if (submitter?.name) fields.append(submitter.name, submitter.value);
  for (const field of new URLSearchParams(submitter?.dataset.fields)) fields.append(...field);
  return fields;
}

// A form is sent once. It may be sent again only after a refusal, or once its entry has been kept for later.
export function send(form, submitter) {
  if (form.dataset.key) return;
  form.dataset.key = newKey();
  // An override is a form of its own, under the sheet that it speaks for.
  const { command, mends } = (form.closest("dialog")?.querySelector("form") ?? form).dataset;
  const entry = {
    key: form.dataset.key,
    fields: fieldsOf(form, submitter).toString(),
    label: command,
    draft: draftOf(form),
    made: Date.now(),
    // The checklist is fetched apart from the table, so it may show an earlier event or a later one.
    seen: Number(form.closest("[data-seen]")?.dataset.seen ?? seq()),
    form,
  };
  const retried = entries.find(({ key, refusal }) => key === mends || refusal?.contains(form));
  if (retried) {
    Object.assign(entry, { label: retried.label, made: retried.made, draft: entry.draft ?? retried.draft, queued: retried.kept || retried.queued });
    rebase(retried.seen, entry.seen);
  }
  entries.splice(retried ? entries.indexOf(retried) : entries.length, 0, entry);
  entries.filter((other) => other === retried || other.watched).forEach(drop);
  store(entry);
  form.setAttribute("aria-busy", "true");
  flush();
}

// Entries made in a row were each made in view of the one before.
function rebase(from, to, fits = () => true) {
  for (const entry of entries) {
    if (entry.seen === from && !entry.refusal && fits(entry)) store(Object.assign(entry, { seen: to }));
  }
}

const kindOf = (entry) => new URLSearchParams(entry.fields).get("kind");
const answers = (entry) => ["answer", "cancel"].includes(kindOf(entry));
const movesTheClock = (entry) => ["next_phase", "next_turn"].includes(kindOf(entry));
const asking = () => Boolean(document.getElementById("question"));

// Kept entries go in order, so they wait behind one that was refused, or that stopped to ask a question.
// One that was tried may have arrived already, and only the server can say.
function due() {
  let blocked = false;
  return entries.find((entry) => {
    if (entry.refusal) blocked ||= (entry.kept || entry.queued) && !answers(entry);
    else return !entry.kept || entry.tried || answers(entry) || !(blocked || asking());
  });
}

// An answer from the other phone is part of the action that the kept entries were waiting for.
let asked = asking() && seq();
table.addEventListener("battle:moved", () => {
  if (asked && seq() === asked + 1) rebase(asked, seq(), (entry) => !entry.tried && !answers(entry));
  asked = asking() && seq();
});

export async function flush() {
  if (sending) return;
  sending = true;
  try {
    let next;
    while ((next = due()) && (await deliver(next)));
  } finally {
    sending = false;
  }
  for (const entry of entries) {
    // Its form may serve again, for the next turn, but not for the rest of a double tap.
    if (entry.form) setTimeout((form) => delete form.dataset.key, DOUBLE_TAP_MS, entry.form);
    entry.kept ||= !entry.refusal;
    settle(entry, "command:kept");
  }
  draw();
}

async function deliver(entry) {
  store(Object.assign(entry, { tried: true }));
  const token = document.cookie.match(/(?:^|; )csrftoken=([^;]+)/)?.[1] ?? document.body.dataset.csrf;
  const answer = await ask(table.dataset.actUrl, {
    method: "POST",
    headers: { "X-CSRFToken": token, "X-Live": "1" },
    body: new URLSearchParams(`${entry.fields}&_key=${entry.key}&_seq=${entry.seen}`),
  });
  if (!answer) return false;
  if (answer.ok) {
    drop(entry);
    rebase(entry.seen, Number(answer.headers.get("X-Acted-Seq")));
    settle(entry, "command:done");
    show(parse(answer.html));
    return true;
  }
  if (answer.headers.has("X-Wait")) {
    // An ally is in mid-action, or another player in mid-checklist. This entry is kept, and goes when that ends.
    store(Object.assign(entry, { tried: false }));
    return false;
  }
  const refusal = parse(answer.html).querySelector(".refusal");
  const slot = !entry.queued && entry.form?.closest("dialog[open]")?.querySelector("[data-refusal]");
  if (entry.form) delete entry.form.dataset.key;
  if (refusal && slot) {
    // The form is still on the screen, and holds what was typed.
    drop(entry);
    slot.replaceChildren(refusal);
    refusal.scrollIntoView({ block: "nearest" });
  } else {
    entry.refusal = refusal ?? document.getElementById("unsent").content.firstElementChild.cloneNode(true);
    // Its player saw the refusal at once and has no form to lose, so their next entry takes its place.
    const slight = answers(entry) || (movesTheClock(entry) && answer.status !== STALE);
    entry.watched = Boolean(entry.form && refusal) && slight && !entry.queued;
    store(entry);
  }
  settle(entry, entry.queued ? "command:kept" : "command:refused");
  show(parse(answer.html));
  return true;
}

function settle(entry, how) {
  entry.form?.removeAttribute("aria-busy");
  entry.form?.dispatchEvent(new Event(how, { bubbles: true }));
  entry.form = null;
}

// The entries that will be played on the battle as it is shown, unless the rules refuse one.
function drawClock() {
  const refused = entries.findIndex((entry) => entry.refusal);
  const ahead = entries.slice(0, refused < 0 ? undefined : refused).filter((entry) => entry.kept && entry.seen === seq());
  showClockAfter(ahead.map((entry) => new URLSearchParams(entry.fields)));
}
table.addEventListener("battle:moved", drawClock);

function draw() {
  drawClock();
  const list = document.getElementById("outbox");
  const stamp = entries.map((entry) => `${entry.key}:${Boolean(entry.refusal)}`).join();
  if (list.dataset.stamp === stamp) return;
  list.dataset.stamp = stamp;
  list.replaceChildren(...entries.map(row));
  list.querySelector(".refusal")?.scrollIntoView({ block: "nearest" });
}

function row(entry) {
  const item = document.getElementById("outbox-row").content.firstElementChild.cloneNode(true);
  item.querySelector("[data-label]").textContent = entry.label;
  item.querySelector(entry.refusal ? "[data-pending]" : "[data-refused]").remove();
  const mend = item.querySelector("[data-mend]");
  if (entry.refusal) mend.before(entry.refusal);
  mend.hidden = !(entry.refusal && entry.draft);
  mend.addEventListener("click", () => table.dispatchEvent(new CustomEvent("entry:mend", { detail: entry })));
  item.querySelector("[data-discard]").addEventListener("click", () => {
    // An answer can be lost on its way back, so only a refusal proves that an entry which was sent is not logged.
    const fate = entry.tried && !entry.refusal ? MAY_HAVE_ARRIVED : "It will not be logged.";
    if (!entry.watched && !confirm(`Discard "${entry.label}"? ${fate}`)) return;
    drop(entry);
    draw();
  });
  return item;
}
