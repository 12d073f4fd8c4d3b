"""Compose's health check, as the image has no curl. Docker keeps what it prints."""

import os
import sys
from http.client import HTTPConnection  # unlike urllib, it ignores a proxy that is set for the sources

connection = HTTPConnection("127.0.0.1", int(os.environ["TROLLWATCH_PORT"]))
connection.request("GET", "/readyz")
response = connection.getresponse()
print(response.read().decode(), end="")
sys.exit(response.status != 200)
