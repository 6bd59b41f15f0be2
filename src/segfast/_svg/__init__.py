"""SVG pictures of levels, for notebooks and for `level.to_svg`."""
