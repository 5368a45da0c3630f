// Getting about on the drawing: by zooming, and by arrow keys.

// The least pixels to a unit at which a name can be read.
const LEGIBLE = 0.6;
const ZOOMED = 0.85;
const DIRECTIONS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

export function zoom(board) {
  const scroll = board.parentElement;
  const button = scroll.nextElementSibling;
  const unit = Number(board.dataset.scale) * (board.matches(".pins") ? 1.6 : 1);
  const zoomed = () => button.getAttribute("aria-pressed") === "true";
  new ResizeObserver(() => {
    const legible = board.getScreenCTM().a * unit >= LEGIBLE;
    board.classList.toggle("named", legible);
    button.hidden = legible && !zoomed();
  }).observe(board);
  button.addEventListener("click", () => {
    button.setAttribute("aria-pressed", String(!zoomed()));
    button.textContent = zoomed() ? "Whole map" : "Zoom";
    scroll.classList.toggle("zoomed", zoomed());
    board.style.width = zoomed() ? `${(board.viewBox.baseVal.width * ZOOMED) / unit}px` : "";
    const [aim, frame] = [board.querySelector(".chosen") ?? board, scroll].map((one) => one.getBoundingClientRect());
    scroll.scrollBy(aim.x + aim.width / 2 - frame.x - frame.width / 2, aim.y + aim.height / 2 - frame.y - frame.height / 2);
  });
}

// The map is one stop for Tab, however many territories it has.
export function arrowKeys(board) {
  const lands = [...board.querySelectorAll(".land")];
  const rest = (on) => lands.forEach((land) => land.setAttribute("tabindex", land === on ? "0" : "-1"));
  rest(board.querySelector(".chosen") ?? lands[0]);
  for (const from of lands) {
    from.addEventListener("focus", () => rest(from));
    from.addEventListener("keydown", (event) => {
      if (!(event.key in DIRECTIONS) || event.altKey) return;
      event.preventDefault();
      const [across, down] = DIRECTIONS[event.key];
      const cost = (land) => {
        const [x, y] = [land.dataset.x - from.dataset.x, land.dataset.y - from.dataset.y];
        const ahead = x * across + y * down;
        return ahead > 0 ? ahead + 2 * Math.abs(x * down + y * across) : Infinity;
      };
      lands.reduce((best, land) => (cost(land) < cost(best) ? land : best), from).focus();
    });
  }
}
