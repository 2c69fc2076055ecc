-- One hold'em range against another before the flop. Each pair of hands that share no card counts once in the counts, and by its weights in the equity.
-- $a = QQ+,AKs,A5s-A2s: a range, of terms like QQ, AKs, AKo, AK, QQ+, ATs+, 99-66, A5s-A2s, T9s-65s, AsKd, 15%, QQ:0.5 or random
-- $b = random: the other range
WITH a AS (FROM range_hands($a)), b AS (FROM range_hands($b)),
totals AS (
    SELECT count(*) AS matchups, sum(wins)::BIGINT AS wins, sum(ties)::BIGINT AS ties, sum(losses)::BIGINT AS losses,
           sum(a.weight * b.weight * (wins + ties / 2)) / sum(a.weight * b.weight * (wins + ties + losses)) AS equity
    FROM holdem_matchups JOIN a ON a.hand = hand_a JOIN b ON b.hand = hand_b
),
sizes AS (SELECT (SELECT count(*) FROM a) AS hands_a, (SELECT count(*) FROM b) AS hands_b)
SELECT hands_a, hands_b, totals.* REPLACE (coalesce(equity, _refuse(
           'ranges of ' || hands_a || ' and ' || hands_b || ' hands have no two that can be dealt together')) AS equity),
       nullif(concat_ws(' ', (SELECT any_value(note) FROM a), (SELECT any_value(note) FROM b)), '') AS note
FROM totals, sizes;
