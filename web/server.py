"""Runs the site on a production WSGI server."""

import logging
import sys

from waitress.server import create_server

from cipherbench.web.app import create_app
from cipherbench.web.source import Source


def serve_site(source: Source, host: str, port: int) -> None:
    # A page asks for its plots at once, and their waiting is no news.
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)
    server = create_server(create_app(source), host=host, port=port)
    # A name with several addresses gives a server of another class.
    listening = getattr(server, "effective_listen", None)
    bound = listening[0][1] if listening else getattr(server, "effective_port")  # noqa: B009
    address = f"[{host}]" if ":" in host else host
    print(f"The rankings are at http://{address}:{bound}/ (Ctrl-C stops)", file=sys.stderr)
    server.run()
