// What the reader does to a page: wait, scroll, skip time, press and type.

const QUIET_MS = 25;
const MAX_BUSY_MS = 400;
const MAX_SCROLL_STOPS = 12;
const MAX_HOVERS = 40;
const HOVER_MS = 500;

const tellPage = (name, detail) => !window.dispatchEvent(new CustomEvent(name, { detail, cancelable: true }));
const pause = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));
// Frames out of sight are not painted, so a frame is not waited for for ever.
const nextFrame = () =>
  Promise.race([new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve))), pause(100)]);

// Frameworks render in a task of their own.
const rendered = () => scheduler.postTask(() => {}, { priority: "user-visible" });

const until = (target, type) => new Promise((resolve) => target.addEventListener(type, resolve, { once: true }));

api.loaded = (patience) => document.readyState === "complete" || Promise.race([until(window, "load"), pause(patience)]);

// What can change a document once it has loaded.
const MOVERS = `${SCRIPTS}, [onload], [onerror], meta[http-equiv=refresh i], iframe:is([loading=lazy i], [src^="javascript:" i])`;
api.mayChange = () => document.readyState !== "complete" || document.querySelector(MOVERS) !== null;

// Waits for the markup and its styles, and for the rest only if the page has scripts or frames, which it returns.
api.ready = async (patience) => {
  if (document.readyState === "loading") await until(document, "readystatechange");
  const waits = document.querySelector(`${MOVERS}, iframe, frame`) !== null;
  const sheets = [...document.querySelectorAll("link[rel=stylesheet]")].filter((link) => !link.sheet);
  const arrived = (link) =>
    performance.getEntriesByName(link.href).length || Promise.race([until(link, "load"), until(link, "error")]);
  await (waits ? api.loaded(patience) : Promise.race([Promise.all(sheets.map(arrived)), api.loaded(patience)]));
  return waits;
};

api.settle = async () => {
  const end = performance.now() + MAX_BUSY_MS;
  for (let seen = -1; seen !== changes.nodes && performance.now() < end; await pause(QUIET_MS)) seen = changes.nodes;
};

function movePointerTo(clientY) {
  const place = { clientX: innerWidth / 2, clientY, bubbles: true };
  document.body?.dispatchEvent(new PointerEvent("pointermove", place));
  document.body?.dispatchEvent(new MouseEvent("mousemove", place));
}

// Goes down the page once, for what loads on sight. The length is fixed first, so endless scrolling ends.
api.scrollThrough = async (briskly) => {
  // Some pages start their scripts, or their clocks, only at the first sign of a person.
  movePointerTo(innerHeight / 2);
  for (const frame of findAll("iframe[loading=lazy]")) frame.loading = "eager";
  const distance = document.documentElement.scrollHeight - innerHeight;
  if (window === top && distance > 0 && document.querySelector(SCRIPTS)) {
    // Painting each screen is slow, and needed only if the page watches for what comes into sight.
    const stops = Math.min(!briskly && tellPage("cformc:watchers") ? MAX_SCROLL_STOPS : 2, Math.ceil(distance / innerHeight));
    for (let stop = 1; stop <= stops; stop++) {
      scrollTo({ top: (distance * stop) / stops, behavior: "instant" });
      await nextFrame();
    }
    // Throttled scroll handlers look at the position only when their timer fires.
    tellPage("cformc:skip", 300);
    scrollTo({ top: 0, behavior: "instant" });
  }
};

api.scrollBy = (screens) => scrollBy({ top: screens * innerHeight, behavior: "instant" });

// Many pop-ups wait for the pointer to leave the window.
api.feignLeaving = () => {
  for (const height of [innerHeight / 4, 1]) movePointerTo(height);
  const leaving = { clientX: innerWidth / 2, clientY: -1, relatedTarget: null };
  document.documentElement.dispatchEvent(new MouseEvent("mouseout", { ...leaving, bubbles: true }));
  for (const target of [document.body, document.documentElement, document])
    target?.dispatchEvent(new MouseEvent("mouseleave", leaving));
};

