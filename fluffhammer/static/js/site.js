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

// htmx shows nothing of a 503, so a change that was not saved would seem to have been.
document.addEventListener("htmx:afterRequest", ({ detail: { xhr, requestConfig, successful } }) => {
  if (requestConfig?.verb !== "post") return;
  if (successful || xhr.status === 503) document.getElementById("unsaved")?.remove();
  if (xhr.status !== 503) return;
  const cause = new DOMParser().parseFromString(xhr.responseText, "text/html").querySelector("[data-cause]");
  const notice = Object.assign(document.createElement("p"), { id: "unsaved", className: "notice error" });
  notice.textContent = `That did not go through. ${cause?.textContent ?? ""}`;
  document.getElementById("messages").append(notice);
  notice.scrollIntoView({ block: "nearest" });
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
