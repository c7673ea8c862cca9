"""The face parser: a U-Net with batch normalisation."""

from itertools import pairwise

from torch import Tensor, nn
from torch.nn import functional as F

WIDTHS = (16, 32, 64, 112, 176)


def _unit(inputs: int, outputs: int, stride: int = 1) -> nn.Sequential:
    return nn.Sequential(nn.Conv2d(inputs, outputs, 3, stride, 1, bias=False), nn.BatchNorm2d(outputs), nn.ReLU(True))


class _Residual(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        self.f = nn.Sequential(_unit(width, width), _unit(width, width))

    def forward(self, x: Tensor) -> Tensor:
        return x + self.f(x)


class Parser(nn.Module):
    """Maps RGB in -1..1, with sides that are multiples of 32, to class logits at half the size."""

    def __init__(self, classes: int, widths: tuple[int, int, int, int, int] = WIDTHS) -> None:
        super().__init__()
        steps = list(pairwise(widths))
        blocks: tuple[list[nn.Module], ...] = (
            [_unit(widths[1], widths[1])],
            [_Residual(widths[2])],
            [_Residual(widths[3])],
            [_Residual(widths[4]), _Residual(widths[4])],
        )
        stages = (nn.Sequential(_unit(a, b, 2), *more) for (a, b), more in zip(steps, blocks, strict=True))
        self.down = nn.ModuleList([_unit(3, widths[0], 2), *stages])
        self.narrow = nn.ModuleList(nn.Conv2d(b, a, 1) for a, b in steps)
        self.up = nn.ModuleList(_unit(a, a) for a, _ in steps)
        self.last = nn.Conv2d(widths[0], classes, 1)

    def forward(self, image: Tensor) -> Tensor:
        x = image
        skips = [x := down(x) for down in self.down]
        for level in reversed(range(len(self.up))):
            x = self.up[level](skips[level] + F.interpolate(self.narrow[level](x), scale_factor=2))
        return self.last(x)
