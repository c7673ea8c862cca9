import json

import pytest
import torch

from mien_training.data.measure import Measurer
from mien_training.evaluate import skin_tone
from mien_training.evaluate.controllability import controllability, scores
from mien_training.evaluate.fid import frechet_distance
from mien_training.evaluate.predictor import read_celeba
from mien_training.evaluate.renderer import BatchRenderer
from mien_training.evaluate.sampling import sample_faces
from mien_training.factors import PARAMETERS
from mien_training.networks.model import Model
from mien_training.teachers.identity import CentredFaceRes
from mien_training.tfjs import write_weights


def test_frechet_distance_matches_its_closed_forms():
    rows = torch.randn(50, 4).double() @ torch.randn(4, 4).double()
    rows -= rows.mean(0)
    assert frechet_distance(rows, rows + 3) == pytest.approx(4 * 3**2)
    assert frechet_distance(rows, 3 * rows) == pytest.approx(2**2 * rows.T.cov().trace().item())
    other = torch.randn(60, 4).double()
    a, b = rows.T.cov(), other.T.cov()
    textbook = other.mean(0).square().sum() + (a + b).trace() - 2 * torch.linalg.eigvals(a @ b).sqrt().real.sum()
    assert frechet_distance(rows, other) == pytest.approx(textbook.item())


def test_md_leaves_out_the_driven_group_and_does_not_cancel():
    on = torch.tensor([[0.9, 0.0, 0.6, 0.5], [0.7, 0.0, 0.4, 0.5]])
    off = torch.tensor([[0.1, 1.0, 0.4, 0.5], [0.3, 1.0, 0.6, 0.5]])
    result = scores(on, off, ["Black_Hair", "Blond_Hair", "Male", "Young"], "Black_Hair")
    assert result == pytest.approx({"on": 0.8, "off": 0.2, "md": 0.1})


def test_celeba_keeps_the_photos_present_and_drops_neckwear(tmp_path):
    (tmp_path / "1.jpg").touch()
    (tmp_path / "labels.txt").write_text("2\nBald Wearing_Necktie Young\n0.jpg  1 1 -1\n1.jpg  -1 1 1\n")
    data = read_celeba(tmp_path, tmp_path / "labels.txt")
    assert (data.attributes, data.labels.tolist()) == (["Bald", "Young"], [[0, 1]])


def test_thirds_follow_the_skins_lightness():
    result = skin_tone.by_tone(torch.tensor([9.0, 1, 5, 3, 11, 7]), torch.tensor([2.0, -2, 0, -1, 3, 1]))
    assert [result[tone]["mean"] for tone in ("all", *skin_tone.TONES)] == [6, 2, 6, 10]
    assert result["darkest"]["error"] == pytest.approx(1)


def test_sliders_pair_the_sides_but_not_opposite_movements():
    named = {name: [PARAMETERS[c] for c in columns] for name, columns in skin_tone.sliders().items()}
    assert named["expression.eyeBlink"] == ["expression.eyeBlinkLeft", "expression.eyeBlinkRight"]
    assert named["expression.mouthLeft"] == ["expression.mouthLeft"]
    assert len(named) == 61


def test_faces_come_from_the_latent_gan_once_there_is_one(tmp_path):
    bank = torch.randn(10, 1)
    assert sample_faces(tmp_path, bank, 4)[0] == "gaussian"
    layers = {"first": (0.0, -50.0), "second": (1.0, 0.0), "output": (1.0, 7.0), "linear": (3.0, 1.0)}
    weights = {f"{name}/kernel": torch.tensor([[kernel]]) for name, (kernel, _) in layers.items()}
    weights |= {f"{name}/bias": torch.tensor([bias]) for name, (_, bias) in layers.items()}
    (tmp_path / "latent-gan.json").write_text(json.dumps(write_weights(tmp_path / "latent-gan.bin", weights, True)))
    sampler, rows = sample_faces(tmp_path, bank, 20_000)
    assert sampler == "latent GAN"
    assert (rows.mean().item(), rows.std().item()) == pytest.approx((-50 * 0.2 * 0.2 + 7 + 1, 3), abs=0.05)


def test_the_shipped_model_follows_sliders_and_keeps_identity(
    shared, shipped_checkpoint, teachers, faces, tmp_path, monkeypatch
):
    monkeypatch.setattr(skin_tone, "sliders", lambda: {"pose.yaw": [0]})
    renderer = BatchRenderer(Model.frozen(shipped_checkpoint), compiled=False)
    encoded, bank = renderer.encode(faces[:6]), shipped_checkpoint["bank.theta"].float()
    recogniser = CentredFaceRes(shared / "teachers")
    result = skin_tone.skin_tone(renderer, encoded, Measurer(teachers), recogniser, bank, tmp_path / "tones.jpg")
    assert result["likeness"]["all"]["mean"] == pytest.approx(0.75, abs=0.08)
    assert result["sliders"]["pose.yaw"]["all"]["mean"] == pytest.approx(0.82, abs=0.05)

    def dark_hair(images):
        hair = teachers.masks(images)[:, :1]
        return (-20 * ((images * hair).mean((1, 2, 3)) / hair.mean((1, 2, 3)) + 0.3))[:, None].repeat(1, 2)

    colours = {"greyness": 0.5, "redness": 0.35}
    preset = {"factor": "hair_colour", "on": colours | {"melanin": 0.9}, "off": colours | {"melanin": 0.15}}
    driven = controllability(renderer, encoded, {"Dark": preset}, dark_hair, ["Dark", "Twin"], tmp_path / "hair.jpg")
    assert driven["mean"]["on"] > 0.8 > 0.2 > driven["mean"]["off"]