// Rests the pointer on each item of the page's menus. Returns the links of submenus that exist only meanwhile.
api.hoverMenus = async () => {
  const isItem = (element) => !element.firstElementChild?.textContent || element.firstChild instanceof Text;
  const items = findAll(":is(header, nav, [role=navigation], [role=menubar]) :is(a, button, li, span, div)").filter(
    (element) => isItem(element) && nameOf(element) && isShown(element),
  );
  const links = [];
  for (const item of items.slice(0, MAX_HOVERS)) {
    const before = changes.nodes;
    hover(item, "over", "enter");
    tellPage("cformc:skip", HOVER_MS);
    await rendered();
    if (changes.nodes !== before) links.push(...linksOf(rootsIn()));
    hover(item, "out", "leave");
  }
  return links;
};

function hover(item, bubbling, direct) {
  const place = { clientX: innerWidth / 2, clientY: innerHeight / 2, relatedTarget: document.body, composed: true };
  for (const [prefix, kind] of Object.entries({ pointer: PointerEvent, mouse: MouseEvent })) {
    const options = { ...place, pointerType: "mouse" };
    item.dispatchEvent(new kind(prefix + bubbling, { ...options, bubbles: true }));
    for (let outer = item; !isTop(outer); outer = parentOf(outer))
      outer.dispatchEvent(new kind(prefix + direct, options));
  }
}

// Asks the page's router to show an address, as the browser's "forward" would.
api.showRoute = (address) => {
  history.pushState(null, "", address);
  dispatchEvent(new PopStateEvent("popstate"));
};

// A basket may live in the page's memory alone, so the link to it is clicked and not loaded.
api.clickLink = (address) => {
  const link = findAll("a[href]").find((each) => each.href === address && !each.target);
  if (link) click(link);
};

// Skips ahead until a form, a frame, a script or a layer appears, which a later timer might take away again.
api.skipTime = async (milliseconds) => {
  const sights = () => {
    const fields = [...document.querySelectorAll(FIELDS)].filter((field) =>
      field.checkVisibility({ visibilityProperty: true }),
    );
    return [fields.length, document.querySelectorAll(`iframe, script, ${DIALOGS}`).length].join();
  };
  const before = sights();
  let changed = false;
  for (let passed = 0; passed < milliseconds;) {
    const leap = Math.min(Math.max(1000, passed / 4), milliseconds - passed);
    if (!tellPage("cformc:skip", leap)) break;
    passed += leap;
    changed = true;
    await rendered();
    if (sights() !== before) return { left: milliseconds - passed, changed };
  }
  return { left: 0, changed };
};

// Presses a button, unless it would send a form. Returns whether it did.
api.press = (number) => {
  const button = buttons[number];
  if (!button.isConnected || [null, "step", "basket"].includes(kindOf(button))) return false;
  // Whatever the button ticks, the page did not offer it ticked.
  for (const box of findAll("input:is([type=checkbox], [type=radio])").filter(isFieldShown))
    offeredStates.set(box, isTicked(box));
  tellPage("cformc:touch");
  click(button);
  return true;
};

// What a click on a node of the accessibility tree would come to: a link, a button, or nothing that is allowed.
api.targetOf = (node) => {
  const element = node instanceof Element ? node : node.parentElement;
  const link = closest(element, isLink);
  if (link) return { url: link.href };
  const button = closest(element, `${BUTTONS}, a, summary, [role=tab]`) ?? element;
  return kindOf(button) ? { button: describeButton(button, kindOf(button), false) } : {};
};

function enter(field, value) {
  field.value = value;
  for (const type of ["input", "change"]) field.dispatchEvent(new Event(type, { bubbles: true, composed: true }));
}

api.typeSearch = (field, text) => {
  if (!(field instanceof HTMLInputElement) || !isSearchField(field)) return false;
  tellPage("cformc:touch");
  enter(field, text);
  return true;
};
