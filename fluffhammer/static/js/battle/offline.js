// Sheets for when the server is away, fetched while it is still there. They show no odds, and roll nothing.
//   [data-only="vehicle"], [data-only="troops"]   is for that kind of target
//   input[data-within="NAME"]                     cannot be more than that field
//   [data-weapons]                                is sent only once it is changed
//   fieldset[data-fired-by="NAME"]                is shown and sent while that field is above 0

import { ask, parse, table, watching } from "./live.js";

let templates;

export async function fetchOfflineSheets() {
  if (templates || watching) return;
  const answer = await ask(`${table.dataset.sheetUrl}?_sheet=offline`);
  if (answer?.ok) templates = parse(answer.html);
}

const copy = (id) => templates?.getElementById(id)?.content.cloneNode(true);

export function withoutServer(name, { unit, attacker = unit, target = unit }) {
  const [from, to] = [attacker, target].map((id) => document.getElementById(`unit-${id}`));
  const assault = document.querySelector(".phases [aria-current]")?.textContent === "Assault";
  const likeliest = from?.dataset.sheets.split(" ").includes("fight") ? "fight" : assault ? "charge" : "shoot";
  // Only the server knows whom a unit on its own is fighting.
  const content = (!unit || name === "cover") && copy(`offline-${name === "attack" ? likeliest : name}`);
  if (!content) return document.getElementById("offline-sheet").content.cloneNode(true);
  const form = content.querySelector("form");
  content.querySelector("[data-counts]")?.append(copy(`counts-${attacker}`) ?? "");
  for (const part of content.querySelectorAll("[data-only]")) {
    if (part.dataset.only !== (part.closest("[data-own]") ? from : to).dataset.kind) part.remove();
  }
  for (const input of form.querySelectorAll("[data-role]")) input.value = { attacker, target }[input.dataset.role];
  for (const tab of content.querySelectorAll("[data-sheet]")) Object.assign(tab.dataset, { attacker, target });
  for (const part of form.querySelectorAll("[data-loser]")) {
    const loser = part.dataset.loser === "target" ? to : from;
    part.querySelector("legend").textContent = `${loser.dataset.name} lost`;
    part.querySelector("[type=number]").max = loser.dataset.left;
  }
  const names = [...new Set([from, to])].map(({ dataset }) => dataset.name).join(" at ");
  content.getElementById("sheet-title").textContent = names;
  form.dataset.command += `: ${names}`;
  return content;
}

// The usual weapons are left to the server, which knows who has fallen since these sheets were fetched.
document.addEventListener(
  "formdata",
  ({ target, formData }) => {
    for (const { name } of target.querySelectorAll("[data-weapons]:not([data-chosen]) input")) formData.delete(name);
  },
  true,
);

document.addEventListener("input", ({ target, target: { form } }) => {
  if (target.closest("[data-weapons]")) {
    target.closest("[data-weapons]").dataset.chosen = "";
    for (const part of form.querySelectorAll("[data-fired-by]")) {
      part.hidden = part.disabled = !Number(form.elements[part.dataset.firedBy].value);
    }
  }
  for (const input of form?.querySelectorAll("[data-within]") ?? []) {
    const limit = form.elements[input.dataset.within];
    const over = limit.value !== "" && Number(input.value) > Number(limit.value);
    const [these, those] = [input, limit].map(({ labels }) => labels[0].firstChild.textContent.toLowerCase());
    input.setCustomValidity(over ? `There cannot be more ${these} than ${those}.` : "");
  }
});
