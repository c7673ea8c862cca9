import { GIFEncoder, applyPalette, quantize } from "gifenc";
import type { Pixels } from "./pixels";
import { createContext, imageDataOf } from "./canvas";
import { markGif, markMp4 } from "./embed";
import { type AnimationFormat, FRAMES_A_SECOND } from "./formats";
import { type SourceType, sourceTypeUri } from "./provenance";

async function encodeGif(frames: AsyncIterable<Pixels>, source: SourceType): Promise<Blob> {
  const gif = GIFEncoder();
  for await (const { data, width, height } of frames) {
    const palette = quantize(data, 256);
    gif.writeFrame(applyPalette(data, palette), width, height, { palette, delay: 1000 / FRAMES_A_SECOND });
  }
  gif.finish();
  return markGif(gif.bytes(), source);
}

/** MP4 where the browser can write H.264, which plays everywhere; else WebM. */
async function encodeVideo(
  frames: AsyncIterable<Pixels>,
  width: number,
  height: number,
  source: SourceType,
): Promise<Blob> {
  const media = await import("mediabunny");
  const codec = await media.getFirstEncodableVideoCodec(["avc", "vp9", "vp8"], { width, height });
  if (!codec) throw new Error("This browser cannot write video. Save a GIF instead.");
  const format = codec === "avc" ? new media.Mp4OutputFormat() : new media.WebMOutputFormat();
  const output = new media.Output({ format, target: new media.BufferTarget() });
  const context = createContext(width, height);
  const track = new media.CanvasSource(context.canvas, { codec, bitrate: media.QUALITY_VERY_HIGH });
  output.addVideoTrack(track, { frameRate: FRAMES_A_SECOND });
  // WebM has no place for XMP, and players show a comment.
  output.setMetadataTags({ comment: `Made with Mien. Digital source type: ${sourceTypeUri(source)}` });
  await output.start();
  try {
    let count = 0;
    for await (const frame of frames) {
      context.putImageData(imageDataOf(frame, "srgb"), 0, 0);
      await track.add(count++ / FRAMES_A_SECOND, 1 / FRAMES_A_SECOND);
    }
    await output.finalize();
  } catch (error) {
    await output.cancel();
    throw error;
  }
  const file = new Blob([output.target.buffer ?? ""], { type: format.mimeType });
  return codec === "avc" ? markMp4(file, source) : file;
}

export const encodeAnimation = (
  format: AnimationFormat,
  frames: AsyncIterable<Pixels>,
  width: number,
  height: number,
  source: SourceType = "compositeWithTrainedAlgorithmicMedia",
): Promise<Blob> => (format === "gif" ? encodeGif(frames, source) : encodeVideo(frames, width, height, source));
