SELECT e FROM customers LATERAL VIEW posexplode(emails) x AS i, e WHERE id > 0; -- finding
SELECT e FROM customers LATERAL VIEW explode(emails) x AS e WHERE size(emails) > 0;
SELECT k FROM customers LATERAL VIEW explode(map('a', id)) x AS k, v;
SELECT explode(emails) FROM customers;
SELECT a FROM clicks LATERAL VIEW json_tuple(url, 'a') j AS a;
