-- The quick reading of a good hand whose melds come last. It sorts nothing: it adds up tallies.
-- Any other text is left to mahjong_reading.sql, which also finds what is wrong with it.

-- A digit's tally: what it adds to its suit's key, and above that a one in its rank's four bits.
CREATE MACRO _tally(digit) AS $TALLIES[ascii(digit) - ascii('0')];

-- The sum of a list of tallies.
CREATE MACRO _total(tallies) AS coalesce(list_sum(tallies)::BIGINT, 0);

-- Not zero if a rank has five copies or more, since adding three carries those into its top bit.
CREATE MACRO _over_four(tally) AS (tally | tally + 3 * $ONE_OF_EACH) & 8 * $ONE_OF_EACH;

-- One suit's digits. They lie between two ends if each suit comes once, in its turn.
CREATE MACRO _digits_of(own, layout, previous_end, own_end, others) AS CASE layout
    WHEN 'suits' THEN substr(own, previous_end + 1, greatest(own_end - previous_end - 1, 0))
    WHEN 'groups' THEN regexp_replace(own, '[0-9]+[' || others || ']|[mpsz]', '', 'g')
END;

-- One suit's tally among the concealed tiles. Written one by one, each tile ends at its letter.
CREATE MACRO _own_tally(own, layout, size, digits, letter) AS CASE
    WHEN size > $FULL_HAND THEN NULL
    WHEN layout = 'tiles'
        THEN _total(list_transform(string_split(own, letter), lambda _before: _tally(right(_before, 1))))
    ELSE _total(list_transform(string_split(digits, ''), lambda _digit: _tally(_digit)))
END;

-- For each meld of text such as [123m](5555z): its copies, and in the low seven bits its letter.
CREATE MACRO _meld_copies(called) AS list_transform(
    string_split(replace(called, ')', ']')[:-2], ']'),
    lambda _meld: ascii(_meld[-1]) + (
        (strlen(_meld) - 4) * _tally(_meld[2]) + _tally(_meld[3]) + _tally(_meld[4]) >> $KEY_BITS << 7));

-- One suit's tally among those melds, without its key.
CREATE MACRO _called_tally(melds, letter) AS CASE WHEN melds IS NULL THEN 0 ELSE _total(list_transform(
    melds, lambda _meld: (_meld & 127 = ascii(letter))::BIGINT * (_meld >> 7 << $KEY_BITS))) END;

-- The arguments, the hand's `_own` and `_called` parts, and its `_layout` if it is well spelled.
CREATE MACRO _hand_text(given) AS TABLE
SELECT *, substr(_tight, 1, _own_end) AS _own, substr(_tight, _own_end + 1) AS _called,
    CASE WHEN _gone != '' THEN NULL
        WHEN regexp_full_match(_tight, '([1-9]+m)?([1-9]+p)?([1-9]+s)?([1-7]+z)?' || $GOOD_MELDS) THEN 'suits'
        WHEN regexp_full_match(_tight, '([1-9][mps]|[1-7]z)*' || $GOOD_MELDS) THEN 'tiles'
        WHEN regexp_full_match(_tight, '([1-9]+[mps]|[1-7]+z)*' || $GOOD_MELDS) THEN 'groups'
    END AS _layout
FROM (
    SELECT *, least(nullif(instr(_tight, '['), 0), nullif(instr(_tight, '('), 0), strlen(_tight) + 1) - 1 AS _own_end
    FROM (
        SELECT *, CASE
            WHEN strlen(_text) > $MAX_HAND_TEXT THEN NULL
            WHEN NOT contains(_text, '0') THEN lower(replace(_text, ' ', ''))
            WHEN NOT regexp_matches(_text, '0[0-9 ]*[zZ]') THEN lower(replace(replace(_text, ' ', ''), '0', '5'))
        END AS _tight
        FROM (
            SELECT CASE WHEN _seen IS NOT NULL AND _river IS NOT NULL AND _players IS NOT NULL
                    THEN _hand::VARCHAR END AS _text,
                _seen::VARCHAR AS _seen, _river::VARCHAR AS _river, _players,
                _seen::VARCHAR || _river::VARCHAR AS _gone
            FROM query_table(given) _arguments(_hand, _seen, _players, _river))));

-- Each suit's digits, and the number of concealed tiles.
CREATE MACRO _hand_digits(given) AS TABLE
SELECT *, _if(_layout = 'tiles', _own_end // 2,
    strlen(_m_digits) + strlen(_p_digits) + strlen(_s_digits) + strlen(_z_digits)) AS _own_size
FROM (
    SELECT *,
        _digits_of(_own, _layout, 0, _m_end, 'psz') AS _m_digits,
        _digits_of(_own, _layout, _m_end, _p_end, 'msz') AS _p_digits,
        _digits_of(_own, _layout, _p_end, _s_end, 'mpz') AS _s_digits,
        _digits_of(_own, _layout, _s_end, _own_end, 'mps') AS _z_digits
    FROM (
        SELECT *, instr(_own, 'm') AS _m_end, greatest(_m_end, instr(_own, 'p')) AS _p_end,
            greatest(_p_end, instr(_own, 's')) AS _s_end
        FROM _hand_text(given)));

-- The concealed tiles' tallies, and whether the hand `_is_quick`: good, and read in full here.
CREATE MACRO _hand_tallies(given) AS TABLE
SELECT *, coalesce(
    _own_size % 3 != 0 AND _own_size + 3 * _calls <= $FULL_HAND
    -- Four bits count to fifteen.
    AND _own_size + strlen(_called) - 3 * _calls < 16
    AND _over_four(_m_all) | _over_four(_p_all) | _over_four(_s_all) | _over_four(_z_all) = 0
    AND (_players = 4 OR _players = 3 AND _m_all & $INNER_RANKS = 0), false) AS _is_quick
FROM (
    SELECT *, coalesce(len(_copies), 0) AS _calls,
        _m_tally + _called_tally(_copies, 'm') AS _m_all, _p_tally + _called_tally(_copies, 'p') AS _p_all,
        _s_tally + _called_tally(_copies, 's') AS _s_all, _z_tally + _called_tally(_copies, 'z') AS _z_all
    FROM (
        SELECT *,
            _own_tally(_own, _layout, _own_size, _m_digits, 'm') AS _m_tally,
            _own_tally(_own, _layout, _own_size, _p_digits, 'p') AS _p_tally,
            _own_tally(_own, _layout, _own_size, _s_digits, 's') AS _s_tally,
            _own_tally(_own, _layout, _own_size, _z_digits, 'z') AS _z_tally,
            CASE WHEN _called != '' AND _layout IS NOT NULL THEN _meld_copies(_called) END AS _copies
        FROM _hand_digits(given)));
