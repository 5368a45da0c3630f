// Small comforts for every page. Each page works without them.
//   form[data-confirm="Question?"]  asks before it is sent
//   button[data-copy="ID"]          copies that input's text
//   button[data-print]              prints the page
"use strict";

// Read at each request: logging in again in another tab changes the token.
document.addEventListener("htmx:configRequest", (event) => {
  const cookie = document.cookie.match(/(?:^|; )csrftoken=([^;]+)/);
  event.detail.headers["X-CSRFToken"] = cookie ? cookie[1] : document.body.dataset.csrf;
  // The form's own token would be read first, and may be from before that login.
  if (event.detail.elt.matches("[data-preview]")) event.detail.formData.delete("csrfmiddlewaretoken");
  // Without a limit, a request that is never answered would stop a page from asking again.
  event.detail.timeout ||= 20_000;
});

// htmx shows nothing of an error or a lost connection, so a change that was not saved would seem to have been.
const changes = (request) => request?.verb === "post" && !request.elt.matches("[data-preview]");
const polls = (request) => request?.elt.matches("[hx-trigger^=every]");
function unsaved({ type, detail: { xhr, requestConfig } }) {
  if (!changes(requestConfig) && !polls(requestConfig)) return;
  const cause = new DOMParser().parseFromString(xhr.responseText, "text/html").querySelector("[data-cause]");
  const shown = document.getElementById("unsaved");
  const notice = shown ?? Object.assign(document.createElement("p"), { id: "unsaved", className: "notice error" });
  const late = type === "htmx:timeout";
  const what = polls(requestConfig) ? "This page may be out of date, and keeps trying." : `That ${late ? "may not have gone" : "did not go"} through.`;
  const silence = late ? "The server did not answer." : "There is no connection.";
  notice.textContent = `${what} ${xhr.status ? (cause?.textContent ?? "") : silence}`;
  if (shown) return;
  document.getElementById("messages").append(notice);
  notice.scrollIntoView({ block: "nearest" });
}
for (const failure of ["htmx:responseError", "htmx:sendError", "htmx:timeout"]) document.addEventListener(failure, unsaved);
document.addEventListener("htmx:afterRequest", ({ detail: { requestConfig, successful } }) => {
  if (successful && (changes(requestConfig) || polls(requestConfig))) document.getElementById("unsaved")?.remove();
});

document.addEventListener(
  "submit",
  (event) => {
    const question = event.target.dataset.confirm;
    if (question && !window.confirm(question)) {
      event.preventDefault();
      event.stopPropagation();
    }
  },
  true,
);

document.addEventListener("click", (event) => {
  if (event.target.closest("[data-print]")) window.print();
  const button = event.target.closest("[data-copy]");
  if (!button) return;
  document.getElementById(button.dataset.copy).select();
  // navigator.clipboard needs HTTPS, which a shop's Wi-Fi does not have.
  if (document.execCommand("copy")) button.textContent = "Copied";
});
