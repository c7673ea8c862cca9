// The library's types. This file imports nothing, so that it ships as it is.

export interface EditorOptions {
  /** The address at which the package's `dist/` folder is served. */
  assets: string | URL;
  /** Shows the picture, fitted to the canvas's `width` and `height`. */
  canvas?: HTMLCanvasElement | OffscreenCanvas;
  /** The id of a model in `dist/models/`. */
  model?: string;
  /** What draws. Without it, the first of these that works. */
  backend?: "webgpu" | "webgl" | "wasm";
}

/** Parameters by `"factor.parameter"`. */
export type ParameterValues = Record<string, number>;

export interface EditResult {
  /** Names each part of the edit that was left out, or that does not show on a photo. */
  warnings: string[];
}

export interface ExportOptions {
  /** Whether the photo's author, copyright, caption, date and resolution are kept. They are by default. */
  metadata?: boolean;
}

export interface EditorState {
  /** What `get()` gives. */
  values: ParameterValues;
  faces: number;
  selectedFace: number;
  canUndo: boolean;
  canRedo: boolean;
  /** What is under way. `done` goes from 0 to 1, where it can be known. */
  tasks: { label: string; done?: number }[];
  /** The last thing that the user should be told. */
  message?: { kind: "error" | "notice"; text: string };
}

export interface MienEditor {
  /** Resolves once the first face is drawn. */
  readonly ready: Promise<void>;
  /** What draws: "webgpu", "webgl" or "wasm". */
  backend(): string;
  /** Resolves once the largest face is editable. */
  openPhoto(file: Blob): Promise<{ faces: number }>;
  /** 0 is the largest. */
  selectFace(index: number): Promise<void>;
  /** Fine-tunes the generator on the selected face of a photo. */
  refine(): Promise<void>;
  /** Draws a person who does not exist. A seed always gives the same one. */
  newFace(seed: number): Promise<void>;
  get(): ParameterValues;
  /** One undo step. Rejects unknown names and numbers that are not finite, and then changes nothing. */
  set(values: ParameterValues): Promise<EditResult>;
  /** Turns the selected face's eyes to the lens, allowing for its pose. One undo step. */
  lookAtCamera(): Promise<EditResult>;
  /** Applies a link's edits to the selected face, and ignores any face in it. */
  applyLink(url: string): Promise<EditResult>;
  /** The name may be left out if the file holds only one preset. */
  applyPreset(file: Blob, name?: string): Promise<EditResult>;
  exportImage(type?: "image/png" | "image/jpeg" | "image/webp", options?: ExportOptions): Promise<Blob>;
  /** For a generated face, the face and its edits. For anything from a photo, the edits only. */
  link(): Promise<string>;
  undo(): Promise<void>;
  redo(): Promise<void>;
  /** Calls `listener` now, and after each change. Returns a function that stops it. */
  subscribe(listener: (state: EditorState) => void): () => void;
  /** Ends the editor's workers and frees its memory. Calls that are under way, and later ones, reject. */
  dispose(): void;
}
