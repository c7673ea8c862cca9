import json
from pathlib import Path

import numpy as np
import pytest
import torch
from torch import nn
from torch.nn import functional as F

from mien_training.checkpoint import prefixed, write_tensors
from mien_training.errors import InputError
from mien_training.export.golden_networks import write_seeded_cases
from mien_training.export.graph import trace
from mien_training.export.networks import ARCHITECTURES, export_network
from mien_training.networks.unet import Enlarger, Inpainter

FIXTURES = Path(__file__).parents[2] / "test/networks"


def read_networks(folder):
    return json.loads((folder / "networks.json").read_text())["networks"]


class Around(nn.Module):
    def __init__(self, function, **settings):
        super().__init__()
        self.function, self.conv = function, nn.Conv2d(4, 4, 3, **{"padding": 1} | settings)

    def forward(self, x):
        return self.function(self.conv(x))


def test_the_editors_fixtures_are_what_the_exporter_writes(tmp_path):
    write_seeded_cases(tmp_path)
    written, kept = read_networks(tmp_path), read_networks(FIXTURES)
    for name in ARCHITECTURES:
        assert written[name]["operations"] == kept[name]["operations"]
        for file in (f"{name}.bin", f"{name}.f32"):
            assert np.allclose(np.fromfile(tmp_path / file, "<f4"), np.fromfile(FIXTURES / file, "<f4"), atol=1e-3)


def test_an_activation_is_fused_only_if_nothing_else_reads_its_input():
    fused, _ = trace(Around(lambda x: F.leaky_relu(x, 0.1)))
    apart, _ = trace(Around(lambda x: x + F.leaky_relu(x, 0.1)))
    assert [(step["op"], step["slope"]) for step in fused] == [("convolve", 0.1)]
    assert [(step["op"], step.get("slope")) for step in apart] == [("convolve", 1), ("activate", 0.1), ("add", None)]


@pytest.mark.parametrize(
    "network",
    [
        Around(torch.tanh),
        Around(lambda x: F.interpolate(x, scale_factor=3)),
        Around(lambda x: x[:, :, :2]),
        Around(lambda x: x, dilation=2),
        Around(lambda x: x, padding=0),
    ],
)
def test_what_the_editor_cannot_run_is_refused(network):
    with pytest.raises(NotImplementedError, match="The editor cannot run"):
        trace(network)


def test_an_export_keeps_the_folders_other_networks(tmp_path):
    write_tensors(tmp_path / "eyes.safetensors", prefixed("net", Inpainter().state_dict()))
    write_tensors(tmp_path / "enlarger.safetensors", Enlarger(16, 16).state_dict())
    export_network("inpainter", tmp_path / "eyes.safetensors", tmp_path, "eyes")
    export_network("enlarger", tmp_path / "enlarger.safetensors", tmp_path)
    networks = read_networks(tmp_path)
    assert list(networks) == ["enlarger", "eyes"]
    assert networks["eyes"]["input"] == {"height": 96, "width": 192, "channels": 4}
    assert (tmp_path / "eyes.bin").stat().st_size == networks["eyes"]["file"]["bytes"]

    with pytest.raises(InputError, match="does not hold the weights of the parser"):
        export_network("parser", tmp_path / "eyes.safetensors", tmp_path)
    with pytest.raises(InputError, match="cannot name a network"):
        export_network("enlarger", tmp_path / "enlarger.safetensors", tmp_path, "../enlarger")
