-- How often a pair of dragons or of a scoring wind is called at its first chance, by turn, and how
-- the round then ends. It needs --logs.
-- $players = 4: 3 or 4
-- $turns = 3: how many turns share a row
WITH first_chances AS (
    SELECT game, round, seat, tile, min(step) AS step
    FROM calls JOIN round_seats USING (game, round, seat) JOIN rounds USING (game, round)
    WHERE kind = 'pon' AND deal IS NOT NULL AND tile IN (
        '5z', '6z', '7z', instr('ESWN', seat_wind) || 'z', instr('ESWN', round_wind) || 'z')
    GROUP BY ALL
),
-- With a kan on offer too, the hand has a triplet and not a pair.
chosen AS (
    SELECT game, round, seat, step, bool_or(taken) AS called
    FROM first_chances JOIN calls USING (game, round, seat, tile, step) WHERE from_seat != seat
    GROUP BY ALL HAVING NOT bool_or(kind = 'kan' OR overruled)
),
timed AS (
    SELECT c.*, coalesce(turn, 0) + 1 AS turn
    FROM chosen c ASOF LEFT JOIN positions p USING (game, round, seat, step)
)
SELECT turn - (turn - 1) % greatest($turns::INTEGER, 1) AS from_turn, called,
    count(*) AS chances, count(*) / sum(count(*)) OVER (PARTITION BY from_turn) AS share,
    avg((outcome = 'win')::INTEGER) AS win_rate, avg((outcome = 'deal_in')::INTEGER) AS deal_in_rate,
    avg(change) AS mean_change
FROM timed JOIN round_results USING (game, round, seat) JOIN distinct_games USING (game)
WHERE players = $players::INTEGER
GROUP BY 1, 2
ORDER BY 1, 2;
