-- An infinity or NaN is within any distance of its peers, and of nothing else.
SELECT x, count(*) OVER (ORDER BY x RANGE BETWEEN 1 PRECEDING AND 1 FOLLOWING)
FROM (SELECT cast(s AS DOUBLE) AS x FROM (SELECT explode(array('1', '2', 'Infinity', 'Infinity', 'NaN', '-Infinity')) AS s) a) b
ORDER BY x;
