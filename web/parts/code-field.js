import { h } from "../dom.js";

/** For a code that she copies from paper or from another screen. */
export const codeField = (label) =>
  h(
    "label",
    label,
    h("input", {
      name: "code",
      required: true,
      autocomplete: "off",
      autocapitalize: "characters",
      spellcheck: "false",
    }),
  );
