"""A redrawn code at one pixel a module: under a kilobyte, and sharp at any size."""

import io
from base64 import b64encode

#: The standard's white border, in modules.
_BORDER = 4


def as_data_address(redrawn: bytes) -> str:
    from PIL import Image, ImageOps

    code = Image.open(io.BytesIO(redrawn)).convert("L")
    dark = ImageOps.invert(code).getbbox()
    assert dark
    png = io.BytesIO()
    code.reduce(dark[0] // _BORDER).convert("1").save(png, "PNG", optimize=True)
    return f"data:image/png;base64,{b64encode(png.getvalue()).decode()}"
