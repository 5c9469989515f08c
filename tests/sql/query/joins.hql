CREATE TABLE l (v STRING, k INT);
CREATE TABLE r (w STRING, k INT);
INSERT INTO l VALUES ('l1', 1), ('l2', 2);
INSERT INTO r VALUES ('r2', 2), ('r3', 3);
SELECT * FROM l JOIN r USING (k);
SELECT k, l.k, w FROM l RIGHT JOIN r USING (k) ORDER BY w;
SELECT * FROM l LEFT SEMI JOIN r ON l.k = r.k;
FROM UNIQUEJOIN PRESERVE l a (a.k), r b (b.k) SELECT a.v, b.w ORDER BY v;
FROM UNIQUEJOIN l a (a.k), r b (b.k) SELECT a.v, b.w;
