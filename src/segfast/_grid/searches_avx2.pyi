from segfast._grid.searches_baseline import *  # noqa: F403
