-- Win probability from acceptance counts. docs/mathematics.md has the model.

-- The chance to leave a stage on the draw that follows `drawn` others.
CREATE MACRO _leaving(count, drawn, unseen, replacement) AS
    least(1, count / _if(replacement, unseen, unseen - drawn));

-- The chance of each stage, and last of the win, one draw later.
CREATE MACRO _after_draw(chances, counts, drawn, unseen, replacement) AS list_transform(
    chances, lambda _chance, _stage: least(1,
        _chance * (1 - _leaving(counts[_stage + 1], drawn, unseen, replacement))
        + _if(_stage = 1, 0, chances[_stage - 1] * _leaving(counts[_stage], drawn, unseen, replacement))));

-- Whether a number is whole and within bounds.
CREATE MACRO _is_count(number, lowest, highest) AS
    coalesce(number BETWEEN lowest AND highest AND number = floor(number), false);

-- The checked arguments as one row, or no row if one is NULL. `_counts` has a 0 at each end:
-- nothing enters the first stage, and nothing leaves the win.
CREATE MACRO _stages(accepted, draws, unseen, replacement) AS TABLE
SELECT [0] || _accepted || [0] AS _counts, _unseen, _replacement,
    list_resize([1::DOUBLE], len(_accepted) + 1, 0) AS _start,
    CASE
        WHEN len(_accepted) NOT BETWEEN 1 AND 1000
            THEN _refuse('accepted has ' || len(_accepted) || ' stages; give 1 to 1000')
        WHEN NOT _is_count(_unseen, 1, 1e15)
            THEN _refuse(printf('unseen is %g; it must be a whole number of 1 or more', _unseen))
        WHEN NOT list_bool_and(list_transform(_accepted, lambda _count: _is_count(_count, 0, _unseen)))
            THEN _refuse(printf('accepted is %s; each count must be a whole number from 0 to unseen (%g)',
                replace(_accepted::VARCHAR, '.0', ''), _unseen))
        WHEN NOT _is_count(_draws, 0, 10000)
            THEN _refuse(printf('draws is %g; it must be a whole number from 0 to 10000', _draws))
        WHEN _draws > _unseen AND NOT _replacement
            THEN _refuse(printf('draws is %g, but without replacement only %g tiles can be drawn',
                _draws, _unseen))
        ELSE _draws::INTEGER
    END AS _last_draw
FROM (
    SELECT accepted::DOUBLE[] AS _accepted, draws::DOUBLE AS _draws, unseen::DOUBLE AS _unseen,
        replacement::BOOLEAN AS _replacement)
WHERE _accepted IS NOT NULL AND _draws IS NOT NULL AND _unseen IS NOT NULL AND _replacement IS NOT NULL;

-- The chance to win within `draws` draws. `accepted` lists the live accepted tiles of each stage,
-- the current one first: [30, 16, 8] is a 2-shanten hand.
CREATE MACRO win_probability(accepted, draws, unseen := 123, replacement := true) AS (
    SELECT list_reduce(
        list_transform(range(_last_draw), lambda _drawn: [_drawn::DOUBLE]),
        lambda _chances, _step: _after_draw(_chances, _counts, _step[1], _unseen, _replacement),
        _start)[-1]
    FROM _stages(accepted, draws, unseen, replacement));

-- The chance of each shanten after each draw from 0 to `draws`: draw, shanten, probability.
-- Shanten -1 is the win.
CREATE MACRO stage_probabilities(accepted, draws, unseen := 123, replacement := true) AS TABLE
WITH RECURSIVE _walk AS (
    SELECT 0 AS _draw, _start AS _chances, _counts, _last_draw, _unseen, _replacement
    FROM _stages(accepted, draws, unseen, replacement)
    WHERE _last_draw >= 0
    UNION ALL
    SELECT _draw + 1, _after_draw(_chances, _counts, _draw, _unseen, _replacement), _counts,
        _last_draw, _unseen, _replacement
    FROM _walk
    WHERE _draw < _last_draw
)
SELECT _draw AS draw, unnest(range(len(_chances) - 2, -2, -1))::INTEGER AS shanten,
    unnest(_chances) AS probability
FROM _walk
ORDER BY 1, 2 DESC;
