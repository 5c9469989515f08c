"""The shell and the progress bar, through a pseudo-terminal."""

import os
import pty
import select
import signal
import tempfile
import termios
import unittest
from pathlib import Path

HQLC = os.environ["HQLC"]
PROMPT = "\033[?2004h"
UP, CTRL_C, CTRL_D, CTRL_R = "\033[A", "\x03", "\x04", "\x12"
NUMBERS = "(SELECT posexplode(split(space(999999), ' ')) AS (n, s))"
ENDLESS = f"SELECT count(*) FROM {NUMBERS} a JOIN {NUMBERS} b WHERE a.n * b.n % 7 = 8;"


class Terminal:
    def __init__(self, folder, arguments, environment):
        self.pid, self.descriptor = pty.fork()
        if self.pid == 0:
            os.chdir(folder)
            termios.tcsetwinsize(0, (24, 80))
            os.execve(HQLC, [HQLC, *arguments], {"HOME": folder, "TERM": "xterm"} | environment)
        self.unread = b""
        self.status = None

    def read_until(self, text):
        while text.encode() not in self.unread:
            if not select.select([self.descriptor], [], [], 20)[0]:
                raise TimeoutError(f"no {text!r} in {self.unread!r}")
            self.unread += os.read(self.descriptor, 65536)
        seen, _, self.unread = self.unread.partition(text.encode())
        return seen.decode().replace("\r\n", "\n")

    def type(self, keys):
        os.write(self.descriptor, keys.encode())

    def read_to_prompt(self):
        """Gives what was printed, and the prompt, which is drawn once keys are taken raw."""
        return self.read_until(PROMPT) + self.read_until("> ")

    def enter(self, keys):
        self.type(keys + "\r")
        return self.read_to_prompt()

    def wait(self):
        self.status = os.waitstatus_to_exitcode(os.waitpid(self.pid, 0)[1])
        return self.status

    def close(self):
        if self.status is None:
            os.kill(self.pid, signal.SIGKILL)
            self.wait()
        os.close(self.descriptor)


class ShellTest(unittest.TestCase):
    def setUp(self):
        self.folder = self.enterContext(tempfile.TemporaryDirectory())

    def start(self, *arguments, **environment):
        terminal = Terminal(self.folder, arguments, environment)
        self.addCleanup(terminal.close)
        return terminal

    def shell(self, *arguments, **environment):
        terminal = self.start(*arguments, **environment)
        terminal.read_to_prompt()
        return terminal

    def test_a_statement_runs_at_its_semicolon(self):
        shell = self.shell()
        self.assertIn("| ;上海  |", shell.enter("SELECT concat(';',\r'上海') -- not yet;\r;"))
        shell.type(CTRL_D)
        self.assertEqual(shell.wait(), 0)

    def test_an_earlier_line_can_be_edited(self):
        self.assertIn("| 42 ", self.shell().enter(f"SELECT 4\r+ 0;{UP}\x051 + 1"))

    def test_a_failure_ends_only_its_statement(self):
        shell = self.shell()
        self.assertIn("\033[1;31merror", shell.enter("SELECT nothing;"))
        shell.type("quit\r")
        self.assertEqual(shell.wait(), 0)

    def test_no_color(self):
        self.assertNotRegex(self.shell(NO_COLOR="1").enter("SELECT nothing;"), r"\033\[[\d;]*m")

    def test_the_prompt_can_name_the_database(self):
        Path(self.folder, ".hiverc").write_text("SET hive.cli.print.current.db=true;")
        self.assertTrue(self.shell().enter("CREATE DATABASE d; USE d;").endswith("hqlc (d)"))

    def test_history_is_private_and_shared_by_shells(self):
        first, second = self.shell(), self.shell()
        first.enter("SELECT upper(\r'é上');")
        second.enter("SELECT 6 * 7;")
        self.assertEqual(Path(self.folder, ".hqlc_history").stat().st_mode & 0o777, 0o600)
        third = self.shell()
        self.assertIn("| 42 ", third.enter(UP))
        for sought in ["UPPER(", "上", "x\x7fselect"]:
            self.assertIn("| É上 ", third.enter(CTRL_R + sought))
        self.assertIn("| 42 ", third.enter(CTRL_R + "select" + CTRL_R))

    def test_completion(self):
        shell = self.shell("--format", "csv")
        shell.enter("CREATE TABLE shipments AS SELECT 7 AS weight_kg, 8 AS weight_lb;")
        back = "\033[D" * len(" FROM shipments;")
        self.assertIn("w\n7\n", shell.enter(f"sele\t  FROM shi\t;{back}greate\t(wei\tk\t, 0) w"))
        shell.type("SELECT * FROM shipments WHERE weight_\t")
        shell.read_until("weight_kg  weight_lb")

    def test_pasted_tabs_and_line_breaks_are_only_text(self):
        pasted = "\033[200~SELECT length('sel\t');\rSELECT 6 * 7;\033[201~"
        output = self.shell("-S", "--format", "hive").enter(pasted)
        self.assertIn("4\n42\n", output)

    def test_ctrl_c_discards_what_was_typed(self):
        shell = self.shell()
        shell.type("SELECT 1\r+ 1;" + CTRL_C)
        self.assertNotIn("Time taken", shell.read_to_prompt())
        self.assertIn("| 42 ", shell.enter("SELECT 6 * 7;"))

    def test_ctrl_c_cancels_only_the_statement(self):
        shell = self.shell()
        shell.enter("CREATE TEMPORARY TABLE kept AS SELECT 6 * 7 AS n;")
        for _ in range(2):
            shell.type(ENDLESS + "\r")
            shell.read_until("\rStep ")
            shell.type(CTRL_C)
            self.assertRegex(shell.read_to_prompt(), r"\r\033\[KFAILED.*cancelled")
        self.assertIn("| 42 ", shell.enter("SELECT n FROM kept;"))

    def test_scripts_do_not_load_the_line_editor(self):
        terminal = self.start("-e", "SELECT 6 * 7", LD_DEBUG="files")
        loaded = terminal.read_until("Time taken")
        self.assertIn("libc.so", loaded)
        self.assertNotIn("libedit", loaded)
