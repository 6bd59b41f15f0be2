"""Tiled maps, in four steps, of which `loading` takes the first three.

1. Reading gives the `model` of a map, whatever its format: `reading`, with `xml_format`, `fields`,
   `properties` and `tile_data`.
2. Choosing says which things are walls: `names` and `choosing`.
3. Placing gives their corners: `collecting`, with `outlines`, `grids`, `tiles` and `transforms`.
4. Merging gives the walls: `walls`, after `enclosed` has looked for what that would hide.
"""
