"""Reads the parser's data folder, which training/README.md describes."""

import hashlib
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageFilter, ImageStat

from ..errors import InputError
from ..images import FRAME, list_images
from . import classes as c
from .geometry import Affine, Box, similarity
from .layers import Layer

SPLITS = ("train", "tuning", "test")
_TEST_SHARE, _TUNING_SHARE = 0.06, 0.04

# CelebAMask-HQ's 19 labels. Nose, ears and neck are skin; earrings and necklaces are clothes.
FACE_SKIN = 1
_FACE_CLASSES = np.array([
    c.BACKGROUND, c.SKIN, c.SKIN, c.GLASSES, c.EYES, c.EYES, c.BROWS, c.BROWS, c.SKIN, c.SKIN,
    c.MOUTH, c.LIPS, c.LIPS, c.HAIR, c.HEADWEAR, c.CLOTHES, c.CLOTHES, c.SKIN, c.CLOTHES,
], np.uint8)  # fmt: skip
# That set marks hands and microphones as background, so background this near the mouth may be a cover.
_COVER_ZONE = np.s_[110:, 64:192]
_CHEEKS = np.s_[130:160, 84:172]
# Beard probabilities, in 0..255. Between the two, a pixel may be skin or beard.
_SURELY_SKIN, _SURELY_BEARD = 70, 150

# Clothing Co-Parsing's labels. All the others are clothes.
_BODY_CLASSES = {
    0: c.BACKGROUND, 17: c.ANY_FACE_PART, 19: c.HAIR, 20: c.HEADWEAR, 37: c.ANY_CLOTH, 41: c.SKIN, 47: c.ANY_FACE_PART,
}  # fmt: skip
_FIGURE_HEIGHT = 1430  # of a standing adult, in frame units
_KEPT_HEIGHT = 760  # the legs are never in the surround
_CROWN = 8  # the top of the hair, in frame units
_CLOTH_PATCH = 64


@dataclass(frozen=True)
class Face:
    layer: Layer  # the aligned frame
    box: Box  # of the face's skin
    lightness: float  # of the cheeks, in 0..1


@dataclass(frozen=True)
class Body:
    layer: Layer
    outline: Image.Image  # 255 on the person
    from_frame: Affine


@dataclass(frozen=True)
class Sources:
    faces: list[Face]
    bodies: list[Body]
    backgrounds: list[Image.Image]
    cloth: list[Image.Image]
    masks: list[Image.Image]  # these three are RGBA
    hands: list[Image.Image]
    objects: list[Image.Image]


def read_image(path: Path, mode: str | None = None) -> Image.Image:
    try:
        with Image.open(path) as image:
            return image.convert(mode) if mode else image.copy()
    except OSError as error:
        raise InputError(f"{path} cannot be read: {error}") from error


def face_photos(data: Path, split: str | None = None) -> list[Path]:
    """The splits follow a hash of the names, so every machine makes the same ones."""
    paths = sorted(list_images(data / "faces/photos"), key=lambda path: hashlib.sha256(path.stem.encode()).digest())
    test = max(1, round(_TEST_SHARE * len(paths)))
    held_out = test + max(1, round(_TUNING_SHARE * len(paths)))
    return {None: paths, "test": paths[:test], "tuning": paths[test:held_out], "train": paths[held_out:]}[split]


def beside(photo: Path, folder: str) -> Path:
    return photo.parent.parent / folder / f"{photo.stem}.png"


def read_marks(photo: Path, side: int) -> NDArray[np.uint8]:
    """CelebAMask-HQ's own labels."""
    path = beside(photo, "labels")
    marks = np.asarray(read_image(path).resize((side, side), Image.Resampling.NEAREST))
    if marks.ndim != 2 or marks.max() >= len(_FACE_CLASSES):
        raise InputError(f"{path} must have one channel, with labels 0 to {len(_FACE_CLASSES) - 1}.")
    return marks


def classes_of(marks: NDArray[np.uint8]) -> NDArray[np.uint8]:
    return _FACE_CLASSES[marks]


def _shrunk_marks(photo: Path) -> NDArray[np.uint8]:
    """Picking one pixel of every four shifts the labels, so alternate photos pick opposite corners."""
    corner = hashlib.sha256(photo.stem.encode()).digest()[-1] % 2
    return read_marks(photo, 2 * FRAME)[corner::2, corner::2]


