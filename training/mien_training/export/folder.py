"""Writes a model folder."""

import json
from pathlib import Path

from ..checkpoint import Tensors
from ..factors import Z_SIZE
from ..images import FRAME
from ..networks.model import Model
from ..tfjs import write_weights
from .golden import golden_case, rounded
from .latents import sample_gaussian
from .manifest import describe
from .weights import encoder_weights, generator_weights, synthetic_weights

_EXAMPLES = 12
_EXAMPLE_VARIETY = 0.8  # truncation: the Gaussian's tails give implausible faces


def _write_json(path: Path, value: object) -> None:
    path.write_text(json.dumps(value, separators=(",", ":")) + "\n")


def _drop_stale(folder: Path, model_id: str) -> None:
    """Another model's latent GAN would give wrong faces, and its previews would fail the editor's test of the GPU."""
    if (folder / "model.json").exists() and json.loads((folder / "model.json").read_bytes()).get("id") != model_id:
        for path in (folder / "latent-gan.json", folder / "latent-gan.bin", *folder.glob("previews/*.webp")):
            path.unlink(missing_ok=True)


def export(checkpoint: Tensors, folder: Path, golden_cases: int = 0) -> str:
    """Returns the model's id."""
    model, theta = Model.frozen(checkpoint), checkpoint["bank.theta"].float()
    size = model.architecture.size
    mesh = checkpoint["mesh"] * (size / FRAME)
    folder.mkdir(parents=True, exist_ok=True)
    contents = {
        "generator": ("generator.bin", generator_weights(model.generator), True),
        "syntheticEncoder": ("synthetic-encoder.bin", synthetic_weights(model.synthetic), False),
        "realEncoder": ("real-encoder.bin", encoder_weights(model.encoder, size), True),
        "mesh": ("mesh.bin", {"mesh/kernel": mesh}, False),
    }
    files = {key: write_weights(folder / name, tensors, half) for key, (name, tensors, half) in contents.items()}
    manifest = describe(model, theta, files)
    _drop_stale(folder, manifest["id"])
    _write_json(folder / "model.json", manifest)

    faces = sample_gaussian(model.bank_latents(checkpoint), max(_EXAMPLES, golden_cases), _EXAMPLE_VARIETY)
    examples = [{"z": rounded(face[:Z_SIZE], 3), "pose": rounded(face[Z_SIZE:], 3)} for face in faces[:_EXAMPLES]]
    _write_json(folder / "examples.json", examples)
    if golden_cases:
        golden, thetas = folder / "golden", sample_gaussian(theta, golden_cases, _EXAMPLE_VARIETY)
        golden.mkdir(exist_ok=True)
        cases = [golden_case(model, mesh, faces[i, None], thetas[i, None], golden, i) for i in range(golden_cases)]
        _write_json(golden / "golden.json", cases)
    return manifest["id"]
