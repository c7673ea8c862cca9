"""Draws training crops of the surround. The marked faces show only the aligned frame, so the rest is composed."""

import math
from itertools import accumulate
from random import Random

import numpy as np
import torch
from PIL import Image, ImageChops, ImageFilter
from torch import Tensor

from ..images import FRAME, from_pixels
from . import classes as c
from .geometry import (
    BLANK,
    OUTPUT_STRIDE,
    SURROUND_LEFT,
    SURROUND_SIDE,
    SURROUND_TOP,
    UNITS_PER_PIXEL,
    Affine,
    similarity,
)
from .layers import Layer, uniform, warp
from .occluders import add_headwear, add_mask, held_cutout
from .photometric import curves, darken_clothes, darken_skin, degrade, dye_hair, random_colour, random_gains, relight
from .sources import Face, Sources

# The shares of the kinds of scene: a face's own photo, its cut-out on a torso, and a body's photo or cut-out.
_KINDS = {"photo": 0.64, "on_torso": 0.15, "body": 0.12, "body_cutout": 0.09}
# How often each change is made.
_DARKER_SKIN, _DARKER_SCALP, _DYED_HAIR, _LONGER = 0.08, 0.5, 0.04, 0.25
_HEADWEAR, _MASK, _HELD, _NEIGHBOUR = 0.03, 0.035, 0.07, 0.13
_REFLECTED_EDGES, _FILLED_EDGES, _CUT, _CROP_ON_FACE = 0.35, 0.4, 0.1, 0.75
_PLAIN_BACKGROUND, _BLURRED_BACKGROUND = 0.1, 0.3
_DARKER_CLOTHES, _WHOLE_NEIGHBOUR = 0.2, 0.4
# How much more often a scarce kind of face is drawn.
_EXTRA_ODDS = {c.HEADWEAR: 1.0, c.GLASSES: 1.0, c.BEARD: 0.5}
_DARK_ODDS, _DARK_SHARE = 1.5, 0.12
_SHORT_HAIR_ODDS, _SHORT_HAIR_AREA = 1.0, 0.1
_BALD_ODDS, _BALD_AREA = 3.0, 0.015

_CENTRE = (FRAME / 2, FRAME / 2)
_MARGIN = 192  # of reflection, in a layer's pixels
_CHIN = 220
_PERSON = [label for label in range(c.OUTSIDE) if label not in (c.BACKGROUND, c.BACKGROUND_OR_COVER)]


def _is_bald(face: Face) -> bool:
    pixels = face.layer.labels.histogram()
    return pixels[c.HAIR] + pixels[c.HEADWEAR] < _BALD_AREA * FRAME**2


def sampling_odds(faces: list[Face]) -> list[float]:
    dark = np.quantile([face.lightness for face in faces], _DARK_SHARE)

    def odds(face: Face) -> float:
        areas = np.array(face.layer.labels.histogram()) / FRAME**2
        scarce = sum(extra for label, extra in _EXTRA_ODDS.items() if areas[label] > 0.005)
        short = areas[c.HAIR] < _SHORT_HAIR_AREA and not areas[c.HEADWEAR]
        scarce += _DARK_ODDS * (face.lightness < dark) + _SHORT_HAIR_ODDS * short + _BALD_ODDS * _is_bald(face)
        return float(1 + scarce)

    return [odds(face) for face in faces]


def _lengthened(layer: Layer, factor: float) -> Layer:
    """Stretches the rows below the chin, for longer hair."""
    below = np.linspace(0, 1, round((FRAME - _CHIN) * factor), endpoint=False)
    rows = np.r_[:_CHIN, _CHIN + (FRAME - _CHIN) * below**0.85].astype(int)
    return Layer(Image.fromarray(np.asarray(layer.image)[rows]), Image.fromarray(np.asarray(layer.labels)[rows]))


