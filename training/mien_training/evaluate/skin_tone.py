"""Likeness, and each slider's measured response, for the darkest, middle and lightest third of the faces."""

from collections.abc import Callable
from pathlib import Path

import torch
from torch import Tensor

from ..data.measure import Measurer
from ..device import in_batches
from ..export.manifest import usual_range
from ..factors import BY_NAME, PARAMETERS, THETA
from ..images import contact_sheet, write_image
from ..tfjs import Json
from .renderer import BatchRenderer, Faces

TONES = ("darkest", "middle", "lightest")
_LEADING_COMPONENTS = 3
_TONE = PARAMETERS.index("texture.lightness")


def sliders() -> dict[str, list[int]]:
    """Each slider's columns of theta. Left and right move together; identity is a direction, not a slider."""
    found: dict[str, list[int]] = {}
    for column, name in enumerate(PARAMETERS):
        factor = name.split(".")[0]
        units = BY_NAME[factor].units if factor in BY_NAME else None
        if units == "sphere" or (units == "pca" and column - THETA[factor].start >= _LEADING_COMPONENTS):
            continue
        both_sides = name.removesuffix("Left").removesuffix("Right")
        # mouthLeft and mouthRight are opposite movements, not a pair.
        found.setdefault(name if both_sides == "expression.mouth" else both_sides, []).append(column)
    return found


def by_tone(values: Tensor, lightness: Tensor) -> Json:
    """The mean and its standard error, over all faces and over each third."""
    groups = {"all": values} | dict(zip(TONES, values[lightness.argsort()].tensor_split(3), strict=True))
    return {name: {"mean": v.mean().item(), "error": v.std().item() / len(v) ** 0.5} for name, v in groups.items()}


def skin_tone(
    renderer: BatchRenderer,
    faces: Faces,
    measurer: Measurer,
    recogniser: Callable[[Tensor], Tensor],
    bank: Tensor,
    sheet: Path,
) -> Json:
    """`bank` is the training photos' theta. The sheet shows the photos over their redrawings, darkest first."""
    model = renderer.model

    def read(images: Tensor) -> Tensor:
        measured = measurer(images, measurer.teachers.masks(images))
        return model.calibration.parameters_of(measured | {"identity": measurer.teachers.identity(images)})

    def latents_of(theta: Tensor) -> Tensor:
        return torch.cat((model.z_of(faces.latents, theta), theta[:, :2]), 1)

    redrawn = renderer.draw(faces.latents)
    lightness, start = in_batches(read, faces.photos)[:, _TONE], in_batches(read, redrawn)
    likeness = (in_batches(recogniser, faces.photos) * in_batches(recogniser, redrawn)).sum(1)
    thirds = lightness.argsort()[: len(lightness) // 3 * 3].view(3, -1).T
    write_image(sheet, contact_sheet([torch.stack((faces.photos[i], redrawn[i]), 1).flatten(0, 1) for i in thirds]))

    low, high = usual_range(bank)
    # Half of the slider's range, towards its farther end: the same distance for every face.
    steps = torch.where(start < (low + high) / 2, 0.5, -0.5) * (high - low)
    responses = {}
    for name, columns in sliders().items():
        wanted = start.clone()
        wanted[:, columns] += steps[:, columns[:1]]
        got = in_batches(read, renderer.draw(faces.latents + latents_of(wanted) - latents_of(start)))
        responses[name] = (got - start)[:, columns].mean(1) / steps[:, columns[0]]
    return {
        "faces": len(likeness),
        "lightness": by_tone(lightness, lightness),
        "likeness": by_tone(likeness, lightness),
        "all_sliders": by_tone(torch.stack(list(responses.values())).mean(0), lightness),
        "sliders": {name: by_tone(shares, lightness) for name, shares in responses.items()},
    }
