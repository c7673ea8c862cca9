"""Learns the average closed eye, with its outer corner on the left and its lash line made straight."""

import json
from pathlib import Path

import numpy as np
import torch
from PIL import Image
from torch import Tensor

from ..images import FRAME
from ..inpainting.eyes import EYES
from ..inpainting.faces import Points
from ..inpainting.filters import blur, luma
from .registration import PEDESTAL, as_text, cell_centres, frontal_faces, register, sample

_DENSITY = 2  # cells for each frame unit
_WIDTH = 26  # from corner to corner, in frame units
_LEFT, _TOP, _COLUMNS, _ROWS = -9, -19, 88, 58  # from the outer corner and the lash line
_ROUNDS, _FLOW_SMOOTHING = 3, 7
_LEVELS = 80  # stored steps for a log gain of 1


def _straightened(image: Tensor, outline: Points) -> Tensor:
    """Log RGB, less its mean."""
    cells = cell_centres(torch.arange(_ROWS), torch.arange(_COLUMNS))
    x, y = (cells / _DENSITY + torch.tensor([_LEFT, _TOP])).unbind(-1)
    outer, inner, middle = (torch.tensor(point) for point in (outline[0], outline[8], outline[[4, 12]].mean(0)))
    along = inner - outer
    down = torch.stack((-along[1], along[0])) * along[0].sign() / _WIDTH
    sag = (middle - outer) @ down / down.square().sum()
    share = x / _WIDTH
    height = y + sag * 4 * share.clamp(-0.05, 1.05) * (1 - share.clamp(-0.05, 1.05))
    places = outer + share[..., None] * along + height[..., None] * down
    logs = (sample(image[None], places[None] * image.shape[2] / FRAME)[0] + PEDESTAL).log()
    return logs - logs.mean((1, 2), keepdim=True)


def _detail(eyes: Tensor) -> Tensor:
    grey = luma(eyes.transpose(0, 1))[0]
    return grey - blur(grey, 6)


def learn_lid(faces: Path, out: Path, teachers: Path) -> None:
    found = []
    for path, points in frontal_faces(faces, teachers).items():
        image = torch.from_numpy(np.array(Image.open(path).convert("RGB"))).permute(2, 0, 1) / 255
        found += [_straightened(image, points[outline]) for outline, _ in EYES]
    eyes = torch.stack(found)
    for _ in range(_ROUNDS):
        wanted = _detail(eyes).mean(0).expand(len(eyes), -1, -1)
        eyes = sample(eyes, register(_detail(eyes), wanted, torch.ones(1), _FLOW_SMOOTHING))
    # The median leaves out make-up and glasses.
    lid = blur(eyes.median(0).values, 0.5)
    line = (int(luma(lid)[0, -_ROWS // 2 :, _COLUMNS // 2].argmin()) + _ROWS // 2 + 0.5) / _DENSITY
    saved = {
        "grid": {"x": _LEFT, "y": -line, "step": 1 / _DENSITY, "columns": _COLUMNS, "rows": _ROWS},
        "width": _WIDTH,
        "levels": _LEVELS,
        "logs": as_text((_LEVELS * lid).round().clamp(-127, 127).to(torch.int8).permute(1, 2, 0)),
    }
    out.write_text(json.dumps(saved, separators=(",", ":")) + "\n")
    print(f"Learnt from {len(eyes)} eyes.")
