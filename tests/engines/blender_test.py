"""The add-on's import of level files: blender -b --factory-startup --python-exit-code 1 -P blender_test.py"""

import json
import math
import shutil
import struct
import subprocess
import sys
from pathlib import Path

import bpy
from mathutils import Vector

sys.path.insert(0, str(Path(__file__).parent))

from blender_scene import SceneTest, census, drawn_triangles, objects_of, run_tests, to_gltf
from levels import AWKWARD, IMAGES, ROOT, STREW, bent_ruleset, expected_triangles, node_triangles, placements, rotate
from strew.errors import StrewError
from strew.importer import import_level


def materials_of(entity):
    """Of each primitive, which has four faces."""
    mesh = bpy.data.objects[f"{entity} prototype"].data
    return [mesh.materials[face.material_index] for face in list(mesh.polygons)[::4]]


def requiring(glb, extension):
    """The same file, which now needs an extension."""
    field = f'"extensionsRequired":["{extension}"],"extensionsUsed":["{extension}"],'.encode()
    field += b" " * (-len(field) % 4)
    sizes = struct.pack("<2I", *(size + len(field) for size in struct.unpack_from("<2I", glb, 8)))
    return glb[:8] + sizes + glb[16:21] + field + glb[21:]


def shader_input(material, name):
    return material.node_tree.nodes["Principled BSDF"].inputs[name]


