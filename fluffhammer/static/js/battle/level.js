// How much of an attack is entered: the server's dice, counts, faces or casualties. Each battle remembers it.
//   input[name="_level"]         picks it
//   fieldset[data-level="a b"]   is shown and sent only at those levels

import { table } from "./live.js";

const key = `level:${table.dataset.outbox}`;
let level = null;
try {
  level = localStorage.getItem(key);
} catch {
  // With storage forbidden, the choice lasts as long as the page.
}

function arrange(choice) {
  choice.checked = true;
  choice.form.elements.dice.value = choice.dataset.dice;
  for (const part of choice.form.querySelectorAll("[data-level]")) {
    part.hidden = part.disabled = !part.dataset.level.split(" ").includes(choice.value);
  }
}

// Whether that changed the form from what the server drew.
export function recall(sheet) {
  const choices = [...sheet.querySelectorAll("[name=_level]")];
  const drawn = choices.find((choice) => choice.checked);
  const choice = choices.find(({ value }) => value === level) ?? drawn;
  if (choice) arrange(choice);
  return choice !== drawn;
}

export function remember(choice) {
  arrange(choice);
  level = choice.value;
  try {
    localStorage.setItem(key, level);
  } catch {
    // As above.
  }
}

let offered;
function offerFaces() {
  const fold = document.getElementById("by-faces");
  if (fold && fold !== offered && level === "faces") fold.open = true;
  offered = fold;
}
table.addEventListener("battle:moved", offerFaces);
offerFaces();
