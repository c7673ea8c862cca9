"""Examples for the eye network: a photo, and the same with a sketch in place of its eye.

An open eye's sketch is a flat or blurred white, and an iris, between the lids' outlines. A closed eye's is a blur.
src/edits/eyes/ makes the real ones.
"""

import math
import random
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch
from PIL import Image
from torch import Tensor
from torch.nn import functional as F

from ..images import FRAME, list_images
from .faces import Points, Region, crop, measure_landmarks, read_regions, shape_mask
from .filters import blur, fill, luma, mean_under, ripples, smoothstep
from .photometric import darken_skin, photograph

SIZE = (192, 96)
# Each outline starts at the outer corner, and its ninth point is the inner one. Then comes the iris's centre.
EYES = (
    ([33, 246, 161, 160, 159, 158, 157, 173, 133, 155, 154, 153, 145, 144, 163, 7], 468),
    ([263, 466, 388, 387, 386, 385, 384, 398, 362, 382, 381, 380, 374, 373, 390, 249], 473),
)
_IRIS = 16  # in an eye's own points: the outline, then the iris's centre and a point of its rim
_BOX = (40, 88, 216, 156)
_FRAMES = (512, 900, 1100)  # least, likeliest and most pixels across the aligned face
_MOST_ENLARGEMENT = 1.4
_CLOSED_SHARE, _WIDE_HOLE_SHARE, _PART_HOLE_SHARE, _SHARP_PHOTO_ODDS = 0.2, 0.25, 0.5, 12
# In frame units.
_LEAST_GAP, _RIM, _LID_HEIGHT, _CLOSED_BLUR = 2.5, (0.7, 1.8), (2.5, 7), (0.35, 1.3)
_OWN_BLUR = (0.35, 1.0)
_CROP_SIDE = 44  # of a picture of one closed eye
_ROWS, _COLUMNS = torch.meshgrid(torch.arange(SIZE[1]) + 0.5, torch.arange(SIZE[0]) + 0.5, indexing="ij")


@dataclass(frozen=True)
class _Eye:
    region: Region
    mirrored: bool  # so that the outer corner is on the left


def _fit_iris(region: Region, centre: Points, radius: float) -> Points:
    """The nearby circle with the strongest step from dark to light at its sides: its centre, and a point of its rim."""
    grey, shifts = torch.from_numpy(np.array(region.image.convert("L"))).float(), torch.linspace(-0.2, 0.2, 9)
    circles = radius * torch.cartesian_prod(shifts, shifts[1::2], 1 + shifts[1:-1]) + torch.tensor([*centre, 0])
    angles = torch.cat((torch.linspace(-0.2, 0.7, 6), math.pi - torch.linspace(-0.2, 0.7, 6)))
    ways, size = torch.stack((angles.cos(), angles.sin()), 1), torch.tensor(region.image.size)

    def ring(share: float) -> Tensor:
        places = circles[:, None, :2] + share * circles[:, None, 2:] * ways
        return F.grid_sample(grey[None, None], (2 * places / size - 1)[None], align_corners=False)[0, 0]

    x, y, best = circles[(ring(1.1) - ring(0.9)).clamp(-20, 50).mean(1).argmax()].tolist()
    return np.array([[x, y], [x + best, y]], np.float32)


def _open_eyes(faces: dict[Path, Points]) -> tuple[list[_Eye], list[float]]:
    eyes, odds = [], []
    for region in read_regions(faces, _BOX):
        points, unit = region.points, region.frame / FRAME
        for side, (outline, iris) in enumerate(EYES):
            gap = np.linalg.norm(points[outline[4]] - points[outline[12]]) / unit
            if gap < _LEAST_GAP:
                continue
            circle = _fit_iris(region, points[iris], float(np.linalg.norm(points[iris + 1] - points[iris + 3])) / 2)
            eyes.append(_Eye(Region(region.image, np.r_[points[outline], circle], region.frame), side == 1))
            # Nearly everyone looks at the lens with open eyes, so the rest are drawn more often.
            aside = abs(circle[0, 0] - points[[outline[0], outline[8]], 0].mean()) / unit
            rarity = 1 + min(aside, 5) ** 2 / 3 + max(0, 7 - gap)
            odds.append(float(rarity * (_SHARP_PHOTO_ODDS if region.frame > 768 else 1)))
    return eyes, odds


def _closed_eyes(folder: Path, teachers: Path) -> tuple[list[Region], list[float]]:
    """Each region's only point is the middle of its lash line. Sharp ones are drawn more often."""
    regions = [
        Region(region.image, region.points[[outline[12]]], region.frame)
        for region in read_regions(measure_landmarks(folder / "faces", teachers), _BOX)
        for outline, _ in EYES
    ]
    for path in list_images(folder / "eyes"):
        image = Image.open(path).convert("RGB")
        grey = torch.from_numpy(np.array(image.convert("L").resize((64, 64)))).float()[None, :, 16:48]
        row = 30 + int((blur(grey, 1.5) - blur(grey, 7)).mean(2)[0, 30:58].argmin())
        middle = np.array([[32, row]], np.float32) * image.width / 64
        regions.append(Region(image, middle, round(image.width * FRAME / _CROP_SIDE)))

    def sharpness(region: Region) -> float:
        grey = luma(crop(region, region.points[0], min(region.frame, 900), 0, False, (64, 32))[0])
        return float((grey - blur(grey, 1)).std() / (grey - blur(grey, 6)).std().clamp(min=0.02))

    return regions, [min(sharpness(region), 0.3) ** 3 * min(region.frame, 900) for region in regions]


