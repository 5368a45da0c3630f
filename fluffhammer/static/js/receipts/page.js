// Keeps a receipt of each log that a page shows, checks it, and warns. docs/audit.md says what that proves.
//   [data-receipt][data-kind][data-title][data-campaign]  a log's head, as the page has it
//   the event "log:news"                                  a live page has had an answer, whose parts are its detail
// A page that shows no log, such as a list or "Nothing here", looks over all that are kept.

import { offerReceipts } from "./audit.js";
import { check, survey } from "./check.js";
import { idOf, logs, remember } from "./kept.js";
import { draw } from "./warnings.js";

const BETWEEN_CHECKS_MS = 3000;

const holder = document.getElementById("receipt-warnings");
const auditCard = document.getElementById("kept");
const addressed = location.pathname.split("/")[2];
const shown = new Set();
const due = new Set();

function rememberHeads(root) {
  for (const { dataset } of root.querySelectorAll("[data-receipt]")) {
    const { receipt, kind, title, campaign } = dataset;
    remember(receipt, { kind, title, campaign });
    shown.add(idOf(receipt));
    due.add(idOf(receipt));
  }
}

const belongsHere = (record) => !shown.size || shown.has(record.id) || record.campaign === addressed;

// A dismissed warning still shows on its audit page, or where its log used to be.
function wanted(warning) {
  if (!warning.dismissed) return belongsHere(warning);
  return auditCard ? belongsHere(warning) : !shown.size && warning.id === addressed;
}

async function checkDue(whole) {
  const ids = [...due];
  due.clear();
  for (const id of ids) await check(id, whole);
  draw(holder, wanted);
}

async function visit() {
  shown.forEach((id) => due.add(id));
  await checkDue(true);
  await survey(logs().filter((log) => belongsHere(log) && !shown.has(log.id)));
  draw(holder, wanted);
}

// Each head is kept at once. Checks are spaced out, so that a busy table does not double its requests.
let waiting = false;
document.addEventListener("log:news", ({ detail: parts }) => {
  rememberHeads(parts);
  if (waiting) return;
  waiting = true;
  setTimeout(() => {
    waiting = false;
    checkDue(false);
  }, BETWEEN_CHECKS_MS);
});
addEventListener("storage", ({ key }) => key?.startsWith("receipts:log:") || draw(holder, wanted));
addEventListener("pageshow", ({ persisted }) => persisted && visit());
document.addEventListener("visibilitychange", () => document.hidden || visit());

if (auditCard) offerReceipts(auditCard);
rememberHeads(document);
draw(holder, wanted);
visit();
