"""Aligned photos with their landmarks, and level crops of them."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch
from numpy.typing import NDArray
from PIL import Image, ImageDraw
from torch import Tensor

from ..checkpoint import read_tensors, write_tensors
from ..device import BATCH
from ..images import FRAME, from_pixels, list_images, read_pixels
from ..teachers.mediapipe import Landmarks

Points = NDArray[np.floating]
_SUPERSAMPLING = 3


@dataclass(frozen=True)
class Region:
    """A part of a photo, and the face's landmarks in that part's pixels."""

    image: Image.Image
    points: Points
    frame: int  # the side of the whole aligned photo


def measure_landmarks(folder: Path, teachers: Path) -> dict[Path, Points]:
    """In frame units, for each photo that shows a face. They are kept in the folder, for the next call."""
    paths, cache = list_images(folder), folder / "landmarks.safetensors"
    if not cache.exists() or len(read_tensors(cache)["points"]) != len(paths):
        network = Landmarks(teachers)
        with torch.no_grad():
            batches = (read_pixels(paths[at : at + BATCH], FRAME) for at in range(0, len(paths), BATCH))
            points, presence = zip(*(network(from_pixels(batch)) for batch in batches), strict=True)
        write_tensors(cache, {"points": torch.cat(points), "presence": torch.cat(presence)})
    saved = read_tensors(cache)
    return {path: saved["points"][i, :, :2].numpy() for i, path in enumerate(paths) if saved["presence"][i] > 0}


def read_regions(faces: dict[Path, Points], box: tuple[int, int, int, int]) -> Iterator[Region]:
    """`box` is left, top, right and bottom, in frame units."""
    for path, points in faces.items():
        with Image.open(path) as image:
            scale = image.width / FRAME
            left, top, right, bottom = (round(side * scale) for side in box)
            part = image.convert("RGB").crop((left, top, right, bottom))
            yield Region(part, points * scale - np.array([left, top], np.float32), image.width)


def crop(
    region: Region, centre: Points, frame: float, angle: float, mirrored: bool, size: tuple[int, int]
) -> tuple[Tensor, Points]:
    """RGB in 0..1 at the scale of a face of `frame` pixels, and the landmarks in it. `size` is width and height."""
    cos, sin, flip = np.cos(angle), np.sin(angle), -1 if mirrored else 1
    axes = region.frame / frame * np.array([[flip * cos, -sin], [flip * sin, cos]])
    origin = centre - axes @ np.array(size) / 2
    # Enlarging first keeps a crop that shrinks the photo free of aliasing.
    factor = 2 if frame < 0.85 * region.frame else 1
    large = (factor * size[0], factor * size[1])
    matrix = np.c_[axes / factor, origin].ravel().tolist()
    image = region.image.transform(large, Image.Transform.AFFINE, matrix, Image.Resampling.BICUBIC)
    pixels = torch.from_numpy(np.array(image.resize(size, Image.Resampling.LANCZOS)))
    return pixels.permute(2, 0, 1) / 255, ((region.points - origin) @ np.linalg.inv(axes).T).astype(np.float32)


def shape_mask(size: tuple[int, int], outline: Points, grown: float = 0, filled: bool = True) -> Tensor:
    """[1,H,W]: a polygon, or else a line, with all that lies within `grown` pixels of it."""
    image = Image.new("L", (_SUPERSAMPLING * size[0], _SUPERSAMPLING * size[1]))
    draw, points = ImageDraw.Draw(image), [tuple(point) for point in (_SUPERSAMPLING * outline).tolist()]
    if filled:
        draw.polygon(points, 255)
    if grown:
        draw.line(points + points[:1] if filled else points, 255, round(2 * _SUPERSAMPLING * grown))
        for point in points:
            draw.circle(point, _SUPERSAMPLING * grown, 255)
    return torch.from_numpy(np.array(image.reduce(_SUPERSAMPLING)))[None] / 255
