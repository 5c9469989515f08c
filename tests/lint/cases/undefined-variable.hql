SET hiveconf:a=1;
SELECT ${hivevar:a}; -- finding
SELECT 1 /* ${a} */;
SET hivevar:a=1;
SELECT ${a}, ${hiveconf:a}, '${env:NOTHING}';
