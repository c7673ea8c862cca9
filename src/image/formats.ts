export const EXPORT_TYPES = { "image/png": "PNG", "image/jpeg": "JPEG", "image/webp": "WebP" };
export type ExportType = keyof typeof EXPORT_TYPES;

export type AnimationFormat = "gif" | "video";
export const FRAMES_A_SECOND = 20;
