// Runs a TypeScript file through Vite, which also resolves its shader imports.
import { resolve } from "node:path";
import { createServer } from "vite";

const [file] = process.argv.splice(2, 1);
const server = await createServer({
  configFile: false,
  server: { middlewareMode: true, ws: false, watch: null },
  optimizeDeps: { noDiscovery: true },
  // Node would take its CommonJS build, which has no named exports.
  resolve: { alias: { gifenc: "gifenc/dist/gifenc.esm.js" } },
  ssr: { noExternal: ["gifenc"] },
});
await server.ssrLoadModule(resolve(file));
// Dawn keeps the event loop alive.
process.exit();
