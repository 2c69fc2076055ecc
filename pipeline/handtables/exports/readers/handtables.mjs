// Mahjong shanten and ukeire from shanten.bin, as `handtables export engine` writes it.
// For Node and browsers; no dependencies. LAYOUT.md describes the file.
//
//     const tables = new Tables(await readFile("shanten.bin"));
//     tables.shanten("123m456p789s1122z");  // 0

export const RELEASE = "$RELEASE";
export const FORMAT_VERSION = $FORMAT_VERSION;

const FILE_SIZE = $FILE_SIZE;
const KINDS = $KINDS;

// Where the arrays start.
const SUIT_HALVES = $SUIT_HALVES_AT;
const HONOR_HALVES = $HONOR_HALVES_AT;
const TERMINAL_HALVES = $TERMINAL_HALVES_AT;
const MERGED = $MERGED_AT;
const REGULAR = $REGULAR_AT;
const CLASSES = $CLASSES_AT;

function crc32(bytes) {
  let crc = -1;
  for (const byte of bytes) {
    crc ^= byte;
    for (let bit = 0; bit < 8; bit++) crc = (crc >>> 1) ^ (-(crc & 1) & 0xedb88320);
  }
  return ~crc >>> 0;
}

/** A copy of an exported file's bytes. Throws if a reader would misread them. */
export function checked(contents, name, magic, sizeOf) {
  const bytes = new Uint8Array(contents).slice();
  const view = new DataView(bytes.buffer);
  if (bytes.length < $HEADER_SIZE || String.fromCharCode(...bytes.subarray(0, 8)) !== magic) {
    throw new Error(`these bytes are not a ${name}`);
  }
  if (view.getUint32($VERSION_AT, true) !== FORMAT_VERSION) {
    throw new Error(`${name} has another format version; use its own reader`);
  }
  if (bytes.length !== sizeOf(bytes) || crc32(bytes.subarray($HEADER_SIZE)) !== view.getUint32($CRC_AT, true)) {
    throw new Error(`${name} is damaged; export it again`);
  }
  return bytes;
}

/** For the poker readers: the ids of the cards in a text, or null if it holds anything else. */
export function cardsIn(text) {
  const card = /(10|[$RANKS])([$SUITS])|jo/gi;
  if (/[^\s,]/.test(text.replace(card, ""))) return null;
  let joker = 52;
  return [...text.matchAll(card)].map(([, rank, suit]) => {
    if (!rank) return joker++;
    return 4 * "$RANKS".indexOf(rank.toUpperCase().replace("10", "T")) + "$SUITS".indexOf(suit.toLowerCase());
  });
}

/** The 34 counts of mpsz text, such as "123m406p789s1122z". Leave called melds out. */
export function parse(text) {
  const plain = text.replace(/[ \t\r\n]/g, "").toLowerCase();
  if (!/^(\d+[mps]|[1-7]+z)*$/.test(plain)) {
    throw new RangeError(`'${text}' is not concealed tiles in mpsz, such as 123m456p789s1122z`);
  }
  const hand = new Array(KINDS).fill(0);
  for (const [, digits, suit] of plain.matchAll(/(\d+)(.)/g)) {
    for (const digit of digits) hand[9 * "mpsz".indexOf(suit) + (Number(digit) || 5) - 1]++;
  }
  return hand;
}

const isInPlay = (tile, players) => players === 4 || tile === 0 || tile >= 8;
const tilesIn = (hand) => hand.reduce((tiles, count) => tiles + count);

/** The counts of mpsz text, or the counts that were given. Throws if a set cannot hold them. */
function countsOf(given, players) {
  const hand = typeof given === "string" ? parse(given) : given;
  if (players !== 3 && players !== 4) throw new RangeError("players must be 3 or 4");
  if (hand?.length !== KINDS) throw new RangeError(`a hand is mpsz text or ${KINDS} counts`);
  for (let tile = 0; tile < KINDS; tile++) {
    const count = hand[tile];
    if (!Number.isInteger(count) || count < 0 || count > 4) {
      const name = `${(tile % 9) + 1}${"mpsz"[Math.floor(tile / 9)]}`;
      throw new RangeError(`a tile has 0 to 4 copies, and ${name} has ${count}`);
    }
    if (count > 0 && !isInPlay(tile, players)) {
      throw new RangeError("three players play without 2m to 8m");
    }
  }
  return hand;
}

