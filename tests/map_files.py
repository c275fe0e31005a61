"""Makes Universal VTT files and pictures of maps, from the smallest to the largest that Morval takes."""

import base64
import json
import random
from io import BytesIO

from PIL import Image, ImageDraw


def point(x, y):
    return {"x": x, "y": y}


def portal(x1, y1, x2, y2, *, closed=True):
    return {"position": point((x1 + x2) / 2, (y1 + y2) / 2), "bounds": [point(x1, y1), point(x2, y2)], "closed": closed}


def light(x, y, reach=3, colour="ffffad58"):
    return {"position": point(x, y), "range": reach, "intensity": 1, "color": colour, "shadows": True}


def saved(image, kind="PNG", **options):
    file = BytesIO()
    image.save(file, kind, **options)
    return file.getvalue()


def uvtt(width, height, walls=(), picture=b"", origin=(0, 0), **parts):
    """A file's bytes. `walls` are chains of points, and `parts` are the file's other keys."""
    content = {
        "format": 0.3,
        "resolution": {"map_origin": point(*origin), "map_size": point(width, height), "pixels_per_grid": 128},
        "line_of_sight": [[point(*each) for each in chain] for chain in walls],
        "image": base64.b64encode(picture).decode(),
    }
    return json.dumps(content | parts).encode()


def two_rooms(picture=b"", **parts):
    """12″ × 8″, with a wall down the middle that has a shut door from 3″ to 4″."""
    walls = [[(6, 0), (6, 3)], [(6, 4), (6, 8)]]
    return uvtt(12, 8, walls, picture, **{"portals": [portal(6, 3, 6, 4)]} | parts)


def flagstones(width, height, grain=0, seed=1):
    """A picture that compresses about as a painted map does. With a `grain` of 1 to 255 it makes a larger file."""
    chance, patch = random.Random(seed), Image.new("RGB", (1000, 1000))
    brush = ImageDraw.Draw(patch)
    for x in range(0, 1000, 40):
        for y in range(0, 1000, 25):
            shade = chance.randrange(80, 150)
            brush.rectangle((x + 1, y + 1, x + 38, y + 23), (shade + 15, shade + 5, shade - 10))
    specks = Image.frombytes("L", patch.size, chance.randbytes(10**6)).convert("RGB")
    patch = Image.blend(patch, specks, max(grain, 16) / 255)
    image = Image.new("RGB", (width, height))
    for x in range(0, width, 1000):
        for y in range(0, height, 1000):
            image.paste(patch, (x, y))
    return image


def large_uvtt(width=48, height=27, pixels_per_square=128, room=6, kind="JPEG", grain=0):
    """A grid of rooms `room` inches square, with a shut door in the middle of each inner wall.

    As it stands it has a picture 6,144 pixels wide. The first room's doors are at (6, 3) and (3, 6).
    """
    walls, portals, near, far = [], [], room / 2 - 0.5, room / 2 + 0.5
    for x in range(0, width, room):
        for y in range(0, height, room):
            if x:
                walls += [[(x, y), (x, y + near)], [(x, y + far), (x, y + room)]]
                portals.append(portal(x, y + near, x, y + far))
            if y:
                walls += [[(x, y), (x + near, y)], [(x + far, y), (x + room, y)]]
                portals.append(portal(x + near, y, x + far, y))
    image = flagstones(width * pixels_per_square, height * pixels_per_square, grain)
    return uvtt(width, height, walls, saved(image, kind, quality=90, compress_level=1, method=0), portals=portals)
