"""The metastore's protocol, and `hqlc schema pull` against it."""

from clients import Map, ServerTest, Short, Thrift

SHOP = """
CREATE DATABASE shop;
USE shop;
CREATE TABLE sales (id INT COMMENT "it's", tags MAP<STRING,DECIMAL(5,2)>)
PARTITIONED BY (day STRING, hour INT) CLUSTERED BY (id) INTO 2 BUCKETS STORED AS ORC;
ALTER TABLE sales ADD PARTITION (day='a', hour=9) PARTITION (day='a', hour=10)
                      PARTITION (day='b/c', hour=9);
CREATE EXTERNAL TABLE logs (line STRING) LOCATION 's3://bucket/logs';
CREATE VIEW recent AS SELECT id FROM sales WHERE day > 'a';
"""
ALL = Short(-1)


def text_table(name, **fields):
    storage = {
        1: [{1: "N", 2: fields.get("type", "int")}],
        3: "org.apache.hadoop.mapred.TextInputFormat",
        4: "org.apache.hadoop.hive.ql.io.HiveIgnoreKeyTextOutputFormat",
        7: {2: "org.apache.hadoop.hive.serde2.lazy.LazySimpleSerDe"},
    }
    if "location" in fields:
        storage[2] = fields["location"]
    return {1: name, 2: "shop", 7: storage, 8: [{1: "p", 2: "string"}], 12: "MANAGED_TABLE"}


class MetastoreTest(ServerTest):
    def setUp(self):
        super().setUp()
        self.hqlc("-e", SHOP)
        self.serve(command=("--service", "metastore"))
        self.call = self.connect(Thrift).call
        self.shop = self.folder / "warehouse" / "shop.db"

    def rows(self, sql, *options):
        return self.hqlc("-S", "-e", sql, *options).splitlines()

    def test_it_shows_the_warehouse(self):
        self.assertEqual(self.call("get_all_databases"), [b"default", b"shop"])
        self.assertEqual(self.call("get_tables", "@hive#shop", "s*|l*"), [b"logs", b"sales"])
        self.assertEqual(self.call("get_tables_by_type", "shop", "*", "VIRTUAL_VIEW"), [b"recent"])
        storage = self.call("get_table_req", {1: "shop", 2: "SALES"})[1][7]
        self.assertEqual(storage[1][1], {1: b"tags", 2: b"map<string,decimal(5,2)>"})
        self.assertEqual(storage[2].decode(), f"file:{self.shop}/sales")
        logs = self.call("get_table", "shop", "logs")
        self.assertEqual(logs[7][2].decode(), f"file:{self.folder}/warehouse/s3.fs/bucket/logs")
        self.call("alter_table", "shop", "logs", logs)
        self.assertIn("s3://bucket/logs", "".join(self.rows("SHOW CREATE TABLE shop.logs")))

    def test_it_selects_partitions(self):
        names = self.call("get_partition_names_ps", "shop", "sales", ["", "9"], ALL)
        self.assertEqual(names, [b"day=a/hour=9", b"day=b%2Fc/hour=9"])
        (found,) = self.call("get_partitions_by_names", "shop", "sales", names[1:])
        self.assertEqual(found[1], [b"b/c", b"9"])
        cases = {
            "hour > 9": {"a 10"},
            "10 > HOUR": {"a 9", "b/c 9"},
            "day != \"a\" or hour>=10 and day = 'a'": {"a 10", "b/c 9"},
            '(day = "b/c" or hour = 10) and hour <> 10': {"b/c 9"},
            'day like "b.*"': {"b/c 9"},
        }
        for text, expected in cases.items():
            found = self.call("get_partitions_by_filter", "shop", "sales", text, ALL)
            self.assertEqual({b" ".join(each[1]).decode() for each in found}, expected, text)
        for text in ("hour >", "x = 1", 'day = "a', "(" * 99999, "hour = 1 1"):
            refusal = self.refusal(
                self.call, "get_partitions_by_filter", "shop", "sales", text, ALL
            )
            self.assertIn("cannot read", refusal[1])

    def test_hqlc_reads_what_a_client_writes(self):
        table = text_table("t")
        self.call("create_table_with_environment_context", table, {1: Map()})
        for value in "xy":
            self.call("add_partition", {1: [value], 2: "shop", 3: "t", 6: table[7]})
            (self.shop / "t" / f"p={value}" / "part").write_text("7\n")
        self.assertEqual(self.rows("SELECT count(*) FROM shop.t"), ["2"])
        self.call("drop_partition", "shop", "t", ["y"], False)
        self.assertTrue((self.shop / "t" / "p=y" / "part").exists())
        self.call("alter_table", "shop", "t", self.call("get_table", "shop", "t") | {1: "u"})
        self.assertEqual(self.rows("SELECT n, p FROM shop.u"), ["7\tx"])
        self.call("drop_table", "shop", "u", False)
        self.assertTrue((self.shop / "u" / "p=x" / "part").exists())
        self.call("drop_database", "shop", True, True)
        self.assertFalse((self.shop / "sales").exists())

    def test_refusals_are_the_exceptions_that_clients_expect(self):
        existing = self.call("get_partition", "shop", "sales", ["a", "9"])
        cases = [
            (2, "not found", "get_table", "shop", "missing"),
            (1, "no database", "get_database", "missing"),
            (1, "already exists", "create_table", text_table("sales")),
            (2, "valid object name", "create_table", text_table("../t")),
            (3, "unknown type", "create_table", text_table("t", type="blob")),
            (3, "outside", "create_table", text_table("t", location=f"{self.folder}/outside")),
            (2, "already exists", "add_partitions", [existing | {1: ["new", "1"]}, existing]),
            (3, "each of its 2 keys", "add_partition", existing | {1: ["a"]}),
            (2, "not empty", "drop_database", "shop", True, False),
            (0, "Invalid method name", "get_partitions_by_expr", {}),
        ]
        for number, text, *call in cases:
            with self.subTest(text):
                found, message = self.refusal(self.call, *call)
                self.assertEqual(found, number)
                self.assertIn(text, message)
        self.assertEqual(len(self.call("get_partition_names", "shop", "sales", ALL)), 3)

    def pull(self, *options, status=0):
        return self.hqlc(
            "schema", "pull", f"thrift://127.0.0.1:{self.port}", *options, status=status
        )

    def pulled(self):
        schema = self.folder / "schema"
        return sorted(str(path.relative_to(schema)) for path in schema.rglob("*.hql"))

    def test_pulled_files_make_the_same_tables(self):
        self.hqlc("-e", "CREATE TABLE `/a/b` (x INT)")
        self.pull()
        files = ["shop/tables/logs.hql", "shop/tables/sales.hql", "shop/views/recent.hql"]
        self.assertEqual(self.pulled(), ["default/tables/%2Fa%2Fb.hql", *files])
        self.hqlc("run", "--warehouse", "copy", *(f"schema/{name}" for name in self.pulled()))
        sql = "DESCRIBE shop.sales; DESCRIBE shop.logs; DESCRIBE shop.recent"
        self.assertEqual(self.rows(sql, "--warehouse", "copy"), self.rows(sql))
        self.assertTrue((self.folder / "copy" / "shop.db" / "sales").is_dir())

    def test_a_view_cannot_bring_other_statements(self):
        view = text_table("bad") | {8: [], 11: "SELECT 1; DROP TABLE sales", 12: "VIRTUAL_VIEW"}
        self.call("create_table", view)
        self.assertIn("left out shop.bad", self.pull("--database", "shop", status=1))
        self.assertEqual(len(self.pulled()), 3)
        self.assertIn("no database", self.pull("--database", "missing", status=2))
