import react from '@vitejs/plugin-react';
import { defineConfig } from 'vite';

export default defineConfig({
  // Files find each other by relative URLs, so one build serves under any --base-path.
  base: './',
  plugins: [react()],
  worker: { format: 'es' },
  optimizeDeps: { include: ['monaco-editor/editor/editor.worker.js'] },
  build: {
    outDir: 'dist/web',
    // The content security policy allows no data: fonts.
    assetsInlineLimit: 0,
    // Monaco is one large chunk, loaded only with an editor.
    chunkSizeWarningLimit: 4000,
    reportCompressedSize: false,
  },
});
