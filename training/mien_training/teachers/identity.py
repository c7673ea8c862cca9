"""Frozen face recognisers: one to train against and an independent one for evaluation."""

from pathlib import Path

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from ..checkpoint import read_tensors
from ..images import FRAME
from .graph_model import GraphModule
from .vgg import CaffeInput

# The square of the FFHQ frame that puts the eyes and mouth on the ArcFace template (least squares).
_ARCFACE_LEFT, _ARCFACE_TOP, _ARCFACE_SIDE = 30.5, 29.0, 195.0


def _resampling_matrix(start: float, side: float, size: int) -> Tensor:
    """[size, frame] weights that resample one axis of a crop with an antialiased linear filter."""
    step = side / size
    centres = start + (torch.arange(size) + 0.5) * step
    distances = (torch.arange(FRAME) + 0.5 - centres[:, None]).abs()
    weights = (1 - distances / max(step, 1.0)).clamp_min(0)
    return weights / weights.sum(1, keepdim=True)


class _FaceCrop(nn.Module):
    """Cuts the ArcFace square out of the FFHQ frame and resizes it to `size` pixels."""

    def __init__(self, size: int) -> None:
        super().__init__()
        self.rows = nn.Buffer(_resampling_matrix(_ARCFACE_TOP, _ARCFACE_SIDE, size))
        self.columns = nn.Buffer(_resampling_matrix(_ARCFACE_LEFT, _ARCFACE_SIDE, size).T.contiguous())

    def forward(self, image: Tensor) -> Tensor:
        crop = self.rows @ image.to(self.rows.dtype) @ self.columns
        return crop.contiguous(memory_format=torch.channels_last)


class Identity(nn.Module):
    """MobileFaceNet, the identity teacher."""

    def __init__(self, folder: Path) -> None:
        super().__init__()
        self.crop = _FaceCrop(112)
        self.network = GraphModule(folder / "mobilefacenet.json", "embedding")

    def forward(self, image: Tensor) -> Tensor:
        """Maps FFHQ-aligned RGB [B,3,256,256] in -1..1 to float32 unit embeddings [B,192]."""
        return F.normalize(self.network(self.crop(image)).flatten(1).float(), dim=1)


class FaceRes(nn.Module):
    """A recogniser that takes no part in training."""

    def __init__(self, folder: Path) -> None:
        super().__init__()
        self.crop = _FaceCrop(224)
        self.prepare = CaffeInput()
        self.network = GraphModule(folder / "faceres.json", "global_pooling/Mean")

    def forward(self, image: Tensor) -> Tensor:
        """Maps FFHQ-aligned RGB [B,3,256,256] in -1..1 to features [B,1024]. Bfloat16 would cost 0.01 in cosine."""
        return self.network(self.prepare(self.crop(image))).flatten(1)


class CentredFaceRes(FaceRes):
    """Its unit embeddings. The features are non-negative: without centring, any two strangers would look alike."""

    def __init__(self, folder: Path) -> None:
        super().__init__(folder)
        self.mean = nn.Buffer(read_tensors(folder / "faceres_mean.safetensors")["mean"])

    def forward(self, image: Tensor) -> Tensor:
        return F.normalize(super().forward(image) - self.mean, dim=1)
