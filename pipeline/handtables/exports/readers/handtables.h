/* Mahjong shanten and ukeire from shanten.bin, as `handtables export engine` writes it.
 *
 * C99 or C++11, no allocation, no global state; one ht_tables may serve many threads.
 * LAYOUT.md describes the file.
 *
 *     ht_tables tables;
 *     uint8_t hand[HT_KINDS];
 *     int status = ht_open(&tables, bytes, size);
 *     if (status == HT_OK) status = ht_parse("123m456p789s1122z", hand);
 *     if (status != HT_OK) puts(ht_message(status));
 *     else printf("%d\n", ht_shanten(&tables, hand, 4));
 */
#ifndef HANDTABLES_H
#define HANDTABLES_H

#include <ctype.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#define HT_RELEASE "$RELEASE"
enum { HT_FORMAT_VERSION = $FORMAT_VERSION, HT_FILE_SIZE = $FILE_SIZE, HT_KINDS = $KINDS };

/* Errors lie above every shanten, so a search for the least shanten never picks a bad hand. */
enum {
    HT_OK = 0,
    HT_NO_FORM = 99,
    HT_ERROR = 100,
    HT_NOT_TABLES = HT_ERROR,
    HT_OTHER_VERSION,
    HT_DAMAGED,
    HT_BAD_PLAYERS,
    HT_BAD_TEXT,
    HT_BAD_COPIES,
    HT_BAD_TILE,
    HT_BAD_SIZE,
    HT_NOT_HOLDS,
    HT_OTHER_HOLDS_VERSION,
    HT_DAMAGED_HOLDS,
    HT_BAD_DEAL,
    HT_BAD_CARD,
    HT_NOT_DRAWING,
    HT_NOT_DISCARDING,
    HT_NOT_RANKS,
    HT_OTHER_RANKS_VERSION,
    HT_DAMAGED_RANKS,
    HT_BAD_HAND,
    HT_NOT_HELD = 127
};

typedef struct { const uint8_t *bytes; } ht_tables;

/* Below 13 tiles, seven_pairs and thirteen_orphans are HT_NO_FORM. */
typedef struct { int regular, seven_pairs, thirteen_orphans; } ht_forms;

/* What a discard leaves. A tile that is not held has HT_NOT_HELD, -1 and 0. */
typedef struct { int shanten, ukeire; uint64_t accepted; } ht_discard;

/* Where the arrays start. */
enum {
    HT_SUIT_HALVES_ = $SUIT_HALVES_AT,
    HT_HONOR_HALVES_ = $HONOR_HALVES_AT,
    HT_TERMINAL_HALVES_ = $TERMINAL_HALVES_AT,
    HT_MERGED_ = $MERGED_AT,
    HT_REGULAR_ = $REGULAR_AT,
    HT_CLASSES_ = $CLASSES_AT
};

static inline const char *ht_message(int status) {
    switch (status) {
    case HT_NOT_TABLES: return "these bytes are not a shanten.bin";
    case HT_OTHER_VERSION: return "shanten.bin has another format version; use its own reader";
    case HT_DAMAGED: return "shanten.bin is damaged; export it again";
    case HT_BAD_PLAYERS: return "players must be 3 or 4";
    case HT_BAD_TEXT: return "the hand is not concealed tiles in mpsz, such as 123m456p789s1122z";
    case HT_BAD_COPIES: return "a tile has 0 to 4 copies";
    case HT_BAD_TILE: return "three players play without 2m to 8m";
    case HT_BAD_SIZE: return "a hand has 1 to 14 tiles, and not a multiple of 3";
    case HT_NOT_HOLDS: return "these bytes are not a holds.bin";
    case HT_OTHER_HOLDS_VERSION: return "holds.bin has another format version; use its own reader";
    case HT_DAMAGED_HOLDS: return "holds.bin is damaged; export it again";
    case HT_BAD_DEAL: return "the deal is not five cards, such as As Td 10c 2h Jo";
    case HT_BAD_CARD: return "a deal is five different cards of the pay table's deck";
    case HT_NOT_DRAWING: return "only a hand of 3n+1 tiles is about to draw";
    case HT_NOT_DISCARDING: return "only a hand of 3n+2 tiles must discard";
    case HT_NOT_HELD: return "the tile is not in the hand";
    case HT_NOT_RANKS: return "these bytes are not a ranks.bin";
    case HT_OTHER_RANKS_VERSION: return "ranks.bin has another format version; use its own reader";
    case HT_DAMAGED_RANKS: return "ranks.bin is damaged; export it again";
    case HT_BAD_HAND: return "a hand is five to seven different cards, such as As Td 10c 2h 2s";
    default: return "no error";
    }
}

