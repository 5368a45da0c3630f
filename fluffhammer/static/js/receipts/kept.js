// What this browser remembers. Where there is no storage, it remembers nothing and nothing fails.
//   a log:      {id, kind, title, campaign, since, visited, receipts}
//               Its receipts are the last head that was checked, and any that pages have shown since.
//   a warning:  {key, id, kind, title, campaign, found, fault, at, receipts, dismissed}
// Each has a key of its own, so that a tab which saves a log cannot overwrite another tab's warning.

const MAX_LOGS = 200;
const MAX_WARNINGS = 200;
const MAX_RECEIPTS_A_LOG = 10;
const LOG = "receipts:log:";
const WARNING = "receipts:warning:";
const RECEIPT = /^\w{1,64}:[1-9]\d{0,9}:[0-9a-f]{64}$/;

export const idOf = (receipt) => receipt.split(":")[0];
export const seqOf = (receipt) => Number(receipt.split(":")[1]);
const inOrder = (receipts) => [...new Set(receipts)].sort((one, other) => seqOf(one) - seqOf(other));

function read(key) {
  try {
    const record = JSON.parse(localStorage.getItem(key));
    const whole = ["battle", "campaign"].includes(record.kind) && record.receipts.length > 0;
    return whole && record.receipts.every((one) => RECEIPT.test(one) && idOf(one) === record.id) ? record : null;
  } catch {
    return null;
  }
}

function keys(prefix) {
  try {
    return Object.keys(localStorage).filter((key) => key.startsWith(prefix));
  } catch {
    return [];
  }
}

function write(key, record) {
  try {
    localStorage.setItem(key, JSON.stringify(record));
    return true;
  } catch {
    return false;
  }
}

export const logOf = (id) => read(LOG + id);
export const logs = () => keys(LOG).map(read).filter(Boolean).sort((one, other) => other.visited - one.visited);

// Those that there was no room to store. They last as long as the page, and the next check finds them again.
const unstored = new Map();

export function warnings() {
  const stored = keys(WARNING).map(read).filter((warning) => warning && !unstored.has(warning.key));
  return [...stored, ...unstored.values()].sort((one, other) => one.found - other.found);
}

// Adds a head that a page showed. One from before all that are held is an old view, and adds nothing.
export function remember(receipt, about) {
  const id = idOf(receipt);
  const known = logOf(id);
  const held = known?.receipts ?? [];
  const receipts = held.length && seqOf(receipt) < seqOf(held[0]) ? held : inOrder([...held, receipt]);
  if (receipts.length > MAX_RECEIPTS_A_LOG) receipts.splice(1, 1);
  const now = Date.now();
  if (!write(LOG + id, { since: now, ...known, ...about, id, visited: now, receipts }) || known) return;
  for (const old of logs().slice(MAX_LOGS)) localStorage.removeItem(LOG + old.id);
}

// Puts a head in place of the receipts that were checked on the way to it. Any added meanwhile stay.
export function advance(id, checked, head) {
  const log = logOf(id);
  if (log) write(LOG + id, { ...log, receipts: inOrder([...log.receipts.filter((one) => !checked.includes(one)), head]) });
}

// Records a fault once, and gives whether it is safely stored.
export function warn({ id, kind, title, campaign }, fault, at, receipts) {
  const key = WARNING + (fault === "edited" ? `${id}:${at}` : receipts.at(-1));
  const earlier = read(key);
  // A log that seemed gone, while the player was logged out, may turn out to be there and changed.
  if (earlier && (earlier.fault !== "gone" || fault === "gone")) return true;
  const warning = { key, id, kind, title, campaign, found: Date.now(), fault, at, receipts };
  const full = () => !earlier && keys(WARNING).length >= MAX_WARNINGS;
  const spare = full() && warnings().find((old) => old.dismissed);
  if (spare) localStorage.removeItem(spare.key);
  const stored = !full() && write(key, warning);
  if (stored) unstored.delete(key);
  else if (!unstored.has(key)) unstored.set(key, warning);
  return stored;
}

export function dismiss(id) {
  for (const warning of warnings().filter((one) => one.id === id)) {
    warning.dismissed = true;
    if (unstored.has(warning.key) || !write(warning.key, warning)) unstored.set(warning.key, warning);
  }
}
