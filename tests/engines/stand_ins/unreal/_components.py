"""The components of actors."""

from __future__ import annotations

from dataclasses import astuple
from typing import Any

from ._assets import MaterialInterface, NiagaraSystem
from ._meshes import StaticMesh
from ._objects import Object
from ._state import _change
from ._structs import (
    Color,
    ComponentMobility,
    LightUnits,
    LinearColor,
    Name,
    PropertyAccessChangeNotifyMode,
    Quat,
    SplineMeshAxis,
    Transform,
    Vector,
    Vector2D,
)


class ActorComponent(Object):
    _defaults = {"component_tags": [], "is_editor_only": False}
    _in_map = True
    _owner: Any


class SceneComponent(ActorComponent):
    _defaults = {"mobility": ComponentMobility.MOVABLE}

    def set_mobility(self, new_mobility: ComponentMobility) -> None:
        root = self._owner.root_component
        if new_mobility is ComponentMobility.STATIC and root is not self:
            assert root._values["mobility"] is ComponentMobility.STATIC, "a static component below a movable one"
        self._store("mobility", new_mobility)


class StaticMeshComponent(SceneComponent):
    _defaults = {"static_mesh": None, "override_materials": [], "reverse_culling": False, "cast_shadow": True}

    def set_static_mesh(self, new_mesh: StaticMesh) -> bool:
        assert isinstance(new_mesh, StaticMesh)
        self._store("static_mesh", new_mesh)
        return True

    def set_material(self, element_index: int, material: MaterialInterface) -> None:
        assert isinstance(material, MaterialInterface)
        materials = list(self._values["override_materials"]) or [None] * len(self._values["static_mesh"]._slots)
        materials[element_index] = material
        self._store("override_materials", materials)

    def get_materials(self) -> list[MaterialInterface | None]:
        overrides, slots = dict(enumerate(self._values["override_materials"])), self._values["static_mesh"]._slots
        return [overrides.get(index) or slot.material_interface for index, slot in enumerate(slots)]

    def get_collision_profile_name(self) -> Name:
        return Name(self._values["_collision"])

    def set_collision_profile_name(self, collision_profile_name: Name, update_overlaps: bool = True) -> None:
        self._store("_collision", str(collision_profile_name))

    def set_cast_shadow(self, new_cast_shadow: bool) -> None:
        self._store("cast_shadow", new_cast_shadow)

    def set_cull_distance(self, new_cull_distance: float) -> None:
        self._store("_cull", new_cull_distance)

    def set_reverse_culling(self, reverse_culling: bool) -> None:
        self._store("reverse_culling", reverse_culling)


class SplineMeshComponent(StaticMeshComponent):
    """What is set shows only once the mesh is updated."""

    _defaults = {"_spline": {}, "_shown": None, "_data": {}}

    def _set(self, name: str, value: Any, kind: Any, update_mesh: bool) -> None:
        assert isinstance(value, kind)
        self._store("_spline", {**self._values["_spline"], name: value})
        if update_mesh:
            self.update_mesh()

    def update_mesh(self) -> None:
        self._store("_shown", self._values["_spline"])

    def set_start_and_end(
        self, start_pos: Vector, start_tangent: Vector, end_pos: Vector, end_tangent: Vector, update_mesh: bool = True
    ) -> None:
        self._set("points", tuple(map(astuple, (start_pos, start_tangent, end_pos, end_tangent))), tuple, update_mesh)

    def set_forward_axis(self, forward_axis: SplineMeshAxis, update_mesh: bool = True) -> None:
        self._set("axis", forward_axis, SplineMeshAxis, update_mesh)

    def set_boundary_min(self, boundary_min: float, update_mesh: bool = True) -> None:
        self._set("min", boundary_min, (int, float), update_mesh)

    def set_boundary_max(self, boundary_max: float, update_mesh: bool = True) -> None:
        self._set("max", boundary_max, (int, float), update_mesh)

    def set_start_offset(self, start_offset: Vector2D, update_mesh: bool = True) -> None:
        self._set("start_offset", start_offset, Vector2D, update_mesh)

    def set_end_offset(self, end_offset: Vector2D, update_mesh: bool = True) -> None:
        self._set("end_offset", end_offset, Vector2D, update_mesh)

    def set_start_scale(self, start_scale: Vector2D, update_mesh: bool = True) -> None:
        self._set("start_scale", start_scale, Vector2D, update_mesh)

    def set_end_scale(self, end_scale: Vector2D, update_mesh: bool = True) -> None:
        self._set("end_scale", end_scale, Vector2D, update_mesh)

    def set_start_roll(self, start_roll: float, update_mesh: bool = True) -> None:
        self._set("start_roll", start_roll, (int, float), update_mesh)

    def set_end_roll(self, end_roll: float, update_mesh: bool = True) -> None:
        self._set("end_roll", end_roll, (int, float), update_mesh)

    def set_default_custom_primitive_data_float(self, data_index: int, value: float) -> None:
        self._store("_data", {**self._values["_data"], data_index: value})


