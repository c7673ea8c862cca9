"""Draws faces as the editor does, in batches."""

from dataclasses import dataclass

import torch
from torch import Tensor

from ..device import in_batches, mixed_precision
from ..factors import Z_SIZE
from ..images import to_frame
from ..networks.model import Model


@dataclass(frozen=True)
class Faces:
    """Held-out photos, and E_R's rows of z, yaw and pitch for them."""

    photos: Tensor
    latents: Tensor


class BatchRenderer:
    def __init__(self, model: Model, compiled: bool) -> None:
        self.model, self.noise = model, model.generator.fixed_noise()
        self.generate = torch.compile(model.generator.forward, dynamic=False, disable=not compiled)

    def encode(self, photos: Tensor) -> Faces:
        return Faces(photos, in_batches(lambda batch: torch.cat(self.model.encoder(batch), 1), photos))

    def draw(self, latents: Tensor) -> Tensor:
        """At 256 px, which is what the evaluation networks take."""

        def batch(rows: Tensor) -> Tensor:
            with mixed_precision(rows.device):
                return to_frame(self.generate(rows[:, :Z_SIZE], rows[:, Z_SIZE:], self.noise)[0])

        return in_batches(batch, latents)
