"""The files that a teachers folder must hold, by SHA-256. The README says where each comes from."""

import hashlib
from pathlib import Path

from ..errors import InputError

# The two without a hash are averages over whichever photos the user has.
TRAINING_FILES = {
    "canonical_face.json": None,
    "face_blendshapes.tflite": "4f36dded049db18d76048567439b2a7f58f1daabc00d78bfe8f3ad396a2d2082",
    "face_landmarks_detector.tflite": "c7d54204ce0448474c7f3fa9af494787c0965cbdd6f20fc72867e43046bd43d5",
    "hair_segmentation.tflite": "d2c940c4fd80edeaf38f5d7387d1b4235ee320ed120080df67c663e749e77633",
    "selfie_segmentation.tflite": "8d13b7fae74af625c641226813616a2117bd6bca19eb3b75574621fc08557f27",
    "mobilefacenet.bin": "d92749766dd8443e73e3b1ed9977dc3296735100e52cc5f28eba0f552a38b39b",
    "mobilefacenet.json": "5b1e7a5d50b11eb7292098e88f8eca80c09319757bc6e6c09411bfc4a43aad71",
    "vgg.safetensors": "93e8e63fb845e955be05a1362c8ea3c5b2bf989f59ce20e884813c851438ca30",
}
EVALUATION_FILES = {
    "faceres.bin": "2c7d2d62b76c97528b736527aa09d310ea71743c9e3e79fb6c62d4b2d73af79b",
    "faceres.json": "5b83d49c0385d2e68a05122441b94226313677cae9fcc40b9587ad50079eb4df",
    "faceres_mean.safetensors": None,
}


def check_files(folder: Path, hashes: dict[str, str | None]) -> None:
    problems = []
    for name, expected in hashes.items():
        if not (folder / name).is_file():
            problems.append(f"{name} is missing")
        elif expected and hashlib.sha256((folder / name).read_bytes()).hexdigest() != expected:
            problems.append(f"{name} has the wrong SHA-256")
    if problems:
        raise InputError(f"In {folder}: {'; '.join(problems)}.")
