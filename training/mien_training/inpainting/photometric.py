"""Gives a crop other skin, light, focus and grain. The networks must match these from what surrounds the hole."""

import random

import torch
from torch import Tensor

from .filters import blur, luma, mean_under, smoothstep

_DARK_SHARE = 0.3
_MELANIN = torch.tensor([0.85, 1.0, 1.02]).view(3, 1, 1)  # log loss of red, green and blue


def redness(rgb: Tensor) -> Tensor:
    return (rgb[:1] - rgb[1:2]) / (rgb[:1] + 0.06)


def darken_skin(rgb: Tensor, near_opening: Tensor) -> Tensor:
    """Dark skin is scarce in the photos. Teeth, whites and highlights are told by their colour, and darken less."""
    skin = mean_under(rgb, 1 - near_opening)
    if random.random() > _DARK_SHARE or luma(skin) < 0.4:
        return rgb
    flesh = smoothstep(0.35, 0.9, blur(redness(rgb), 0.8) / redness(skin).clamp(min=0.08))
    pale = (1 - flesh) * smoothstep(0.5, 0.9, luma(rgb) / luma(skin))
    share = 1 - pale * torch.lerp(torch.tensor(0.3), torch.tensor(0.7), near_opening)
    return rgb * (-random.uniform(0.4, 1.05) * share * _MELANIN).exp()


def photograph(rgb: Tensor) -> Tensor:
    rgb = (rgb + 1e-4) ** (0.15 * torch.randn(1)).exp() * (0.12 * torch.randn(1) + 0.035 * torch.randn(3, 1, 1)).exp()
    rgb = torch.lerp(luma(rgb).expand_as(rgb), rgb, 0 if random.random() < 0.04 else random.gauss(0.95, 0.13))
    kind = random.random()
    if kind < 0.15:
        rgb = blur(rgb, random.uniform(0.6, 2.2))
    elif kind < 0.5:
        rgb = rgb + random.uniform(0.2, 1) * (rgb - blur(rgb, 1))
    if random.random() < 0.2:
        rgb = rgb + random.uniform(0, 0.025) * blur(torch.randn_like(rgb[:1]), random.uniform(0.4, 0.9))
    return rgb.clamp(0, 1)
