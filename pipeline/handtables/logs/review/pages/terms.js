// The page holds tiles as text, which keeps it small. A section is drawn when it is first shown.
const terms = all("#terms dt").map((term) => ({
  pattern: new RegExp(`\\b(?:${term.dataset.pattern})\\b`, "i"),
  meaning: `${term.textContent}: ${term.nextElementSibling.textContent}`,
}));

function explain(text, unused) {
  for (const term of unused) {
    const match = term.pattern.exec(text.data);
    if (!match) continue;
    const word = text.splitText(match.index);
    const rest = word.splitText(match[0].length);
    const button = Object.assign(document.createElement("button"), { className: "term", textContent: word.data });
    button.onclick = () => {
      const meaning = document.getElementById("meaning");
      meaning.textContent = term.meaning;
      meaning.showPopover();
    };
    word.replaceWith(button);
    unused.delete(term);
    for (const part of [text, rest]) explain(part, unused);
    return;
  }
}

function draw(section) {
  if (section.dataset.drawn) return;
  section.dataset.drawn = true;
  drawTiles(section);
  // A term is explained once in a section, so that the Tab key soon gets through.
  const unused = new Set(terms);
  for (const part of all(".terms, .options [colspan]", section)) {
    const walker = document.createTreeWalker(part, NodeFilter.SHOW_TEXT);
    const texts = [];
    while (walker.nextNode()) texts.push(walker.currentNode);
    for (const text of texts) explain(text, unused);
  }
}
