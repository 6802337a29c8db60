"""The site around the `scoring` app: settings, command line, server and pairing."""

__version__ = "1.2.0"
