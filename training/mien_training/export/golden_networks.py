"""PyTorch's outputs, for checking the editor's U-Net executors. src/networks/unet.test.ts makes the same inputs."""

from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn

from ..images import FRAME, from_pixels, read_pixels
from ..networks.parser import Parser
from ..networks.unet import Enlarger, Inpainter
from ..parser.geometry import INPUT_SIDE, SURROUND_LEFT, SURROUND_TOP, UNITS_PER_PIXEL
from .networks import Shape, load_network, write_network

_PARSER_SAMPLING = 7  # every seventh cell of the parser's logits is kept, which meets both parities


def _seeded(network: nn.Module) -> nn.Module:
    """Every weight and statistic is random, so that a step that is skipped changes the output."""
    random = np.random.default_rng(0)
    for name, value in network.state_dict().items():
        draws = torch.tensor(random.standard_normal(value.shape))
        if name.endswith(".weight") and value.ndim == 4:
            value.copy_(draws / value[0].numel() ** 0.5)
        elif name.endswith((".weight", ".running_var")):
            value.copy_((0.3 * draws).exp())
        else:
            value.copy_(0.3 * draws)
    return network.eval().requires_grad_(False)


def _pattern(shape: Shape) -> Tensor:
    indices = torch.arange(shape[0] * shape[1] * shape[2])
    return (indices.square() % 1009).double().sin().float().view(1, *shape).permute(0, 3, 1, 2)


def _surround(face: Path) -> Tensor:
    """An aligned face on mid-grey, by nearest sampling."""
    margin = FRAME
    padded = nn.functional.pad(from_pixels(read_pixels([face], FRAME)), [margin] * 4)
    cells = ((torch.arange(INPUT_SIDE).double() + 0.25) * UNITS_PER_PIXEL).long() + margin
    return padded[:, :, cells + SURROUND_TOP][..., cells + SURROUND_LEFT]


def _write(path: Path, output: Tensor) -> None:
    output[0].permute(1, 2, 0).numpy().astype("<f4").tofile(path)


def write_seeded_cases(folder: Path) -> None:
    """Widths that are no multiples of four, and inputs that are not square, test the executors' edges."""
    cases: dict[str, tuple[nn.Module, Shape]] = {
        "parser": (Parser(3, (4, 6, 8, 9, 8)), (128, 64, 3)),
        "inpainter": (Inpainter((8, 6, 10, 8)), (32, 64, 4)),
        "enlarger": (Enlarger(16, 32, (8, 6, 10, 8)), (16, 32, 4)),
    }
    for name, (network, shape) in cases.items():
        write_network(folder, name, _seeded(network), shape, half=False)
        _write(folder / f"{name}.f32", network(_pattern(shape)))


def write_golden_networks(parser: Path, face: Path, folder: Path) -> None:
    write_seeded_cases(folder)
    logits = load_network("parser", parser)[0](_surround(face))
    _write(folder / "shipped-parser.f32", logits[..., ::_PARSER_SAMPLING, ::_PARSER_SAMPLING])
