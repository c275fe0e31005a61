"""One viewer's outline, beside npm's visibility-polygon or, without Node, a union of Shapely shadows.

Both are given the same segments, already split where they cross, and each is timed by its fastest pass.
"""

import json
import os
import random
import shutil
import subprocess
import tempfile
import time
from pathlib import Path

import numpy as np
import shapely

from rules.board.geometry import corners, edges
from rules.board.shapes import area_within
from rules.engine.scene import Scene
from rules.interface.board import BoardRules
from tests.bench.figures import Figure
from tests.dungeons import dungeon, room_centres

PACKAGE = "visibility-polygon@1.1.0"
TIMES_AS_FAST = {450: 1, 5000: 2}  # by the number of segments
VIEWERS, PASSES = 50, 10


def figures():
    with tempfile.TemporaryDirectory() as folder:
        has_package = _install(folder)
        for size, needed in TIMES_AS_FAST.items():
            board, rules, chance = dungeon(1, size, wall="wall"), BoardRules(), random.Random(size)
            screen = rules.blocking(Scene(None, {}, {}, None, board=board), "sight")
            frame = list(edges(corners((-1, -1, board.width + 1, board.height + 1))))
            segments = rules.barriers(board, None).ends[screen.mask].tolist()
            centres = chance.choices(room_centres(board), k=VIEWERS)
            eyes = [(x + chance.uniform(-1, 1), y + chance.uniform(-1, 1)) for x, y in centres]

            ours, outlines = _fastest(screen.outline, eyes, PASSES)
            if has_package:
                peer, (theirs, expected) = "visibility-polygon", _by_node(folder, segments + frame, eyes)
            else:
                peer, (theirs, expected) = "Shapely shadows", _by_shadows(board, segments, eyes[:5])
            agreed = sum(_agree(area_within(one), other) for one, other in zip(outlines, expected, strict=False))
            yield Figure(f"{size:,} segments: an outline by {peer}", f"{theirs:.2f} ms")
            target = f"under {theirs / needed:.2f} ms"
            yield Figure(f"{size:,} segments: one viewer's outline", f"{ours:.2f} ms", target, ours < theirs / needed)
            yield Figure(
                f"{size:,} segments: outlines that agree", str(agreed), f"all {len(expected)}", agreed == len(expected)
            )


def _install(folder):
    """Install the package in a folder, and return whether that could be done."""
    if not (shutil.which("node") and shutil.which("npm")):
        return False
    command = ["npm", "install", "--prefix", folder, "--ignore-scripts", "--no-audit", "--no-fund", PACKAGE]
    return subprocess.run(command, capture_output=True, check=False).returncode == 0


def _fastest(work, eyes, passes):
    """Return the milliseconds for each viewer, and the results."""
    times = []
    for _ in range(passes):
        began = time.perf_counter()
        results = [work(eye) for eye in eyes]
        times.append((time.perf_counter() - began) * 1000 / len(eyes))
    return min(times), results


def _by_node(folder, segments, eyes):
    done = subprocess.run(
        ["node", Path(__file__).with_name("visibility_polygon.cjs")],
        input=json.dumps({"segments": segments, "eyes": eyes, "passes": PASSES}),
        env=os.environ | {"NODE_PATH": str(Path(folder, "node_modules"))},
        capture_output=True,
        text=True,
        check=True,
    )
    answer = json.loads(done.stdout)
    return answer["ms"], [area_within(each) for each in answer["outlines"]]


def _by_shadows(board, segments, eyes):
    ends = np.array(segments)

    def unshaded(eye):
        rays = ends - eye
        rays /= np.linalg.norm(rays, axis=2, keepdims=True)
        middles = rays.sum(axis=1, keepdims=True)
        middles /= np.linalg.norm(middles, axis=2, keepdims=True)
        far = eye + 1000 * np.concatenate([rays[:, 1:], middles, rays[:, :1]], axis=1)
        shadows = shapely.make_valid(shapely.polygons(np.concatenate([ends, far], axis=1)))
        return board.surface.difference(shapely.union_all(shadows))

    return _fastest(unshaded, eyes, 1)


def _agree(one, other):
    return one.symmetric_difference(other).area < other.area / 1000
