CREATE TABLE t (n SMALLINT, d DECIMAL(10,1), day DATE, code VARCHAR(2));
INSERT INTO t (n) SELECT k FROM (SELECT id AS k FROM sales) s; -- finding
INSERT INTO t (n) SELECT 1 UNION ALL SELECT id FROM sales; -- finding
INSERT INTO t (d) SELECT price FROM sales; -- finding
INSERT INTO t (day) SELECT sold FROM sales; -- finding
INSERT INTO t (n, code) SELECT id + 1, name FROM customers;
INSERT INTO t (n, d, code) VALUES (-32768, 999999999.90, '北京'), (NULL, 1, 'a');
INSERT INTO t (n) VALUES (1), (32768); -- finding
INSERT INTO t (n) SELECT 1000 * 1000; -- finding
INSERT INTO t (d) VALUES (1000000000); -- finding
INSERT INTO t (day) VALUES ('20250301'); -- finding
INSERT INTO t (day) VALUES ('2025-03-01');
