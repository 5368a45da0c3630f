// Returns a copy of part of a page, whose markup holds what was typed and nothing of a preview's state.
export function filledIn(part) {
  // Markup holds only a control's default, so what was entered is made the default.
  for (const control of part.querySelectorAll("input, textarea, option")) {
    if (control.matches("option")) control.defaultSelected = control.selected;
    else if (control.matches("[type=radio], [type=checkbox]")) control.defaultChecked = control.checked;
    else control.defaultValue = control.value;
  }
  const copy = part.cloneNode(true);
  for (const notice of copy.querySelectorAll(".stale-notice")) notice.remove();
  for (const stale of copy.querySelectorAll("[data-stale]")) delete stale.dataset.stale;
  return copy;
}
