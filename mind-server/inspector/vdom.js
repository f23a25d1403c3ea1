// Views describe elements, and `patch` changes only what differs, so that focus, scrolling and selected text survive.
// Whatever a world names becomes text here, never markup.

/**
 * Attributes, but for these: `key` tells an element from its siblings; `onclick` and the like are handlers; `vars` are
 * CSS variables; `value` is an input's; and whenever `reveal` takes a new value, the element is scrolled into view.
 * @typedef {Record<string, any>} Props
 */
/** @typedef {{tag: string, classes: string, props: Props, children: (View | string)[]}} View */
/** @typedef {View | string | number | false | null | undefined | Children} Child */
/** @typedef {{[index: number]: Child, length: number}} Children */
/** @typedef {HTMLElement | SVGElement} Shown */

const SVG = "http://www.w3.org/2000/svg";

/** @type {WeakMap<Node, View>} */
const shown = new WeakMap();
/** @type {Element[]} */
let toReveal = [];

/** `h("li.rule.chosen", {key: 3}, "text")`. @type {(selector: string, props?: Props, ...children: Child[]) => View} */
export function h(selector, props = {}, ...children) {
  const [tag, ...classes] = selector.split(".");
  return { tag, classes: classes.join(" "), props, children: flatten(children, []) };
}

/** @param {Child[]} children @param {(View | string)[]} into */
function flatten(children, into) {
  for (const child of children) {
    if (Array.isArray(child)) flatten(child, into);
    else if (child && typeof child === "object") into.push(/** @type {View} */ (child));
    else if (child || child === 0) into.push(String(child));
  }
  return into;
}

/** Makes the element look as described. @param {HTMLElement} element @param {View} view */
export function render(element, view) {
  patch(element, view);
  for (const revealed of toReveal) reveal(revealed);
  toReveal = [];
}

/** @param {Shown} element @param {View} view */
function patch(element, view) {
  const before = shown.get(element);
  if (before === view) return;
  shown.set(element, view);
  patchChildren(element, view.children);
  const [was, now] = [before?.props ?? {}, view.props];
  for (const name of Object.keys({ ...was, ...now })) {
    if (name === "value" || was[name] !== now[name]) set(element, name, now[name]);
  }
  if (!before || was.class !== now.class) set(element, "class", [view.classes, now.class].filter(Boolean).join(" "));
}

/** @param {Shown} element @param {string} name @param {any} value */
function set(element, name, value) {
  if (name === "key") return;
  // A handler that gives `false` would cancel its event.
  if (name.startsWith("on")) Object.assign(element, { [name]: (/** @type {Event} */ event) => void value?.(event) });
  else if (name === "value" && element.matches("input, select")) setValue(element, String(value));
  else if (name === "reveal") value && toReveal.push(element);
  else if (name === "vars") for (const variable in value) element.style.setProperty(`--${variable}`, value[variable]);
  else if (typeof value === "boolean" && !name.startsWith("aria-")) element.toggleAttribute(name, value);
  else if (value === undefined || (name === "class" && !value)) element.removeAttribute(name);
  else element.setAttribute(name, value);
}

/** A number that the user is typing is left alone. @param {Shown} element @param {string} value */
function setValue(element, value) {
  const input = /** @type {HTMLInputElement} */ (element);
  if (input.value !== value && !(input.type === "number" && input === document.activeElement)) input.value = value;
}

/** Children of one kind with no key are told apart by their order. @param {(View | string)[]} children */
function keysOf(children) {
  /** @type {Map<string, number>} */
  const seen = new Map();
  return children.map((child) => {
    const kind = typeof child === "string" ? "" : `${child.tag} ${child.classes} ${child.props.key ?? ""}`;
    const count = seen.get(kind) ?? 0;
    seen.set(kind, count + 1);
    return `${count} ${kind}`;
  });
}

/** @param {Shown} parent @param {(View | string)[]} children */
function patchChildren(parent, children) {
  const nodes = [...parent.childNodes];
  const old = new Map(keysOf(nodes.map((node) => shown.get(node) ?? "")).map((key, index) => [key, nodes[index]]));
  const keys = keysOf(children);
  const wanted = new Set(keys);
  for (const [key, node] of old) if (!wanted.has(key)) node.remove();
  let next = parent.firstChild;
  for (const [index, child] of children.entries()) {
    const node = old.get(keys[index]) ?? create(child, parent);
    if (node === next) next = node.nextSibling;
    else parent.insertBefore(node, next);
    if (typeof child !== "string") patch(/** @type {Shown} */ (node), child);
    else if (node.nodeValue !== child) node.nodeValue = child;
  }
}

/** @param {View | string} child @param {Element} parent */
function create(child, parent) {
  if (typeof child === "string") return document.createTextNode(child);
  const isDrawn = child.tag === "svg" || parent.namespaceURI === SVG;
  return isDrawn ? document.createElementNS(SVG, child.tag) : document.createElement(child.tag);
}

/** Scrolls the nearest `.scrolls`, and that only if the element is out of its view. @param {Element} element */
function reveal(element) {
  const pane = element.closest(".scrolls");
  if (!pane) return;
  const [inner, outer] = [element.getBoundingClientRect(), pane.getBoundingClientRect()];
  if (inner.top < outer.top || inner.bottom > outer.bottom) pane.scrollTop += inner.top - outer.top - outer.height / 3;
}
