"""Learns the average upper teeth, as seen from the front."""

import json
from pathlib import Path

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional as F

from ..images import FRAME
from ..inpainting.faces import Region, crop, read_regions, shape_mask
from ..inpainting.filters import blur, fill, luma, mean_under, smoothstep
from ..inpainting.mouth import BOX, INNER_LIPS
from .registration import PEDESTAL, as_text, cell_centres, frontal_faces, register, sample

_DENSITY = 3  # cells for each frame unit
_SIZE, _EDGE_ROW = (168, 66), 42
_LEAST_GAP, _SHOWN_HEIGHT = 9, 7.5  # in frame units
_MOST_SHIFT = 7
_ROUNDS, _FLOW_SMOOTHINGS = 6, (14, 7)
_SHOWN_SHARE = (0.05, 0.12)  # what fewer of the smiles show is filled in from beside it
_KEPT_SHARE = 0.65  # the smiles that fit the average worst are left out of it
_LEVELS = 200  # stored steps for the brightness of the front teeth


def _smile(region: Region) -> Tensor:
    """RGB as shares of the teeth's colour, and the opening."""
    centre = (
        region.points[13] + np.array([0, _SHOWN_HEIGHT + (_SIZE[1] / 2 - _EDGE_ROW) / _DENSITY]) * region.frame / FRAME
    )
    rgb, points = crop(region, centre, _DENSITY * FRAME, 0, False, _SIZE)
    opening = smoothstep(0.8, 0.97, blur(shape_mask(_SIZE, points[INNER_LIPS]), 2))
    # The lips are painted over, or their edge would be aligned and not the teeth's.
    rgb = torch.lerp(fill(rgb, opening + 1e-6, 1), rgb, opening)
    return torch.cat((rgb / mean_under(rgb, opening * luma(rgb) ** 8), opening))


def _detail(smiles: Tensor) -> Tensor:
    """Log green, in which teeth differ most from gums, without its broad shading."""
    green = (smiles[:, 1] + PEDESTAL).log()
    return green - blur(green, 4)


def _average(smiles: Tensor) -> Tensor:
    weights = smiles[:, 3:].sum(0)
    return fill(
        (smiles[:, :3] * smiles[:, 3:]).sum(0) / (weights + 1e-6),
        smoothstep(*_SHOWN_SHARE, weights / len(smiles)) + 1e-5,
        0.4,
    )


def _edges(teeth: Tensor) -> Tensor:
    """The row of the biting edge in each column: where it darkens fastest, near the edge in the column before."""
    falls, rows = -torch.gradient(blur(luma(teeth), 0.6)[0], dim=0)[0], [_EDGE_ROW]
    for column in range(teeth.shape[2]):
        first = rows[-1] - (3 if column == 0 else 1)
        rows.append(first + int(falls[first : 2 * rows[-1] - first + 1, column].argmax()))
    return blur(torch.tensor(rows[1:]).view(1, 1, -1) + 0.5, 1.2).flatten()


def learn_teeth(faces: Path, out: Path, teachers: Path) -> None:
    wide = {path: p for path, p in frontal_faces(faces, teachers).items() if p[14, 1] - p[13, 1] > _LEAST_GAP}
    smiles = torch.stack([_smile(region) for region in read_regions(wide, BOX) if region.frame >= _DENSITY * FRAME])
    places, moved = cell_centres(*(torch.arange(side) for side in _SIZE[::-1])), smiles
    for _ in range(_ROUNDS):
        teeth = _average(moved)
        wanted = _detail((teeth + teeth.flip(2))[None] / 2)
        upper = wanted * (places[..., 1] < _EDGE_ROW + 5)
        matches = F.conv2d(
            (_detail(smiles).clamp(-0.25, 0.25) * smiles[:, 3])[:, None], upper[None], padding=_MOST_SHIFT
        )
        best, span = matches.flatten(1).argmax(1), 2 * _MOST_SHIFT + 1
        moved = sample(smiles, places + (torch.stack((best % span, best // span), 1) - _MOST_SHIFT)[:, None, None])
        for smoothing in _FLOW_SMOOTHINGS:
            moved = sample(moved, register(_detail(moved), wanted.expand(len(moved), -1, -1), moved[:, 3], smoothing))
        misfit = ((_detail(moved) - wanted).abs() * moved[:, 3]).sum((1, 2)) / moved[:, 3].sum((1, 2))
        moved = moved[misfit <= misfit.quantile(_KEPT_SHARE)]
    teeth = _average(moved)
    half = ((teeth + teeth.flip(2)) / 2)[..., _SIZE[0] // 2 :]
    edges = _edges(half) / _DENSITY
    origin = round(edges.max().item(), 2)
    saved = {
        "grid": {"x": 0, "y": -origin, "step": 1 / _DENSITY, "columns": half.shape[2], "rows": _SIZE[1]},
        "edges": [round(value, 2) for value in (edges - origin).tolist()],
        "levels": _LEVELS,
        "colours": as_text((_LEVELS * half).round().clamp(0, 255).byte().permute(1, 2, 0)),
    }
    out.write_text(json.dumps(saved, separators=(",", ":")) + "\n")
    print(f"Learnt from {len(smiles)} smiles.")
