"""Explains the wait of a first run, in which numba compiles the kernels."""

from numba.core import event

from .messages import note


class _Announcer(event.Listener):
    announced = False

    def on_start(self, event: event.Event) -> None:
        if not self.announced:
            self.announced = True
            note("Compiling for this machine. It takes some seconds, the first time only.")

    def on_end(self, event: event.Event) -> None:
        pass


def announce_compiling() -> None:
    event.register("numba:compile", _Announcer())
