"""A trained model, as a checkpoint holds it."""

from typing import Self

import torch
from torch import Tensor, nn

from ..checkpoint import Tensors, copy_into
from ..data.calibration import Calibration
from ..errors import InputError
from ..factors import DETAIL
from .generator import Generator
from .layers import Architecture
from .real_encoder import RealEncoder
from .synthetic_encoder import SyntheticEncoder


def architecture_of(checkpoint: Tensors) -> Architecture:
    if "generator.seed.bias" not in checkpoint or "bank.theta" not in checkpoint:
        raise InputError("That file is not a checkpoint: give a run's checkpoint.safetensors.")
    size = 512 if "generator.blocks.conv512.noise" in checkpoint else 256
    return Architecture(size, Architecture().layers[0].outputs // len(checkpoint["generator.blocks.volume8.conv.bias"]))


class Model(nn.Module):
    def __init__(self, architecture: Architecture) -> None:
        super().__init__()
        self.architecture = architecture
        self.generator, self.encoder = Generator(architecture), RealEncoder(architecture)
        self.synthetic, self.calibration = SyntheticEncoder(), Calibration()

    @classmethod
    def frozen(cls, checkpoint: Tensors) -> Self:
        model = cls(architecture_of(checkpoint))
        copy_into(model.state_dict(), checkpoint)
        return model.eval().requires_grad_(False)

    def z_of(self, detail: Tensor, theta: Tensor) -> Tensor:
        return torch.cat((detail[:, :DETAIL], self.synthetic(theta)), 1)

    def bank_latents(self, checkpoint: Tensors) -> Tensor:
        """z, yaw and pitch of the training photos that a checkpoint stores. These describe real people."""
        detail, theta = (checkpoint[f"bank.{name}"].to(self.synthetic.mean) for name in ("detail", "theta"))
        return torch.cat((self.z_of(detail, theta), theta[:, :2]), 1)
