"""Where the parser looks. Lengths are in units in which the FFHQ-aligned frame is 0..256."""

import math

import numpy as np
from numpy.typing import NDArray

SURROUND_LEFT, SURROUND_TOP, SURROUND_SIDE = -128, -88, 512
INPUT_SIDE = 384  # pixels across the surround
UNITS_PER_PIXEL = SURROUND_SIDE / INPUT_SIDE
OUTPUT_STRIDE = 2
BLANK = 128  # the grey that the editor samples beyond a photo's edge

Point = tuple[float, float]
Box = tuple[float, float, float, float]  # left, top, right, bottom
Affine = NDArray[np.float64]  # 3x3


def similarity(source: Point, target: Point, scale: float = 1, angle: float = 0, mirror: bool = False) -> Affine:
    """Takes `source` to `target`, and scales, turns and mirrors about it."""
    cos, sin, sign = scale * math.cos(angle), scale * math.sin(angle), -1 if mirror else 1
    matrix = np.array([[sign * cos, -sin, 0], [sign * sin, cos, 0], [0, 0, 1]], np.float64)
    matrix[:2, 2] = target - matrix[:2, :2] @ source
    return matrix
