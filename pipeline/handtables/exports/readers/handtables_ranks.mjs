// The rank of five to seven poker cards from ranks.bin, as `handtables export engine` writes it.
// For Node and browsers; it needs handtables.mjs beside it. RANKS.md describes the file.
//
//     const ranks = new Ranks(await readFile("ranks.bin"));
//     ranks.rank("As Ks Qs Js Ts 2c 2d");  // 1

import { cardsIn, checked } from "./handtables.mjs";

const BAD_HAND = "a hand is five to seven different cards, such as As Td 10c 2h 2s";

export class Ranks {
  #view;

  /** `contents` is ranks.bin, as an ArrayBuffer, a Uint8Array or a Buffer. It is copied. */
  constructor(contents) {
    this.#view = new DataView(checked(contents, "ranks.bin", "$MAGIC", () => $FILE_SIZE).buffer);
  }

  #entry(array, place) {
    return this.#view.getUint16(array + 2 * place, true);
  }

  /** From 1 for a royal flush to 7462. `hand` is text or ids. A bad hand throws a RangeError. */
  rank(hand) {
    const ids = (typeof hand === "string" ? cardsIn(hand) : hand) ?? [];
    const suits = [0, 0, 0, 0];
    const held = new Array(13).fill(0);
    let left = ids.length;
    if (!(left >= 5 && left <= 7)) throw new RangeError(BAD_HAND);
    for (const id of ids) {
      const isCard = Number.isInteger(id) && id >= 0 && id < 52;
      if (!isCard || (suits[id % 4] >> (id >> 2)) & 1) throw new RangeError(BAD_HAND);
      suits[id % 4] |= 1 << (id >> 2);
      held[id >> 2]++;
    }
    for (const suit of suits) {
      const flush = this.#entry($FLUSHES_AT, suit);
      if (flush) return flush;
    }
    let place = this.#entry($FIRSTS_AT, left - 5);
    for (let rank = 12; rank >= 0; left -= held[rank--]) {
      place += this.#entry($SKIPS_AT, (8 * rank + left) * 5 + held[rank]);
    }
    return this.#entry($PLAIN_AT, place);
  }
}
