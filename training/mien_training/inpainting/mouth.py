"""Examples for the mouth network: a photo, and the same with a soft, wrongly lit sketch in its mouth.

The sketch keeps the teeth's places, so that the editor decides where they are. src/edits/mouth/ makes the real ones.
"""

import math
import random
from pathlib import Path

import numpy as np
import torch
from torch import Tensor

from .faces import Region, crop, measure_landmarks, read_regions, shape_mask
from .filters import blur, fill, luma, mean_under, ripples, smoothstep
from .photometric import darken_skin, photograph, redness

SIZE = (192, 96)
INNER_LIPS = [78, 191, 80, 81, 82, 13, 312, 311, 310, 415, 308, 324, 318, 402, 317, 14, 87, 178, 88, 95]
BOX = (64, 148, 192, 250)
_FRAMES = (520, 820, 1500)  # least, likeliest and most pixels across the aligned face
_MOST_ENLARGEMENT = 1.5
# In frame units: how far the hole reaches beyond the opening, and the sketch's blur.
_RIM, _BLUR = (1.0, 3.2), (0.45, 1.2)
# The gap between the lips in frame units, up to which each share of the examples is drawn.
_GAPS = ((1.0, 0.2), (4.0, 0.13), (14.0, 0.52), (math.inf, 0.15))
_SHARP_PHOTO_ODDS = 6


def _gap(region: Region) -> float:
    return float(np.linalg.norm(region.points[13] - region.points[14])) * 256 / region.frame


def _flattened(real: Tensor, opening: Tensor, unit: float) -> Tensor:
    """The mouth as a drawing has it: teeth of one colour, without their shading and gloss."""
    brightest = mean_under(real, opening * luma(real) ** 6)
    teeth = opening * smoothstep(0.55, 0.8, luma(real) / luma(brightest))
    teeth = teeth * smoothstep(0.16, 0.07, redness(real) - redness(brightest).clamp(max=0.15))
    flat = torch.lerp(fill(real, opening * (1 - teeth) + 1e-4, 2 * unit), fill(real, teeth + 1e-6, 10 * unit), teeth)
    return torch.lerp(real, flat, opening * random.uniform(0, 0.85))


class Mouths:
    def __init__(self, data: Path, teachers: Path) -> None:
        self.regions = list(read_regions(measure_landmarks(data / "faces", teachers), BOX))
        kinds = np.searchsorted([gap for gap, _ in _GAPS], [_gap(region) for region in self.regions])
        odds = np.array([_SHARP_PHOTO_ODDS if region.frame > 768 else 1 for region in self.regions])
        shares = np.array([share for _, share in _GAPS])
        self.cumulative_odds = (odds * shares[kinds] / np.bincount(kinds, odds)[kinds]).cumsum().tolist()

    def example(self) -> tuple[Tensor, Tensor, Tensor]:
        """The sketch, its hole, and the photo."""
        (region,) = random.choices(self.regions, cum_weights=self.cumulative_odds)
        least, likeliest, most = (math.log(min(frame, _MOST_ENLARGEMENT * region.frame)) for frame in _FRAMES)
        frame = math.exp(random.triangular(least, most, likeliest))
        unit, lips = frame / 256, region.points[INNER_LIPS]
        spare = np.maximum(np.ptp(lips, axis=0) + 24 - np.array(SIZE) * region.frame / frame, 16)
        centre = (lips.min(0) + lips.max(0)) / 2 + spare * np.random.uniform(-0.6, 0.6, 2)
        real, points = crop(region, centre, frame, random.gauss(0, 0.04), random.random() < 0.5, SIZE)
        opening = shape_mask(SIZE, points[INNER_LIPS])
        hole = blur(shape_mask(SIZE, points[INNER_LIPS], unit * random.uniform(*_RIM)), 0.35 * unit)
        real = photograph(darken_skin(real, hole))

        light = random.gauss(0, 0.07) + 0.1 * ripples(real, 14 * unit) + 0.015 * torch.randn(3, 1, 1)
        sketch = _flattened(real, opening, unit) * (light * opening).exp()
        if random.random() < 0.3:  # a lip that was moved can bring slivers of teeth or shadow with it
            slivers = hole * (1 - opening) * smoothstep(0.5, 1.5, ripples(real, 2.5 * unit))
            sketch = sketch * (1 + random.uniform(-0.3, 0.4) * slivers)
        if random.random() < 0.2:  # the photo's own upper teeth are kept
            row = points[13, 1] + random.uniform(0.3, 1) * (points[14, 1] - points[13, 1])
            own = smoothstep(0.85, 0.98, blur(opening, 0.7 * unit)) * (torch.arange(SIZE[1])[:, None] < row)
            hole = hole * (1 - blur(own, 0.3 * unit))
        return torch.lerp(real, blur(sketch.clamp(0, 1), unit * random.uniform(*_BLUR)), hole), hole, real
