"""Differentiable measurements of an aligned face: the inputs from which theta is calibrated."""

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from ..factors import EXPRESSIONS
from ..networks.rotation import head_axes
from ..teachers.bundle import Teachers
from ..teachers.mediapipe import BLENDSHAPES

# Sets of MediaPipe face-mesh vertices. "right" and "left" are the subject's.
_SETS = {
    "right": [33, 133, 234, 127, 93],
    "left": [263, 362, 454, 356, 323],
    "top": [10, 151, 9, 109, 338],
    "bottom": [2, 98, 327, 94, 97, 326],
    "skin": [50, 101, 118, 36, 205, 100, 280, 330, 347, 266, 425, 329, 6, 197, 195, 9, 151],
    "moustache": [164, 167, 165, 92, 393, 391, 322],
    "chin": [200, 199, 175, 201, 421, 208, 428, 194, 418, 32, 262, 171, 396],
    "cheeks": [214, 192, 210, 135, 169, 211, 434, 416, 430, 364, 394, 431],
    "lines": [151, 108, 337, 9, 8, 117, 118, 119, 346, 347, 348, 111, 340, 143, 372, 205, 425],
    "brow_top": [107, 66, 336, 296, 105, 63, 334, 293],
    "brow_bottom": [55, 65, 285, 295, 52, 53, 282, 283],
    "lip_outer": [39, 37, 267, 269, 181, 84, 17, 314, 405],
    "lip_inner": [81, 82, 312, 311, 178, 87, 14, 317, 402],
    "upper_lid": [246, 161, 160, 159, 158, 466, 388, 387, 386, 385],
    "above_lid": [247, 30, 29, 27, 28, 467, 260, 259, 257, 258],
    "lower_lid": [7, 163, 144, 145, 153, 249, 390, 373, 374, 380],
    "below_lid": [25, 110, 24, 23, 22, 255, 339, 254, 253, 252],
    "iris_centre": [468, 468, 468, 473, 473, 473],
    "iris_rim": [469, 471, 472, 474, 476, 477],
    "expressions": [BLENDSHAPES.index(name) for name in EXPRESSIONS],
}
_GAZE = (
    {"eyeLookOutLeft": 1, "eyeLookInRight": 1, "eyeLookInLeft": -1, "eyeLookOutRight": -1},
    {"eyeLookUpLeft": 1, "eyeLookUpRight": 1, "eyeLookDownLeft": -1, "eyeLookDownRight": -1},
)


def _sample(image: Tensor, points: Tensor) -> Tensor:
    """[B, points, channels] of an image of any size, at points in 256 px coordinates."""
    grid = points[:, None, :, :2] / 128 - 1
    return F.grid_sample(image, grid, padding_mode="border", align_corners=False)[:, :, 0].transpose(1, 2)


def _opponent(rgb: Tensor) -> Tensor:
    """Log lightness, red against blue, and green against the two."""
    red, green, blue = (rgb + 0.06).log().unbind(-1)
    return torch.stack((0.3 * red + 0.6 * green + 0.1 * blue, red - blue, green - (red + blue) / 2), -1)


def _masked_mean(image: Tensor, mask: Tensor, prior: Tensor) -> Tensor:
    """Mean colour under a mask, tending to `prior` as the mask empties."""
    return ((image * mask).mean((2, 3)) + 0.002 * prior) / (mask.mean((2, 3)) + 0.002)


def _normals(mesh: Tensor, triangles: Tensor) -> Tensor:
    a, b, c = mesh[triangles].unbind(1)
    faces = torch.linalg.cross(b - a, c - a).repeat_interleave(3, 0)
    normals = torch.zeros_like(mesh).index_add(0, triangles.flatten(), faces)
    return F.normalize(normals * -normals[:, 2].sum().sign(), dim=1)


def _skin_weights(mesh: Tensor, normals: Tensor) -> Tensor:
    """How well each vertex shows the light: clear of the features, facing forward, and best above any beard."""
    features = [i for name in ("upper_lid", "lower_lid", "brow_top", "brow_bottom", "lip_outer") for i in _SETS[name]]
    clear = torch.cdist(mesh[:, :2], mesh[[*features, 133, 362, 61, 291, 2, 98, 327], :2]).amin(1) > 7
    return clear * (normals[:, 2] < -0.3) * torch.where(mesh[:, 1] > mesh[2, 1], 0.3, 1.0)


