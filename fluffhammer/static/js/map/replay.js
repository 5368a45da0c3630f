// The slider, which colours the map as it stood after a round. The page holds all that it needs.

const STEP_MS = 900;

export function replay(map, board, changed) {
  const form = map.querySelector(".map-replay");
  if (!form) return;
  const { holders, lands } = JSON.parse(document.getElementById("map-replay").textContent);
  const [slider, play] = [form.elements.as_of, form.querySelector("[data-play]")];
  let timer = null;

  function paint(land, holder, past) {
    land.classList.toggle("held", Boolean(holder));
    land.firstElementChild.setAttribute("color", holder?.colour ?? "inherit");
    land.querySelector(".mark").textContent = holder?.mark ?? "";
    land.querySelector(".mark").setAttribute("fill", holder?.ink ?? "none");
    const staked = land.matches(".staked") && !past ? ", at stake" : "";
    land.setAttribute("aria-label", `${land.dataset.name}, ${holder ? `held by ${holder.name}` : "unclaimed"}${staked}`);
  }

  function show() {
    const round = slider.valueAsNumber;
    const past = round < Number(slider.max);
    const when = past ? (round ? `After round ${round}` : "At the start") : "Now";
    const counts = new Map();
    for (const [id, changes] of Object.entries(lands)) {
      const holder = holders[changes.findLast(([since]) => since <= round)?.[1]];
      const land = board.querySelector(`[data-land="${id}"]`);
      if (land) paint(land, holder, past);
      const then = document.getElementById(`land-${id}`).querySelector("[data-then]");
      Object.assign(then, { hidden: !past, textContent: `${when}: ${holder?.name ?? "unclaimed"}. Now:` });
      counts.set(holder?.party ?? "", (counts.get(holder?.party ?? "") ?? 0) + 1);
    }
    for (const line of map.querySelectorAll("[data-party]")) {
      line.querySelector("b").textContent = counts.get(line.dataset.party) ?? 0;
      line.hidden = !counts.has(line.dataset.party);
    }
    map.classList.toggle("past", past);
    form.querySelector("output").textContent = when;
    slider.setAttribute("aria-valuetext", when);
    changed();
  }

  function stop() {
    clearInterval(timer);
    timer = null;
    play.textContent = "Replay";
  }

  slider.addEventListener("input", () => {
    stop();
    show();
  });
  play.addEventListener("click", () => {
    if (timer) return stop();
    if (slider.value === slider.max) slider.value = 0;
    play.textContent = "Pause";
    show();
    timer = setInterval(() => {
      slider.stepUp();
      show();
      if (slider.value === slider.max) stop();
    }, STEP_MS);
  });
  play.hidden = false;
  form.querySelector("[data-show]").hidden = true;
  show();
}