/* Any alignment and byte order; compilers make one load of each. */
static inline uint32_t ht_u32_(const uint8_t *at) {
    return (uint32_t)at[0] | (uint32_t)at[1] << 8 | (uint32_t)at[2] << 16 | (uint32_t)at[3] << 24;
}

static inline uint64_t ht_u64_(const uint8_t *at) {
    return ht_u32_(at) | (uint64_t)ht_u32_(at + 4) << 32;
}

static inline int ht_check_(const uint8_t *bytes, size_t size, const char *magic) {
    uint32_t crc = 0xFFFFFFFFu;
    if (!bytes || size < $HEADER_SIZE || memcmp(bytes, magic, 8) != 0) return HT_NOT_TABLES;
    if (ht_u32_(bytes + $VERSION_AT) != HT_FORMAT_VERSION) return HT_OTHER_VERSION;
    for (size_t at = $HEADER_SIZE; at < size; at++) {
        crc ^= bytes[at];
        for (int bit = 0; bit < 8; bit++) crc = crc >> 1 ^ (crc & 1) * 0xEDB88320u;
    }
    return (uint32_t)~crc == ht_u32_(bytes + $CRC_AT) ? HT_OK : HT_DAMAGED;
}

/* For the poker readers: how many cards the text has, or -1 for a bad text or too many. */
static inline int ht_read_cards_(const char *text, uint8_t *cards, int most) {
    const char *ranks = "$RANKS", *suits = "$SUITS", *between = " ,\t\r\n";
    int count = 0, joker = 52;
    for (; *(text += strspn(text, between)); count++, text += 2) {
        int is_ten = text[0] == '1' && text[1] == '0';
        text += is_ten;
        if (count == most || !text[1]) return -1;
        int first = is_ten ? 'T' : toupper((uint8_t)text[0]), second = tolower((uint8_t)text[1]);
        const char *rank = strchr(ranks, first), *suit = strchr(suits, second);
        if (first == 'J' && second == 'o') cards[count] = (uint8_t)joker++;
        else if (rank && suit) cards[count] = (uint8_t)(4 * (rank - ranks) + (suit - suits));
        else return -1;
    }
    return count;
}

/* Check the contents of shanten.bin. They are not copied: keep them while `tables` is in use. */
static inline int ht_open(ht_tables *tables, const void *contents, size_t size) {
    const uint8_t *bytes = (const uint8_t *)contents;
    int status = ht_check_(bytes, size, "$MAGIC");
    if (status == HT_OK && size != HT_FILE_SIZE) status = HT_DAMAGED;
    tables->bytes = status == HT_OK ? bytes : NULL;
    return status;
}

