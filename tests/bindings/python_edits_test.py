"""Hand edits from Python, judged by the command's. .ci/steps/python runs it."""

import os
import re
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

import numpy
import pystrew
from pystrew import _native

HERE = Path(__file__).resolve().parent


def keys_of(level: pystrew.Level, rule: str = "мох") -> list[int]:
    return sorted(key for batch in level.batches if batch.rule == rule for key in batch.keys)


class EditsTest(unittest.TestCase):
    def setUp(self) -> None:
        scratch = tempfile.TemporaryDirectory()
        self.addCleanup(scratch.cleanup)
        self.folder = Path(scratch.name)
        self.path = shutil.copy(HERE / "level.jsonc", self.folder)
        self.ruleset = pystrew.load(self.path)
        self.keys = keys_of(self.ruleset.cook())

    def test_actions_are_in_the_order_of_the_header(self) -> None:
        body = re.search(r"\{([^{}]*)\} StrewAction;", (HERE / "../../api/strew.h").read_text())[1]
        self.assertEqual([name.lower() for name in re.findall(r"STREW_(\w+)", body)], list(_native.ACTIONS))

    def test_each_action_writes_what_the_command_writes(self) -> None:
        other = shutil.copy(self.path, self.folder / "other.jsonc")
        keys = [f"{key:016x}" for key in keys_of(self.ruleset.cook(8))]
        for words, rule in (
            ((keys[0], "delete"), None),
            ((keys[1], "swap", "key"), None),
            ((keys[2], "nudge", 0.125, 0.25, -0.125), None),
            ((keys[3], "turn", 45), None),
            ((keys[4], "pin"), None),
            ((keys[0], "clear"), None),
            (("0,0 to 2,2", "reroll"), "мох"),
            (("6,4 to 8,6", "freeze"), "мох"),
        ):
            pystrew.load(self.path).edit(*words, rule=rule, seed=8)
            command = [os.environ["STREW"], "edit", other, *map(str, words), "--seed", "8"]
            subprocess.run(command + (["--rule", rule] if rule else []), check=True, capture_output=True)
            self.assertEqual(Path(self.ruleset.edits_path).read_text(), (self.folder / "other.edits.jsonc").read_text())

    def test_edits_add_up_and_are_undone_and_redone(self) -> None:
        first = self.ruleset.edit(self.keys[0], "delete")
        self.ruleset.edit(numpy.uint64(self.keys[1]), "delete")
        self.assertEqual(first.warnings, ())
        self.assertEqual(keys_of(self.ruleset.cook()), self.keys)
        self.assertEqual(keys_of(pystrew.load(self.path).cook()), self.keys[2:])
        redo = self.ruleset.undo(first.undo)
        self.assertEqual(keys_of(pystrew.load(self.path).cook()), self.keys[:1] + self.keys[2:])
        self.ruleset.undo(redo.undo)
        self.assertEqual(keys_of(pystrew.load(self.path).cook()), self.keys[2:])

    def test_a_refusal_raises_and_writes_nothing(self) -> None:
        with self.assertRaisesRegex(pystrew.StrewError, "nothing"):
            self.ruleset.edit(self.keys[0], "swap", "nothing")
        with self.assertRaises(pystrew.StrewError):
            self.ruleset.edit(self.keys[0], "delete", tile=(50, 50))
        with self.assertRaises(pystrew.StrewError):
            self.ruleset.undo("no undo")
        for error, words in (
            (ValueError, (1, "undo")),
            (ValueError, (-1, "delete")),
            (ValueError, (1, "turn", float("nan"))),
            (TypeError, (1.5, "delete")),
            (TypeError, (1, "nudge", 1)),
            (TypeError, (1, "turn", "9")),
            (TypeError, (1, "swap", 9)),
        ):
            self.assertRaises(error, self.ruleset.edit, *words)
        self.assertEqual([path.name for path in self.folder.iterdir()], ["level.jsonc"])

    def test_a_ruleset_from_text_has_no_edit_file(self) -> None:
        ruleset = pystrew.loads(Path(self.path).read_text())
        self.assertIsNone(ruleset.edits_path)
        self.assertRaises(pystrew.StrewError, ruleset.edit, self.keys[0], "delete")


if __name__ == "__main__":
    unittest.main()
