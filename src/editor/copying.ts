import { createFace } from "../document/work";
import type { Theta } from "../confignet/parameters";
import { analyseFile } from "./opening";
import { loaded } from "./state";
import { runTask } from "./tasks";
import { release, study } from "./workers";

/** The θ of the largest face in another photo. The photo itself is not kept. */
export const thetaOfPhoto = (file: Blob): Promise<Theta> =>
  runTask("copy", async (task) => {
    const id = crypto.randomUUID();
    try {
      const { photo } = await analyseFile(id, file, task);
      if (!photo.meshes.length) throw new Error("No face was found in this photo.");
      return createFace(loaded().model, (await study(photo, 0)).latent).start;
    } finally {
      release(id);
    }
  });
