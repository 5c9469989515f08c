SELECT a, b, count(*) AS n FROM t GROUP BY a, b WITH ROLLUP;
-- | Output a#4, b#4, n
-- |   Project n := coalesce(whole, 0)
-- |     Aggregate whole := sum(part) [by: a#4 := a#3, b#4 := b#3, grouping__id#2 := grouping__id] [if empty: (NULL, NULL, 3)]
-- |       Expand (a#2, b#2, 0), (a#2, NULL, 1), (NULL, NULL, 3) [columns: a#3, b#3, grouping__id]
-- |         Aggregate part := count() [by: a#2 := a, b#2 := b]
-- |           Scan default.t [columns: a, b]

SELECT a, count(DISTINCT b) AS kinds, count(*) AS n FROM t GROUP BY a;
-- | Output a#3, kinds, n
-- |   Project n := coalesce(whole, 0)
-- |     Aggregate kinds := count(b#2), whole := sum(part) [by: a#3 := a#2]
-- |       Aggregate part := count() [by: a#2 := a, b#2 := b]
-- |         Scan default.t [columns: a, b]

SELECT count(DISTINCT a) AS p, count(DISTINCT b) AS q FROM t;
-- | Output p, q
-- |   Aggregate p := count(argument#3) FILTER (lane#2 = 0), q := count(argument#4) FILTER (lane#2 = 1)
-- |     Aggregate [by: lane#2 := lane, argument#3 := argument, argument#4 := argument#2]
-- |       Expand (a, NULL, 0), (NULL, b, 1) [columns: argument, argument#2, lane]
-- |         Scan default.t [columns: a, b]

SELECT a FROM t INTERSECT SELECT x FROM u;
-- | Output a#2
-- |   SemiJoin a#2 <=> x
-- |     Aggregate [by: a#2 := a]
-- |       Scan default.t [columns: a]
-- |     Scan default.u [columns: x]

SELECT a FROM t EXCEPT ALL SELECT x FROM u;
-- | Output a
-- |   AntiJoin a <=> x AND row_number <=> row_number#2
-- |     Window row_number := row_number() [partition by: a]
-- |       Scan default.t [columns: a]
-- |     Window row_number#2 := row_number() [partition by: x]
-- |       Scan default.u [columns: x]

SELECT DISTINCT * FROM (SELECT a, count(*) AS n FROM t GROUP BY a) g;
-- | Output a#2, n
-- |   Aggregate n := count() [by: a#2 := a]
-- |     Scan default.t [columns: a]

SELECT (SELECT count(*) FROM t WHERE a = 1 AND b > 0) AS p, (SELECT max(b) FROM t WHERE a = 2 AND b > 0) AS q;
-- | Output p, q
-- |   Aggregate p := count() FILTER (a = 1), q := max(b) FILTER (a = 2)
-- |     Scan default.t [columns: a, b] [filter: a IN (1, 2) AND b > 0]

-- In a long ROLLUP, the finest groups are stored and grouped again.
SELECT count(*) AS n FROM sales GROUP BY dt, shop, item, buyer, id WITH ROLLUP;
-- | Output n
-- |   Project n := coalesce(whole#2, 0)
-- |     UnionAll whole#2 [from: (part#2), (whole)]
-- |       Shared finer groups [columns: part#2] [from: part]
-- |         Aggregate part := count() [by: dt#2 := dt, shop#2 := shop, item#2 := item, buyer#2 := buyer, id#2 := id]
-- |           Scan default.sales [columns: id, shop, buyer, item, dt]
-- |       Aggregate whole := sum(part#4) [by: dt#6 := dt#5, shop#6 := shop#5, item#6 := item#5, buyer#6 := buyer#5, id#4 := id#3, grouping__id#2 := grouping__id] [if empty: (NULL, NULL, NULL, NULL, NULL, 31)]
-- |         Expand (dt#4, shop#4, item#4, buyer#4, NULL, 1), (dt#4, shop#4, item#4, NULL, NULL, 3), (dt#4, shop#4, NULL, NULL, NULL, 7), (dt#4, NULL, NULL, NULL, NULL, 15), (NULL, NULL, NULL, NULL, NULL, 31) [columns: dt#5, shop#5, item#5, buyer#5, id#3, grouping__id]
-- |           Aggregate part#4 := sum(part#3) [by: dt#4 := dt#3, shop#4 := shop#3, item#4 := item#3, buyer#4 := buyer#3]
-- |             Shared finer groups [columns: dt#3, shop#3, item#3, buyer#3, part#3] [from: dt#2, shop#2, item#2, buyer#2, part]

-- With DISTINCT, duplicates go once, and each set is then made apart.
SELECT count(DISTINCT b) AS kinds FROM t GROUP BY a WITH ROLLUP;
-- | Output kinds
-- |   UnionAll kinds [from: (count), (count#2)]
-- |     Aggregate count := count(b#4) [by: a#5 := a#4]
-- |       Aggregate [by: a#4 := a#3, b#4 := b#3]
-- |         Shared finer groups [columns: a#3, b#3] [from: a#2, b#2]
-- |           Aggregate [by: a#2 := a, b#2 := b]
-- |             Scan default.t [columns: a, b]
-- |     Aggregate count#2 := count(b#6)
-- |       Aggregate [by: b#6 := b#5]
-- |         Shared finer groups [columns: b#5] [from: b#2]

-- Rows that explode alike are counted first.
SELECT part, count(*) AS n FROM sales LATERAL VIEW explode(array(shop, 0)) p AS part GROUP BY part;
-- | Output part#3, n
-- |   Project n := coalesce(whole, 0)
-- |     Aggregate whole := sum(part) [by: part#3 := part#2]
-- |       Generate explode(array(shop#2, 0)) [columns: part#2]
-- |         Aggregate part := count() [by: shop#2 := shop]
-- |           Scan default.sales [columns: shop]

-- Nearly every row differs, so there is nothing to save.
SELECT part, count(*) AS n FROM sales LATERAL VIEW explode(array(id, 0)) p AS part GROUP BY part;
-- | Output part#2, n
-- |   Aggregate n := count() [by: part#2 := part]
-- |     Generate explode(array(id, 0)) [columns: part]
-- |       Scan default.sales [columns: id]
