// A page is its address. The server draws the answer, and this keeps the two in step.
const form = byId("form");
const fields = all("[name]", form);
const field = (name) => form.elements.namedItem(name);
// What the keys and grids do after the fields have changed.
const watchers = [];
const redraw = () => watchers.forEach((watcher) => watcher());
const isFlag = (own) => own.type === "checkbox";
let asking, again, released;

// A button that is replaced while it is pressed gets no click.
addEventListener("pointerdown", () => {
  released = new Promise((resolve) => ["pointerup", "pointercancel"].forEach((type) => addEventListener(type, () => setTimeout(resolve), { once: true })));
});

function address(more = {}) {
  const filled = fields.filter((own) => (isFlag(own) ? own.checked : own.value)).map((own) => [own.name, own.value]);
  return `${location.pathname}?${new URLSearchParams([...filled, ...Object.entries(more)])}`;
}

function drawAnswer() {
  const answer = byId("answer");
  drawTiles(answer);
  for (const own of all("[data-cards]", answer)) own.append(...(own.dataset.cards.match(/\S\S/g) ?? []).map((name) => showCard(element("span"), name)));
  for (const own of all("[data-shares]", answer)) {
    const shares = JSON.parse(own.dataset.shares);
    own.append(rangeGrid((name) => shade(element("span", {}, name), shares[name] ?? 0)));
  }
  if (answer.querySelector("[data-again]")) again = setTimeout(() => ask(location.href), 500);
}

// `isWhole` takes the fields from the answer too.
async function ask(wanted, isWhole = false) {
  clearTimeout(again);
  asking?.abort();
  const { signal } = (asking = new AbortController());
  byId("answer").ariaBusy = true;
  try {
    const reply = await fetch(wanted, { signal });
    if (!reply.ok) throw new Error(await reply.text());
    const page = new DOMParser().parseFromString(await reply.text(), "text/html");
    await released;
    signal.throwIfAborted();
    byId("answer").replaceChildren(...page.getElementById("answer").childNodes);
    for (const own of all(".error[id]", form)) {
      own.textContent = page.getElementById(own.id)?.textContent ?? "";
      if (own.textContent) own.closest("details")?.setAttribute("open", "");
    }
    // An address that only leads on is no step to go back to.
    if (reply.redirected) wanted === location.href ? history.replaceState(history.state, "", reply.url) : remember(reply.url);
    if (reply.redirected || isWhole) for (const own of fields) copyField(own, page.forms.form.elements.namedItem(own.name));
    redraw();
    drawAnswer();
  } catch (error) {
    if (signal.aborted) return;
    byId("answer").replaceChildren(element("p", { className: "error" }, `The app gave no answer. Is it still running? ${error.message}`));
  }
  byId("answer").ariaBusy = false;
}

function copyField(own, from) {
  if (own.options && from) own.replaceChildren(...[...from.options].map((option) => new Option(option.text, option.value)));
  own[isFlag(own) ? "checked" : "value"] = (isFlag(own) ? from?.checked : from?.value) ?? "";
}

// Each change is a step of the history, so undo is back. One that is still being typed is a draft.
function remember(wanted, isDraft = false) {
  const { steps = 0, isDraft: wasDraft } = history.state ?? {};
  if (!wasDraft && new URL(wanted, location).href === location.href) return;
  history[wasDraft ? "replaceState" : "pushState"]({ steps: steps + !wasDraft, isDraft }, "", wanted);
  byId("undo").disabled = false;
}

// What no longer holds once a field is changed by hand.
const OF_RIVERS = ["order", "turns", "passed", "calls"];
const OUTDATED = {
  hand: ["drawn", "called", "calls", "declares", "rinshan"],
  paytable: ["pays", "deck", "no_draw", "cards"],
  pays: ["paytable"],
  ...Object.fromEntries(["river", "right", "across", "left", "offered", "seat", "players"].map((name) => [name, OF_RIVERS])),
};

function changed(own) {
  for (const name of OUTDATED[own?.name] ?? []) if (field(name)) field(name)[isFlag(field(name)) ? "checked" : "value"] = "";
  remember(address());
  redraw();
  return ask(location.href);
}

// The keys stand under the field that they fill.
const keyed = all("[data-keys]", form);
const pad = element("div", { id: "pad" });
let target;

function aimAt(own) {
  target = own;
  for (const other of keyed) other.closest(".field").classList.toggle("target", other === own);
  const place = own.closest(".field");
  const isFirstHalf = all(".half", place.parentNode).indexOf(place) % 2 === 0;
  (isFirstHalf ? place.nextElementSibling : place).after(pad);
  PADS[own.dataset.keys]();
  redraw();
}
const PADS = {};

// Not on a press, when the page would move under the finger before it lifts.
for (const own of keyed) {
  own.addEventListener("click", () => own === target || aimAt(own));
  own.addEventListener("keyup", () => own === target || aimAt(own));
}
form.addEventListener("input", (event) => event.target.name && (remember(address(), true), redraw()));
form.addEventListener("change", (event) => event.target.name && changed(event.target));
form.addEventListener("submit", (event) => {
  event.preventDefault();
  changed().then(() => (all(".error:not(:empty)")[0] ?? byId("answer").querySelector("h2, p"))?.scrollIntoView({ block: "center" }));
});
byId("answer").addEventListener("click", (event) => {
  const move = event.target.closest("[data-move]")?.dataset.move;
  if (move) ask(address({ move })).then(() => byId("draw-error").textContent && (aimAt(field("draw")), field("draw").focus()));
});
byId("undo").onclick = () => history.back();
const showUndo = () => (byId("undo").disabled = !history.state?.steps);
addEventListener("popstate", () => {
  showUndo();
  ask(location.href, true);
});
showUndo();
drawAnswer();
queueMicrotask(() => keyed.length && aimAt(keyed[0]));
