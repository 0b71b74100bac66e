"""Cooks the levels that the importers' tests share, and says where their triangles belong.

The judge works from the artist's vertices and the level's numbers alone, in glTF's space.
"""

import base64
import json
import os
import struct
import subprocess
import tempfile
import unittest
import zlib
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
STREW = os.environ.get("STREW", str(ROOT / "build/strew"))
AWKWARD = '=Стена "a", b/c 壁'

# A tetrahedron with no symmetry, below a node that is moved.
CORNERS = [(0, 0, 0), (1, 0, 0.25), (0.25, 2, 0), (0.5, 0.25, 0.75)]
FACES = [(0, 2, 1), (0, 1, 3), (1, 2, 3), (0, 3, 2)]
NODE_OFFSET = (0.125, 0.25, -0.5)
# More copies of it, each moved in its own way, that make a game's mesh of the node "piece".
GAME_NODES = {
    "piece_LOD1": (0.25, 0, 0),
    "piece_LOD2": (0, 0, 0.25),
    "UCX_piece_00": (0, 0.5, 0),
    "UCX_piece_01": (3, 0, 0),
}


def lopsided_gltf(stretch=1, more_nodes=()):
    points = [CORNERS[corner][axis] * stretch for face in FACES for corner in face for axis in range(3)]
    content = struct.pack("<36f", *points)
    least, most = ([pick(points[axis::3]) for axis in range(3)] for pick in (min, max))
    return {
        "asset": {"version": "2.0"},
        "scenes": [{"nodes": list(range(2 + len(more_nodes)))}],
        "nodes": [{"name": "piece", "mesh": 0, "translation": NODE_OFFSET}, {"name": "spare", "mesh": 0}, *more_nodes],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "material": 0}]}],
        "materials": [{"name": "stone"}],
        "accessors": [{"bufferView": 0, "componentType": 5126, "count": 12, "type": "VEC3", "min": least, "max": most}],
        "bufferViews": [{"buffer": 0, "byteLength": 144}],
        "buffers": [
            {"byteLength": 144, "uri": "data:application/gltf-buffer;base64," + base64.b64encode(content).decode()}
        ],
    }


def png(*color):
    def chunk(kind, content):
        return struct.pack(">I", len(content)) + kind + content + struct.pack(">I", zlib.crc32(kind + content))

    header, rows = struct.pack(">2I5B", 2, 2, 8, 2, 0, 0, 0), zlib.compress(bytes([0, *color, *color] * 2))
    return b"\x89PNG\r\n\x1a\n" + chunk(b"IHDR", header) + chunk(b"IDAT", rows) + chunk(b"IEND", b"")


# The images of textured_gltf: a colour, a normal map, and roughness with metal.
IMAGES = [png(200, 90, 40), png(128, 128, 255), png(0, 180, 0)]


def textured_gltf(order, stretch=1):
    """Has a primitive for each of `order`, which is "painted", "plain", or None for glTF's default material."""
    gltf = lopsided_gltf(stretch)
    pbr = {"baseColorTexture": {"index": 0}, "metallicRoughnessTexture": {"index": 2}}
    gltf["materials"] = [
        {"name": "painted", "pbrMetallicRoughness": pbr, "normalTexture": {"index": 1}},
        {"name": "plain", "pbrMetallicRoughness": {"baseColorFactor": [0, 0, 1, 1]}},
    ]
    gltf["images"] = [{"uri": "data:image/png;base64," + base64.b64encode(each).decode()} for each in IMAGES]
    gltf["textures"] = [{"source": i} for i in range(len(IMAGES))]
    gltf["accessors"].append({"bufferView": 0, "componentType": 5126, "count": 12, "type": "VEC2"})
    gltf["meshes"][0]["primitives"] = [
        {"attributes": {"POSITION": 0, "TEXCOORD_0": 1}, **({"material": int(name == "plain")} if name else {})}
        for name in order
    ]
    return gltf


