// The words that go with a dispute or a ruling.

import { h } from "../dom.js";

export const reasonField = (question, props = {}) =>
  h("label", question, h("textarea", { name: "reason", rows: 3, required: true, ...props }));

export const quoted = (reason) =>
  reason === null
    ? h("small", "The words that went with it are private or erased.")
    : h("blockquote", h("bdi", reason));

export const option = (name, value, text) =>
  h("label.option", { key: value }, h("input", { type: "radio", name, value, required: true }), text);
