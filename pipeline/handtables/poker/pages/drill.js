// A hold is a number: bit i keeps card i of the stored deal. The cards are shown in another order and other suits.
const data = JSON.parse(byId("data").textContent);
const KEY = `handtables drill 1 ${data.name}`;
const losses = new DataView(Uint8Array.from(atob(data.losses), (letter) => letter.charCodeAt(0)).buffer);
const deals = data.facts.map(([line, best, charted, isHard, penalty], number) => ({ number, line, best, charted, isHard, penalty }));
const usual = deals.slice(0, data.usual);
const hard = deals.slice(data.usual).filter((deal) => deal.isHard);
const JOKER = 52;
const HARD_SHARE = 0.85;
// A missed line comes back after so many hands, and once more if it is then played right.
const RETURNS = [3, 8];
// A hold that loses fewer bets than this is no miss.
const TRIFLE = 0.0001;

// `due` lists the lines that must come back. `shown`, `hold` and `isChecked` are of the hand on the table.
const fresh = (isHard) => ({ hands: 0, right: 0, exceptions: 0, lost: 0, due: [], isHard });
let progress;

const pick = (items) => items[Math.floor(Math.random() * items.length)];
const shuffled = (items) => items.map((item) => [Math.random(), item]).sort((a, b) => a[0] - b[0]).map((pair) => pair[1]);
const dealt = () => deals[progress.number];
const lossOf = (hold) => losses.getFloat32(4 * (32 * progress.number + hold), true);
const keeps = (hold, card) => ((hold >> card.bit) & 1) === 1;
const cardsOf = (hold) => progress.shown.filter((card) => keeps(hold, card));
const named = (hold) => cardsOf(hold).map((card) => cardText(data.names[card.id])).join(" ") || "nothing";
const bets = (loss) => `${loss && loss < TRIFLE ? loss.toFixed(9).replace(/([1-9])\d*$/, "$1") : loss.toFixed(4)} bets`;

function outcome() {
  const loss = lossOf(progress.hold);
  return loss < TRIFLE ? "right" : loss <= lossOf(dealt().charted) ? "exception" : "miss";
}

function whyException() {
  const { charted, penalty } = dealt();
  const blamed = progress.shown.find((card) => card.bit === penalty);
  if (!blamed) return "No thrown card causes it: the chart leaves this case out, to stay short.";
  const held = cardsOf(charted).filter((card) => !data.wild.includes(card.id)).map((card) => card.id);
  const ranks = [...held, blamed.id].map((id) => id >> 2);
  const fitsStraight = (own) => new Set(own).size === own.length && Math.max(...own) - Math.min(...own) < 5;
  const isFlush = held.length && held.every((id) => id % 4 === blamed.id % 4);
  const isStraight = held.length && [ranks, ranks.map((rank) => (rank + 1) % 13)].some(fitsStraight);
  const kind = isFlush ? ", which a flush could have used" : isStraight ? ", which a straight could have used" : "";
  return `The cause is the thrown ${cardText(data.names[blamed.id])}${kind}: with many other cards in its place, the chart is right.`;
}

function answer() {
  const { hold } = progress;
  const { line, best, charted } = dealt();
  const [loss, [section, words]] = [lossOf(hold), data.lines[line]];
  const beside = hold === best ? "" : loss ? ` Keeping ${named(best)} is better by only ${bets(loss)}.` : ` Keeping ${named(best)} is worth the same.`;
  const verdict = {
    right: `✓ Right: keep ${named(hold)}.${beside}`,
    exception: `≈ No miss: keeping ${named(hold)} costs ${bets(loss)}, and the chart does no better. The best is to keep ${named(best)}.`,
    miss: `✗ Keeping ${named(hold)} costs ${bets(loss)}. The best is to keep ${named(best)}.`,
  }[outcome()];
  const exception = `This deal is an exception: the chart keeps ${named(charted)}, which costs ${bets(lossOf(charted))}. ${whyException()}`;
  return [verdict, `The chart's line ${line + 1}${section && `, with ${section}`}: ${words}.`, ...(lossOf(charted) < TRIFLE ? [] : [exception])];
}

