"""The engine that a command starts for its own duration."""

import sys

from clickstream.engine.server import serve
from clickstream.errors import ClickstreamError
from clickstream.settings import Settings

try:
    serve(Settings(), on_demand=True)
except ClickstreamError as error:
    sys.exit(str(error))
