import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { brotliCompressSync, gzipSync } from 'node:zlib';
import { defaultClientConditions, defineConfig, type Plugin } from 'vite';

const ENTRIES = ['src/waiting/main.ts', 'src/board/main.ts', 'src/icon.svg'];
const outDir = join(import.meta.dirname, '../../dist/apps/web');

/** A crowd loads the page at once, so the server must not spend its time compressing. */
const precompress: Plugin = {
  name: 'precompress',
  writeBundle(_options, bundle): void {
    for (const file of Object.values(bundle)) {
      const content = file.type === 'chunk' ? file.code : file.source;
      writeFileSync(join(outDir, `${file.fileName}.br`), brotliCompressSync(content));
      writeFileSync(join(outDir, `${file.fileName}.gz`), gzipSync(content, { level: 9 }));
    }
  },
};

/** The client uses WebSockets alone, yet engine.io's table of transports would pull in the others. */
const websocketOnly: Plugin = {
  name: 'websocket-only',
  load: (id) =>
    id.endsWith('/engine.io-client/build/esm/transports/index.js')
      ? "import { WS } from './websocket.js'; export const transports = { websocket: WS };"
      : null,
};

export default defineConfig({
  root: import.meta.dirname,
  // Relative addresses let a proxy mount the page under any path.
  base: './',
  resolve: { conditions: ['source', ...defaultClientConditions] },
  plugins: [websocketOnly, precompress],
  builder: {},
  environments: {
    client: {
      build: { rolldownOptions: { input: ENTRIES.map((entry) => join(import.meta.dirname, entry)) } },
    },
    // Built apart and last, so that the waiting page's script is not split to share code with it.
    dashboard: {
      consumer: 'client',
      build: {
        emptyOutDir: false,
        manifest: 'dashboard.json',
        rolldownOptions: { input: join(import.meta.dirname, 'src/admin/dashboard.tsx') },
      },
    },
  },
  build: {
    outDir,
    emptyOutDir: true,
    // Served at /q/_assets, which is no queue's page: a name cannot start with an underscore.
    assetsDir: '_assets',
    assetsInlineLimit: 0,
    modulePreload: { polyfill: false },
    // The server writes each page's HTML, and finds its files here.
    manifest: 'manifest.json',
  },
});
