"""Loads Strew levels as geometry-node instances. From a script, call `strew.importer.import_level`."""

from . import interface

bl_info = {
    "name": "Strew",
    "description": "Load a Strew level as instances and reload it in place",
    "version": (0, 1, 0),
    "blender": (3, 4, 0),
    "location": "File > Import, and the Strew tab of the 3D view's sidebar",
    "category": "Import-Export",
}

register = interface.register
unregister = interface.unregister
