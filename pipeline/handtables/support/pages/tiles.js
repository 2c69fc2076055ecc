// A tile is written as its name and its marks, such as "4s*". The page holds the pictures.
const MARKS = {
  "*": ["turned", "on its side"],
  _: ["thrown", "thrown straight back"],
  "^": ["called", "called"],
  "!": ["offered", "on offer"],
};
const PICTURES = JSON.parse(byId("pictures")?.textContent ?? "{}");
const HONOURS = ["East", "South", "West", "North", "white", "green", "red"];
const KIND_NAMES = Array.from({ length: 34 }, (_, kind) => (kind % 9) + 1 + "mpsz"[Math.floor(kind / 9)]);

function picture(text) {
  const name = text.match(/^\?|^\d[mpsz]/)[0];
  const marks = [...text.slice(name.length)].map((mark) => MARKS[mark]);
  const spoken = name[1] === "z" ? `${name}, ${HONOURS[name[0] - 1]}` : name.replace("?", "face down");
  const title = [spoken, ...marks.map((mark) => mark[1])].join(", ");
  const image = element("img", { src: PICTURES[name], alt: title });
  return element("i", { className: marks.map((mark) => mark[0]).join(" "), title }, image);
}

const tileRow = (names) => element("span", { className: "tiles" }, ...names.map(picture));

// A page may hold rows of tiles as their names.
function drawTiles(root) {
  for (const run of all(".tiles", root)) run.replaceChildren(...run.textContent.split(" ").filter(Boolean).map(picture));
}

function tileButton(name, act) {
  return element("button", { type: "button", className: "tiles", value: name, onclick: act }, picture(name));
}

// Tiles to tap, a row for each suit.
function tileKeys(names, act) {
  const row = (suit) => names.filter((name) => name[1] === suit).map((name) => tileButton(name, () => act(name)));
  return [..."mpsz"].map((suit) => element("div", { className: "keys" }, ...row(suit)));
}

// Tiles in order, as mpsz: 1m 2m 3p is 12m3p.
const mpszOf = (names) => names.join("").replace(/([mpsz])(?=\d\1)/g, "");
