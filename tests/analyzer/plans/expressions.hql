-- Constants fold, and the literal moves to the right.
SELECT a FROM t WHERE 2 * 3 < a AND (1 = 1 OR b = 0);
-- | Output a
-- |   Scan default.t [columns: a] [filter: a > 6]

-- A constant that fails is left for the rows that reach it.
SELECT if(a < 0, printf('%'), '') AS checked FROM t;
-- | Output checked
-- |   Project checked := CASE WHEN a < 0 THEN printf('%') ELSE '' END
-- |     Scan default.t [columns: a]

-- A cast leaves a column only if the literal survives the round trip.
SELECT a FROM t WHERE a = 5L AND b < 2.5;
-- | Output a
-- |   Scan default.t [columns: a, b] [filter: a = 5 AND CAST(b AS decimal(11,1)) < 2.5]

SELECT a FROM t WHERE (a = 1 OR b = 7 OR a IN (2, 1)) AND NOT (b = 3 OR b = 4);
-- | Output a
-- |   Scan default.t [columns: a, b] [filter: (a IN (1, 2) OR b = 7) AND NOT b IN (3, 4)]

SELECT a FROM t WHERE (a > 1 AND b = 2) OR (b > 5 AND a > 1);
-- | Output a
-- |   Scan default.t [columns: a, b] [filter: a > 1 AND (b = 2 OR b > 5)]

SELECT sum(amount * amount * 2) AS twice, max(amount * amount * 2) AS most FROM sales;
-- | Output twice, most
-- |   Aggregate twice := sum(value), most := max(value)
-- |     Project value := (amount * amount) * 2
-- |       Scan default.sales [columns: amount]

-- What is computed only under a condition stays under it.
SELECT if(id > 0, length(note), 0) AS p, if(id > 1, length(note), 0) AS q FROM sales;
-- | Output p, q
-- |   Project p := CASE WHEN id > 0 THEN length(note) ELSE 0 END, q := CASE WHEN id > 1 THEN length(note) ELSE 0 END
-- |     Scan default.sales [columns: id, note]

SET hqlc.optimizer.disable=all;
SELECT a FROM t WHERE a > 1 + 1;
-- | Output a#2
-- |   Project a#2 := a
-- |     Filter a > 1 + 1
-- |       Scan default.t [columns: a, b]
