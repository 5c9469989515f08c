#!/usr/bin/env bash
# daily.sh [DAY]: builds every layer for a day, by default yesterday, and prints its report.
set -euo pipefail
cd "$(dirname "$0")/.."
day=$(date -d "${1:-yesterday}" +%F)

bin/load_ods.sh "$day"

for script in etl/dwd/*.hql etl/dws/*.hql etl/ads/*.hql; do
  hive -S -i conf/session.hql --hivevar day="$day" -f "$script"
done

hive -S -e "
SELECT dt, sales_rank, city, buyers, paid_amount, week_amount
FROM ads.city_sales
WHERE dt = '$day'
ORDER BY sales_rank, city;
"
