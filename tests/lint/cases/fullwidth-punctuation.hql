SELECT '，' AS `（a）` /* ； */;
SELECT count（*） FROM customers; -- finding
SELECT name FROM customers WHERE city = “Lyon”; -- finding
