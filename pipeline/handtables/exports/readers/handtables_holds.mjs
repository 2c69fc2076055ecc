// Video poker's best holds from holds.bin, as `handtables export engine --paytable` writes it.
// For Node and browsers; it needs handtables.mjs beside it. HOLDS.md describes the file.
//
//     const holds = new Holds(await readFile("holds.bin"));
//     holds.best("As Ks Qs Js 9s");  // [true, true, true, true, false]

import { cardsIn, checked } from "./handtables.mjs";

function choose(n, k) {
  let ways = 1;
  for (let taken = 0; taken < k; taken++) ways = (ways * (n - taken)) / (taken + 1);
  return ways;
}

/** The ids of five cards, such as "As Td 10c 2h Jo", in the order written. */
export function parseDeal(text) {
  const cards = cardsIn(text);
  if (cards?.length !== 5) throw new RangeError(`'${text}' is not five cards, such as As Td 10c 2h Jo`);
  return cards;
}

export class Holds {
  #bytes;
  #cards;

  /** `contents` is holds.bin, as an ArrayBuffer, a Uint8Array or a Buffer. It is copied. */
  constructor(contents) {
    const sizeOf = (bytes) => $HOLDS_AT + choose(bytes[$CARDS_AT], 5);
    this.#bytes = checked(contents, "holds.bin", "$MAGIC", sizeOf);
    this.#cards = this.#bytes[$CARDS_AT];
  }

  /** Whether to keep each card. `deal` is text or five ids. A bad deal throws a RangeError. */
  best(deal) {
    const ids = typeof deal === "string" ? parseDeal(deal) : Array.from(deal);
    const inDeck = (id) => Number.isInteger(id) && id >= 0 && id < this.#cards;
    if (ids.length !== 5 || new Set(ids).size !== 5 || !ids.every(inDeck)) {
      throw new RangeError("a deal is five different cards of the pay table's deck");
    }
    const rising = [...ids].sort((one, other) => one - other);
    const hold = this.#bytes[rising.reduce((at, id, place) => at + choose(id, place + 1), $HOLDS_AT)];
    return ids.map((id) => ((hold >> rising.indexOf(id)) & 1) === 1);
  }
}
