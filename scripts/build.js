// Bundles the program into dist/. It is JavaScript because an install from Git runs it with a bare Node.
// Loading a few bundles takes a fraction of the time that hundreds of modules do, and every command starts two processes.
import { readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';

process.chdir(fileURLToPath(new URL('..', import.meta.url)));
rmSync('dist', { recursive: true, force: true });

const { metafile } = await build({
  entryPoints: {
    index: 'src/index.ts',
    cli: 'src/cli/main.ts',
    'worker-main': 'src/worker-main.ts',
  },
  outdir: 'dist/js',
  bundle: true,
  splitting: true,
  format: 'esm',
  platform: 'node',
  target: 'node20',
  // Dawn's addon is a native file.
  external: ['webgpu'],
  // CommonJS packages ask for Node's own modules with `require`, which an ES module lacks.
  banner: {
    js: "import { createRequire as requireFrom } from 'node:module'; const require = requireFrom(import.meta.url);",
  },
  metafile: true,
});

await build({
  entryPoints: { report: 'src/report/viewer/report/main.ts', frame: 'src/report/viewer/frame/main.ts' },
  outdir: 'dist/browser',
  bundle: true,
  format: 'esm',
  plugins: [
    {
      // The pages use parts of files whose other parts need Node or zod. Declared free of side effects, those drop out.
      name: 'only what is used',
      setup({ onResolve }) {
        onResolve({ filter: /^node:/ }, () => ({ external: true, sideEffects: false }));
        onResolve({ filter: /^\..*\.ts$/ }, ({ path, resolveDir }) => ({
          path: join(resolveDir, path),
          sideEffects: false,
        }));
      },
    },
  ],
});

const packages = new Set(
  Object.keys(metafile.inputs).flatMap((path) => /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(path)?.[0] ?? []),
);
const notices = [...packages].sort().map((folder) => {
  const { name, license } = JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8'));
  const file = readdirSync(folder).find((each) => /^licen[cs]e/i.test(each));
  return `${name} (${license})\n\n${file ? readFileSync(join(folder, file), 'utf8') : ''}`;
});
writeFileSync('dist/THIRD-PARTY-LICENSES.txt', notices.join('\n---\n\n'));
