import { h } from "../dom.js";

/** Runs one action at a time for an element, so that a double click counts once. */
async function busily(element, action) {
  if (element.ariaBusy === "true") return;
  element.ariaBusy = "true";
  try {
    await action();
  } finally {
    element.ariaBusy = null;
  }
}

/** `submit` gets the fields, the pressed button's among them. If it fails, they stay as typed. */
export function form(props, submit, ...children) {
  const onsubmit = (event) => {
    event.preventDefault();
    const element = event.currentTarget;
    const fields = Object.fromEntries(new FormData(element, event.submitter));
    return busily(element, async () => {
      await submit(fields);
      element.reset();
    });
  };
  return h("form", { ...props, onsubmit }, children);
}

export const actionButton = (look, action, ...content) =>
  h(
    "button",
    { type: "button", class: look, onclick: (event) => busily(event.currentTarget, action) },
    content,
  );

const changedIn = new WeakMap();

/**
 * A radio button's `after`, which checks it while none of its group is. Redrawing so never moves a
 * choice, and one that has been taken away is not replaced behind the player's back.
 */
export function checkedAtFirst(radio) {
  const { form, name } = radio;
  if (!changedIn.has(form)) {
    changedIn.set(form, new Set());
    form.addEventListener("change", ({ target }) => changedIn.get(form).add(target.name));
  }
  if (!changedIn.get(form).has(name) && !new FormData(form).has(name)) radio.checked = true;
}

/** `options` are [value, label] pairs. */
export const select = (label, props, options, chosen) =>
  h(
    "label",
    label,
    h(
      "select",
      props,
      options.map(([value, text]) =>
        h("option", { key: value, value, selected: value === chosen }, text),
      ),
    ),
  );
