// An answer that follows a form, and is never shown as the answer to other inputs than those on the screen.
//   [data-stale="waiting"]  is dimmed: its inputs have just changed
//   [data-stale="slow"]     is hidden: the new answer is taking a while
//   [data-stale="failed"]   is hidden, and a notice says why

const SLOW_MS = 1500;

export const NO_ANSWER = "The server did not answer.";
export const causeIn = (html) =>
  new DOMParser().parseFromString(html, "text/html").querySelector("[data-cause]")?.textContent.trim();

// Another tab, so that this one keeps what was typed.
export function loginLink(href) {
  const link = Object.assign(document.createElement("a"), { href, target: "_blank", textContent: "Log in again" });
  return ["Your login ran out. ", link, ", then come back to this tab."];
}

export class Preview {
  // Counts changes of input. An answer is shown only if this is what it was when the question was sent.
  version = 0;
  state = "";
  #marked = [];
  #notices = [];
  #slow;

  // `parts` returns the elements that show the answer, and `hosts` those that get the notice of a failure.
  constructor(parts, hosts) {
    Object.assign(this, { parts, hosts });
  }

  outdate() {
    this.version += 1;
    if (this.state) return;
    this.#mark("waiting");
    this.#slow = setTimeout(() => this.#mark("slow"), SLOW_MS);
  }

  // `why` is text and elements.
  fail(...why) {
    const notice = Object.assign(document.createElement("p"), { className: "notice warning small stale-notice" });
    notice.setAttribute("role", "status");
    notice.append(Object.assign(document.createElement("strong"), { textContent: "Not worked out. " }), ...why);
    if (this.#notices[0]?.isEqualNode(notice)) return;
    this.#mark("failed");
    this.#notices = this.hosts().map((host) => host.insertBefore(notice.cloneNode(true), host.firstChild));
  }

  clear() {
    this.#mark("");
  }

  #mark(state) {
    clearTimeout(this.#slow);
    for (const notice of this.#notices.splice(0)) notice.remove();
    for (const part of this.#marked) delete part.dataset.stale;
    this.state = state;
    this.#marked = state ? this.parts() : [];
    for (const part of this.#marked) part.dataset.stale = state;
  }
}
