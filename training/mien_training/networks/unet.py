"""Residual U-Nets that draw pictures. Each takes RGB in -1..1 and one more channel, and gives RGB."""

from itertools import pairwise

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from .layers import SLOPE, lrelu


def _conv(inputs: int, outputs: int, stride: int = 1, gain: float = 1) -> nn.Conv2d:
    layer = nn.Conv2d(inputs, outputs, 3, stride, 1)
    nn.init.kaiming_normal_(layer.weight, SLOPE).data *= gain
    nn.init.zeros_(layer.get_parameter("bias"))
    return layer


class _Residual(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        self.a, self.b = _conv(width, width), _conv(width, width, gain=0.1)

    def forward(self, x: Tensor) -> Tensor:
        return x + self.b(lrelu(self.a(lrelu(x))))


class _UNet(nn.Module):
    def __init__(self, inputs: int, widths: tuple[int, ...], blocks: int) -> None:
        super().__init__()
        steps = list(pairwise(widths))
        self.first = _conv(inputs, widths[0])
        self.down = nn.ModuleList(_conv(a, b, 2) for a, b in steps)
        self.middle = nn.Sequential(*(_Residual(widths[-1]) for _ in range(blocks)))
        self.narrow = nn.ModuleList(nn.Conv2d(b, a, 1) for a, b in steps)
        self.up = nn.ModuleList(_Residual(a) for a, _ in steps)
        self.last = _conv(widths[0], 16, gain=0.05)  # twelve are used; sixteen suit bfloat16 kernels

    def joined(self, level: int, skip: Tensor, x: Tensor) -> Tensor:
        return skip + F.interpolate(self.narrow[level](x), scale_factor=2)

    def picture(self, x: Tensor) -> Tensor:
        return F.pixel_shuffle(self.last(lrelu(x)), 2)[:, :3]


class Inpainter(_UNet):
    """Redraws the part of a crop that the fourth channel masks, where the crop holds a blur or a sketch."""

    def __init__(self, widths: tuple[int, ...] = (32, 64, 96, 160)) -> None:
        super().__init__(16, widths, 3)

    def forward(self, masked: Tensor) -> Tensor:
        x, skips = self.first(F.pixel_unshuffle(masked, 2)), []
        for down in self.down:
            skips.append(x)
            x = down(lrelu(x))
        x = self.middle(x)
        for level in reversed(range(len(skips))):
            x = self.up[level](self.joined(level, skips[level], x))
        return masked[:, :3] + masked[:, 3:4] * self.picture(x)


class Enlarger(_UNet):
    """Doubles an aligned frame. The fourth channel is Gaussian noise, from which it draws fine detail."""

    def __init__(self, height: int, width: int, widths: tuple[int, ...] = (32, 64, 96, 128)) -> None:
        super().__init__(3, widths, 2)
        self.place = nn.Parameter(torch.zeros(1, widths[3], height // 8, width // 8))  # a positional embedding
        self.strength = nn.Parameter(0.03 * torch.randn(1, widths[0], 1, 1))

    def forward(self, with_noise: Tensor) -> Tensor:
        image, noise = with_noise[:, :3], with_noise[:, 3:4]
        x, skips = self.first(2 * image), []
        for down in self.down:
            skips.append(x)
            x = down(lrelu(x))
        x = self.middle(x + self.place)
        for level in reversed(range(len(skips))):
            x = self.joined(level, skips[level], x)
            x = self.up[level](x if level else x + noise * self.strength)
        return F.interpolate(image, scale_factor=2, mode="bilinear") + self.picture(x)
