"""The Fréchet Inception distance between sampled faces and photos."""

from pathlib import Path

import torch
from torch import Tensor

from ..device import in_batches
from ..images import FRAME, from_pixels, read_pixels
from .backbone import Backbone
from .renderer import BatchRenderer

# torchvision's weights. Papers use TensorFlow's 2015 network, whose distances are close but not equal.
INCEPTION = "inception_v3.tv_in1k"


def frechet_distance(a: Tensor, b: Tensor) -> float:
    """Between the Gaussians fitted to two sets of rows."""
    a, b = a.double(), b.double()
    # With covariances R'R and S'S, the trace of the root of their product is the nuclear norm of RS'.
    r, s = (torch.linalg.qr((x - x.mean(0)) / (len(x) - 1) ** 0.5, mode="r").R for x in (a, b))
    spreads = r.square().sum() + s.square().sum() - 2 * torch.linalg.matrix_norm(r @ s.T, "nuc")
    return ((a.mean(0) - b.mean(0)).square().sum() + spreads).item()


def fid(renderer: BatchRenderer, samples: Tensor, photos: list[Path]) -> dict[str, float]:
    """The distance grows as sets shrink, so the floor, half the photos against the rest, has a figure of its size."""
    inception = Backbone(INCEPTION, 299).to(samples.device).eval()

    def real_features(rows: Tensor) -> Tensor:
        return inception(from_pixels(read_pixels([photos[row] for row in rows.tolist()], FRAME).to(samples.device)))

    real = in_batches(real_features, torch.randperm(len(photos), generator=torch.Generator().manual_seed(0)))
    fake = in_batches(lambda rows: inception(renderer.draw(rows)), samples)
    half = len(real) // 2
    return {
        "photos": len(real),
        "samples": len(fake),
        "fid": frechet_distance(fake, real),
        "halves_sampled_against_real": frechet_distance(fake[:half], real[:half]),
        "halves_real_against_real": frechet_distance(real[half:], real[:half]),
    }
