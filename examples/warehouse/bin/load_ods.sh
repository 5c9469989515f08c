#!/usr/bin/env bash
# load_ods.sh DAY: loads that day's files from the landing folder.
set -euo pipefail
cd "$(dirname "$0")/.."
day=$1
landing=hdfs://nameservice1/landing/$day

hdfs dfs -mkdir -p "$landing"
hdfs dfs -put -f "${LANDING:-build/landing}/$day"/* "$landing"

hive -S -e "
LOAD DATA INPATH '$landing/orders.tsv' OVERWRITE INTO TABLE ods.orders PARTITION (dt='$day');
LOAD DATA INPATH '$landing/customers.tsv' OVERWRITE INTO TABLE ods.customers PARTITION (dt='$day');
LOAD DATA INPATH '$landing/visits.json' OVERWRITE INTO TABLE ods.visits PARTITION (dt='$day');
"
