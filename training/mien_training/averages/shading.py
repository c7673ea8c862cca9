"""Learns how a smile shades the skin: its folds and cheeks, as maps over an average smiling face."""

import json
from pathlib import Path

import torch
from torch import Tensor
from torch.nn import functional as F

from ..images import FRAME, read_pixels
from ..inpainting.faces import shape_mask
from ..inpainting.filters import blur, fill, luma, smoothstep
from ..teachers.mediapipe import BLENDSHAPES, Blendshapes
from .registration import PEDESTAL, as_text, cell_centres, frontal_faces, register, sample

SHAPES = ("mouthSmile", "mouthUpperUp")
# These are allowed for, but not kept: their maps, like any near the eyes, show who makes them as much as what they do.
_OTHER_SHAPES = ("jawOpen", "mouthPucker", "eyeSquint", "browDown", "browInnerUp")
_KEPT_FROM = (124, 136)  # the rows over which the kept maps begin
_SKIN_POINTS = 468
_TOP, _BOTTOM, _HALF_WIDTH = 60, 236, 76  # of the maps, in frame units. The face's middle is at 128.
_BROADEST = 16  # shading that is broader than this is the light's, or the person's
_SHAPE_COMPONENTS = 3
_ROUNDS, _FLOW_SMOOTHING = 3, 5
_LEVELS = 200  # stored steps for a log gain of 1
# fmt: off
_FEATURES = (
    [61, 185, 40, 39, 37, 0, 267, 269, 270, 409, 291, 375, 321, 405, 314, 17, 84, 181, 91, 146],
    [33, 246, 161, 160, 159, 158, 157, 173, 133, 155, 154, 153, 145, 144, 163, 7],
    [263, 466, 388, 387, 386, 385, 384, 398, 362, 382, 381, 380, 374, 373, 390, 249],
    [70, 63, 105, 66, 107, 55, 65, 52, 53, 46], [300, 293, 334, 296, 336, 285, 295, 282, 283, 276],
    [5, 131, 49, 64, 98, 2, 327, 294, 279, 360],
)
_OVAL = [
    10, 338, 297, 332, 284, 251, 389, 356, 454, 323, 361, 288, 397, 365, 379, 378, 400, 377, 152, 148, 176, 149, 150,
    136, 172, 58, 132, 93, 234, 127, 162, 21, 54, 103, 67, 109,
]
# fmt: on


def _spline_weights(template: Tensor, places: Tensor) -> Tensor:
    """Times a face's landmarks, this gives where each place of the template is on that face."""

    def basis(points: Tensor) -> Tensor:
        return torch.cat((torch.cdist(points, template.double()), points, torch.ones(len(points), 1)), 1)

    square = basis(template.double())
    square = torch.cat((square, F.pad(square[:, -3:].T, (0, 3))))
    return (basis(places.flatten(0, 1).double()) @ square.inverse()[:, :-3]).float()


def learn_shading(faces: Path, out: Path, teachers: Path) -> None:
    found = frontal_faces(faces, teachers)
    meshes = torch.stack([torch.from_numpy(points) for points in found.values()])
    with torch.no_grad():
        scores = torch.cat([Blendshapes(teachers)(batch) for batch in meshes.split(500)])
    sides = [[i for i, name in enumerate(BLENDSHAPES) if name.startswith(shape)] for shape in SHAPES + _OTHER_SHAPES]
    amounts = torch.stack([scores[:, both].mean(1) for both in sides], 1)
    meshes = meshes[:, :_SKIN_POINTS]
    template = meshes[amounts[:, 0] >= amounts[:, 0].quantile(0.6)].mean(0)
    template[:, 0] += FRAME / 2 - template[_OVAL, 0].mean()

    places = cell_centres(torch.arange(_TOP, _BOTTOM), FRAME / 2 + torch.arange(-_HALF_WIDTH, _HALF_WIDTH))
    size, local = (places.shape[1], places.shape[0]), (template - places[0, 0] + 0.5).numpy()
    features = torch.stack([shape_mask(size, local[outline], 1.5) for outline in _FEATURES]).amax(0)
    skin = (2 * blur(shape_mask(size, local[_OVAL]), 5) - 1).clamp(min=0) ** 2 * (1 - blur(features, 1))
    weights, images = _spline_weights(template, places), []
    for path, mesh in zip(found, meshes, strict=True):
        grey = (luma(read_pixels([path], FRAME)[0].permute(2, 0, 1) / 255) + PEDESTAL).log()
        grey = sample(grey, (weights @ mesh).view(1, *places.shape))
        images.append((grey - fill(grey, skin, _BROADEST)).clamp(-0.8, 0.5))
    photos = torch.cat(images)

    # What the expression leaves unexplained of the mesh is pose and build, which shade a face too.
    known = F.pad(amounts, (0, 1), value=1)
    rest = meshes.flatten(1) - known @ known.pinverse() @ meshes.flatten(1)
    causes = torch.cat((known, torch.linalg.svd(rest, full_matrices=False).U[:, :_SHAPE_COMPONENTS]), 1)
    maps = causes.pinverse() @ photos.flatten(1)
    for _ in range(_ROUNDS):
        batches = zip(photos.split(64), causes.split(64), strict=True)
        bent = [
            sample(some, register(some, (each @ maps).view_as(some), skin, _FLOW_SMOOTHING)) for some, each in batches
        ]
        maps = causes.pinverse() @ torch.cat(bent).flatten(1)

    maps = maps[: len(SHAPES)].view(-1, *photos.shape[1:]) * skin * smoothstep(*_KEPT_FROM, places[..., 1])
    maps = maps[:, _KEPT_FROM[0] - _TOP :]
    halves = (_LEVELS * (maps + maps.flip(2))[..., _HALF_WIDTH:] / 2).round().clamp(-127, 127).to(torch.int8)
    saved = {
        "grid": {"x": FRAME // 2, "y": _KEPT_FROM[0], "step": 1, "columns": _HALF_WIDTH, "rows": maps.shape[1]},
        "mesh": [round(value, 1) for value in template.flatten().tolist()],
        "levels": _LEVELS,
        "maps": {name: as_text(half) for name, half in zip(SHAPES, halves, strict=True)},
    }
    out.write_text(json.dumps(saved, separators=(",", ":")) + "\n")
    print(f"Learnt from {len(photos)} faces.")
