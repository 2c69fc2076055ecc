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

-- The number of draws, once the arguments are checked. NULL if one of them is.
CREATE MACRO _checked_draws(accepted, draws, unseen, replacement) AS CASE
    WHEN accepted IS NULL OR draws IS NULL OR unseen IS NULL OR replacement IS NULL THEN NULL
    WHEN len(accepted) NOT BETWEEN 1 AND 1000
        THEN _refuse('accepted has ' || len(accepted) || ' stages; give 1 to 1000')
    WHEN NOT _is_count(unseen, 1, 1e15)
        THEN _refuse(printf('unseen is %g; it must be a whole number of 1 or more', unseen))
    WHEN list_contains(list_transform(accepted, lambda _count: _is_count(_count, 0, unseen)), false)
        THEN _refuse(printf('accepted is %s; each count must be a whole number from 0 to unseen (%g)',
            regexp_replace(accepted::VARCHAR, '\.0\b', '', 'g'), unseen))
    WHEN NOT _is_count(draws, 0, 10000)
        THEN _refuse(printf('draws is %g; it must be a whole number from 0 to 10000', draws))
    WHEN draws > unseen AND NOT replacement
        THEN _refuse(printf('draws is %g, but without replacement only %g tiles can be drawn',
            draws, unseen))
    ELSE draws::INTEGER
END;

-- The checked arguments, as a list of one struct. `_counts` has a 0 at each end: nothing enters
-- the first stage, and nothing leaves the win.
CREATE MACRO _stages(accepted, draws, unseen, replacement) AS list_transform(
    [{a: accepted::DOUBLE[], d: draws::DOUBLE, u: unseen::DOUBLE, r: replacement::BOOLEAN}],
    lambda _given: {
        _last_draw: _checked_draws(_given['a'], _given['d'], _given['u'], _given['r']),
        _counts: [0] || _given['a'] || [0],
        _start: list_resize([1::DOUBLE], coalesce(len(_given['a']), 0) + 1, 0),
        _unseen: _given['u'],
        _replacement: _given['r']
    });

-- The chance to win within `draws` draws. `accepted` lists the live accepted tiles of each stage,
-- the current one first: [30, 16, 8] is a 2-shanten hand.
CREATE MACRO win_probability(accepted, draws, unseen := $UNSEEN, replacement := true) AS list_transform(
    _stages(accepted, draws, unseen, replacement),
    lambda _model: list_reduce(
        list_transform(range(_model['_last_draw']), lambda _drawn: [_drawn::DOUBLE]),
        lambda _chances, _step:
            _after_draw(_chances, _model['_counts'], _step[1], _model['_unseen'], _model['_replacement']),
        _model['_start'])[-1])[1];

-- The chance of each shanten after each draw from 0 to `draws`: draw, shanten, probability.
-- Shanten -1 is the win.
CREATE MACRO stage_probabilities(accepted, draws, unseen := $UNSEEN, replacement := true) AS TABLE
WITH RECURSIVE _walk AS (
    SELECT 0 AS _draw, _start AS _chances, _counts, _last_draw, _unseen, _replacement
    FROM (SELECT unnest(_stages(accepted, draws, unseen, replacement), max_depth := 2))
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
ORDER BY 1 ASC, 2 DESC;
