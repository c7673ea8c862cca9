"""The parser's classes, and partial labels for pixels whose class is only known to be one of several."""

import torch

CLASSES = (
    "background", "skin", "brows", "eyes", "glasses", "mouth", "lips", "hair", "headwear", "clothes", "beard", "cover",
)  # fmt: skip
BACKGROUND, SKIN, BROWS, EYES, GLASSES, MOUTH, LIPS, HAIR, HEADWEAR, CLOTHES, BEARD, COVER = range(len(CLASSES))
SKIN_OR_BEARD, ANY_FACE_PART, BACKGROUND_OR_COVER, ANY_CLOTH, OUTSIDE, UNKNOWN = range(len(CLASSES), len(CLASSES) + 6)

_PARTIAL = {
    SKIN_OR_BEARD: (SKIN, BEARD),
    ANY_FACE_PART: (SKIN, BROWS, EYES, GLASSES, MOUTH, LIPS, BEARD, COVER),
    BACKGROUND_OR_COVER: (BACKGROUND, COVER),
    ANY_CLOTH: (HEADWEAR, CLOTHES, COVER),
    OUTSIDE: (BACKGROUND,),  # beyond the photo's edge
    UNKNOWN: tuple(range(len(CLASSES))),
}
# [label, class]: 1 where the label allows the class.
ALLOWED = torch.tensor(
    [[float(c in _PARTIAL.get(label, (label,))) for c in range(len(CLASSES))] for label in range(UNKNOWN + 1)]
)
