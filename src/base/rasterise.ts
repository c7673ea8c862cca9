import type { Field } from "./field";

/**
 * Draws triangles into `field`, interpolating each vertex's `field.channels` values. Vertices are x, y, depth;
 * where triangles overlap the nearest wins. Returns each cell's depth, infinite where nothing was drawn.
 */
export function rasterise(
  field: Field,
  vertices: Float32Array,
  triangles: Uint32Array,
  values: Float32Array,
): Float32Array {
  const { columns, rows, channels, step, data } = field;
  const depths = new Float32Array(columns * rows).fill(Infinity);
  const EDGE = -1e-4;
  for (let i = 0; i < triangles.length; i += 3) {
    const a = triangles[i],
      b = triangles[i + 1],
      c = triangles[i + 2];
    const ax = (vertices[3 * a] - field.x) / step - 0.5,
      ay = (vertices[3 * a + 1] - field.y) / step - 0.5;
    const bx = (vertices[3 * b] - vertices[3 * a]) / step,
      by = (vertices[3 * b + 1] - vertices[3 * a + 1]) / step;
    const cx = (vertices[3 * c] - vertices[3 * a]) / step,
      cy = (vertices[3 * c + 1] - vertices[3 * a + 1]) / step;
    const area = bx * cy - by * cx;
    if (Math.abs(area) < 1e-7) continue;
    const left = Math.max(0, Math.ceil(ax + Math.min(0, bx, cx) + EDGE));
    const right = Math.min(columns - 1, ax + Math.max(0, bx, cx) - EDGE);
    const bottom = Math.min(rows - 1, ay + Math.max(0, by, cy) - EDGE);
    for (let y = Math.max(0, Math.ceil(ay + Math.min(0, by, cy) + EDGE)); y <= bottom; y++) {
      for (let x = left; x <= right; x++) {
        const v = ((x - ax) * cy - (y - ay) * cx) / area;
        const w = ((y - ay) * bx - (x - ax) * by) / area;
        const u = 1 - v - w;
        if (u < EDGE || v < EDGE || w < EDGE) continue;
        const cell = y * columns + x;
        const depth = u * vertices[3 * a + 2] + v * vertices[3 * b + 2] + w * vertices[3 * c + 2];
        if (depth >= depths[cell]) continue;
        depths[cell] = depth;
        for (let k = 0; k < channels; k++) {
          data[cell * channels + k] =
            u * values[a * channels + k] + v * values[b * channels + k] + w * values[c * channels + k];
        }
      }
    }
  }
  return depths;
}
