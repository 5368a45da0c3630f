// Draws the warnings into partials/receipts.html, one notice for each log.

import { dismiss, seqOf, warnings } from "./kept.js";

const SHOWN_UNFOLDED = 2;
const HEADLINES = {
  shortened: "was rolled back",
  rewritten: "was rewritten",
  edited: "was edited",
  gone: "is missing",
};

export const dated = (time) => new Date(time).toLocaleString("en-GB", { dateStyle: "medium", timeStyle: "short" });

function told({ fault, at, receipts, found }) {
  const saw = `This browser saw it up to event ${seqOf(receipts.at(-1))}. On ${dated(found)}`;
  if (fault === "shortened") return `${saw} it ended at event ${at}.`;
  if (fault === "rewritten") return `${saw} the server had a different history in its place.`;
  if (fault === "edited") return `${saw} event ${at} no longer fitted the events around it.`;
  return `${saw} the server no longer had that history.`;
}

function notice(faults, redraw) {
  const { id, kind, title, fault } = faults.at(-1);
  const drawn = document.getElementById("receipt-warning").content.firstElementChild.cloneNode(true);
  const part = (name) => drawn.querySelector(`[data-part="${name}"]`);
  part("headline").textContent = `The log of ${title} ${HEADLINES[fault]}.`;
  part("story").textContent = faults.map(told).join(" ");
  part("evidence").id = part("copy").dataset.copy = `evidence-${id}`;
  part("evidence").value = faults.flatMap((one) => one.receipts).join("\n");
  const audit = `/${kind}s/${id}/audit/`;
  part("audit").href = audit;
  part("audit").hidden = fault === "gone" || audit === location.pathname;
  part("dismiss").hidden = faults.every((one) => one.dismissed);
  part("dismiss").addEventListener("click", () => {
    if (!confirm("Hide this warning? Its receipts are kept, and the log's audit page still shows it.")) return;
    dismiss(id);
    redraw();
  });
  return drawn;
}

let drawnFrom = "[]";

// Shows the warnings that are `wanted`. A page that has not changed is left alone.
export function draw(holder, wanted) {
  const shown = warnings().filter(wanted);
  if (JSON.stringify(shown) === drawnFrom) return;
  drawnFrom = JSON.stringify(shown);
  const ids = [...new Set(shown.map((warning) => warning.id).reverse())];
  const notices = ids.map((id) => notice(shown.filter((one) => one.id === id), () => draw(holder, wanted)));
  const rest = notices.splice(SHOWN_UNFOLDED);
  if (rest.length) {
    const fold = document.getElementById("receipt-warnings-more").content.firstElementChild.cloneNode(true);
    fold.querySelector("summary").textContent = `${rest.length} more ${rest.length > 1 ? "logs have" : "log has"} changed`;
    fold.querySelector("div").append(...rest);
    notices.push(fold);
  }
  const news = ids.length > 0 && holder.hidden;
  holder.hidden = !ids.length;
  holder.replaceChildren(...notices);
  if (news) holder.scrollIntoView({ block: "nearest" });
}
