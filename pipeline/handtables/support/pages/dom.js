const all = (selector, root = document) => [...root.querySelectorAll(selector)];
const byId = (id) => document.getElementById(id);

// A child that is text stays text.
function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

function rowTable(columns, rows) {
  const line = (tag, cells) => element("tr", {}, ...cells.map((cell) => element(tag, {}, cell)));
  return element("table", {}, element("thead", {}, line("th", columns)), element("tbody", {}, ...rows.map((row) => line("td", row))));
}

// The second tap of a double one would land on whatever has taken the first one's place.
const once = (act) => (event) => event.detail > 1 || act(event.currentTarget);

// A browser may refuse to keep anything for a page. It then works all the same, until it is closed.
function kept(store, key, value) {
  try {
    if (value !== undefined) window[store].setItem(key, JSON.stringify(value));
    return JSON.parse(window[store].getItem(key));
  } catch {
    return null;
  }
}
