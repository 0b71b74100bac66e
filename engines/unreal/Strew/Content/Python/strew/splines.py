"""Keeps the spline mesh components of one actor up to date."""

from __future__ import annotations

import unreal

from . import tags
from .components import add_component, remove_component
from .instances import apply_style
from .plan import WantedSpline, compare
from .space import CENTIMETRES
from .spline_space import SplineShape


def _set_shape(component: unreal.SplineMeshComponent, shape: SplineShape) -> None:
    """Each update builds the collision again, so there is one at the end."""
    axes = unreal.SplineMeshAxis
    component.set_forward_axis(axes.Y if shape.runs_along_y else axes.X, False)
    component.set_boundary_min(shape.boundaries[0], False)
    component.set_boundary_max(shape.boundaries[1], False)
    component.set_start_offset(unreal.Vector2D(*shape.offsets[0]), False)
    component.set_end_offset(unreal.Vector2D(*shape.offsets[1]), False)
    component.set_start_scale(unreal.Vector2D(*shape.scale), False)
    component.set_end_scale(unreal.Vector2D(*shape.scale), False)
    component.set_start_roll(shape.roll, False)
    component.set_end_roll(shape.roll, False)
    start, start_tangent, end, end_tangent = (unreal.Vector(*point) for point in shape.points)
    component.set_start_and_end(start, start_tangent, end, end_tangent, False)
    component.update_mesh()


def _fill(component: unreal.SplineMeshComponent, key: str, wanted: WantedSpline) -> None:
    component.modify()
    # Whatever fails from here on, the next import knows the component.
    tags.write(component, [("id", key)])
    component.set_mobility(unreal.ComponentMobility.STATIC)
    apply_style(component, wanted.style)
    component.set_reverse_culling(wanted.shape.is_mirrored)
    component.set_cull_distance(wanted.style.cull_distance * CENTIMETRES)
    for slot, value in enumerate(wanted.data.values()):
        component.set_default_custom_primitive_data_float(slot, value)
    _set_shape(component, wanted.shape)
    slots = [(f"data{slot}", name) for slot, name in enumerate(wanted.data)]
    tags.write(component, [("id", key), ("content", wanted.content), *slots])


def _own_splines(actor: unreal.Actor) -> dict[str, unreal.SplineMeshComponent]:
    return tags.by_identity(actor.get_components_by_class(unreal.SplineMeshComponent))


def spline_contents(actor: unreal.Actor) -> dict[str, str]:
    return {key: tags.value(component, "content") for key, component in _own_splines(actor).items()}


def update_splines(actor: unreal.Actor, wanted: dict[str, WantedSpline]) -> None:
    present = _own_splines(actor)
    changes = compare(spline_contents(actor), {key: each.content for key, each in wanted.items()})
    for key in changes.removed:
        remove_component(actor, present[key])
    for key in changes.updated:
        _fill(present[key], key, wanted[key])
    for key in changes.added:
        _fill(add_component(actor, unreal.SplineMeshComponent, f"Spline_{key}"), key, wanted[key])
