import { isEqual } from "es-toolkit";
import { compose, scaling, transformMesh } from "../base/geometry";
import { EYES } from "../base/landmarks";
import { sum } from "../base/maths";
import { memoize } from "../base/memo";
import { FRAME, type Mesh } from "../base/mesh";
import { editLatent } from "../confignet/edit-latent";
import type { Model } from "../confignet/model";
import { type Theta, filterTheta } from "../confignet/parameters";
import { changesForSide } from "../confignet/sides";
import { type Compositor, guidesFor } from "../edits/compositor";
import { type Layers, emptyLayers } from "../edits/layers";
import type { GeneratedEdit, GuideFrame, GuideFrames } from "../edits/module";
import { MODULES } from "../edits/modules";
import type { Inpainted, Inpainting } from "../edits/inpainting";
import type { SkinMesh } from "../edits/shared/skin-mesh";
import type { Latent } from "../networks/plan";
import type { GeneratorRunner } from "./backend/runner";
import { FrameCache } from "./frame-cache";
import { eyeSwapLayer, previewLayer, rollLayer, rolling } from "./generated-layers";
import { InpaintingCache } from "./inpainting-cache";
import type { SceneFace } from "./scene";

/** What the networks have drawn of one face. */
export interface Drawn {
  frames: GuideFrames;
  inpainted: Inpainted;
}

/** One face: the frames that its edits need, and the layers that they make. */
export class FaceRenderer {
  /** Present for a face in a photo. */
  compositor?: Compositor;
  private base?: GuideFrame;
  private readonly caches = new Map<string, FrameCache>();
  private readonly inpaintingCache = new InpaintingCache(async (name, ...input) =>
    (await this.runner.networks.load(name)).run(...input),
  );
  private readonly edits: GeneratedEdit[];
  private readonly meshOf = memoize(({ changed }: GuideFrame) => this.mesh(changed));

  constructor(
    private readonly model: Model,
    private readonly skin: SkinMesh,
    private readonly runner: Pick<GeneratorRunner, "draw" | "networks">,
    private readonly face: Omit<SceneFace, "changed">,
  ) {
    this.edits = MODULES.flatMap(({ onGenerated }) => onGenerated?.(face.start) ?? []);
  }

  latent(changed: Theta): Latent {
    return editLatent(this.model.encoders, this.face.origin, this.face.start, changed);
  }

  /** The frames to draw, by purpose. The generator's own picture takes one, and one more for an eye that moves alone. */
  needs(changed: Theta, inPhoto: boolean): [string, Theta][] {
    const { start } = this.face;
    if (inPhoto) return guidesFor(start, changed);
    const drawn = filterTheta(
      this.edits.reduce((all, edit) => edit.drawn(all), changed),
      (id) => this.model.parameters.has(id),
    );
    const distance = (theta: Theta): number =>
      sum(Object.entries(theta).map(([id, value]) => Math.abs(value - start[id])));
    // The side that changes less leaves the rest of the face nearer to how it was.
    const [lesser, other] = EYES.map(({ side }) => ({ side, theta: changesForSide(start, drawn, side) })).sort(
      (a, b) => distance(a.theta) - distance(b.theta),
    );
    const face: [string, Theta] = ["face", lesser.theta];
    return isEqual(lesser.theta, other.theta) ? [face] : [face, [`eye${other.side}`, other.theta]];
  }

  async unedited(): Promise<GuideFrame> {
    return (this.base ??= { changed: {}, frame: await this.runner.draw(this.face, this.face.origin) });
  }

  /** All that the true picture needs. It becomes what previews start from, unless `skipCache` is set. */
  async draw(changed: Theta, inPhoto: boolean, skipCache = false): Promise<Drawn> {
    const frames = await this.drawFrames(changed, inPhoto, skipCache);
    return { frames, inpainted: await this.inpaintingCache.draw(this.inpaintings(changed, inPhoto), skipCache) };
  }

  async drawFrames(changed: Theta, inPhoto: boolean, skipCache = false): Promise<GuideFrames> {
    const frames: GuideFrames = {};
    for (const [purpose, wanted] of this.needs(changed, inPhoto)) {
      const guide =
        this.cacheFor(purpose).exact(wanted) ??
        Object.values(frames).find((other) => isEqual(other?.changed, wanted)) ??
        (Object.keys(wanted).length
          ? { changed: wanted, frame: await this.runner.draw(this.face, this.latent(wanted)) }
          : await this.unedited());
      frames[purpose] = guide;
      if (!skipCache) this.cacheFor(purpose).add(guide);
    }
    return frames;
  }

  /** What can be had without drawing. */
  guess(changed: Theta, inPhoto: boolean): Drawn {
    const frames = Object.fromEntries(
      this.needs(changed, inPhoto).map(([purpose, wanted]) => [
        purpose,
        this.known(purpose, wanted) ?? this.cacheFor(purpose).guess(wanted),
      ]),
    );
    return { frames, inpainted: this.inpaintingCache.known(this.inpaintings(changed, inPhoto)) };
  }

  isInpainted(changed: Theta, inPhoto: boolean): boolean {
    return this.inpaintingCache.hasAll(this.inpaintings(changed, inPhoto));
  }

  hasFrames(changed: Theta, inPhoto: boolean): boolean {
    return this.needs(changed, inPhoto).every(([purpose, wanted]) => this.known(purpose, wanted));
  }

  /** Whether `generatedLayers` needs the generator's picture itself. */
  readsFrame(changed: Theta): boolean {
    return this.edits.some((edit) => edit.readsFrame(changed));
  }

  /** Layers over the generator's picture `frames.face`; without it, over the true frame for `changed`. */
  generatedLayers(changed: Theta, frames: GuideFrames): Layers {
    const { face } = frames;
    const [[, wanted]] = this.needs(changed, false);
    const layers = emptyLayers(scaling(this.model.manifest.imageSize / FRAME));
    if (changed["pose.roll"]) layers.pose = rollLayer(changed["pose.roll"]);
    if (face && !isEqual(face.changed, wanted))
      layers.skin = previewLayer(this.skin, this.mesh(face.changed), this.mesh(wanted));
    for (const edit of this.edits) {
      if (face && edit.readsFrame(changed))
        Object.assign(layers, edit.layers(changed, { frame: face.frame, mesh: this.meshOf(face) }));
    }
    for (const eye of EYES) {
      const own = frames[`eye${eye.side}`];
      if (own) layers.parts.push(eyeSwapLayer(eye, own.frame, this.mesh(own.changed), this.mesh(wanted)));
    }
    return layers;
  }

  generatedLandmarks(changed: Theta): Mesh {
    return transformMesh(
      this.mesh(changed),
      compose(rolling(changed["pose.roll"] ?? 0), scaling(this.model.manifest.imageSize / FRAME)),
    );
  }

  private inpaintings(changed: Theta, inPhoto: boolean): Inpainting[] {
    return (inPhoto && this.compositor?.inpaintings(changed)) || [];
  }

  private known(purpose: string, wanted: Theta): GuideFrame | undefined {
    return Object.keys(wanted).length ? this.cacheFor(purpose).exact(wanted) : this.base;
  }

  private mesh(changed: Theta): Mesh {
    return this.model.mesh({ ...this.face.start, ...changed });
  }

  private cacheFor(purpose: string): FrameCache {
    let cache = this.caches.get(purpose);
    if (!cache) {
      this.caches.set(purpose, (cache = new FrameCache(this.model, this.face.start)));
      if (this.base) cache.add(this.base);
    }
    return cache;
  }
}
