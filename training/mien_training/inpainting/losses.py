"""What judges an inpainted crop. Pictures are [B,3,H,W] in -1..1, and `hole` is what was redrawn."""

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from ..networks.layers import lrelu
from ..teachers.vgg import Vgg

_PERCEPTUAL_WEIGHT = 0.6
_DETAIL_GAIN = 5  # fine detail is a small share of the signal, so the critic sees it amplified
_CRITIC_LAYERS = ((16, 32, 1), (32, 64, 2), (64, 96, 2), (96, 128, 2), (128, 128, 1))  # inputs, outputs, stride
_CRITIC_HEADS = (1, 4)


def reconstruction_loss(vgg: Vgg, fake: Tensor, real: Tensor, hole: Tensor) -> Tensor:
    """Features are compared at half size: the finest detail cannot be predicted, and is left to the critic."""
    features = zip(*(vgg(F.avg_pool2d(image, 2)) for image in (fake, real)), strict=True)
    perceptual = torch.stack([(a - b).abs().float().mean() for a, b in features]).mean()
    return ((fake - real).abs().mean() + _PERCEPTUAL_WEIGHT * perceptual) / (hole.mean() + 0.02)


class PatchCritic(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        convolutions = (nn.Conv2d(inputs, outputs, 3, stride, 1) for inputs, outputs, stride in _CRITIC_LAYERS)
        self.layers = nn.ModuleList(nn.utils.parametrizations.spectral_norm(layer) for layer in convolutions)
        self.heads = nn.ModuleList(nn.Conv2d(_CRITIC_LAYERS[i][1], 1, 1) for i in _CRITIC_HEADS)

    def forward(self, image: Tensor, hole: Tensor, is_real: Tensor) -> Tensor:
        """The loss of taking each picture for real where `is_real`, [B], is 1, and for drawn where it is -1."""
        detail = image - F.avg_pool2d(image, 5, 1, 2, count_include_pad=False)
        x = F.pixel_unshuffle(torch.cat((image + _DETAIL_GAIN * detail, hole), 1), 2)
        x, seen = x.contiguous(memory_format=torch.channels_last), []
        for layer in self.layers:
            seen.append(x := 1.4 * lrelu(layer(x)))
        losses = []
        for head, i in zip(self.heads, _CRITIC_HEADS, strict=True):
            weights = F.adaptive_avg_pool2d(hole, (seen[i].shape[2], seen[i].shape[3]))
            wrongness = F.softplus(-is_real.view(-1, 1, 1, 1) * head(seen[i]).float())
            losses.append((wrongness * weights).sum() / weights.sum())
        return torch.stack(losses).mean()