def _cut(scene: Layer, view: Affine, random: Random) -> Layer:
    """Puts the photo's edge near the head, or through it."""
    angle, distance = random.randrange(4) * math.pi / 2 + random.gauss(0, 0.1), random.uniform(50, 200)
    across, down, start = np.array([math.cos(angle), math.sin(angle), 0]) @ similarity(_CENTRE, (0, 0)) @ view
    pixels = np.arange(scene.image.width)
    beyond = across * pixels + down * pixels[:, None] + start > distance
    return Layer(scene.image, Image.fromarray(np.where(beyond, np.uint8(c.OUTSIDE), np.asarray(scene.labels))))


class Scenes:
    def __init__(self, sources: Sources) -> None:
        self.sources = sources
        self._cumulative_odds = list(accumulate(sampling_odds(sources.faces)))

    def batch(self, count: int, side: int, seed: int) -> tuple[Tensor, Tensor]:
        """Images [B,3,side,side], and labels at the size of the parser's output."""
        random = Random(seed)
        images, labels = [], []
        for _ in range(count):
            scene = self._scene(side, random)
            image = degrade(relight(scene.image, random), random)
            image.paste((BLANK,) * 3, mask=scene.mask((c.OUTSIDE,)))
            images.append(np.asarray(image))
            row, column = (random.randrange(OUTPUT_STRIDE) for _ in range(2))
            labels.append(np.asarray(scene.labels)[row::OUTPUT_STRIDE, column::OUTPUT_STRIDE])
        return from_pixels(torch.from_numpy(np.stack(images))), torch.from_numpy(np.stack(labels)).long()

    def _scene(self, side: int, random: Random) -> Layer:
        (kind,) = random.choices(list(_KINDS), list(_KINDS.values()))
        view = self._view(side, random, kind == "photo" and random.random() < _CROP_ON_FACE)
        if kind == "body":
            body = random.choice(self.sources.bodies)
            scene = self._varied(self._extended(body.layer, body.from_frame @ view, side, random), random)
        elif kind == "body_cutout":
            scene = self._background(side, random).under(*self._body_cutout(view, side, random))
        else:
            person = self._person(random)
            if kind == "photo":
                scene = self._extended(person, view, side, random)
                if random.random() < _FILLED_EDGES and (outside := scene.mask((c.OUTSIDE,))).getbbox():
                    scene = scene.under(self._torso(view, side, random), outside)
            else:
                scene = self._torso(view, side, random).under(*self._cutout(person, view, side))
            if random.random() < _HELD:
                scene = self._with_cover(scene, person, view, random)
        if random.random() < _NEIGHBOUR:
            scene = self._with_neighbour(scene, view, random)
        return _cut(scene, view, random) if random.random() < _CUT else scene

    def _view(self, side: int, random: Random, on_face: bool) -> Affine:
        """From the crop's pixels to the frame."""
        half = side * UNITS_PER_PIXEL / 2
        x, y = (
            (random.gauss(128, 20), random.gauss(122, 20))
            if on_face
            else (random.gauss(128, 60), random.gauss(170, 70))
        )
        x = min(max(x, SURROUND_LEFT + half), SURROUND_LEFT + SURROUND_SIDE - half) + random.gauss(0, 8)
        y = min(max(y, SURROUND_TOP + half), SURROUND_TOP + SURROUND_SIDE - half) + random.gauss(0, 8)
        scale = UNITS_PER_PIXEL * random.lognormvariate(0, 0.11)
        return similarity((side / 2, side / 2), (x, y), scale, random.gauss(0, 0.11), random.random() < 0.5)

    def _person(self, random: Random) -> Layer:
        (face,) = random.choices(self.sources.faces, cum_weights=self._cumulative_odds)
        layer = face.layer
        if random.random() < (_DARKER_SCALP if _is_bald(face) else _DARKER_SKIN) and face.lightness > 0.5:
            layer = darken_skin(layer, random)
        elif random.random() < _DYED_HAIR:
            layer = dye_hair(layer, random)
        if random.random() < _MASK:
            layer = add_mask(layer, face.box, self.sources, random)
        if random.random() < _HEADWEAR:
            layer = add_headwear(layer, face.box, self.sources, random)
        return _lengthened(layer, random.uniform(1.5, 5)) if random.random() < _LONGER else layer

    def _extended(self, layer: Layer, to_layer: Affine, side: int, random: Random) -> Layer:
        """Beyond the photo's edges: its reflection, or nothing."""
        if random.random() < _REFLECTED_EDGES:
            return layer.reflected(_MARGIN).warped(similarity((0, 0), (_MARGIN, _MARGIN)) @ to_layer, side)
        return layer.warped(to_layer, side)

    def _varied(self, body: Layer, random: Random) -> Layer:
        if random.random() < _DARKER_CLOTHES:
            body = darken_clothes(body, random)
        return darken_skin(body, random) if random.random() < _DARKER_SKIN else body

    def _body_cutout(self, view: Affine, side: int, random: Random, head: bool = True) -> tuple[Layer, Image.Image]:
        body = random.choice(self.sources.bodies)
        outline, to_body = body.outline.copy(), body.from_frame @ view
        if not head:
            outline.paste(0, (0, 0, outline.width, round(body.from_frame[1] @ (0, _CHIN, 1))))
        return self._varied(body.layer.warped(to_body, side), random), warp(outline, to_body, side)

    def _torso(self, view: Affine, side: int, random: Random) -> Layer:
        """A headless body on a background. Heads with background below them would teach holes in plain clothes."""
        return self._background(side, random).under(*self._body_cutout(view, side, random, head=False))

    def _background(self, side: int, random: Random) -> Layer:
        if random.random() < _PLAIN_BACKGROUND:
            return uniform(Image.new("RGB", (side, side), random_colour(random)))
        photo = random.choice(self.sources.backgrounds)
        span = min(photo.size) * random.uniform(0.4, 1)
        x, y = (random.uniform(0, length - span) for length in photo.size)
        crop = photo.resize((side, side), Image.Resampling.BILINEAR, (x, y, x + span, y + span))
        if random.random() < _BLURRED_BACKGROUND:
            crop = crop.filter(ImageFilter.BoxBlur(random.uniform(1, 4)))
        # Dark and brown clutter is what is taken for hair.
        gains = min(1, random.uniform(0.15, 1.5)) * np.asarray(random_gains(random, 0.15))
        return uniform(curves(crop.rotate(90 * random.randrange(4)), gains))

    def _cutout(self, person: Layer, to_layer: Affine, side: int) -> tuple[Layer, Image.Image]:
        return person.warped(to_layer, side), warp(person.mask(_PERSON, 1.5), to_layer, side)

    def _with_neighbour(self, scene: Layer, view: Affine, random: Random) -> Layer:
        """Another head or body, behind everybody who is already there."""
        place = (FRAME / 2 + random.choice((-1, 1)) * random.uniform(120, 240), random.gauss(140, 70))
        angle = random.uniform(-math.pi, math.pi) if random.random() < 0.15 else random.gauss(0, 0.2)
        to_layer = similarity(place, _CENTRE, random.uniform(0.9, 1.8), angle) @ view
        if random.random() < _WHOLE_NEIGHBOUR:
            layer, alpha = self._body_cutout(to_layer, scene.image.width, random)
        else:
            layer, alpha = self._cutout(self._person(random), to_layer, scene.image.width)
        return scene.under(layer, ImageChops.multiply(alpha, scene.mask((c.BACKGROUND, c.BACKGROUND_OR_COVER), 0.7)))

    def _with_cover(self, scene: Layer, person: Layer, view: Affine, random: Random) -> Layer:
        """Something held up to the face, pointing at its middle."""
        cutout, length = held_cutout(person, self.sources, random)
        angle, distance = random.gauss(0, 0.8), random.uniform(25, 105)
        place = (FRAME / 2 + distance * math.sin(angle), 160 + distance * math.cos(angle))
        middle = (cutout.width / 2, cutout.height / 2)
        to_cutout = similarity(place, middle, max(cutout.size) / length, random.gauss(0.7 * angle, 0.35))
        warped = warp(cutout, to_cutout @ view, scene.image.width)
        return scene.under(uniform(warped, c.COVER), warped.split()[3])