def ruleset():
    def at(x, place, **fields):
        return {"on": "floor", "at": [f"{x},1"], "place": place, **fields}

    piece = {"mesh": "lopsided.gltf", "nodes": ["piece"]}
    return {
        "strew": 1,
        "layout": {"type": "drawn", "map": ["S...........", "...........E"]},
        "entities": {
            "piece": piece,
            AWKWARD: piece,
            "box": {"size": [1, 2, 3], "color": "#804020"},
            "moss": {"kind": "material", "materials": {"*": "#00ff00"}},
            "gate": {**piece, "kind": "actor", "properties": {"Speed": 2.5, "Title": AWKWARD}},
            "lamp": {
                "kind": "light",
                "type": "spot",
                "color": "#ff8000",
                "intensity": 30,
                "range": 8,
                "source_size": 0.1,
                "inner_cone": 10,
                "outer_cone": 40,
                "shadows": True,
            },
        },
        "rules": {
            "moved": at(0, "piece", offset=[0.5, 1, -0.25], data={"wear": 0.25}),
            "turned": at(1, "piece", rotate=[20, 30, 40], data={"age": 7}),
            "upright": at(2, "piece", rotate=[25, 0, 90]),
            "stretched": at(3, "piece", rotate=[10, 50, 0], scale=[1, 2, 3]),
            "mirrored": at(4, "piece", rotate=[15, 70, 5], scale=[1, 2, -1.5]),
            AWKWARD: at(5, AWKWARD),
            "boxes": at(6, "box", yaw=30),
            "mossy": at(7, "piece", material="moss"),
            "gates": {**at(8, "gate", rotate=[5, 60, 10], scale=[-1, 2, 3], data={"lock": 3}), "at": ["8,1", "9,1"]},
            "lamps": at(10, "lamp", offset=[0, 2, 0], rotate=[-30, 45, 0]),
        },
    }


def bent_ruleset():
    """A fence with sharp corners and a road, both of which curve and climb."""
    piece = {"kind": "wall", "mesh": "lopsided.gltf", "nodes": ["piece"], "import": {"pivot": "bottom"}}
    hill = {"center": [60, 10], "radius": [1, 90], "height": 12}
    bend = {"on": "path", "side": "center", "bend": True}
    return {
        "strew": 1,
        "shapes": {
            "land": {
                "terrain": "noise",
                "noise": 50,
                "bounds": [[0, 0], [90, 50]],
                "height": [0, 0.01],
                "hills": [hill],
            },
            "curve": {"path": [[5, 10], [40, 22], [75, 10]], "smooth": True},
            "corner": {"path": [[10, 40], [16, 40], [16, 46]]},
        },
        "entities": {"Piece": piece, "Road": {"kind": "floor", "size": [6, 0.1, 4]}},
        "rules": {
            "fence": {**bend, "shape": "curve", "pattern": "<Piece>", "offset": [0, 0.2, 3], "data": {"wear": 0.5}},
            "pen": {**bend, "shape": "corner", "pattern": "<Piece>"},
            "road": {**bend, "shape": "curve", "pattern": "<Road>"},
        },
    }


def rotate(quaternion, point):
    def cross(a, b):
        return [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]]

    once = cross(quaternion[:3], point)
    twice = cross(quaternion[:3], once)
    return [point[i] + 2 * (quaternion[3] * once[i] + twice[i]) for i in range(3)]


def transform(translation, rotation, scale, point):
    return [a + b for a, b in zip(translation, rotate(rotation, [point[i] * scale[i] for i in range(3)]))]


def placements(level, rule=None):
    """Each placement's batch, key, translation, rotation and scale."""
    for batch in level["batches"]:
        for i, key in enumerate(batch["keys"] if rule in (None, batch["rule"]) else []):
            three, four = slice(i * 3, i * 3 + 3), slice(i * 4, i * 4 + 4)
            yield batch, key, batch["translations"][three], batch["rotations"][four], batch["scales"][three]


def expected_triangles(level, stretch=1):
    """Anticlockwise as seen from outside."""
    triangles = []
    for batch, _, *pose in placements(level):
        entity = level["entities"][batch["entity"]]
        if "surface" in entity:
            points = [entity["surface"]["positions"][i * 3 : i * 3 + 3] for i in entity["surface"]["indices"]]
        elif "mesh" in entity:
            points = [[a * stretch + b for a, b in zip(CORNERS[i], NODE_OFFSET)] for face in FACES for i in face]
        else:
            continue
        step = -1 if pose[2][0] * pose[2][1] * pose[2][2] < 0 else 1
        triangles += [
            [transform(*pose, point) for point in points[i : i + 3][::step]] for i in range(0, len(points), 3)
        ]
    return triangles


def glb_meshes(path):
    """The triangles of each node of a baked mesh file, by name, for the stand-ins' own importers."""
    content = Path(path).read_bytes()
    (size,) = struct.unpack_from("<I", content, 12)
    gltf, binary = json.loads(content[20 : 20 + size]), content[28 + size :]

    def values(index, width):
        accessor = gltf["accessors"][index]
        offset = gltf["bufferViews"][accessor["bufferView"]].get("byteOffset", 0) + accessor.get("byteOffset", 0)
        code = {5121: "B", 5123: "H", 5125: "I", 5126: "f"}[accessor["componentType"]]
        return struct.unpack_from(f"<{accessor['count'] * width}{code}", binary, offset)

    meshes = {}
    for node in gltf["nodes"]:
        assert not {"translation", "rotation", "scale", "matrix"} & node.keys()
        points = []
        for primitive in gltf["meshes"][node["mesh"]]["primitives"]:
            positions = values(primitive["attributes"]["POSITION"], 3)
            points += [positions[i * 3 : i * 3 + 3] for i in values(primitive["indices"], 1)]
        meshes[node["name"]] = [points[i : i + 3] for i in range(0, len(points), 3)]
    return meshes


