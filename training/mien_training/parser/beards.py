"""Model-labels beards, which CelebAMask-HQ marks as skin.

Skin that is darker and greyer than the cheeks gives noisy first labels. Linear probes on DINOv2's patch features,
fitted to the surest of those, then tell hair from shadow and find grey beards.
"""

from pathlib import Path

import numpy as np
import torch
from PIL import Image
from torch import Tensor
from torch.nn import functional as F

from ..device import in_batches, mixed_precision
from ..errors import InputError
from ..images import FRAME
from . import classes as c
from .sources import FACE_SKIN, beside, classes_of, face_photos, read_image, read_marks

_NETWORK, _PATCH = "vit_small_patch14_dinov2.lvd142m", 14
_ROWS, _COLUMNS, _CELL = 12, 14, 10  # the patches over the lower face, and the side of one in frame units
_LEFT, _TOP = 58, 136
_CHEEK_ROWS = 3
# The photos are ranked by beard. These are shares of that ranking.
_BEARDED, _MAYBE_BEARDED, _SHAVEN = 0.07, 0.2, 0.45
_DARK_MOUSTACHE, _DARK_CHIN, _PLAIN_SKIN = 0.22, 0.5, 0.1
_MOUSTACHE_BIAS, _CHIN_BIAS = 1.3, -0.8  # the probes miss thin moustaches, and spill into the shade of the jaw
_DARKNESS_WEIGHT = 4  # sharpens the patches' logits with each pixel's own darkness


def _lower_face(pixels: np.ndarray) -> np.ndarray:
    scale = len(pixels) // FRAME
    return pixels[scale * _TOP : scale * (_TOP + _ROWS * _CELL), scale * _LEFT : scale * (_LEFT + _COLUMNS * _CELL)]


def _read(photos: list[Path], cell: int) -> Tensor:
    """The lower faces in bytes, with `cell` pixels to a patch."""
    faces = (_lower_face(np.asarray(read_image(photo, "RGB").resize((2 * FRAME, 2 * FRAME)))) for photo in photos)
    size = (_COLUMNS * cell, _ROWS * cell)
    resized = [np.asarray(Image.fromarray(face).resize(size, Image.Resampling.BILINEAR)) for face in faces]
    return torch.from_numpy(np.stack(resized)).permute(0, 3, 1, 2)


def patch_features(photos: list[Path]) -> Tensor:
    """[photos, rows, columns, features]."""
    try:
        import timm
    except ImportError as error:
        raise InputError("Labelling beards needs timm: pip install '.[evaluate]'") from error
    size = (_ROWS * _PATCH, _COLUMNS * _PATCH)
    network = timm.create_model(_NETWORK, pretrained=True, img_size=size, num_classes=0, global_pool="").eval()
    mean, deviation = torch.tensor([[0.485, 0.456, 0.406], [0.229, 0.224, 0.225]]).view(2, 3, 1, 1)

    def features(pixels: Tensor) -> Tensor:
        with mixed_precision(pixels.device):
            return network((pixels / 255 - mean) / deviation)[:, 1:].bfloat16()

    return in_batches(features, _read(photos, _PATCH)).unflatten(1, (_ROWS, _COLUMNS))


def _probe(features: Tensor, positive: Tensor, negative: Tensor, decay: float) -> Tensor:
    """Fits a logistic regression to the chosen features, and gives its logits for all."""
    x, y = features[positive | negative].float(), positive[positive | negative].float()
    weights, bias = torch.zeros(x.shape[1], requires_grad=True), torch.zeros(1, requires_grad=True)
    optimiser = torch.optim.LBFGS([weights, bias], max_iter=40, line_search_fn="strong_wolfe")

    def loss() -> Tensor:
        optimiser.zero_grad()
        total = F.binary_cross_entropy_with_logits(x @ weights + bias, y) + decay * weights.square().sum()
        total.backward()
        return total

    optimiser.step(loss)
    return (features @ weights.detach().to(features.dtype)).float() + bias.detach()


def _mean(values: Tensor, weights: Tensor) -> Tensor:
    return (values * weights).sum((-2, -1)) / (weights.sum((-2, -1)) + 1e-6)


