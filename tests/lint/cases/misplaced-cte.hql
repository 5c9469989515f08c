WITH a AS (SELECT 1 AS x), WITH b AS (SELECT 2 AS y) SELECT x FROM a; -- finding
WITH Young AS (SELECT id FROM customers) SELECT id FROM young;
USE elsewhere;
SELECT id FROM YOUNG; -- finding
SELECT id FROM other.young;
WITH young AS (SELECT 1 AS id) SELECT id FROM young;
CREATE TABLE young (id INT);
SELECT id FROM young;
