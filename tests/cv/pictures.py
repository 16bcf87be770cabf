"""Pictures for test files: a stand-in for a photo, and a scan of a page."""

import io

import pypdfium2
from PIL import Image

from tests.cv.files import drawn_pdf, stream


def gradient():
    return Image.linear_gradient("L").point(lambda level: 20 + level // 3)


def scan(content):
    """What a scanner would make of a page with these PDF operators."""
    with pypdfium2.PdfDocument(drawn_pdf(content)) as document:
        return document[0].render(scale=2, grayscale=True).to_pil().copy()


def image_object(image):
    size = f"/Width {image.width} /Height {image.height}"
    entries = f"/Subtype /Image {size} /ColorSpace /DeviceGray /BitsPerComponent 8"
    return stream(image.tobytes(), entries)


def photo(image_format):
    buffer = io.BytesIO()
    gradient().save(buffer, image_format)
    return buffer.getvalue()
