create table sales (amount decimal(6,2) comment '金额', tags array<string>) partitioned by (day string)
stored as sequencefile;
insert into sales partition (day='1') select 1.5, array('x');
insert into sales partition (day='2') select 2.5, array('y', 'z');
export table sales to 'exported';

import table whole from 'exported';
import table one partition (day='2') from 'exported';
import external table in_place from 'exported';
select count(*) from in_place;

set hive.cli.errors.ignore=true;
import table one from 'exported';
export table sales to 'exported';
create table other (amount int);
import table other from 'exported';

dfs -rm -r exported;
select * from whole order by day;
select * from one;
select count(*) from in_place;