class Measurer(nn.Module):
    """Takes images of 256 px."""

    def __init__(self, teachers: Teachers) -> None:
        super().__init__()
        self.teachers = teachers
        for name, ids in _SETS.items():
            self.register_buffer(name, torch.tensor(ids))
        self.gaze = nn.Buffer(torch.tensor([[axis.get(name, 0) / 2 for axis in _GAZE] for name in BLENDSHAPES]))
        self.brown = nn.Buffer(torch.tensor([0.3, 0.24, 0.2]))
        self.normals = nn.Buffer(_normals(teachers.mean_mesh, teachers.triangles))
        self.bare = nn.Buffer(_skin_weights(teachers.mean_mesh, self.normals))

    def forward(self, image: Tensor, masks: Tensor) -> dict[str, Tensor]:
        """Every measurement but identity, with the mesh's `points` and the logit of a face's `presence`."""
        points, presence = self.teachers.landmarks(image)
        measured = self.geometry(points) | {"points": points, "presence": presence}
        return measured | self.colours(image, points, F.avg_pool2d(masks, 4), measured["pose"])

    def _at(self, points: Tensor, name: str) -> Tensor:
        return points.index_select(1, self.get_buffer(name))

    def geometry(self, points: Tensor) -> dict[str, Tensor]:
        across = self._at(points, "left").mean(1) - self._at(points, "right").mean(1)
        down = self._at(points, "bottom").mean(1) - self._at(points, "top").mean(1)
        x = F.normalize(across, dim=1, eps=1)
        z = F.normalize(torch.linalg.cross(x, down), dim=1, eps=1)
        axes = torch.stack((x, torch.linalg.cross(z, x), z), 2)
        shape = (points - points.mean(1, keepdim=True)) @ axes
        shape = shape / (across.norm(dim=1)[:, None, None] + 1)
        shapes = self.teachers.blendshapes(points[..., :2])
        return {
            "pose": torch.stack((x[:, 2], -z[:, 1]), 1).clamp(-0.98, 0.98).asin(),
            "head_shape": shape[:, :468].flatten(1),
            "expression": self._at(shapes, "expressions"),
            "eye_rotation": shapes @ self.gaze,
        }

    def colours(self, image: Tensor, points: Tensor, masks: Tensor, pose: Tensor) -> dict[str, Tensor]:
        """`masks` holds hair and person probabilities at 64 px."""
        full = (image / 2 + 0.5).contiguous()
        half, quarter = F.avg_pool2d(full, 2), F.avg_pool2d(full, 4)
        grey = (full.mean(1, keepdim=True) + 0.1).log()
        ripples = grey - F.avg_pool2d(grey, 5, 1, 2, count_include_pad=False)
        roughness = (F.avg_pool2d(ripples.square(), 8) + 2e-5).log()

        def between(a: str, b: str, share: float) -> Tensor:
            return torch.lerp(self._at(points, a), self._at(points, b), share)

        def colour(source: Tensor, where: Tensor) -> Tensor:
            return _opponent(_sample(source, where).mean(1))

        def rough(name: str) -> Tensor:
            return _sample(roughness, self._at(points, name)).mean((1, 2))

        skin = colour(quarter, self._at(points, "skin"))
        lips = colour(half, between("lip_outer", "lip_inner", 0.45)) - skin
        brows = skin[:, None, 0] - _opponent(_sample(half, between("brow_top", "brow_bottom", 0.6)))[..., 0]
        iris = colour(full, between("iris_centre", "iris_rim", 0.6))
        beard = [
            (skin - colour(quarter, self._at(points, name)))[:, :2].sum(1) for name in ("moustache", "chin", "cheeks")
        ]
        stubble = (rough("moustache") + rough("chin") + rough("cheeks")) / 3 - rough("skin")
        hair = _opponent(_masked_mean(quarter, masks[:, :1].square(), self.brown))
        return {
            "illumination": self._illumination(quarter, points, masks, pose),
            "hair_colour": torch.stack((-hair[:, 0].exp().sqrt(), -hair[:, 1], -hair[:, 2]), 1),
            "hair_style": F.avg_pool2d(masks[:, :1], 2).flatten(1),
            "eye_colour": torch.stack((iris[:, 0], -iris[:, 1], iris[:, 2]), 1),
            "texture": torch.stack(
                (skin[:, 0].exp(), skin[:, 1], -skin[:, 2], -lips[:, 0], -lips[:, 2], rough("lines")), 1
            ),
            "beard_style": torch.stack((sum(beard, 0.5 * stubble), beard[0], beard[2], stubble), 1),
            "eyebrow_style": torch.stack((brows.mean(1), brows[:, :4].mean(1) - brows[:, 4:].mean(1)), 1),
            "upper_eyelash_style": (skin - colour(full, between("upper_lid", "above_lid", 0.2)))[:, :1],
            "lower_eyelash_style": (skin - colour(full, between("lower_lid", "below_lid", 0.3)))[:, :1],
            "background": _opponent(_masked_mean(quarter, (1 - masks[:, 1:]).square(), self.brown)),
        }

    def _illumination(self, image: Tensor, points: Tensor, masks: Tensor, pose: Tensor) -> Tensor:
        """Slopes of the skin's log lightness on low spherical harmonics of its camera-space normal."""
        x, y, z = (self.normals @ head_axes(pose)).unbind(-1)
        up, front = -y, -z
        basis = torch.stack((x, up, front, x * up, x * (front - 0.75), up * (front - 0.75)), -1)
        hair = _sample(masks, points[:, :468])[..., 0]
        weight = (self.bare * (4 * front - 0.4).clamp(0, 1) * (1.01 - hair))[..., None] + 1e-6
        weight = weight / weight.sum(1, keepdim=True)
        basis = basis - (weight * basis).sum(1, keepdim=True)
        lightness = _opponent(_sample(image, points[:, :468]))[..., :1]
        return (weight * basis * lightness).sum(1) / ((weight * basis.square()).sum(1) + 1e-4)
