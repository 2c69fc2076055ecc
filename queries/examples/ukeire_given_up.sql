-- The ukeire that each discard in a file gave up against the best one. It is NULL where the
-- discard lost shanten, since counts at different shanten do not compare.
-- $file: a file of hands, in any format and notation that `annotate` reads; or a pattern, such as logs/*.csv
-- $column = hand: the hands' column
-- $discard_column = discard: the discards' column
-- $players = 4: 3 or 4
WITH plays AS (SELECT row_number() OVER () AS play, * FROM file_hands),
compared AS (
    SELECT play,
        first(o ORDER BY o.shanten, o.ukeire DESC, o.discard[2], o.discard) AS best,
        first(o) FILTER (o.discard = regexp_replace(lower(plays.discard), '^0([mps])', '5\1')) AS made
    FROM plays, discards(plays.mpsz, players := $players::INTEGER) o
    GROUP BY play
)
SELECT hand, discard,
    if(made IS NULL,
        _refuse(place || ': ' || _refusal(hand, 'cannot discard ' || coalesce(discard, 'nothing')
            || ': it must have 3n+2 tiles, that one among them')),
        made.ukeire) AS ukeire,
    best.discard AS best_discard, best.ukeire AS best_ukeire,
    made.shanten - best.shanten AS shanten_lost,
    CASE WHEN shanten_lost = 0 THEN best.ukeire - made.ukeire END AS ukeire_given_up
FROM plays LEFT JOIN compared USING (play)
ORDER BY play;
