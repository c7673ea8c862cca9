"""Filters on single pictures, [C,H,W]."""

import math
from functools import lru_cache

import torch
from torch import Tensor
from torch.nn import functional as F


def smoothstep(low: float | Tensor, high: float | Tensor, x: Tensor) -> Tensor:
    t = ((x - low) / (high - low)).clamp(0, 1)
    return t * t * (3 - 2 * t)


def luma(rgb: Tensor) -> Tensor:
    return 0.3 * rgb[:1] + 0.59 * rgb[1:2] + 0.11 * rgb[2:3]


@lru_cache(1024)
def _gaussian(length: int, sigma: float) -> Tensor:
    places = torch.arange(length)
    weights = (-0.5 * ((places[:, None] - places) / sigma) ** 2).clamp(min=-30).exp()
    return weights / weights.sum(1, keepdim=True)


def blur(image: Tensor, sigma: float) -> Tensor:
    sigma = math.ceil(10 * sigma) / 10
    return _gaussian(image.shape[1], sigma) @ image @ _gaussian(image.shape[2], sigma).T


def mean_under(image: Tensor, weights: Tensor) -> Tensor:
    weights = weights + 1e-9
    return (image * weights).sum((1, 2), keepdim=True) / weights.sum()


def fill(image: Tensor, known: Tensor, sigma: float) -> Tensor:
    """Carries the known colours across the rest."""
    weighted = torch.cat((image * known, known))
    spread = blur(weighted, sigma) + 0.02 * blur(weighted, 4 * sigma)
    return spread[:-1] / spread[-1:].clamp(min=1e-12)


def ripples(like: Tensor, wavelength: float, channels: int = 1) -> Tensor:
    """Smooth noise of about unit deviation."""
    cells = [2 + round(side / wavelength) for side in like.shape[1:]]
    return F.interpolate(torch.randn(1, channels, *cells), like.shape[1:], mode="bicubic")[0]
