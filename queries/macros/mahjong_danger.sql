-- A tile's chance to deal into a riichi. handtables/game/opponents/waits.py states the model, and
-- reading.py there the evidence.

-- The mask of some tiles.
CREATE MACRO _mask_of(tiles) AS
    coalesce(list_bit_or(list_transform(tiles, lambda _kind: 1::BIGINT << _kind)), 0);

-- A river's discards in order. Each has its tile, and whether it is the riichi or was thrown back.
CREATE MACRO _in_turn(river) AS flatten(list_transform(
    regexp_extract_all(replace(river, '0', '5'), '[0-9]+[mpsz][*_^]*'),
    lambda _run: list_transform(regexp_extract_all(_run, '[0-9]'), lambda _rank, _nth: {
        tile: _tiles(_rank || rtrim(_run, '*_^')[-1])[1],
        marks: _if(_nth = length(rtrim(_run, '*_^')) - 1, regexp_extract(_run, '[*_^]*$'), '')})));

-- The tiles of some discards.
CREATE MACRO _discarded(discards) AS list_transform(discards, lambda _gone: _gone['tile']);

-- The dora that an indicator points to.
CREATE MACRO _dora_of(tile, players) AS _if(players = 3, $THREE_PLAYER_DORA, $FOUR_PLAYER_DORA)[tile + 1];

-- Why the arguments of deal_in_chance cannot be read, or NULL.
CREATE MACRO _danger_cause(tile, texts, river, visible, players) AS CASE
    WHEN players NOT IN (3, 4) THEN 'comes with ' || players || ' players; there must be 3 or 4'
    WHEN _spelling_cause(tile, $MAX_HAND_TEXT) IS NOT NULL THEN _spelling_cause(tile, $MAX_HAND_TEXT)
    WHEN len(_tiles(_compact(tile))) != 1 THEN 'is not one tile'
    WHEN _spelling_cause(texts, 2 * $MAX_SEEN_TEXT) IS NOT NULL
        THEN 'comes with text that ' || _spelling_cause(texts, 2 * $MAX_SEEN_TEXT)
    WHEN regexp_matches(river, '\*.*\*|[\[(]') THEN 'comes with a river that has a meld or two riichi tiles'
    ELSE _set_cause(visible, players, ' in sight')
END;

-- What deal_in_chance is told, as masks and as the unseen copies of each tile.
CREATE MACRO _against_riichi(given) AS TABLE
SELECT _text, _cause, _players, _tiles(_compact(_text))[1] AS _tile,
    _mask_of(_discarded(_river) || _passed) AS _safe,
    list_transform(range($KINDS), lambda _each: _if(_players = 3 AND _each BETWEEN 1 AND 7, 0,
        $COPIES - len(list_filter(_visible, lambda _copy: _copy = _each)))) AS _unseen,
    _mask_of(list_transform(_shown, lambda _turned: _dora_of(_turned, _players))) AS _dora,
    _mask_of(_visible) AS _shown_kinds,
    _mask_of(list_filter(_visible, lambda _twin, _index: _twin = _visible[_index + 1])) AS _scarce,
    _mask_of(_discarded(_river[:_declared])) AS _chosen,
    _mask_of(_discarded(_river[:least(_declared - 1, $EARLY)])) AS _early,
    _mask_of(_discarded(_river[_declared:_declared])) AS _last,
    _mask_of(_discarded(list_filter(_river[:_declared - 1], lambda _own: NOT contains(_own['marks'], '_')))[-1:])
        AS _before,
    _if(_declared < $EARLY, 0, _if($SUIT_MASKS[1] & _chosen = 0, $SUIT_MASKS[1], 0)
        | _if($SUIT_MASKS[2] & _chosen = 0, $SUIT_MASKS[2], 0)
        | _if($SUIT_MASKS[3] & _chosen = 0, $SUIT_MASKS[3], 0)) AS _hoarded
