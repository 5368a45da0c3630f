// Comforts for the lab's forms, which all work without them.
//   #terrain button          fills in the two cover boxes, and is pressed while they hold its values
//   [data-enter="NAME"]      Enter in a box inside it presses the button of that name
//   [data-suggests="a=24"]   a checkbox that sets a box while ticked, unless the user has set that box

const chips = () => [...document.querySelectorAll("#terrain button")];
const coverOf = (chip) => ["visual", "protective"].map((kind) => [chip.form.elements[`${kind}_cover`], chip.dataset[kind]]);
const holds = (chip) => coverOf(chip).every(([box, value]) => Number(box.value) === Number(value));
let picked;

function showTerrain() {
  const matching = chips().filter(holds);
  const pressed = matching.find((chip) => chip.textContent === picked) ?? matching[0];
  picked = pressed?.textContent;
  for (const chip of chips()) chip.setAttribute("aria-pressed", chip === pressed);
}

document.addEventListener("click", ({ target }) => {
  const chip = target.closest("#terrain button");
  if (!chip) return;
  picked = chip.textContent;
  for (const [box, value] of coverOf(chip)) box.value = value;
  chip.form.elements.visual_cover.dispatchEvent(new Event("input", { bubbles: true }));
});

// Another ruleset may give the same terrain other values.
document.addEventListener("htmx:afterSettle", () => {
  const isNew = !document.querySelector("#terrain [aria-pressed=true]");
  const again = chips().find((chip) => chip.textContent === picked);
  if (isNew && again && !holds(again)) again.click();
  else showTerrain();
});
addEventListener("pageshow", () => setTimeout(showTerrain));

document.addEventListener("keydown", (event) => {
  const name = event.target.closest("[data-enter]")?.dataset.enter;
  if (event.key !== "Enter" || !name || !event.target.matches("input")) return;
  event.preventDefault();
  event.target.form.elements[name].click();
});

const typedIn = new WeakSet();
document.addEventListener("input", ({ target }) => {
  typedIn.add(target);
  showTerrain();
  for (const [name, suggested] of new URLSearchParams(target.dataset.suggests ?? "")) {
    const box = target.form.elements[name];
    const [from, to] = target.checked ? [box.dataset.usual, suggested] : [suggested, box.dataset.usual];
    if (!typedIn.has(box) && box.value === from) box.value = to;
  }
});
