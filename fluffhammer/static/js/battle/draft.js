// A sheet as it was filled in, as text, so that an entry refused long afterwards can be put right.

import { filledIn } from "../filled-in.js";

export function draftOf(form) {
  const body = form.closest("dialog")?.querySelector("#sheet-body");
  if (!body) return undefined;
  const copy = filledIn(body);
  delete copy.querySelector("form").dataset.key;
  return copy.innerHTML;
}
