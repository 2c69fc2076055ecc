-- Reading a hand, in steps. `given` names a table of one row: the hand, seen, players and river.

-- The arguments, and where each suit ends if the hand `_is_quick` to read.
CREATE MACRO _hand_text(given) AS TABLE
SELECT *, strlen(_text) <= $MAX_HAND_TEXT AND _is_sorted(_tight, _players) AND _gone = ''
    AND 1 NOT IN (_m_end, _p_end - _m_end, _s_end - _p_end, _z_end - _s_end) AS _is_quick
FROM (
    SELECT *,
        instr(_tight, 'm') AS _m_end,
        greatest(_m_end, instr(_tight, 'p')) AS _p_end,
        greatest(_p_end, instr(_tight, 's')) AS _s_end,
        strlen(_tight) AS _z_end
    FROM (
        SELECT *, CASE WHEN strlen(_text) <= $MAX_HAND_TEXT THEN lower(replace(_text, ' ', '')) END AS _tight
        FROM (
            SELECT CASE WHEN _seen IS NOT NULL AND _river IS NOT NULL AND _players IS NOT NULL
                    THEN _hand::VARCHAR END AS _text,
                _seen::VARCHAR AS _seen, _river::VARCHAR AS _river, _players,
                _seen::VARCHAR || _river::VARCHAR AS _gone
            FROM query_table(given) _arguments(_hand, _seen, _players, _river))));

-- For the other hands: what is misspelled, or else their compact `_letters`.
CREATE MACRO _hand_spelling(given) AS TABLE
SELECT *,
    CASE WHEN _is_quick THEN replace(_tight, '0', '5') END AS _sorted,
    CASE WHEN NOT _is_quick AND _bad_spelling IS NULL THEN _compact(_text) END AS _letters
FROM (
    SELECT *,
        CASE WHEN NOT _is_quick THEN _spelling_cause(_text, $MAX_HAND_TEXT) END AS _bad_spelling,
        CASE WHEN _gone != '' AND _text IS NOT NULL THEN coalesce(
            'a seen list that ' || _spelling_cause(_seen, $MAX_SEEN_TEXT),
            'a river that ' || _spelling_cause(_river, $MAX_SEEN_TEXT))
        END AS _bad_seen
    FROM _hand_text(given));

-- The digits `_m, _p, _s, _z` of the concealed tiles, and the tiles `_outside`: melds, seen, river.
CREATE MACRO _hand_tiles(given) AS TABLE
SELECT *,
    coalesce(_between(_sorted, 0, _m_end), _suit_digits(_concealed, 0)) AS _m,
    coalesce(_between(_sorted, _m_end, _p_end), _suit_digits(_concealed, 1)) AS _p,
    coalesce(_between(_sorted, _p_end, _s_end), _suit_digits(_concealed, 2)) AS _s,
    coalesce(_between(_sorted, _s_end, _z_end), _suit_digits(_concealed, 3)) AS _z,
    CASE WHEN len(_melds) > 0 THEN _tiles(_letters) ELSE _concealed END AS _all_tiles,
    CASE WHEN _gone != '' AND _text IS NOT NULL THEN _in_order(_concealed || _outside) END AS _visible
FROM (
    SELECT *,
        CASE WHEN _letters IS NOT NULL THEN _tiles(regexp_replace(_letters, $MELD, '', 'g'))
        END AS _concealed,
        CASE WHEN regexp_matches(_letters, $MELD) THEN regexp_extract_all(_letters, $MELD) END AS _melds,
        CASE WHEN _bad_seen IS NULL AND (regexp_matches(_letters, $MELD) OR _gone != '')
            THEN _tiles(regexp_replace(_letters, '(^|[\])])[^\[(]*', '', 'g') || _compact(_gone))
        END AS _outside
    FROM _hand_spelling(given));

-- One row for a hand: its digits, `_size`, `_outside`, and the `_cause` if it is bad.
CREATE MACRO _read_hand(given) AS TABLE
SELECT _text, _players, _m, _p, _s, _z, _size, _outside, coalesce(
    CASE WHEN _text IS NOT NULL AND _players NOT IN (3, 4)
        THEN 'is played by 3 or 4 players, not ' || _players END,
    _bad_spelling,
    _set_cause(_all_tiles, _players, ''),
    CASE WHEN len(_melds) > 0 THEN _meld_cause(_melds) END,
    CASE
        WHEN _size % 3 = 0 OR _size > $FULL_HAND
            THEN 'has ' || _size || ' concealed tiles; a hand has 3n+1 or 3n+2, up to $FULL_HAND'
        WHEN _size + 3 * len(_melds) > $FULL_HAND
            THEN 'has too many melds: ' || _size || ' concealed tiles leave room for ' || $MELDS - _size // 3
    END,
    'comes with ' || _bad_seen,
    _set_cause(_visible, _players, ' with the seen tiles')
) AS _cause
FROM (
    SELECT *, strlen(_m) + strlen(_p) + strlen(_s) + strlen(_z) AS _size
    FROM _hand_tiles(given));
