// Makes a Preview of each htmx element that has these attributes, and asks again until it is answered.
//   data-preview="SELECTOR"  what shows its answer
//   data-also="SELECTOR"     what repeats part of it, and has no room for a notice
//   data-inputs="SELECTOR"   what holds its inputs, if the element itself does not
//   hx-trigger="..., again"  lets this script repeat its request

import { causeIn, loginLink, NO_ANSWER, Preview } from "./preview.js";

const FIRST_RETRY_MS = 1000;
const LAST_RETRY_MS = 8000;
const SHOWN = /^(2\d\d|400|409|422)$/;
const MAY_PASS = /^(403|408|429|5\d\d)$/;

const previews = new WeakMap();
const versions = new WeakMap();
const sources = () => [...document.querySelectorAll("[data-preview]")];
const inputsOf = (source) => (source.dataset.inputs ? document.querySelector(source.dataset.inputs) : source);

function previewOf(source) {
  const hosts = () => [...document.querySelectorAll(source.dataset.preview)];
  const parts = () => [...hosts(), ...document.querySelectorAll(source.dataset.also ?? ":not(*)")];
  if (!previews.has(source)) previews.set(source, new Preview(parts, hosts));
  return previews.get(source);
}

function askAgain(source) {
  clearTimeout(previewOf(source).retry);
  if (source.isConnected && !document.hidden) htmx.trigger(source, "again");
}

function failAndRetry(source, ...why) {
  const preview = previewOf(source);
  preview.fail(...why);
  preview.pause = Math.min(LAST_RETRY_MS, 2 * preview.pause || FIRST_RETRY_MS);
  preview.retry = setTimeout(askAgain, preview.pause, source);
}

function on(name, handle) {
  document.addEventListener(name, (event) => {
    const source = event.detail.requestConfig?.elt;
    if (source?.matches("[data-preview]")) handle(source, event.detail.xhr, event);
  });
}

document.addEventListener("input", ({ target }) => {
  for (const source of sources()) if (inputsOf(source).contains(target)) previewOf(source).outdate();
});

on("htmx:beforeRequest", (source, xhr) => {
  clearTimeout(previewOf(source).retry);
  previewOf(source).outdate();
  versions.set(xhr, previewOf(source).version);
});

on("htmx:beforeOnLoad", (source, xhr, event) => {
  const preview = previewOf(source);
  const login = xhr.getResponseHeader("HX-Redirect");
  // If the inputs have changed since, their own request is about to follow.
  if (versions.get(xhr) !== preview.version) return event.preventDefault();
  if (!login && SHOWN.test(xhr.status)) {
    preview.pause = 0;
    return preview.clear();
  }
  event.preventDefault();
  const cause = causeIn(xhr.responseText) ?? "The server had a fault.";
  if (login) failAndRetry(source, ...loginLink(login));
  else if (MAY_PASS.test(xhr.status)) failAndRetry(source, `${cause} Trying again…`);
  else preview.fail(cause);
});

for (const failure of ["htmx:sendError", "htmx:timeout"]) {
  on(failure, (source) => failAndRetry(source, `${NO_ANSWER} Trying again…`));
}

const retryNow = () => sources().filter((source) => previewOf(source).state === "failed").forEach(askAgain);
addEventListener("online", retryNow);
document.addEventListener("visibilitychange", retryNow);

function isChanged(control) {
  if (control.matches("[type=radio], [type=checkbox]")) return control.checked !== control.defaultChecked;
  if (!control.options) return control.value !== control.defaultValue;
  return control.selectedIndex !== Math.max(0, [...control.options].findIndex((option) => option.defaultSelected));
}

// After Back or a reload, a browser puts back what was typed, beside the answer that the server drew without it.
addEventListener("pageshow", () =>
  setTimeout(() => {
    for (const source of sources()) {
      const scope = inputsOf(source);
      if ([scope, ...scope.querySelectorAll("*")].some((one) => one.matches("input, select, textarea") && isChanged(one))) askAgain(source);
    }
  }),
);
