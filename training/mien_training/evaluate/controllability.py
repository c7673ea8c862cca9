"""ConfigNet's controllability: does setting a factor drive its attribute, and only that?"""

from collections.abc import Callable
from pathlib import Path
from statistics import mean

from torch import Tensor

from ..device import in_batches
from ..factors import THETA_SIZE, Z, with_values
from ..images import contact_sheet, write_image
from ..tfjs import Json
from .renderer import BatchRenderer, Faces

# Attributes that cannot change apart, so that MD leaves out the driven one's whole group.
_GROUPS = (
    {"Black_Hair", "Blond_Hair", "Brown_Hair", "Gray_Hair"},
    {"Mouth_Slightly_Open", "Smiling", "Narrow_Eyes"},
    {"Mustache", "No_Beard", "Goatee", "Sideburns"},
)
_SHEET_ROWS = 6


def scores(on: Tensor, off: Tensor, attributes: list[str], driven: str) -> dict[str, float]:
    """`on` and `off` hold each face's predicted probability of each attribute."""
    group = next((group for group in _GROUPS if driven in group), {driven})
    others = [i for i, name in enumerate(attributes) if name not in group]
    column = attributes.index(driven)
    return {
        "on": on[:, column].mean().item(),
        "off": off[:, column].mean().item(),
        "md": (on - off)[:, others].abs().mean().item(),
    }


def with_mean(results: dict[str, dict[str, float]]) -> dict[str, dict[str, float]]:
    return results | {"mean": {key: mean(result[key] for result in results.values()) for key in ("on", "off", "md")}}


def _with_factor(renderer: BatchRenderer, latents: Tensor, factor: str, values: dict[str, float]) -> Tensor:
    theta = with_values(latents.new_zeros(1, THETA_SIZE), {f"{factor}.{name}": v for name, v in values.items()})
    changed = latents.clone()
    changed[:, Z[factor]] = renderer.model.z_of(latents[:1], theta)[:, Z[factor]]
    return changed


def controllability(
    renderer: BatchRenderer,
    faces: Faces,
    presets: Json,
    predictor: Callable[[Tensor], Tensor],
    attributes: list[str],
    sheet: Path,
) -> Json:
    """`presets` is attributes.json. The sheet shows some photos, then each attribute on and off."""
    results, columns = {}, [faces.photos[:_SHEET_ROWS]]
    for driven, preset in presets.items():
        drawn = [
            renderer.draw(_with_factor(renderer, faces.latents, preset["factor"], preset[s])) for s in ("on", "off")
        ]
        on, off = (in_batches(predictor, images).sigmoid() for images in drawn)
        results[driven] = scores(on, off, attributes, driven)
        columns += [images[:_SHEET_ROWS].clone() for images in drawn]
    write_image(sheet, contact_sheet(columns))
    return with_mean(results)
