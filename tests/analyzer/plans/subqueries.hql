SELECT a FROM t WHERE EXISTS (SELECT 1 FROM u WHERE x = a AND y <> b);
-- | Output a
-- |   SemiJoin a = x [condition: y <> b]
-- |     Scan default.t [columns: a, b]
-- |     Scan default.u [columns: x, y]

SELECT a FROM t WHERE a NOT IN (SELECT x FROM u);
-- | Output a
-- |   Filter NOT found
-- |     MarkJoin a = x [in: found]
-- |       Scan default.t [columns: a]
-- |       Scan default.u [columns: x]

SELECT a FROM t WHERE b = 1 OR a IN (SELECT x FROM u WHERE y = b);
-- | Output a
-- |   Filter b = 1 OR found
-- |     MarkJoin b = y [mark: found] [any: a = x]
-- |       Scan default.t [columns: a, b]
-- |       Scan default.u [columns: x, y]

-- A row with no group counts 0, not NULL.
SELECT a, (SELECT count(*) FROM u WHERE x = a) AS n FROM t;
-- | Output a, n
-- |   Project n := coalesce(count, 0)
-- |     LeftJoin a = x#2
-- |       Scan default.t [columns: a]
-- |       Aggregate count := count() [by: x#2 := x]
-- |         Scan default.u [columns: x]

-- Without an equality, the subquery runs over the outer values.
SELECT a FROM t WHERE b > (SELECT max(y) FROM u WHERE x < a);
-- | Output t.a
-- |   InnerJoin t.a <=> a#2 [condition: b > max]
-- |     Scan default.t [columns: t.a, b]
-- |     Aggregate max := max(y) [by: a#2 := a]
-- |       InnerJoin [condition: x < a]
-- |         Aggregate [by: a := t.a#2]
-- |           Scan default.t [columns: t.a#2]
-- |         Scan default.u [columns: x, y]

SELECT a, (SELECT y FROM u WHERE x = a ORDER BY y LIMIT 1) AS least FROM t;
-- | Output a, least
-- |   Project least := y
-- |     SingleJoin a = x
-- |       Scan default.t [columns: a]
-- |       Filter row_number > 0 AND row_number <= 1
-- |         Window row_number := row_number() [partition by: x] [order by: y] [top: 1]
-- |           Scan default.u [columns: x, y]

-- BETWEEN reads its operand twice, but the subquery runs once.
SELECT a FROM t WHERE (SELECT y FROM u WHERE x = a) BETWEEN 1 AND b;
-- | Output a
-- |   Filter y >= 1 AND y <= b
-- |     SingleJoin a = x
-- |       Scan default.t [columns: a, b]
-- |       Scan default.u [columns: x, y]

-- The few items' keys filter the scan beneath the aggregate.
SELECT i.id FROM items i WHERE brand = 7 AND 50 < (SELECT avg(amount) FROM sales WHERE item = i.id);
-- | Output id
-- |   InnerJoin item#2 = id
-- |     Filter sum / CAST(coalesce(count, 0) AS decimal(19,0)) > 50.000000000000000000000
-- |       Aggregate sum := sum(amount), count := count(amount) [by: item#2 := item]
-- |         Scan default.sales [columns: item, amount]
-- |     Scan default.items AS i [columns: id, brand] [filter: brand = 7]
