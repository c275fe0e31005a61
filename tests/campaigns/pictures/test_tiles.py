import random
from io import BytesIO

import numpy as np
import pytest
import shapely
from PIL import ExifTags, Image, ImageChops, ImageOps

from campaigns.pictures import cutting, decoding, services
from campaigns.pictures.cutting import cut_map
from campaigns.pictures.masking import NONE, WHOLE, Mask, masked_tile
from campaigns.pictures.pyramid import Address, Pyramid
from campaigns.pictures.services import store_picture
from campaigns.pictures.tiles import read_tiles, write_tiles
from rules.board.cells import Cells
from rules.refusal import Refusal
from tests import factories
from tests.map_files import flagstones, saved


def cut(image, kind="BMP", **options):
    return cut_map(BytesIO(saved(image, kind, **options)))


def noise(size, seed=1):
    return Image.frombytes("RGB", size, random.Random(seed).randbytes(3 * size[0] * size[1]))


def opened(content):
    return Image.open(BytesIO(content)).convert("RGBA")


@pytest.mark.parametrize(("size", "levels"), [((1, 1), 1), ((256, 256), 1), ((257, 3), 2), ((30, 1031), 4)])
def test_every_level_is_covered_by_tiles_of_the_right_size(size, levels):
    picture, pyramid = cut(Image.new("RGB", size)), Pyramid(*size)

    assert pyramid.levels == levels
    found = {each.address: opened(each.content).size for each in picture.tiles}
    assert found == {address: pyramid.tile_size(address) for address in pyramid.addresses()}


def test_each_level_shows_the_same_place():
    image = Image.new("RGB", (600, 700))
    image.paste((255, 255, 255), (520, 600, 560, 640))

    tiles = {each.address: opened(each.content) for each in cut(image).tiles}

    for address, box in {
        (0, 2, 2): (8, 88, 48, 128),
        (1, 1, 1): (4, 44, 24, 64),
        (2, 0, 0): (130, 150, 140, 160),
    }.items():
        assert tiles[address].convert("L").point(lambda shade: shade > 128).getbbox() == box


@pytest.mark.parametrize("orientation", range(1, 9))
def test_bands_come_upright_from_the_top(orientation, monkeypatch):
    monkeypatch.setattr(decoding, "BAND_PIXELS", 100)
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = orientation
    file = saved(noise((23, 17)), exif=exif)

    upright = decoding.decode(BytesIO(file), 100)

    assert upright.tobytes() == ImageOps.exif_transpose(Image.open(BytesIO(file))).tobytes()


@pytest.mark.parametrize(
    ("kind", "mode"), [("WEBP", "RGB"), ("WEBP", "RGBA"), ("JPEG", "RGB"), ("JPEG", "L"), ("JPEG", "CMYK")]
)
def test_a_large_picture_is_read_as_a_small_one_is(kind, mode, monkeypatch):
    image = Image.new("RGBA", (40, 30), (200, 30, 90, 120)).convert(mode)
    file = saved(image, kind, progressive=True)
    small = decoding.decode(BytesIO(file), 100)
    monkeypatch.setattr(decoding, "LARGE_PIXELS", 0)

    large = decoding.decode(BytesIO(file), 100)

    assert max(high for _, high in ImageChops.difference(small, large).getextrema()) <= 2
    with pytest.raises(Refusal, match="not a whole"):
        decoding.decode(BytesIO(file[:-12]), 100)


@pytest.mark.parametrize("lossless_pixels", [0, 10**6], ids=["a large map", "a small map"])
def test_maps_that_differ_only_in_unexplored_ground_give_the_same_bytes_at_every_level(
    db, monkeypatch, lossless_pixels
):
    monkeypatch.setattr(cutting, "MAX_LOSSLESS_PIXELS", lossless_pixels)
    campaign, size, per_inch = factories.CampaignFactory(), (700, 420), 700 / 13.3
    ground = shapely.Polygon([(0, 0), (8.31, 0), (5.4, 5.77), (0, 6.4)])
    x, y = (np.mgrid[: size[1], : size[0]][::-1] + 0.5) / per_inch
    known = flagstones(*size)
    other = Image.composite(known, noise(size), Image.fromarray(shapely.contains_xy(ground, x, y)))
    first, second = (store_picture(campaign, cut(each)).pk for each in (known, other))
    mask = Mask(Pyramid(*size), Cells.of(ground), 13.3, 7.98)

    offered = [address for address in mask.pyramid.addresses() if mask.version(address) != NONE]

    assert {address.level for address in offered} == {0, 1, 2}
    assert (mask.version(Address(0, 0, 0)), mask.version(Address(0, 2, 0))) == (WHOLE, NONE)
    for address in offered:
        assert masked_tile(first, mask, address) == masked_tile(second, mask, address), address
    shown = np.asarray(opened(masked_tile(first, mask, Address(2, 0, 0))))[:, :, 3].sum() / 255 * (4 / per_inch) ** 2
    assert 0.94 < shown / ground.area < 1


def test_a_tiles_version_changes_only_with_the_ground_under_it():
    def versions(*boxes):
        return Mask(
            Pyramid(768, 256), Cells.of(shapely.union_all([shapely.box(*each) for each in boxes])), 12, 4
        ).versions

    before, after = versions((1, 1, 2, 2)), versions((1, 1, 2, 2), (9, 1, 10, 2))

    assert [old == new for old, new in zip(before[0], after[0], strict=True)] == [True, True, False]
    assert before[2] != after[2]
    assert versions((0, 0, 12, 4))[0] == [WHOLE] * 3


def test_a_maps_own_transparency_is_kept_in_an_edge_tile(db):
    image = Image.new("RGBA", (100, 100), (9, 200, 9, 255))
    image.paste((0, 0, 0, 0), (0, 0, 100, 20))
    picture = store_picture(factories.CampaignFactory(), cut(image, "PNG"))
    mask = Mask(Pyramid(100, 100), Cells.of(shapely.box(0, 0, 5, 10)), 10, 10)

    tile = opened(masked_tile(picture.pk, mask, Address(0, 0, 0)))

    assert [tile.getpixel(at)[3] for at in ((10, 10), (10, 50), (80, 50))] == [0, 255, 0]


def test_tiles_count_towards_the_allowance_and_come_back_from_their_file(db, monkeypatch):
    campaign, picture, file = factories.CampaignFactory(), cut(noise((300, 40))), BytesIO()
    monkeypatch.setattr(services, "MAX_BYTES_PER_CAMPAIGN", 2 * picture.size - 1)

    write_tiles(store_picture(campaign, picture).pk, file)

    assert list(read_tiles(BytesIO(file.getvalue()), Pyramid(300, 40))) == picture.tiles
    with pytest.raises(ValueError, match="tile 1-0-0 is missing or damaged"):
        list(read_tiles(BytesIO(file.getvalue()[:-50]), Pyramid(300, 40)))
    with pytest.raises(Refusal, match="no room"):
        store_picture(campaign, picture)
