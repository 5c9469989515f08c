"""What bash offers with the script of `hqlc completion`."""

import os
import subprocess
import unittest

HQLC = os.environ["HQLC"]
ASK = """source <("$0" completion bash)
COMP_WORDS=(hqlc "$@") COMP_CWORD=$#
_hqlc hqlc "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}"
echo "${COMPREPLY[@]}"
"""


class CompletionScriptTest(unittest.TestCase):
    def test_bash(self):
        cases = {
            "expl": "explain",
            "--wareh": "--warehouse",
            "--format ma": "markdown",
            "explain --stage l": "llvm",
            "trash re": "restore",
            "-f expl": "",
        }
        for typed, offered in cases.items():
            output = subprocess.check_output(["bash", "-c", ASK, HQLC, *typed.split()], text=True)
            self.assertEqual(output.strip(), offered, typed)
