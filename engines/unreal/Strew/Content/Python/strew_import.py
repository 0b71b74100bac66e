"""Imports a level into a map and saves it, with no window. See docs/unreal.md."""

import sys

import strew.headless

strew.headless.main(sys.argv[1:])
