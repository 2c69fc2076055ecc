// A hold is a number: bit i keeps card i of the stored deal. The cards are shown in another order and other suits.
const byId = (id) => document.getElementById(id);
const data = JSON.parse(byId("data").textContent);
const losses = new DataView(Uint8Array.from(atob(data.losses), (letter) => letter.charCodeAt(0)).buffer);
const deals = data.facts.map(([line, best, charted, isHard], number) => ({ number, line, best, charted, isHard }));
const usual = deals.slice(0, data.usual);
const hard = deals.slice(data.usual).filter((deal) => deal.isHard);
const JOKER = 52;
const HARD_SHARE = 0.85;
// A missed line comes back after so many hands, and once more if it is then played right.
const RETURNS = [3, 8];

const tally = { hands: 0, right: 0, lost: 0 };
const due = new Map();
let deal, shown, hold, isChecked;

const pick = (items) => items[Math.floor(Math.random() * items.length)];
const shuffled = (items) => items.map((item) => [Math.random(), item]).sort((a, b) => a[0] - b[0]).map((pair) => pair[1]);
const lossOf = (kept) => losses.getFloat32(4 * (32 * deal.number + kept), true);
const keeps = (kept, card) => ((kept >> card.bit) & 1) === 1;
const named = (kept) => shown.filter((card) => keeps(kept, card)).map((card) => data.faces[card.id]).join(" ") || "nothing";

function nextDeal() {
  const [line] = [...due].find(([, when]) => when.at <= tally.hands) ?? [];
  if (line !== undefined) return pick(deals.slice(data.usual).filter((own) => own.line === line));
  return pick(byId("hard").checked && hard.length && Math.random() < HARD_SHARE ? hard : usual);
}

function remember(isRight) {
  // A hand of that line that came early by chance does not count as its return.
  if (isRight && due.get(deal.line)?.at >= tally.hands) return;
  const round = isRight ? due.get(deal.line)?.round + 1 : 0;
  due.delete(deal.line);
  if (round < RETURNS.length) due.set(deal.line, { round, at: tally.hands + RETURNS[round] - 1 });
}

const buttons = [0, 1, 2, 3, 4].map((place) => {
  const button = byId("cards").appendChild(document.createElement("button"));
  button.onclick = () => {
    if (!isChecked) hold ^= 1 << shown[place].bit;
    draw();
  };
  return button;
});
const element = (tag, textContent) => Object.assign(document.createElement(tag), { textContent });

function draw() {
  shown.forEach((card, place) => {
    const button = buttons[place];
    button.replaceChildren(element("small", data.wild.includes(card.id) ? "wild" : ""), data.faces[card.id]);
    button.append(element("small", keeps(hold, card) ? "HELD" : ""));
    button.className = /[♦♥]/.test(data.faces[card.id]) ? "red" : "";
    button.dataset.card = data.names[card.id];
    button.ariaPressed = keeps(hold, card);
  });
  byId("best").replaceChildren(...shown.map((card) => element("span", isChecked && keeps(deal.best, card) ? "★ best" : "")));
  byId("go").textContent = isChecked ? "Deal" : "Check";
  byId("score").textContent = tally.hands ? `${tally.right} of ${tally.hands} right; ${tally.lost.toFixed(4)} bets lost in all.` : "";
}

function start() {
  const suits = shuffled([0, 1, 2, 3]);
  [deal, hold, isChecked] = [nextDeal(), 0, false];
  shown = shuffled(data.cards[deal.number].map((id, bit) => ({ bit, id: id < JOKER ? id - (id % 4) + suits[id % 4] : id })));
  byId("answer").replaceChildren();
  draw();
}

function check() {
  const [loss, [dealt, words]] = [lossOf(hold), data.lines[deal.line]];
  const cost = (own) => `${own < 0.00005 ? own.toPrecision(1) : own.toFixed(4)} bets`;
  const lines = [
    loss ? `✗ Keeping ${named(hold)} costs ${cost(loss)}. The best is to keep ${named(deal.best)}.` : `✓ Right: keep ${named(hold)}.`,
    `The chart's line ${deal.line + 1}${dealt && `, with ${dealt}`}: ${words}.`,
  ];
  if (lossOf(deal.charted)) lines.push(`This deal is an exception: the chart keeps ${named(deal.charted)}, which costs ${cost(lossOf(deal.charted))}.`);
  byId("answer").replaceChildren(...lines.map((line) => element("p", line)));
  Object.assign(tally, { hands: tally.hands + 1, right: tally.right + !loss, lost: tally.lost + loss });
  remember(!loss);
  isChecked = true;
  draw();
}

byId("go").onclick = () => (isChecked ? start() : check());
addEventListener("keydown", (event) => {
  if (event.altKey || event.ctrlKey || event.metaKey || event.repeat) return;
  buttons[event.key - 1]?.click();
  if (event.key === "Enter" && event.target.tagName !== "SUMMARY") {
    event.preventDefault();
    byId("go").click();
  }
});
start();
