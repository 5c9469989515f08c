-- Hive's file names, and what each kind of INSERT replaces.
create table t (id int);
insert into t values (1);
insert into t values (2);
dfs -ls -C warehouse/t;
show tblproperties t('numRows');
insert overwrite table t select id + 10 from t;
dfs -ls -C warehouse/t;
select * from t order by id;

set hive.exec.dynamic.partition.mode=nonstrict;
create table p (id int) partitioned by (k string);
insert into p partition (k) values (1, 'a'), (2, 'b/c'), (3, null), (4, '');
insert overwrite table p partition (k) values (5, 'a');
insert overwrite table p partition (k='a') if not exists values (6);
dfs -ls -C warehouse/p;
select * from p order by id;

create table b (id int) clustered by (id) into 3 buckets tblproperties ('bucketing_version'='1');
insert into b values (3), (5), (6);
dfs -du warehouse/b;

-- Both branches read the table as it was.
from t insert overwrite table t select id * 2 insert overwrite local directory 'out' select id where id > 11;
select * from t order by id;
dfs -cat out/*;

set hive.cli.errors.ignore=true;
set hive.exec.max.dynamic.partitions=1;
insert overwrite table p partition (k) values (7, 'a'), (8, 'z');
select count(*), max(id) from p;
