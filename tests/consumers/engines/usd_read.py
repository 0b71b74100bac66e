"""Prints the placements of a USD stage as JSON, with their triangles in world space."""

import json
import math
import sys
from collections.abc import Iterator

from pxr import Gf, Usd, UsdGeom, UsdLux, UsdShade

NOW = Usd.TimeCode.Default()
CACHE = UsdGeom.XformCache()


def below(prim: Usd.Prim) -> Usd.PrimRange:
    return Usd.PrimRange(prim, Usd.TraverseInstanceProxies())


def texture_of(mesh: Usd.Prim) -> str:
    material = UsdShade.MaterialBindingAPI(mesh).ComputeBoundMaterial()[0]
    texture = material.ComputeSurfaceSource()[0].GetInput("diffuseColor").GetConnectedSources()[0][0].source
    return str(texture.GetInput("file").Get().resolvedPath)


def describe(root: Usd.Prim, world: Gf.Matrix4d) -> dict[str, object]:
    triangles: list[list[list[float]]] = []
    found: dict[str, object] = {"entity": root.GetAttribute("strew:entity").Get(), "triangles": triangles}
    for prim in below(root):
        matrix = world if prim == root else CACHE.ComputeRelativeTransform(prim, root)[0] * world
        if prim.GetName() == "leaf":
            found["hinge"] = list(matrix.ExtractTranslation())
        if prim.IsA(UsdLux.SphereLight):
            light = UsdLux.SphereLight(prim)
            found["light"] = {
                "direction": list(matrix.TransformDir(Gf.Vec3d(0, 0, -1))),
                "cone": UsdLux.ShapingAPI(prim).GetShapingConeAngleAttr().Get(),
                "candela": light.GetIntensityAttr().Get() * math.pi * light.GetRadiusAttr().Get() ** 2,
            }
        if prim.IsA(UsdGeom.Mesh):
            mesh = UsdGeom.Mesh(prim)
            points = [list(matrix.Transform(Gf.Vec3d(point))) for point in mesh.GetPointsAttr().Get()]
            corners = [points[index] for index in mesh.GetFaceVertexIndicesAttr().Get()]
            step = -1 if matrix.GetDeterminant() < 0 else 1
            triangles += [corners[first : first + 3][::step] for first in range(0, len(corners), 3)]
            found["texture"] = texture_of(prim)
    return found


def placements_of(prim: Usd.Prim) -> Iterator[dict[str, object]]:
    world = CACHE.GetLocalToWorldTransform(prim)
    rule = prim.GetAttribute("strew:rule").Get()
    data = {each.GetPrimvarName(): each.Get() for each in UsdGeom.PrimvarsAPI(prim).GetAuthoredPrimvars()}
    instancer = UsdGeom.PointInstancer(prim)
    if not instancer:
        yield {**describe(prim, world), "rule": rule, "key": prim.GetAttribute("strew:key").Get(), "data": data}
        return
    prototype = prim.GetStage().GetPrimAtPath(instancer.GetPrototypesRel().GetTargets()[0])
    matrices = instancer.ComputeInstanceTransformsAtTime(NOW, NOW)
    for index, (key, matrix) in enumerate(zip(instancer.GetIdsAttr().Get(), matrices, strict=True)):
        own = {name: values[index] for name, values in data.items()}
        yield {**describe(prototype, matrix * world), "rule": rule, "key": f"{key % 2**64:016x}", "data": own}


def main(path: str) -> None:
    stage = Usd.Stage.Open(path)
    prims = stage.GetDefaultPrim().GetChild("Placements").GetChildren()
    print(json.dumps([placement for prim in prims for placement in placements_of(prim)]))


main(sys.argv[1])
