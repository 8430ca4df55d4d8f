/** Screenshots of the built-in game as wrappers and capture tools leave them, made by ImageMagick and ffmpeg. */
import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { packagePath } from '../../src/core/package-root.ts';
import { writeFile } from '../../src/core/write.ts';
import { hudMask } from '../../src/game/hud.ts';
import { drawPixels } from '../../src/gpu/drawing.ts';
import type { Rect, Size } from '../../src/image/picture.ts';
import { encodePng } from '../../src/image/png.ts';
import { openStill } from '../../src/source/input.ts';
import type { CaseOptions } from '../../src/source/options.ts';
import { BUILT_IN_CAPTURES } from '../../tests/generators/built-in-frames.ts';
import { between, oneOf, type Random, sized, toned } from '../../tests/generators/faults.ts';
import { withCamera } from '../../tests/generators/finding-cases.ts';

export interface Trial {
  readonly render: string;
  readonly screenshot: string;
  /** Where the frame lies. A picture of something else has none. */
  readonly rect?: Rect;
  /** The rows of the table that it counts in. */
  readonly groups: readonly string[];
}

const sizesOf = (text: string): Size[] =>
  text.split(' ').map((each) => ({ width: Number(each.split('x')[0]), height: Number(each.split('x')[1]) }));
const FRAMES = sizesOf('640x480 640x480 800x600 1024x768');
const MONITORS = sizesOf('1152x864 1280x720 1280x800 1280x960 1280x1024 1366x768 1600x900 1920x1080');
const geometry = ({ width, height }: Size): string => `${width}x${height}`;
const magick = (...words: string[]): unknown => execFileSync('convert', ['-font', 'DejaVu-Sans', ...words]);

/** The arguments that lay a frame out, and where it then lies. */
type Layout = (random: Random, frame: Size) => { words: string[]; rect: Rect };

function scaled(random: Random, size: Size): string[] {
  return ['-filter', oneOf(random, ['point', 'triangle', 'catrom', 'lanczos']), '-resize', `${geometry(size)}!`];
}

/** Rings of colour round the frame, from the inside out, and a title bar: Windows 98, XP, 10 and 11 in the dark. */
const WINDOWS = [
  { rings: ['#404040', '#808080', '#d4d0c8', '#d4d0c8', '#ffffff', '#d4d0c8'], title: '#0a246a', titleHeight: 19 },
  { rings: ['#0855dd', '#166aee', '#0831d9'], title: '#0054e3', titleHeight: 27 },
  { rings: ['#707070'], title: '#ffffff', titleHeight: 30 },
  { rings: ['#3a3a3a'], title: '#202020', titleHeight: 31 },
];

const windowed: Layout = (random, frame) => {
  const zoom = oneOf(random, [1, 1, 1, 1.25, 1.5]);
  const size = { width: frame.width * zoom, height: frame.height * zoom };
  const { rings, title, titleHeight } = oneOf(random, WINDOWS);
  const words = [
    ...scaled(random, size),
    ...rings.slice(0, -1).flatMap((color) => ['-bordercolor', color, '-border', '1']),
    ...[
      '-background',
      title,
      '-splice',
      `0x${titleHeight}`,
      '-fill',
      '#909090',
      '-annotate',
      '+24+14',
      'Iron Strategy',
    ],
    ...['-bordercolor', rings[rings.length - 1], '-border', '1'],
  ];
  return { words, rect: [rings.length, rings.length + titleHeight, size.width, size.height] };
};

const LAYOUTS: Record<string, Layout> = {
  'scaled or stretched'(random, frame) {
    const size = oneOf(random, [...MONITORS, { width: frame.width * 0.75, height: frame.height * 0.75 }]);
    return { words: scaled(random, size), rect: [0, 0, size.width, size.height] };
  },
  'between bars'(random, frame) {
    const monitor = oneOf(random, MONITORS);
    const most = Math.min(monitor.width / frame.width, monitor.height / frame.height);
    const zoom = oneOf(random, [most, most, Math.min(1, most), most * between(random, 0.8, 0.95)]);
    const [width, height] = [frame.width, frame.height].map((side) => Math.round(side * zoom));
    const [x, y] = [(monitor.width - width) >> 1, (monitor.height - height) >> 1];
    const bars = ['-background', 'black', '-extent', `${geometry(monitor)}-${x}-${y}`];
    return { words: [...scaled(random, { width, height }), ...bars], rect: [x, y, width, height] };
  },
  'in a window': windowed,
  'in a window on a desktop'(random, frame) {
    const { words, rect } = windowed(random, frame);
    const [x, y] = [1900 - rect[2], 1160 - rect[3] - rect[1]].map((room) => Math.max(0, Math.floor(random() * room)));
    const desktop = ['(', '-seed', `${x}`, '-size', '240x150', 'plasma:', '-resize', '800%', '-fill', '#c0c0c0'];
    const clutter = ['-draw', 'rectangle 0,1160 1920,1200', '-fill', 'white', '-draw', 'rectangle 90,70 900,800', ')'];
    return {
      words: [...words, ...desktop, ...clutter, '+swap', '-geometry', `+${x}+${y}`, '-composite'],
      rect: [x + rect[0], y + rect[1], rect[2], rect[3]],
    };
  },
};

