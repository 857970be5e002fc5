"""Ctrl-C and a request to stop, when they arrive inside a kernel."""

import signal

import numpy as np
import pytest
from numba import types

from tastedb.arrays.kernels import kernel

send_to_self = types.ExternalFunction("raise", types.int32(types.int32))


@kernel
def signalled(number):
    send_to_self(number)
    return np.empty(3), np.empty(3)


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_is_handled_once_the_kernel_has_returned(number):
    before = signal.signal(number, signal.default_int_handler)
    try:
        with pytest.raises(KeyboardInterrupt):
            signalled(int(number))
        assert signal.getsignal(number) is signal.default_int_handler
    finally:
        signal.signal(number, before)
