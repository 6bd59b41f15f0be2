# Nothing here is for Python to call.