def glb_triangles(path):
    return next(iter(glb_meshes(path).values()))


def node_triangles(name):
    """Of one of GAME_NODES, in its file's space."""
    return [[[a + b for a, b in zip(CORNERS[i], GAME_NODES[name])] for i in face] for face in FACES]


def read_level(path):
    """As format 1 has it, with the placements of each batch in lists. Joined meshes stand in for bent pieces."""
    level = json.loads(Path(path).read_bytes())
    if level["strew"] == 1:
        return level
    content = (Path(path).parent / level.pop("buffer")).read_bytes()
    if joined := level.pop("joined", None):
        straight = [batch for batch in level["batches"] if "source" not in level["entities"][batch["entity"]]]
        level["entities"].update(joined["entities"])
        level["batches"] = straight + joined["batches"]
        level["count"] = sum(batch["count"] for batch in level["batches"])
    for batch in level["batches"]:
        count, start = batch["count"], batch.pop("offset")
        at = start + 24 * batch.pop("squares")
        batch["keys"] = [f"{key:016x}" for key in struct.unpack_from(f"<{count}Q", content, at)]
        at += 8 * count
        columns = []
        for width in (3, 4, 3, *[1] * len(batch["data"])):
            columns.append(list(struct.unpack_from(f"<{count * width}f", content, at)))
            at += 4 * count * width
        assert zlib.crc32(content[start:at]) == batch.pop("crc32")
        batch["translations"], batch["rotations"], batch["scales"] = columns[:3]
        batch["data"] = dict(zip(batch["data"], columns[3:]))
    return {**{name: value for name, value in level.items() if name not in ("slots", "materials_glb")}, "strew": 1}


