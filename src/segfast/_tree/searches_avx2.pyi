from segfast._tree.searches_baseline import *  # noqa: F403
