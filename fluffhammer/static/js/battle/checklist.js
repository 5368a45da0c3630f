// The checklist before turn 1 stays open from step to step, and follows what the other phone settles.
// It gives way to a question about real dice or to a unit's own sheet, and comes back afterwards.

import { ask, parse, reachable, replace, seq, table } from "./live.js";
import { open, sheet } from "./sheet.js";

const NAME = "pregame";
const shown = () => sheet.open && sheet.querySelector("[data-checklist]");
let acted = false;
let away = false;
let latest = 0;

async function refresh() {
  const mine = ++latest;
  const answer = await ask(`${table.dataset.sheetUrl}?_sheet=${NAME}`);
  if (mine !== latest || !shown()) return;
  if (!answer) return setTimeout(() => mine === latest && shown() && refresh(), 1000);
  if (!answer.ok) return sheet.close();
  const fresh = parse(answer.html).querySelector("[data-checklist]");
  // A row whose tap is on its way stays, so that its form is there for the answer.
  const sending = shown().querySelector("li:has(form[aria-busy])")?.id;
  [...fresh.children].filter(({ id }) => id !== sending).forEach(replace);
  shown().dataset.seen = fresh.dataset.seen;
}

sheet.addEventListener("command:done", ({ target }) => {
  if (!shown()) return;
  acted = true;
  sheet.querySelector("[data-refusal]").replaceChildren();
  // A form is sent once, so its row is drawn afresh even if the result is the same.
  const row = target.closest("[data-stamp]");
  row?.removeAttribute("data-stamp");
  row?.querySelector("h3").focus({ preventScroll: true });
});

sheet.addEventListener("click", ({ target }) => {
  if (target.closest("[data-checklist] [data-sheet]")) away = true;
  else if (target === sheet || target.closest("[data-close]")) away = false;
});
sheet.addEventListener("cancel", () => (away = false));
// With the server there, an entry is kept only until the other player has entered their dice.
sheet.addEventListener("command:kept", ({ target }) => (away = reachable && (away || Boolean(target.closest("[data-checklist]")))));
// The battle can move on while the checklist is on its way.
sheet.addEventListener("sheet:raised", () => shown() && Number(shown().dataset.seen) < seq() && refresh());
sheet.addEventListener("command:refused", () => shown() && refresh());

// Enter would press the form's first button, and roll for a trait in place of taking the one typed.
sheet.addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || !event.target.matches("[data-checklist] input")) return;
  event.preventDefault();
  event.target.form.querySelector("[data-default]").click();
});

// Such as this side's die in a roll-off that the other phone began.
const isOurs = (question) => [...shown().dataset.checklist].some((side) => question.closest(`.side-${side}`));

function follow() {
  const asking = document.getElementById("question");
  if (asking && shown() && (acted || isOurs(asking))) {
    away = true;
    sheet.close();
  } else if (shown()) {
    refresh();
  } else if (away && !asking && !sheet.open) {
    away = false;
    open(NAME);
  }
  acted = false;
}

table.addEventListener("battle:moved", follow);
// On a slow network a poll brings the news before the command's own answer, which then moves nothing.
document.addEventListener("command:done", () => setTimeout(() => (acted || away) && follow()));
