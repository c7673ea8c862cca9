"""The `teachers` command: from the published downloads to a teachers folder."""

import io
import json
import shutil
import zipfile
from collections.abc import Iterator
from pathlib import Path

from ..checkpoint import write_tensors
from ..device import in_batches
from ..images import FRAME, from_pixels, list_images, read_pixels
from .convert import convert_vgg, repair_mobilefacenet
from .files import EVALUATION_FILES, TRAINING_FILES, check_files
from .identity import FaceRes
from .mediapipe import Landmarks

_TASK = "face_landmarker_v2_with_blendshapes.task"
_UNCHANGED = ("hair_segmentation.tflite", "selfie_segmentation.tflite", "faceres.json", "faceres.bin")
_AVERAGED_PHOTOS = 400


def _protobuf_fields(message: bytes) -> Iterator[tuple[int, int | bytes]]:
    stream = io.BytesIO(message)

    def varint() -> int:
        byte = stream.read(1)[0]
        return byte if byte < 128 else byte - 128 + 128 * varint()

    while stream.tell() < len(message):
        field, wire_type = divmod(varint(), 8)
        yield field, varint() if wire_type == 0 else stream.read(varint() if wire_type == 2 else 4)


def read_triangles(metadata: bytes) -> list[list[int]]:
    """`canonical_mesh.index_buffer` (fields 1 and 4) of MediaPipe's GeometryPipelineMetadata."""
    mesh = next(value for field, value in _protobuf_fields(metadata) if field == 1 and isinstance(value, bytes))
    corners = [value for field, value in _protobuf_fields(mesh) if field == 4 and isinstance(value, int)]
    return [corners[i : i + 3] for i in range(0, len(corners), 3)]


def assemble(downloads: Path, photos: Path, out: Path) -> None:
    check_files(downloads, dict.fromkeys((_TASK, *_UNCHANGED, "mobilefacenet.json", "vgg19/model.json")))
    out.mkdir(parents=True, exist_ok=True)
    for name in _UNCHANGED:
        shutil.copyfile(downloads / name, out / name)
    with zipfile.ZipFile(downloads / _TASK) as task:
        task.extractall(out, ["face_landmarks_detector.tflite", "face_blendshapes.tflite"])
        triangles = read_triangles(task.read("geometry_pipeline_metadata_landmarks.binarypb"))
    convert_vgg(downloads / "vgg19", out)
    repair_mobilefacenet(downloads, out)
    check_files(out, {name: digest for name, digest in (TRAINING_FILES | EVALUATION_FILES).items() if digest})

    images, landmarks = from_pixels(read_pixels(list_images(photos)[:_AVERAGED_PHOTOS], FRAME)), Landmarks(out)
    mean_mesh = in_batches(lambda batch: landmarks(batch)[0], images).mean(0)
    (out / "canonical_face.json").write_text(json.dumps({"triangles": triangles, "ffhq_mean": mean_mesh.tolist()}))
    write_tensors(out / "faceres_mean.safetensors", {"mean": in_batches(FaceRes(out), images).mean(0)})
