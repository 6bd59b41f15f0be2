from types import ModuleType

interpreter: ModuleType
compiler: str
simd: str
simd_available: tuple[str, ...]

def compiled_for_simd(name: str) -> ModuleType: ...
