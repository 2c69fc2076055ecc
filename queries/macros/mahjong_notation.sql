-- Reading and writing mpsz. handtables/tiles/hand.py defines the notation and the causes.
-- A tile is a number from 0 (1m) to 33 (7z).

-- mpsz without white space, in lower case.
CREATE MACRO _compact(text) AS lower(regexp_replace(text, '[ \t\r\n]+', '', 'g'));

-- The sorted tiles of compact mpsz. A red five is a five.
CREATE MACRO _tiles(text) AS list_sort(flatten(list_transform(
    regexp_extract_all(replace(text, '0', '5'), '[0-9]+[mpsz]'),
    lambda _group: list_transform(
        string_split(_group[:-2], ''),
        lambda _digit: 9 * instr('mpsz', _group[-1]) + ascii(_digit) - ascii('1') - 9))));

-- A tile's name, such as 5m.
CREATE MACRO _tile_name(tile) AS (tile % 9 + 1) || 'mpsz'[tile // 9 + 1];

-- The digits of one suit (0 to 3) among sorted tiles.
CREATE MACRO _suit_digits(tiles, suit) AS list_reduce(
    list_transform(
        list_filter(tiles, lambda _held: _held // 9 = suit),
        lambda _held: chr((ascii('1') + _held % 9)::INTEGER)),
    lambda _digits, _next: _digits || _next, '');

-- One suit's mask as mpsz; empty for an empty mask.
CREATE MACRO _mask_mpsz(mask, letter) AS concat(
    ['', '1', '2', '12', '3', '13', '23', '123'][(mask & 7) + 1],
    ['', '4', '5', '45', '6', '46', '56', '456'][(mask >> 3 & 7) + 1],
    ['', '7', '8', '78', '9', '79', '89', '789'][(mask >> 6 & 7) + 1],
    _if(mask & 511 = 0, '', letter));

-- Whether text is sorted mpsz with no space, meld, fifth copy or tile that is out of play.
-- Most hands are, and they skip the slow reading.
CREATE MACRO _is_plain(text, players) AS
    regexp_full_match(text,
        '(1{0,4}2{0,4}3{0,4}4{0,4}[05]{0,4}6{0,4}7{0,4}8{0,4}9{0,4}m)?'
        || '(1{0,4}2{0,4}3{0,4}4{0,4}[05]{0,4}6{0,4}7{0,4}8{0,4}9{0,4}p)?'
        || '(1{0,4}2{0,4}3{0,4}4{0,4}[05]{0,4}6{0,4}7{0,4}8{0,4}9{0,4}s)?'
        || '(1{0,4}2{0,4}3{0,4}4{0,4}5{0,4}6{0,4}7{0,4}z)?')
    AND regexp_full_match(text, '([0-9]+[mpsz])+')
    AND (players = 4 OR NOT regexp_matches(text, '[02-8][0-9]*m'));

-- A character with its code point, so that a look-alike shows.
CREATE MACRO _named_character(letter) AS printf('''%s'' (U+%04X)', letter, unicode(letter));

-- Why text is not mpsz, or NULL.
CREATE MACRO _spelling_cause(text, longest) AS CASE
    WHEN length(text) > longest THEN 'is longer than ' || longest || ' characters'
    WHEN regexp_matches(text, '[^0-9mpszMPSZ\[\] \t\r\n]')
        THEN 'has ' || _named_character(regexp_extract(text, '[^0-9mpszMPSZ\[\] \t\r\n]'))
            || ', which is not mpsz'
    WHEN regexp_matches(text, '[0-9][ \t\r\n]*([\[\]]|$)')
        THEN 'has no suit letter after ' || regexp_extract(_compact(text), '([0-9]+)([\[\]]|$)', 1)
    WHEN regexp_matches(text, '(?i)(^|[mpsz\[\]])[ \t\r\n]*[mpsz]')
        THEN 'has no digits before ' || regexp_extract(_compact(text), '(^|[^0-9])([mpsz])', 2)
    WHEN NOT regexp_full_match(text, '([\w\s]|\[\s*\w[\w\s]*\])*')
        THEN 'has a bracket that is unmatched, nested or empty'
    WHEN regexp_matches(text, '[089][0-9\s]*[zZ]')
        THEN 'has ' || regexp_extract(_compact(text), '([089])[0-9]*z', 1)
            || 'z; the honours are 1z to 7z'
END;

-- The lowest tile that sorted tiles hold five times, or NULL.
CREATE MACRO _fifth_copy(tiles) AS
    list_filter(tiles, lambda _copy, _place: _copy = tiles[_place + 4])[1];

-- The lowest of sorted tiles that three players lack, or NULL.
CREATE MACRO _inner_character(tiles) AS list_filter(tiles, lambda _inner: _inner BETWEEN 1 AND 7)[1];

-- A count above four, in words.
CREATE MACRO _too_many(count) AS coalesce(['five', 'six', 'seven', 'eight'][count - 4], count || ' of');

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

-- Names the first of these bracketed texts that is no meld, or NULL.
CREATE MACRO _meld_cause(melds) AS
    'has ' || melds[list_position(
        list_transform(list_transform(melds, lambda _meld: _tiles(_meld)), lambda _set: _is_meld(_set)),
        false)] || ', which is not a run, a triplet or a kan';

-- Reads a hand into one row: the digits `_m, _p, _s, _z` of its `_size` concealed tiles, the
-- tiles `_outside` it (melds and seen), and the `_cause` if it is bad.
-- The arguments are used only in the innermost SELECT, where no name can capture the caller's.
CREATE MACRO _read_hand(hand, seen, players) AS TABLE
SELECT _text, _players, _m, _p, _s, _z, _size, _outside, coalesce(
    CASE WHEN _text IS NOT NULL AND _players NOT IN (3, 4)
        THEN 'is played by 3 or 4 players, not ' || _players END,
    _bad_spelling,
    _set_cause(_all_tiles, _players, ''),
    CASE WHEN len(_melds) > 0 THEN _meld_cause(_melds) END,
    CASE
        WHEN _size % 3 = 0 OR _size > 14
            THEN 'has ' || _size || ' concealed tiles; a hand has 3n+1 or 3n+2, up to 14'
        WHEN _size + 3 * len(_melds) > 14
            THEN 'has too many melds: ' || _size || ' concealed tiles leave room for ' || 4 - _size // 3
    END,
    'comes with a seen list that ' || _bad_seen,
    _set_cause(_visible, _players, ' with the seen tiles')
) AS _cause
FROM (
    SELECT *, strlen(_m) + strlen(_p) + strlen(_s) + strlen(_z) AS _size
    FROM (
        SELECT *,
            coalesce(_plain.m, _suit_digits(_concealed, 0)) AS _m,
            coalesce(_plain.p, _suit_digits(_concealed, 1)) AS _p,
            coalesce(_plain.s, _suit_digits(_concealed, 2)) AS _s,
            coalesce(_plain.z, _suit_digits(_concealed, 3)) AS _z,
            CASE WHEN _seen != '' AND _text IS NOT NULL
                THEN list_sort(_concealed || _outside) END AS _visible,
            CASE WHEN len(_melds) > 0 THEN _tiles(_letters) ELSE _concealed END AS _all_tiles
        FROM (
            SELECT *,
                CASE WHEN _letters IS NOT NULL
                    THEN _tiles(regexp_replace(_letters, '\[.*?\]', '', 'g')) END AS _concealed,
                CASE WHEN contains(_letters, '[')
                    THEN regexp_extract_all(_letters, '\[.*?\]') END AS _melds,
                CASE WHEN _bad_seen IS NULL AND (contains(_letters, '[') OR _seen != '')
                    THEN _tiles(regexp_replace(_letters, '(^|\])[^\[]*', '', 'g') || _compact(_seen))
                END AS _outside
            FROM (
                SELECT *,
                    CASE WHEN _is_quick THEN regexp_extract(replace(_text, '0', '5'),
                        '^(?:(\d+)m)?(?:(\d+)p)?(?:(\d+)s)?(?:(\d+)z)?$', ['m', 'p', 's', 'z'])
                    END AS _plain,
                    CASE WHEN NOT _is_quick AND _bad_spelling IS NULL THEN _compact(_text) END AS _letters
                FROM (
                    SELECT *,
                        CASE WHEN NOT _is_quick THEN _spelling_cause(_text, 200) END AS _bad_spelling,
                        CASE WHEN _seen != '' AND _text IS NOT NULL
                            THEN _spelling_cause(_seen, 500) END AS _bad_seen
                    FROM (
                        SELECT *, _is_plain(_text, _players) AND _seen = '' AS _is_quick
                        FROM (
                            SELECT
                                CASE WHEN seen IS NOT NULL AND players IS NOT NULL
                                    THEN hand::VARCHAR END AS _text,
                                seen::VARCHAR AS _seen,
                                players AS _players
                        )))))));
