// Picks this device's time zone in select[data-guess-zone], if the server knows it.
"use strict";

for (const menu of document.querySelectorAll("select[data-guess-zone]")) {
  const zone = Intl.DateTimeFormat().resolvedOptions().timeZone;
  if ([...menu.options].some((option) => option.value === zone)) menu.value = zone;
}
