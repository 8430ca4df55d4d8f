// Bundles the program into dist/. It is JavaScript because an install from Git runs it with a bare Node.
// Loading a few bundles takes a fraction of the time that hundreds of modules do, and every command starts two processes.
import { appendFileSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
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

const pages = await build({
  entryPoints: { report: 'src/report/viewer/report/main.tsx', frame: 'src/report/viewer/frame/main.tsx' },
  outdir: 'dist/browser',
  bundle: true,
  format: 'esm',
  metafile: true,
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

/** The licences of the packages that these source files belong to. */
function noticesOf(paths) {
  const packages = new Set(paths.flatMap((path) => /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(path)?.[0] ?? []));
  const notices = [...packages].sort().map((folder) => {
    const { name, license } = JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8'));
    const file = readdirSync(folder).find((each) => /^licen[cs]e/i.test(each));
    return `${name} (${license})\n\n${file ? readFileSync(join(folder, file), 'utf8') : ''}`;
  });
  return notices.join('\n---\n\n');
}

const inPages = Object.entries(pages.metafile.outputs).flatMap(([path, { inputs }]) => {
  // Each page is a copy of the packages in it, and so carries their licences.
  appendFileSync(path, `/*!\n${noticesOf(Object.keys(inputs))}*/\n`);
  return Object.keys(inputs);
});
writeFileSync('dist/THIRD-PARTY-LICENSES.txt', noticesOf([...Object.keys(metafile.inputs), ...inPages]));
