create table r (id int, name string) stored as rcfile;
insert into r values (1, 'ab');
insert into r values (2, null), (2, 'cdef');
alter table r concatenate;
dfs -ls -C warehouse/r;
analyze table r compute statistics for columns;
describe formatted r name;
show tblproperties r('COLUMN_STATS_ACCURATE');
truncate table r columns (name);
select * from r order by id;
truncate table r;
select count(*) from r;

create external table p (id int) partitioned by (day string) location 'events';
insert into p partition (day='1') values (1);
dfs -cp events/day=1 events/DAY=2%3A0;
dfs -rm -r events/day=1;
msck repair table p sync partitions;
select * from p;

set hive.cli.errors.ignore=true;
dfs -mkdir events/stray;
msck repair table p;
set hive.msck.path.validation=skip;
msck repair table p;
