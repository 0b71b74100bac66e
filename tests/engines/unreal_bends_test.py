"""Bent pieces as spline meshes. The judge bends each mesh as the engine's source says that it does."""

import json
import math
import sys
import unittest
from dataclasses import astuple

from levels import ROOT, bent_ruleset, expected_triangles, glb_triangles, placements

sys.path.insert(0, str(ROOT / "tests/engines/stand_ins"))

import unreal
from unreal_judge import UnrealCase, add_asset, drawn_triangles, editor, is_grey_when_packaged, to_gltf

# isort: split
from strew.errors import StrewError
from strew.importer import import_level


def cross(a, b):
    return [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]]


def unit(vector):
    return [value / math.hypot(*vector) for value in vector]


def mix(*terms):
    return [sum(weight * vector[i] for weight, vector in terms) for i in range(len(terms[0][1]))]


def deform(spline, point):
    axis = spline["axis"].value
    t = (point[axis] - spline["min"]) / (spline["max"] - spline["min"])
    weights = (2 * t**3 - 3 * t**2 + 1, t**3 - 2 * t**2 + t, 3 * t**2 - 2 * t**3, t**3 - t**2)
    slopes = (6 * t**2 - 6 * t, 3 * t**2 - 4 * t + 1, 6 * t - 6 * t**2, 3 * t**2 - 2 * t)
    position, ahead = mix(*zip(weights, spline["points"])), unit(mix(*zip(slopes, spline["points"])))
    right = unit(cross((0, 0, 1), ahead))
    up = unit(cross(ahead, right))
    offset, scale = (
        mix((1 - t, astuple(spline[f"start_{n}"])), (t, astuple(spline[f"end_{n}"]))) for n in ("offset", "scale")
    )
    roll = (1 - t) * spline["start_roll"] + t * spline["end_roll"]
    first = mix((math.cos(roll), right), (-math.sin(roll), up))
    second = mix((math.cos(roll), up), (math.sin(roll), right))
    across = (point[(axis + 1) % 3] * scale[0], first), (point[(axis + 2) % 3] * scale[1], second)
    return mix((1, position), (offset[0], right), (offset[1], up), *across)


def splines():
    """By key."""
    found = [each for actor in editor.actors for each in actor.get_components_by_class(unreal.SplineMeshComponent)]
    return {str(each._values["component_tags"][0]).partition("=")[2]: each for each in found}


def spline_triangles(component):
    values, centre = component._values, astuple(component._owner._transform.translation)
    return [
        [to_gltf(mix((1, deform(values["_shown"], point)), (1, centre))) for point in triangle][
            :: -1 if values["reverse_culling"] else 1
        ]
        for triangle in values["static_mesh"]._triangles
    ]


def distance_to_edges(point, triangles):
    def distance(start, end):
        edge, way = mix((1, end), (-1, start)), mix((1, point), (-1, start))
        share = sum(a * b for a, b in zip(edge, way)) / (sum(a * a for a in edge) or 1)
        return math.dist(way, mix((min(max(share, 0), 1), edge)))

    return min(distance(triangle[i - 1], triangle[i]) for triangle in triangles for i in range(3))


def volume(triangles):
    origin = triangles[0][0]
    corners = ([mix((1, point), (-1, origin)) for point in triangle] for triangle in triangles)
    return sum(x * y for a, b, c in corners for x, y in zip(a, cross(b, c))) / 6