function hudWords(random: Random, frame: Size): string[] {
  const name = oneOf(random, ['cockpit', 'cockpit', 'command', 'briefing'] as const);
  const fill = name === 'briefing' ? 'black' : `rgba(10,40,20,${oneOf(random, [0.5, 1])})`;
  return hudMask(name, frame, [0, 0, frame.width, frame.height]).flatMap(([x, y, width, height]) => [
    ...['-fill', width < frame.width / 7 && name === 'cockpit' ? 'none' : fill],
    ...[
      '-stroke',
      name === 'briefing' ? 'none' : '#40c060',
      '-draw',
      `rectangle ${x},${y} ${x + width - 1},${y + height - 1}`,
    ],
    ...['-stroke', 'none', '-fill', '#e0e040', '-annotate', `+${x + 8}+${y + 20}`, 'Energy 100%'],
  ]);
}

/** One view, with a screenshot in each layout and one of something else. */
export async function trialsOf(random: Random, number: number, folder: string): Promise<Trial[]> {
  const at = (name: string): string => join(folder, `${number}-${name}`);
  const frame = oneOf(random, FRAMES);
  const view = BUILT_IN_CAPTURES[number % BUILT_IN_CAPTURES.length];
  const isDark = view === 'night' || random() < 0.25;
  const turn = between(random, -40, 40);
  const shoot = async (name: string, of: string, yaw: number, options: CaseOptions = {}): Promise<string> => {
    const stored = JSON.parse(readFileSync(packagePath('captures', `${of}.json`), 'utf8'));
    const capture = { ...stored, viewport: [0, 0, frame.width, frame.height], geometry_projection: null };
    writeFile(at('capture.json'), JSON.stringify(withCamera(capture, { yaw })));
    const still = await openStill(at('capture.json'), { ...options, demo: true });
    const { picture } = (await drawPixels(still.frame, { raster: 'hardware' })).rendered;
    writeFile(at(name), encodePng(isDark && view !== 'night' ? toned(picture, (level) => level / 6) : picture));
    return at(name);
  };
  const render = await shoot('render.png', view, turn);
  const differing = await shoot('differing.png', view, turn, {
    turnCamera: [sized(random, 0.05, 0.5), sized(random, 0.05, 0.3), 0],
    widenCamera: sized(random, 0.05, 1),
    rules: { 'texture-filter': oneOf(random, ['point', 'bilinear', 'no-mip']) },
    ...(random() < 0.3 && { atmosphereSeconds: between(random, 0, 600) }),
  });
  const others = BUILT_IN_CAPTURES.filter((each) => each !== view);
  const unrelated = await shoot(
    'unrelated.png',
    random() < 0.5 ? view : oneOf(random, others),
    turn + sized(random, 45, 120),
  );

  const layouts = Object.keys(LAYOUTS);
  return [...layouts, ...layouts, oneOf(random, layouts), oneOf(random, layouts)].map((layout, index): Trial => {
    const [differs, isUnrelated] = [index >= layouts.length, index >= 2 * layouts.length];
    const hasHud = random() < 0.5;
    const { words, rect } = LAYOUTS[layout](random, frame);
    const ending = oneOf(random, ['png', 'bmp', 'jpg', 'jpg', 'webp']);
    const source = [isUnrelated ? unrelated : differs ? differing : render];
    const tone = differs ? ['-gamma', between(random, 0.8, 1.3).toFixed(2)] : [];
    magick(
      ...source,
      ...tone,
      ...(hasHud ? hudWords(random, frame) : []),
      ...words,
      '-alpha',
      'off',
      at('laid-out.ppm'),
    );
    const screenshot = at(`${index}.${ending}`);
    const quality = ending === 'jpg' ? ['-q:v', `${oneOf(random, [2, 4, 6])}`, '-pix_fmt', 'yuvj420p'] : [];
    execFileSync('ffmpeg', ['-v', 'error', '-y', '-i', at('laid-out.ppm'), ...quality, screenshot]);
    if (isUnrelated) return { render, screenshot, groups: ['**of something else**'] };
    const traits = { dark: isDark, 'with a HUD': hasHud, 'unlike our render': differs, lossy: /jpg|webp/.test(ending) };
    const groups = [layout, ...Object.entries(traits).flatMap(([name, holds]) => (holds ? [name] : [])), '**all**'];
    return { render, screenshot, rect, groups };
  });
}
