"""The `evaluate` command."""

import json
from dataclasses import dataclass
from pathlib import Path

from ..checkpoint import read_tensors
from ..data.measure import Measurer
from ..device import BATCH, choose_device
from ..images import FRAME, contact_sheet, from_pixels, list_images, read_pixels, write_image
from ..networks.model import Model
from ..teachers.bundle import load_teachers
from ..teachers.files import EVALUATION_FILES, check_files
from ..teachers.identity import CentredFaceRes
from ..tfjs import Json
from .controllability import controllability
from .fid import fid
from .predictor import read_celeba, train_predictor
from .renderer import BatchRenderer
from .sampling import sample_faces
from .skin_tone import skin_tone


@dataclass(frozen=True)
class Evaluation:
    checkpoint: Path
    out: Path
    teachers: Path
    faces: Path
    model: Path
    attributes: Path
    celeba: tuple[Path, Path] | None  # the photos and their labels
    ffhq: Path | None
    predictor_photos: int
    samples: int
    compile: bool


def evaluate(job: Evaluation) -> Json:
    """Makes each measurement whose data was given, writing report.json after each."""
    device, checkpoint = choose_device(), read_tensors(job.checkpoint)
    check_files(job.teachers, EVALUATION_FILES)
    renderer = BatchRenderer(Model.frozen(checkpoint).to(device), job.compile)
    faces = renderer.encode(from_pixels(read_pixels(list_images(job.faces), FRAME).to(device)))
    job.out.mkdir(parents=True, exist_ok=True)
    report: Json = {}

    def record(name: str, result: Json) -> None:
        report[name] = result
        (job.out / "report.json").write_text(json.dumps(report, indent=1) + "\n")
        print(f"Measured {name}.", flush=True)

    if job.celeba:
        presets = json.loads(job.attributes.read_text())
        data = read_celeba(*job.celeba)
        saved = job.out / f"predictor-{job.predictor_photos}.safetensors"
        predictor, quality = train_predictor(data, job.predictor_photos, saved, device)
        record("predictor", quality)
        sheet = job.out / "attributes.jpg"
        record("controllability", controllability(renderer, faces, presets, predictor, data.attributes, sheet))
    measurer, recogniser = (
        Measurer(load_teachers(job.teachers, device)).to(device),
        CentredFaceRes(job.teachers).to(device),
    )
    bank = checkpoint["bank.theta"].float().to(device)
    record("skin_tone", skin_tone(renderer, faces, measurer, recogniser, bank, job.out / "skin-tones.jpg"))
    if job.ffhq:
        sampler, samples = sample_faces(job.model, renderer.model.bank_latents(checkpoint), job.samples)
        write_image(job.out / "samples.jpg", contact_sheet(renderer.draw(samples[:BATCH]).chunk(5)))
        record("fid", {"sampler": sampler, **fid(renderer, samples, list_images(job.ffhq))})
    return report