class LevelFileTest(SceneTest):
    def test_every_vertex_lands_where_it_belongs(self):
        level = self.cook()
        self.assertEqual(bpy.ops.import_scene.strew(filepath=str(self.path)), {"FINISHED"})
        self.assert_triangles(drawn_triangles(), expected_triangles(level))

    def test_bent_pieces_come_as_a_few_meshes_that_share_materials(self):
        self.ruleset = bent_ruleset()
        self.cook(read=False)
        import_level(self.path)
        self.assert_triangles(drawn_triangles(), expected_triangles(self.cook_json()))
        self.assertLess(len(bpy.context.scene.objects), 12)
        self.assertEqual(len(bpy.data.materials), 2)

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
        self.save_and_reopen()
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
        self.assertEqual([len(census()[store]) for store in ("meshes", "materials", "lights")], [7 + 4, 2, 0])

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

    def test_a_reload_brings_back_what_was_unlinked(self):
        level = self.cook()
        root = import_level(self.path)
        bpy.data.collections.remove(root.children["gates"])
        for each in (*objects_of("moved"), bpy.data.objects["level"]):
            each.users_collection[0].objects.unlink(each)
        import_level(self.path)
        self.assert_triangles(drawn_triangles(), expected_triangles(level))
        self.assertEqual([each.name for each in root.objects], ["level"])

    def test_files_of_one_name_are_two_levels_unless_one_has_moved(self):
        expected = expected_triangles(self.cook())
        other = shutil.copytree(self.path.parent, self.folder / "other") / self.path.name
        for path in (self.path, other, other, self.path):
            bpy.ops.import_scene.strew(filepath=str(path))
        self.assert_triangles(drawn_triangles(), expected * 2)
        moved = self.path.parent.rename(self.folder / "moved") / self.path.name
        bpy.ops.import_scene.strew(filepath=str(moved))
        sources = {each.name: Path(each["strew_file"]) for each in bpy.context.scene.collection.children}
        self.assertEqual(sources, {"level": moved, "level 2": other})

    def test_a_scene_in_centimetres(self):
        self.ruleset["entities"]["box"].update(kind="prop", collision="box")
        expected = self.cook_with_origin([10, 20, -10])
        for unit in (1, 0.01):
            bpy.context.scene.unit_settings.scale_length = unit
            import_level(self.path)
            metres = [[[value * unit for value in corner] for corner in each] for each in drawn_triangles()]
            self.assert_triangles(metres, expected)
            heights = [vertex.co.z * unit for vertex in objects_of("boxes")[0]["strew_hulls"].vertices]
            light = objects_of("lamps")[0].data
            found = [max(heights), light.cutoff_distance * unit, light.shadow_soft_size * unit, light.energy * unit**2]
            self.assert_near(found, [2, 8, 0.1, 30 * 4 * math.pi], 1e-3)

    def test_the_render_engine_stays(self):
        self.cook()
        bpy.context.scene.render.engine = "BLENDER_WORKBENCH"
        import_level(self.path)
        self.assertEqual(bpy.context.scene.render.engine, "BLENDER_WORKBENCH")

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

    def test_format_1_gives_the_same(self):
        level = self.cook_format_1()
        import_level(self.path)
        self.assert_triangles(drawn_triangles(), expected_triangles(level))
        self.assertEqual(objects_of("moved")[0].data.attributes["data_wear"].data[0].value, 0.25)

    def test_a_released_file_opens(self):
        path = ROOT / "tests/fixtures/format-1/level.strew"
        import_level(path)
        drawn = [
            each.object.type for each in bpy.context.evaluated_depsgraph_get().object_instances if each.is_instance
        ]
        actors = [each for each in bpy.context.scene.objects if "strew_key" in each]
        self.assertEqual(len(drawn) + len(actors), json.loads(path.read_bytes())["count"])

    def test_a_json_opens_if_its_meshes_are_bound(self):
        def import_json():
            self.cook()
            path = self.folder / "cooked.json"
            subprocess.run([STREW, "cook", self.folder / "level.jsonc", "-o", path], check=True, capture_output=True)
            bpy.ops.import_scene.strew(filepath=str(path))

        self.ruleset["rules"] = {"boxes": self.ruleset["rules"]["boxes"]}
        self.assertRaisesRegex(RuntimeError, 'a .json holds no mesh for "box"', import_json)
        self.ruleset["entities"]["box"]["bind"] = {"blender": "Cube"}
        bpy.ops.mesh.primitive_cube_add()
        import_json()
        self.assertEqual(len(drawn_triangles()), 2 * 6)

    def test_a_byte_order_mark_and_windows_line_ends(self):
        level = self.cook()
        self.path.write_bytes(self.path.read_text("utf-8").replace("\n", "\r\n").encode("utf-8-sig"))
        import_level(self.path)
        self.assert_triangles(drawn_triangles(), expected_triangles(level))

    def test_hulls_are_kept_and_only_the_best_level_is_drawn(self):
        for spawn in ("instanced", "actor"):
            self.use_game_mesh(spawn=spawn)
            level = self.cook()
            import_level(self.path)
            self.save_and_reopen()
            self.assert_triangles(drawn_triangles(), expected_triangles(level))
            (placed,) = objects_of("one")
            self.assertEqual([placed["strew_collision"], placed["strew_cull_distance"]], ["hulls", 90])
            mesh = placed["strew_hulls"]
            hulls = [[to_gltf(mesh.vertices[i].co) for i in face.vertices] for face in mesh.polygons]
            self.assert_triangles(hulls, node_triangles("UCX_piece_00") + node_triangles("UCX_piece_01"))
        self.use_game_mesh(collision="none")
        self.cook()
        import_level(self.path)
        self.assertNotIn("piece hulls", bpy.data.meshes)


