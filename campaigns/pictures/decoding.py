"""Turns a picture, as a phone, scanner or drawing program saved it, into plain upright sRGB pixels.

A small file can take hundreds of megabytes to decode, so call this only from a task.
"""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from io import BytesIO
from math import ceil, floor
from typing import IO

from PIL import ExifTags, Image, ImageCms

from campaigns.pictures.large import LargePicture
from rules.refusal import Refusal

FORMATS = ("JPEG", "PNG", "WEBP", "GIF", "TIFF", "BMP", "AVIF", "HEIF")  # JPEG takes in MPO
FORMAT_NAMES = "JPEG, PNG, WebP, GIF, HEIC, AVIF, TIFF or BMP"
MAX_PIXELS = 68_000_000  # 8,192 a side
MAX_VIDEO_PIXELS = 52_000_000  # HEIC and AVIF, whose decoders hold several copies
# A JPEG can be decoded at a half, a quarter or an eighth of its size. A progressive one is first held whole.
MAX_JPEG_PIXELS = 250_000_000
DRAFT_SIDE = 4096  # a reduced JPEG is less than twice this, and so within MAX_PIXELS
LARGE_PIXELS = 30_000_000  # see `LargePicture`
BAND_PIXELS = 2_000_000

# What sets a picture upright, for each EXIF orientation but the first.
TURNS = {
    2: Image.Transpose.FLIP_LEFT_RIGHT,
    3: Image.Transpose.ROTATE_180,
    4: Image.Transpose.FLIP_TOP_BOTTOM,
    5: Image.Transpose.TRANSPOSE,
    6: Image.Transpose.ROTATE_270,
    7: Image.Transpose.TRANSVERSE,
    8: Image.Transpose.ROTATE_90,
}
ON_ITS_SIDE = (5, 6, 7, 8)
TOP_COMES_LAST = (3, 4, 7, 8)  # the top of the upright picture is its last rows or columns

Image.MAX_IMAGE_PIXELS = MAX_JPEG_PIXELS


