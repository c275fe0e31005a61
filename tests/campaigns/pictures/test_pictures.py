import random
import struct
from io import BytesIO

import pytest
from PIL import Image, ImageChops, ImageCms
from pillow_heif import register_heif_opener

from campaigns.pictures import decoding
from campaigns.pictures.services import encode_picture
from rules.refusal import Refusal

register_heif_opener()

RED, BLUE = (200, 30, 30), (30, 30, 200)


def saved(size, kind, mode="RGB", **options):
    return file_of(Image.new(mode, size), kind, **options)


def file_of(image, kind, **options):
    image.save(file := BytesIO(), kind, **options)
    file.seek(0)
    return file


def red_then_blue():
    image = Image.new("RGB", (80, 40), RED)
    image.paste(BLUE, (40, 0, 80, 40))
    return image


def shown(file):
    return Image.open(BytesIO(encode_picture(file, 200).content))


def near(colour):
    return pytest.approx(colour, abs=15)


@pytest.mark.parametrize(
    ("kind", "mode"), [("JPEG", "RGB"), ("JPEG", "CMYK"), ("PNG", "P"), ("PNG", "LA"), ("GIF", "P"), ("WEBP", "RGBA")]
)
def test_a_large_picture_is_shrunk_in_proportion(kind, mode):
    picture = encode_picture(saved((800, 400), kind, mode), 200)

    assert (picture.width, picture.height) == Image.open(BytesIO(picture.content)).size == (200, 100)


def test_a_phones_photograph_comes_out_upright_and_without_its_metadata():
    exif = Image.Exif()
    exif[0x0112], exif[0x010F] = 6, "Marker phone"

    picture = encode_picture(saved((80, 40), "JPEG", exif=exif), 200)

    assert (picture.width, picture.height) == (40, 80)
    assert b"Marker" not in picture.content


@pytest.mark.parametrize(
    "content", [b"", b"<svg onload='alert(1)'/>", saved((9, 9), "PCX").read(), saved((300, 300), "PNG").read()[:100]]
)
def test_what_is_not_a_whole_picture_is_refused(content):
    with pytest.raises(Refusal, match="not a whole JPEG"):
        encode_picture(BytesIO(content), 200)


def test_a_small_file_of_very_many_pixels_is_refused():
    with pytest.raises(Refusal, match="68 million pixels"):
        encode_picture(saved((8300, 8300), "PNG", "1"), 200)


@pytest.mark.parametrize(
    ("kind", "mode", "grey"),
    [("PNG", "I;16", 0x4000), ("TIFF", "I;16", 0x4000), ("TIFF", "I;16B", 0x4000), ("TIFF", "F", 0.25)],
)
def test_a_deep_grey_scan_keeps_its_greys(kind, mode, grey):
    image = Image.new(mode, (40, 40))
    image.putdata([grey] * 1599 + [1 if mode == "F" else 0xFFFF])

    assert shown(file_of(image, kind)).getpixel((5, 5)) == near((64, 64, 64))


@pytest.mark.parametrize(
    ("kind", "mode", "options"),
    [
        ("JPEG", "CMYK", {}),
        ("JPEG", "RGB", {"progressive": True, "icc_profile": b"no profile"}),
        ("MPO", "RGB", {"save_all": True, "append_images": [Image.new("RGB", (80, 40))]}),
        ("TIFF", "CMYK", {"compression": "tiff_lzw"}),
        ("TIFF", "LAB", {}),
        ("BMP", "P", {}),
        ("HEIF", "RGB", {"quality": 90}),
        ("AVIF", "RGB", {}),
    ],
)
def test_each_way_of_saving_gives_the_same_picture(kind, mode, options):
    image = red_then_blue().convert(mode, palette=Image.Palette.ADAPTIVE)

    picture = shown(file_of(image, kind, **options))

    assert (picture.size, picture.getpixel((10, 20)), picture.getpixel((70, 20))) == ((80, 40), near(RED), near(BLUE))


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "WEBP", "TIFF", "HEIF", "AVIF"])
@pytest.mark.parametrize(("orientation", "top"), [(6, RED), (8, BLUE)])
def test_a_picture_is_turned_once_as_its_orientation_says(kind, orientation, top):
    exif = Image.Exif()
    exif[0x0112] = orientation

    picture = shown(file_of(red_then_blue(), kind, exif=exif.tobytes()))

    assert (picture.size, picture.getpixel((20, 10))) == ((40, 80), near(top))


def test_a_photograph_with_damaged_exif_is_shown_and_still_turned():
    entries = struct.pack("<HHHIHH", 2, 0x0112, 3, 1, 6, 0) + struct.pack("<HHI4sI", 0x011A, 2, 4, b"abc\0", 0)
    exif = b"Exif\0\0II*\0\x08\0\0\0" + entries  # text where the resolution should be
    assert shown(file_of(red_then_blue(), "JPEG", exif=exif)).size == (40, 80)

    rng = random.Random(1)
    for _ in range(100):
        damaged = bytearray(exif)
        damaged[rng.randrange(6, len(exif))] = rng.randrange(256)
        assert sorted(shown(file_of(red_then_blue(), "JPEG", exif=bytes(damaged))).size) == [40, 80]


@pytest.mark.parametrize("kind", ["PNG", "GIF"])
def test_a_palettes_transparent_colour_stays_transparent(kind):
    image = red_then_blue().convert("P", palette=Image.Palette.ADAPTIVE)

    picture = shown(file_of(image, kind, transparency=image.getpixel((0, 0))))

    assert (picture.getpixel((10, 20))[3], picture.getpixel((70, 20))) == (0, near((*BLUE, 255)))


def test_colours_are_read_through_the_pictures_profile():
    srgb = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
    red_for_blue = srgb.replace(b"rXYZ", b"????").replace(b"bXYZ", b"rXYZ").replace(b"????", b"bXYZ")

    picture = shown(file_of(red_then_blue(), "PNG", icc_profile=red_for_blue))

    assert (picture.getpixel((10, 20)), "icc_profile" in picture.info) == (near(BLUE), False)


@pytest.mark.parametrize(
    ("size", "longest", "kept"), [((8160, 6144), 2000, (2000, 1506)), ((16320, 12240), 600, (600, 450))]
)
def test_any_phones_photograph_fits(size, longest, kept):
    picture = encode_picture(saved(size, "JPEG", "L"), longest)

    assert (picture.width, picture.height) == kept


def test_shrinking_in_bands_leaves_no_seams(monkeypatch):
    monkeypatch.setattr(decoding, "BAND_PIXELS", 5000)
    noise = Image.frombytes("RGB", (301, 457), random.Random(1).randbytes(3 * 301 * 457))

    shrunk = decoding.decode(file_of(noise, "PNG"), 200)

    difference = ImageChops.difference(shrunk, noise.resize((132, 200), Image.Resampling.LANCZOS))
    assert max(high for _, high in difference.getextrema()) <= 1
