"""Losses on changes outside an edit's own region. Masks are hair and person probabilities at 64 px."""

import torch
from torch import Tensor
from torch.nn import functional as F

from .regions import to_map


def _contrast(image: Tensor, masks: Tensor) -> Tensor:
    """Log contrast of the hair, the rest of the person and the background, at two scales."""
    grey = (image.mean(1, keepdim=True) + 1.3).log()
    hair, person = masks.chunk(2, 1)
    regions = torch.cat((hair, person * (1 - hair), 1 - person), 1).square()
    energies = []
    for level in (grey, F.avg_pool2d(grey, 4)):
        ripples = level - F.avg_pool2d(level, 3, 1, 1, count_include_pad=False)
        energies.append((to_map(ripples.square()) * regions).mean((2, 3)) / (regions.mean((2, 3)) + 0.02))
    return (torch.cat(energies, 1) + 2e-4).log()


def contrast_loss(before: Tensor, after: Tensor, masks_before: Tensor, masks_after: Tensor, counted: Tensor) -> Tensor:
    """`busyness` in control.json. Without it, the adversarial loss adds curls and earrings to turned heads."""
    change = F.smooth_l1_loss(
        _contrast(after, masks_after), _contrast(before, masks_before), reduction="none", beta=0.25
    )
    return (change.mean(1) * counted).sum() / counted.sum().clamp(min=1)


def locality_loss(before: Tensor, after: Tensor, untouched: Tensor) -> Tensor:
    return (to_map(F.smooth_l1_loss(after, before, reduction="none", beta=0.05)) * untouched).mean()