FROM (
    SELECT _text, _players, _in_turn(_compact(_marked)) AS _river,
        coalesce(list_position(list_transform(_river, lambda _any: contains(_any['marks'], '*')), true),
            greatest(len(_river), 1)) AS _declared,
        _tiles(_compact(_let_go)) AS _passed, _tiles(_compact(_indicators)) AS _shown,
        _in_order(_tiles(_compact(_seen)) || _shown
            || _discarded(list_filter(_river, lambda _lying: NOT contains(_lying['marks'], '^')))) AS _visible,
        _danger_cause(_text, concat_ws(' ', regexp_replace(_marked, '(?i)([mpsz])[*_^\s]+', '\1', 'g'),
            _seen, _let_go, _indicators), _marked, _visible, _players) AS _cause
    FROM query_table(given) AS _g(_text, _marked, _seen, _let_go, _indicators, _players)
    WHERE _text || _marked || _seen || _let_go || _indicators || _players IS NOT NULL);

-- In how many ways the unseen tiles make up a wait.
CREATE MACRO _ways(shape, holds, wins, unseen) AS list_product(list_transform(unseen, lambda _copies, _slot: CASE
    WHEN shape = 'thirteen orphans' THEN _if(($ORPHANS & ~wins) >> _slot - 1 & 1 = 1, least(_copies, 1), 1)
    WHEN holds >> _slot - 1 & 1 = 0 THEN 1
    ELSE _copies * _if(shape = 'pair', _copies - 1, 1)
END));

-- Each wait's mass: its ways times the weights of the signs that it shows.
CREATE MACRO _masses(given) AS TABLE
SELECT any_value(_text) AS _text, any_value(_cause) AS _cause, any_value(_players) AS _players,
    any_value(_s.wins >> _tile & 1) AS _is_on_it,
    any_value(_if(_s.wins & _safe = 0, _ways(_s.shape, _s.holds, _s.wins, _unseen), 0))
        * product(_if(_g.pattern & CASE _g.source
            WHEN 'always' THEN 1 WHEN 'dora' THEN _dora WHEN 'chosen' THEN _chosen WHEN 'early' THEN _early
            WHEN 'last' THEN _last WHEN 'before' THEN _before WHEN 'hoarded' THEN _hoarded
            WHEN 'shown' THEN _shown_kinds WHEN 'scarce' THEN _scarce ELSE 0
        END = 0, 1, _w.weight)) AS _mass
FROM _against_riichi(given) CROSS JOIN _mahjong_wait_shapes _s
LEFT JOIN _mahjong_wait_signs _g ON _g.wait = _s.wait
LEFT JOIN _mahjong_measured_waits _w ON _w.players = _players AND _w.state = 'riichi' AND _w.sign = _g.sign
GROUP BY _s.wait;

-- The measured chance that a tile deals into a riichi, as `handtables danger` gives it. `river` is
-- that player's, in order; `*` marks the riichi tile, which is otherwise the last, and `_` a drawn
-- tile thrown back. `seen` is all else in sight, with your own hand and the tile, but for the dora
-- `indicators`. `passed` lists what others have discarded since the riichi.
CREATE MACRO deal_in_chance(tile, river, seen := '', passed := '', indicators := '', players := 4) AS _answer('mahjong', (
    WITH _given AS (
        SELECT tile, river, seen, passed, indicators, players,
            (tile, river, seen, passed, indicators, players) AS _volatile
        WHERE _by_row(_volatile))
    SELECT _found(any_value(_text), any_value(_cause), CASE WHEN count(*) > 0
        THEN least(sum(_mass * _is_on_it) / greatest(sum(_mass), 1e-300) * any_value(_w.weight), 1) END)
    FROM _masses('_given')
    LEFT JOIN _mahjong_measured_waits _w ON _w.players = _players AND _w.state = 'riichi' AND _w.sign = $AT_ONCE));
