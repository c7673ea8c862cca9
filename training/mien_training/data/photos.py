"""The training photos and their labels, all held on the device."""

import math
from pathlib import Path

import torch
from torch import Tensor

from ..checkpoint import Tensors
from ..errors import InputError
from ..factors import split
from ..images import from_pixels, read_pixels

_HELD_OUT = 128
# For each factor whose rare values are drawn more often: the least spread to assume, and the most weight to add.
_RARITY = {"expression": (0.1, 5), "pose": (1e-3, 3)}
_RARITY |= dict.fromkeys(("eye_rotation", "hair_colour", "illumination", "beard_style"), (1e-3, 1))


def _rarity(theta: Tensor) -> Tensor:
    parts, weight = split(theta), torch.ones_like(theta[:, 0])
    for name, (floor, most) in _RARITY.items():
        scores = (parts[name] - parts[name].mean(0)) / parts[name].std(0).clamp(min=floor)
        weight += (0.25 * (scores.square().amax(1) - 4)).clamp(0, most)
    return weight


class Photos:
    """Sample 2n is photo n, and sample 2n + 1 its mirror image."""

    def __init__(self, paths: list[Path], size: int, labels: Tensors, measured: Tensor, true: Tensor) -> None:
        """`measured` is each sample's theta; `true` is each photo's, with NaN where it is not known."""
        self.paths, self.device = paths, measured.device
        self.masks, self.points = labels["masks"], labels["points"]
        self.pixels = torch.empty(len(paths), size, size, 3, dtype=torch.uint8, device=self.device)
        for start in range(0, len(paths), 512):
            self.pixels[start : start + 512] = read_pixels(paths[start : start + 512], size)
        self.theta = measured.clone()
        self.theta[::2] = torch.where(true.isnan(), measured[::2], true)

        order = torch.randperm(len(paths), generator=torch.Generator().manual_seed(0)).to(self.device)
        held_out, trained = order.tensor_split([min(_HELD_OUT, len(paths) // 8)])
        # A true theta says nothing about the mirror image, whose principal components differ.
        mirrorable = true.isnan().all(1)[trained]
        self.held_out = 2 * held_out
        self.trained = torch.cat((2 * trained, 2 * trained[mirrorable] + 1))
        self.one_of_each = 2 * trained + trained % 2 * mirrorable
        self._shares = torch.cat((2 - mirrorable.float(), torch.ones_like(trained[mirrorable])))
        self.set_sampling_weights({})

    def set_sampling_weights(self, folders: dict[str, float]) -> None:
        """Sets how often each sample is drawn: by the names of its folders, and more often if its theta is rare."""
        if absent := folders.keys() - {name for path in self.paths for name in path.parent.parts}:
            raise InputError(f"`folders` names {', '.join(sorted(absent))}, but no photo is in such a folder.")
        factors = [math.prod(folders.get(name, 1.0) for name in path.parent.parts) for path in self.paths]
        by_folder = torch.tensor(factors, device=self.device)
        weight = (self._shares * by_folder[self.trained // 2] * _rarity(self.theta[self.trained])).double().cpu()
        self._cumulative = (weight.cumsum(0) / weight.sum()).to(self.device)

    def draw(self, count: int) -> Tensor:
        chance = torch.rand(count, dtype=torch.float64, device=self.device)
        return self.trained[torch.searchsorted(self._cumulative, chance).clamp(max=len(self.trained) - 1)]

    def images(self, samples: Tensor) -> tuple[Tensor, Tensor]:
        """Images, and their hair and person masks at 256 px."""
        mirrored = (samples % 2 == 1)[:, None, None, None]
        image, masks = from_pixels(self.pixels[samples // 2]), self.masks[samples // 2] / 255
        image = torch.where(mirrored, image.flip(3), image).contiguous(memory_format=torch.channels_last)
        return image, torch.where(mirrored, masks.flip(3), masks)
