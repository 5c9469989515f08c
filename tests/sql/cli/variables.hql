SET hivevar:day=2024-05-01;
SET day=a setting;
SET hivevar:day;
SET day;
SET never.set;
SELECT '${day}', '${hivevar:day}', '${hiveconf:day}', '${env:TZ}';

SET hive.variable.substitute=false;
SELECT '${day}';
RESET hive.variable.substitute;
SELECT '${day}';

RESET;
SET day;
SET hivevar:day;
