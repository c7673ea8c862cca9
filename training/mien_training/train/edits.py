"""Counterfactual edits: a photo's parameters with some taken from another photo."""

import torch
from torch import Tensor, nn

from ..factors import EXPRESSIONS, THETA, THETA_SIZE

_LOCAL = ("eye_colour", "eyebrow_style", "beard_style", "upper_eyelash_style", "lower_eyelash_style", "texture")
# The factors that a kind of edit may replace, the chance for each, and the region it must leave alone.
_KINDS = (
    (("pose",), 1.0, "background"),
    (("pose",), 1.0, "background"),
    (("pose", "expression", "eye_rotation", "illumination"), 0.7, "background"),
    (("expression", "eye_rotation"), 0.7, "not face"),
    (("expression", "eye_rotation"), 0.7, "not face"),
    (("expression", "eye_rotation"), 0.5, "not face"),
    (("expression",), 1.0, "not face"),
    (("hair_colour",), 1.0, "not hair"),
    (("hair_colour",), 1.0, "not hair"),
    (("illumination",), 1.0, "background"),
    (("illumination", "background"), 0.8, "none"),
    (_LOCAL, 0.4, "not face"),
    (_LOCAL, 0.4, "not face"),
    (("identity", "head_shape"), 0.8, "background"),
    (("identity", "head_shape", "hair_style", "hair_colour"), 0.7, "background"),
    (("pose", "illumination", "background", "expression"), 0.5, "none"),  # also draws a new detail code
)
_MOVES = 7  # the first kinds only move the face, so its textures must stay as they are
_REGIONS = ("background", "not face", "not hair")


def _expression_part(name: str) -> int:
    """Brows, left eye, right eye and mouth are replaced independently, which teaches winks."""
    return 0 if name.startswith("brow") else 1 + name.endswith("Right") if name.startswith("eye") else 3


class Edits(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        chance, group = torch.zeros(len(_KINDS), THETA_SIZE), torch.zeros(THETA_SIZE, dtype=torch.long)
        for index, part in enumerate(THETA.values()):
            group[part] = 4 + index
        group[THETA["expression"]] = torch.tensor([_expression_part(name) for name in EXPRESSIONS])
        for row, (names, probability, _) in enumerate(_KINDS):
            for name in names:
                chance[row, THETA[name]] = probability
        regions = torch.tensor([[float(kind[2] == region) for region in _REGIONS] for kind in _KINDS])
        self.chance, self.group, self.regions = (nn.Buffer(x, persistent=False) for x in (chance, group, regions))

    def draw_kinds(self, count: int) -> Tensor:
        """Consecutive kinds from a random start, so that sixteen edits are one of each."""
        device = self.group.device
        return (torch.randint(len(_KINDS), (1,), device=device) + torch.arange(count, device=device)) % len(_KINDS)

    def forward(self, kinds: Tensor, own: Tensor, donor: Tensor) -> Tensor:
        draws = torch.rand(len(kinds), 4 + len(THETA), device=own.device)
        draws[:, 2] = torch.where(
            torch.rand_like(draws[:, 2]) < 0.6, draws[:, 1], draws[:, 2]
        )  # most edits change both eyes
        return torch.where(draws[:, self.group] < self.chance[kinds], donor, own)

    def untouched(self, kinds: Tensor, hair: Tensor, person: Tensor, face: Tensor) -> Tensor:
        """For each edit, the pixels that it must not change."""
        choices = 1 - torch.cat((person, face, hair), 1)
        return (choices * self.regions[kinds][:, :, None, None]).sum(1, keepdim=True)


def only_moves(kinds: Tensor) -> Tensor:
    return kinds < _MOVES


def redraws_detail(kinds: Tensor) -> Tensor:
    return kinds == len(_KINDS) - 1
