import pytest
import torch
from PIL import Image
from stand_ins import CPU, stand_in_teachers, tiny, write_cartoons

from mien_training.checkpoint import read_tensors
from mien_training.data.true_theta import read_true_theta
from mien_training.errors import InputError
from mien_training.factors import PARAMETERS, split
from mien_training.train.cluster import Cluster
from mien_training.train.run import prepare

YAW, MELANIN = PARAMETERS.index("pose.yaw"), PARAMETERS.index("hair_colour.melanin")


def load(folder, run, start=None):
    return prepare(tiny(folder, run, start=start), stand_in_teachers(), CPU, Cluster())[0].photos


def test_true_parameters_replace_the_measured_ones(tmp_path, tiny_checkpoint):
    folder = write_cartoons(tmp_path / "photos/person1", 8).parent
    measured = load(folder, tmp_path / "run", tiny_checkpoint).theta
    table = "file,seed,pose.yaw,hair_colour.melanin\n01.png,7,0.25,0.75\n02.png,8,,0.5\n"
    (folder / "person1/theta.csv").write_text(table)
    photos = load(folder, tmp_path / "run", tiny_checkpoint)
    measured[2, YAW], measured[2, MELANIN], measured[4, MELANIN] = 0.25, 0.75, 0.5
    assert photos.theta.equal(measured)
    never_drawn = set(range(16)) - set(photos.draw(2000).tolist())
    (held_out,) = photos.held_out.tolist()
    assert never_drawn == {3, 5, held_out, held_out + 1}


@pytest.mark.parametrize(
    "table",
    [
        "\ufeffMy renders;;\r\n;;\r\nPose.Yaw; File;hair_colour.melanin\r\n0,25;set\\a.png;\r\n;;\r\n",
        "file\tpose.yaw\nset/a.png\t0.25\n",
        'file, note, pose.yaw\n"set/a.png", "two\nlines", 0.25\nset/a.png\n',
    ],
)
def test_a_table_is_read_as_spreadsheets_save_it(tmp_path, table, capsys):
    (tmp_path / "THETA.CSV").write_bytes(table.encode())
    (tmp_path / "other.csv").write_text("set/a.png,0.5\n")
    (theta,) = read_true_theta(tmp_path, [tmp_path / "set/a.png"])
    assert (theta[YAW], theta.isfinite().sum()) == (0.25, 1)
    assert "other.csv: no column is named for a parameter" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("table", "message"),
    [
        ("file,pose.roll\na.png,0", "unknown parameters: pose.roll"),
        ("name,pose.yaw\na.png,0", "no `file` column"),
        ("file,pose.yaw\nb.png,0", "line 2: there is no photo 'b.png'"),
        ("file,pose.yaw\na.png,30", "pose.yaw is 30, and must be a number from -1.0 to 1.0"),
        ("file,pose.yaw\na.png,nan", "pose.yaw is nan"),
        ("file,pose.yaw\na.png,left", "line 2: pose.yaw is left"),
        ("file,pose.yaw\na.png,0,25", "more cells"),
        ("file,pose.yaw\na.png,0\na.png,1", "line 3: a.png already has another pose.yaw"),
        ("file,pose.yaw\né.png,0", "not a CSV file in UTF-8"),
    ],
)
def test_a_bad_table_is_explained(tmp_path, table, message):
    (tmp_path / "theta.csv").write_text(table, "latin-1")
    with pytest.raises(InputError, match=message):
        read_true_theta(tmp_path, [tmp_path / "a.png"])


def test_unusable_photos_are_left_out_and_counted(tmp_path, tiny_checkpoint, capsys):
    folder = write_cartoons(tmp_path / "photos", 8)
    for name, size in {"blank": (256, 256), "small": (112, 112), "wide": (400, 300)}.items():
        Image.new("RGB", size).save(folder / f"{name}.png")
    assert len(load(folder, tmp_path / "run", tiny_checkpoint).paths) == 8
    assert "Left out 2 that are too small or not square, and 1 with no aligned face" in capsys.readouterr().out
    with pytest.raises(InputError, match="at least 32 aligned faces"):
        load(folder, tmp_path / "run")


def test_a_folder_can_be_drawn_more_often(tmp_path, tiny_checkpoint):
    for name in ("a", "b"):
        write_cartoons(tmp_path / "photos" / name / "000000", 8)
    photos = load(tmp_path / "photos", tmp_path / "run", tiny_checkpoint)

    def odds_of_a():
        return (photos.draw(50_000) < 16).float().mean().logit().exp().item()

    before = odds_of_a()
    photos.set_sampling_weights({"a": 3})
    assert odds_of_a() / before == pytest.approx(3, rel=0.05)
    with pytest.raises(InputError, match="names c, but no photo"):
        photos.set_sampling_weights({"c": 3})


def test_odd_samples_are_mirror_images(cartoons, tmp_path, tiny_checkpoint):
    for batch in load(cartoons, tmp_path, tiny_checkpoint).images(torch.tensor([4, 5])):
        assert batch[1].equal(batch[0].flip(2))
        assert not batch[1].equal(batch[0])


def test_calibration_gives_the_sliders_units(cartoons, tmp_path):
    theta = split(load(cartoons, tmp_path).theta)
    assert len(read_tensors(tmp_path / "labels.safetensors")["rows"]) == 36
    assert torch.allclose(theta["texture"].T.cov(), torch.eye(6), atol=1e-3)
    assert torch.allclose(theta["hair_style"].T.cov(), torch.eye(16), atol=1e-3)
    assert torch.allclose(theta["identity"].norm(dim=1), torch.ones(72))
    assert theta["hair_colour"].quantile(0.996, dim=0).tolist() == pytest.approx([1, 1, 1], abs=1e-4)
