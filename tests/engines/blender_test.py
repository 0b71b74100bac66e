"""The Blender add-on, in Blender: blender -b --factory-startup --python-exit-code 1 -P blender_test.py"""

import sys
import time
import unittest
from pathlib import Path

import bpy
from mathutils import Vector

sys.path[:0] = [str(Path(__file__).parent), str(Path(__file__).resolve().parents[2] / "engines/blender")]

import strew
from levels import AWKWARD, LevelTest, expected_triangles, placements, rotate
from strew.importer import import_level
from strew.level_file import StrewError


def to_gltf(point):
    return [point[0], point[2], -point[1]]


def drawn_triangles():
    triangles = []
    for instance in bpy.context.evaluated_depsgraph_get().object_instances:
        if instance.object.type == "MESH":
            mesh, matrix = instance.object.data, instance.matrix_world
            for face in mesh.polygons:
                corners = [to_gltf(matrix @ mesh.vertices[i].co) for i in face.vertices]
                triangles.append(corners[::-1] if matrix.is_negative else corners)
    return triangles


def objects_of(rule):
    return [each for each in bpy.context.scene.objects if each.get("strew_rule") == rule]


def census():
    stores = ("objects", "meshes", "materials", "collections", "node_groups", "lights", "images")
    return {store: sorted(block.name for block in getattr(bpy.data, store)) for store in stores}


