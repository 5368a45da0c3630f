// A sheet as it was filled in, as text, so that an entry refused long afterwards can be put right.

export function draftOf(form) {
  const body = form.closest("dialog")?.querySelector("#sheet-body");
  if (!body) return undefined;
  // Markup holds only a control's default, so what was entered is made the default.
  for (const control of body.querySelectorAll("input, textarea, option")) {
    if (control.matches("option")) control.defaultSelected = control.selected;
    else if (control.matches("[type=radio], [type=checkbox]")) control.defaultChecked = control.checked;
    else control.defaultValue = control.value;
  }
  const copy = body.cloneNode(true);
  delete copy.querySelector("form").dataset.key;
  return copy.innerHTML;
}
