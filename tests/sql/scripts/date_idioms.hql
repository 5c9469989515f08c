-- Everyday statements, with the output of Apache Hive 2.3.9.
select date_add('2020-06-14',-7), date_sub('2020-03-01',1), datediff('2020-06-14 23:00:00','2020-06-01'),
  datediff('20200614','20200601');
select date_add(next_day('2020-06-14','MO'),-7), next_day('2020-06-14','sunday'), last_day('2020-02-10'),
  trunc('2020-06-14','MM'), trunc('2020-06-14','YY'), add_months('2020-01-31',1),
  add_months('2020-02-29',-12);
select pmod(datediff('2020-06-14','1920-01-01')-3,7), date_format('2020-06-14','u'),
  date_format('2020-06-14','EEEE'), dayofweek('2020-06-14'), weekofyear('2021-01-01'), quarter('2020-06-14');
select date_format('2019-12-30','YYYY-MM-dd'), date_format('2020-06-14 15:04:05','yyyy-MM-dd hh:mm:ss a'),
  date_format('2020/06/14','yyyy-MM'), date_format('2020-6-4','yyyyMMdd');
select from_unixtime(unix_timestamp('20200614','yyyyMMdd'),'yyyy-MM-dd'),
  from_unixtime(unix_timestamp('20200614','yyyymmdd'),'yyyy-mm-dd'), unix_timestamp('2020-06-14'),
  unix_timestamp('2020-06-14','yyyy-MM-dd');
select from_unixtime(cast(1592123456789/1000 as bigint)),
  from_unixtime(cast(substr('1592123456789',1,10) as int),'yyyyMMddHH'),
  from_utc_timestamp(1592123456789,'GMT+8'),
  date_format(from_utc_timestamp(1592123456789,'Asia/Shanghai'),'yyyy-MM-dd HH:mm:ss.SSS');
select from_unixtime(unix_timestamp('14/Jun/2020:10:11:12 +0800','dd/MMM/yyyy:HH:mm:ss Z')),
  from_unixtime(unix_timestamp('2020-06-14T10:11:12.123Z',"yyyy-MM-dd'T'HH:mm:ss.SSS'Z'")),
  from_unixtime(unix_timestamp('Sun Jun 14 10:11:12 CST 2020','EEE MMM dd HH:mm:ss zzz yyyy'));
select months_between('2020-06-14','2020-01-31'), floor(months_between('2020-06-14','1990-06-15')/12),
  regexp_replace(date_sub('2020-06-14',1),'-',''), substr(add_months('2020-06-14',-1),1,7),
  concat(year('2020-06-14'),'Q',ceil(month('2020-06-14')/3));
select cast('2020-06-14' as date) + interval '1' day, date '2020-06-14' - interval 1 month,
  timestamp '2020-06-14 10:00:00' + interval '90' minutes, date '2020-06-14' - date '2020-06-01';
select (unix_timestamp('2020-06-14 10:30:00')-unix_timestamp('2020-06-14 08:00:00'))/3600,
  from_unixtime(floor(unix_timestamp('2020-06-14 10:33:00')/300)*300),
  cast(cast('2020-06-14 10:00:00' as timestamp) as bigint), cast(1592123456789 as timestamp),
  cast(1592123456.5 as timestamp);
select date_add('2020-06-14',pos)
  from (select posexplode(split(space(datediff('2020-06-16','2020-06-14')),' ')) as (pos,val)) t;
select extract(month from '2020-06-14'), extract(dayofweek from date '2020-06-14'), dayofmonth('2020-06-14'),
  to_utc_timestamp('2020-06-14 08:00:00','PRC'), floor_hour(timestamp '2020-06-14 10:11:12');
select case when 1=1 then date_add('2020-06-14',-1) else '9999-99-99' end;
select unix_timestamp('2020-02-30','yyyy-MM-dd'), unix_timestamp('2020-06-14 10:11:12.999'),
  unix_timestamp('2020-06-14 10:11','yyyy-MM-dd HH:mm:ss'), unix_timestamp('20200614101112','yyyyMMdd');