class BlenderTest(LevelTest):
    def setUp(self):
        super().setUp()
        bpy.ops.wm.read_homefile(use_empty=True)

    def test_every_vertex_lands_where_it_belongs(self):
        level = self.cook()
        self.assertEqual(bpy.ops.import_scene.strew(filepath=str(self.path)), {"FINISHED"})
        self.assert_triangles(drawn_triangles(), expected_triangles(level))

    def test_the_origin_is_added(self):
        expected = self.cook_with_origin([1000, 2000, -1000])
        import_level(self.path)
        self.assert_triangles(drawn_triangles(), expected)

    def test_names_keys_data_and_materials_arrive(self):
        level = self.cook()
        root = import_level(self.path)
        self.assertEqual([each.name for each in root.children[AWKWARD].objects], [AWKWARD])
        attributes = objects_of("moved")[0].data.attributes
        high, low = (attributes[name].data[0].value & 0xFFFFFFFF for name in ("key_high", "key_low"))
        self.assertEqual(f"{high:08x}{low:08x}", next(placements(level, "moved"))[1])
        self.assertEqual(attributes["data_wear"].data[0].value, 0.25)
        gate = objects_of("gates")[0]
        self.assertEqual([gate["lock"], gate["Speed"], gate["Title"]], [3, 2.5, AWKWARD])
        shader = bpy.data.objects["piece moss prototype"].data.materials[0].node_tree.nodes["Principled BSDF"]
        self.assert_near(shader.inputs["Base Color"].default_value, (0, 1, 0, 1))

    def test_a_light_has_its_settings_and_aim(self):
        level = self.cook()
        import_level(self.path)
        bpy.context.view_layer.update()
        (lamp,) = objects_of("lamps")
        _, _, translation, rotation, _ = next(placements(level, "lamps"))
        self.assert_near(to_gltf(lamp.matrix_world.translation), translation)
        self.assert_near(to_gltf(lamp.matrix_world.to_3x3() @ Vector((0, 0, -1))), rotate(rotation, (0, 0, -1)))
        light = lamp.data
        self.assert_near([*light.color, light.spot_size, light.cutoff_distance], [1, 0.2159, 0, 1.3963, 8], 1e-3)

    def test_a_reload_updates_in_place_after_saving(self):
        self.cook()
        root = import_level(self.path)
        first = census()
        import_level(self.path)
        self.assertEqual(census(), first)

        root.name = "Renamed"
        for gate in objects_of("gates"):
            gate["mine"] = 1
        objects_of("turned")[0].modifiers.new("Mine", "WELD")
        root.children["lamps"].objects.link(bpy.data.objects.new("Note", None))
        bpy.ops.wm.save_as_mainfile(filepath=str(self.folder / "scene.blend"))
        bpy.ops.wm.open_mainfile(filepath=str(self.folder / "scene.blend"))
        rules = self.ruleset["rules"]
        rules["gates"].update(at=["8,1"], offset=[1, 0, 0])
        rules["turned"].update(at=["1,0", "1,1", "2,0"], data={"new": 1})
        del rules["mossy"], rules["lamps"], self.ruleset["entities"]["gate"]["properties"]["Speed"]
        level = self.cook(stretch=0.5)
        self.assertEqual(bpy.ops.scene.strew_reload(), {"FINISHED"})
        self.assert_triangles(drawn_triangles(), expected_triangles(level, stretch=0.5))
        (gate,), (turned,) = objects_of("gates"), objects_of("turned")
        self.assertEqual((gate["mine"], gate.get("Speed")), (1, None))
        self.assertIn("Mine", turned.modifiers)
        self.assertNotIn("data_age", turned.data.attributes)
        self.assertIn("Note", bpy.context.scene.objects)
        self.assertNotIn("mossy", bpy.data.collections)
        self.assertEqual([len(census()[store]) for store in ("meshes", "materials", "lights")], [7 + 4, 4, 0])

    def test_a_copy_is_the_users(self):
        self.cook()
        root = import_level(self.path)
        twin = objects_of("gates")[0].copy()
        twin.name = "A gate"
        root.objects.link(twin)
        del self.ruleset["rules"]["gates"]
        self.cook()
        import_level(self.path)
        self.assertEqual(objects_of("gates"), [twin])

    def test_a_binding_names_an_object(self):
        self.ruleset["entities"]["box"]["bind"] = {"blender": "Cube"}
        self.cook()
        self.assertRaisesRegex(StrewError, 'entity "box" is bound to "Cube"', import_level, self.path)
        self.assertFalse(any(census().values()))
        bpy.ops.mesh.primitive_cube_add()
        import_level(self.path)
        graph = bpy.context.evaluated_depsgraph_get()
        self.assertIn("Cube", [each.object.name for each in graph.object_instances if each.is_instance])
        self.assertEqual([each.name for each in bpy.context.selected_objects], ["Cube"])

    def test_bad_files_change_nothing(self):
        self.cook()
        text = self.path.read_text("utf-8")
        for damaged, message in (
            (text[:900], "not a whole level file"),
            (text.replace('"strew":1', '"strew":2'), "too new"),
            (text.replace('"scales":[', '"scales":[1,'), "not a whole level file"),
            (text.replace('"glb":"', '"glb":"gone/'), "is missing; keep that folder"),
            (text.replace('"glb"', '"other"'), "cook with -o level.strew"),
        ):
            self.path.write_text(damaged, "utf-8")
            self.assertRaisesRegex(StrewError, message, import_level, self.path)
        self.assertFalse(any(census().values()))

    def test_a_million_instances_open_in_seconds(self):
        self.ruleset["layout"] = {"type": "maze", "cells": [1000, 1000]}
        self.ruleset["rules"] = {"all": {"on": "floor", "place": "piece", "yaw": [0, 360], "scale": [0.8, 1.2]}}
        self.cook(read=False)
        start = time.process_time()
        import_level(self.path)
        graph = bpy.context.evaluated_depsgraph_get()
        seconds = time.process_time() - start
        print(f"1,000,000 instances: {seconds:.1f} s of processor time")
        self.assertLess(seconds, 20)
        self.assertEqual(sum(each.is_instance for each in graph.object_instances), 1000000)


if __name__ == "__main__":
    strew.register()
    passed = unittest.main(argv=["blender_test"], exit=False).result.wasSuccessful()
    strew.unregister()
    if not passed:
        raise AssertionError("a test failed")
