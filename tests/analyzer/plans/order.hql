SELECT a FROM t ORDER BY b LIMIT 2, 3;
-- | Output a
-- |   Limit 3 [offset: 2]
-- |     Sort b [top: 5]
-- |       Scan default.t [columns: a, b]

SELECT a FROM (SELECT a, row_number() OVER (PARTITION BY a ORDER BY b) AS n FROM t) w WHERE n < 3;
-- | Output a
-- |   Filter row_number < 3
-- |     Window row_number := row_number() [partition by: a] [order by: b] [top: 2]
-- |       Scan default.t [columns: a, b]

SELECT sum(a) AS total FROM (SELECT a FROM t SORT BY a) s;
-- | Output total
-- |   Aggregate total := sum(CAST(a AS bigint))
-- |     Scan default.t [columns: a]

SELECT collect_list(a) AS list FROM (SELECT a FROM t SORT BY a) s;
-- | Output list
-- |   Aggregate list := collect_list(a)
-- |     Sort a
-- |       Scan default.t [columns: a]

-- Only the rows that pass the limit are converted.
SELECT upper(note) AS loud, length(note) AS size FROM sales ORDER BY size LIMIT 3;
-- | Output loud, size
-- |   Project loud := upper(note)
-- |     Limit 3
-- |       Sort size [top: 3]
-- |         Project size := length(note)
-- |           Scan default.sales [columns: note]

SELECT a FROM (SELECT a, rank() OVER (ORDER BY b) AS r FROM t) w WHERE r <= 3;
-- | Output a
-- |   Filter rank <= 3
-- |     Window rank := rank() [order by: b] [top: 3]
-- |       Scan default.t [columns: a, b]

-- A dense rank of 3 may come after any number of rows.
SELECT a FROM (SELECT a, dense_rank() OVER (ORDER BY b) AS r FROM t) w WHERE r <= 3;
-- | Output a
-- |   Filter dense_rank <= 3
-- |     Window dense_rank := dense_rank() [order by: b]
-- |       Scan default.t [columns: a, b]
