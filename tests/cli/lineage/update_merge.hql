CREATE TABLE stock (id INT, price INT, cost INT) STORED AS ORC TBLPROPERTIES ('transactional'='true');
CREATE TABLE changes (id INT, price INT);
UPDATE stock SET cost = price * 2 WHERE id = 1;
MERGE INTO stock s USING changes c ON s.id = c.id
WHEN MATCHED THEN UPDATE SET price = c.price
WHEN NOT MATCHED THEN INSERT VALUES (c.id, c.price, 0);
