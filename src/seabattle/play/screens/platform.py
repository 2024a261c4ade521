"""Where this Python runs."""

import sys

IN_BROWSER = sys.platform == "emscripten"
"""True in Pyodide, the Python that runs inside a web page. It has one thread, and cannot listen on a port."""
