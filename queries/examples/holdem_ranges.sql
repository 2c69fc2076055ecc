-- One hold'em range against another before the flop. Each pair of hands that share no card counts once.
-- $a = QQ+,AKs,A5s-A2s: a range, of terms like QQ, AKs, AKo, AK, QQ+, ATs+, 99-66, A5s-A2s, T9s-65s, AsKd or random
-- $b = random: the other range
WITH terms AS (
    SELECT side, term, _holdem_name(_poker_text(term), NULL) AS cards,
           regexp_extract(
               _holdem_letters(term), '^([2-9TJQKA]{2})([SO]?)(?:(\+)|-([2-9TJQKA]{2})([SO]?))?$',
               ['first', 'suits', 'plus', 'last', 'last_suits']) AS part
    FROM (VALUES ('a', $a::VARCHAR), ('b', $b::VARCHAR)) ranges(side, text),
         unnest(regexp_extract_all(
             regexp_replace(text, '\s*[-–]\s*', '-', 'g').regexp_replace('\s+\+', '+', 'g'), '[^,;\s]+'
         )) written(term)
),
-- A term runs from one class to another. Each is its two ranks, the lower first.
ends AS (
    SELECT *, list_sort([instr('23456789TJQKA', r) FOR r IN string_split(part.first, '')], 'ASC') AS one,
           CASE WHEN part.last != '' THEN list_sort([instr('23456789TJQKA', r) FOR r IN string_split(part.last, '')], 'ASC')
                WHEN part.plus = '' THEN one
                WHEN one[1] = one[2] THEN [13, 13]
                ELSE [one[2] - 1, one[2]] END AS other
    FROM terms
),
hands AS (
    SELECT hand, instr('23456789TJQKA', hand[1]) AS high, instr('23456789TJQKA', hand[3]) AS low,
           upper(_holdem_class(hand)[3:]) AS suits
    FROM (SELECT DISTINCT hand_a AS hand FROM holdem_matchups)
),
-- Either the kicker moves, or both ranks move together.
matches AS (
    SELECT side, term, hand FROM ends LEFT JOIN hands
    ON upper(term) IN ('RANDOM', 'ANY') OR hand = cards OR (
        part.first != '' AND part.suits IN ('', suits) AND (part.last = '' OR part.last_suits = part.suits)
        AND low BETWEEN least(one[1], other[1]) AND greatest(one[1], other[1])
        AND CASE WHEN one[2] - one[1] = other[2] - other[1] THEN high - low = one[2] - one[1]
                 ELSE one[2] = other[2] AND high = one[2] AND high > greatest(one[1], other[1]) END)
),
ranges AS (
    SELECT DISTINCT side, coalesce(hand, _refuse_hand(term,
        'is no hand or range; write terms like QQ+, AKs, A5s-A2s or AsKd, with commas between')::VARCHAR) AS hand
    FROM matches
),
totals AS (
    SELECT count(*) AS matchups, sum(wins)::BIGINT AS wins, sum(ties)::BIGINT AS ties, sum(losses)::BIGINT AS losses
    FROM holdem_matchups
    WHERE hand_a IN (SELECT hand FROM ranges WHERE side = 'a') AND hand_b IN (SELECT hand FROM ranges WHERE side = 'b')
)
SELECT hands_a, hands_b, totals.*,
       coalesce((wins + ties / 2) / (wins + ties + losses), _refuse(
           'ranges of ' || hands_a || ' and ' || hands_b || ' hands have no two that can be dealt together')) AS equity
FROM totals, (SELECT count(hand) FILTER (side = 'a') AS hands_a, count(hand) FILTER (side = 'b') AS hands_b FROM ranges);
