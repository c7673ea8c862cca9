/** The 478 points of the MediaPipe face mesh as x, y, depth. */
export type Mesh = Float32Array;

/** Geometry is measured in an aligned frame of this side, whatever the generator's resolution. */
export const FRAME = 256;
