// The command's end of page/blob-transport.ts. Its paths are random, so only the page that is told one can use it.
import { randomUUID } from "node:crypto";
import { blob } from "node:stream/consumers";
import { pipeline } from "node:stream/promises";
import type { BlobTransport } from "./page/blob-transport";
import type { Route } from "./serve";

export class BlobServer implements BlobTransport {
  readonly uploadPath = `/${randomUUID()}`;
  private readonly held = new Map<string, Blob>();

  send(file: Blob): string {
    const path = `/${randomUUID()}`;
    this.held.set(path, file);
    return path;
  }

  /** A file can be received once. */
  receive(path: string): Blob | undefined {
    const file = this.held.get(path);
    this.held.delete(path);
    return file;
  }

  readonly route: Route = (request, response) => {
    const fail = (): void => void response.destroy();
    if (request.url === this.uploadPath) {
      blob(request).then((file) => response.end(this.send(file as Blob)), fail);
      return true;
    }
    const file = this.receive(request.url ?? "");
    if (!file) return false;
    response.writeHead(200, { "Cache-Control": "no-store", "Content-Length": file.size });
    pipeline(file.stream() as unknown as AsyncIterable<Uint8Array>, response).catch(fail);
    return true;
  };
}
