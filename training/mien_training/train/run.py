"""The `train` command: label, train, export."""

import json
from dataclasses import asdict, dataclass, replace
from pathlib import Path

import torch

from ..checkpoint import Tensors, copy_into, part, prefixed, read_tensors
from ..data.labels import label_photos
from ..data.measure import Measurer
from ..data.photos import Photos
from ..data.true_theta import read_true_theta
from ..errors import InputError
from ..images import list_images
from ..networks.layers import Architecture
from ..networks.model import Model, architecture_of
from ..teachers.bundle import Teachers
from .cluster import Cluster, join_cluster
from .control import Control
from .loop import CONTROL, STATE, train_until_done
from .objective import Objective
from .results import write_results
from .trainer import Trainer

_FEWEST_PHOTOS = 8
_FEWEST_TO_CALIBRATE = 32


@dataclass(frozen=True)
class RunSettings:
    """The settings that a run keeps from its first start."""

    size: int = 256
    thinning: int = 1
    batch: int = 32
    seed: int = 0


@dataclass(frozen=True)
class Training:
    """Settings left as None are the run's earlier ones, or else the defaults."""

    photos: Path
    run: Path
    start: Path | None = None
    steps: int | None = None
    seconds: float | None = None
    size: int | None = None
    thinning: int | None = None
    batch: int | None = None
    seed: int | None = None
    compile: bool | None = None


def _resolve_settings(job: Training, start: Tensors | None, resuming: bool) -> RunSettings:
    path = job.run / "settings.json"
    asked = {name: value for name in asdict(RunSettings()) if (value := getattr(job, name)) is not None}
    if resuming:
        kept = RunSettings(**json.loads(path.read_text()))
        if replace(kept, **asked) != kept:
            raise InputError(f"{job.run} was begun with {asdict(kept)}. Keep those, or --start a new run from it.")
        return kept
    inherited = asdict(architecture_of(start)) if start else {}
    settings = RunSettings(**inherited | asked)
    if inherited and (settings.thinning != inherited["thinning"] or settings.size < inherited["size"]):
        raise InputError(f"{job.start} has {inherited}: a run can only keep that or grow its size.")
    if settings.batch < 2:
        raise InputError("A batch needs at least 2 photos.")
    path.write_text(json.dumps(asdict(settings)) + "\n")
    return settings


def _resolve_control(job: Training) -> Control:
    path = job.run / CONTROL
    fresh = Control(ramp_start=0, ramp_steps=0) if job.start else Control()  # a trained generator needs no ramp
    control = Control.read(path) if path.exists() else fresh
    if (job.steps, job.seconds) != (None, None):
        control = replace(control, steps=job.steps, seconds=job.seconds)
    control.write(path)
    return control


def _load_networks(objective: Objective, saved: Tensors) -> None:
    """Takes the networks of a checkpoint or a run's state, growing them if they are smaller."""
    generator, critic = objective.model.generator, objective.critic
    if generator.state_dict().keys() != part("generator", saved).keys():
        saved = saved | prefixed("generator", generator.grown_from(part("generator", saved)))
    copy_into(objective.model.state_dict(), saved)
    critic.load_state_dict(part("critic", saved), strict=False)


def _load_photos(job: Training, objective: Objective, cluster: Cluster, calibrate: bool) -> Photos:
    model, paths, cache = objective.model, list_images(job.photos), job.run / "labels.safetensors"
    true = read_true_theta(job.photos, paths)
    if cluster.is_main:
        label_photos(job.photos, paths, model.architecture.size, objective.measurer, cache)
    cluster.gather(None)
    device = model.synthetic.mean.device
    labels = {name: value.to(device) for name, value in read_tensors(cache).items()}
    rows, fewest = labels["rows"].tolist(), _FEWEST_TO_CALIBRATE if calibrate else _FEWEST_PHOTOS
    if len(rows) < fewest:
        raise InputError(f"Training needs at least {fewest} aligned faces, and {job.photos} has {len(rows)}.")
    measured = model.calibration.parameters_of(labels, fit=calibrate)
    return Photos([paths[row] for row in rows], model.architecture.size, labels, measured, true[rows].to(device))


def prepare(job: Training, teachers: Teachers, device: torch.device, cluster: Cluster) -> tuple[Trainer, Control]:
    """A trainer restored from the run's state, or from its --start checkpoint, or else a new one."""
    job.run.mkdir(parents=True, exist_ok=True)
    state = read_tensors(job.run / STATE) if (job.run / STATE).exists() else None
    start = read_tensors(job.start) if job.start and not state else None
    resolved = (_resolve_settings(job, start, bool(state)), _resolve_control(job)) if cluster.is_main else None
    resolved = cluster.gather(resolved)[0]
    assert resolved is not None
    settings, control = resolved

    torch.manual_seed(settings.seed)
    model = Model(Architecture(settings.size, settings.thinning))
    objective = Objective(model, Measurer(teachers), settings.batch, settings.batch // 2).to(device)
    if saved := state or start:
        _load_networks(objective, saved)
    photos = _load_photos(job, objective, cluster, calibrate=not saved)
    photos.set_sampling_weights(control.folders)
    if not saved:
        model.synthetic.start_linear(photos.theta[photos.trained])
        cluster.broadcast([photos.theta, *model.state_dict().values()])  # an eigenvector's sign is arbitrary

    compiled = device.type == "cuda" if job.compile is None else job.compile
    trainer = Trainer(objective, photos, cluster, settings.seed, compiled)
    if state:
        trainer.restore(state)
    return trainer, control


def train(job: Training, teachers: Teachers, device: torch.device) -> Trainer:
    with join_cluster(device) as cluster:
        trainer, control = prepare(job, teachers, device, cluster)
        trainer.warm_up()
        finished = train_until_done(trainer, job.run, control)
        trainer.release()
    if cluster.is_main and finished:
        write_results(trainer, job.run)
    elif cluster.is_main:
        print("Stopped. The same command resumes.")
    return trainer