/** The counts from tile `first` up to tile `end`, as a number in base five. */
function key(hand, first, end) {
  let value = 0;
  for (let tile = Math.min(end, KINDS) - 1; tile >= first; tile--) value = 5 * value + hand[tile];
  return value;
}

export class Tables {
  #bytes;
  #view;

  /** `contents` is shanten.bin, as an ArrayBuffer, a Uint8Array or a Buffer. It is copied. */
  constructor(contents) {
    this.#bytes = checked(contents, "shanten.bin", "$MAGIC", () => FILE_SIZE);
    this.#view = new DataView(this.#bytes.buffer);
  }

  /**
   * The shanten of each form; the last two are null below 13 tiles. `hand` is mpsz text, or the
   * counts of 1m-9m, 1p-9p, 1s-9s, 1z-7z. A bad hand throws a RangeError.
   */
  shantenByForm(hand, players = 4) {
    hand = countsOf(hand, players);
    const bytes = this.#bytes;
    const characters = players === 3 ? TERMINAL_HALVES : SUIT_HALVES;
    let tiles = 0, kinds = 0, pairs = 0, orphanKinds = 0, orphanPairs = 0;
    const indexes = [characters, SUIT_HALVES, SUIT_HALVES, HONOR_HALVES].map((halves, suit) => {
      const low = halves + 8 * key(hand, 9 * suit, 9 * suit + 4);
      const high = halves + 8 * ($LOW_HALVES + key(hand, 9 * suit + 4, 9 * suit + 9));
      tiles += bytes[low + 3] + bytes[high + 3];
      kinds += bytes[low + 4] + bytes[high + 4];
      pairs += bytes[low + 5] + bytes[high + 5];
      orphanKinds += bytes[low + 6] + bytes[high + 6];
      orphanPairs += bytes[low + 7] + bytes[high + 7];
      return (this.#view.getUint32(low, true) + this.#view.getUint32(high, true)) & 0xffffff;
    });
    if (tiles > 14 || tiles % 3 === 0) {
      throw new RangeError("a hand has 1 to 14 tiles, and not a multiple of 3");
    }
    const whole = indexes
      .map((index) => bytes[CLASSES + index])
      .reduce((left, right) => bytes[MERGED + $CLASSES * left + right]);
    return {
      regular: this.#view.getInt8(REGULAR + $CLASSES * Math.floor(tiles / 3) + whole),
      sevenPairs: tiles < 13 ? null : 13 - pairs - Math.min(kinds, 7),
      thirteenOrphans: tiles < 13 ? null : 13 - orphanKinds - Math.min(orphanPairs, 1),
    };
  }

  /** The least of the three forms; -1 is a complete hand. */
  shanten(hand, players = 4) {
    const { regular, sevenPairs, thirteenOrphans } = this.shantenByForm(hand, players);
    return Math.min(regular, sevenPairs ?? regular, thirteenOrphans ?? regular);
  }

  /** The tiles, 0 (1m) to 33 (7z), that lower the shanten of a hand about to draw. */
  accepted(hand, players = 4) {
    const held = Array.from(countsOf(hand, players));
    const shanten = this.shanten(held, players);
    if (tilesIn(held) % 3 !== 1) throw new RangeError("only a hand of 3n+1 tiles is about to draw");
    return [...held.keys()].filter((tile) => {
      if (held[tile] === 4 || !isInPlay(tile, players)) return false;
      held[tile]++;
      const lowers = this.shanten(held, players) < shanten;
      held[tile]--;
      return lowers;
    });
  }

  /**
   * `{ tile, shanten, ukeire, accepted }` for each tile of a hand that must discard, in tile order.
   * `seen` is the visible tiles outside the hand, its own melds too, as mpsz text or counts.
   */
  discards(hand, players = 4, seen = "") {
    const held = Array.from(countsOf(hand, players));
    const outside = countsOf(seen, players);
    this.shanten(held, players);
    if (tilesIn(held) % 3 !== 2) throw new RangeError("only a hand of 3n+2 tiles must discard");
    const visible = countsOf(held.map((count, tile) => count + outside[tile]), players);
    return [...held.keys()].filter((tile) => held[tile]).map((tile) => {
      const left = held.map((count, other) => count - (other === tile));
      const accepted = this.accepted(left, players);
      const ukeire = accepted.reduce((live, drawn) => live + 4 - visible[drawn], 0);
      return { tile, shanten: this.shanten(left, players), ukeire, accepted };
    });
  }
}
