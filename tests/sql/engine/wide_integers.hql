-- The fast tier works on 128-bit numbers as pairs of words, so these sit where a word carries.
CREATE TABLE v (x DECIMAL(38,0));
INSERT INTO v VALUES
  (0BD), (1BD), (-1BD), (4294967295BD),
  (9223372036854775807BD), (-9223372036854775808BD), (18446744073709551615BD), (18446744073709551616BD),
  (-18446744073709551616BD), (10000000000000000007BD), (-10000000000000000000000000000000000003BD), (99999999999999999999999999999999999999BD);
CREATE VIEW results AS
SELECT count(a.x + b.x), sum((a.x + b.x) % 1000003), sum((a.x - b.x) % 1000003), count(a.x * b.x),
       sum(a.x * b.x % 1000003), sum(if(a.x < b.x, 1, 0)), sum(if(a.x >= b.x, 1, 0)),
       sum(if(a.x = b.x, 1, 0)), sum(if(a.x <> b.x, 1, 0)), min(-a.x), max(b.x)
FROM v a CROSS JOIN v b;
SET hqlc.compile.tier=fast;
SELECT * FROM results;
SET hqlc.compile.tier=optimized;
SELECT * FROM results;
