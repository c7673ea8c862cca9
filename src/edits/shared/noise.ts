/** About unit variance, and fixed to the pixel. */
export function noise(x: number, y: number): number {
  let hash = Math.imul(x, 0x27d4eb2d) ^ Math.imul(y, 0x165667b1);
  hash = Math.imul(hash ^ (hash >>> 15), 0x2c1b3c6d);
  hash ^= hash >>> 13;
  return ((hash & 255) + ((hash >>> 8) & 255) + ((hash >>> 16) & 255)) / 128 - 3;
}
