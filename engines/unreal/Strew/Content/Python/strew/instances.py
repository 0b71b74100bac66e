"""Keeps the instanced mesh components of the level's holder actor up to date."""

from __future__ import annotations

import unreal

from . import assets, tags
from .level_file import StrewError
from .plan import Changes, MeshStyle, WantedComponent, compare
from .space import CENTIMETRES
from .values import to_transform


def apply_style(component: unreal.StaticMeshComponent, style: MeshStyle) -> None:
    component.set_static_mesh(assets.load(style.mesh))
    component.set_editor_property("override_materials", [])
    for slot, path in style.materials:
        component.set_material(slot, assets.load(path))
    component.set_collision_profile_name(unreal.Name(style.collision))
    component.set_cast_shadow(style.cast_shadow)


def _allow_instancing(component: unreal.InstancedStaticMeshComponent) -> None:
    """The editor sets this flag itself when it draws the material, but a headless import draws nothing."""
    usage = unreal.MaterialUsage.MATUSAGE_INSTANCED_STATIC_MESHES
    for material in filter(None, component.get_materials()):
        base = material.get_base_material()
        if base.get_path_name().startswith("/Game/"):
            unreal.MaterialEditingLibrary.set_material_usage(base, usage)


def _add(holder: unreal.Actor, identity: str, wanted: WantedComponent) -> unreal.InstancedStaticMeshComponent:
    subobjects = unreal.get_engine_subsystem(unreal.SubobjectDataSubsystem)
    library = unreal.SubobjectDataBlueprintFunctionLibrary
    handle, failure = subobjects.add_new_subobject(
        unreal.AddNewSubobjectParams(
            parent_handle=subobjects.k2_gather_subobject_data_for_instance(holder)[0],
            new_class=unreal.HierarchicalInstancedStaticMeshComponent
            if wanted.style.hierarchical
            else unreal.InstancedStaticMeshComponent,
        )
    )
    if not library.is_handle_valid(handle):
        raise StrewError(f'Unreal would not add a component for "{wanted.style.mesh}": {failure}')
    subobjects.rename_subobject(handle, unreal.Text(f"{wanted.name}_{identity[:6]}"))
    # Newer versions deprecate the second.
    get_object = getattr(library, "get_associated_object", None) or library.get_object
    component: unreal.InstancedStaticMeshComponent = get_object(library.get_data(handle))
    component.modify()
    component.set_mobility(unreal.ComponentMobility.STATIC)
    apply_style(component, wanted.style)
    component.set_reverse_culling(wanted.mirrored)
    distance = round(wanted.style.cull_distance * CENTIMETRES)
    component.set_cull_distances(distance, distance)
    _allow_instancing(component)
    return component


def _fill(component: unreal.InstancedStaticMeshComponent, identity: str, wanted: WantedComponent) -> None:
    component.modify()
    component.clear_instances()
    component.add_instances([to_transform(instance.pose) for instance in wanted.instances], False)
    # This zeroes every value, so it comes between the instances and their data.
    component.set_num_custom_data_floats(len(wanted.data_names))
    last = (len(wanted.instances) - 1, len(wanted.data_names) - 1)
    for index, instance in enumerate(wanted.instances):
        for slot, value in enumerate(instance.data):
            if value or (index, slot) == last:
                component.set_custom_data_value(index, slot, value, (index, slot) == last)
    if component.get_instance_count() != len(wanted.instances):
        raise StrewError(f'Unreal did not take all instances of "{wanted.style.mesh}"; see the Output Log')
    slots = [(f"data{slot}", name) for slot, name in enumerate(wanted.data_names)]
    tags.write(component, [("id", identity), ("content", f"{wanted.content}x{len(wanted.instances)}"), *slots])


def _remove(holder: unreal.Actor, component: unreal.InstancedStaticMeshComponent) -> None:
    subobjects = unreal.get_engine_subsystem(unreal.SubobjectDataSubsystem)
    context = subobjects.k2_gather_subobject_data_for_instance(holder)[0]
    subobjects.k2_delete_subobject_from_instance(context, subobjects.find_handle_for_object(context, component))


def _content(component: unreal.InstancedStaticMeshComponent) -> str:
    """Empty if instances were added or deleted by hand."""
    content, _, count = tags.value(component, "content").partition("x")
    return content if count == str(component.get_instance_count()) else ""


def update_instances(holder: unreal.Actor, wanted: dict[str, WantedComponent]) -> Changes:
    present: dict[str, unreal.InstancedStaticMeshComponent] = {}
    for component in holder.get_components_by_class(unreal.InstancedStaticMeshComponent):
        if identity := tags.value(component, "id"):
            present.setdefault(identity, component)
    changes = compare(
        {identity: _content(component) for identity, component in present.items()},
        {identity: component.content for identity, component in wanted.items()},
    )
    if changes.added or changes.removed:
        holder.modify()
    for identity in changes.removed:
        _remove(holder, present[identity])
    for identity in changes.updated:
        _fill(present[identity], identity, wanted[identity])
    for identity in changes.added:
        _fill(_add(holder, identity, wanted[identity]), identity, wanted[identity])
    return changes
