insert overwrite directory 'hdfs:///a' select 'one';
dfs -cp hdfs:///a/000000_0 hdfs:///a/second;
dfs -touchz hdfs:///a/_SUCCESS;
dfs -mv hdfs:///a hdfs:///b/a;
dfs -chmod 600 hdfs:///b/a/second;
dfs -chmod g+r,u-w hdfs:///b/a/sec*;
dfs -ls hdfs:///b/a/s*;
dfs -du -s hdfs:///b;
dfs -get hdfs:///b/a;
dfs -appendToFile a/second hdfs:///b/a/second;
dfs -cat hdfs:///b/a/second;
dfs -test -z a/_SUCCESS;

set hive.exec.compress.output=true;
set mapreduce.output.fileoutputformat.compress.codec=org.apache.hadoop.io.compress.GzipCodec;
insert overwrite directory 'packed' select 'two';
dfs -text packed/000000_0.gz;

set hive.cli.errors.ignore=true;
dfs -test -d a/second;
dfs -put a/second hdfs:///b/a;
dfs -rm a;
dfs -rmdir a;
dfs -cp a a/inner;
-- A command happens wholly or not at all.
dfs -rm a/second a/absent;
dfs -rm -f a/absent;
dfs -ls -C a;
dfs -frobnicate;
