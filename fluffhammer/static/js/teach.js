// The form that teaches a rule shows only the choices that bear on it. Without this it shows them all.
"use strict";

const lesson = document.getElementById("lesson");

function showEffect(row) {
  const what = row.querySelector("select");
  const takes = (what.selectedOptions[0].dataset.takes ?? "").split(" ");
  const hows = [...row.querySelectorAll("[data-part=how] input")];
  const offered = hows.filter((how) => takes.includes(how.value));
  for (const how of hows) how.closest("label").hidden = !offered.includes(how);
  if (offered.length && !offered.some((how) => how.checked)) offered[0].checked = true;
  const how = offered.find((one) => one.checked)?.value;
  const shown = {
    how: offered.length,
    amount: how && !["fails", "ones"].includes(how),
    rule: takes.includes("name"),
    rest: what.value,
  };
  for (const part of row.querySelectorAll("[data-part]")) part.hidden = !shown[part.dataset.part];
}

function show() {
  const typed = new FormData(lesson);
  const holds = (test) => {
    const [name, values] = test.split(":").map((words) => words.trim());
    return values.split(" ").includes(typed.get(name));
  };
  for (const part of lesson.querySelectorAll("[data-if]")) {
    part.hidden = !part.dataset.if.split(";").some(holds);
    if (part.dataset.openedBy === typed.get("kind")) part.open = true;
  }
  lesson.querySelectorAll("[data-effect]").forEach(showEffect);
}

if (lesson) {
  lesson.addEventListener("input", show);
  show();
}
