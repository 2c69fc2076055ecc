-- Reading a hand, in steps. `given` names a table of one row: the hand, seen, players and river.

-- For a hand that is not `_is_quick`: what is misspelled, or else their compact `_letters`.
CREATE MACRO _hand_spelling(given) AS TABLE
SELECT *,
    CASE WHEN NOT _is_quick AND _bad_spelling IS NULL THEN _compact(_text) END AS _letters
FROM (
    SELECT *,
        CASE WHEN NOT _is_quick THEN _spelling_cause(_text, $MAX_HAND_TEXT) END AS _bad_spelling,
        CASE WHEN _gone != '' AND _text IS NOT NULL THEN coalesce(
            'a seen list that ' || _spelling_cause(_seen, $MAX_SEEN_TEXT),
            'a river that ' || _spelling_cause(_river, $MAX_SEEN_TEXT))
        END AS _bad_seen
    FROM _hand_tallies(given));

-- The keys `_m, _p, _s, _z` of the concealed tiles, and the tiles `_outside`: melds, seen, river.
CREATE MACRO _hand_tiles(given) AS TABLE
SELECT *,
    _if(_is_quick, _m_tally & $KEY_MASK, _suit_key(_concealed, 0))::INTEGER AS _m,
    _if(_is_quick, _p_tally & $KEY_MASK, _suit_key(_concealed, 1))::INTEGER AS _p,
    _if(_is_quick, _s_tally & $KEY_MASK, _suit_key(_concealed, 2))::INTEGER AS _s,
    _if(_is_quick, _z_tally & $KEY_MASK, _suit_key(_concealed, 3))::INTEGER AS _z,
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

-- One row for a hand: its keys, `_size`, `_outside`, and the `_cause` if it is bad.
CREATE MACRO _read_hand(given) AS TABLE
SELECT _text, _players, _m, _p, _s, _z, _size,
    _if(_is_quick AND _called != '', _tiles(_called), _outside) AS _outside, coalesce(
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
    SELECT *, _if(_is_quick, _own_size, len(_concealed)) AS _size
    FROM _hand_tiles(given));
