// The map's comforts. Without them, each territory is a link to its place in the list.
import { arrowKeys, zoom } from "./board.js";
import { placing } from "./placing.js";
import { replay } from "./replay.js";

// Shows a territory's entry of the list beside the map, as it is tapped or focused.
function panel(map, board) {
  const shown = map.querySelector(".map-panel");
  let chosen = null;
  function show(id) {
    chosen = id;
    const entry = document.getElementById(`land-${id}`).cloneNode(true);
    entry.querySelector("details").open = entry.querySelectorAll("details li").length <= 4;
    shown.replaceChildren(...entry.children);
    shown.hidden = false;
    const near = board.querySelector(`[data-land="${id}"]`)?.dataset.near.split(" ") ?? [];
    for (const land of board.querySelectorAll(".land")) {
      land.classList.toggle("chosen", land.dataset.land === id);
      land.classList.toggle("near", near.includes(land.dataset.land));
    }
  }
  for (const land of board.querySelectorAll(".land")) land.addEventListener("focus", () => show(land.dataset.land));
  map.addEventListener("click", (event) => {
    const link = event.target.closest("[data-land]");
    if (!link || link.closest(".map-list")) return;
    event.preventDefault();
    show(link.dataset.land);
    // Enter, or a link that has just been replaced, leads on into the panel.
    if (!event.detail || !board.contains(link)) shown.focus({ preventScroll: true });
    shown.scrollIntoView({ block: "nearest", behavior: "smooth" });
  });
  shown.tabIndex = -1;
  return () => chosen && show(chosen);
}

const board = document.querySelector(".map-board");
const map = document.getElementById("map");
if (board) {
  zoom(board);
  arrowKeys(board);
  if (map) replay(map, board, panel(map, board));
  else placing(board);
}
