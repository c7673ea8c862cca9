"""Scores a parser against CelebAMask-HQ's masks, at their own 512 px."""

from pathlib import Path

import numpy as np
import torch
from PIL import Image
from torch import Tensor, nn
from torch.nn import functional as F

from ..evaluate.skin_tone import TONES
from ..images import FRAME, from_pixels
from ..tfjs import Json
from . import classes as c
from .geometry import BLANK, OUTPUT_STRIDE, SURROUND_LEFT, SURROUND_SIDE, SURROUND_TOP, UNITS_PER_PIXEL
from .sources import classes_of, read_face, read_image, read_marks

EDGES = ("blank", "reflect")  # what lies beyond the photo, as the editor names it
_MARKED_SIDE = 512
_MARKED_CLASSES = c.CLASSES[: c.BEARD]


def _in_surround(photo: Path, edges: str) -> Tensor:
    """The aligned photo in its surround, at the parser's resolution."""
    side = round(FRAME / UNITS_PER_PIXEL)
    pixels = np.asarray(read_image(photo, "RGB").resize((side, side), Image.Resampling.BILINEAR))
    margins = [(-start, SURROUND_SIDE + start - FRAME) for start in (SURROUND_TOP, SURROUND_LEFT)]
    padding = [(round(before / UNITS_PER_PIXEL), round(after / UNITS_PER_PIXEL)) for before, after in margins]
    padding.append((0, 0))
    padded = (
        np.pad(pixels, padding, "symmetric") if edges == "reflect" else np.pad(pixels, padding, constant_values=BLANK)
    )
    return from_pixels(torch.from_numpy(padded)[None])


@torch.no_grad()
def _confusion(parser: nn.Module, photo: Path, edges: str) -> Tensor:
    """[marked, found] counts. The masks count a beard as skin and a cover as background, so the parser's do too."""
    cell = UNITS_PER_PIXEL * OUTPUT_STRIDE
    top, left, side = (round(length / cell) for length in (-SURROUND_TOP, -SURROUND_LEFT, FRAME))
    logits = parser(_in_surround(photo, edges))[..., top : top + side, left : left + side]
    found = F.interpolate(logits, _MARKED_SIDE, mode="bilinear")[0].max(0).indices
    found[found == c.BEARD], found[found == c.COVER] = c.SKIN, c.BACKGROUND
    marked, count = torch.from_numpy(classes_of(read_marks(photo, _MARKED_SIDE))), len(_MARKED_CLASSES)
    return (marked.long() * count + found).flatten().bincount(minlength=count**2).view(count, count)


def _iou(confusion: Tensor) -> Tensor:
    both = confusion.diagonal(dim1=-2, dim2=-1)
    return both / (confusion.sum(-1) + confusion.sum(-2) - both).clamp(min=1)


def _hair(confusions: Tensor) -> Json:
    each = _iou(confusions)[confusions[:, c.HAIR].sum(1) > 0, c.HAIR]
    if not len(each):
        return {"photos": 0}
    figures = {
        "mean": each.mean(),
        "error": each.std(correction=0) / len(each) ** 0.5,
        "median": each.median(),
        "pooled": _iou(confusions.sum(0))[c.HAIR],
    }
    return {"photos": len(each)} | {name: round(value.item(), 4) for name, value in figures.items()}


def score_confusions(confusions: Tensor, lightness: Tensor) -> Json:
    """Hair IoU over the photos that have hair, for all and by thirds of skin tone, and every class's pooled IoU."""
    thirds = dict(zip(TONES, confusions[lightness.argsort()].tensor_split(3), strict=True))
    pooled = _iou(confusions.sum(0)).tolist()
    return {
        "hair": {name: _hair(group) for name, group in ({"all": confusions} | thirds).items()},
        "pooled": {name: round(value, 4) for name, value in zip(_MARKED_CLASSES, pooled, strict=True)},
    }


def score(parser: nn.Module, photos: list[Path], edges: str = "blank") -> Json:
    parser.eval()
    confusions = torch.stack([_confusion(parser, photo, edges) for photo in photos])
    return score_confusions(confusions, torch.tensor([read_face(photo).lightness for photo in photos]))
