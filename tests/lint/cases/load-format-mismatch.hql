LOAD DATA INPATH '/in/A.CSV.GZ' INTO TABLE sales PARTITION (day = '1'); -- finding
LOAD DATA INPATH '/in/a.csv/part-0' INTO TABLE sales PARTITION (day = '1');
LOAD DATA INPATH '/in/a.json.bz2' INTO TABLE customers;
LOAD DATA INPATH '${dir}/*.snappy.parquet' INTO TABLE customers; -- finding
LOAD DATA INPATH '/in/a.orc' INTO TABLE other.t;
