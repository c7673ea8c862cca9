"""Synthetic headwear and covers, which the marked photos seldom or never have. Lengths are in frame units."""

from random import Random

import numpy as np
from PIL import Image, ImageChops, ImageDraw, ImageFilter, ImageStat

from ..images import FRAME
from . import classes as c
from .geometry import Box
from .layers import Layer, uniform
from .photometric import curves, random_colour, random_gains, shaded
from .sources import Sources

_SIZE = (FRAME, FRAME)


def _cloth(sources: Sources, random: Random) -> Image.Image:
    if random.random() < 0.4:
        cloth = Image.new("RGB", _SIZE, random_colour(random))
    else:
        cloth = random.choice(sources.cloth).resize(_SIZE, Image.Resampling.BICUBIC)
        cloth = curves(cloth.rotate(90 * random.randrange(4)), random_gains(random, 0.2))
    return shaded(cloth, random, max(0, random.uniform(-0.25, 0.6)), random.randint(2, 9))


def _ellipse(box: Box) -> Image.Image:
    shape = Image.new("L", _SIZE)
    ImageDraw.Draw(shape).ellipse(box, 255)
    return shape


def _wear(layer: Layer, image: Image.Image, shape: Image.Image, label: int, random: Random) -> Layer:
    return layer.under(uniform(image, label), shape.filter(ImageFilter.BoxBlur(random.uniform(0.3, 1.2))))


def add_headwear(layer: Layer, face: Box, sources: Sources, random: Random) -> Layer:
    """A headscarf around the face, or a cap above it."""
    left, _, right, chin = face
    between = random.uniform
    margin = between(12, 42)
    shape = _ellipse((left - margin, between(-8, 28), right + margin, chin + between(8, 45)))
    if random.random() < 0.7:
        hair = layer.mask((c.HAIR, c.HEADWEAR), 6).point([255 * (value > 40) for value in range(256)])
        shape = ImageChops.lighter(shape, hair)
    if random.random() < 0.6:
        inset = between(0, 14)
        opening = (left + inset, between(55, 98), right - inset, chin - between(-2, 22))
    else:
        opening = (-between(60, 300), between(50, 95), FRAME + between(60, 300), 3 * FRAME)
    return _wear(layer, _cloth(sources, random), ImageChops.subtract(shape, _ellipse(opening)), c.HEADWEAR, random)


def add_mask(layer: Layer, face: Box, sources: Sources, random: Random) -> Layer:
    """A photographed mask, or a piece of cloth, over the nose and mouth."""
    between = random.uniform
    left, right = face[0] + between(-8, 12), face[2] - between(-8, 12)
    top, bottom = between(124, 168), max(face[3], 200) + between(-14, 16)
    right = max(right, left + FRAME / 4)
    if random.random() < 0.55:
        mask = Image.new("RGBA", _SIZE)
        cutout = random.choice(sources.masks).resize((round(right - left), round(bottom - top)))
        mask.paste(cutout, (round(left), round(top)))
        image = curves(mask.convert("RGB"), random_gains(random, 0.15))
        return _wear(
            layer, image if random.random() < 0.75 else _cloth(sources, random), mask.split()[3], c.COVER, random
        )
    middle, jaw, taper = between(112, 144), bottom - between(0, 35), between(-10, 22)
    ear = top + between(0, 22)
    corners = [(left, ear), (middle, top), (right, ear), (right - taper, jaw), (middle, bottom), (left + taper, jaw)]
    shape = Image.new("L", _SIZE)
    ImageDraw.Draw(shape).polygon(corners, 255)
    return _wear(layer, _cloth(sources, random), shape, c.COVER, random)


def _microphone(random: Random) -> Image.Image:
    image = Image.new("RGBA", (48, 144))
    draw, grille = ImageDraw.Draw(image), random.randint(20, 170)
    draw.polygon([(10, 40), (38, 40), (33, 144), (15, 144)], (random.randint(5, 60),) * 3)
    draw.ellipse((0, 0, 47, random.uniform(46, 64)), random_colour(random) if random.random() < 0.3 else (grille,) * 3)
    return Image.merge("RGBA", (*shaded(image.convert("RGB"), random, 0.6, 12).split(), image.split()[3]))


def held_cutout(layer: Layer, sources: Sources, random: Random) -> tuple[Image.Image, float]:
    """A hand in this person's skin colour, a microphone or some object, and its length."""
    kind = random.random()
    if kind < 0.15:
        return _microphone(random), random.uniform(110, 190)
    if kind < 0.4:
        return random.choice(sources.objects), random.uniform(70, 170)
    hand = random.choice(sources.hands)
    image, alpha = hand.convert("RGB"), hand.split()[3]
    skin = np.array(ImageStat.Stat(layer.image, layer.mask((c.SKIN,))).median)
    gamma = random.uniform(0.6, 1)
    own = 255 * (np.array(ImageStat.Stat(image, alpha).median) / 255) ** gamma
    gains = (skin + 1) / (own + 1) * random.lognormvariate(0, 0.1) * random_gains(random, 0.02)
    return Image.merge("RGBA", (*curves(image, gains, gamma).split(), alpha)), random.uniform(150, 230)
