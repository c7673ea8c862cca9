import json
from random import Random

import numpy as np
import pytest
import torch
from PIL import Image, ImageDraw
from torch import nn

from mien_training.__main__ import main
from mien_training.checkpoint import read_tensors, write_tensors
from mien_training.errors import InputError
from mien_training.parser import classes as c
from mien_training.parser import scenes, train
from mien_training.parser.beards import beard_probabilities, write_beards
from mien_training.parser.evaluate import EDGES, score, score_confusions
from mien_training.parser.layers import uniform
from mien_training.parser.loss import parsing_loss
from mien_training.parser.occluders import add_headwear, add_mask
from mien_training.parser.sources import SPLITS, face_photos, read_face, read_image, read_sources

SKIN, BEARD, HAIR, GROUND = (225, 170, 140), (70, 60, 55), (0, 0, 255), (0, 255, 0)
CHIN, CHEEK = (226, 128), (150, 100)  # rows and columns of the frame


def draw(size, shapes, photo, labels):
    """`shapes` are ellipses, each with its box, colour and mark."""
    image, marks = Image.new("RGB", size, GROUND), Image.new("L", size)
    for box, colour, mark in shapes:
        ImageDraw.Draw(image).ellipse(box, colour)
        ImageDraw.Draw(marks).ellipse(box, mark)
    for path, picture in ((photo, image), (labels, marks)):
        path.parent.mkdir(parents=True, exist_ok=True)
        picture.save(path, compress_level=1)


def draw_face(data, name, bearded=False):
    beard = [((190, 335, 322, 480), BEARD, 1)] * bearded
    head = [((90, 10, 400, 330), HAIR, 13), ((130, 130, 382, 490), SKIN, 1)]
    shapes = [*head, *beard, ((215, 365, 297, 395), (200, 60, 70), 11)]
    draw((512, 512), shapes, data / f"faces/photos/{name}.png", data / f"faces/labels/{name}.png")


@pytest.fixture(scope="module")
def data(tmp_path_factory):
    folder = tmp_path_factory.mktemp("parser-data")
    for name in range(5):
        draw_face(folder, name)
    figure = [((90, 20, 170, 110), HAIR, 19), ((100, 50, 160, 130), SKIN, 41), ((30, 120, 230, 600), (200, 0, 0), 13)]
    draw((260, 620), figure, folder / "bodies/photos/0.png", folder / "bodies/labels/0.png")
    for name in ("backgrounds", "cutouts/cloth", "cutouts/masks", "cutouts/hands", "cutouts/objects"):
        (folder / name).mkdir(parents=True)
        Image.new("RGB", (64, 48), GROUND).save(folder / name / "0.png")
    return folder


@pytest.fixture(scope="module")
def sources(data):
    return read_sources(data)


def test_the_splits_share_no_photo_and_only_one_is_trained_on(data, sources):
    splits = [face_photos(data, split) for split in SPLITS]
    assert sorted(path.name for split in splits for path in split) == [f"{name}.png" for name in range(5)]
    assert len(sources.faces) == len(splits[0]) == 3


def test_a_mask_with_other_labels_is_named(tmp_path):
    draw((64, 64), [((0, 0, 30, 30), SKIN, 19)], tmp_path / "photos/a.png", tmp_path / "labels/a.png")
    with pytest.raises(InputError, match=r"a\.png must have one channel, with labels 0 to 18"):
        read_face(tmp_path / "photos/a.png")


@pytest.mark.parametrize("kind", scenes._KINDS)
def test_labels_follow_their_pixels_in_every_kind_of_scene(sources, monkeypatch, kind):
    monkeypatch.setattr(scenes, "_KINDS", {kind: 1})
    for name in ("relight", "degrade", "darken_skin", "darken_clothes", "dye_hair"):
        monkeypatch.setattr(scenes, name, lambda unchanged, _: unchanged)
    images, labels = scenes.Scenes(sources).batch(12, 256, seed=1)
    assert (images.shape, labels.shape) == ((12, 3, 256, 256), (12, 128, 128))
    colours = nn.functional.avg_pool2d(images, 2).movedim(1, -1)
    blue, known = (colours - torch.tensor([-1, -1, 1])).norm(dim=-1) < 1, labels != c.UNKNOWN
    hair = labels == c.HAIR
    assert (blue & hair).sum() / ((blue | hair) & known).sum() > 0.93
    assert (colours[labels == c.OUTSIDE].abs() < 0.01).float().mean().nan_to_num(1) > 0.9


def test_a_cut_out_head_has_clothes_below_it(sources, monkeypatch):
    monkeypatch.setattr(scenes, "_KINDS", {"on_torso": 1})
    monkeypatch.setattr(scenes, "_CUT", 0)
    _, labels = scenes.Scenes(sources).batch(6, 384, seed=0)
    assert (labels[:, 160:180, 86:106] == c.CLOTHES).float().mean() > 0.8


def test_reflection_is_numpys():
    pixels = np.arange(60, dtype=np.uint8).reshape(4, 5, 3)
    reflected = uniform(Image.fromarray(pixels)).reflected(3).image
    assert np.array_equal(reflected, np.pad(pixels, ((3, 3), (3, 3), (0, 0)), "symmetric"))


@pytest.mark.parametrize("seed", range(6))
def test_a_mask_covers_the_mouth_and_headwear_the_crown(sources, seed):
    face, places = sources.faces[0], ((128, 190), (128, 40), (128, 115))
    masked, hatted = (add(face.layer, face.box, sources, Random(seed)) for add in (add_mask, add_headwear))
    assert [masked.labels.getpixel(place) for place in places] == [c.COVER, c.HAIR, c.SKIN]
    assert [hatted.labels.getpixel(place) for place in places] == [c.LIPS, c.HEADWEAR, c.SKIN]


