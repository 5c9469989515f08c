FROM customers INSERT INTO clicks SELECT name, city, id
INSERT INTO customers SELECT id; -- finding
INSERT INTO clicks SELECT * FROM other.t;
