"""The built site, served to this machine alone."""

from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path


def site_server(site: Path, port: int) -> ThreadingHTTPServer:
    if not (site / "index.html").exists():
        raise FileNotFoundError(f"There is no site in {site}. Run `xai-book build` first.")
    handler = partial(SimpleHTTPRequestHandler, directory=str(site.absolute()))
    try:
        return ThreadingHTTPServer(("127.0.0.1", port), handler)
    except (OSError, OverflowError) as error:
        raise OSError(f"Port {port} cannot be used ({error}). Try another --port.") from None
