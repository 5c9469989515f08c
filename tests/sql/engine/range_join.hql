CREATE TABLE points (x INT);
INSERT INTO points VALUES (0), (1), (5), (6), (9), (12), (50), (200), (NULL);
CREATE TABLE ranges (name STRING, low INT, high INT);
INSERT INTO ranges VALUES ('wide', 1, 100), ('short', 5, 6), ('backwards', 9, 2), ('late', 10, 12), ('open', 0, NULL), ('far', 300, 400);
SELECT x, name FROM points JOIN ranges ON x BETWEEN low AND high ORDER BY x, name;
SELECT x, name FROM points FULL JOIN ranges ON x > low AND high > x ORDER BY x, name;
SELECT name FROM ranges WHERE NOT EXISTS (SELECT 1 FROM points WHERE x >= low AND x <= high) ORDER BY name;
