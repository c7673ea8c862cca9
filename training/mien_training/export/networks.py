"""Writes U-Nets into the editor's networks folder: networks.json, and a weight file for each."""

import json
import re
from pathlib import Path

from torch import nn

from ..checkpoint import Tensors, part, read_tensors
from ..errors import InputError
from ..networks.parser import Parser
from ..networks.unet import Enlarger, Inpainter
from ..parser.classes import CLASSES
from ..parser.geometry import INPUT_SIDE
from ..tfjs import write_weights
from .graph import trace

ARCHITECTURES = ("parser", "inpainter", "enlarger")
_INPAINTER_SIZE = (96, 192)
Shape = tuple[int, int, int]  # height, width, channels


def write_network(folder: Path, name: str, network: nn.Module, shape: Shape, half: bool = True) -> None:
    """Adds or replaces one network. `shape` is the input that it was trained for."""
    if not re.fullmatch(r"[\w-]+", name, re.ASCII):
        raise InputError(f'"{name}" cannot name a network: use letters, digits, "_" and "-".')
    path = folder / "networks.json"
    others = json.loads(path.read_bytes())["networks"] if path.exists() else {}
    operations, weights = trace(network)
    folder.mkdir(parents=True, exist_ok=True)
    entry = {
        "input": dict(zip(("height", "width", "channels"), shape, strict=True)),
        "operations": operations,
        "file": write_weights(folder / f"{name}.bin", weights, half),
    }
    networks = dict(sorted((others | {name: entry}).items()))
    path.write_text(json.dumps({"format": 1, "networks": networks}, separators=(",", ":")) + "\n")


def _untrained(architecture: str, state: Tensors) -> tuple[nn.Module, Shape]:
    if architecture == "parser":
        return Parser(len(CLASSES)), (INPUT_SIDE, INPUT_SIDE, 3)
    if architecture == "inpainter":
        return Inpainter(), (*_INPAINTER_SIZE, 4)
    height, width = (8 * side for side in state["place"].shape[2:])
    return Enlarger(height, width), (height, width, 4)


def load_network(architecture: str, weights: Path) -> tuple[nn.Module, Shape]:
    """A file that also holds a critic has the network under `net`."""
    saved = read_tensors(weights)
    state = part("net", saved) or saved
    try:
        network, shape = _untrained(architecture, state)
        network.load_state_dict(state)
    except (KeyError, RuntimeError) as error:
        raise InputError(f"{weights} does not hold the weights of the {architecture}.") from error
    return network.eval().requires_grad_(False), shape


def export_network(architecture: str, weights: Path, folder: Path, name: str | None = None) -> None:
    write_network(folder, name or architecture, *load_network(architecture, weights))
