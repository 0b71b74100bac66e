"""The Unity package, compiled by Mono and run against a stand-in for the engine."""

import json
import shutil
import unittest

from levels import (
    AWKWARD,
    IMAGES,
    ROOT,
    bent_ruleset,
    expected_triangles,
    glb_triangles,
    node_triangles,
    placements,
    transform,
)
from unity_project import PACKAGE, ProjectTest, flipped


class LevelFileTest(ProjectTest):
    def bind(self, entity, path):
        self.ruleset["entities"][entity] = {**self.ruleset["entities"][entity], "bind": {"unity": path}}

    def test_the_published_vector(self):
        level = self.cook()
        batch = next(placements(level, "moved"))[0]
        batch.update(translations=[1, 2, 3], rotations=[value / 30**0.5 for value in (1, 2, 3, 4)], scales=[1, 2, 3])
        level["entities"]["piece"]["bind"] = {"unity": "Assets/one.fbx"}
        self.path.write_text(json.dumps({**level, "batches": [batch]}))
        self.assert_near(self.load({"one.fbx": [[[-1, 2, 3]] * 3]})["drawn"][0][0], (-5.0667, 5.4667, 11.3333), 1e-3)

    def test_the_origin_is_added(self):
        expected = self.cook_with_origin([1000, 2000, -1000])
        self.assert_triangles(flipped(self.load()["drawn"]), expected)

    def test_bent_pieces_come_as_a_few_meshes(self):
        self.ruleset = bent_ruleset()
        self.cook(read=False)
        result, expected = self.load(), expected_triangles(self.cook_json())
        self.assertEqual(result["messages"], [])
        self.assert_triangles(flipped(result["drawn"]), expected)
        self.assert_triangles(flipped(result["solid"]), expected)
        self.assertLess(len(result["calls"]), 12)

    def test_a_first_import_needs_no_binding(self):
        level = self.cook()
        result = self.load()
        self.assertEqual(result["messages"], [])
        self.assert_triangles(flipped(result["drawn"]), expected_triangles(level))
        gates = [each for each in result["placements"] if each["rule"] == "gates"]
        self.assertCountEqual(
            [each["name"] for each in gates], [f"gate {each[1]}" for each in placements(level, "gates")]
        )
        self.assertEqual((gates[0]["lock"], json.loads(gates[0]["properties"])), (3, {"Speed": 2.5, "Title": AWKWARD}))
        (light,) = result["lights"]
        self.assertEqual(light["settings"], ["Spot", 30, 8, 20, 80, "Soft"])
        x, y, z = light["ahead"]
        self.assert_near([-x, y, z], transform(*next(placements(level, "lamps"))[2:], (0, 0, -1)))

    def test_bound_prefabs_and_materials(self):
        self.bind("piece", "Assets\\Piece.prefab")
        self.bind("moss", "Assets/Moss.mat")
        level = self.cook()
        result = self.load(
            {"Piece.prefab": flipped(glb_triangles(self.path.parent / "level_meshes/piece.glb")), "Moss.mat": None}
        )
        self.assert_triangles(flipped(result["drawn"]), expected_triangles(level))
        self.assertEqual([call["material"] for call in result["calls"]].count("Assets/Moss.mat"), 1)
        self.assertNotIn("Assets/level_meshes/piece.glb", result["dependencies"])

    def test_solid_things_get_colliders(self):
        self.ruleset["entities"]["piece"] = {**self.ruleset["entities"]["piece"], "kind": "floor"}
        level = self.cook()
        level["batches"] = [batch for batch in level["batches"] if batch["entity"] == "piece"]
        self.assert_triangles(flipped(self.load()["solid"]), expected_triangles(level))

    def test_instances_show_the_level_for_their_distance(self):
        self.use_game_mesh()
        best = expected_triangles(self.cook())
        self.assert_triangles(flipped(self.load()["drawn"]), best)
        # The cube of the placement reaches from 0 to 16.
        for eye, expected in ((-19, best), (35, best), (-21, "piece_LOD1"), (67, "piece_LOD2"), (-89, "piece_LOD2")):
            self.assert_triangles(
                flipped(self.load(eye=eye)["drawn"]), best if expected is best else node_triangles(expected)
            )
        self.assertEqual(self.load(eye=-91)["drawn"], [])

    def test_an_actor_gets_a_group_of_levels(self):
        self.use_game_mesh(spawn="actor", collision="triangles")
        best = expected_triangles(self.cook())
        result = self.load()
        (group,) = result["groups"]
        self.assert_near([1 / (1.1547 * lod["share"]) for lod in group], [20, 50, 90], 1e-3)
        for lod, expected in zip(group, (best, node_triangles("piece_LOD1"), node_triangles("piece_LOD2"))):
            self.assert_triangles(flipped(lod["triangles"]), expected)
        self.assert_triangles(flipped(result["solid"]), best)

    def test_hulls_become_colliders(self):
        for spawn in ("instanced", "actor"):
            self.use_game_mesh(spawn=spawn)
            self.cook()
            result = self.load()
            hulls = node_triangles("UCX_piece_00") + node_triangles("UCX_piece_01")
            self.assert_triangles(flipped(result["solid"]), hulls)
            self.assertEqual(result["convex"], [True, True])
        self.use_game_mesh(collision="none")
        self.cook()
        self.assertEqual(self.load()["solid"], [])

    def test_large_batches_are_cut_with_their_data(self):
        self.ruleset["layout"] = {"type": "maze", "cells": [40, 40]}
        self.ruleset["entities"]["piece"] = {**self.ruleset["entities"]["piece"], "kind": "floor"}
        self.ruleset["rules"] = {"all": {"on": "floor", "place": "piece", "data": {"wear": [0, 1]}}}
        level = self.cook()
        result = self.load()
        expected = {
            (-batch["translations"][i * 3], batch["translations"][i * 3 + 2]): value
            for batch in level["batches"]
            for i, value in enumerate(batch["data"]["wear"])
        }
        found = [
            (expected[x, z], value)
            for call in result["calls"]
            for (x, _, z), value in zip(call["places"], call["data"]["_wear"])
        ]
        self.assertEqual(len(found), 1600)
        self.assert_near(*zip(*found), 1e-6)
        self.assertIn("1600 placements are solid, so none has a collider", result["messages"][0])

    def test_an_edit_keeps_the_identity_of_the_rest(self):
        self.cook()
        before = self.load()
        del self.ruleset["rules"]["boxes"]
        self.ruleset["rules"]["gates"]["offset"] = [1, 0, 0]
        self.cook()
        after = self.load()
        self.assertLess(set(after["identifiers"]), set(before["identifiers"]))
        self.assertEqual(after["placements"], before["placements"])

    def test_missing_assets_are_all_named_and_awaited(self):
        self.bind("box", "Assets/Box.prefab")
        self.bind("gate", "Assets/Gate.prefab")
        self.cook()
        result = self.load()
        for path in ("Assets/Box.prefab", "Assets/Gate.prefab"):
            self.assertIn(f'there is no prefab or model at "{path}"', result["messages"][0])
            self.assertIn(path, result["dependencies"])
        self.assertEqual(result["drawn"], [])

    def test_format_1_gives_the_same(self):
        self.cook()
        new = self.load()
        self.cook_format_1()
        old = self.load()
        self.assertEqual(
            [old[each] for each in ("drawn", "placements")], [new[each] for each in ("drawn", "placements")]
        )
        self.assertIn({"_wear": [0.25]}, [call["data"] for call in new["calls"]])
        self.assertIn({"_wear": [0.25]}, [call["data"] for call in old["calls"]])
        self.assertIn("Assets/level_meshes/placements.bin", new["dependencies"])
        self.path.write_text(self.path.read_text().replace('"scales": [', '"scales": [1,'))
        self.assertIn("batches[0].scales does not have 3 numbers", self.load()["messages"][0])

    def test_a_released_file_opens(self):
        shutil.copytree(ROOT / "tests/fixtures/format-1", self.path.parent)
        result, level = self.load(), json.loads(self.path.read_bytes())
        meshes = [(batch["count"], self.path.parent / batch["glb"]) for batch in level["batches"] if "glb" in batch]
        self.assertEqual(len(result["drawn"]), sum(count * len(glb_triangles(path)) for count, path in meshes))

    def test_a_byte_order_mark_and_windows_line_ends(self):
        self.cook()
        self.path.write_bytes(self.path.read_text("utf-8").replace("\n", "\r\n").encode("utf-8-sig"))
        self.assertEqual(self.load()["messages"], [])

    def test_a_damaged_level_leaves_the_last_whole_one(self):
        self.cook()
        before = self.load()
        for message in self.damages():
            with self.subTest(message):
                after = self.load()
                self.assertRegex(after["messages"][0], f"^error: Cannot import Assets/level.strew: .*{message}")
                for each in ("drawn", "placements", "identifiers"):
                    self.assertEqual(after[each], before[each])
        shutil.rmtree(self.folder / "Library")
        self.assertEqual(self.load()["drawn"], [])

    def test_meshes_share_materials(self):
        for spawn in ("instanced", "actor"):
            self.use_textures()
            self.ruleset["entities"]["second"].update(spawn=spawn, lods=[0.5])
            self.cook()
            result = self.load()
            slots = json.loads(self.path.read_bytes())["slots"]
            painted, plain = (f"{slot['material']} (instanced)" for slot in slots["level_meshes/first.glb"])
            self.assertEqual({name for name in result["materials"] if "Default" not in name}, {painted, plain})
            self.assertEqual(result["distinctMaterials"], 3 + (spawn == "actor"))
        self.assertEqual([name[:5] for name in result["materials"][:3]], ["plain", "glTF-", "paint"])

    def test_two_materials_of_one_name_are_not_confused(self):
        self.use_textures()
        path = self.folder / "first.gltf"
        path.write_text(path.read_text().replace('"plain"', '"painted"'))
        del self.ruleset["rules"]["second"]
        self.cook()
        self.assertEqual(self.load()["distinctMaterials"], 2)

    def test_images_are_set_up_for_their_use(self):
        def settings(**options):
            images = {(self.folder / path).read_bytes(): each for path, each in self.load(**options)["images"].items()}
            names = ("textureType", "sRGBTexture", "filterMode", "wrapModeU", "wrapModeV")
            return [[images[content][name] for name in names] for content in IMAGES]

        self.use_textures()
        del self.ruleset["rules"]["second"]
        gltf = json.loads((self.folder / "first.gltf").read_text())
        gltf["samplers"], gltf["textures"][0]["sampler"] = [{"magFilter": 9728, "wrapS": 33071, "wrapT": 33648}], 0
        (self.folder / "first.gltf").write_text(json.dumps(gltf))
        self.cook()
        smooth = ["Bilinear", "Repeat", "Repeat"]
        expected = [
            ["Default", True, "Point", "Clamp", "Mirror"],
            ["NormalMap", False, *smooth],
            ["Default", False, *smooth],
        ]
        self.assertEqual(settings(), expected)
        self.assertEqual(settings(settingsExist=True), [["Default", True, *smooth]] * 3)

    def test_a_missing_image_is_named_and_awaited(self):
        self.use_textures()
        self.cook()
        image = next(self.path.parent.glob("*/image-*"))
        image.unlink()
        result = self.load()
        self.assertIn(f'{image.name}" is missing', result["messages"][0])
        self.assertIn(f"Assets/level_meshes/{image.name}", result["dependencies"])

    def test_a_light_is_as_bright_in_every_pipeline(self):
        self.cook()
        for pipeline, hdrp in (("built-in", 0), ("URP", 0), ("built-in", 14), ("URP", 17), ("HDRP", 14), ("HDRP", 17)):
            self.assertEqual(self.load(pipeline=pipeline, hdrp=hdrp)["lights"][0]["settings"][1], 30, (pipeline, hdrp))

    def test_instances_are_lit_by_probes(self):
        self.cook()
        for probes, usage in ((False, "BlendProbes"), (True, "CustomProvided")):
            calls = self.load(probes=probes)["calls"]
            self.assertEqual(
                {(call["lightProbeUsage"], call["reflectionProbeUsage"]) for call in calls}, {(usage, "BlendProbes")}
            )
        self.assertEqual([call["probes"] for call in calls], [call["places"] for call in calls])

    def test_devices_without_instancing(self):
        level = self.cook()
        self.assert_triangles(flipped(self.load(device="old")["drawn"]), expected_triangles(level))
        self.assertEqual(self.load(device="server")["calls"], [])

    def test_the_gltfast_that_it_asks_for_compiles_with_hdrp_16_and_17(self):
        version = json.loads((PACKAGE / "package.json").read_text())["dependencies"]["com.unity.cloud.gltfast"]
        self.assertGreaterEqual([int(part) for part in version.split(".")], [6, 3, 0])

    def test_every_file_of_the_package_has_a_meta_file(self):
        files = [path for path in PACKAGE.rglob("*") if path.suffix != ".meta"]
        self.assertCountEqual([f"{path}.meta" for path in files], map(str, PACKAGE.rglob("*.meta")))


if __name__ == "__main__":
    unittest.main()
