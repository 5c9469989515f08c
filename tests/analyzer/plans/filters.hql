-- A test of a key goes beneath the aggregate; a test of a result cannot.
SELECT * FROM (SELECT a, count(*) AS n FROM t GROUP BY a) g WHERE a = 1 AND n > 2;
-- | Output a#2, n
-- |   Filter n > 2
-- |     Aggregate n := count() [by: a#2 := a]
-- |       Scan default.t [columns: a] [filter: a = 1]

-- Only a test of the partition goes beneath a window.
SELECT * FROM (SELECT a, b, rank() OVER (PARTITION BY a ORDER BY b) AS r FROM t) w WHERE a = 1 AND b = 2;
-- | Output a, b, r
-- |   Filter b = 2
-- |     Window r := rank() [partition by: a] [order by: b]
-- |       Scan default.t [columns: a, b] [filter: a = 1]

SELECT * FROM (SELECT a FROM t LIMIT 5) l WHERE a = 1;
-- | Output a
-- |   Filter a = 1
-- |     Limit 5
-- |       Scan default.t [columns: a]

SELECT * FROM (SELECT a, rand() AS r FROM t) s WHERE r < 0.5 AND a = 1;
-- | Output a, r
-- |   Filter r < 0.5
-- |     Project r := rand()
-- |       Scan default.t [columns: a] [filter: a = 1]

-- A branch that the filter rules out is not read.
SELECT v FROM (SELECT a AS v, 't' AS source FROM t UNION ALL SELECT x, 'u' FROM u) s WHERE source = 'u';
-- | Output v
-- |   Project v := x
-- |     Scan default.u [columns: x]

-- ON filters only the padded side, and WHERE only the other.
SELECT a, y FROM t LEFT JOIN u ON a = x AND b > 1 AND y > 2 WHERE b < 9 AND coalesce(y, 0) <> 5;
-- | Output a, y
-- |   Filter coalesce(y, 0) <> 5
-- |     LeftJoin a = x [condition: b > 1]
-- |       Scan default.t [columns: a, b] [filter: b < 9]
-- |       Scan default.u [columns: x, y] [filter: y > 2]

SELECT a, y FROM t FULL JOIN u ON a = x WHERE y > 2;
-- | Output a, y
-- |   RightJoin a = x
-- |     Scan default.t [columns: a]
-- |     Scan default.u [columns: x, y] [filter: y > 2]

SELECT a FROM t LEFT JOIN u ON a = x WHERE x IS NULL;
-- | Output a
-- |   AntiJoin a = x
-- |     Scan default.t [columns: a]
-- |     Scan default.u [columns: x]

-- A match may have a NULL in y, so this is no anti join.
SELECT a FROM t LEFT JOIN u ON a = x WHERE y IS NULL;
-- | Output a
-- |   Filter y IS NULL
-- |     LeftJoin a = x
-- |       Scan default.t [columns: a]
-- |       Scan default.u [columns: x, y]

SELECT b FROM t JOIN u ON a = x JOIN regions r ON x = r.id WHERE r.id < 5;
-- | Output b
-- |   InnerJoin a = x
-- |     Scan default.t [columns: a, b] [filter: a < 5]
-- |     InnerJoin x = id
-- |       Scan default.u [columns: x] [filter: x < 5]
-- |       Scan default.regions AS r [columns: id] [filter: id < 5]

SELECT a FROM t JOIN u ON a = x WHERE (b = 1 AND y = 2) OR (b = 3 AND y = 4);
-- | Output a
-- |   InnerJoin a = x [condition: b = 1 AND y = 2 OR b = 3 AND y = 4]
-- |     Scan default.t [columns: a, b] [filter: b IN (1, 3)]
-- |     Scan default.u [columns: x, y] [filter: y IN (2, 4)]

SELECT id FROM sales WHERE (dt = 'a' AND shop = 1) OR (dt = 'b' AND shop = 2);
-- | Output id
-- |   Scan default.sales [columns: id, shop, dt] [filter: (dt = 'a' AND shop = 1 OR dt = 'b' AND shop = 2) AND dt IN ('a', 'b')]

SELECT a, y FROM t LEFT JOIN (SELECT * FROM u WHERE 1 = 0) e ON a = x;
-- | Output a, y
-- |   Project y := NULL
-- |     Scan default.t [columns: a]

SELECT a FROM t LEFT JOIN u ON a = x WHERE coalesce(y, 0) > 5;
-- | Output a
-- |   InnerJoin a = x
-- |     Scan default.t [columns: a]
-- |     Scan default.u [columns: x, y] [filter: coalesce(y, 0) > 5]

-- A filter on JSON stays beside the projection, so that they share one parse.
SELECT get_json_object(note, '$.b') AS b FROM sales WHERE get_json_object(note, '$.a') = 'x' AND dt = '1' AND shop = 2;
-- | Output b
-- |   Project b := get_json_object(note, '$.b')
-- |     Filter get_json_object(note, '$.a') = 'x'
-- |       Scan default.sales [columns: shop, note, dt] [filter: shop = 2 AND dt = '1']

-- A struct's scalar fields become columns of the scan.
SELECT who.home.city, who.home FROM visits WHERE who.age > 30 AND who.home.city <> '';
-- | Output city, home
-- |   Project city := who.home.city, home := who.home
-- |     Scan default.visits [columns: who, who.age, who.home.city] [filter: who.age > 30 AND who.home.city <> '']