class InstancedStaticMeshComponent(StaticMeshComponent):
    _defaults = {
        "_instances": [],
        "per_instance_sm_custom_data": [],
        "num_custom_data_floats": 0,
        "instance_start_cull_distance": 0,
        "instance_end_cull_distance": 0,
    }
    _data_shows = True
    _single_writes = 0

    def set_editor_property(
        self,
        name: str,
        value: Any,
        notify_mode: PropertyAccessChangeNotifyMode = PropertyAccessChangeNotifyMode.DEFAULT,
    ) -> None:
        if name == "per_instance_sm_custom_data":
            assert len(value) == len(self._values[name]), "the array does not match the instances"
            self._data_shows = False
        super().set_editor_property(name, value, notify_mode)

    def get_instance_transform(self, instance_index: int, world_space: bool = False) -> Transform:
        local, owner = self._values["_instances"][instance_index], self._owner._transform
        assert (owner.rotation, astuple(owner.scale3d)) == (Quat(0, 0, 0, 1), (1, 1, 1))
        found = Transform()
        found.rotation, found.scale3d = local.rotation, local.scale3d
        found.translation = owner.transform_location(local.translation) if world_space else local.translation
        return found

    def add_instances(self, instance_transforms: list[Transform], should_return_indices: bool) -> list[int]:
        self._store("_instances", self._values["_instances"] + instance_transforms)
        return []

    def clear_instances(self) -> None:
        self._store("_instances", [])

    def get_instance_count(self) -> int:
        return len(self._values["_instances"])

    def set_cull_distances(self, start_cull_distance: int, end_cull_distance: int) -> None:
        assert type(start_cull_distance) is int
        self._store("instance_start_cull_distance", start_cull_distance)
        self._store("instance_end_cull_distance", end_cull_distance)

    def set_num_custom_data_floats(self, num_custom_data_floats: int) -> None:
        self._store("num_custom_data_floats", num_custom_data_floats)
        self._store("per_instance_sm_custom_data", [0.0] * num_custom_data_floats * self.get_instance_count())

    def set_custom_data_value(
        self,
        instance_index: int,
        custom_data_index: int,
        custom_data_value: float,
        mark_render_state_dirty: bool = False,
    ) -> bool:
        _change(self)
        index = instance_index * self._values["num_custom_data_floats"] + custom_data_index
        self._values["per_instance_sm_custom_data"][index] = custom_data_value
        self._single_writes += 1
        self._data_shows = mark_render_state_dirty
        return True


class HierarchicalInstancedStaticMeshComponent(InstancedStaticMeshComponent):
    pass


class LightComponent(SceneComponent):
    _defaults = {
        "intensity": 10.0,
        "light_color": Color(),
        "cast_shadows": True,
        "volumetric_scattering_intensity": 1.0,
    }


class PointLightComponent(LightComponent):
    _defaults = {"intensity_units": LightUnits.UNITLESS, "attenuation_radius": 1000.0, "source_radius": 0.0}


class SpotLightComponent(PointLightComponent):
    _defaults = {"inner_cone_angle": 0.0, "outer_cone_angle": 44.0}


class DecalComponent(SceneComponent):
    _defaults = {"decal_size": Vector(), "decal_color": LinearColor(), "decal_material": None, "sort_order": 0}


class NiagaraComponent(SceneComponent):
    _defaults = {"asset": None, "_parameters": {}}

    def set_asset(self, asset: NiagaraSystem | None, reset_existing_override_parameters: bool = True) -> None:
        if asset is not self._values["asset"]:
            self._store("_parameters", {})
        self._store("asset", asset)

    def _set(self, name: Name, value: object) -> None:
        self._store("_parameters", {**self._values["_parameters"], str(name): value})

    def set_variable_bool(self, variable_name: Name, value: bool) -> None:
        self._set(variable_name, value)

    def set_variable_float(self, variable_name: Name, value: float) -> None:
        self._set(variable_name, value)

    def set_variable_vec3(self, variable_name: Name, value: Vector) -> None:
        self._set(variable_name, value)

    def set_variable_linear_color(self, variable_name: Name, value: LinearColor) -> None:
        self._set(variable_name, value)
