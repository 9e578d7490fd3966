// Writes one frame's rendered state as HTML, with `data-cformc-*` attributes for what only a browser knows.

const SKIPPED = new Set(["style", "noscript", "template", "link", "source", "track", "base"]);
const VOID = new Set(["area", "br", "col", "embed", "hr", "img", "input", "meta", "wbr"]);
const BLOCK =
  /^(?:div|p|[uod]l|li|h[1-6r]|form|fieldset|table|section|article|aside|header|footer|nav|details|dialog)$/;
const REFERENCES = new Set(["id", "for", "form", "list", "aria-labelledby", "aria-describedby", "aria-controls"]);
const STATE = new Set(["checked", "selected", "srcdoc", "srcset"]);
const MEASURED = `${FIELDS}, ${BUTTONS}, form, a, label, legend, iframe, img[alt], h1, h2, h3, h4, h5, h6, p, li`;
const MAX_ATTRIBUTE_LENGTH = 2000;
const MAX_SCRIPT_LENGTH = 10000;
const SMALLEST_FRAME_PIXELS = 20;
const MAX_CLOSER_LENGTH = 10;
const MAX_NOTICE_LENGTH = 500;
const INTO = " >>> ";

const escaped = (text) => text.replace(/[&<>"\0]/g, (char) => (char === "\0" ? "" : `&#${char.charCodeAt(0)};`));

// By selector, as of the last snapshot.
let located = new Map();
// Steps of a form that have been left behind: their markup, by the element that held them.
const earlierSteps = new Map();
const replacedBySteps = new WeakSet();

function selectorOf(element) {
  const root = element.getRootNode();
  const host = root.host ? selectorOf(root.host) + INTO : "";
  const unique = (selector) => root.querySelectorAll(selector).length === 1;
  if (idOf(element) && unique(`#${CSS.escape(idOf(element))}`)) return `${host}#${CSS.escape(idOf(element))}`;
  const tag = CSS.escape(element.localName);
  const named =
    element.matches("input[name], select[name], textarea[name]") && `${tag}[name="${CSS.escape(element.name)}"]`;
  if (named && unique(named)) return host + named;
  if (element === document.body || element === document.documentElement) return tag;
  let [position, alone] = [1, true];
  for (let other = element; (other = other.previousElementSibling);) position += other.localName === element.localName;
  for (let other = element; alone && (other = other.nextElementSibling);) alone = other.localName !== element.localName;
  const step = alone && position === 1 ? tag : `${tag}:nth-of-type(${position})`;
  return element.parentElement ? `${knownSelector(element.parentElement)} > ${step}` : host + step;
}

let knownSelector;

function boxOf(element, origin) {
  const box = element.getBoundingClientRect();
  if (!box.width || !box.height) return null;
  return [box.left + origin.x, box.top + origin.y, box.width, box.height].map(Math.round);
}

// A hidden input may answer for the visitor.
const saysYesOrNo = (value) =>
  /^(?:[01yn]|on|off|yes|no|true|false|checked|subscribed?|opt.?in|ja|oui|s[ií])$/i.test(value);

function ownAttributes(element, place) {
  const attributes = new Map();
  for (const { name, value } of attributesOf(element)) {
    if (STATE.has(name) || name.startsWith("data-cformc") || value.length > MAX_ATTRIBUTE_LENGTH) continue;
    if (!/^[\w:.-]+$/.test(name)) continue;
    // Frames and shadow roots each have ids of their own, which must not meet in one document.
    attributes.set(name, REFERENCES.has(name) && place.scope ? value.replace(/\S+/g, `$&-${place.scope}`) : value);
  }
  // What a field holds may be a token, or the data of whoever is logged in.
  if (element.matches("input:not([type=submit], [type=button], [type=reset], [type=checkbox], [type=radio])")) {
    const isPrompt = element.type !== "password" && element.hasAttribute("onfocus");
    if (!(element.type === "hidden" ? saysYesOrNo(element.value) : isPrompt)) attributes.delete("value");
  }
  // An open dialog hides the page behind it from screen readers, not from sight.
  if (element.ariaHidden === "true" && !place.hidden && element.querySelector(BUTTONS))
    attributes.delete("aria-hidden");
  if (element instanceof HTMLAnchorElement && place.prefix && attributes.has("href"))
    attributes.set("href", element.href);
  return attributes;
}

function addState(element, attributes, place) {
  if (element.matches(NATIVE_FIELDS) && element.validity.customError && isDemanded(element))
    attributes.set("required", "");
  if (element instanceof HTMLInputElement) {
    if (isTicked(element)) attributes.set("checked", "");
  } else if (element instanceof HTMLOptionElement) {
    const byDefault = element.index === 0 && !element.defaultSelected;
    if ((offeredStates.get(element) ?? element.selected) && !byDefault) attributes.set("selected", "");
  } else {
    const ticked = drawnBoxState(element);
    if (ticked !== null) {
      attributes.set("role", element.getAttribute("role") ?? "checkbox");
      attributes.set("aria-checked", String(ticked));
    }
  }
  addComponentState(element, attributes, place);
}

function addMeasures(element, style, place, attributes) {
  const selector = place.prefix + knownSelector(element);
  located.set(selector, element);
  attributes.set("data-cformc-selector", selector);
  const box = place.hidden ? null : boxOf(faceOf(element), place.origin);
  if (!box) return;
  attributes.set("data-cformc-box", box.join(" "));
  // A box's own font says nothing of its label's, and a one-pixel label is for screen readers.
  if (element.matches("[type=checkbox], [type=radio], img, iframe, form") || box[2] <= 1) return;
  attributes.set("data-cformc-font", String(Math.round(parseFloat(style.fontSize) * 10) / 10));
  const contrast = contrastOf(element, style, place.backdrop, place.opacity);
  if (contrast) attributes.set("data-cformc-contrast", contrast.toFixed(2));
}

function hidesItself(element, style, outer) {
  if (element.matches("option, optgroup, head, head *, script, area")) return false;
  const invisible = style.visibility !== "visible" && !outer.invisible;
  if (!invisible && !(outer.hidden ? style.display === "none" : conceals(element, style))) return false;
  if (faceOf(element) !== element) return false;
  // Inside a closed dialog nothing is shown, so a styled box cannot be told by its label being so.
  return !(outer.hidden && element.matches("[type=checkbox], [type=radio]") && element.labels?.length);
}

// The word or the cross that closes a pop-up is no part of its form.
function isBareCloser(element) {
  if (element.firstElementChild || element.textContent.length > MAX_CLOSER_LENGTH || !element.matches("span, div, i"))
    return false;
  return element.textContent.trim() !== "" && closes(element) && closest(element, isFixed) !== null;
}

// A gap stands for a frame, which becomes a <div>.
const endsParagraph = (node) =>
  typeof node === "string" ? node.startsWith("\0") : BLOCK.test(node.tag) || node.children.some(endsParagraph);

function tooDeep(element) {
  const reason = `the page nests elements more than ${MAX_DEPTH} deep`;
  leaveOut(element, reason);
  const holdsField = element.matches(FIELDS) || findAll(FIELDS, rootsIn(element)).length > 0;
  return holdsField ? `<div data-cformc-unread="${reason}"></div>` : "";
}

// A node of the snapshot is text, or { element, tag, attributes, hidden, children }.
function describe(element, outer) {
  let tag = element.localName;
  if (SKIPPED.has(tag) || (outer.framed && tag === "head")) return "";
  if (outer.depth > MAX_DEPTH) return tooDeep(element);
  if (outer.banners.includes(element)) return leaveOut(element, IN_BANNER);
  if (outer.measure && isBareCloser(element)) return leaveOut(element, "it only closes a pop-up");
  if (outer.measure && isMirror(element))
    return leaveOut(element, "it mirrors the control that its web component draws");
  if (replacedBySteps.has(element) && !isShown(element))
    return leaveOut(element, "it belongs to an earlier step, and was read there");
  described.add(element);
  const style = getComputedStyle(element);
  const hidden = outer.measure && hidesItself(element, style, outer);
  const place = {
    ...outer,
    depth: outer.depth + 1,
    inForm: outer.inForm || tag === "form",
    hidden: outer.hidden || hidden,
    invisible: style.visibility !== "visible",
    backdrop: backdropOf(style, outer.backdrop),
    opacity: outer.opacity * (Number(style.opacity) || 1),
  };
  const attributes = ownAttributes(element, place);
  const nodes = [...childrenOf(element)];
  let dropDown = null;
  if (hidden) attributes.set("data-cformc-hidden", "");
  if (outer.measure && tag !== "script" && !element.matches("head, head *")) {
    addState(element, attributes, place);
    if (place.component && !(tag = partOfComponent(element, attributes, place))) return "";
    if (shadowOf(element)) handOver(element, attributes, place);
    dropDown = dropDownOf(element);
    const holdsText = nodes.some((node) => node instanceof Text && node.data.trim());
    if (holdsText || dropDown || attributes.has("aria-checked") || element.matches(MEASURED))
      addMeasures(element, style, place, attributes);
  }
  if (element === document.documentElement && !outer.framed) attributes.set("data-cformc-rendered", "");
  if (tag === "iframe" || tag === "frame") return describeFrame(element, attributes, place);
  if ((outer.framed && (tag === "html" || tag === "body")) || tag === "frameset") tag = "div";
  // The control inside stands for a component, whose own tag, such as <x-checkbox>, would be read as a second one.
  const standsForControl = isCustom(element) && (dropDown || place.component !== outer.component);
  if (standsForControl) tag = style.display.startsWith("inline") ? "span" : "div";
  if (tag === "slot") tag = "span";
  const children = dropDown ? describeDropDown(element, attributes, dropDown) : describeChildren(element, nodes, place);
  if (place.component !== outer.component) children.push(...spokenLabel(element, place));
  // Scripts, shadow roots and frames can nest what a parser cannot: it would end the outer element early.
  if (tag === "p" && children.some(endsParagraph)) tag = "div";
  if (tag === "form" && outer.inForm) {
    tag = "div";
    attributes.set("role", "form");
  }
  return { element, tag, attributes, hidden, children: [...(earlierSteps.get(element) ?? []), ...children] };
}

function describeChildren(element, nodes, place) {
  if (element.localName === "textarea") return [];
  if (element.localName === "svg" && !element.querySelector(FIELDS))
    return [escaped(squeeze(element.querySelector("title")?.textContent))];
  if (element.localName === "script") {
    // Short scripts name the site, or the vendor whose form they embed.
    return element.textContent.length < MAX_SCRIPT_LENGTH ? [element.textContent.replace(/[<\0]/g, " ")] : [];
  }
  if (shadowOf(element))
    place = { ...place, scope: digest(place.prefix + knownSelector(element)), hostScope: place.scope };
  else if (element instanceof HTMLSlotElement && element.assignedNodes().length)
    place = { ...place, scope: place.hostScope };
  return nodes.map((node) =>
    node instanceof Element ? describe(node, place) : node instanceof Text ? escaped(node.data) : "",
  );
}

const attributeText = (attributes) => [...attributes].map(([name, value]) => ` ${name}="${escaped(value)}"`).join("");

// Leaves a numbered gap, which Python fills with the frame's own snapshot.
function describeFrame(element, attributes, place) {
  const [x, y, width, height] = boxOf(element, place.origin) ?? [0, 0];
  const isTiny = attributes.has("data-cformc-hidden") || Math.min(width, height) < SMALLEST_FRAME_PIXELS;
  const gap = {
    id: frameIds.get(element) ?? null,
    source: sourceOf(element),
    heldBack: element.dataset.src ?? "",
    // A form's frame may be given its size only once it has loaded, or stand in a closed dialog.
    tiny: isTiny && !promisesForm(element),
    attributes: attributeText(attributes),
    place: {
      prefix: place.prefix + knownSelector(element) + INTO,
      x: x + element.clientLeft,
      y: y + element.clientTop,
      hidden: place.hidden,
      inForm: place.inForm,
      backdrop: place.backdrop,
    },
  };
  return `\0${place.gaps.push(gap) - 1}\0`;
}

function markup(node) {
  if (typeof node === "string") return node;
  const start = `<${node.tag}${attributeText(node.attributes)}>`;
  return VOID.has(node.tag) ? start : `${start}${node.children.map(markup).join("")}</${node.tag}>`;
}

// Where this frame stands in the page, as of the last snapshot.
let framePlace = { prefix: "", x: 0, y: 0, hidden: false, backdrop: WHITE };

function describeDocument(measure, gaps) {
  knownSelector = remembering(selectorOf);
  finishAnimations();
  const { prefix, x, y } = framePlace;
  const framed = prefix !== "";
  const origin = framed ? { x, y } : { x: scrollX, y: scrollY };
  const scope = framed ? digest(prefix) : "";
  // A banner that would not go away must not lend its words to a form.
  const banners = measure ? [...layers(), ...answeredBanners].filter(isCookieBanner) : [];
  [described, reasons] = [new Set(), new Map()];
  return describe(document.documentElement, {
    ...framePlace,
    measure,
    banners,
    gaps,
    framed,
    origin,
    scope,
    depth: 0,
    opacity: 1,
  });
}

function findNode(node, element) {
  if (typeof node === "string") return null;
  if (node.element === element) return node;
  return node.children.reduce((found, child) => found ?? findNode(child, element), null);
}

// The dialog that is open over the page, or else the page.
function foremost(root) {
  const [layer] = layers().sort((one, other) => wordsIn(other).length - wordsIn(one).length);
  const node = layer && wordsIn(layer).length > MAX_NOTICE_LENGTH && findNode(root, layer);
  return node ? { ...root, children: [node] } : root;
}

api.snapshot = (place, measure, frontOnly) => {
  framePlace = place ?? framePlace;
  located = new Map();
  const gaps = [];
  const root = describeDocument(measure, gaps);
  if (measure) (findNode(root, document.body) ?? root).children?.push(account(framePlace.prefix));
  const html = markup(frontOnly ? foremost(root) : root).toWellFormed();
  const status = performance.getEntriesByType("navigation")[0]?.responseStatus ?? 0;
  const hasFields = findAll(FIELDS).length > 0;
  // A frame without a field is not worth its markup.
  const stubs = place && measure && !hasFields ? findAll(BUTTONS).map((button) => stubOf(button, place.prefix)) : [];
  const fieldless = leftOutMarkup("its frame holds no field", stubs).toWellFormed();
  return { html, gaps, status, hasFields, fieldless, blank: location.href === "about:blank" };
};
