"""The parser's loss, for labels that may each allow several classes."""

import torch
from torch import Tensor
from torch.nn import functional as F

from . import classes as c

_SMALL_PARTS = [c.BROWS, c.EYES, c.GLASSES, c.MOUTH, c.LIPS, c.BEARD]
_WEIGHTS = torch.ones(len(c.ALLOWED)).index_fill(0, torch.tensor(_SMALL_PARTS), 2)
_HAIR_IOU_WEIGHT = 0.5
_SMOOTHING = 100  # pixels added to both sides of the IoU, for crops with next to no hair


def parsing_loss(logits: Tensor, labels: Tensor) -> Tensor:
    """Cross-entropy of the allowed classes' total, plus each crop's soft hair IoU, so that short hair counts too."""
    probabilities = logits.contiguous().float().softmax(1)
    allowed = F.embedding(labels, c.ALLOWED).permute(0, 3, 1, 2)
    cross_entropy = -(_WEIGHTS[labels] * ((probabilities * allowed).sum(1) + 1e-12).log()).mean()
    found, marked = probabilities[:, c.HAIR] * (labels != c.UNKNOWN), labels == c.HAIR
    both = (found * marked).sum((1, 2))
    iou = (both + _SMOOTHING) / (found.sum((1, 2)) + marked.sum((1, 2)) - both + _SMOOTHING)
    return cross_entropy + _HAIR_IOU_WEIGHT * (1 - iou).mean()