class BendsTest(UnrealCase):
    def setUp(self):
        super().setUp()
        self.ruleset = bent_ruleset()

    def pieces(self):
        """The bent triangles of each piece, by key."""
        self.cook(read=False)
        level = self.cook_json()
        return {key: expected_triangles({**level, "batches": [batch]}) for batch, key, *_ in placements(level)}

    def assert_splines_match(self, pieces):
        for key, component in list(splines().items())[::4]:
            found = spline_triangles(component)
            corners = {tuple(point) for triangle in found for point in triangle}
            self.assertLess(max(distance_to_edges(point, pieces[key]) for point in corners), 0.06)
            self.assertAlmostEqual(volume(found) / volume(pieces[key]), 1, delta=0.1)

    def test_pieces_become_spline_meshes_but_for_mitres(self):
        pieces = self.pieces()
        report = import_level(self.path)
        self.assertEqual(report.warnings, [])
        self.assertGreater(len(splines()), 0.8 * len(pieces))
        self.assert_splines_match(pieces)
        rest = [triangle for key in pieces.keys() - splines().keys() for triangle in pieces[key]]
        self.assert_triangles(drawn_triangles(), rest)
        for component in splines().values():
            self.assertFalse(is_grey_when_packaged(component.get_materials()[0], "used_with_spline_meshes"))
        self.assertIn({0: 0.5}, [each._values["_data"] for each in splines().values()])

    def test_a_mesh_may_lie_any_way_round_and_be_mirrored(self):
        del self.ruleset["rules"]["pen"], self.ruleset["rules"]["road"]
        for turn, mirror in ((90, 1), (180, 1), (270, -1), (0, -1)):
            self.ruleset["entities"]["Piece"]["import"] = {"pivot": "bottom", "rotate": [0, turn, 0], "scale": 2}
            self.ruleset["rules"]["fence"]["scale"] = [1, 1.5, mirror]
            pieces = self.pieces()
            import_level(self.path)
            self.assertEqual(splines().keys(), pieces.keys())
            self.assert_splines_match(pieces)

    def test_a_bound_mesh_is_bent_at_mitres_too(self):
        del self.ruleset["rules"]["road"]
        self.ruleset["rules"]["straight"] = {"on": "path", "shape": "corner", "step": 9, "place": "Piece"}
        self.cook(read=False)
        unbent = glb_triangles(self.path.parent / "level_meshes/Piece.glb")
        mesh = add_asset(unreal.StaticMesh, "/Game/SM_Piece")
        # It is modelled facing +X.
        mesh._triangles = [[(z * 100, -x * 100, y * 100) for x, y, z in triangle] for triangle in unbent]
        del self.ruleset["rules"]["straight"]
        self.bind("Piece", {"asset": "/Game/SM_Piece", "front": "+X"})
        pieces = self.pieces()
        import_level(self.path)
        self.assertEqual((splines().keys(), drawn_triangles()), (pieces.keys(), []))
        self.assertEqual({each._values["static_mesh"] for each in splines().values()}, {mesh})
        del self.ruleset["rules"]["pen"]
        self.cook(read=False)
        import_level(self.path)
        self.assert_splines_match(pieces)

    def test_a_binding_can_ask_for_triangles(self):
        self.cook(read=False)
        import_level(self.path)
        self.bind("Piece", {"spline": False})
        self.bind("Road", {"spline": False})
        pieces = self.pieces()
        import_level(self.path)
        self.assertEqual(splines(), {})
        self.assert_triangles(drawn_triangles(), [triangle for each in pieces.values() for triangle in each])

    def test_a_second_import_touches_only_what_changed(self):
        self.cook(read=False)
        import_level(self.path)
        before = {key: (each, each._values["_shown"]) for key, each in splines().items()}
        self.assertEqual(import_level(self.path).squares.updated, [])
        self.ruleset["rules"]["road"]["scale"] = [1, 1, 0.5]
        self.cook(read=False)
        road = {key for _, key, *_ in placements(self.cook_json(), "road")}
        import_level(self.path)
        self.assertEqual(splines(), {key: component for key, (component, _) in before.items()})
        self.assertEqual(
            {key for key, (each, shown) in before.items() if each._values["_shown"] is not shown}, road & before.keys()
        )

    def test_a_damaged_spline_is_refused(self):
        self.cook(read=False)
        level = json.loads(self.path.read_bytes())
        bend = next(each["bend"] for each in level["entities"].values() if "bend" in each)
        bend["pose"] = [0] * 12
        self.path.write_text(json.dumps(level))
        with self.assertRaisesRegex(StrewError, "bend has no length"):
            import_level(self.path)
        self.assertEqual(editor.actors, [])


if __name__ == "__main__":
    unittest.main()
