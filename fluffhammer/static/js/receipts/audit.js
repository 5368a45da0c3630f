// Gives an audit page the receipts that this browser held before the page was opened.
//   #kept[data-log="ID"]  shows those of that log and its battles
//   input[name=kept]      sends them with a campaign's audit
//   #verdict              is a battle's audit, fetched again with them

import { logs, warnings } from "./kept.js";
import { dated } from "./warnings.js";

const MAX_IN_AN_ADDRESS = 30;
const RETRY_MS = 3000;

async function auditAgain(receipts) {
  const address = new URL(location);
  address.searchParams.set("kept", receipts.slice(0, MAX_IN_AN_ADDRESS).join(" "));
  try {
    const answer = await fetch(address, { cache: "no-store" });
    // A busy server, or one that has given the audit to a worker, has no verdict yet.
    if (answer.status === 429 || answer.headers.has("Refresh")) {
      history.replaceState(history.state, "", location.href.replace(/([?&])fresh=[^&]*&?/, "$1"));
      setTimeout(auditAgain, RETRY_MS, receipts);
      return;
    }
    const page = new DOMParser().parseFromString(await answer.text(), "text/html");
    const verdict = page.getElementById("verdict");
    if (verdict) document.getElementById("verdict").replaceWith(verdict);
  } catch {
    // The verdict that is on the page says that it had no receipt.
  }
}

export function offerReceipts(card) {
  const id = card.dataset.log;
  const own = (record) => record.id === id || record.campaign === id;
  const held = logs().filter(own).sort((one, other) => (other.id === id) - (one.id === id));
  // Evidence comes first, where a limit cannot cut it off.
  const receipts = [...new Set([...warnings().filter(own), ...held].flatMap((record) => record.receipts))];
  if (!receipts.length) return;
  card.hidden = false;
  card.querySelector("textarea").value = receipts.join("\n");
  if (held.length) card.querySelector("[data-since]").textContent = `Kept since ${dated(Math.min(...held.map((log) => log.since)))}.`;
  for (const input of document.querySelectorAll("input[name=kept]")) input.value = receipts.join(" ");
  if (document.getElementById("verdict")) auditAgain(receipts);
}
