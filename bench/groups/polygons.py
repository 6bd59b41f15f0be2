from .tools import GROUP as GROUP
