// A card is written as "Td", or "Jo" for a joker.
const RANKS = "23456789TJQKA";
const SUIT_SYMBOLS = { c: "♣", d: "♦", h: "♥", s: "♠" };
const cardText = (name) => (name === "Jo" ? "Joker" : name[0].replace("T", "10") + SUIT_SYMBOLS[name[1]]);

// With small words above and below its face.
function showCard(shown, name, above = "", below = "") {
  shown.className = `card${"dh".includes(name[1]) ? " red" : ""}${name === "Jo" ? " joker" : ""}`;
  shown.dataset.card = name;
  shown.replaceChildren(element("small", {}, above), cardText(name), element("small", {}, below));
  return shown;
}

// The 169 starting hands, with the suited ones above the pairs.
function rangeGrid(cellOf) {
  const ranks = [...RANKS].reverse();
  const names = ranks.flatMap((a, row) => ranks.map((b, at) => (row > at ? `${b}${a}o` : a + b + (row < at ? "s" : ""))));
  return element("div", { className: "range" }, ...names.map(cellOf));
}

function shade(cell, share) {
  cell.style.setProperty("--share", `${100 * share}%`);
  cell.title = `${cell.textContent}: ${Math.round(100 * share)}%`;
  return cell;
}
