insert overwrite local directory 'in' row format delimited fields terminated by ','
select 1, 'a' union all select 2, 'b';
dfs -getmerge in rows.csv;
create table t (id int, k string) row format delimited fields terminated by ',';

-- LOCAL copies, and a name that is taken keeps its extension.
load data local inpath 'rows.csv' into table t;
load data local inpath 'ro*.{csv,tsv}' into table t;
dfs -ls -C warehouse/t;

-- Otherwise it moves.
dfs -put rows.csv hdfs:///landing/;
load data inpath 'hdfs:///landing' overwrite into table t;
dfs -count hdfs:///landing;
select count(*) from t;

-- Loading a table's own file loses nothing.
load data inpath 'warehouse/t/rows.csv' overwrite into table t;
select count(*) from t;

-- With no PARTITION clause the last fields are the keys.
create table p (id int) partitioned by (k string) row format delimited fields terminated by ',';
load data local inpath 'rows.csv' into table p;
show partitions p;

-- Rows for a bucketed table are sent to their buckets.
create table b (id int, k string) clustered by (id) into 2 buckets
row format delimited fields terminated by ',' tblproperties ('bucketing_version'='1');
load data local inpath 'rows.csv' into table b;
dfs -cat warehouse/b/000000_0;
show tables;

set hive.cli.errors.ignore=true;
load data local inpath 'absent' overwrite into table t;
select count(*) from t;