/* Count the tiles of mpsz text, such as "123m406p789s1122z". Leave called melds out. */
static inline int ht_parse(const char *text, uint8_t hand[HT_KINDS]) {
    const char *suits = "mpszMPSZ", *blanks = " \t\r\n", *digits = text;
    memset(hand, 0, HT_KINDS);
    for (; *text; text++) {
        const char *letter = strchr(suits, *text);
        int tiles = 0;
        if (strchr(blanks, *text) || (*text >= '0' && *text <= '9')) continue;
        if (!letter) return HT_BAD_TEXT;
        for (int suit = (int)(letter - suits) % 4; digits < text; digits++) {
            int rank = *digits - '0';
            if (strchr(blanks, *digits)) continue;
            if (suit == 3 && (rank == 0 || rank > 7)) return HT_BAD_TEXT;
            if (++hand[9 * suit + (rank ? rank : 5) - 1] > 4) return HT_BAD_COPIES;
            tiles++;
        }
        if (!tiles) return HT_BAD_TEXT;
        digits++;
    }
    return digits[strspn(digits, blanks)] ? HT_BAD_TEXT : HT_OK;
}

/* The sum of a suit's two half records, from its first eight counts, one a byte, and its ninth. */
static inline uint64_t ht_suit_(const uint8_t *halves, uint64_t counts, size_t ninth) {
    /* Each product joins neighbouring base-five digits: into four pairs, then into two fours. */
    uint64_t pairs = counts * (0x100 + 5) >> 8 & UINT64_C(0x00FF00FF00FF00FF);
    uint64_t fours = pairs * (0x10000 + 25);
    size_t low = (size_t)(fours >> 16 & 0xFFFF), high = (size_t)(fours >> 48) + 625 * ninth;
    return ht_u64_(halves + 8 * low) + ht_u64_(halves + 8 * ($LOW_HALVES + high));
}

/* Sets the top bit of some byte if any of the eight counts is over four. */
static inline uint64_t ht_over_four_(uint64_t counts) {
    return counts | (counts + UINT64_C(0x7B7B7B7B7B7B7B7B));
}

static inline size_t ht_class_(const uint8_t *bytes, uint64_t suit) {
    return bytes[HT_CLASSES_ + (suit & 0xFFFFFF)];
}

static inline size_t ht_merge_(const uint8_t *bytes, size_t left, size_t right) {
    return bytes[HT_MERGED_ + $CLASSES * left + right];
}

/* The shanten of each form. `hand` counts 1m-9m, 1p-9p, 1s-9s, 1z-7z. Returns HT_OK or an error. */
static inline int ht_shanten_by_form(const ht_tables *tables, const uint8_t hand[HT_KINDS],
                                     int players, ht_forms *forms) {
    const uint8_t *bytes = tables->bytes;
    uint64_t m = ht_u64_(hand), p = ht_u64_(hand + 9), s = ht_u64_(hand + 18);
    uint64_t z = ht_u64_(hand + 26) >> 8;
    uint64_t over = ht_over_four_(m) | ht_over_four_(p) | ht_over_four_(s) | ht_over_four_(z);
    if (!bytes) return HT_NOT_TABLES;
    if (players != 3 && players != 4) return HT_BAD_PLAYERS;
    if (over & UINT64_C(0x8080808080808080) || hand[8] > 4 || hand[17] > 4 || hand[26] > 4)
        return HT_BAD_COPIES;
    if (players == 3 && m >> 8) return HT_BAD_TILE;

    m = ht_suit_(bytes + (players == 3 ? HT_TERMINAL_HALVES_ : HT_SUIT_HALVES_), m, hand[8]);
    p = ht_suit_(bytes + HT_SUIT_HALVES_, p, hand[17]);
    s = ht_suit_(bytes + HT_SUIT_HALVES_, s, hand[26]);
    z = ht_suit_(bytes + HT_HONOR_HALVES_, z, 0);

    /* No field of a record overflows into the next, so one sum tallies the whole hand. */
    uint64_t sum = m + p + s + z;
    unsigned tiles = sum >> 24 & 0xFF;
    int kinds = sum >> 32 & 0xFF, pairs = sum >> 40 & 0xFF;
    int orphan_kinds = sum >> 48 & 0xFF, orphan_pairs = sum >> 56 & 0xFF;
    if (tiles > 14 || tiles % 3 == 0) return HT_BAD_SIZE;

    size_t left = ht_merge_(bytes, ht_class_(bytes, m), ht_class_(bytes, p));
    size_t right = ht_merge_(bytes, ht_class_(bytes, s), ht_class_(bytes, z));
    forms->regular = (int8_t)bytes[HT_REGULAR_ + $CLASSES * (tiles / 3) + ht_merge_(bytes, left, right)];
    forms->seven_pairs = tiles < 13 ? (int)HT_NO_FORM : 13 - pairs - (kinds < 7 ? kinds : 7);
    forms->thirteen_orphans = tiles < 13 ? (int)HT_NO_FORM : 13 - orphan_kinds - (orphan_pairs > 0);
    return HT_OK;
}

