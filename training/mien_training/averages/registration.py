"""Bends grey pictures, [B,H,W], onto others, so that their average stays sharp."""

import base64
from pathlib import Path

import torch
from torch import Tensor
from torch.nn import functional as F

from ..inpainting.faces import Points, measure_landmarks
from ..inpainting.filters import blur

PEDESTAL = 0.06
_MOST_TURN = 0.22  # the nose's offset from the middle, over the face's half width
_STEPS = 4


def frontal_faces(folder: Path, teachers: Path) -> dict[Path, Points]:
    return {
        path: points
        for path, points in measure_landmarks(folder, teachers).items()
        if abs(2 * points[4, 0] - points[234, 0] - points[454, 0]) < _MOST_TURN * (points[454, 0] - points[234, 0])
    }


def cell_centres(rows: Tensor, columns: Tensor) -> Tensor:
    return torch.stack(torch.meshgrid(columns + 0.5, rows + 0.5, indexing="xy"), -1)


def sample(images: Tensor, places: Tensor) -> Tensor:
    """`images` may have channels after its first axis."""
    size, layered = torch.tensor([images.shape[-1], images.shape[-2]]), images.view(len(images), -1, *images.shape[-2:])
    return F.grid_sample(layered, 2 * places / size - 1, "bilinear", "border", False).squeeze(1)


def register(images: Tensor, wanted: Tensor, trusted: Tensor, smoothing: float) -> Tensor:
    """The place in each image that shows each cell of `wanted`, by Thirion's demons."""
    places = cell_centres(*(torch.arange(side) for side in images.shape[1:])).repeat(len(images), 1, 1, 1)
    soft, wanted = blur(images, 1), blur(wanted, 1)
    down, across = (slope * trusted for slope in torch.gradient(wanted, dim=(1, 2)))
    norm = blur(across**2 + down**2, smoothing) + 2e-5
    for _ in range(_STEPS):
        error = (wanted - sample(soft, places)).clamp(-0.15, 0.15)
        places += torch.stack([blur(error * slope, smoothing) / norm for slope in (across, down)], -1).clamp(-1, 1)
    return places


def as_text(values: Tensor) -> str:
    return base64.b64encode(values.numpy().tobytes()).decode()
