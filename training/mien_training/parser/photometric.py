"""Random changes of colour and picture quality. None of them moves a label."""

import io
from random import Random

import numpy as np
from numpy.typing import ArrayLike
from PIL import Image, ImageChops, ImageOps, ImageStat

from . import classes as c
from .layers import Layer

# How often each change is made.
_GREY, _SEPIA, _DIM, _COLOURED_LIGHT, _SHADOW = 0.04, 0.02, 0.06, 0.05, 0.12
_LOW_RESOLUTION, _JPEG, _NOISE = 0.14, 0.18, 0.1

_LUMA = np.array([0.299, 0.587, 0.114])
_SEPIA_TINT = np.array([1.1, 0.95, 0.75])
_SKIN = (c.SKIN, c.BROWS, c.LIPS, c.BEARD, c.SKIN_OR_BEARD, c.ANY_FACE_PART)


def curves(image: Image.Image, gains: ArrayLike, gamma: float = 1, black: float = 0) -> Image.Image:
    table = black + (1 - black) * np.outer(np.broadcast_to(gains, 3), np.linspace(0, 1, 256) ** gamma)
    return image.point((255 * table.clip(0, 1)).round().astype(int).flatten().tolist())


def random_gains(random: Random, deviation: float) -> ArrayLike:
    return np.exp([random.gauss(0, deviation) for _ in range(3)])


def random_colour(random: Random) -> tuple[int, int, int]:
    """Of any lightness, and more often muted than vivid."""
    grey, vividness = random.random() ** 1.5, random.random()
    red, green, blue = (round(255 * (grey + vividness * (random.random() ** 1.5 - grey))) for _ in range(3))
    return red, green, blue


def shaded(image: Image.Image, random: Random, depth: float, cells: int = 3) -> Image.Image:
    """Darkens smooth patches by up to `depth`."""
    shade = Image.frombytes(
        "L", (cells, cells), bytes(int(255 - 255 * depth * random.random()) for _ in range(cells**2))
    )
    return ImageChops.multiply(image, shade.resize(image.size, Image.Resampling.BICUBIC).convert("RGB"))


def darken_skin(layer: Layer, random: Random) -> Layer:
    """A steeper curve keeps the highlights, as dark skin does. The hair is darkened with it."""
    gain = random.uniform(0.45, 0.8)
    dark = curves(layer.image, gain * np.array([1, random.uniform(0.9, 1), random.uniform(0.85, 1.05)]), 1.45)
    return Layer(Image.composite(dark, layer.image, layer.mask((*_SKIN, c.HAIR), 2)), layer.labels)


def darken_clothes(layer: Layer, random: Random) -> Layer:
    """Nearly black cloth, which is easily taken for background or hair."""
    dark = curves(layer.image, random.uniform(0.04, 0.35) * np.asarray(random_gains(random, 0.15)))
    # Widened, to take in the unlabelled band along a body's edges.
    mask = layer.mask((c.CLOTHES,), 3).point([min(255, 4 * value) for value in range(256)])
    return Layer(Image.composite(dark, layer.image, mask), layer.labels)


def dye_hair(layer: Layer, random: Random) -> Layer:
    """Any colour, or grey to white."""
    mask, grey = layer.mask((c.HAIR,), 2), layer.image.convert("L")
    if not mask.getbbox():
        return layer
    middle = min(max(ImageStat.Stat(grey, mask).median[0], 40), 200)
    colour = random_colour(random) if random.random() < 0.65 else (random.randint(120, 215),) * 3
    dyed = ImageOps.colorize(grey, "black", "white", colour, midpoint=middle)
    return Layer(Image.composite(dyed, layer.image, mask), layer.labels)


def relight(image: Image.Image, random: Random) -> Image.Image:
    if random.random() < _SHADOW:
        image = shaded(image, random, 0.7)
    kind = random.random()
    saturation = 0 if kind < _GREY + _SEPIA else random.lognormvariate(-0.05, 0.2)
    matrix = saturation * np.eye(3) + (1 - saturation) * _LUMA
    if kind < _SEPIA:
        matrix *= _SEPIA_TINT[:, None]
    if saturation:
        matrix *= np.reshape(random_gains(random, 0.3 if random.random() < _COLOURED_LIGHT else 0.05), (3, 1))
    image = image.convert("RGB", tuple(np.pad(matrix, ((0, 0), (0, 1))).flatten().tolist()))
    exposure = random.uniform(0.25, 0.6) if random.random() < _DIM else random.lognormvariate(0, 0.13)
    return curves(image, exposure, random.lognormvariate(0, 0.16), max(0, random.gauss(0, 0.05)))


def degrade(image: Image.Image, random: Random) -> Image.Image:
    """Noise and JPEG come before enlarging, so a small face has large blocks."""
    size = image.size
    if random.random() < _LOW_RESOLUTION:
        image = image.resize((round(size[0] / 5 ** random.random()),) * 2, Image.Resampling.BILINEAR)
    if random.random() < _NOISE:
        noise = np.random.default_rng(random.getrandbits(32)).standard_normal((*image.size, 1), np.float32)
        image = Image.fromarray((np.asarray(image) + random.uniform(1, 9) * noise).clip(0, 255).astype(np.uint8))
    if random.random() < _JPEG:
        image.save(file := io.BytesIO(), "JPEG", quality=random.randint(25, 90))
        image = Image.open(file)
    return image.resize(size, Image.Resampling.BILINEAR)
