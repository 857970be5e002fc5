"""Ctrl-C and SIGTERM, handled in another way for a while."""

import signal
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from threading import current_thread, main_thread

STOPS = signal.SIGINT, signal.SIGTERM


@contextmanager
def handling(numbers: Iterable[int], handler: Callable[[int], object]) -> Iterator[None]:
    """Only the main thread gets signals, so on any other this does nothing."""
    with ExitStack() as restore:
        for number in numbers if current_thread() is main_thread() else ():
            earlier = signal.signal(number, lambda arrived, frame: handler(arrived))
            restore.callback(signal.signal, number, earlier)
        yield


@contextmanager
def stops_deferred() -> Iterator[None]:
    """A stop that Python would handle inside the block is handled after it."""
    caught: list[int] = []
    try:
        with handling([stop for stop in STOPS if callable(signal.getsignal(stop))], caught.append):
            yield
    finally:
        for arrived in caught:
            signal.raise_signal(arrived)
