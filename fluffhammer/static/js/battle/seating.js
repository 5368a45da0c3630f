// Follows who may do what: a side handed over or taken back, and a spectators' link revoked.

const POLL_MS = 1500;
const PATIENCE_MS = 8000;
const { url, stamp, shutOut } = document.getElementById("seating").dataset;

const busy = () => document.querySelector("dialog[open], input:focus, select:focus, textarea:focus");

async function look() {
  const signal = AbortSignal.timeout(PATIENCE_MS);
  const answer = await fetch(url, { redirect: "manual", cache: "no-store", signal });
  if (shutOut && (answer.type === "opaqueredirect" || answer.status === 404)) location.replace(shutOut);
  else if (answer.ok && (await answer.text()) !== stamp && !busy()) location.reload();
}

async function poll() {
  // The table says when the connection is down; this only tries again.
  if (!document.hidden && navigator.onLine) await look().catch(() => {});
  setTimeout(poll, POLL_MS);
}

setTimeout(poll, POLL_MS);
