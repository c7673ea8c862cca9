"""Pictures with a label for every pixel, and how one is warped onto another."""

from collections.abc import Collection
from dataclasses import dataclass

from PIL import Image, ImageFilter, ImageOps

from .classes import BACKGROUND, OUTSIDE
from .geometry import Affine


@dataclass(frozen=True)
class Layer:
    image: Image.Image  # RGB
    labels: Image.Image  # L

    def mask(self, labels: Collection[int], blur: float = 0) -> Image.Image:
        """255 where the label is one of these."""
        mask = self.labels.point([255 * (label in labels) for label in range(256)])
        return mask.filter(ImageFilter.BoxBlur(blur)) if blur else mask

    def warped(self, to_layer: Affine, side: int) -> "Layer":
        """A square whose pixels `to_layer` maps to this layer's."""
        labels = warp(self.labels, to_layer, side, Image.Resampling.NEAREST, OUTSIDE)
        return Layer(warp(self.image, to_layer, side), labels)

    def reflected(self, margin: int) -> "Layer":
        return Layer(_reflected(self.image, margin), _reflected(self.labels, margin))

    def under(self, top: "Layer", alpha: Image.Image) -> "Layer":
        opaque = alpha.point([255 * (value > 127) for value in range(256)])
        return Layer(Image.composite(top.image, self.image, alpha), Image.composite(top.labels, self.labels, opaque))


def _reflected(image: Image.Image, margin: int) -> Image.Image:
    """Several times faster than numpy.pad. The margin must be no wider than the image."""
    wide = Image.new(image.mode, (image.width + 2 * margin, image.height))
    mirrored = ImageOps.mirror(image)
    for step, tile in enumerate((mirrored, image, mirrored), -1):
        wide.paste(tile, (margin + step * image.width, 0))
    whole = Image.new(image.mode, (wide.width, image.height + 2 * margin))
    flipped = ImageOps.flip(wide)
    for step, tile in enumerate((flipped, wide, flipped), -1):
        whole.paste(tile, (0, margin + step * image.height))
    return whole


def uniform(image: Image.Image, label: int = BACKGROUND) -> Layer:
    return Layer(image.convert("RGB"), Image.new("L", image.size, label))


def warp(
    image: Image.Image,
    to_image: Affine,
    side: int,
    resample: Image.Resampling = Image.Resampling.BILINEAR,
    fill: int = 0,
) -> Image.Image:
    coefficients = to_image[:2].flatten().tolist()
    return image.transform((side, side), Image.Transform.AFFINE, coefficients, resample, fillcolor=fill)