function show() {
  const { shown, hold, isChecked, hands, right, exceptions, lost } = progress;
  shown.forEach((card, place) => {
    showCard(buttons[place], data.names[card.id], data.wild.includes(card.id) ? "wild" : "", keeps(hold, card) ? "HELD" : "");
    buttons[place].ariaPressed = keeps(hold, card);
  });
  const starred = !isChecked ? 0 : lossOf(hold) ? dealt().best : hold;
  byId("best").replaceChildren(...shown.map((card) => element("span", {}, keeps(starred, card) ? "★ best" : "")));
  byId("answer").replaceChildren(...(isChecked ? answer() : []).map((line) => element("p", {}, line)));
  all("#chart ol li").forEach((item, line) => (item.ariaCurrent = isChecked && line === dealt().line));
  const wasOnStep = document.activeElement.closest(".steps");
  [byId("check").disabled, byId("deal").disabled, byId("hard").checked] = [isChecked, !isChecked, progress.isHard];
  if (wasOnStep) step().focus();
  const apart = exceptions ? `, and ${exceptions} by the chart on its exceptions` : "";
  byId("score").textContent = hands ? `${right} of ${hands - exceptions} right${apart}; ${bets(lost)} lost in all.` : "";
}

function change(changes) {
  progress = { ...progress, ...changes };
  kept("localStorage", KEY, progress);
  show();
}

function start() {
  // At most every other hand is one that is due, so that misses do not crowd all else out.
  const due = !progress.wasDue && progress.due.find((own) => own.at <= progress.hands);
  const others = progress.isHard && hard.length && Math.random() < HARD_SHARE ? hard : usual;
  const { number } = pick(due ? deals.slice(data.usual).filter((own) => own.line === due.line) : others);
  const suits = shuffled([0, 1, 2, 3]);
  const shown = shuffled(data.cards[number].map((id, bit) => ({ bit, id: id < JOKER ? id - (id % 4) + suits[id % 4] : id })));
  change({ number, shown, hold: 0, isChecked: false, wasDue: Boolean(due) });
}

function dueAfter(isMiss) {
  const { line } = dealt();
  const waiting = progress.due.find((own) => own.line === line);
  // A hand of that line that came early by chance does not count as its return.
  if (!isMiss && !(waiting?.at <= progress.hands)) return progress.due;
  const round = isMiss ? 0 : waiting.round + 1;
  const again = round < RETURNS.length ? [{ line, round, at: progress.hands + RETURNS[round] }] : [];
  return [...progress.due.filter((own) => own !== waiting), ...again];
}

function check() {
  const { hands, right, exceptions, lost, hold } = progress;
  const is = (name) => outcome() === name;
  const tally = { hands: hands + 1, right: right + is("right"), exceptions: exceptions + is("exception"), lost: lost + lossOf(hold) };
  change({ ...tally, due: dueAfter(is("miss")), isChecked: true });
}

function resume() {
  progress = kept("localStorage", KEY) ?? progress ?? fresh(false);
  progress.shown ? show() : start();
}

const step = () => byId(progress.isChecked ? "deal" : "check");
const buttons = [0, 1, 2, 3, 4].map((place) => {
  const onclick = () => void (progress.isChecked || change({ hold: progress.hold ^ (1 << progress.shown[place].bit) }));
  return byId("cards").appendChild(element("button", { onclick }));
});
byId("check").onclick = check;
byId("deal").onclick = start;
byId("hard").onchange = ({ target }) => change({ isHard: target.checked });
byId("again").onclick = () => {
  progress = fresh(progress.isHard);
  start();
  step().focus();
};
// Enter acts on what the Tab key has reached. A click or the chart must not take it from the drill.
for (const part of [...buttons, ...all("summary")]) part.onmousedown = (event) => event.preventDefault();
all("summary")[0].onclick = () => step().focus({ preventScroll: true });
addEventListener("keydown", (event) => {
  if (event.repeat && event.key === "Enter") event.preventDefault();
  if (event.altKey || event.ctrlKey || event.metaKey || event.repeat) return;
  buttons[event.key - 1]?.click();
  if (event.key === "Enter" && !event.target.closest("button:enabled, summary")) step().click();
});
// Another tab, or a later visit before Back, may have played on.
addEventListener("storage", resume);
addEventListener("pageshow", resume);
resume();
