import { type Photo, createPixels } from "./pixels";

/** Turns and mirrors a picture as an Exif orientation, 1 to 8, asks. */
export function upright(photo: Photo, orientation: number): Photo {
  if (orientation < 2 || orientation > 8) return photo;
  const { width, height } = photo;
  const swapped = orientation > 4;
  const [fromRight, fromBottom] = [[2, 3, 7, 8].includes(orientation), [3, 4, 6, 7].includes(orientation)];
  const turned = swapped ? createPixels(height, width) : createPixels(width, height);
  const [from, to] = [photo, turned].map(({ data }) => new Int32Array(data.buffer));
  for (let row = 0; row < height; row++) {
    for (let column = 0; column < width; column++) {
      const x = fromRight ? width - 1 - column : column,
        y = fromBottom ? height - 1 - row : row;
      to[swapped ? x * height + y : y * width + x] = from[row * width + column];
    }
  }
  return { ...photo, ...turned };
}
