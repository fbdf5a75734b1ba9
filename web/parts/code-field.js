import { h } from "../dom.js";

/** A field for a code that is copied from paper or from another screen. */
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
