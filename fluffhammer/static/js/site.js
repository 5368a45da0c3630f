// Small comforts for every page. Each page works without them.
//   form[data-confirm="Question?"]  asks before it is sent
//   button[data-copy="ID"]          copies that input's text
//   button[data-print]              prints the page
"use strict";

// Read at each request: logging in again in another tab changes the token.
document.addEventListener("htmx:configRequest", (event) => {
  const cookie = document.cookie.match(/(?:^|; )csrftoken=([^;]+)/);
  event.detail.headers["X-CSRFToken"] = cookie ? cookie[1] : document.body.dataset.csrf;
});

// htmx shows nothing of an error or a lost connection, so a change that was not saved would seem to have been.
function unsaved({ detail: { xhr, requestConfig } }) {
  if (requestConfig?.verb !== "post") return;
  const cause = new DOMParser().parseFromString(xhr.responseText, "text/html").querySelector("[data-cause]");
  const shown = document.getElementById("unsaved");
  const notice = shown ?? Object.assign(document.createElement("p"), { id: "unsaved", className: "notice error" });
  notice.textContent = `That did not go through. ${xhr.status ? (cause?.textContent ?? "") : "There is no connection."}`;
  if (shown) return;
  document.getElementById("messages").append(notice);
  notice.scrollIntoView({ block: "nearest" });
}
for (const failure of ["htmx:responseError", "htmx:sendError"]) document.addEventListener(failure, unsaved);
document.addEventListener("htmx:afterRequest", ({ detail: { requestConfig, successful } }) => {
  if (successful && requestConfig?.verb === "post") document.getElementById("unsaved")?.remove();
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
