SELECT CAST(1 AS NUMERIC(5)), CAST(1 AS DEC), 'time';
EXPLAIN SELECT c.Time FROM other.t c; -- finding
CREATE TABLE t (s STRUCT<sync: INT>); -- finding
