import { Tables, parse } from "./handtables.js";

const FULL_HAND = 14, COPIES = 4;
const tables = new Tables(await fetched("shanten.bin.gzipped"));
const namesOf = (counts) => counts.flatMap((count, kind) => Array(count).fill(KIND_NAMES[kind]));
const changed = (counts, kind, by) => counts.map((count, own) => count + by * (own === kind));
const shantenText = (shanten) => ({ "-1": "complete", 0: "ready" })[shanten] ?? `${shanten}-shanten`;
const players = () => Number(byId("players").value);
const inPlay = () => KIND_NAMES.filter((name) => players() === 4 || !/[2-8]m/.test(name));
const score = { asked: 0, right: 0 };
let hand = parse(""), isAsking = false;

function ranked() {
  return tables.discards(hand, players()).sort((a, b) => a.shanten - b.shanten || b.ukeire - a.ukeire);
}

function showAnswer() {
  const size = namesOf(hand).length;
  if (size % 3 === 0) return (byId("verdict").textContent = size ? "Add a tile." : "");
  const shanten = shantenText(tables.shanten(hand, players()));
  const pictures = (kinds) => tileRow(kinds.map((kind) => KIND_NAMES[kind]));
  byId("verdict").textContent = `The hand is ${shanten}.`;
  if (size % 3 === 1) {
    const accepted = tables.accepted(hand, players());
    const ukeire = accepted.reduce((live, kind) => live + COPIES - hand[kind], 0);
    return byId("answer").append(rowTable(["Accepts", "Ukeire"], [[pictures(accepted), ukeire]]));
  }
  const rows = ranked().map((row) => [pictures([row.tile]), row.shanten, row.ukeire, pictures(row.accepted)]);
  byId("answer").append(rowTable(["Discard", "Shanten", "Ukeire", "Accepts"], rows));
}

function show(counts, asking = false) {
  [hand, isAsking] = [counts, asking];
  const names = namesOf(hand);
  const tap = (kind) => (isAsking ? mark(kind) : enter(changed(hand, kind, -1)));
  const focused = all("button", byId("hand")).indexOf(document.activeElement);
  byId("hand").replaceChildren(...names.map((name) => tileButton(name, once(() => tap(KIND_NAMES.indexOf(name))))));
  if (focused >= 0) byId("hand").children[Math.min(focused, names.length - 1)]?.focus();
  for (const key of all("#keys button")) {
    key.disabled = names.length >= FULL_HAND || hand[KIND_NAMES.indexOf(key.value)] >= COPIES || !inPlay().includes(key.value);
  }
  byId("keys").hidden = isAsking;
  byId("hint").textContent = isAsking ? "Tap the discard that leaves the lowest shanten, and then the most ukeire." : "Tap a tile below to add it, and one in the hand to take it out.";
  for (const id of ["answer", "verdict", "error"]) byId(id).replaceChildren();
  history.replaceState(null, "", addressOf({ hand: mpszOf(names), players: players() }));
  if (!isAsking) showAnswer();
}

function enter(counts, asking) {
  byId("text").value = mpszOf(namesOf(counts));
  show(counts, asking);
}

function read() {
  try {
    const counts = parse(byId("text").value);
    const size = namesOf(counts).length;
    // The engine checks a hand as it answers, and has no answer for one that lacks a tile.
    if (size % 3 || size > FULL_HAND) tables.shanten(counts, players());
    else if (size) tables.shanten(changed(counts, counts.indexOf(0, 8), 1), players());
    show(counts);
  } catch (error) {
    hand = parse("");
    for (const id of ["answer", "verdict", "hand"]) byId(id).replaceChildren();
    byId("error").textContent = error.message;
  }
}

function mark(kind) {
  const [best] = ranked();
  const chosen = ranked().find((row) => row.tile === kind);
  const isRight = chosen.shanten === best.shanten && chosen.ukeire === best.ukeire;
  const leaves = (row) => `${KIND_NAMES[row.tile]} leaves ${shantenText(row.shanten)} with ${row.ukeire} tiles`;
  score.asked += 1;
  score.right += isRight;
  show(hand);
  byId("keys").hidden = true;
  byId("hint").textContent = "";
  byId("verdict").textContent = isRight ? `✓ Right: ${leaves(chosen)}.` : `✗ ${leaves(chosen)}, but ${leaves(best)}.`;
  byId("score").textContent = `${score.right} of ${score.asked} right`;
  byId("deal").focus();
}

function deal() {
  const wall = inPlay().flatMap((name) => Array(COPIES).fill(name));
  const draw = () => wall.splice(Math.floor(Math.random() * wall.length), 1)[0];
  enter(parse(Array.from({ length: FULL_HAND }, draw).join("")), true);
}

function open() {
  const { hand: text = "", players: count } = addressed();
  byId("text").value = text;
  byId("players").value = count === "3" ? 3 : 4;
  read();
}

byId("keys").append(...tileKeys(KIND_NAMES, (name) => enter(changed(hand, KIND_NAMES.indexOf(name), 1))));
byId("text").oninput = byId("players").onchange = read;
byId("clear").onclick = () => enter(parse(""));
byId("deal").onclick = once(deal);
addEventListener("hashchange", open);
open();
