from io import BytesIO

import pytest
from PIL import Image

from campaigns.pictures import checked
from rules.refusal import Refusal


def saved(size, kind, mode="RGB", **options):
    file = BytesIO()
    Image.new(mode, size).save(file, kind, **options)
    file.seek(0)
    return file


@pytest.mark.parametrize(
    ("kind", "mode"), [("JPEG", "RGB"), ("JPEG", "CMYK"), ("PNG", "P"), ("PNG", "LA"), ("GIF", "P"), ("WEBP", "RGBA")]
)
def test_a_large_picture_is_shrunk_in_proportion(kind, mode):
    picture = checked(saved((800, 400), kind, mode), 200)

    assert (picture.width, picture.height) == Image.open(BytesIO(picture.content)).size == (200, 100)


def test_a_phones_photograph_comes_out_upright_and_without_its_metadata():
    exif = Image.Exif()
    exif[0x0112], exif[0x010F] = 6, "Marker phone"

    picture = checked(saved((80, 40), "JPEG", exif=exif), 200)

    assert (picture.width, picture.height) == (40, 80)
    assert b"Marker" not in picture.content


@pytest.mark.parametrize(
    "content", [b"", b"<svg onload='alert(1)'/>", saved((9, 9), "BMP").read(), saved((300, 300), "PNG").read()[:100]]
)
def test_what_is_not_a_whole_picture_is_refused(content):
    with pytest.raises(Refusal, match="not a whole JPEG"):
        checked(BytesIO(content), 200)


def test_a_small_file_of_very_many_pixels_is_refused():
    with pytest.raises(Refusal, match="50 million pixels"):
        checked(saved((8000, 7000), "PNG", "1"), 200)
