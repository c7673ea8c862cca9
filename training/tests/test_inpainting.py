import json
import random

import numpy as np
import pytest
import torch
from PIL import Image, ImageDraw
from stand_ins import stand_in_teachers

from mien_training.averages.registration import register, sample
from mien_training.checkpoint import write_tensors
from mien_training.export.networks import load_network
from mien_training.inpainting import eyes, mouth
from mien_training.inpainting.faces import Region, crop
from mien_training.inpainting.filters import blur, fill
from mien_training.inpainting.train import train_inpainter

SKIN, WHITE, IRIS = (205, 150, 125), (235, 232, 225), (60, 40, 30)


def ellipse(x, y, across, down, count):
    """From its left end, over the top."""
    angles = np.linspace(0, 2 * np.pi, count, endpoint=False)
    return np.c_[x - across * np.cos(angles), y - down * np.sin(angles)]


def write_faces(folder):
    """One drawn face, with the landmarks that the network would have measured."""
    points, image = np.zeros((478, 3), np.float32), Image.new("RGB", (768, 768), SKIN)
    draw = ImageDraw.Draw(image)
    points[mouth.INNER_LIPS, :2] = ellipse(128, 190, 26, 5, 20)
    draw.polygon((3 * points[mouth.INNER_LIPS, :2]).ravel().tolist(), WHITE)
    for (outline, iris), x, way in zip(eyes.EYES, (97, 159), (1, -1), strict=True):
        points[outline, :2] = ellipse(x, 121, 13 * way, 4.5, 16)
        points[iris : iris + 5, :2] = np.r_[[[x, 121]], ellipse(x, 121, 5.5, 5.5, 4)]
        draw.polygon((3 * points[outline, :2]).ravel().tolist(), WHITE)
        draw.circle((3 * x, 363), 16, IRIS)
    folder.mkdir(parents=True)
    image.save(folder / "0.png")
    write_tensors(folder / "landmarks.safetensors", {"points": torch.tensor(points[None]), "presence": torch.ones(1)})


@pytest.fixture(scope="module")
def data(tmp_path_factory):
    folder = tmp_path_factory.mktemp("inpainting")
    write_faces(folder / "faces")
    write_faces(folder / "closed/faces")
    (folder / "closed/eyes").mkdir()
    Image.open(folder / "faces/0.png").crop((225, 280, 357, 412)).save(folder / "closed/eyes/0.png")
    write_tensors(folder / "vgg.safetensors", dict(stand_in_teachers().vgg.named_buffers(recurse=False)))
    return folder


@pytest.mark.parametrize("part", [mouth.Mouths, eyes.Eyes])
def test_a_sketch_differs_from_its_photo_only_in_the_hole(data, part):
    random.seed(0)
    np.random.seed(0)
    examples = part(data, data)
    for _ in range(25):
        sketch, hole, real = examples.example()
        assert all(((each > -1e-3) & (each < 1.1)).all() for each in (sketch, hole, real))
        assert ((sketch - real).abs() * hole).mean() > 0
        assert ((sketch - real).abs() <= hole + 1e-4).all()


def test_a_crop_and_its_landmarks_agree():
    image = Image.new("RGB", (512, 512))
    ImageDraw.Draw(image).circle((270, 250), 5, "white")
    region, choices = Region(image, np.float32([[270.5, 250.5]]), 512), random.Random(0)
    for mirrored in [False, True] * 5:
        frame, angle = choices.uniform(300, 900), choices.uniform(-0.5, 0.5)
        rgb, ((x, y),) = crop(region, np.float32([256, 256]), frame, angle, mirrored, (96, 64))
        weights = rgb[0] / rgb[0].sum()
        assert float(weights.sum(0) @ (torch.arange(96) + 0.5)) == pytest.approx(x, abs=0.3)
        assert float(weights.sum(1) @ (torch.arange(64) + 0.5)) == pytest.approx(y, abs=0.3)


def test_a_fill_takes_nothing_from_the_hole():
    known = torch.ones(1, 40, 40)
    known[:, 12:28, 12:28] = 0
    assert torch.allclose(fill(0.3 + 5 * (1 - known), known, 2), torch.tensor(0.3), atol=1e-3)


def test_registration_brings_a_shifted_picture_onto_another():
    wanted = blur(torch.randn(1, 64, 64), 3)
    shifted = wanted.roll((1, -2), (1, 2))
    moved = sample(shifted, register(shifted, wanted, torch.ones(1, 64, 64), 5))
    before, after = ((each - wanted)[:, 8:-8, 8:-8].abs().mean() for each in (shifted, moved))
    assert after < 0.3 * before


def test_training_resumes_and_leaves_a_network_for_the_editor(data, tmp_path):
    for seconds in (1, 4):
        train_inpainter("mouth", data, tmp_path, data, seconds)
    records = [json.loads(line) for line in (tmp_path / "mouth.jsonl").read_text().splitlines()]
    assert records[-1]["seconds"] >= 4
    assert records[-1]["steps"] >= records[0]["steps"] > 0
    network, shape = load_network("inpainter", tmp_path / "mouth.safetensors")
    masked = torch.rand(1, 4, *shape[:2]) * torch.tensor([1, 1, 1, 0]).view(4, 1, 1)
    assert torch.equal(network(masked), masked[:, :3])