def _darkness(pixels: Tensor, skin: Tensor) -> Tensor:
    """How much darker and less red than the cheeks each pixel is, in log units."""
    logs, cheeks = (pixels / 255 + 0.04).log(), np.s_[..., : _CHEEK_ROWS * _CELL, :]
    red, _, blue = (_mean(logs[cheeks], skin[:, None][cheeks])[..., None, None] - logs).unbind(1)
    return red + 2 * (red - blue).clamp(min=-0.2)


def _ranks(scores: Tensor) -> Tensor:
    return scores.argsort(descending=True).argsort() / len(scores)


def beard_probabilities(photos: list[Path], features: Tensor) -> Tensor:
    """Over the lower face, with a pixel to a frame unit."""
    marks = np.stack([_lower_face(read_marks(photo, FRAME)) for photo in photos])
    skin, labels = torch.from_numpy(marks == FACE_SKIN), torch.from_numpy(classes_of(marks))
    pixel_darkness = _darkness(_read(photos, _CELL), skin)

    def patches(values: Tensor) -> Tensor:
        return F.avg_pool2d(values.float(), _CELL)

    darkness = patches(pixel_darkness * skin) / (patches(skin) + 1e-6)
    face, face_or_neck = patches(skin) > 0.5, patches(labels == c.SKIN) > 0.5
    # In patches, from the middle of the lips.
    lips = patches((labels == c.LIPS) | (labels == c.MOUTH))
    rows, columns = torch.arange(_ROWS)[:, None], torch.arange(_COLUMNS)[None]
    below, across = rows - _mean(rows, lips)[:, None, None], (columns - _mean(columns, lips)[:, None, None]).abs()
    moustache, chin = face & (below < 0) & (below > -2) & (across < 2.5), face & (below > 2) & (across < 2.5)
    cheeks = face & (below < 0) & (across > 2.5)

    ranks = _ranks(torch.minimum(_mean(darkness, moustache), _mean(darkness, chin)))
    pooled = torch.stack(
        [f[zone].float().sum(0) / (zone.sum() + 1e-6) for f, zone in zip(features, moustache | chin, strict=True)]
    )
    for _ in range(3):
        ranks = _ranks(_probe(pooled, ranks < _BEARDED, ranks > 1 / 3, 0.05))
    ranks = ranks[:, None, None]

    bearded, shaven = ranks < _BEARDED, face_or_neck & (ranks > _MAYBE_BEARDED) & (ranks < _SHAVEN)
    plain = bearded & ((face_or_neck & (below < -2.5) & (across < 4.5)) | (cheeks & (darkness < _PLAIN_SKIN)))
    # A moustache is lit from above and a chin is shaded, so each has its own probe.
    upper = _probe(features, bearded & moustache & (darkness > _DARK_MOUSTACHE), (shaven | plain) & (below < 0), 0.002)
    lower = _probe(features, bearded & face & (below > 1) & (darkness > _DARK_CHIN), shaven | plain, 0.002)
    patch_logits = torch.where(below < 0.5, torch.maximum(upper + _MOUSTACHE_BIAS, lower), lower + _CHIN_BIAS)
    logits = F.interpolate(patch_logits[:, None], scale_factor=_CELL, mode="bilinear")[:, 0]
    sharpening = (F.avg_pool2d(pixel_darkness, 3, 1, 1) - _DARK_MOUSTACHE).clamp(-0.6, 0.2)
    probabilities = (logits + _DARKNESS_WEIGHT * sharpening).sigmoid() * (ranks < _MAYBE_BEARDED)
    # On a neck, shade and beard look alike.
    return torch.where(skin, probabilities, probabilities.clamp(max=0.5))


def write_beards(photos: list[Path], probabilities: Tensor) -> None:
    for photo, probability in zip(photos, probabilities, strict=True):
        frame = np.zeros((FRAME, FRAME), np.uint8)
        _lower_face(frame)[:] = (255 * probability).round().numpy()
        path = beside(photo, "beards")
        path.parent.mkdir(exist_ok=True)
        Image.fromarray(frame).save(path)


def label_beards(data: Path) -> None:
    photos = face_photos(data, "train")
    write_beards(photos, beard_probabilities(photos, patch_features(photos)))