/* The least of the three forms; -1 is a complete hand. A bad hand gives HT_ERROR or more. */
static inline int ht_shanten(const ht_tables *tables, const uint8_t hand[HT_KINDS], int players) {
    ht_forms forms;
    int status = ht_shanten_by_form(tables, hand, players, &forms);
    if (status != HT_OK) return status;
    int least = forms.regular < forms.seven_pairs ? forms.regular : forms.seven_pairs;
    return least < forms.thirteen_orphans ? least : forms.thirteen_orphans;
}

static inline int ht_size_(const uint8_t hand[HT_KINDS]) {
    int tiles = 0;
    for (int tile = 0; tile < HT_KINDS; tile++) tiles += hand[tile];
    return tiles;
}

/* The tiles that lower the shanten of a hand about to draw, bit i for tile i. Returns HT_OK or an
 * error. */
static inline int ht_accepted(const ht_tables *tables, const uint8_t hand[HT_KINDS], int players,
                              uint64_t *accepted) {
    uint8_t drawn[HT_KINDS];
    int shanten = ht_shanten(tables, hand, players);
    *accepted = 0;
    if (shanten >= HT_ERROR) return shanten;
    if (ht_size_(hand) % 3 != 1) return HT_NOT_DRAWING;
    memcpy(drawn, hand, HT_KINDS);
    for (int tile = 0; tile < HT_KINDS; tile++) {
        /* A fifth copy, or a tile that is out of play, gives an error and so lowers nothing. */
        drawn[tile]++;
        *accepted |= (uint64_t)(ht_shanten(tables, drawn, players) < shanten) << tile;
        drawn[tile]--;
    }
    return HT_OK;
}

/* Every discard of a hand that must discard, by tile. `seen` is NULL, or counts the visible tiles
 * outside the hand, its own melds too. Returns HT_OK or an error. */
static inline int ht_discards(const ht_tables *tables, const uint8_t hand[HT_KINDS], int players,
                              const uint8_t *seen, ht_discard discards[HT_KINDS]) {
    uint8_t left[HT_KINDS];
    int live[HT_KINDS], shanten = ht_shanten(tables, hand, players);
    for (int tile = 0; tile < HT_KINDS; tile++) {
        ht_discard none = {HT_NOT_HELD, -1, 0};
        discards[tile] = none;
    }
    if (shanten >= HT_ERROR) return shanten;
    if (ht_size_(hand) % 3 != 2) return HT_NOT_DISCARDING;
    for (int tile = 0; tile < HT_KINDS; tile++) {
        live[tile] = 4 - hand[tile] - (seen ? seen[tile] : 0);
        if (live[tile] < 0) return HT_BAD_COPIES;
        if (players == 3 && tile > 0 && tile < 8 && live[tile] < 4) return HT_BAD_TILE;
    }
    memcpy(left, hand, HT_KINDS);
    for (int tile = 0; tile < HT_KINDS; tile++) {
        ht_discard *after = &discards[tile];
        if (!hand[tile]) continue;
        left[tile]--;
        after->shanten = ht_shanten(tables, left, players);
        after->ukeire = 0;
        ht_accepted(tables, left, players, &after->accepted);
        for (int drawn = 0; drawn < HT_KINDS; drawn++)
            if (after->accepted >> drawn & 1) after->ukeire += live[drawn];
        left[tile]++;
    }
    return HT_OK;
}

#endif
