"""Level tools, for 2D walls: make them, check and mend them, find their rooms, and draw them."""

from segfast.level._lines import *
from segfast.level._pictures import *
from segfast.level._rooms import *
from segfast.level._walls import *

__all__ = [name for name in dir() if not name.startswith("_")]
