CREATE TABLE a AS WITH c AS (SELECT s.* FROM sales s) SELECT * FROM c; -- finding
CREATE TABLE b AS SELECT id FROM (SELECT * FROM sales) s;
CREATE TABLE c AS SELECT * FROM (SELECT id, day FROM sales) s;
CREATE TABLE d AS SELECT id FROM customers c WHERE EXISTS (SELECT * FROM sales s WHERE s.id = c.id);
INSERT INTO a SELECT * FROM sales;
CREATE VIEW everything AS SELECT * FROM sales;
CREATE VIEW listed AS SELECT id, day FROM sales;
CREATE TABLE e AS SELECT * FROM everything; -- finding
CREATE TABLE f AS SELECT * FROM listed;
CREATE TABLE g AS SELECT * FROM sales UNION ALL SELECT * FROM sales; -- finding
