"""The engine that a command starts for its own duration."""

import sys

from clickstream.core.errors import ClickstreamError
from clickstream.core.settings import Settings
from clickstream.engine.server import serve

try:
    serve(Settings(), on_demand=True)
except ClickstreamError as error:
    sys.exit(str(error))
