"""Control losses: the distance between the parameters asked for and those measured on the edited faces."""

import torch
from torch import Tensor
from torch.nn import functional as F

from ..checkpoint import Tensors
from ..data.measure import Measurer
from ..device import mixed_precision
from ..factors import split
from ..images import FRAME
from ..networks.model import Model

# Loss per standard deviation by which an edited face misses its parameters.
_GEOMETRY = {"pose": 0.7, "expression": 3.0, "eye_rotation": 0.3, "head_shape": 0.4}
_COLOURS = {"hair_colour": 1.0, "illumination": 0.8, "texture": 0.6, "beard_style": 0.4, "background": 0.3}
_COLOURS |= {"eyebrow_style": 0.12, "eye_colour": 0.12, "upper_eyelash_style": 0.03, "lower_eyelash_style": 0.03}


def jitter(image: Tensor, amount: float) -> tuple[Tensor, Tensor]:
    """A slightly moved and scaled image, and the scale and shift that were applied."""
    move = (torch.rand(len(image), 3, device=image.device) * 2 - 1) * amount
    scale, x, y = move[:, :, None, None].unbind(1)
    axis = (torch.arange(FRAME, device=image.device) + 0.5) * 2 / FRAME - 1
    columns, rows = torch.broadcast_tensors(axis * (1 + scale) + x, axis[:, None] * (1 + scale) + y)
    return F.grid_sample(image, torch.stack((columns, rows), -1), padding_mode="border", align_corners=False), move


def _clip_outliers(gradient: Tensor) -> Tensor:
    gradient = gradient.nan_to_num(0, 0, 0)
    norms = gradient.square().sum((1, 2, 3), keepdim=True).sqrt()
    return gradient * (1.5 * norms.mean() / (norms + 1e-20)).clamp(max=1)


def _with_clipped_gradient(image: Tensor) -> Tensor:
    """The same image, with each sample's gradient clipped: a teacher that fails gives a huge one."""
    view = image.view_as(image)
    view.register_hook(_clip_outliers)
    return view


def control_losses(model: Model, measurer: Measurer, image: Tensor, masks: Tensor, theta: Tensor) -> Tensors:
    wanted, spread = split(theta), split(model.synthetic.spread[None])
    # Blur, noise and jitter stop the generator from fooling a teacher with faint patterns.
    soft = F.avg_pool2d(_with_clipped_gradient(image), 3, 1, 1, count_include_pad=False)
    moved, move = jitter(soft + 0.04 * torch.randn_like(soft), 0.025)
    points, _ = measurer.teachers.landmarks(moved)
    measured = measurer.geometry(points)
    half = FRAME / 2
    unmoved = ((points[..., :2] / half - 1) * (1 + move[:, None, :1]) + move[:, None, 1:] + 1) * half
    measured |= measurer.colours(_with_clipped_gradient(image), unmoved.detach(), masks, measured["pose"].detach())
    with mixed_precision(image.device):
        embedding = measurer.teachers.identity(moved)

    misses = {
        name: F.smooth_l1_loss(model.calibration(name, value, wanted) / spread[name], wanted[name] / spread[name])
        for name, value in measured.items()
        if name in _GEOMETRY | _COLOURS
    }
    return {
        "geometry": torch.stack([misses[name] * weight for name, weight in _GEOMETRY.items()]).sum(),
        "colour": torch.stack([misses[name] * weight for name, weight in _COLOURS.items()]).sum(),
        "identity": 1 - (model.calibration("identity", embedding, wanted) * wanted["identity"]).sum(1).mean(),
    } | {f"miss.{name}": value.detach() for name, value in misses.items()}
