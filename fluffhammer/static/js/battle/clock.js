// Moves the turn and phase shown past the entries that are waiting to be sent. It counts as rules/core/clock.py does.

const PHASES = 3;
const PHASE_OF = { shoot: 1, run: 1, flat_out: 1, charge: 2, fight: 2 };

const sideAt = (tick) => (Math.floor(tick / PHASES) + Number(document.getElementById("clock").dataset.first)) % 2;

function after(tick, fields) {
  const [kind, start] = [fields.get("kind"), tick - (tick % PHASES)];
  if (kind === "next_phase") return tick + 1;
  if (kind === "next_turn") return start + PHASES;
  const actor = document.getElementById(`unit-${fields.get("attacker") ?? fields.get("unit")}`);
  const inTurn = kind === "fight" || Number(actor?.dataset.side) === sideAt(tick);
  return inTurn ? Math.max(tick, start + (PHASE_OF[kind] ?? 0)) : tick;
}

export function showClockAfter(commands) {
  const clock = document.getElementById("clock");
  const face = clock.querySelector(".clock-face:has(.phases)");
  const logged = Number(clock.dataset.tick);
  const tick = commands.reduce(after, logged);
  if (!face || tick === Number(face.dataset.shown ?? logged)) return;
  face.dataset.shown = tick;
  const [side, turn] = [sideAt(tick), Math.floor(tick / (2 * PHASES)) + 1];
  face.classList.replace(`side-${1 - side}`, `side-${side}`);
  face.toggleAttribute("data-unsent", tick !== logged);
  face.querySelector(".seal").textContent = turn;
  face.querySelector(".seal").setAttribute("aria-label", `Turn ${turn}`);
  face.querySelector("h2").firstChild.textContent = `Turn ${turn} · `;
  face.querySelector(".side-text").textContent = clock.getAttribute(`data-side-${side}`);
  for (const [place, phase] of [...face.querySelectorAll(".phases li")].entries()) {
    if (place === tick % PHASES) phase.setAttribute("aria-current", "step");
    else phase.removeAttribute("aria-current");
  }
}
