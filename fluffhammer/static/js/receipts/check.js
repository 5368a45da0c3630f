// Holds the server's logs against the receipts that are kept.
// Receipts are read before the request is sent, so an honest answer covers them, however late it comes.
// The lines are hashed here: a receipt gives way to a newer one only when the chain leads from it to that one.

import { advance, idOf, logOf, seqOf, warn, warnings } from "./kept.js";
import { sha256 } from "./sha256.js";

const RECEIPTS_AT_ONCE = 30;
const PATIENCE_MS = 30000;
const REFUSED = Symbol("refused");

// The server's JSON, REFUSED if it will not show that, or null if there is no telling.
async function ask(url) {
  const giveUp = new AbortController();
  const timer = setTimeout(() => giveUp.abort(), PATIENCE_MS);
  try {
    const response = await fetch(url, { redirect: "manual", cache: "no-store", signal: giveUp.signal });
    if (response.type === "opaqueredirect" || [403, 404, 409].includes(response.status)) return REFUSED;
    return response.ok ? await response.json() : null;
  } catch {
    return null;
  } finally {
    clearTimeout(timer);
  }
}

// Those that fit no log, by the server's word.
async function unmatched(receipts) {
  const found = [];
  for (let start = 0; start < receipts.length; start += RECEIPTS_AT_ONCE) {
    const batch = receipts.slice(start, start + RECEIPTS_AT_ONCE);
    const answer = await ask(`/receipts/?${batch.map((receipt) => `receipt=${receipt}`).join("&")}`);
    if (!Array.isArray(answer?.unmatched)) break;
    found.push(...batch.filter((receipt) => answer.unmatched.includes(receipt)));
  }
  return found;
}

function follows(line, seq, prev) {
  try {
    const event = JSON.parse(line);
    return event.seq === seq && (!prev || event.prev === prev);
  } catch {
    return false;
  }
}

// Follows the chain from the oldest receipt to the log's end. Gives a failed `ask` as it is.
async function walk({ id, kind, receipts }, whole) {
  const stretch = (from, more = "") => ask(`/${kind}s/${id}/chain/?from=${from}${more}`);
  let answer = await stretch(seqOf(receipts[0]), whole ? "&whole" : "");
  if (answer === REFUSED) return answer;
  if (!Array.isArray(answer?.lines) || ![answer.events, answer.first].every(Number.isInteger)) return null;
  const { events, first, broken_at: brokenAt } = answer;
  const matched = new Set();
  let [seq, hash, head] = [first - 1, "", ""];
  for (;;) {
    for (const line of answer.lines.slice(0, events - seq)) {
      if (!follows(line, ++seq, hash)) return { events, brokenAt: brokenAt ?? seq };
      hash = sha256(line);
      head = `${id}:${seq}:${hash}`;
      if (receipts.includes(head)) matched.add(head);
    }
    if (seq >= events) return { events, brokenAt, head, failed: receipts.filter((one) => !matched.has(one)) };
    answer = await stretch(seq + 1);
    if (answer?.first !== seq + 1 || !answer.lines?.length) return null;
  }
}

// With `whole`, the server also looks for an event from before the receipts that was edited in place.
export async function check(id, whole) {
  const log = logOf(id);
  const walked = log && (await walk(log, whole));
  if (!walked) return;
  if (walked === REFUSED) {
    // Being logged out or shut out is no fault, so long as the log is still there.
    const lost = await unmatched(log.receipts);
    if (lost.length) warn(log, "gone", 0, lost);
    return;
  }
  const { events, brokenAt, head, failed = [] } = walked;
  if (failed.length) {
    const fault = failed.every((receipt) => seqOf(receipt) > events) ? "shortened" : "rewritten";
    if (!warn(log, fault, events, failed)) return;
  } else if (brokenAt) {
    warn(log, "edited", brokenAt, log.receipts);
  }
  if (head && !brokenAt) advance(id, log.receipts, head);
}

// Looks over logs whose pages are not open. A battle that is gone has no page left to visit.
export async function survey(logs) {
  const reported = new Set(warnings().flatMap((warning) => warning.receipts));
  const doubtful = await unmatched(logs.flatMap((log) => log.receipts).filter((one) => !reported.has(one)));
  for (const id of new Set(doubtful.map(idOf))) await check(id, true);
}