class LevelTest(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory(prefix="strew é ")
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name).resolve()
        self.path = self.folder / "Assets" / "level.strew"
        self.ruleset = ruleset()
        self.more_nodes = []

    def script(self, name, text):
        """Writes a shell script to stand in for the command, and returns its path."""
        path = self.folder / name
        path.parent.mkdir(exist_ok=True)
        path.write_text(f"#!/bin/sh\n{text}\n")
        path.chmod(0o755)
        return str(path)

    def use_game_mesh(self, **fields):
        """Leaves one placement, at the origin, of a piece with two lower levels and two hulls."""
        self.more_nodes = [{"name": name, "mesh": 0, "translation": offset} for name, offset in GAME_NODES.items()]
        lods = [{"distance": 20}, {"distance": 50}]
        piece = {"mesh": "lopsided.gltf", "nodes": "piece", "lods": lods, "cull_distance": 90, "collision": "hulls"}
        self.ruleset = {
            "strew": 1,
            "layout": {"type": "drawn", "map": ["S..", "...", "..E"]},
            "entities": {"piece": {**piece, **fields}},
            "rules": {"one": {"on": "floor", "at": ["1,1"], "offset": [-6, 0, -6], "place": "piece"}},
        }

    def use_textures(self, stretch=1):
        """Leaves one placement each of two meshes that have the same two materials, in another order."""
        orders = {"first": ["painted", "plain"], "second": ["plain", None, "painted"]}
        for name, order in orders.items():
            (self.folder / f"{name}.gltf").write_text(json.dumps(textured_gltf(order, stretch)))
        self.ruleset["entities"] = {name: {"mesh": f"{name}.gltf", "nodes": ["piece"]} for name in orders}
        self.ruleset["rules"] = {
            name: {"on": "floor", "at": [f"{x},1"], "place": name} for x, name in enumerate(orders)
        }

    def damages(self):
        """Spoils the cooked level in one way after another, and yields a pattern for what an importer must say."""
        text, buffer = self.path.read_text("utf-8"), self.path.parent / "level_meshes/placements.bin"
        content, level = buffer.read_bytes(), json.loads(text)

        def changed(*place, to):
            inner = copy = json.loads(text)
            for step in place[:-1]:
                inner = inner[step]
            inner[place[-1]] = to
            return json.dumps(copy)

        # The first batch has one square and one placement, so its translation follows 32 bytes.
        no_number = content[:32] + struct.pack("<f", float("nan")) + content[36:]
        size = 72 + 4 * len(level["batches"][0]["data"])
        outside = "which is not in the level's folder"
        for new_text, new_content, message in (
            ("", content, "not a whole level file"),
            ("[]", content, "not a whole level file"),
            (text[:900], content, "not a whole level file"),
            (changed("strew", to=3), content, "format 3, which is too new"),
            (text, content[:40] + b"\x55" + content[41:], r"batches\[0\] does not match its checksum.*placements.bin"),
            (text, content[:-20], r"batches\[\d+\] reaches past the end of .*placements.bin"),
            (text, None, "cannot read .*placements.bin"),
            (changed("batches", 0, "crc32", to=zlib.crc32(no_number[:size])), no_number, r"batches\[0\].*not a number"),
            (changed("batches", 1, "count", to=2**31 - 1), content, r"batches\[1\] reaches past"),
            (changed("batches", 1, "count", to=-1), content, r"batches\[1\]"),
            (changed("batches", 1, "offset", to="far"), content, r"batches\[1\].offset"),
            (changed("batches", 1, "data", to=7), content, r"batches\[1\]"),
            (changed("batches", 1, "entity", to="nobody"), content, "nobody"),
            (changed("batches", 1, to=None), content, r"batches\[1\]"),
            (changed("space", "origin", 1, to=float("nan")), content, "space.origin"),
            (changed("entities", "lamp", "light", "intensity", to="bright"), content, "lamp.light.intensity"),
            (changed("entities", "lamp", "light", "range", to=float("inf")), content, "lamp.light"),
            (changed("entities", "lamp", "color", to=[1]), content, "lamp.color"),
            (changed("entities", "gate", to=None), content, "entities.gate"),
            (changed("entities", "gate", "hulls", to=[{"indices": [0, 1, 9], "positions": []}]), content, "gate.hulls"),
            (changed("slots", "level_meshes/box.glb", to=5), content, "slots"),
            (changed("buffer", to=str(buffer)), content, outside),
            (changed("buffer", to="\\\\server\\share\\placements.bin"), content, outside),
            (changed("batches", 1, "glb", to="C:/piece.glb"), content, outside),
            (changed("batches", 1, "glb", to="../Assets/level_meshes/piece.glb"), content, outside),
            (changed("batches", 1, "glb", to="level_meshes/gone.glb"), content, "gone.glb.*keep that folder"),
        ):
            self.path.write_text(new_text, "utf-8")
            buffer.unlink(missing_ok=True)
            if new_content is not None:
                buffer.write_bytes(new_content)
            yield message

    def cook(self, stretch=1, read=True):
        (self.folder / "lopsided.gltf").write_text(json.dumps(lopsided_gltf(stretch, self.more_nodes)))
        (self.folder / "level.jsonc").write_text(json.dumps(self.ruleset))
        result = subprocess.run([STREW, "cook", self.folder / "level.jsonc", "-o", self.path], capture_output=True)
        self.assertEqual(result.returncode, 0, result.stderr.decode())
        return read_level(self.path) if read else None

    def cook_json(self):
        """The ruleset that was last cooked, as a level that holds the triangles of its bent pieces."""
        path = self.folder / "level.json"
        subprocess.run([STREW, "cook", self.folder / "level.jsonc", "-o", path], capture_output=True, check=True)
        return read_level(path)

    def cook_format_1(self):
        level = self.cook()
        self.path.write_text(json.dumps(level))
        return level

    def cook_with_origin(self, origin):
        """Returns the triangles in the world. The origin is small, so that an engine's floats can be compared."""
        level = self.cook()
        level["space"]["origin"] = origin
        self.path.write_text(json.dumps(level))
        return [[[a + b for a, b in zip(point, origin)] for point in each] for each in expected_triangles(level)]

    def assert_near(self, found, expected, tolerance=1e-4):
        self.assertEqual(len(found), len(expected))
        self.assertLess(max(abs(a - b) for a, b in zip(found, expected)), tolerance, f"{found} is not {expected}")

    def assert_triangles(self, found, expected):
        """The same, winding included, in any order and from any first corner."""
        self.assertEqual(len(found), len(expected))
        self.assertTrue(expected)
        left = [[value for corner in triangle for value in corner] for triangle in found]
        for triangle in expected:
            forms = [[value for corner in triangle[i:] + triangle[:i] for value in corner] for i in range(3)]
            match = [each for each in left for form in forms if max(abs(a - b) for a, b in zip(each, form)) < 1e-3]
            self.assertTrue(match, f"nothing shows the triangle {triangle}")
            left.remove(match[0])
