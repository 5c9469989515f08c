#!/usr/bin/env bash
# Creates the databases and tables that do not exist yet.
set -euo pipefail
cd "$(dirname "$0")/.."

for layer in ods dwd dws ads; do
  hive -S -f "ddl/$layer.hql"
done
