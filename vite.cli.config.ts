import { defineConfig } from 'vite';
import manifest from './package.json' with { type: 'json' };

// Packages that carry a wasm or native binary stay outside the bundle; everything else is built in.
const installed = Object.keys({ ...manifest.dependencies, ...manifest.optionalDependencies });

export default defineConfig({
  publicDir: false,
  ssr: { noExternal: true, external: installed },
  build: {
    ssr: true,
    target: 'node20',
    outDir: 'dist/cli',
    rolldownOptions: {
      input: { freshet: 'src/cli/main.ts', 'python-worker': 'src/adapters/pyodide/node-worker.ts' },
      output: { chunkFileNames: '[name]-[hash].js' },
    },
  },
});
