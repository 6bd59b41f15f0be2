from typing import final

class Subject: ...

@final
class Job:
    def run_share(self, start: int, stop: int, halted: bytearray) -> int | None: ...
