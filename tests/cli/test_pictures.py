"""`--format html`, laid out by Graphviz and used in headless Chromium."""

import html
import json
import os
import re
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

HQLC = os.environ["HQLC"]
MARKUP = "</script><img src=x onerror=alert(1)><!--"
SCRIPT = f"""CREATE TABLE a (x INT, y INT);
CREATE TABLE b AS SELECT x + 1 AS x1, y FROM a;
INSERT OVERWRITE DIRECTORY '/{MARKUP}' SELECT x1 FROM b;"""
CHROMIUM = [
    "chromium",
    *"--headless --disable-gpu --disable-quic --no-first-run --disable-sync".split(),
    *"--disable-background-networking --disable-component-update --dump-dom".split(),
    *(["--no-sandbox"] if os.geteuid() == 0 else []),
]
needs_graphviz = unittest.skipUnless(shutil.which("dot"), "needs Graphviz")
needs_chromium = unittest.skipUnless(shutil.which("chromium"), "needs Chromium")


class PicturesTest(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def draw(self, command, *arguments, **options):
        return subprocess.run(
            [HQLC, command, "--format", "html", *arguments],
            **(
                {"cwd": self.folder, "input": SCRIPT, "capture_output": True, "text": True}
                | options
            ),
            check=False,
        )

    def evaluate(self, page, script):
        """What the body of a JavaScript function returns in the page."""
        probe = f"""<script>
          const all = (selector) => [...document.querySelectorAll(selector)];
          const texts = (selector) => all(selector).map((each) => each.textContent);
          document.title = JSON.stringify((() => {{ {script} }})());
        </script>"""
        (self.folder / "page.html").write_text(page + probe)
        command = [*CHROMIUM, f"--user-data-dir={self.folder}/profile", f"{self.folder}/page.html"]
        dom = subprocess.run(command, capture_output=True, text=True, check=True).stdout
        return json.loads(html.unescape(re.search("<title>(.*?)</title>", dom)[1]))

    def test_missing_graphviz_is_explained(self):
        result = self.draw("lineage", "-", env={"PATH": str(self.folder)})
        self.assertEqual((result.returncode, result.stdout), (2, ""))
        self.assertIn("needs Graphviz", result.stderr)

    def test_what_cannot_be_drawn_is_refused(self):
        self.assertIn("no plan to draw", self.draw("explain", "-e", "USE default").stderr)
        self.assertIn("draws the stages", self.draw("explain", "--stage", "llvm", "-").stderr)

    @needs_graphviz
    @needs_chromium
    def test_lineage_lights_a_path_searches_and_keeps_names_as_text(self):
        script = """
          all(".row").find((row) => row.firstChild.textContent === "x").click();
          const lit = texts(".row.lit :first-child");
          const links = all("#arrows .lit").length;
          Object.assign(all("#search")[0], { value: "B.y" }).dispatchEvent(new Event("input"));
          return [lit, links, texts("#panel button"), texts(".path .row")[0], all("img").length];"""
        self.assertEqual(
            self.evaluate(self.draw("lineage", "-").stdout, script),
            [["x1", "x", "x1"], 2, ["default.b.y"], f"/{MARKUP}path", 0],
        )

    @needs_graphviz
    @needs_chromium
    def test_a_plan_shows_real_rows_and_its_hot_path(self):
        sql = f"SELECT count(*), '{MARKUP}' FROM (SELECT explode(split(space(1233), ' '))) t"
        script = """return [texts(".row :first-child"), texts(".hot .row :first-child")[0],
                            texts("#panel pre"), all("img").length];"""
        page = self.draw("explain", "--analyze", "-e", sql).stdout
        rows, first_hot, captions, images = self.evaluate(page, script)
        self.assertIn("1,234 rows", rows)
        self.assertEqual((first_hot, captions, images), ("Output", [sql], 0))