def read_face(photo: Path) -> Face:
    image = read_image(photo, "RGB").resize((FRAME, FRAME), Image.Resampling.BOX)
    marks = _shrunk_marks(photo)
    # The outermost pixels are often left unmarked, which would draw lines through reflections.
    labels = np.pad(classes_of(marks)[2:-2, 2:-2], 2, "edge")
    near_mouth = labels[_COVER_ZONE]
    near_mouth[near_mouth == c.BACKGROUND] = c.BACKGROUND_OR_COVER
    if (path := beside(photo, "beards")).exists():
        beard, skin = np.asarray(read_image(path, "L").resize((FRAME, FRAME))), labels == c.SKIN
        labels[skin & (beard > _SURELY_SKIN)] = c.SKIN_OR_BEARD
        labels[skin & (beard > _SURELY_BEARD)] = c.BEARD
    cheeks = np.zeros_like(marks)
    cheeks[_CHEEKS] = marks[_CHEEKS] == FACE_SKIN
    lightness = ImageStat.Stat(image.convert("L"), Image.fromarray(cheeks) if cheeks.any() else None).median[0] / 255
    box = Image.fromarray(marks == FACE_SKIN).getbbox() or (0, 0, FRAME, FRAME)
    return Face(Layer(image, Image.fromarray(labels)), box, lightness)


def read_body(photo: Path) -> Body:
    """A standing figure. Its head is found from the outline, as these photos have no landmarks."""
    marks = Image.fromarray(np.asarray(read_image(beside(photo, "labels"))))
    box = marks.getbbox()
    if box is None:
        raise InputError(f"{beside(photo, 'labels')} marks no person.")
    top, scale = box[1], (box[3] - box[1]) / _FIGURE_HEIGHT
    labels = np.array(marks.point([_BODY_CLASSES.get(mark, c.CLOTHES) for mark in range(256)]))
    head = labels[top : top + round(FRAME * scale)]
    centre = np.nonzero(head[: len(head) * 2 // 3 + 1])[1].mean()
    head[head == c.SKIN] = c.ANY_FACE_PART
    # These outlines follow superpixels, and are often a pixel or two out.
    edges = Image.fromarray(labels).filter(ImageFilter.FIND_EDGES).filter(ImageFilter.MaxFilter(3))
    labels[np.asarray(edges) > 0] = c.UNKNOWN
    upper = (0, 0, marks.width, top + round(_KEPT_HEIGHT * scale))
    layer = Layer(read_image(photo, "RGB").crop(upper), Image.fromarray(labels).crop(upper))
    outline = marks.crop(upper).point([0] + [255] * 255).convert("L").filter(ImageFilter.BoxBlur(0.7))
    return Body(layer, outline, similarity((FRAME / 2, _CROWN), (centre, top), scale))


def _cloth_patches(bodies: list[Body]) -> list[Image.Image]:
    """The middle of each torso that shows only clothes."""
    corners = [(body, (body.from_frame @ (FRAME / 4, 2 * FRAME, 1)).astype(int)) for body in bodies]
    boxes = [(body.layer, (x, y, x + _CLOTH_PATCH, y + _CLOTH_PATCH)) for body, (x, y, _) in corners]
    return [layer.image.crop(box) for layer, box in boxes if np.all(np.asarray(layer.labels.crop(box)) == c.CLOTHES)]


def read_sources(data: Path) -> Sources:
    def folder(name: str, mode: str) -> list[Image.Image]:
        return [read_image(path, mode) for path in list_images(data / name)]

    def middle(image: Image.Image) -> Image.Image:
        return image.crop((image.width // 4, image.height // 4, image.width * 3 // 4, image.height * 3 // 4))

    photos = face_photos(data, "train")
    if not photos:
        raise InputError(f"{data / 'faces/photos'} needs at least three photos.")
    bodies = [read_body(path) for path in list_images(data / "bodies/photos")]
    return Sources(
        faces=[read_face(path) for path in photos],
        bodies=bodies,
        backgrounds=folder("backgrounds", "RGB"),
        cloth=[*map(middle, folder("cutouts/cloth", "RGB")), *_cloth_patches(bodies)],
        masks=folder("cutouts/masks", "RGBA"),
        hands=folder("cutouts/hands", "RGBA"),
        objects=folder("cutouts/objects", "RGBA"),
    )