class OpenPicture:
    """A picture that is read a band at a time, since converting, resizing and turning would each copy the whole."""

    def __init__(self, file: IO[bytes], longest_side: int) -> None:
        opened = Image.open(file, formats=FORMATS)
        whole_size = opened.size
        _limit_size(opened, longest_side)
        self._profile: bytes | None = opened.info.get("icc_profile")
        self._source: Image.Image | LargePicture = opened
        self._white: float = 2**16 - 1
        is_costly = opened.format == "WEBP" or (opened.format in ("JPEG", "MPO") and opened.info.get("progressive"))
        if is_costly and opened.size == whole_size and opened.width * opened.height > LARGE_PIXELS:
            self._orientation = _orientation(opened)
            del opened, self._source  # which has its own copy of a WebP file
            self._source = LargePicture(file)
        else:
            opened.load()
            self._orientation = _orientation(opened)
            if opened.mode in ("I", "F"):  # with 32 bits there is no agreed white, so it is the brightest
                self._white = max(float(opened.getextrema()[1]), 1e-6)  # type: ignore[arg-type]
        self._shrunk_size = width, height = _fitted_size(self._source.size, longest_side)
        self.size = (height, width) if self._orientation in ON_ITS_SIDE else (width, height)

    def bands(self, rows: int = 0) -> Iterator[Image.Image]:
        """Yield the upright picture from the top, so many rows at a time, as RGB or RGBA with no metadata."""
        height = self.size[1]
        rows = rows or max(1, BAND_PIXELS * height // (self._source.size[0] * self._source.size[1]))
        for top in range(0, height, rows):
            with _refusing_damage():
                band = self._band(top, min(top + rows, height))
            yield band

    def _band(self, top: int, bottom: int) -> Image.Image:
        width, height = self.size
        if self._orientation in TOP_COMES_LAST:
            top, bottom = height - bottom, height - top
        box = (top, 0, bottom, width) if self._orientation in ON_ITS_SIDE else (0, top, width, bottom)
        band = _in_srgb(self._shrunk_part(*box), self._profile)
        return band.transpose(TURNS[self._orientation]) if self._orientation in TURNS else band

    def _shrunk_part(self, left: int, top: int, right: int, bottom: int) -> Image.Image:
        """Return a part of the picture as it is once shrunk, and before it is turned."""
        if self._shrunk_size == self._source.size:
            return _in_eight_bits(self._source.crop((left, top, right, bottom)), self._white)
        x1, x2, left_edge, right_edge = _source_span(left, right, self._shrunk_size[0], self._source.size[0])
        y1, y2, top_edge, bottom_edge = _source_span(top, bottom, self._shrunk_size[1], self._source.size[1])
        part = _in_eight_bits(self._source.crop((x1, y1, x2, y2)), self._white)
        box = left_edge, top_edge, right_edge, bottom_edge
        return part.resize((right - left, bottom - top), Image.Resampling.LANCZOS, box)


def _source_span(start: int, end: int, shrunk: int, whole: int) -> tuple[int, int, float, float]:
    """Return the source's pixels that the filter reads for a stretch of the result, and the stretch's ends in them."""
    scale = whole / shrunk
    margin = ceil(3 * scale)
    first, last = max(0, floor(start * scale) - margin), min(whole, ceil(end * scale) + margin)
    return first, last, start * scale - first, min(end * scale, last) - first


def open_picture(file: IO[bytes], longest_side: int) -> OpenPicture:
    """Open a picture, to be shrunk to fit if it is larger, or refuse it."""
    from pillow_heif import register_heif_opener  # large, and never needed by the web process

    register_heif_opener(thumbnails=False, depth_images=False, aux_images=False)
    with _refusing_damage():
        return OpenPicture(file, longest_side)


def decode(file: IO[bytes], longest_side: int) -> Image.Image:
    """Return the whole picture, shrunk to fit if it is larger, in the mode RGB or RGBA and with no metadata."""
    picture, image, top = open_picture(file, longest_side), None, 0
    for band in picture.bands():
        image = image or Image.new(band.mode, picture.size)
        image.paste(band, (0, top))
        top += band.height
    assert image
    return image


@contextmanager
def _refusing_damage() -> Iterator[None]:
    try:
        with warnings.catch_warnings(action="ignore"):
            yield
    except (Refusal, MemoryError):
        raise
    except Image.DecompressionBombError:
        raise _too_many_pixels(MAX_JPEG_PIXELS) from None
    except Exception:  # what a decoder raises depends on which byte is wrong
        raise Refusal(f"That is not a whole {FORMAT_NAMES} picture.") from None


def _too_many_pixels(limit: int) -> Refusal:
    return Refusal(f"That picture has more than {limit // 10**6} million pixels. Save it smaller.")


def _fitted_size(size: tuple[int, int], longest_side: int) -> tuple[int, int]:
    scale = min(1, longest_side / max(size))
    return max(1, round(size[0] * scale)), max(1, round(size[1] * scale))


def _limit_size(opened: Image.Image, longest_side: int) -> None:
    """Refuse a picture that is too large to decode, and have a JPEG decoded no larger than is needed."""
    pixels, limit = opened.width * opened.height, MAX_PIXELS
    if opened.format in ("AVIF", "HEIF"):
        limit = MAX_VIDEO_PIXELS
    elif opened.format in ("JPEG", "MPO"):
        limit = MAX_PIXELS if opened.info.get("progressive") else MAX_JPEG_PIXELS
        if pixels > MAX_PIXELS:
            longest_side = min(longest_side, DRAFT_SIDE)
        opened.draft(None, _fitted_size(opened.size, longest_side))
    if pixels > limit:
        raise _too_many_pixels(limit)


def _in_eight_bits(band: Image.Image, white: float) -> Image.Image:
    """Convert to L, LA, RGB, RGBA or CMYK: the modes that can be resized, and that a colour profile may describe."""
    if band.mode.startswith(("I", "F")):  # Pillow's own conversion would clip these to white
        return band.convert("F").point(lambda value: value * (255 / white) + 0.5).convert("L")
    if band.mode == "CMYK":
        return band
    colours = "L" if band.mode in ("1", "L", "LA") else "RGB"
    return band.convert(f"{colours}A" if band.has_transparency_data else colours)


def _in_srgb(image: Image.Image, profile: bytes | None) -> Image.Image:
    """Convert to sRGB.

    A profile that is damaged, or is for other colours than the picture has, is ignored, as browsers ignore it.
    """
    alpha = image.getchannel("A") if image.has_transparency_data else None
    if alpha:
        image = image.convert(image.mode.removesuffix("A"))
    if profile:
        with suppress(ImageCms.PyCMSError):
            srgb = ImageCms.createProfile("sRGB")
            image = ImageCms.profileToProfile(image, BytesIO(profile), srgb, outputMode="RGB") or image
    if image.mode != "RGB":
        image = image.convert("RGB")
    if alpha:
        image.putalpha(alpha)
    image.info.clear()
    return image


def _orientation(opened: Image.Image) -> int:
    with suppress(Exception):  # a damaged record fails in many ways, and the picture is none the worse
        return int(opened.getexif().get(ExifTags.Base.Orientation, 1))
    return 1
