"""Runs the site on a production WSGI server."""

import sys

from waitress.server import create_server

from cipherbench.web.app import Results, StalenessCheck, create_app


def serve_site(results: Results, staleness: StalenessCheck, host: str, port: int) -> None:
    server = create_server(create_app(results, staleness), host=host, port=port)
    # A name with several addresses gives a server of another class.
    listening = getattr(server, "effective_listen", None)
    bound = listening[0][1] if listening else getattr(server, "effective_port")  # noqa: B009
    address = f"[{host}]" if ":" in host else host
    print(f"The rankings are at http://{address}:{bound}/ (Ctrl-C stops)", file=sys.stderr)
    server.run()
