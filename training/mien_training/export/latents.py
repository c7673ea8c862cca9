"""Rows of z, yaw and pitch: the latent GAN's training file, and samples from a fitted Gaussian."""

from pathlib import Path

import torch
from torch import Tensor


def write_latents(path: Path, rows: Tensor) -> None:
    rows.cpu().numpy().astype("<f2").tofile(path)


def sample_gaussian(rows: Tensor, count: int, variety: float = 1.0) -> Tensor:
    """Seeded draws from the Gaussian that has the rows' mean and covariance, shrunk by `variety`."""
    mean = rows.mean(0)
    weights = torch.randn(count, len(rows), generator=torch.Generator().manual_seed(0)).to(rows)
    return mean + variety * weights @ (rows - mean) / (len(rows) - 1) ** 0.5
