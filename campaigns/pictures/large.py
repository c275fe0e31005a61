"""Reads the large pictures that Pillow would need more than 700 MB for: WebP, and progressive JPEG."""

from typing import IO

from PIL import Image

MODES = {1: "L", 2: "LA", 3: "RGB", 4: "RGBA"}  # by the number of channels


class LargePicture:
    """A picture that libvips has decoded to a temporary file. It is cropped as one of Pillow's is."""

    def __init__(self, file: IO[bytes]) -> None:
        import pyvips  # large, and never needed by the web process

        pyvips.cache_set_max(0)  # or it would keep the picture after this object has gone
        file.seek(0)
        self._image = pyvips.Image.new_from_source(pyvips.Source.new_from_memory(file.read()), "", fail_on="truncated")
        self.size: tuple[int, int] = self._image.width, self._image.height
        self.mode = "CMYK" if self._image.interpretation == "cmyk" else MODES[self._image.bands]

    def crop(self, box: tuple[int, int, int, int]) -> Image.Image:
        left, top, right, bottom = box
        size = right - left, bottom - top
        return Image.frombytes(self.mode, size, self._image.crop(left, top, *size).write_to_memory())
