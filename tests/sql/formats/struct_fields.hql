-- Only the fields of a struct that a query names are read, unless it also uses the struct whole.
CREATE TABLE people AS
SELECT 1 AS id, named_struct('name', 'Ann', 'age', 40, 'home', named_struct('city', 'Oslo'), 'tags', array('x')) AS p
UNION ALL SELECT 2, named_struct('name', 'Bo', 'age', 25, 'home', named_struct('city', 'Rome'), 'tags', array('y'))
UNION ALL SELECT 3, if(false, named_struct('name', '', 'age', 0, 'home', named_struct('city', ''), 'tags', array('')), NULL);

CREATE TABLE parquet_people STORED AS PARQUET AS SELECT * FROM people;
SELECT id, p.age FROM parquet_people ORDER BY id;
SELECT p.home.city FROM parquet_people WHERE p.age > 30;
SELECT p.name, p IS NULL FROM parquet_people ORDER BY 2, 1;
SELECT p FROM parquet_people WHERE p.age = 25;
SELECT a.p.name, b.p.tags[0] FROM parquet_people a JOIN parquet_people b ON a.p.age = b.p.age + 15;
SELECT q.name FROM (SELECT p AS q FROM parquet_people WHERE p.age = 25 UNION ALL SELECT p FROM parquet_people WHERE p.age = 40) u ORDER BY 1;

CREATE TABLE orc_people STORED AS ORC AS SELECT * FROM people;
SELECT id, p.age FROM orc_people ORDER BY id;
SELECT p.home.city FROM orc_people WHERE p.age > 30;
SELECT p.name, p IS NULL FROM orc_people ORDER BY 2, 1;
SELECT p FROM orc_people WHERE p.age = 25;
SELECT a.p.name, b.p.tags[0] FROM orc_people a JOIN orc_people b ON a.p.age = b.p.age + 15;
SELECT q.name FROM (SELECT p AS q FROM orc_people WHERE p.age = 25 UNION ALL SELECT p FROM orc_people WHERE p.age = 40) u ORDER BY 1;

-- A scalar field is a column of the scan: in text too, beside its struct, and under an outer join.
SELECT p.age, p.home.city, p.home FROM people WHERE p.name = 'Bo';
SELECT a.id, b.p.home.city FROM people a LEFT JOIN parquet_people b ON a.p.age = b.p.age - 15 ORDER BY 1;
SELECT p.home.city, count(*), max(p.age) FROM parquet_people GROUP BY p.home.city ORDER BY 1;
-- Fields are found by name, converted, or missing.
CREATE EXTERNAL TABLE other (id INT, p STRUCT<home:STRUCT<zip:INT,city:VARCHAR(2)>,age:BIGINT>)
STORED AS PARQUET LOCATION '${root}/warehouse/parquet_people';
SELECT p.age, p.home.zip, p.home.city FROM other ORDER BY id;
