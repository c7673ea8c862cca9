// Named points of the MediaPipe face mesh. Left and right are the subject's.

export const MESH_POINTS = 478;
/** The points before the irises, which lie on the skin. */
export const SKIN_POINTS = 468;

/** Two edges that share their ends, each listed from the image's left to its right. */
export interface Opening {
  upper: number[];
  lower: number[];
}

export interface Eye extends Opening {
  side: "Left" | "Right";
  /** The centre, then four points of the rim. */
  iris: number[];
  brow: number[];
}

export const RIGHT_EYE: Eye = {
  side: "Right",
  upper: [33, 246, 161, 160, 159, 158, 157, 173, 133],
  lower: [33, 7, 163, 144, 145, 153, 154, 155, 133],
  iris: [468, 469, 470, 471, 472],
  brow: [70, 63, 105, 66, 107, 55, 65, 52, 53, 46],
};
export const LEFT_EYE: Eye = {
  side: "Left",
  upper: [362, 398, 384, 385, 386, 387, 388, 466, 263],
  lower: [362, 382, 381, 380, 374, 373, 390, 249, 263],
  iris: [473, 474, 475, 476, 477],
  brow: [300, 293, 334, 296, 336, 285, 295, 282, 283, 276],
};
export const EYES = [RIGHT_EYE, LEFT_EYE];

export const INNER_LIPS: Opening = {
  upper: [78, 191, 80, 81, 82, 13, 312, 311, 310, 415, 308],
  lower: [78, 95, 88, 178, 87, 14, 317, 402, 318, 324, 308],
};
export const OUTER_LIPS: Opening = {
  upper: [61, 185, 40, 39, 37, 0, 267, 269, 270, 409, 291],
  lower: [61, 146, 91, 181, 84, 17, 314, 405, 321, 375, 291],
};

export const cornersOfOpening = ({ upper }: Opening): number[] => [upper[0], upper[upper.length - 1]];

export const outlineOf = ({ upper, lower }: Opening): number[] => [...upper, ...lower.slice(1, -1).reverse()];

/** The edge of the mesh, clockwise from the top of the forehead. */
export const OVAL = [
  10, 338, 297, 332, 284, 251, 389, 356, 454, 323, 361, 288, 397, 365, 379, 378, 400, 377, 152, 148, 176, 149, 150, 136,
  172, 58, 132, 93, 234, 127, 162, 21, 54, 103, 67, 109,
];

/** The lower part of that edge, between the angles of the jaw. */
export const JAW = OVAL.slice(OVAL.indexOf(397), OVAL.indexOf(172) + 1);

export const NOSE_TIP = 4;
export const NOSE_BASE = 2;
export const FOREHEAD = 10;
export const CHIN = 152;
export const NOSE_WINGS = [129, 358];

/** Just in front of the ears. */
export const RIGHT_SIDE = [234, 127, 93];
export const LEFT_SIDE = [454, 356, 323];

/** Points that ride on the skull, whatever the expression. */
export const SKULL = [...RIGHT_SIDE, ...LEFT_SIDE, 33, 133, 362, 263, 168, 6, 197, 195, 10, 109, 338, 21, 251];

/** Bare skin on nearly every face: the cheeks and the bridge of the nose. */
export const CHEEKS = [50, 101, 118, 36, 205, 280, 330, 347, 266, 425, 197, 195];

/** The points that the landmark network's attention heads place again, in the order of their outputs. */
export const REFINED = {
  lips: [
    61, 146, 91, 181, 84, 17, 314, 405, 321, 375, 291, 185, 40, 39, 37, 0, 267, 269, 270, 409, 78, 95, 88, 178, 87, 14,
    317, 402, 318, 324, 308, 191, 80, 81, 82, 13, 312, 311, 310, 415, 76, 77, 90, 180, 85, 16, 315, 404, 320, 307, 306,
    184, 74, 73, 72, 11, 302, 303, 304, 408, 62, 96, 89, 179, 86, 15, 316, 403, 319, 325, 292, 183, 42, 41, 38, 12, 268,
    271, 272, 407,
  ],
  rightEye: [
    33, 7, 163, 144, 145, 153, 154, 155, 133, 246, 161, 160, 159, 158, 157, 173, 130, 25, 110, 24, 23, 22, 26, 112, 243,
    247, 30, 29, 27, 28, 56, 190, 226, 31, 228, 229, 230, 231, 232, 233, 244, 113, 225, 224, 223, 222, 221, 189, 35,
    124, 46, 53, 52, 65, 143, 111, 117, 118, 119, 120, 121, 128, 245, 156, 70, 63, 105, 66, 107, 55, 193,
  ],
  leftEye: [
    263, 249, 390, 373, 374, 380, 381, 382, 362, 466, 388, 387, 386, 385, 384, 398, 359, 255, 339, 254, 253, 252, 256,
    341, 463, 467, 260, 259, 257, 258, 286, 414, 446, 261, 448, 449, 450, 451, 452, 453, 464, 342, 445, 444, 443, 442,
    441, 413, 265, 353, 276, 283, 282, 295, 372, 340, 346, 347, 348, 349, 350, 357, 465, 383, 300, 293, 334, 296, 336,
    285, 417,
  ],
};
