// The page as it is rendered: one tree, through shadow roots and slots.

const MAX_DEPTH = 500;
const FIELDS =
  "input:not([type=hidden], [type=submit], [type=button], [type=image], [type=reset]), select, textarea, " +
  "[role=textbox], [role=checkbox], [role=radio], [role=switch], [role=combobox]";
const SCRIPTS = "script:not([type*=json]), body[onload]";
const BUTTONS = "button, [role=button], input:is([type=submit], [type=button], [type=image])";

// Counts that tell whether the page has come to rest, and whether it is worth another look.
const changes = { nodes: 0, all: 0 };
const watcher = new MutationObserver((records) => {
  changes.all++;
  changes.nodes += records.some((record) => record.type === "childList");
});
const watch = (root) =>
  watcher.observe(root, { subtree: true, childList: true, attributes: true, characterData: true });
watch(document);
for (const type of ["beforetoggle", "load"]) document.addEventListener(type, () => changes.all++, true);

// Only DevTools can find closed shadow roots, and say which frame an element holds.
const closedRoots = new WeakMap();
const frameIds = new WeakMap();
api.adoptRoot = (root) => void closedRoots.set(root.host, root);
api.adoptFrame = (element, id) => void frameIds.set(element, id);

const shadowOf = (element) => element.shadowRoot ?? closedRoots.get(element);

// A form's fields hide its properties: with <input name="id">, `form.id` is that field.
const getter = (kind, name) => {
  const read = Object.getOwnPropertyDescriptor(kind.prototype, name).get;
  return (node) => read.call(node);
};
const childNodesOf = getter(Node, "childNodes");
const attributesOf = getter(Element, "attributes");
const idOf = getter(Element, "id");

// An empty `src` loads nothing, though the property then gives the page's own address.
const sourceOf = (embed) => (embed.getAttribute("src")?.trim() ? embed.src : "");

function childrenOf(element) {
  if (element instanceof HTMLSlotElement && element.assignedNodes().length) return element.assignedNodes();
  return childNodesOf(shadowOf(element) ?? element);
}

const parentOf = (element) => element.assignedSlot ?? element.parentElement ?? element.parentNode?.host ?? null;

function closest(element, test) {
  const passes = typeof test === "string" ? (candidate) => candidate.matches(test) : test;
  while (element && !passes(element)) element = parentOf(element);
  return element;
}

const holds = (outer, inner) => closest(inner, (element) => element === outer) !== null;

// `top` and every shadow root below it.
function rootsIn(top = document) {
  const roots = top instanceof Element && shadowOf(top) ? [top, shadowOf(top)] : [top];
  for (const root of roots) {
    for (const element of root.querySelectorAll("*")) if (shadowOf(element)) roots.push(shadowOf(element));
  }
  return roots;
}

const findAll = (selector, roots = rootsIn()) => roots.flatMap((root) => [...root.querySelectorAll(selector)]);
const squeeze = (text) => (text ?? "").replace(/\s+/g, " ").trim();
const fold = (text) =>
  squeeze(
    text
      .toLowerCase()
      .normalize("NFKD")
      .replace(/[\p{M}\u00ad]/gu, "")
      .replace(/ß/g, "ss")
      .replace(/ς/g, "σ")
      .replace(/\be[-‐ ](?=mail|book)/g, "e")
      .replace(/[^\p{L}\p{N}]+/gu, " "),
  );

const labelPatterns = {};
const says = (label, text) => (labelPatterns[label] ??= new RegExp(LABELS[label])).test(fold(text));

function nameOf(element) {
  const own = element instanceof HTMLInputElement ? element.value : element.textContent;
  const described = element.getAttribute("aria-label") || element.getAttribute("title");
  return squeeze(squeeze(own) || described || element.querySelector("img[alt]")?.alt);
}

// Whether an element hides itself and all that is in it.
function conceals(element, style = getComputedStyle(element)) {
  if (style.display === "none" || style.contentVisibility === "hidden") return true;
  if (style.display === "contents" || element === document.body || element === document.documentElement) return false;
  const floats = style.position === "fixed" || style.position === "absolute";
  // Transparent text in the flow is waiting to fade in. A transparent layer is closed.
  if (style.opacity === "0" && (floats || style.pointerEvents === "none")) return true;
  const clips = style.overflowX !== "visible" || style.overflowY !== "visible";
  if (!floats && !clips) return false;
  const box = element.getBoundingClientRect();
  if (clips && (box.width < 1 || box.height < 1)) return true;
  if (!floats || !box.width || !box.height) return false;
  if (style.position === "fixed" && (box.left >= innerWidth || box.top >= innerHeight)) return true;
  return box.right + scrollX <= 0 || box.bottom + scrollY <= 0;
}

function isShown(element) {
  return element.checkVisibility({ visibilityProperty: true }) && !closest(element, (outer) => conceals(outer));
}

// What a visitor sees of a control: a styled box is drawn by its label, and the real one is put out of sight.
function faceOf(control) {
  if (!control.matches("input:is([type=checkbox], [type=radio]), select")) return control;
  const box = control.getBoundingClientRect();
  if (isShown(control) && box.width > 2 && box.height > 2) return control;
  const drawnBeside = control.nextElementSibling?.matches("span, i, ins, label") ? [control.nextElementSibling] : [];
  return [...control.labels, ...drawnBeside, componentOf(control) ?? control].find(isShown) ?? control;
}

const isFieldShown = (field) => isShown(faceOf(field));

function fieldKey(field) {
  const words = ["type", "name", "placeholder", "aria-label"].map((name) => field.getAttribute(name));
  return [field.localName, ...words, squeeze(field.labels?.[0]?.textContent)].join("|");
}

// A function of an element that is worked out once, for as long as the function is kept.
function remembering(work) {
  const known = new Map();
  return (element) => {
    if (!known.has(element)) known.set(element, work(element));
    return known.get(element);
  };
}

function finishAnimations() {
  for (const animation of document.getAnimations()) {
    if (animation.effect?.getComputedTiming().endTime !== Infinity && animation.playbackRate) animation.finish();
  }
}

function digest(text) {
  let [low, high] = [0x811c9dc5, 0x1505];
  for (let index = 0; index < text.length; index++) {
    low = Math.imul(low ^ text.charCodeAt(index), 0x01000193);
    high = Math.imul(high, 33) ^ text.charCodeAt(index);
  }
  return (low >>> 0).toString(36) + (high >>> 0).toString(36);
}
