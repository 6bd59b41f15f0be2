"""The visibility polygon of a light among walls. `light.pyx` lists the steps."""
