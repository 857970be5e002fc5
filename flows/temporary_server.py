"""Prefect's server as a child process, on a socket that the parent has opened.

Prefect's own launcher stops its server in an exit handler, which a killed parent never runs.
"""

import os
import socket
import sys
import threading
import time

from tastedb.warehouse.child_process import wait_for_parent

SECONDS_TO_STOP = 15


def serve(listener: socket.socket, with_scheduler: bool) -> None:
    import uvicorn
    from prefect.server.api.server import create_app

    app = create_app(ephemeral=not with_scheduler, final=True)
    server = uvicorn.Server(uvicorn.Config(app, log_level="error", timeout_graceful_shutdown=2))

    def stop_when_released() -> None:
        wait_for_parent()
        server.should_exit = True
        time.sleep(SECONDS_TO_STOP)
        os._exit(1)

    threading.Thread(target=stop_when_released, daemon=True).start()
    server.run([listener])


if __name__ == "__main__":
    serve(socket.socket(fileno=int(sys.argv[1])), with_scheduler=sys.argv[2] == "True")