class MaterialTest(SceneTest):
    def setUp(self):
        super().setUp()
        self.use_textures()
        self.cook()
        import_level(self.path)

    def test_meshes_share_materials_and_images(self):
        painted, plain = materials_of("first")
        self.assertEqual(materials_of("second"), [plain, None, painted])
        self.assertEqual(census()["materials"], ["painted", "plain"])
        self.assertEqual(shader_input(painted, "Base Color").links[0].from_node.image.packed_file.data, IMAGES[0])
        is_data = {image.packed_file.data: image.colorspace_settings.is_data for image in bpy.data.images}
        self.assertEqual((len(bpy.data.images), [is_data[each] for each in IMAGES]), (3, [False, True, True]))

    def test_a_saved_file_needs_no_other(self):
        shutil.rmtree(self.path.parent)
        self.save_and_reopen()
        image = shader_input(materials_of("second")[2], "Base Color").links[0].from_node.image
        self.assert_near(image.pixels[:3], [200 / 255, 90 / 255, 40 / 255])

    def test_a_change_lasts_until_the_look_changes(self):
        shader_input(materials_of("first")[1], "Roughness").default_value = 0.125
        self.save_and_reopen()
        self.use_textures(stretch=2)
        self.cook()
        import_level(self.path)
        self.assertEqual(shader_input(materials_of("second")[0], "Roughness").default_value, 0.125)
        self.ruleset["entities"]["second"]["materials"] = {"plain": "#ff0000"}
        self.cook()
        import_level(self.path)
        plain = materials_of("first")[1], materials_of("second")[0]
        self.assertEqual([shader_input(each, "Roughness").default_value for each in plain], [0.125, 1])
        self.assertEqual([len(bpy.data.materials), len(bpy.data.images)], [3, 3])

    def test_only_a_changed_material_outlasts_its_placements(self):
        shader_input(materials_of("first")[1], "Roughness").default_value = 0.125
        self.save_and_reopen()
        rules, self.ruleset["rules"] = self.ruleset["rules"], {}
        self.cook()
        import_level(self.path)
        self.save_and_reopen()
        self.assertEqual([census()["materials"], census()["images"]], [["plain"], []])
        self.ruleset["rules"] = rules
        self.cook()
        import_level(self.path)
        self.assertEqual(shader_input(materials_of("first")[1], "Roughness").default_value, 0.125)

    def test_a_painted_image_lasts(self):
        image = shader_input(materials_of("first")[0], "Base Color").links[0].from_node.image
        image.pixels[0] = 0
        image.pack()
        self.use_textures(stretch=2)
        self.cook()
        import_level(self.path)
        self.save_and_reopen()
        self.assertEqual(shader_input(materials_of("second")[2], "Base Color").links[0].from_node.image.pixels[0], 0)


class BadInputTest(SceneTest):
    def assert_refused(self, message):
        before = census(), drawn_triangles(), bpy.context.selected_objects
        self.assertRaisesRegex(StrewError, message, import_level, self.path)
        self.assertEqual((census(), drawn_triangles(), bpy.context.selected_objects), before)

    def test_a_damaged_level_changes_nothing(self):
        self.cook()
        import_level(self.path)
        self.cook(stretch=2)
        for message in self.damages():
            with self.subTest(message):
                self.assert_refused(message)

    def test_damaged_lists_of_format_1(self):
        self.cook_format_1()
        text = self.path.read_text("utf-8")
        for old, new, message in (
            ('"scales": [', '"scales": [1,', r"batches\[0\].scales is not a list of 3 numbers"),
            ('"scales": [1.0', '"scales": [NaN', r"batches\[0\].scales holds something that is not a number"),
            ('"scales": [1.0', '"scales": ["1"', r"batches\[0\].scales is not a list"),
            ('"keys": ["', '"keys": ["x', r"batches\[0\].keys"),
        ):
            self.path.write_text(text.replace(old, new), "utf-8")
            self.assert_refused(message)

    def test_a_damaged_mesh_or_image_changes_nothing(self):
        bpy.ops.mesh.primitive_cube_add()
        self.use_textures()
        self.cook()
        # The first mesh is whole, so it is in Blender by the time that the second fails.
        mesh = self.path.parent / "level_meshes/second.glb"
        image = next(mesh.parent.glob("image-*"))
        whole = mesh.read_bytes()
        for path, content, message in (
            (mesh, whole[:-9], 'second.glb" is damaged'),
            (mesh, whole.replace(b'"bufferView":0', b'"bufferView":9'), "cannot import .*second.glb"),
            (mesh, whole.replace(b'"uri":"im', b'"uri":"//'), "not in the level's folder"),
            (mesh, requiring(whole, "KHR_texture_basisu"), "second.glb.*give that model PNG or JPEG textures"),
            (image, None, f'{image.name}" is missing'),
            (image, b"no picture", f"{image.stem}.* is damaged"),
        ):
            original = path.read_bytes()
            path.unlink()
            if content:
                path.write_bytes(content)
            self.assert_refused(message)
            path.write_bytes(original)


if __name__ == "__main__":
    run_tests()
