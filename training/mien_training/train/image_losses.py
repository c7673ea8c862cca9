"""Losses between photos and what the generator drew."""

import torch
from torch import Tensor
from torch.nn import functional as F

from ..checkpoint import Tensors
from ..images import FRAME, to_frame
from ..teachers.vgg import Vgg
from .critic import critic_logits
from .regions import MAP, to_map


def _feature_distance(a: Tensor, b: Tensor, weight: Tensor) -> Tensor:
    a, b = a.float(), b.float()
    cosine = (a * b).sum(1) * ((a.square().sum(1) + 1) * (b.square().sum(1) + 1)).rsqrt()
    side = a.shape[-1]
    weight = F.avg_pool2d(weight, MAP // side) if side < MAP else F.interpolate(weight, (side, side))
    return ((2 - 2 * cosine) * weight[:, 0]).mean()


def image_losses(vgg: Vgg, critic: Tensors, real: Tensor, fake: Tensor, weight: Tensor) -> Tensors:
    """`fake` starts with the photos' reconstructions; only the critic sees the edits after them."""
    count, real_frame, fake_frame = len(real), to_frame(real), to_frame(fake)
    _, real2, real3 = vgg(real_frame)
    _, fake2, fake3 = vgg(fake_frame)
    coarse = [vgg(F.avg_pool2d(image[:count], 2))[2] for image in (real_frame, fake_frame)]
    levels = [(0.2, real2, fake2[:count]), (0.4, real3, fake3[:count]), (0.4, coarse[0], coarse[1])]
    if real.shape[-1] > FRAME:
        levels.append((0.2, vgg(real, 2)[1], vgg(fake[:count], 2)[1]))

    on_real = critic_logits(critic, real, real2, real3)
    on_fake = critic_logits(critic, fake.detach(), fake2.detach(), fake3.detach())
    hinges = [(1 - r).relu().mean() + (1 + f).relu().mean() for r, f in zip(on_real, on_fake, strict=True)]
    on_fake_frozen = critic_logits({name: value.detach() for name, value in critic.items()}, fake, fake2, fake3)
    return {
        "perceptual": torch.stack([share * _feature_distance(a, b, weight) for share, a, b in levels]).sum(),
        "pixel": (to_map((fake[:count] - real).abs()) * weight).mean(),
        "adversarial": torch.stack([F.softplus(-logit).mean() for logit in on_fake_frozen]).mean(),
        "critic": torch.stack(hinges).mean(),
    }
