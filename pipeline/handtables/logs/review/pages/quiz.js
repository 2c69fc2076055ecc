// Progress has the questions that are still to come, the choice made in the first, and the score.
const KEY = `handtables quiz 1 ${document.querySelector("main").dataset.name}`;
// A missed question comes back after so many others.
const RETURNS_AFTER = 3;
const questions = all(".question");
const fresh = () => ({ queue: questions.map((_, number) => number), choice: null, asked: 0, right: 0 });
const answerOf = ({ queue, choice }) => all(".answer", questions[queue[0]])[choice];
const isRight = (state) => !answerOf(state).classList.contains("mistake");
let progress = kept("localStorage", KEY) ?? fresh();

function show() {
  const { queue, choice, asked, right } = progress;
  const question = questions[queue[0]];
  for (const each of questions) each.hidden = each !== question;
  byId("score").textContent = `${right} of ${asked} right; ${queue.length} to go`;
  byId("done").hidden = Boolean(question);
  if (!question) return;
  draw(question);
  all(".answer", question).forEach((answer, number) => (answer.hidden = number !== choice));
  for (const part of all(".after", question)) part.hidden = choice === null;
  for (const button of all("[data-option]", question)) {
    button.disabled = choice !== null;
    button.ariaPressed = Number(button.dataset.option) === choice;
  }
}

function move(changes, focused) {
  progress = { ...progress, ...changes };
  kept("localStorage", KEY, progress);
  show();
  (questions[progress.queue[0]]?.querySelector(focused) ?? byId("again")).focus();
}

function choose(choice) {
  const right = progress.right + isRight({ ...progress, choice });
  move({ choice, asked: progress.asked + 1, right }, ".next");
}

function next() {
  const [first, ...queue] = progress.queue;
  if (!isRight(progress)) queue.splice(RETURNS_AFTER, 0, first);
  move({ queue, choice: null }, "h2");
}

for (const button of all("[data-option]")) button.onclick = once(() => choose(Number(button.dataset.option)));
for (const button of all(".next")) button.onclick = once(next);
byId("again").onclick = once(() => move(fresh(), "h2"));
addEventListener("keydown", (event) => {
  if (event.repeat && ["Enter", " "].includes(event.key)) event.preventDefault();
  const step = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
  const buttons = all(".question:not([hidden]) [data-option]:enabled");
  if (!step || event.altKey || !buttons.length) return;
  const at = buttons.indexOf(document.activeElement);
  buttons.at(at < 0 ? Math.min(step, 0) : (at + step) % buttons.length).focus();
});
show();
