"""`python interrupted.py SIGNAL EVENT FUNCTION ARGUMENT...` runs the command, and sends it the
signal at the first `call` of, or `return` from, the function."""

import os
import signal
import sys

from tastedb.cli import main

if __name__ == "__main__":
    signal_name, at_event, function, *arguments = sys.argv[1:]

    def strike(frame, event, _):
        if event == at_event and frame.f_code.co_qualname == function:
            sys.setprofile(None)
            os.kill(os.getpid(), getattr(signal, signal_name))

    signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job ignores it
    sys.setprofile(strike)
    main(arguments)
