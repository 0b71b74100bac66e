"""Unreal runs this when the editor starts."""

import strew.menu

strew.menu.register()
