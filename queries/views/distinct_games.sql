-- The games, without those that are only a beginning or one seat's view of another. Of the copies
-- of a game, the longest counts, and of those the one that shows the most hands.
CREATE VIEW distinct_games AS
WITH copies AS (
    SELECT game, (moves, finished, count(deal), game) AS merit,
        NOT finished OR count(deal) < count(*) AS is_partial
    FROM games JOIN round_seats USING (game)
    GROUP BY game, moves, finished
),
-- Two copies share a dealt hand or, if they show different seats, the first discards of a round.
marks AS MATERIALIZED (
    SELECT game, hash(seat, deal) AS mark FROM round_seats WHERE round = 0 AND deal IS NOT NULL
    UNION ALL
    SELECT game, bit_xor(hash(round, step, seat, discard))
    FROM positions WHERE round < 2 AND step < 12 GROUP BY game, round HAVING count(*) = 12
),
alike AS MATERIALIZED (
    SELECT DISTINCT one.game AS lesser, other.game AS better
    FROM (copies JOIN marks USING (game)) one JOIN (copies JOIN marks USING (game)) other USING (mark)
    WHERE one.is_partial AND one.merit < other.merit
),
played AS MATERIALIZED (
    SELECT game, round, step, seat, discard FROM positions
    WHERE game IN (SELECT lesser FROM alike UNION SELECT better FROM alike)
),
parted AS (
    SELECT lesser, better FROM alike JOIN played one ON one.game = lesser
    ANTI JOIN played other ON other.game = better
        AND (other.round, other.step, other.seat, other.discard) = (one.round, one.step, one.seat, one.discard)
)
FROM games WHERE game NOT IN (SELECT lesser FROM (FROM alike EXCEPT FROM parted));
