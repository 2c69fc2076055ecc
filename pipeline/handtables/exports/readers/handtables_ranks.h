/* The rank of five to seven poker cards from ranks.bin, as `handtables export engine` writes it.
 *
 * C99 or C++11, no allocation, no global state. It needs handtables.h beside it, for the statuses.
 * RANKS.md describes the file.
 *
 *     ht_ranks ranks;
 *     uint8_t cards[7];
 *     int count, rank, status = ht_open_ranks(&ranks, bytes, size);
 *     if (status == HT_OK) status = ht_parse_cards("As Ks Qs Js Ts 2c 2d", cards, &count);
 *     if (status == HT_OK) status = ht_rank(&ranks, cards, count, &rank);
 */
#ifndef HANDTABLES_RANKS_H
#define HANDTABLES_RANKS_H

#include "handtables.h"

enum { HT_RANKS_FILE_SIZE = $FILE_SIZE };

typedef struct { const uint8_t *bytes; } ht_ranks;

static inline size_t ht_rank_entry_(const ht_ranks *ranks, size_t array, size_t place) {
    return ranks->bytes[array + 2 * place] | (size_t)ranks->bytes[array + 2 * place + 1] << 8;
}

/* Check the contents of ranks.bin. They are not copied: keep them while `ranks` is in use. */
static inline int ht_open_ranks(ht_ranks *ranks, const void *contents, size_t size) {
    const uint8_t *bytes = (const uint8_t *)contents;
    int status = ht_check_(bytes, size, "$MAGIC");
    if (status == HT_OK && size != HT_RANKS_FILE_SIZE) status = HT_DAMAGED;
    ranks->bytes = status == HT_OK ? bytes : NULL;
    if (status == HT_NOT_TABLES) return HT_NOT_RANKS;
    if (status == HT_OTHER_VERSION) return HT_OTHER_RANKS_VERSION;
    return status == HT_DAMAGED ? (int)HT_DAMAGED_RANKS : status;
}

/* The ids of up to seven cards, such as "As Td 10c 2h 2s", in the order written. */
static inline int ht_parse_cards(const char *text, uint8_t cards[7], int *count) {
    *count = ht_read_cards_(text, cards, 7);
    return *count < 0 ? HT_BAD_HAND : HT_OK;
}

/* The rank of the best five of `count` cards, from 1 for a royal flush to 7462. */
static inline int ht_rank(const ht_ranks *ranks, const uint8_t *cards, int count, int *rank) {
    size_t suits[4] = {0, 0, 0, 0}, held[13] = {0}, left = (size_t)count, place;
    if (!ranks->bytes) return HT_NOT_RANKS;
    if (count < 5 || count > 7) return HT_BAD_HAND;
    for (int at = 0; at < count; at++) {
        if (cards[at] >= 52 || suits[cards[at] % 4] >> cards[at] / 4 & 1) return HT_BAD_HAND;
        suits[cards[at] % 4] |= (size_t)1 << cards[at] / 4;
        held[cards[at] / 4]++;
    }
    for (int suit = 0; suit < 4; suit++)
        if ((*rank = (int)ht_rank_entry_(ranks, $FLUSHES_AT, suits[suit])) != 0) return HT_OK;
    place = ht_rank_entry_(ranks, $FIRSTS_AT, left - 5);
    for (size_t own = 13; own-- > 0; left -= held[own])
        place += ht_rank_entry_(ranks, $SKIPS_AT, (8 * own + left) * 5 + held[own]);
    *rank = (int)ht_rank_entry_(ranks, $PLAIN_AT, place);
    return HT_OK;
}

#endif
