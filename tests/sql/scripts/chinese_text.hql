-- Everyday statements, with the output of Apache Hive 2.3.9.
-- 用户表
CREATE DATABASE IF NOT EXISTS gmall COMMENT '电商数仓';
use gmall;
DROP TABLE IF EXISTS `user_info`;
CREATE EXTERNAL TABLE `user_info`(
    `id` string COMMENT '用户id',    -- 主键
    `name` string COMMENT "姓名",
    `addr` string COMMENT '地址',
    `score` decimal(16,2) COMMENT '分数'
) COMMENT '用户表'
PARTITIONED BY (`dt` string COMMENT '日期')
row format delimited fields terminated by '\t'
NULL DEFINED AS ''
STORED AS
  INPUTFORMAT 'org.apache.hadoop.mapred.TextInputFormat'
  OUTPUTFORMAT 'org.apache.hadoop.hive.ql.io.HiveIgnoreKeyTextOutputFormat';
insert into table user_info partition(dt='2020-06-14') values
  ('1','张三','北京市海淀区，中关村',90.5),('2','李四四','',null),('3',"欧阳--锋",'上海市 浦东新区',60);
select id `编号`, name as `姓名`, length(name), substr(addr,1,3), instr(addr,'市'), reverse(name),
  lpad(name,5,'＊'),
       addr is null, score
from user_info where dt='2020-06-14' order by `编号`;
select t.`人数` from (select count(*) as `人数` from user_info
  where name like '_三' or name rlike '^[\\u4e00-\\u9fa5]{3}$') t;
select split(addr,'，')[1], regexp_extract(addr,'(.*?)市(.*?)区',2), regexp_replace(name,'[\u4e00-\u9fa5]','*'),
  translate(name,'张李','赵王') from user_info where id='1';
select concat_ws('、', sort_array(collect_set(name))) from user_info;
select upper('àb中'), hex('中'), decode(unhex('E4B8AD'),'UTF-8'), base64(encode('中文','UTF-8')), md5('中文'),
  ascii('中'), locate('文','中文中文',3), initcap('hello 世界 wORLD');
select from_unixtime(unix_timestamp('2020年06月14日','yyyy年MM月dd日'),'yyyy-MM-dd'),
  date_format('2020-06-14','yyyy年M月d日');
select reflect('java.net.URLDecoder','decode','%E4%B8%AD+%E6%96%87','UTF-8'),
  java_method('java.net.URLEncoder','encode','中 文','UTF-8');
use default;
