"""The Python binding, judged by the command's files and by the C compiler. .ci/steps/python runs it."""

import ctypes
import gc
import json
import locale
import os
import pickle
import re
import struct
import subprocess
import tempfile
import unittest
import weakref
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy
import pystrew
from pystrew import _native

ROOT = Path(__file__).resolve().parents[2]
RULESET = Path(__file__).with_name("level.jsonc")
COMMA_LOCALE = "de_DE.UTF-8"


def strew(*words: object) -> str:
    command = [os.environ["STREW"], *map(str, words)]
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout


def placements_in_file(level: dict) -> dict:
    return {
        key: (
            batch["rule"],
            batch["entity"],
            batch["translations"][3 * i : 3 * i + 3]
            + batch["rotations"][4 * i : 4 * i + 4]
            + batch["scales"][3 * i : 3 * i + 3],
            {name: values[i] for name, values in batch.get("data", {}).items()},
        )
        for batch in level["batches"]
        for i, key in enumerate(batch["keys"])
    }


class BindingTest(unittest.TestCase):
    def setUp(self) -> None:
        scratch = tempfile.TemporaryDirectory()
        self.addCleanup(scratch.cleanup)
        self.folder = Path(scratch.name)

    def cooked_by_command(self, *options: object) -> dict:
        strew("cook", RULESET, "-o", self.folder / "expected.json", *options)
        return json.loads((self.folder / "expected.json").read_bytes())

    def test_structs_and_functions_match_the_header(self) -> None:
        header = re.sub(r"/\*.*?\*/", "", (ROOT / "api/strew.h").read_text(), flags=re.DOTALL)
        lines = ['#include "strew.h"']
        for name, kind in vars(_native).items():
            if not name.startswith("Strew"):
                continue
            body = re.search(r"\{([^{}]*)\} " + name + ";", header)[1]
            # A new field could hide in the padding, so the fields are counted too.
            declared = re.sub(r"\)\([^()]*\)", ")", body)
            self.assertEqual(len(kind._fields_), declared.count(";") + declared.count(","), f"the fields of {name}")
            lines.append(f'_Static_assert(sizeof({name}) == {ctypes.sizeof(kind)}, "{name}");')
            for field, _ in kind._fields_:
                place = getattr(kind, field)
                same = f"offsetof({name}, {field}) == {place.offset} && sizeof((({name} *)0)->{field}) == {place.size}"
                lines.append(f'_Static_assert({same}, "{name}.{field}");')
        for name, (_, *parameters) in _native.FUNCTIONS.items():
            declared = re.search(name + r"\(([^)]*)\)", header)[1]
            self.assertEqual(len(parameters), 0 if declared == "void" else declared.count(",") + 1, name)
        command = ["cc", "-fsyntax-only", f"-I{ROOT / 'api'}", "-xc", "-"]
        subprocess.run(command, input="\n".join(lines), text=True, check=True)

    def test_batches_hold_what_the_level_file_holds(self) -> None:
        expected = self.cooked_by_command("--seed", 12, "--set", "layout.loops=0.3")
        level = pystrew.load(RULESET, {"layout.loops": 0.3}).cook(12)
        self.assertEqual((level.hash, level.seed), (expected["hash"], 12))
        placements = placements_in_file(expected)
        self.assertEqual(level.placement_count, len(placements))
        for batch in level.batches:
            arrays = (batch.translations, batch.rotations, batch.scales)
            transforms = numpy.hstack([numpy.asarray(array).reshape(batch.count, -1) for array in arrays])
            for i, key in enumerate(batch.keys):
                rule, entity, transform, data = placements.pop(f"{key:016x}")
                self.assertEqual((batch.rule, batch.entity.name, set(batch.data)), (rule, entity, set(data)))
                numpy.testing.assert_allclose(transforms[i], transform, atol=1e-4)
                numpy.testing.assert_allclose([batch.data[name][i] for name in data], list(data.values()), atol=1e-4)
        self.assertEqual(placements, {})

    def test_layout_and_entities(self) -> None:
        expected = self.cooked_by_command()["layout"]
        level = pystrew.load(RULESET).cook()
        layout = level.layout

        def cell(index: int) -> list:
            return [layout.first_x + index % layout.width, layout.first_z + index // layout.width, 0]

        self.assertEqual((layout.cell, layout.height, layout.width, layout.depth, layout.tiers), (2.5, 3.25, 9, 7, 1))
        self.assertEqual("".join(f"{bits & 15:x}" for bits in layout.cells), "".join(expected["tiers"][0]))
        self.assertEqual([cell(layout.route[0]), cell(layout.route[-1])], [expected["entry"], expected["exit"]])
        self.assertEqual([cell(lock.key) for lock in layout.locks], [lock["key"] for lock in expected["locks"]])
        self.assertEqual(
            [(room.entity, room.type, len(room.cells)) for room in layout.rooms], [("vault", "treasure", 4)]
        )
        entities = {entity.name: entity for entity in level.entities}
        self.assertEqual(entities["slab"].fields["bind"], {"unreal": "/Game/Плита"})
        corners = numpy.asarray(entities["moss"].positions).reshape(-1, 3)[entities["moss"].indices.tolist()]
        numpy.testing.assert_allclose(corners.max(0) - corners.min(0), (0.25, 0.5, 0.75))
        self.assertIn("ground", level.stats())

    def test_a_bent_piece_has_its_source_its_parts_and_its_curve(self) -> None:
        ruleset = {
            "strew": 1,
            "shapes": {"ring": {"circle": 5}},
            "entities": {"Fence": {"kind": "wall", "size": [2, 1, 0.1], "properties": {"oak": True}}},
            "rules": {"fence": {"on": "path", "shape": "ring", "pattern": "<Fence>", "bend": True}},
        }
        level = pystrew.loads(json.dumps(ruleset)).cook()
        bent, straight = level.batches[0].entity, level.entities[0]
        self.assertEqual((bent.source, bent.fields["properties"], len(bent.pose)), ("Fence", {"oak": True}, 12))
        self.assertEqual((bent.parts, len(bent.colors)), ((("Fence", range(len(bent.indices))),), 0))
        sections = numpy.asarray(bent.sections).reshape(-1, 10)
        numpy.testing.assert_allclose(sections[[0, -1], 0], sections[[0, -1], 1], atol=1e-5)
        self.assertEqual((straight.source, straight.parts, len(straight.sections)), (None, (), 0))

    def test_a_walk_finds_a_stair_that_is_too_steep(self) -> None:
        self.assertTrue(pystrew.CAN_WALK)
        ruleset = {
            "strew": 1,
            "layout": {"type": "drawn", "map": [["S>  "], ["  .E"]]},
            "entities": {"flight": {"kind": "stair"}},
            "rules": {"stairs": {"on": "stair", "place": "flight"}},
        }
        self.assertEqual(pystrew.loads(json.dumps(ruleset)).cook().walk().faults, ())
        level = pystrew.loads(json.dumps(ruleset), {"entities.flight.treads": 4}).cook()
        walk = level.walk(self.folder / "plan.svg")
        (fault,) = walk.faults
        self.assertEqual((fault.goal, fault.cell, fault.position, fault.key), ("exit", 7, (14, 4, 2), None))
        self.assertIn("on the stair at 1,0", fault.message)
        self.assertEqual((len(walk.corners), set(walk.reached)), (9 * len(walk.reached), {0, 1}))
        self.assertIn("not reached", (self.folder / "plan.svg").read_text())
        with self.assertRaises(ZeroDivisionError):
            level.walk(progress=lambda _: 1 / 0)

    def test_a_tile(self) -> None:
        expected = self.cooked_by_command("--set", "layout.cells=[220,20]", "--tile", "1,0")
        level = pystrew.load(RULESET, {"layout.cells": (220, 20)}).cook(tile=(1, 0))
        self.assertGreater(level.placement_count, 0)
        self.assertEqual((level.hash, list(level.origin)), (expected["hash"], expected["space"]["origin"]))

    def test_a_buffer_keeps_its_level_alive_and_no_longer(self) -> None:
        level = pystrew.load(RULESET).cook()
        array = numpy.asarray(level.batches[0].translations)
        before, handle = array.tobytes(), weakref.ref(level._handle)
        del level
        gc.collect()
        pystrew.load(RULESET).cook(1)
        self.assertIsNotNone(handle())
        self.assertEqual(
            (array.tobytes(), array.flags.writeable, array.itemsize), (before, False, struct.calcsize("f"))
        )
        del array
        gc.collect()
        self.assertIsNone(handle())

    def test_errors_have_a_place(self) -> None:
        with self.assertRaises(pystrew.StrewError) as caught:
            pystrew.loads('{"strew": 1,\n "sead": 2}', path="é.jsonc")
        first = pickle.loads(pickle.dumps(caught.exception)).diagnostics[0]
        self.assertEqual((first.is_error, first.file, first.line, first.column), (True, "é.jsonc", 2, 2))
        self.assertIn("sead", str(caught.exception))

    def test_wrong_calls_are_refused(self) -> None:
        ruleset = pystrew.load(RULESET)
        self.assertRaises(ValueError, ruleset.cook, 2**64 + 5)
        self.assertRaises(TypeError, ruleset.cook, 1.5)
        self.assertRaises(ValueError, ruleset.cook, tile=(2**32, 0))
        self.assertRaises(ValueError, pystrew.load, f"{RULESET}\0.txt")
        self.assertRaises(TypeError, pickle.dumps, ruleset)
        self.assertRaises(pystrew.StrewError, ruleset.cook().export, self.folder / "level.doc")

    def test_progress_cancels_by_raising(self) -> None:
        shares = []
        pystrew.load(RULESET).cook(progress=shares.append)
        self.assertTrue(shares and shares == sorted(shares) and shares[-1] <= 1)
        with self.assertRaises(ZeroDivisionError):
            pystrew.load(RULESET).cook(progress=lambda share: share / 0)

    def test_threads_share_a_ruleset(self) -> None:
        ruleset = pystrew.load(RULESET)
        with ThreadPoolExecutor(2) as pool:
            hashes = list(pool.map(lambda seed: ruleset.cook(seed).hash, range(16)))
        self.assertEqual(hashes, [ruleset.cook(seed).hash for seed in range(16)])
        self.assertEqual(len(set(hashes)), 16)

    def test_a_host_with_a_decimal_comma_gets_the_same_files(self) -> None:
        self.addCleanup(locale.setlocale, locale.LC_ALL, locale.setlocale(locale.LC_ALL))
        locale.setlocale(locale.LC_ALL, COMMA_LOCALE)
        self.assertEqual(locale.localeconv()["decimal_point"], ",")
        every_format = ["json", "strew", "glb", "gltf", "usda", "tscn", "geo", "csv", "svg"]
        cases = [(RULESET, every_format)] + [(ROOT / path, ["json"]) for path in os.environ["RULESETS"].split()]
        for index, (ruleset, extensions) in enumerate(cases):
            with self.subTest(ruleset):
                ours, theirs = self.folder / f"ours{index}", self.folder / f"theirs{index}"
                names = [f"level.{extension}" for extension in extensions]
                pystrew.load(ruleset).cook().export(*(ours / name for name in names))
                strew("cook", ruleset, *(word for name in names for word in ("-o", theirs / name)))
                for name in names:
                    self.assertTrue((ours / name).read_bytes() == (theirs / name).read_bytes(), name)


if __name__ == "__main__":
    unittest.main()
