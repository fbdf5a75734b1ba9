import js from "@eslint/js";
import globals from "globals";

const PAGE = "web/**";
const PARSES_HTML = ["innerHTML", "outerHTML", "insertAdjacentHTML", "setHTMLUnsafe", "srcdoc"];

export default [
  { ignores: ["**/.venv/", "**/node_modules/", "**/dist/", "**/generated/", "**/vendor/", "**/*.min.js"] },
  js.configs.recommended,
  {
    rules: {
      eqeqeq: "error",
      "no-eval": "error",
      "no-implied-eval": "error",
      "no-new-func": "error",
      "no-var": "error",
      "prefer-const": "error",
    },
  },
  { ignores: [PAGE], languageOptions: { globals: globals.node } },
  { files: ["clients/javascript/src/stores/**"], languageOptions: { globals: globals.browser } },
  {
    files: [PAGE],
    languageOptions: { globals: globals.browser },
    rules: {
      "no-restricted-properties": [
        "error",
        ...PARSES_HTML.map((property) => ({ property, message: "Players' text stays text." })),
      ],
    },
  },
];
