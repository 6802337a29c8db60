from django.urls.converters import IntConverter, StringConverter


class IdConverter(IntConverter):
    """Short enough for any database's integers."""

    regex = "[0-9]{1,18}"


class CurrencyConverter(StringConverter):
    regex = "[A-Z]{3}"
