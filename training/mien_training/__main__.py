"""Trains, exports and evaluates Mien's face model."""

import argparse
import json
import sys
from pathlib import Path
from typing import Any

from .averages.lid import learn_lid
from .averages.shading import learn_shading
from .averages.teeth import learn_teeth
from .checkpoint import read_tensors
from .device import choose_device
from .errors import InputError
from .evaluate.edited import score_edited
from .evaluate.report import Evaluation, evaluate
from .export.folder import export
from .export.golden_networks import write_golden_networks
from .export.networks import ARCHITECTURES, export_network, load_network
from .inpainting.train import PARTS, train_inpainter
from .networks.layers import SIZES
from .parser.beards import label_beards
from .parser.evaluate import EDGES, score
from .parser.sources import SPLITS, face_photos
from .parser.train import train_parser
from .teachers.assemble import assemble
from .teachers.bundle import load_teachers
from .train.run import Training, train


def _count(text: str) -> int:
    if int(text) < 0:
        raise argparse.ArgumentTypeError("must be 0 or more")
    return int(text)


def _train(teachers: Path, **settings: Any) -> None:
    device = choose_device()
    train(Training(**settings), load_teachers(teachers, device), device)


def _export(checkpoint: Path, folder: Path, golden: int) -> None:
    print(f"Exported model {export(read_tensors(checkpoint), folder, golden)} to {folder}.")


def _evaluate(**settings: Any) -> None:
    print(json.dumps(evaluate(Evaluation(**settings)), indent=1))


def _score(**settings: Any) -> None:
    print(json.dumps(score_edited(**settings), indent=1))


def _score_parser(data: Path, weights: Path, split: str, edges: str) -> None:
    print(json.dumps(score(load_network("parser", weights)[0], face_photos(data, split), edges), indent=1))


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser("python -m mien_training", description=__doc__)
    commands = parser.add_subparsers(required=True, metavar="COMMAND")

    def command(name: str, action: object, summary: str) -> Any:
        subparser = commands.add_parser(name, help=summary, description=summary)
        subparser.set_defaults(action=action)
        return subparser.add_argument

    add = command("teachers", assemble, "Convert and check the downloaded frozen networks.")
    add("downloads", type=Path)
    add("out", type=Path)
    add("--photos", type=Path, required=True, help="aligned photos, for the average face")

    add = command("train", _train, "Label photos, train and export. The same command resumes.")
    add("photos", type=Path, help="a folder of aligned photos, with any CSV files of true parameters")
    add("run", type=Path, help="the folder for everything that the run writes")
    add("--teachers", type=Path, required=True)
    add("--start", type=Path, metavar="CHECKPOINT", help="begin from these weights")
    add("--size", type=int, choices=SIZES, help="pixels a side (default 256)")
    add("--seconds", type=_count, help="the deadline, in seconds of training (default 2100)")
    add("--steps", type=_count, help="a limit in steps")
    add("--batch", type=_count, help="photos a step in each process (default 32)")
    add("--seed", type=_count)
    add("--thinning", type=int, choices=(1, 2, 4, 8), help="divide every width by this, to try things on a CPU")
    add("--compile", action=argparse.BooleanOptionalAction, help="default: on a GPU")

    add = command("export", _export, "Write a checkpoint as a folder that the editor loads.")
    add("checkpoint", type=Path)
    add("folder", type=Path)
    add("--golden", type=_count, default=0, metavar="CASES", help="also write cases for testing the editor's executors")

    add = command("evaluate", _evaluate, "Measure likeness, slider response, controllability and FID.")
    add("checkpoint", type=Path)
    add("out", type=Path, help="the folder for report.json and its pictures")
    add("--teachers", type=Path, required=True)
    add("--faces", type=Path, required=True, help="aligned photos that the model never trained on")
    add("--model", type=Path, required=True, help="the exported folder, for its latent GAN")
    add("--attributes", type=Path, default=Path("../public/models/attributes.json"), help="each attribute's on and off")
    add("--celeba", type=Path, nargs=2, metavar=("PHOTOS", "LABELS"), help="CelebA-HQ, for controllability")
    add("--predictor-photos", type=_count, default=20_000)
    add("--ffhq", type=Path, help="FFHQ photos, for FID")
    add("--samples", type=_count, default=5000, help="faces to draw for FID")
    add("--compile", action="store_true", help="compile the generator")

    add = command("score", _score, "Measure the controllability of photos that the editor has edited.")
    add("folder", type=Path, help="what `npm run measure -- --attributes` wrote")
    add("predictor", type=Path, help="the predictor's file in an evaluation's folder; trained if it is missing")
    add("--celeba", type=Path, nargs=2, metavar=("PHOTOS", "LABELS"), required=True)
    add("--predictor-photos", dest="photos", type=_count, default=20_000)

    add = command("label-beards", label_beards, "Model-label the beards in the parser's training photos.")
    add("data", type=Path, help="the parser's data folder")

    add = command("train-parser", train_parser, "Train the face parser on a CPU. The same command resumes.")
    add("data", type=Path, help="the parser's data folder")
    add("run", type=Path, help="the folder for everything that the run writes")
    add("--seconds", type=_count, default=3500, help="the deadline, in seconds of training (default 3500)")
    add("--steps", type=_count, help="a limit in steps, in place of the deadline")
    add("--start", type=Path, metavar="WEIGHTS", help="begin from these weights")

    add = command("score-parser", _score_parser, "Measure the face parser's IoU on held-out photos.")
    add("data", type=Path, help="the parser's data folder")
    add("weights", type=Path)
    add("--split", choices=SPLITS, default="tuning")
    add("--edges", choices=EDGES, default="blank", help="what surrounds each photo")

    add = command("train-inpainter", train_inpainter, "Train the mouth or eye network. The same command resumes.")
    add("part", choices=PARTS)
    add("data", type=Path, help="the inpainters' data folder")
    add("run", type=Path, help="the folder for everything that the run writes")
    add("--teachers", type=Path, required=True)
    add("--seconds", type=_count, default=5400, help="the deadline, in seconds of training (default 5400)")
    add("--start", type=Path, metavar="WEIGHTS", help="begin from these weights")

    for name, action, summary in (
        ("learn-shading", learn_shading, "Learn how a smile shades the skin, for the editor."),
        ("learn-lid", learn_lid, "Learn the average closed eye, for the editor."),
        ("learn-teeth", learn_teeth, "Learn the average upper teeth, for the editor."),
    ):
        add = command(name, action, summary)
        add("faces", type=Path, help="a folder of aligned photos")
        add("out", type=Path)
        add("--teachers", type=Path, required=True)

    add = command("export-network", export_network, "Add a U-Net to the editor's networks folder, or replace it.")
    add("architecture", choices=ARCHITECTURES)
    add("weights", type=Path)
    add("folder", type=Path)
    add("--name", help="what the editor loads it by (default: the architecture)")

    add = command("golden-networks", write_golden_networks, "Write cases for testing the editor's U-Net executors.")
    add("parser", type=Path, help="the weights of the exported parser")
    add("face", type=Path, help="an aligned face")
    add("folder", type=Path)
    return parser


def main(arguments: list[str] | None = None) -> None:
    settings = vars(_parser().parse_args(arguments))
    try:
        settings.pop("action")(**settings)
    except (InputError, OSError) as error:
        sys.exit(str(error))


if __name__ == "__main__":
    main()
