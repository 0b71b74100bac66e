"""Keeps an actor for each square of the world that has meshes, so that World Partition can stream them."""

from __future__ import annotations

import unreal

from . import tags
from .components import give_static_root
from .instances import OnAdded, component_contents, update_instances
from .ownership import Ownership
from .plan import Changes, WantedSquare, compare
from .space import Pose
from .splines import spline_contents, update_splines


def _is_intact(actor: unreal.Actor, wanted: WantedSquare) -> bool:
    return {**component_contents(actor), **spline_contents(actor)} == wanted.contents()


def _has_users_components(actor: unreal.Actor) -> bool:
    """The editor adds an icon of its own to the root."""
    return any(
        component != actor.root_component and not component.get_editor_property("is_editor_only")
        for component in actor.get_components_by_class(unreal.ActorComponent)
    )


def _add(own: Ownership, identity: str, wanted: WantedSquare) -> None:
    actor = own.spawn(identity, unreal.Actor.static_class(), "Squares")
    actor.set_actor_label(f"{own.level_name} square {wanted.x},{wanted.y}")
    actor.set_editor_property("is_spatially_loaded", True)
    give_static_root(actor)


def _fill(own: Ownership, identity: str, wanted: WantedSquare, on_added: OnAdded | None) -> None:
    actor, centre = own.loaded[identity], ",".join(f"{value:.0f}" for value in wanted.centre)
    actor.modify()
    # A square that the user has moved stays there, with whatever they attached to it.
    if tags.value(actor, "centre") != centre:
        own.place(actor, Pose(wanted.centre, (0, 0, 0, 1), (1, 1, 1)))
    # Should Unreal refuse an instance, the next import must fill the square again.
    own.mark(actor, identity, [("centre", centre)])
    update_instances(actor, wanted.components, on_added)
    update_splines(actor, wanted.splines)
    own.mark(actor, identity, [("centre", centre), ("content", wanted.content)])


def _remove(own: Ownership, identity: str) -> None:
    actor = own.loaded.pop(identity)
    update_instances(actor, {})
    update_splines(actor, {})
    if _has_users_components(actor):
        own.release(actor)
    else:
        own.destroy(actor)


def update_squares(
    own: Ownership, present: dict[str, str], wanted: dict[str, WantedSquare], on_added: OnAdded | None
) -> Changes:
    """`present` has the content of each square in the map, by identity."""
    edited = [each for each in wanted if each in own.loaded and not _is_intact(own.loaded[each], wanted[each])]
    changes = compare({**present, **dict.fromkeys(edited, "")}, {each: wanted[each].content for each in wanted})
    for identity in changes.removed:
        _remove(own, identity)
    with unreal.ScopedSlowTask(len(changes.added) + len(changes.updated), "Placing instances") as progress:
        progress.make_dialog_delayed(1.0)
        for identity in changes.updated + changes.added:
            progress.enter_progress_frame(1)
            if identity not in own.loaded:
                _add(own, identity, wanted[identity])
            _fill(own, identity, wanted[identity], on_added)
    return changes
