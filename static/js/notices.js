const notice = document.getElementById("notice");

/** A link that opens elsewhere, so that this page keeps what was typed. */
export function signInLink() {
  return Object.assign(document.createElement("a"), { href: "/", target: "_blank", textContent: "Sign in again" });
}

export function showNotice(...parts) {
  notice.hidePopover(); // shown afresh, it lies above an open dialog
  notice.showPopover();
  notice.querySelector("p").replaceChildren(...parts);
}

export function hideNotice() {
  notice.hidePopover();
}

document.addEventListener("notice", (event) => showNotice(event.detail.text));
