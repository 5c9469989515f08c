"""The data and the queries of wide.py. `{data}`, `{out}`, `{rows}` and `{seed}` are filled in."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Script:
    """What one engine runs. Only `timed` is timed; the answer is what it and `check` print."""

    timed: str
    prepare: str = ""
    check: str = ""


@dataclass(frozen=True)
class Case:
    name: str
    hive: Script
    duckdb: Script


@dataclass(frozen=True)
class Table:
    """Files that both engines read: DuckDB writes `rows` with the COPY options `written`."""

    name: str
    rows: str
    columns: str
    written: str = "FORMAT parquet"
    file: str = "0.parquet"
    stored: str = "STORED AS PARQUET"
    reader: str = "read_parquet('{folder}/*')"


MACROS = """
CREATE MACRO pick(i, salt, n) AS (hash(i * 64 + salt + ({seed}::BIGINT << 40)) % n)::INT;
CREATE MACRO word(i, salt) AS ['alpha', 'Bravo', 'charlie', 'delta', 'Echo', 'foxtrot', 'golf',
  'hotel', 'India', 'juliet'][1 + pick(i, salt, 10)] || pick(i, salt + 32, 1000);
"""

FACTS = """SELECT i AS id, pick(i, 1, {rows} // 10) AS k, pick(i, 2, 1000) AS g,
  CASE WHEN pick(i, 3, 10) < 8 THEN 7 ELSE pick(i, 4, {rows} // 10) END AS skewed,
  (1 + pick(i, 5, 1000000)) / 128 AS x, (pick(i, 6, 10000000) * 0.01)::DECIMAL(12,2) AS price,
  DATE '2000-01-01' + pick(i, 7, 9000) AS d, word(i, 8) || ' ' || word(i, 9) AS s
FROM range({rows}) r(i)"""
FACT_COLUMNS = (
    "id BIGINT, k INT, g INT, skewed INT, x DOUBLE, price DECIMAL(12,2), d DATE, s STRING"
)
DUCKDB_COLUMNS = ", ".join(f"{c.replace(' ', ': ' + chr(39))}'" for c in FACT_COLUMNS.split(", "))
CSV_READER = f"read_csv('{{folder}}/*', header=false, columns={{{DUCKDB_COLUMNS}}})"
COMMAS = "ROW FORMAT DELIMITED FIELDS TERMINATED BY ','"
OPEN_CSV = "ROW FORMAT SERDE 'org.apache.hadoop.hive.serde2.OpenCSVSerde'"
JSON_SERDE = "ROW FORMAT SERDE 'org.apache.hadoop.hive.serde2.JsonSerDe'"
CSV = "FORMAT csv, HEADER false"

TABLES = [
    Table("facts", FACTS, FACT_COLUMNS),
    Table(
        "dim",
        """SELECT i::INT AS k, pick(i, 1, 1000) AS g, word(i, 2) || i AS name,
          repeat(word(i, 3), 8) AS note, pick(i, 4, 7800) AS low FROM range({rows} // 10) r(i)""",
        "k INT, g INT, name STRING, note STRING, low INT",
    ),
    Table(
        "texts",
        """SELECT id::STRING AS whole, x::STRING AS fraction, d::STRING AS day_text,
          d + to_seconds(k % 86400) AS ts, ts::STRING AS ts_text,
          'https://h' || g || '.example.com/p/' || k || '?q=' || id AS url,
          json_object('id', id, 'tags', [g, k], 'who', json_object('name', s)) AS doc
        FROM facts""",
        "whole STRING, fraction STRING, day_text STRING, ts TIMESTAMP, ts_text STRING, "
        "url STRING, doc STRING",
    ),
    Table(
        "articles",
        "SELECT repeat(s || ' ', 100) || id AS body FROM facts WHERE id % 50 = 0",
        "body STRING",
    ),
    Table(
        "nested",
        """SELECT g, [g, k, skewed, g + 1, k % 7] AS numbers, string_split(s, ' ') AS words,
          map(['a', 'b', 'c'], [g, k, skewed]) AS counts, struct_pack(k := k, s := s) AS pair
        FROM facts""",
        "g INT, numbers ARRAY<INT>, words ARRAY<STRING>, counts MAP<STRING,INT>, "
        "pair STRUCT<k:INT,s:STRING>",
    ),
    Table("parquet_zstd", "FROM facts", FACT_COLUMNS, "FORMAT parquet, COMPRESSION zstd"),
    Table("parquet_gzip", "FROM facts", FACT_COLUMNS, "FORMAT parquet, COMPRESSION gzip"),
    Table("text_plain", "FROM facts", FACT_COLUMNS, CSV, "0.csv", COMMAS, CSV_READER),
    Table("text_gzip", "FROM facts", FACT_COLUMNS, CSV, "0.csv.gz", COMMAS, CSV_READER),
    Table("text_zstd", "FROM facts", FACT_COLUMNS, CSV, "0.csv.zst", COMMAS, CSV_READER),
    Table(
        "quoted", "FROM facts", FACT_COLUMNS, f"{CSV}, FORCE_QUOTE *", "0.csv", OPEN_CSV, CSV_READER
    ),
    Table(
        "json_lines",
        "FROM facts",
        FACT_COLUMNS,
        "FORMAT json",
        "0.json",
        JSON_SERDE,
        f"read_json('{{folder}}/*', format='newline_delimited', columns={{{DUCKDB_COLUMNS}}})",
    ),
]

# Tables of many tiny text files, which wide.py writes itself.
SMALL_FILES_HIVE = f"""
CREATE EXTERNAL TABLE small_files (a INT, b INT) {COMMAS} LOCATION '{{data}}/small_files';
CREATE EXTERNAL TABLE partitions (a INT, b INT) PARTITIONED BY (p INT) {COMMAS}
  LOCATION '{{data}}/partitions';
MSCK REPAIR TABLE partitions;
"""
SMALL_COLUMNS = "header=false, auto_detect=false, columns={a: 'INT', b: 'INT'}"
SMALL_FILES = f"read_csv('{{data}}/small_files/*', {SMALL_COLUMNS})"
PARTITIONS = f"read_csv('{{data}}/partitions/*/*', hive_partitioning=true, {SMALL_COLUMNS})"


def query(name: str, hive: str, duckdb: str = "") -> Case:
    """A query; DuckDB runs the same text unless it is given its own."""
    return Case(name, Script(hive), Script(duckdb or hive))


def shaped(shape: str, name: str, hive: str, duckdb: str) -> Case:
    return query(name, shape.format(hive), shape.format(duckdb or hive))


def text(name: str, table: str, hive: str, duckdb: str = "") -> Case:
    """An expression whose value is a string."""
    shape = f"SELECT count(v), max(v) FROM (SELECT {{}} AS v FROM {table}) q"
    return shaped(shape, name, hive, duckdb)


def number(name: str, table: str, hive: str, duckdb: str = "") -> Case:
    """An expression or a window call whose value is a number."""
    shape = f"SELECT count(v), sum(v) FROM (SELECT {{}} AS v FROM {table}) q"
    return shaped(shape, name, hive, duckdb)


def grouped(name: str, key: str, hive: str, duckdb: str = "") -> Case:
    return number(f"aggregate/{name}", f"facts GROUP BY {key}", hive, duckdb)


def window(name: str, call: str, frame: str = "", order: str = "id") -> Case:
    over = f"OVER (PARTITION BY g ORDER BY {order} {frame})"
    return number(f"window/{name}", "facts", f"{call} {over}")


def first_rows(name: str, call: str, key: str, count: int) -> Case:
    numbered = f"SELECT *, {call} OVER (PARTITION BY {key} ORDER BY d DESC, id) AS n FROM facts"
    return query(f"window/{name}", f"{EVERY_COLUMN} FROM ({numbered}) q WHERE n <= {count}")


def join(name: str, tables: str) -> Case:
    return query(f"join/{name}", f"SELECT count(*), sum(f.x), sum(m.g) FROM {tables}")


EVERY_COLUMN = "SELECT sum(id), sum(k), sum(g), sum(skewed), sum(x), sum(price), max(d), max(s)"


def read(table: str) -> Case:
    return query(f"read/{table}", f"{EVERY_COLUMN} FROM {table}")


def write(name: str, create: str, options: str, reader: str, settings: str = "") -> Case:
    rows = "SELECT * FROM facts WHERE id < {rows} / 4"
    hive = Script(
        f"{settings} INSERT INTO written {rows}",
        f"DROP TABLE IF EXISTS written PURGE; CREATE TABLE written ({FACT_COLUMNS}) {create}",
        f"{EVERY_COLUMN} FROM written",
    )
    duckdb = Script(
        f"COPY ({rows}) TO '{{out}}/written' ({options})",
        check=f"{EVERY_COLUMN} FROM {reader.replace('{folder}/*', '{out}/written')}",
    )
    return Case(f"write/{name}", hive, duckdb)


def change(name: str, statement: str) -> Case:
    """Each engine changes a table of its own transactional format."""
    check = f"{EVERY_COLUMN} FROM changed"
    create = "DROP TABLE IF EXISTS changed; CREATE TABLE changed {} AS SELECT * FROM facts"
    transactional = "STORED AS ORC TBLPROPERTIES ('transactional'='true')"
    hive = Script(statement, create.format(transactional), check)
    return Case(f"change/{name}", hive, Script(statement, create.format(""), check))


PARQUET_READER = "read_parquet('{folder}/*')"
EXPLODED = "SELECT count(*), max(v) FROM {}"

CASES = [
    text("string/case", "facts", "concat(upper(s), lower(s))"),
    text("string/substr", "facts", "substr(s, 3, 8)"),
    text("string/concat_ws", "facts", "concat_ws('-', s, 'and', s)"),
    text("string/pad_trim", "facts", "trim(lpad(s, 30, ' '))"),
    text("string/replace", "facts", "replace(s, 'o', '00')"),
    text("string/translate", "facts", "translate(s, 'aeo', '430')"),
    text("string/reverse", "facts", "reverse(s)"),
    text("string/split", "facts", "split(s, ' ')[1]", "split_part(s, ' ', 2)"),
    text("string/printf", "facts", "printf('%05d:%s', g, s)"),
    number("string/instr", "facts", "instr(s, 'ta') + length(s)"),
    number("string/like", "facts", "if(s LIKE '%ta_1%o%', 1, 0)"),
    number("string/levenshtein", "facts", "levenshtein(s, 'delta12 golf')"),
    number("long/like", "articles", "if(body LIKE '%golf12 %', 1, 0)"),
    number("long/length", "articles", "length(body)"),
    text("long/upper", "articles", "substr(upper(body), 1000, 20)"),
    number("long/replace", "articles", "length(replace(body, 'golf', 'tennis'))"),
    number("long/distinct", "articles", "count(DISTINCT body)"),
    number(
        "regex/match",
        "facts",
        "if(s RLIKE '[a-d]+[0-9]+5 .*o', 1, 0)",
        "if(regexp_matches(s, '[a-d]+[0-9]+5 .*o'), 1, 0)",
    ),
    text("regex/extract", "texts", "regexp_extract(url, '/p/([0-9]+)', 1)"),
    text(
        "regex/replace",
        "facts",
        "regexp_replace(s, '[0-9]+', '#')",
        "regexp_replace(s, '[0-9]+', '#', 'g')",
    ),
    text("regex/url", "texts", "parse_url(url, 'HOST')", "regexp_extract(url, '//([^/]+)', 1)"),
    number("date/parts", "facts", "year(d) + month(d) + day(d) + weekofyear(d)"),
    number("date/time_parts", "texts", "year(ts) + hour(ts) + minute(ts)"),
    text("date/add", "facts", "date_add(d, g)", "d + g"),
    text("date/last_day", "facts", "last_day(d)"),
    text(
        "date/add_months",
        "facts",
        "trunc(add_months(d, g), 'MM')",
        "date_trunc('month', d + to_months(g))::DATE",
    ),
    number(
        "date/text_diff",
        "texts",
        "datediff(day_text, '2000-01-01')",
        "day_text::DATE - DATE '2000-01-01'",
    ),
    text("date/format", "texts", "date_format(ts, 'yyyy/MM/dd HH')", "strftime(ts, '%Y/%m/%d %H')"),
    number("date/unix_timestamp", "texts", "unix_timestamp(ts_text)", "epoch(ts_text::TIMESTAMP)"),
    text(
        "date/from_unixtime",
        "facts",
        "from_unixtime(id * 997)",
        "make_timestamp(id * 997000000)::STRING",
    ),
    number("math/arithmetic", "facts", "x * g + k / 7 - id % 13"),
    number("math/transcendental", "facts", "ln(x) + sqrt(x) + sin(x) + pow(x, 0.3)"),
    number("math/round", "facts", "round(x, 2) + floor(x) + ceil(x)"),
    number("math/greatest", "facts", "greatest(k, g, skewed) + abs(g - k) + sign(x)"),
    number("decimal/multiply", "facts", "price * price * 1.07"),
    number("decimal/divide", "facts", "price / (g + 1)"),
    number("decimal/round", "facts", "round(price * 1.175, 2)"),
    text("cast/int_to_string", "facts", "cast(id AS STRING)"),
    text("cast/double_to_string", "facts", "cast(x AS STRING)"),
    text("cast/decimal_to_string", "facts", "cast(price AS STRING)"),
    text("cast/timestamp_to_string", "texts", "cast(ts AS STRING)"),
    number("cast/string_to_numbers", "texts", "cast(whole AS INT) + cast(fraction AS DOUBLE)"),
    number("cast/string_to_decimal", "texts", "cast(fraction AS DECIMAL(18,4))"),
    number("cast/double_to_decimal", "facts", "cast(x AS DECIMAL(18,4))"),
    text("cast/string_to_timestamp", "texts", "cast(ts_text AS TIMESTAMP)"),
    text("json/one_path", "texts", "get_json_object(doc, '$.who.name')", "doc ->> '$.who.name'"),
    text(
        "json/two_paths",
        "texts",
        "concat(get_json_object(doc, '$.id'), get_json_object(doc, '$.tags[1]'))",
        "concat(doc ->> '$.id', doc ->> '$.tags[1]')",
    ),
    text("hash/md5", "facts", "md5(s)"),
    text("hash/sha1", "facts", "sha1(s)"),
    text("hash/sha256", "facts", "sha2(s, 256)", "sha256(s)"),
    text("hash/hex", "facts", "hex(s)"),
    text("hash/base64", "facts", "base64(cast(s AS BINARY))", "base64(encode(s))"),
    number("collection/build", "facts", "array(g, k, skewed)[g % 3]", "[g, k, skewed][g % 3 + 1]"),
    number("collection/contains", "nested", "if(array_contains(numbers, 5), 1, 0)"),
    number("collection/sort", "nested", "sort_array(numbers)[1]", "list_sort(numbers)[2]"),
    text("collection/join", "nested", "concat_ws('+', words)", "array_to_string(words, '+')"),
    number("nested/map", "nested", "counts['b']"),
    number("nested/struct_field", "nested", "pair.k"),
    number("nested/struct_filter", "nested WHERE pair.s LIKE 'golf1%'", "pair.k"),
    query(
        "nested/explode",
        EXPLODED.format("nested LATERAL VIEW explode(numbers) e AS v"),
        EXPLODED.format("(SELECT unnest(numbers) AS v FROM nested)"),
    ),
    query(
        "nested/explode_split",
        EXPLODED.format("facts LATERAL VIEW explode(split(s, ' ')) e AS v"),
        EXPLODED.format("(SELECT unnest(string_split(s, ' ')) AS v FROM facts)"),
    ),
    grouped("stddev", "g", "stddev_samp(x) + var_pop(k)"),
    grouped("corr", "g", "corr(x, k) + covar_pop(x, k)"),
    grouped("percentile", "g", "percentile(k, 0.9)", "quantile_cont(k, 0.9)"),
    grouped("distinct", "g", "count(DISTINCT k) + count(DISTINCT d)"),
    grouped("collect_list", "k", "size(collect_list(s))", "len(list(s))"),
    grouped("collect_set", "g", "size(collect_set(d))", "len(list(DISTINCT d))"),
    grouped("string_key", "s", "max(x)"),
    grouped("string_max", "k", "length(max(s))"),
    grouped("decimal_avg", "k", "avg(price)"),
    grouped("distinct_sets", "CUBE (g % 10, year(d))", "count(DISTINCT k) + count(DISTINCT s)"),
    grouped("rollup", "ROLLUP (g, d)", "sum(x)"),
    query(
        "aggregate/dependent_keys",
        """SELECT m.k, m.name, m.note, m.low, sum(x) AS total FROM facts f JOIN dim m ON f.k = m.k
        GROUP BY m.k, m.name, m.note, m.low ORDER BY total DESC, m.k LIMIT 5""",
    ),
    window("rank", "rank()", order="x"),
    window("ntile", "ntile(10)"),
    window("lag", "lag(x, 2)"),
    window("running", "sum(x)", "ROWS UNBOUNDED PRECEDING"),
    window("sliding_sum", "avg(price)", "ROWS BETWEEN 50 PRECEDING AND 50 FOLLOWING"),
    window("sliding_max", "max(x)", "ROWS BETWEEN 100 PRECEDING AND CURRENT ROW"),
    window("sliding_stddev", "stddev_pop(x)", "ROWS BETWEEN 100 PRECEDING AND CURRENT ROW"),
    window("remaining", "min(x)", "ROWS BETWEEN CURRENT ROW AND UNBOUNDED FOLLOWING"),
    window("range", "sum(x)", "RANGE BETWEEN 500 PRECEDING AND CURRENT ROW", order="k"),
    number("window/whole_partition", "facts", "x / sum(x) OVER (PARTITION BY k)"),
    number("window/one_partition", "facts", "sum(g) OVER (ORDER BY x, id)"),
    first_rows("latest_row", "row_number()", "k", 1),
    first_rows("latest_of_few", "row_number()", "g", 1),
    first_rows("top_three", "rank()", "k", 3),
    query(
        "window/sessions",
        """SELECT count(*), max(n) FROM (SELECT count(*) AS n FROM (
          SELECT k, sum(starts) OVER (PARTITION BY k ORDER BY id ROWS UNBOUNDED PRECEDING) AS visit
          FROM (SELECT k, id, if(g > lag(g) OVER (PARTITION BY k ORDER BY id), 0, 1) AS starts
                FROM facts) a) b GROUP BY k, visit) c""",
    ),
    query(
        "sort/many_keys", "SELECT g, d, s FROM facts ORDER BY g, d DESC, s LIMIT 3 OFFSET 500000"
    ),
    query("sort/top", "SELECT * FROM facts ORDER BY price DESC, id LIMIT 100"),
    query("sort/latest", "SELECT * FROM facts ORDER BY id DESC LIMIT 100"),
    join("skewed_probe", "facts f JOIN dim m ON f.skewed = m.k"),
    join("skewed_build", "facts f JOIN facts m ON f.id = m.skewed"),
    join("many_to_many", "facts f JOIN facts m ON f.k = m.k"),
    join("string_key", "facts f JOIN facts m ON f.s = m.s"),
    join("full_outer", "facts f FULL JOIN dim m ON f.id = m.k * 11"),
    join("or", "facts f JOIN dim m ON f.k = m.k OR f.id = m.low WHERE m.g < 5"),
    join("range", "facts f JOIN dim m ON f.x BETWEEN m.low AND m.low + 2 WHERE m.g < 5"),
    number("join/not_in", "facts WHERE k NOT IN (SELECT k FROM dim WHERE g < 500)", "x"),
    *(read(table.name) for table in TABLES if table.columns == FACT_COLUMNS),
    query(
        "read/small_files",
        "SELECT sum(a), sum(b) FROM small_files",
        f"SELECT sum(a), sum(b) FROM {SMALL_FILES}",
    ),
    query(
        "read/partitions",
        "SELECT sum(a), sum(b), max(p) FROM partitions",
        f"SELECT sum(a), sum(b), max(p) FROM {PARTITIONS}",
    ),
    write(
        "parquet",
        "STORED AS PARQUET",
        "FORMAT parquet",
        PARQUET_READER,
        "SET parquet.compression=SNAPPY;",
    ),
    write("text", COMMAS, CSV, CSV_READER),
    write(
        "text_gzip",
        COMMAS,
        f"{CSV}, COMPRESSION gzip",
        CSV_READER.replace("header=", "compression='gzip', header="),
        "SET hive.exec.compress.output=true; SET mapreduce.output.fileoutputformat.compress.codec"
        "=org.apache.hadoop.io.compress.GzipCodec;",
    ),
    write("quoted", OPEN_CSV, f"{CSV}, FORCE_QUOTE *", CSV_READER),
    write("json", JSON_SERDE, "FORMAT json", "read_json('{folder}/*')"),
    change("update", "UPDATE changed SET x = x + 1 WHERE g < 100"),
    change("delete", "DELETE FROM changed WHERE g < 100"),
    change(
        "merge",
        """MERGE INTO changed USING dim m ON changed.id = m.k * 11
        WHEN MATCHED THEN UPDATE SET s = m.name
        WHEN NOT MATCHED THEN INSERT VALUES (m.k * 11, m.k, m.g, 0, 0, 0, NULL, m.name)""",
    ),
    query("print/ten_times", " UNION ALL ".join(["SELECT g FROM facts"] * 10)),
    query("print/sorted", "SELECT id, s, d FROM facts ORDER BY s, id"),
]
