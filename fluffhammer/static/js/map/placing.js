// In the editor, a tap on the map fills in a territory's position, and a ring shows where that is.

export function placing(board) {
  const [across, down] = document.querySelectorAll("[data-place] input");
  const ghost = board.querySelector(".ghost");
  const { width, height } = board.dataset;
  const hexes = board.matches(".hexes");

  function ring() {
    const cell = board.querySelector(`[data-at="${Number(across.value)} ${Number(down.value)}"]`);
    const pin = [(across.value * width) / 100, (down.value * height) / 100];
    const centre = hexes ? cell && ["x", "y"].map((name) => cell.getAttribute(name)) : across.value && down.value && pin;
    ghost.setAttribute("visibility", centre ? "visible" : "hidden");
    if (centre) ["cx", "cy"].forEach((name, n) => ghost.setAttribute(name, centre[n]));
  }

  board.addEventListener("click", (event) => {
    if (event.target.closest(".land")) return;
    const { x, y } = new DOMPoint(event.clientX, event.clientY).matrixTransform(board.getScreenCTM().inverse());
    const percent = (part, whole) => Math.max(0, Math.min(100, Math.round((100 * part) / whole)));
    const at = hexes ? event.target.dataset.at?.split(" ") : [percent(x, width), percent(y, height)];
    if (!at) return;
    [across.value, down.value] = at;
    ring();
    const name = across.form.elements.name;
    if (!name.value) name.focus();
  });
  for (const input of [across, down]) input.addEventListener("input", ring);
}
