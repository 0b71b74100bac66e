"""Imports Strew levels into the Unreal editor. The entry point is `strew.importer.import_level`.

`level_file`, `binding`, `space` and `plan` work out what the map should hold, and never touch the engine.
"""
