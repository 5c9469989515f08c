LOAD DATA INPATH '/data/raw/clicks_new/a' INTO TABLE customers;
LOAD DATA INPATH '/data/raw/clicks' INTO TABLE customers; -- finding
LOAD DATA INPATH '/in/a/' INTO TABLE customers;
LOAD DATA INPATH '/in/a/part-0' INTO TABLE clicks; -- finding
dfs -put a /in/a;
LOAD DATA INPATH '/in/a' INTO TABLE clicks;
