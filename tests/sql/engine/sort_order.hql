-- The byte form of sort keys must order as the values do.
SELECT explode(array(0L, -1L, 255L, 256L, -256L, -257L, 9223372036854775807L, -9223372036854775807L - 1L, NULL)) AS x ORDER BY x;
SELECT explode(array(1.5D, -0.5D, cast('NaN' AS DOUBLE), cast('-Infinity' AS DOUBLE), 0D)) AS x ORDER BY x DESC;
SELECT hex(x) FROM (SELECT explode(array('ab', 'a', '', 'a\u0000', 'a\u0001', 'abcdefghijklm', 'abcdefghijkl', 'é')) AS x) t ORDER BY x DESC;
SELECT explode(array(array(1, 2), array(1), array(1, NULL), array(0, 9, 9))) AS x ORDER BY x;
