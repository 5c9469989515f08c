SET hivevar:day=monday;
SELECT 'inside';
