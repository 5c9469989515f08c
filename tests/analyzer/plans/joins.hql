-- The facts stream past the dimensions, whatever the order in the text.
SELECT amount FROM regions r, sales, shops s WHERE shop = s.id AND region = r.id AND r.name = 'north';
-- | Output amount
-- |   InnerJoin shop = s.id
-- |     Scan default.sales [columns: shop, amount]
-- |     InnerJoin region = r.id
-- |       Scan default.shops AS s [columns: s.id, region]
-- |       Scan default.regions AS r [columns: r.id, name] [filter: name = 'north']

-- The smaller side is the one in memory.
SELECT city FROM shops s WHERE NOT EXISTS (SELECT 1 FROM sales WHERE shop = s.id);
-- | Output city
-- |   RightAntiJoin shop = id
-- |     Scan default.sales [columns: shop]
-- |     Scan default.shops AS s [columns: id, city]

SELECT city, amount FROM shops s LEFT JOIN sales ON shop = s.id;
-- | Output city, amount
-- |   RightJoin shop = id
-- |     Scan default.sales [columns: shop, amount]
-- |     Scan default.shops AS s [columns: id, city]

-- A semi join moves to the table that it filters.
SELECT amount FROM sales JOIN shops s ON shop = s.id WHERE region IN (SELECT id FROM regions WHERE name = 'north');
-- | Output amount
-- |   InnerJoin shop = s.id
-- |     Scan default.sales [columns: shop, amount]
-- |     SemiJoin region = regions.id
-- |       Scan default.shops AS s [columns: s.id, region]
-- |       Scan default.regions [columns: regions.id, name] [filter: name = 'north']

SELECT b.id, count(s.id) AS n FROM buyers b LEFT JOIN sales s ON buyer = b.id GROUP BY b.id;
-- | Output id, n
-- |   Project n := coalesce(whole, 0)
-- |     Aggregate whole := sum(part) [by: id := b.id]
-- |       RightJoin buyer#2 = b.id
-- |         Aggregate part := count(s.id) [by: buyer#2 := buyer]
-- |           Scan default.sales AS s [columns: s.id, buyer]
-- |         Scan default.buyers AS b [columns: b.id]

-- count(*) counts a padded row, which has no part to add.
SELECT b.id, count(*) AS n FROM buyers b LEFT JOIN sales s ON buyer = b.id GROUP BY b.id;
-- | Output id#2, n
-- |   Aggregate n := count() [by: id#2 := id]
-- |     RightJoin buyer = id
-- |       Scan default.sales AS s [columns: buyer]
-- |       Scan default.buyers AS b [columns: id]

SELECT sum(CASE WHEN city = 'Oslo' THEN amount END) AS oslo FROM sales JOIN shops s ON shop = s.id;
-- | Output oslo
-- |   Project oslo := whole
-- |     Aggregate whole := sum(part) FILTER (city = 'Oslo')
-- |       InnerJoin shop#2 = id
-- |         Aggregate part := sum(amount) [by: shop#2 := shop]
-- |           Scan default.sales [columns: shop, amount]
-- |         Scan default.shops AS s [columns: id, city]
