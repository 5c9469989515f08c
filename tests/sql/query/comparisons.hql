CREATE TABLE t (id BIGINT, code CHAR(4), f FLOAT);
INSERT INTO t VALUES (7100000000000000001, 'ab', 0.1), (7100000000000000002, 'cd', 0.2);
-- A constant takes the column's type, so these do not meet as doubles.
SELECT count(*) FROM t WHERE id = '7100000000000000001';
SELECT count(*) FROM t WHERE code = 'ab  ' AND f = 0.1;
SELECT count(*) FROM t WHERE (id, code) IN ((7100000000000000002, 'cd'), (1, 'ab'));
SELECT 2 BETWEEN 1 AND NULL, 0 BETWEEN 1 AND NULL, 1 IN (2, NULL), NULL <=> NULL, NULL IS NOT TRUE;
SELECT CASE 2 WHEN 1 THEN 'a' WHEN 2 THEN 'b' END, nullif(1, 1), nvl(NULL, 3), if(NULL, 1, 2);
SELECT 1.50, 2147483648, 1e2, 1.5E2BD;
-- IN meets text and numbers as text, where = meets them as doubles.
SELECT 'bee' IN ('bee', 1), '01' IN (1), '01' = 1, `<`(1, 2), isnottrue(NULL);
