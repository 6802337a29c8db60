import segno
from django.utils.safestring import SafeString, mark_safe


def qr_svg(link: str) -> SafeString:
    """A QR code that scales to its box. The markup holds only the code's squares, not the link."""
    code = segno.make(link, micro=False)
    return mark_safe(code.svg_inline(omitsize=True, light="#fff", svgclass="qr", lineclass=None))
