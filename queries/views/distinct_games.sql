-- The games, without those that are only an excerpt or one seat's view of another. Of the copies
-- of a game, the longest counts, and of those the one that shows the most hands.
CREATE VIEW distinct_games AS
WITH copies AS MATERIALIZED (
    SELECT game, (moves, count(deal), finished, game) AS merit,
        NOT finished OR count(deal) < count(*) AS is_partial
    FROM games JOIN round_seats USING (game)
    GROUP BY game, moves, finished
),
-- Two copies of a round share a dealt hand or, if they show different seats, its first discards.
marks AS MATERIALIZED (
    SELECT game, round, hash(seat, deal) AS mark FROM round_seats WHERE deal IS NOT NULL
    UNION ALL
    SELECT game, round, bit_xor(hash(step, seat, discard)) FROM positions
    WHERE step < 12 AND EXISTS (FROM copies WHERE is_partial) GROUP BY game, round HAVING count(*) = 12
),
alike AS MATERIALIZED (
    SELECT DISTINCT one.game AS lesser, one.round, other.game AS better, other.round AS its_round
    FROM (copies JOIN marks USING (game)) one JOIN (copies JOIN marks USING (game)) other USING (mark)
    WHERE one.is_partial AND one.merit < other.merit
),
played AS MATERIALIZED (
    SELECT game, round, step, seat, discard FROM positions
    WHERE game IN (SELECT lesser FROM alike UNION SELECT better FROM alike)
),
parted AS (
    SELECT alike.* FROM alike JOIN played one ON (one.game, one.round) = (lesser, alike.round)
    ANTI JOIN played other ON (other.game, other.round) = (better, its_round)
        AND (other.step, other.seat, other.discard) = (one.step, one.seat, one.discard)
),
-- A round that is too short to be known again does not count against its game.
known AS (
    SELECT game AS lesser, count(DISTINCT round) AS rounds FROM (
        SELECT game, round FROM played WHERE step = 11 UNION SELECT lesser, round FROM alike)
    GROUP BY game
),
covered AS (
    SELECT lesser FROM (FROM alike EXCEPT FROM parted) JOIN known USING (lesser)
    GROUP BY lesser, better, rounds HAVING count(DISTINCT round) = rounds
)
FROM games WHERE game NOT IN (FROM covered);