def test_beards_are_labelled_where_they_are(tmp_path):
    count, bearded = 24, 2
    for name in range(count):
        draw_face(tmp_path, name, name < bearded)
    photos = [tmp_path / f"faces/photos/{name}.png" for name in range(count)]
    # Each patch's colour stands in for its features.
    patches = [np.asarray(read_image(photo).resize((14, 12), box=(116, 272, 396, 512))) for photo in photos]
    write_beards(photos, beard_probabilities(photos, torch.from_numpy(np.stack(patches)) / 32 - 4))
    labels = [np.asarray(read_face(photo).layer.labels) for photo in photos]
    assert [face[CHIN] for face in labels] == [c.BEARD] * bearded + [c.SKIN] * (count - bearded)
    assert {face[CHEEK] for face in labels} == {c.SKIN}


def test_a_partial_label_accepts_any_of_its_classes():
    def loss(found, label):
        logits = 20 * nn.functional.one_hot(torch.full((1, 2, 2), found), len(c.CLASSES)).movedim(-1, 1).float()
        return parsing_loss(logits, torch.full((1, 2, 2), label))

    assert max(loss(c.SKIN, c.SKIN_OR_BEARD), loss(c.BEARD, c.SKIN_OR_BEARD), loss(c.HAIR, c.UNKNOWN)) < 1e-4
    assert min(loss(c.HAIR, c.SKIN_OR_BEARD), loss(c.BEARD, c.SKIN)) > 10


class BlueIsHair(nn.Module):
    def forward(self, image):
        red, green, blue = nn.functional.avg_pool2d(image, 2).unbind(1)
        logits = torch.zeros(len(image), len(c.CLASSES), *red.shape[1:])
        logits[:, c.HAIR] = blue - torch.maximum(red, green)
        return logits


@pytest.mark.parametrize("edges", EDGES)
def test_scoring_puts_the_frame_back_where_it_was(data, edges):
    assert score(BlueIsHair(), face_photos(data, "test"), edges)["hair"]["all"]["mean"] > 0.97


def test_the_mean_leaves_out_bald_heads_and_the_pool_does_not():
    confusions = torch.zeros(3, c.BEARD, c.BEARD, dtype=torch.long)
    confusions[0, c.HAIR, c.HAIR] = 90
    confusions[1, c.HAIR, c.HAIR] = confusions[1, c.HAIR, c.SKIN] = 10
    confusions[2, c.SKIN, c.HAIR] = 15
    hair = score_confusions(confusions, torch.tensor([0.9, 0.2, 0.5]))["hair"]
    assert (hair["all"]["photos"], hair["all"]["mean"], hair["all"]["pooled"]) == (2, 0.75, 0.8)
    assert (hair["darkest"]["mean"], hair["middle"], hair["lightest"]["mean"]) == (0.5, {"photos": 0}, 1)


def test_the_loss_on_one_batch_falls(sources, monkeypatch):
    monkeypatch.setattr(train, "_WARM_UP_STEPS", 1)
    source, trainer = scenes.Scenes(sources), train.Trainer()
    batch = source.batch(4, 64, seed=0)
    monkeypatch.setattr(source, "batch", lambda *_: batch)
    losses = [trainer.step(source, 0) for _ in range(20)]
    assert losses[-1] < 0.7 * losses[0]


def test_a_run_starts_from_given_weights(data, tmp_path, monkeypatch):
    for rate in ("_MUON_RATE", "_ADAM_RATE"):
        monkeypatch.setattr(train, rate, 0)
    monkeypatch.setattr(train, "_STAGES", ((1.0, 64, 2),))
    given = train.Trainer().parser.state_dict() | {"last.bias": torch.arange(float(len(c.CLASSES)))}
    write_tensors(start := tmp_path / "start.safetensors", given)
    main(["train-parser", str(data), str(tmp_path), "--steps", "1", "--start", str(start)])
    assert torch.equal(read_tensors(tmp_path / "parser.safetensors")["last.bias"], given["last.bias"])


def test_a_stopped_run_resumes_exactly(data, tmp_path, monkeypatch, capsys):
    monkeypatch.setattr(train, "_STAGES", ((1.0, 64, 2),))
    monkeypatch.setattr(train, "_WARM_UP_STEPS", 1)
    monkeypatch.setattr(train, "_SAVE_SECONDS", 0)
    monkeypatch.setattr(train, "_SAVES_PER_SCORE", 100)
    whole, parts = tmp_path / "whole", tmp_path / "parts"
    main(["train-parser", str(data), str(whole), "--steps", "8"])

    step = train.Trainer.step

    def stop_at_five(trainer, *arguments):
        if trainer.steps == 5:
            raise KeyboardInterrupt
        return step(trainer, *arguments)

    with monkeypatch.context() as patch:
        patch.setattr(train.Trainer, "step", stop_at_five)
        with pytest.raises(KeyboardInterrupt):
            train.train_parser(data, parts, 0, 8)
    train.train_parser(data, parts, 0, 8)
    expected, resumed = (read_tensors(run / "parser.safetensors") for run in (whole, parts))
    assert all(torch.equal(resumed[name], value) for name, value in expected.items())

    capsys.readouterr()
    main(["score-parser", str(data), str(whole / "parser.safetensors"), "--split", "test"])
    assert json.loads(capsys.readouterr().out)["hair"]["all"]["photos"] == 1
