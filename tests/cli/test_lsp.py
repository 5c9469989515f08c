"""`hqlc lsp` as an editor meets it. In a script, | marks the cursor."""

import os
import tempfile
import unittest
from pathlib import Path

from lsp_client import Client

HQLC = os.environ["HQLC"]
DDL = """\ufeffCREATE TABLE orders (
  id INT,
  amount DECIMAL(8,2) COMMENT 'in *euros*'
) PARTITIONED BY (dt STRING);
CREATE TABLE dw.shops (shop_id INT, `order` STRING);
CREATE VIEW doubled AS SELECT id * 2 AS twice FROM orders;
"""


def span(line, begin, end):
    return {"start": {"line": line, "character": begin}, "end": {"line": line, "character": end}}


class LanguageServerTest(unittest.TestCase):
    def setUp(self):
        self.root = Path(self.enterContext(tempfile.TemporaryDirectory(suffix=" 仓库")))
        self.ddl = self.root / "tables.hql"
        self.ddl.write_text(DDL)
        self.uri = (self.root / "job.hql").as_uri()
        self.client = self.enterContext(Client(HQLC))
        self.client.initialize(self.root)

    def ask(self, method, script):
        *above, line = script[: script.index("|")].split("\n")
        position = {"line": len(above), "character": len(line.encode("utf-16-le")) // 2}
        self.client.open(self.uri, script.replace("|", ""))
        params = {"textDocument": {"uri": self.uri}, "position": position}
        return self.client.request(f"textDocument/{method}", params)["result"]

    def test_a_diagnostic_counts_utf16_and_its_fix_clears_it(self):
        [finding] = self.client.open(
            self.uri, "-- 注\r\nSELECT '😀中', amont FROM orders WHERE dt = ''"
        )
        self.assertEqual((finding["code"], finding["severity"]), ("unresolved-column", 1))
        self.assertEqual(finding["range"], span(1, 14, 19))
        params = {"textDocument": {"uri": self.uri}, "range": span(1, 15, 15)}
        [action] = self.client.request("textDocument/codeAction", params)["result"]
        [edit] = action["edit"]["changes"][self.uri]
        self.assertEqual(edit, {"range": span(1, 14, 19), "newText": "amount"})
        self.assertEqual(
            self.client.change(self.uri, {"range": edit["range"], "text": "amount"}), []
        )

    def test_unsaved_ddl_reaches_other_documents(self):
        query = "SELECT city FROM dw.shops"
        self.assertEqual(len(self.client.open(self.uri, query)), 1)
        self.client.open(self.ddl.as_uri(), DDL.replace("shop_id", "city"))
        self.assertEqual(self.client.change(self.uri, {"text": query + ";"}), [])

    def test_a_file_that_changes_on_disk_refreshes_open_documents(self):
        self.client.open(self.uri, "SELECT city FROM dw.shops")
        self.ddl.write_text(DDL.replace("shop_id", "city"))
        self.client.notify("workspace/didChangeWatchedFiles", {"changes": []})
        self.assertEqual(self.client.diagnostics(self.uri), [])

    def test_bad_configuration_is_shown_and_linting_goes_on(self):
        (self.root / "hqlc.yaml").write_text("lnit: {}")
        self.assertEqual(self.client.open("untitled:1", "SELEC 1")[0]["code"], "syntax")
        self.assertIn("lnit", self.client.notifications[0]["params"]["message"])

    def test_hover(self):
        cases = {
            "SELECT '😀', o.am|ount FROM orders o": "orders.amount: decimal(8,2)\n```\nin \\*euros",
            "SELECT |n FROM (SELECT count(*) n FROM orders) t": "n: bigint",
            "SELECT su|m(amount) FROM orders": ": decimal(18,2)",
            "SELECT sum(|id) FROM orders": "orders.id: int",
            "SELECT id, count(*) FROM orders GROUP BY i|d": "orders.id: int",
            "SELECT 1|.5": "decimal(2,1)",
            "SELECT * FROM ord|ers": "dt string -- partition key",
            "SELECT 1 FROM orders WHERE id IN (SELECT shop_id FROM dw.sh|ops)": "table dw.shops",
            "INSERT INTO orders PARTITION (d|t = 'x') SELECT 1, 2": "orders.dt: string",
        }
        for script, expected in cases.items():
            with self.subTest(script):
                self.assertIn(expected, self.ask("hover", script)["contents"]["value"])
        self.assertIsNone(self.ask("hover", "SEL|ECT 1"))

    def test_definition(self):
        ddl = self.ddl.as_uri()
        cases = {
            "SELECT * FROM |orders": (ddl, 0, 13),
            "INSERT INTO dw.shops| SELECT 1, ''": (ddl, 4, 13),
            "WITH c AS (SELECT * FROM orders) SELECT amo|unt FROM c": (ddl, 2, 2),
            "WITH c AS (SELECT * FROM orders) SELECT amount FROM |c": (self.uri, 0, 5),
            "SELECT |n FROM (SELECT id + 1 AS n FROM orders) t": (self.uri, 0, 22),
            "CREATE TABLE own (a INT);\nSELECT |a FROM own": (self.uri, 0, 18),
            "CREATE TEMPORARY MACRO m(x INT) x;\nSELECT |m(1)": (self.uri, 0, 23),
        }
        for script, expected in cases.items():
            with self.subTest(script):
                place = self.ask("definition", script)
                start = place["range"]["start"]
                self.assertEqual((place["uri"], start["line"], start["character"]), expected)
        self.assertEqual(
            self.ask("definition", "SELECT tw|ice FROM doubled")["range"]["start"]["line"], 5
        )

    def test_completion(self):
        cases = {
            "SELECT o.| FROM orders o JOIN dw.shops s": ["id", "amount", "dt"],
            "SELECT s.| FROM orders o, dw.shops AS s": ["shop_id", "`order`"],
            "SELECT s.| FROM (SELECT 1 a) t, dw.shops s": ["shop_id", "`order`"],
            "SELECT amo| FROM orders": ["amount"],
            "SELECT * FROM or|": ["orders"],
            "SELECT * FROM dw.|": ["shops"],
            "USE dw; SELECT * FROM sh|": ["shops"],
            "CREATE TABLE fresh (a INT); SELECT * FROM fre|": ["fresh"],
            "WITH c AS (SELECT f(a, b) x, * FROM doubled) SELECT c.| FROM c": ["x", "twice"],
            "SELECT t.| FROM (SELECT id, 1 AS one FROM orders) t": ["id", "one"],
            "SELECT v.| FROM orders LATERAL VIEW explode(m) v AS k, w": ["k", "w"],
            "SELECT regexp_ex|": ["regexp_extract"],
            "SELECT 1;\nsele|": ["select"],
            "SELECT 'sele|'": [],
            "SELECT 1 -- sele|\nFROM orders": [],
        }
        for script, expected in cases.items():
            with self.subTest(script):
                items = self.ask("completion", script)["items"]
                self.assertEqual([item["label"] for item in items], expected)

    def test_sql_in_a_shell_script(self):
        self.uri = (self.root / "job.sh").as_uri()
        script = "day=$1\nhive -e \"SELECT {} FROM orders WHERE dt = '$day'\"\n"
        self.assertIn("orders.id: int", str(self.ask("hover", script.format("i|d"))))
        [item] = self.ask("completion", script.format("amo|"))["items"]
        self.assertEqual(item["textEdit"], {"range": span(1, 16, 19), "newText": "amount"})

    def test_garbage_gets_an_error_and_the_server_goes_on(self):
        bodies = {
            b"{": -32700,
            b"\xff\xfe": -32700,
            b"[" * 100_000 + b"]" * 100_000: -32600,
            b'{"id": 1, "method": 5}': -32600,
            b'{"id": 1, "method": "nothing"}': -32601,
            b'{"id": 1, "method": "textDocument/hover", "params": 7}': -32602,
        }
        for body, code in bodies.items():
            self.client.send(body)
            self.assertEqual(self.client.receive()["error"]["code"], code)
        for header in (b"hello\r\n\r\n", b"Content-Length: 99999999999\r\n\r\n", b"x" * 9000):
            self.client.write(header)
            self.assertEqual(self.client.receive()["error"]["code"], -32700)
            self.assertIn("id: int", str(self.ask("hover", "SELECT |id FROM orders")))

    def test_a_position_beyond_the_text_stands_for_its_end(self):
        self.client.open(self.uri, "SELECT * FROM or")
        for line, character in ((0, 500), (9, 0)):
            position = {"line": line, "character": character}
            params = {"textDocument": {"uri": self.uri}, "position": position}
            [item] = self.client.request("textDocument/completion", params)["result"]["items"]
            self.assertEqual(item["textEdit"], {"range": span(0, 14, 16), "newText": "orders"})

    def test_the_exit_status_tells_whether_shutdown_came_first(self):
        self.assertIsNone(self.client.request("shutdown")["result"])
        self.client.notify("exit")
        self.assertEqual(self.client.process.wait(), 0)
        with Client(HQLC) as early:
            self.assertEqual(early.request("shutdown")["error"]["code"], -32002)
        self.assertEqual(early.process.returncode, 1)
