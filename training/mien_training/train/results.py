"""A finished run's checkpoint, latents and exported model."""

import copy
from pathlib import Path

from ..checkpoint import Tensors, prefixed, write_tensors
from ..device import in_batches
from ..export.folder import export
from ..export.latents import write_latents
from ..factors import DETAIL
from ..networks.mesh import fit_mesh
from ..networks.model import Model
from .trainer import Trainer

_BANK = 20_000


def averaged_model(trainer: Trainer) -> Model:
    """A frozen copy whose generator is the running mean of the live one."""
    model = copy.deepcopy(trainer.objective.model)
    model.generator.load_state_dict(trainer.average.state_dict())
    return model.eval().requires_grad_(False)


def make_checkpoint(trainer: Trainer) -> Tensors:
    """The networks, the fitted face mesh, and a bank of training photos' detail codes and parameters."""
    model, photos = averaged_model(trainer), trainer.photos
    networks = trainer.networks() | prefixed("generator", model.generator.state_dict())
    tensors = {
        name: v.half() if v.ndim > 1 and not name.startswith("calibration") else v for name, v in networks.items()
    }
    bank = photos.one_of_each[:_BANK]
    tensors["mesh"] = fit_mesh(photos.theta[photos.trained], photos.points[photos.trained])
    tensors["bank.detail"] = in_batches(lambda part: model.encoder(photos.images(part)[0])[0][:, :DETAIL], bank).half()
    tensors["bank.theta"] = photos.theta[bank].half()
    return {name: value.cpu() for name, value in tensors.items()}


def write_results(trainer: Trainer, run: Path) -> None:
    checkpoint = make_checkpoint(trainer)
    write_tensors(run / "checkpoint.safetensors", checkpoint)
    write_latents(run / "latents.f16", Model.frozen(checkpoint).bank_latents(checkpoint))
    print(f"Exported model {export(checkpoint, run / 'model')} to {run / 'model'}.", flush=True)
