"""Keeps the instanced mesh components of one actor up to date."""

from __future__ import annotations

from typing import Callable

import unreal

from . import assets, tags
from .components import add_component, remove_component
from .errors import StrewError
from .plan import MeshStyle, WantedComponent, compare
from .space import CENTIMETRES
from .values import to_transforms

OnAdded = Callable[[unreal.InstancedStaticMeshComponent, WantedComponent], None]


def apply_style(component: unreal.StaticMeshComponent, style: MeshStyle) -> None:
    component.set_static_mesh(assets.load(style.mesh))
    component.set_editor_property("override_materials", [])
    for slot, path in style.materials:
        component.set_material(slot, assets.load(path))
    component.set_collision_profile_name(unreal.Name(style.collision))
    component.set_cast_shadow(style.cast_shadow)


def _add(actor: unreal.Actor, identity: str, wanted: WantedComponent) -> unreal.InstancedStaticMeshComponent:
    component = add_component(
        actor,
        unreal.HierarchicalInstancedStaticMeshComponent
        if wanted.style.hierarchical
        else unreal.InstancedStaticMeshComponent,
        f"{wanted.name}_{identity[:6]}",
    )
    # Whatever fails from here on, the next import knows the component.
    tags.write(component, [("id", identity)])
    component.set_mobility(unreal.ComponentMobility.STATIC)
    apply_style(component, wanted.style)
    component.set_reverse_culling(wanted.mirrored)
    distance = round(wanted.style.cull_distance * CENTIMETRES)
    component.set_cull_distances(distance, distance)
    return component


def _set_custom_data(component: unreal.InstancedStaticMeshComponent, width: int, values: list[float]) -> None:
    # This zeroes every value, so it comes between the instances and their data.
    component.set_num_custom_data_floats(width)
    if not values:
        return
    try:
        # The component takes a notice for an edit of one value, and would look for its index.
        component.set_editor_property(
            "per_instance_sm_custom_data", values, unreal.PropertyAccessChangeNotifyMode.NEVER
        )
    except Exception:  # Unreal raises the base class for a property that it will not let Python write.
        for index, value in enumerate(values):
            if value:
                component.set_custom_data_value(index // width, index % width, value, False)
    # Python has no other way to tell the renderer.
    component.set_custom_data_value(0, 0, values[0], True)


def _fill(component: unreal.InstancedStaticMeshComponent, identity: str, wanted: WantedComponent) -> None:
    component.modify()
    component.clear_instances()
    transforms = []
    for poses in wanted.poses():
        transforms += to_transforms(poses)
    component.add_instances(transforms, False)
    if component.get_instance_count() != wanted.count:
        raise StrewError(f'Unreal did not take all instances of "{wanted.style.mesh}"; see the Output Log')
    _set_custom_data(component, len(wanted.data_names), wanted.custom_data())
    slots = [(f"data{slot}", name) for slot, name in enumerate(wanted.data_names)]
    tags.write(component, [("id", identity), ("content", f"{wanted.content}x{wanted.count}"), *slots])


def _content(component: unreal.InstancedStaticMeshComponent) -> str:
    """Empty if instances were added or deleted by hand."""
    content, _, count = tags.value(component, "content").partition("x")
    return content if count == str(component.get_instance_count()) else ""


def own_components(actor: unreal.Actor) -> dict[str, unreal.InstancedStaticMeshComponent]:
    return tags.by_identity(actor.get_components_by_class(unreal.InstancedStaticMeshComponent))


def component_contents(actor: unreal.Actor) -> dict[str, str]:
    return {identity: _content(component) for identity, component in own_components(actor).items()}


def update_instances(actor: unreal.Actor, wanted: dict[str, WantedComponent], on_added: OnAdded | None = None) -> None:
    present = own_components(actor)
    changes = compare(component_contents(actor), {identity: each.content for identity, each in wanted.items()})
    for identity in changes.removed:
        remove_component(actor, present[identity])
    for identity in changes.updated:
        _fill(present[identity], identity, wanted[identity])
    for identity in changes.added:
        component = _add(actor, identity, wanted[identity])
        if on_added:
            on_added(component, wanted[identity])
        _fill(component, identity, wanted[identity])
