// Tiles to tap into a field. An entry is a tile with its marks, or a meld in its brackets.
const namesIn = (text) => [...text.matchAll(/(\d+)([mpsz])/g)].flatMap(([, digits, suit]) => [...digits].map((digit) => digit + suit));
const isMeld = (entry) => "[(".includes(entry[0]);

const ENTRIES = /[[(][^\])]*[\])]|\d+[mpsz][*_^]*/g;
// A tap writes the field anew, which would lose anything else.
const isAllEntries = (own) => !/[^\s,]/.test(own.value.toLowerCase().replace(ENTRIES, ""));

function entriesOf(own) {
  const found = own.value.toLowerCase().match(ENTRIES) ?? [];
  const apart = (run) => namesIn(run).map((name, at, names) => name + (at === names.length - 1 ? run.match(/[*_^]*$/)[0] : ""));
  return found.flatMap((run) => (isMeld(run) ? [run] : apart(run)));
}

function write(own, entries) {
  const tiles = entries.filter((entry) => !isMeld(entry));
  const isRiver = ["river", "opponent"].includes(own.dataset.keys);
  own.value = [isRiver ? tiles.join(" ") : mpszOf(tiles), ...entries.filter(isMeld)].join(" ").trim();
  changed(own);
}

const plain = (name) => name.replace("0", "5");
const sets = (name, copies) => mpszOf([name, ...Array(copies - 1).fill(plain(name))]);
const run = (name) => mpszOf([name, ...[1, 2].map((step) => Number(plain(name)[0]) + step + name[1])]);
// All four fives include the red one.
const hasReds = () => !byId("pictures").dataset.noReds.split(" ").includes(field("rules").value) && !/red.fives=0/.test(field("rules").value);
const four = (name) => sets(/5[mps]/.test(name) && hasReds() ? `0${name[1]}` : name, 4);
const MELDS = {
  chi: (name) => /[0-7][mps]/.test(name) && `[${run(name)}]`,
  pon: (name) => `[${sets(name, 3)}]`,
  kan: (name) => `[${four(name)}]`,
  "closed kan": (name) => `(${four(name)})`,
};
const TILE = { tile: (name) => name };
const DISCARDS = { ...TILE, riichi: (name) => `${name}*`, "thrown back": (name) => `${name}_` };
const WAYS = { hand: { ...TILE, ...MELDS }, river: DISCARDS, opponent: { ...DISCARDS, ...MELDS, north: (name) => name === "4z" && "[4z]" }, tiles: TILE, one: TILE };
const tileFields = keyed.filter((own) => WAYS[own.dataset.keys]);
let way = "tile";

// A called discard is counted in its meld. The winning tile and the one on offer may be listed already.
function tilesInUse() {
  const listed = (own) => entriesOf(own).filter((entry) => !entry.includes("^")).flatMap(namesIn);
  const repeats = {
    win: () => entriesOf(field("hand")).filter((entry) => !isMeld(entry)).length % 3 === 2,
    offered: () => entriesOf(field(field("offered_by").value || "left")).findLast((entry) => !isMeld(entry))?.startsWith(field("offered").value),
  };
  const isReplaced = (own) => own === target && own.dataset.keys === "one";
  const counted = [...tileFields, field("seen")].filter((own) => own && !isReplaced(own) && !repeats[own.name]?.());
  const norths = Array(Math.min(parseInt(field("norths").value) || 0, 4)).fill("4z");
  return [...counted.flatMap(listed), ...norths].map(plain);
}

function fits(name, inUse) {
  const entry = WAYS[target.dataset.keys][way](name);
  if (target.name === "win" && entriesOf(field("hand")).filter((own) => !isMeld(own)).length % 3 === 2) return entriesOf(field("hand")).includes(name);
  const added = entry ? namesIn(entry).map(plain) : [];
  return entry && added.every((kind) => [...inUse, ...added].filter((own) => own === kind).length <= 4);
}

function tap(name) {
  const entry = WAYS[target.dataset.keys][way](name);
  way = "tile";
  write(target, target.dataset.keys === "one" ? [entry] : [...entriesOf(target), entry]);
}

function tilePad() {
  way = "tile";
  const ways = Object.keys(WAYS[target.dataset.keys]);
  const button = (own) => element("button", { type: "button", onclick: () => ((way = own), redraw()) }, own);
  pad.replaceChildren(element("p", { hidden: ways.length < 2 }, ...ways.map(button)), ...tileKeys([...KIND_NAMES, "0m", "0p", "0s"], tap));
}

function showEntered(own, row) {
  if (row.dataset.text === own.value) return;
  row.dataset.text = own.value;
  const entries = entriesOf(own);
  const button = (entry, at) => {
    const names = (isMeld(entry) ? namesIn(entry) : [entry]).filter((name) => PICTURES[name.slice(0, 2)]);
    const takeBack = once(() => {
      write(own, entries.toSpliced(at, 1));
      (row.children[at] ?? row.lastChild)?.focus();
    });
    return element("button", { type: "button", className: isMeld(entry) ? "tiles meld" : "tiles", ariaLabel: `Take back ${entry}`, disabled: !isAllEntries(own), onclick: takeBack }, ...names.map(picture));
  };
  row.replaceChildren(...entries.map(button));
}

for (const kind in WAYS) PADS[kind] = tilePad;
for (const own of tileFields) {
  own.parentNode.after(element("div", { className: "entered" }));
  watchers.push(() => showEntered(own, own.parentNode.nextSibling));
}
if (tileFields.length)
  watchers.push(() => {
    const isThree = field("players").value === "3";
    const inUse = tilesInUse();
    if (field("across")) field("across").closest(".field").hidden = isThree && !field("across").value;
    for (const key of all("button.tiles", pad)) key.disabled = !isAllEntries(target) || (isThree && /[02-8]m/.test(key.value)) || !fits(key.value, inUse);
    for (const button of all("p button", pad)) Object.assign(button, { ariaPressed: button.textContent === way, hidden: button.textContent === (isThree ? "chi" : "north") });
  });