def _crop(region: Region, centre: Points, rise: float, mirrored: bool) -> tuple[Tensor, Points, float]:
    """The crop, the region's points in it, and its pixels for each frame unit."""
    least, likeliest, most = (math.log(min(frame, _MOST_ENLARGEMENT * region.frame)) for frame in _FRAMES)
    frame = math.exp(random.triangular(least, most, likeliest))
    centre = centre + (np.random.uniform(-1.5, 1.5, 2) - [0, rise]) * region.frame / FRAME
    return *crop(region, centre, frame, random.gauss(0, 0.05), mirrored, SIZE), frame / FRAME


def _iris_sketch(real: Tensor, opening: Tensor, radii: Tensor, unit: float) -> Tensor:
    """The iris's own pixels where they are known, and elsewhere the usual colour at that radius."""
    inside = smoothstep(0.8, 0.97, blur(opening, 0.5 * unit))
    seen = inside * smoothstep(0.93, 0.83, radii)
    glint = seen * smoothstep(0.15, 0.3, luma(real) - mean_under(luma(real), seen))
    rings = (1 - (radii.clamp(max=0.88) * 8 - torch.arange(8).view(8, 1, 1)).abs()).clamp(min=0).flatten(1)
    weights = rings * (seen * (1 - glint)).flatten()
    usual = (weights @ real.flatten(1).T + mean_under(real, seen).view(1, 3)) / (weights.sum(1, keepdim=True) + 1)
    kind = random.random()
    hidden_above = 0 if kind < 0.45 else random.uniform(0.2, 0.7) * SIZE[1] if kind < 0.7 else SIZE[1]
    known = torch.maximum(seen * smoothstep(hidden_above - unit, hidden_above, _ROWS), glint)
    return torch.lerp((usual.T @ rings).view_as(real), real, known)


class Eyes:
    def __init__(self, data: Path, teachers: Path) -> None:
        self.open, open_odds = _open_eyes(measure_landmarks(data / "faces", teachers))
        self.closed, closed_odds = _closed_eyes(data / "closed", teachers)
        self.open_odds, self.closed_odds = np.cumsum(open_odds).tolist(), np.cumsum(closed_odds).tolist()

    def example(self) -> tuple[Tensor, Tensor, Tensor]:
        """The sketch, its hole, and the photo."""
        return self._closed_example() if random.random() < _CLOSED_SHARE else self._open_example()

    def _open_example(self) -> tuple[Tensor, Tensor, Tensor]:
        (eye,) = random.choices(self.open, cum_weights=self.open_odds)
        real, points, unit = _crop(eye.region, eye.region.points[:_IRIS].mean(0), 1.5, eye.mirrored)
        outline, (x, y), radius = points[:_IRIS], points[_IRIS], np.linalg.norm(points[_IRIS] - points[_IRIS + 1])
        opening, hole = shape_mask(SIZE, outline), shape_mask(SIZE, outline, unit * random.uniform(*_RIM))
        real = photograph(darken_skin(real, blur(hole, 0.3 * unit)))
        if random.random() < _WIDE_HOLE_SHARE:  # an eye that is opened or lowered needs its lid drawn too
            lift, grown = np.array([0, random.uniform(*_LID_HEIGHT) * unit]), unit * random.uniform(1.5, 3)
            hole = shape_mask(SIZE, np.r_[outline[:1], outline[1:8] - lift, outline[8:]], grown)
        elif random.random() < _PART_HOLE_SHARE:  # a gaze that moves leaves the photo's own corners
            left, right = (x + side * radius * random.uniform(1.2, 2.8) for side in (-1, 1))
            hole = hole * ((left < _COLUMNS) & (right > _COLUMNS))
        hole = blur(hole, 0.4 * unit)

        radii = torch.hypot(_COLUMNS - x, _ROWS - y)[None] / float(radius)
        disc = smoothstep(1 + 0.7 / radius, 1 - 0.7 / radius, radii)
        white = mean_under(real, opening * smoothstep(1.05, 1.2, radii) * luma(real) ** 4) * random.gauss(1, 0.05)
        flat = torch.lerp(fill(real, (1 - hole) ** 4 * (1 - opening), 1.5 * unit), white, opening)
        # Where the editor has the photo's own white and lids, it gives them, a little out of place.
        off_iris = torch.maximum(smoothstep(1, 1.15, radii), 1 - opening)
        own = fill(real, off_iris, unit * random.uniform(*_OWN_BLUR)) * (0.05 * ripples(real, 5 * unit)).exp()
        sketch = torch.lerp(flat, own, min(1, max(0, random.uniform(-0.4, 1.3))))
        sketch = torch.lerp(sketch, _iris_sketch(real, opening, radii, unit), disc * opening)
        return torch.lerp(real, sketch, hole), hole, real

    def _closed_example(self) -> tuple[Tensor, Tensor, Tensor]:
        (region,) = random.choices(self.closed, cum_weights=self.closed_odds)
        real, ((x, y),), unit = _crop(region, region.points[0], 3.5, random.random() < 0.5)
        real = photograph(real)
        across, down, rise = (unit * random.uniform(*span) for span in ((15, 19), (8, 11), (2.5, 4.5)))
        hole = smoothstep(1.05, 0.9, torch.hypot((_COLUMNS - x) / across, (_ROWS - y + rise) / down))[None]
        sketch = blur(real, unit * random.uniform(*_CLOSED_BLUR))
        # The lid is flatter than a real one, and only the lashes keep their contrast.
        lid = smoothstep(y - 2 * unit, y - 5 * unit, _ROWS)[None] * random.random()
        sketch = torch.lerp(sketch, blur(real, 3 * unit), lid) * (0.04 * ripples(real, 8 * unit)).exp()
        return torch.lerp(real, sketch, hole), hole, real
