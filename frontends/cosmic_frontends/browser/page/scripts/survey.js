// A quick look at one frame: its links, its buttons, and a fingerprint of its forms.

const MAX_LINKS = 3000;
const MAX_BUTTONS = 150;
const OPENING_LENGTH = 1500;
const SHAPE_DEPTH = 6;
const CONTEXT_LENGTH = 600;
const CHALLENGES =
  "#challenge-form, #challenge-running, #px-captcha, .g-recaptcha, .h-captcha, .cf-turnstile, " +
  "iframe[src*=captcha], iframe[src*=challenges], iframe[src*=_Incapsula_]";

const openedAddresses = [];
addEventListener("cformc:open", (event) => openedAddresses.push(URL.parse(event.detail, document.baseURI)?.href ?? ""));

// Numbers stay the same for as long as the document lives.
const buttons = [];
const numberOf = (element) => (buttons.includes(element) ? buttons.indexOf(element) : buttons.push(element) - 1);

const kindName = (element) => `${element.localName}.${classesOf(element).trim().split(/\s/)[0].replace(/\d+/g, "")}`;

const isTop = (element) => !element || element === document.body;

// The links of one list of cards share a slot, and mostly lead to pages of one template.
const slotOf = remembering((element) => (isTop(element) ? "" : digest(slotOf(parentOf(element)) + kindName(element))));

const regionOf = remembering((element) => {
  if (isTop(element)) return "main";
  const around = regionOf(parentOf(element));
  if (
    around === "footer" ||
    element.matches("footer, [role=contentinfo], [id*=footer i], [class*=footer i]:not(:has(main, h1))")
  )
    return "footer";
  return element.matches("nav, header, [role=navigation], [role=banner]") ? "navigation" : around;
});

function linksOf(roots) {
  const anchors = findAll("a[href], area[href], [data-href]", roots).slice(0, MAX_LINKS);
  const links = anchors.map((anchor) => ({
    url: URL.parse(anchor.getAttribute("href") ?? anchor.dataset.href, document.baseURI)?.href ?? "",
    text: nameOf(anchor).slice(0, 2 * MAX_LABEL_LENGTH),
    region: regionOf(anchor),
    slot: slotOf(anchor),
  }));
  return [...links, ...openedAddresses.map((url) => ({ url, text: "", region: "main", slot: "" }))];
}

function describeButton(element, kind, floating) {
  const hints = ["id", "class", "href", "aria-controls", "data-target", "onclick"].map((name) =>
    element.getAttribute(name),
  );
  const text = nameOf(element).slice(0, MAX_LABEL_LENGTH);
  return {
    number: numberOf(element),
    kind,
    text,
    hints: hints.join(" ").slice(0, 4 * MAX_LABEL_LENGTH),
    slot: slotOf(element),
    floating,
  };
}

function buttonsOf(roots, floating) {
  const found = [];
  for (const element of pressablesIn(roots)) {
    if (found.length === MAX_BUTTONS) break;
    if (!isPressable(element) || closes(element)) continue;
    const layer = floating.find((candidate) => holds(candidate, element));
    const kind = layer && isCookieBanner(layer) ? null : kindOf(element);
    // The wrong answer to a gate shuts the visitor out. One that asks for a date of birth may pass as a step.
    if (kind && !(layer && isAgeGate(layer) && !isNext(element)))
      found.push(describeButton(element, kind, Boolean(layer)));
  }
  return found;
}

// Equal fingerprints mean that the fields, their state and the words around them are equal.
function fieldPrints(roots) {
  const wordsOf = remembering((element) => squeeze(element.textContent));
  const contextOf = remembering((start) => {
    const outer = isTop(start) ? null : parentOf(start);
    const fits = outer && wordsOf(outer).length < wordsOf(start).length + CONTEXT_LENGTH;
    return fits ? contextOf(outer) : digest(wordsOf(start));
  });
  const print = (field) => {
    const state = [
      field.checked,
      field.ariaChecked,
      field.required,
      field.validity?.customError,
      field.selectedIndex,
      classesOf(field),
      isFieldShown(field),
    ];
    return digest([fieldKey(field), state, contextOf(field.form ?? field)].join());
  };
  const fields = findAll(FIELDS, roots).filter((field) => !isSearchField(field));
  const boxes = roots.map((root) => root.host && ownBoxState(root.host)).filter(Boolean);
  return [...fields.map(print), ...boxes.map((box, index) => digest(`${index} ${JSON.stringify(box)}`))];
}

// The page's skeleton without its words. Pages of one template share it.
function shapeOf(element, depth) {
  if (!depth) return "";
  const blocks = [...childrenOf(element)].filter((node) =>
    node.matches?.("div, section, main, article, aside, form, header, footer"),
  );
  return [...new Set(blocks.map((block) => `${kindName(block)}(${shapeOf(block, depth - 1)})`))].sort().join();
}

const isForeign = (address) => !address.startsWith(`${location.origin}/`);

let lastLook = null;

// "roots" asks for closed shadow roots to be adopted first, and "same" says that the last answer still holds.
api.survey = (insist) => {
  if (tellPage("cformc:roots") && !insist) return "roots";
  const roots = rootsIn();
  const states = findAll(FIELDS, roots).map((field) => [field.checked, field.selectedIndex, field.validity?.customError]);
  const look = [changes.all, roots.length, states, location.href, openedAddresses.length, closingTried.size].join();
  if (look === lastLook && !insist) return "same";
  lastLook = look;
  roots.slice(1).forEach(watch);
  finishAnimations();
  const scripted = findAll(`${SCRIPTS}, [onclick]`, roots).length > 0;
  const floating = scripted ? layers(roots) : [];
  const text = squeeze(document.body?.innerText);
  return {
    url: location.href,
    title: squeeze(document.title),
    opening: text.slice(0, OPENING_LENGTH),
    length: text.length,
    shape: document.body ? digest(shapeOf(document.body, SHAPE_DEPTH)) : "",
    challenge: document.querySelector(CHALLENGES) !== null,
    top: window === top,
    router: tellPage("cformc:router"),
    asksForData: findAll(TEXT_FIELDS, roots).some((field) => /mail|tel|phone|name/i.test(fieldKey(field))),
    covered: hasLayerToClose(floating),
    banner: scripted && (openBanners(roots).length > 0 || floating.some(isOpenGate)),
    gated: floating.some(barsTheWay),
    fields: fieldPrints(roots),
    embeds: findAll("iframe, frame, script[src]", roots)
      .filter((embed) => embed.localName !== "script" || isForeign(embed.src))
      .map((embed) => sourceOf(embed) || embed.dataset.src || ""),
    links: linksOf(roots),
    // Without scripts, a button can reveal nothing that is not in the document already.
    buttons: scripted ? buttonsOf(roots, floating) : [],
  };
};
