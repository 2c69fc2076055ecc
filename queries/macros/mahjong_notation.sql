-- Reading and writing mpsz. handtables/tiles/hand.py defines the notation and the causes.
-- A tile is a number from 0 (1m) to 33 (7z).

-- mpsz without white space, in lower case.
CREATE MACRO _compact(text) AS lower(regexp_replace(text, '[ \t\r\n]+', '', 'g'));

-- The sorted tiles of compact mpsz. A red five is a five.
CREATE MACRO _tiles(text) AS _in_order(flatten(list_transform(
    regexp_extract_all(replace(text, '0', '5'), '[0-9]+[mpsz]'),
    lambda _group: list_transform(
        string_split(_group[:-2], ''),
        lambda _digit: 9 * instr('mpsz', _group[-1]) + ascii(_digit) - ascii('1') - 9))));

-- A tile's name, such as 5m.
CREATE MACRO _tile_name(tile) AS (tile % 9 + 1) || 'mpsz'[tile // 9 + 1];

-- What one tile adds to the key of a suit (0 to 3). A key is the ranks' counts in base five.
CREATE MACRO _place(tile, suit) AS _if(tile // 9 = suit, $PLACES[tile % 9 + 1], 0);

-- The key of one suit among tiles.
CREATE MACRO _suit_key(tiles, suit) AS list_sum(list_transform(tiles, lambda _held: _place(_held, suit)))::BIGINT;

-- One suit's mask as mpsz; empty for an empty mask.
CREATE MACRO _mask_mpsz(mask, letter) AS concat(
    ['', '1', '2', '12', '3', '13', '23', '123'][(mask & 7) + 1],
    ['', '4', '5', '45', '6', '46', '56', '456'][(mask >> 3 & 7) + 1],
    ['', '7', '8', '78', '9', '79', '89', '789'][(mask >> 6 & 7) + 1],
    _if(mask & 511 = 0, '', letter));

-- A character with its code point, so that a look-alike shows.
CREATE MACRO _named_character(letter) AS printf('''%s'' (U+%04X)', letter, unicode(letter));

-- Why text is not mpsz, or NULL.
CREATE MACRO _spelling_cause(text, longest) AS CASE
    WHEN length(text) > longest THEN 'is longer than ' || longest || ' characters'
    WHEN regexp_matches(text, '[^0-9mpszMPSZ\[\]() \t\r\n]')
        THEN 'has ' || _named_character(regexp_extract(text, '[^0-9mpszMPSZ\[\]() \t\r\n]'))
            || ', which is not mpsz'
    WHEN regexp_matches(text, '[0-9][ \t\r\n]*([\[\]()]|$)')
        THEN 'has no suit letter after ' || regexp_extract(_compact(text), '([0-9]+)([\[\]()]|$)', 1)
    WHEN regexp_matches(text, '(?i)(^|[mpsz\[\]()])[ \t\r\n]*[mpsz]')
        THEN 'has no digits before ' || regexp_extract(_compact(text), '(^|[^0-9])([mpsz])', 2)
    WHEN NOT regexp_full_match(text, '([\w\s]|\[\s*\w[\w\s]*\]|\(\s*\w[\w\s]*\))*')
        THEN 'has a bracket that is unmatched, nested or empty'
    WHEN regexp_matches(text, '[089][0-9\s]*[zZ]')
        THEN 'has ' || regexp_extract(_compact(text), '([089])[0-9]*z', 1)
            || 'z; the honours are 1z to 7z'
END;

-- The lowest tile that sorted tiles hold five times, or NULL.
CREATE MACRO _fifth_copy(tiles) AS
    list_filter(tiles, lambda _copy, _place: _copy = tiles[_place + $COPIES])[1];

-- The lowest of sorted tiles that three players lack, or NULL.
CREATE MACRO _inner_character(tiles) AS list_filter(tiles, lambda _inner: _inner BETWEEN 1 AND 7)[1];

-- A count above four, in words.
CREATE MACRO _too_many(count) AS coalesce(['five', 'six', 'seven', 'eight'][count - $COPIES], count || ' of');

-- Why one set cannot hold these sorted tiles, or NULL.
CREATE MACRO _set_cause(tiles, players, context) AS CASE
    WHEN tiles IS NULL THEN NULL
    WHEN players = 3 AND _inner_character(tiles) IS NOT NULL
        THEN 'has ' || _tile_name(_inner_character(tiles)) || context
            || '; three players play without 2m to 8m'
    WHEN _fifth_copy(tiles) IS NOT NULL
        THEN 'has ' || _too_many(len(list_filter(tiles, lambda _same: _same = _fifth_copy(tiles))))
            || ' ' || _tile_name(_fifth_copy(tiles)) || context || '; a set has four'
END;

-- Whether sorted tiles are a run, a triplet or a kan.
CREATE MACRO _is_meld(tiles) AS
    len(tiles) IN (3, 4) AND tiles[1] = tiles[-1]
    OR tiles[1] < 27 AND tiles[1] % 9 < 7 AND tiles = [tiles[1], tiles[1] + 1, tiles[1] + 2];

-- What is wrong with the first of these bracketed texts that is no meld, or NULL.
CREATE MACRO _meld_cause(melds) AS list_filter(
    list_transform(
        list_transform(melds, lambda _meld: _tiles(_meld)),
        lambda _set, _at: 'has ' || melds[_at] || CASE
            WHEN NOT _is_meld(_set) THEN ', which is not a run, a triplet or a kan'
            WHEN melds[_at][1] = '(' AND len(_set) != $COPIES
                THEN ', which is not a closed kan; a called meld goes in square brackets'
        END),
    lambda _fault: _fault IS NOT NULL)[1];
