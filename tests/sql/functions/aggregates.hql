-- Groups large enough to leave the small-set and exact-histogram paths.
CREATE TABLE numbers AS SELECT pos AS n FROM (SELECT posexplode(split(space(99999), ' '))) t;
SELECT size(collect_set(n % 1000)), size(collect_set(concat('a long prefix ', n % 17))), size(collect_list(n)) FROM numbers;
SELECT percentile(n, array(0, 0.5, 1)) FROM numbers;
SELECT abs(percentile_approx(n * 7919 % 100000, 0.9) - 90000) < 50 FROM numbers;
SELECT sum(bin.y), count(*) FROM (SELECT histogram_numeric(n * 7919 % 100000, 5000) AS bins FROM numbers) t
LATERAL VIEW explode(bins) b AS bin;
-- The variance of 0 to n - 1 is (n * n - 1) / 12.
SELECT round(var_pop(n), 2), round(regr_slope(3 * n + 1, n), 6), round(corr(n, -n), 6) FROM numbers;
SELECT collect_set(n), percentile(n, 0.5), var_pop(n), histogram_numeric(n, 2), regr_count(n, n) FROM numbers WHERE n < 0;
-- Text that is not a number counts as zero.
SELECT sum(x), avg(x) FROM (SELECT explode(array('4', 'x', NULL)) AS x) t;
SELECT min(struct(x)), max(struct(x)) FROM (SELECT explode(array(1, NULL, 2)) AS x) t;
SELECT avg(x), regr_avgx(1, x) FROM (SELECT explode(array(0.1, 0.2, 0.2)) AS x) t;
