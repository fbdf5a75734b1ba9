import { h } from "../dom.js";
import { actionButton } from "./forms.js";
import { notify } from "./messages.js";

/** An address of this page, with a button that copies it. */
export function linkField(label, link, ifCopied) {
  async function copy() {
    document.getElementById("link").select();
    // Without HTTPS there is no clipboard, and the link is left selected.
    const isCopied = await navigator.clipboard?.writeText(link).then(
      () => true,
      () => false,
    );
    notify(isCopied ? ifCopied : "The link is selected, ready to copy.");
  }
  return h(
    "div.row",
    h("label", label, h("input", { id: "link", readonly: true, value: link })),
    actionButton("gold", copy, "Copy"),
  );
}

export const linkTo = (address) => new URL(address, location.href).href;
