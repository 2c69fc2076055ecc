/* Video poker's best holds from holds.bin, as `handtables export engine --paytable` writes it.
 *
 * C99 or C++11, no allocation, no global state. It needs handtables.h beside it, for the statuses.
 * HOLDS.md describes the file and lists the pay table.
 *
 *     ht_holds holds;
 *     uint8_t deal[5];
 *     int status = ht_open_holds(&holds, bytes, size);
 *     if (status == HT_OK) status = ht_parse_deal("As Ks Qs Js 9s", deal);
 *     if (status != HT_OK) puts(ht_message(status));
 *     else printf("%d\n", ht_best_hold(&holds, deal));
 */
#ifndef HANDTABLES_HOLDS_H
#define HANDTABLES_HOLDS_H

#include "handtables.h"

enum { HT_HOLDS_FILE_SIZE = $FILE_SIZE, HT_JOKER = 52 };

typedef struct { const uint8_t *bytes; } ht_holds;

/* C(n, k), for k up to 5. */
static inline size_t ht_choose_(size_t n, size_t k) {
    size_t ways = 1;
    for (size_t taken = 0; taken < k && ways; taken++) ways = ways * (n - taken) / (taken + 1);
    return ways;
}

/* Check the contents of holds.bin. They are not copied: keep them while `holds` is in use. */
static inline int ht_open_holds(ht_holds *holds, const void *contents, size_t size) {
    const uint8_t *bytes = (const uint8_t *)contents;
    int status = ht_check_(bytes, size, "$MAGIC");
    if (status == HT_OK && (size < $HOLDS_AT || ht_u32_(bytes + $CARDS_AT) > HT_JOKER + 2 ||
                            size != $HOLDS_AT + ht_choose_(ht_u32_(bytes + $CARDS_AT), 5)))
        status = HT_DAMAGED;
    holds->bytes = status == HT_OK ? bytes : NULL;
    if (status == HT_NOT_TABLES) return HT_NOT_HOLDS;
    if (status == HT_OTHER_VERSION) return HT_OTHER_HOLDS_VERSION;
    return status == HT_DAMAGED ? (int)HT_DAMAGED_HOLDS : status;
}

/* The ids of five cards, such as "As Td 10c 2h Jo", in the order written. */
static inline int ht_parse_deal(const char *text, uint8_t deal[5]) {
    return ht_read_cards_(text, deal, 5) == 5 ? HT_OK : HT_BAD_DEAL;
}

/* Bit i of the result keeps deal[i]. A bad deal gives HT_ERROR or more. */
static inline int ht_best_hold(const ht_holds *holds, const uint8_t deal[5]) {
    size_t number = 0, lower[5] = {0, 0, 0, 0, 0};
    int kept = 0;
    if (!holds->bytes) return HT_NOT_HOLDS;
    for (int place = 0; place < 5; place++) {
        if (deal[place] >= ht_u32_(holds->bytes + $CARDS_AT)) return HT_BAD_CARD;
        for (int other = 0; other < 5; other++) {
            if (other != place && deal[other] == deal[place]) return HT_BAD_CARD;
            lower[place] += deal[other] < deal[place];
        }
        number += ht_choose_(deal[place], lower[place] + 1);
    }
    for (int place = 0; place < 5; place++)
        kept |= (holds->bytes[$HOLDS_AT + number] >> lower[place] & 1) << place;
    return kept;
}

#endif
