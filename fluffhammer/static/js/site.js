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
