// Cards to tap into a field, and a range to paint.
const cardsIn = (own) => (own.value.replaceAll("10", "T").match(/jo|[2-9tjqka][cdhs]/gi) ?? []).map((name) => name[0].toUpperCase() + name[1].toLowerCase());

PADS.cards = () => {
  const names = [..."shdc"].flatMap((suit) => [...RANKS].reverse().map((rank) => rank + suit));
  const toggle = (name) => {
    const held = cardsIn(target);
    target.value = (held.includes(name) ? held.filter((own) => own !== name) : [...held, name]).join(" ");
    changed(target);
  };
  const key = (name) => showCard(element("button", { type: "button", onclick: () => toggle(name) }), name);
  pad.replaceChildren(element("div", { className: "deck" }, ...names.map(key)), ...(target.name === "deal" ? [key("Jo")] : []));
};
watchers.push(() => all(".card", pad).forEach((key) => (key.ariaPressed = cardsIn(target).includes(key.dataset.card))));

// Each class of the range on the grid has its share and its words, so painting loses no weight or suit.
let painted = { text: null, classes: null };
const combinations = (name) => ({ s: 4, o: 12 })[name[2]] ?? 6;

async function classesOf(text) {
  const reply = text && (await fetch("/api/range_hands", { method: "POST", body: JSON.stringify({ text }) }));
  if (reply && !reply.ok) return null;
  const classOf = ({ hand }) => hand[0] + hand[2] + (hand[0] === hand[2] ? "" : hand[1] === hand[3] ? "s" : "o");
  const weighted = (name, weight) => (weight === 1 ? name : `${name}:${weight}`);
  const described = ([name, rows]) => {
    const isWhole = rows.length === combinations(name) && rows.every((row) => row.weight === rows[0].weight);
    const words = isWhole ? weighted(name, rows[0].weight) : rows.map((row) => weighted(row.hand, row.weight)).join(",");
    return [name, { words, share: rows.reduce((sum, row) => sum + row.weight, 0) / combinations(name) }];
  };
  return new Map([...Map.groupBy(reply ? await reply.json() : [], classOf)].map(described));
}

function showRange() {
  for (const cell of all(".range button", pad)) {
    const share = painted.classes?.get(cell.value)?.share ?? 0;
    Object.assign(shade(cell, share), { ariaPressed: share > 0, disabled: !painted.classes });
  }
}

function paint(name, isIn) {
  if (!painted.classes || painted.text !== target.value) return;
  isIn ? painted.classes.set(name, { words: name, share: 1 }) : painted.classes.delete(name);
  painted.text = target.value = [...painted.classes.values()].map((own) => own.words).join(",");
  showRange();
}

PADS.range = () => {
  const grid = rangeGrid((name, at) => element("button", { type: "button", value: name, tabIndex: at ? -1 : 0 }, name));
  const cellAt = (event) => document.elementFromPoint(event.clientX, event.clientY)?.closest("#pad .range button");
  let isIn = null;
  grid.onpointerdown = (event) => {
    if (!cellAt(event)) return;
    grid.setPointerCapture(event.pointerId);
    paint(cellAt(event).value, (isIn = cellAt(event).ariaPressed !== "true"));
  };
  grid.onpointermove = (event) => isIn !== null && cellAt(event) && paint(cellAt(event).value, isIn);
  grid.onlostpointercapture = () => {
    isIn = null;
    changed(target);
  };
  grid.onkeydown = (event) => {
    const step = { ArrowLeft: -1, ArrowRight: 1, ArrowUp: -RANKS.length, ArrowDown: RANKS.length }[event.key];
    if (!step && ![" ", "Enter"].includes(event.key)) return;
    event.preventDefault();
    if (step) return grid.children[[...grid.children].indexOf(event.target) + step]?.focus();
    paint(event.target.value, event.target.ariaPressed !== "true");
    changed(target);
  };
  pad.replaceChildren(grid);
};

watchers.push(async () => {
  if (target?.dataset.keys !== "range") return;
  const isHoldem = !field("game").value;
  pad.firstChild.hidden = !isHoldem;
  if (isHoldem && painted.text !== target.value) {
    const own = (painted = { text: target.value, classes: null });
    showRange();
    own.classes = await classesOf(own.text.trim());
  }
  showRange();
});
