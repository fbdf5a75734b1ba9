// Describes elements, and brings the page in line with a description. Elements that stay are kept,
// and so are their focus and what was typed in them. Strings only ever become text nodes.

const SVG = "http://www.w3.org/2000/svg";
const PROPERTIES = new Set(["value", "checked", "selected"]);
const shown = new WeakMap();

class Description {
  constructor(tag, props, children) {
    Object.assign(this, { tag, props, children });
  }
}

/**
 * `h("button.gold", { onclick }, "Spin")`. Props are optional, and are attributes but for:
 * `key`, which tells siblings apart; `on…`, a handler; and `after(element, earlierProps)`, which
 * runs once the element is up to date. Children may be nested arrays, and false or null.
 */
export function h(selector, ...children) {
  const [tag, ...classes] = selector.split(".");
  const props = children[0]?.constructor === Object ? { ...children.shift() } : {};
  props.class = [classes, props.class].flat().filter(Boolean).join(" ") || null;
  return new Description(tag, props, children);
}

export function render(parent, ...children) {
  const wanted = new Map(keyed(children, ""));
  const kept = new Map();
  for (const node of [...parent.childNodes]) {
    const key = shown.get(node)?.key;
    if (wanted.has(key)) kept.set(key, node);
    else node.remove();
  }
  let next = parent.firstChild;
  for (const [key, child] of wanted) {
    const node = kept.get(key) ?? create(child, parent);
    if (node === next) next = node.nextSibling;
    else parent.insertBefore(node, next);
    const earlier = shown.get(node)?.child;
    shown.set(node, { key, child });
    if (child !== earlier) update(node, child, earlier);
  }
}

function* keyed(children, path) {
  for (const [index, child] of children.entries()) {
    const place = `${path}/${index}`;
    if (Array.isArray(child)) yield* keyed(child, place);
    else if (child instanceof Description) {
      const { key } = child.props;
      yield [`${child.tag} ${key === undefined ? place : `${path}#${key}`}`, child];
    } else if (child || child === 0) yield [place, String(child)];
  }
}

function create(child, parent) {
  if (typeof child === "string") return document.createTextNode("");
  const isDrawing = child.tag === "svg" || parent.namespaceURI === SVG;
  return isDrawing ? document.createElementNS(SVG, child.tag) : document.createElement(child.tag);
}

function update(node, child, earlier) {
  if (typeof child === "string") {
    node.data = child;
    return;
  }
  const before = earlier?.props ?? {};
  for (const name of Object.keys({ ...before, ...child.props })) {
    if (child.props[name] !== before[name]) set(node, name, child.props[name]);
  }
  render(node, ...child.children);
  child.props.after?.(node, earlier?.props);
}

function set(element, name, value) {
  if (name === "key" || name === "after") return;
  if (name.startsWith("on") || PROPERTIES.has(name)) element[name] = value ?? null;
  else if (name.startsWith("aria-") && typeof value === "boolean")
    element.setAttribute(name, value);
  else if (value === false || value === null || value === undefined) element.removeAttribute(name);
  else element.setAttribute(name, value === true ? "" : value);
}
