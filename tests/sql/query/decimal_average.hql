CREATE TABLE t (whole DECIMAL(5,0), cents DECIMAL(7,2));
INSERT INTO t VALUES (1, 1.00), (1, 1.00), (2, 2.00), (NULL, NULL);
-- DECIMAL(17,2) / BIGINT is DECIMAL(37,22).
SELECT avg(whole), avg(cents), sum(cents) FROM t;
-- After a written sum, DECIMAL(11,6) / BIGINT is DECIMAL(31,26).
SELECT sum(cents), avg(cents) FROM t;
SELECT avg(cents) FROM t WHERE whole > 2;
-- Without Calcite, and over a window, avg adds four digits.
SELECT avg(cents) AS a FROM t SORT BY a;
SELECT DISTINCT avg(cents) OVER () FROM t;
