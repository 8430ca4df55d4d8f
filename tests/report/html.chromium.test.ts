import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { beforeAll, expect, test } from 'vitest';
import { writeFile } from '../../src/core/write.ts';
import { mergeCauses } from '../../src/explain/causes.ts';
import { encodePng } from '../../src/image/png.ts';
import { htmlReport } from '../../src/report/html.ts';
import type { CaseResult } from '../../src/report/results-schema.ts';
import { resultsOf } from '../../src/report/summaries.ts';
import { viewOf } from '../../src/report/view.ts';
import {
  brokenAcrossLines,
  canvasBox,
  clickButton,
  eventually,
  isInView,
  MARKUP,
  NARROW_WINDOWS,
  openTab,
  page,
  parameter,
  phoneLayout,
  press,
  readBySh,
  redsOnCanvas,
  shows,
  takeTroubles,
  textOf,
} from '../support/browser.ts';
import { drawOf, flat, pictureOf } from '../support/builders.ts';
import { demoCapture, scratch } from '../support/cli.ts';
import { project } from '../support/in-process.ts';
import { judge, verdict } from '../support/verdicts.ts';

const folder = join(scratch(), 'отчёт #');
let address: string;

const LAKE = {
  expected: flat(16, 8, 100),
  actual: pictureOf(16, 8, (x, y) => (x === 5 && y === 6 ? [10, 20, 30] : [120, 120, 120])),
  owners: Int32Array.from({ length: 128 }, (_, pixel) => (pixel % 16 < 6 ? 300 : -1)),
  draws: [...Array(300).fill(drawOf('hidden')), drawOf(MARKUP, { pass: 'water' })],
};

async function caseWith(name, pictures, fields = {}): Promise<CaseResult> {
  const { path, script } = await viewOf(pictures);
  writeFile(join(folder, path), script);
  return { name, ...(await judge(pictures)), view: path, ...fields };
}

/** Gives its address. */
function writeReport(name, cases, fields = {}) {
  const causes = mergeCauses(cases.map((each) => each.causes));
  const results = { ...resultsOf({ job: 'check', batch: '', shard: null, cases, causes }), ...fields };
  writeFile(join(folder, `${name}.html`), htmlReport(results));
  return pathToFileURL(join(folder, `${name}.html`)).href;
}

beforeAll(async () => {
  address = writeReport('index', [
    await caseWith('lake', LAKE),
    await caseWith('resized', { expected: flat(2, 3, 50), actual: flat(3, 2, 50) }),
    { name: MARKUP, ...verdict('new', [MARKUP]), differences: [MARKUP], view: 'views/0000000000000000.js' },
    ...Array.from({ length: 997 }, (_, index) => ({ name: `frame ${1000 + index}`, ...verdict('passed', []) })),
  ]);
});

async function openLake() {
  await page.goto(`${address}#case=lake`);
  await shows('#left-caption', 'golden · 16×8');
}

/** What is on the screen at two points, left and right of the middle of the stage. */
const greysOnScreen = (shares = [0.3, 0.7]) => redsOnCanvas(shares);

const listed = () => page.locator('[role=option] .name').allTextContents();

test('the worst case opens first, and a size verdict shows both pictures', async () => {
  await page.goto(address);
  await shows('#verdict', 'resized');
  await shows('#left-caption', 'golden · 2×3');
  await shows('#right-caption', 'render · 3×2');
});

test('the keyboard alone reaches a pixel, with both values and the draw that owns it', async () => {
  await page.goto(address);
  await press('j');
  await shows('#left-caption', '16×8');
  await press('w');
  await shows('#pixel', `5,6golden 100 100 100render 10 20 30Δ -90 -80 -70draw 300, ${MARKUP} crown · water · LEAF`);
  await press('ArrowRight');
  await shows('#pixel', '6,6golden 100 100 100render 120 120 120Δ +20 +20 +20background');
});

test('pointing names the same pixel in either half', async () => {
  await openLake();
  await press('w');
  const box = await canvasBox();
  // The worst pixel is now in the middle of each half, and 48 screen pixels wide.
  await page.mouse.move(box.x + box.width / 4 - 48, box.y + box.height / 2);
  await shows('#pixel b >> nth=0', '4,6');
  await page.mouse.move(box.x + (3 * box.width) / 4, box.y + box.height / 2 - 48);
  await shows('#pixel b >> nth=0', '5,5');
});

test('side by side, slider, blink and heat map each show what they should', async () => {
  await openLake();
  expect(await greysOnScreen()).toEqual([100, 120]);
  await press('2', ...Array(6).fill(']'));
  expect(await greysOnScreen()).toEqual([100, 100]);
  const box = await canvasBox();
  await page.mouse.move(box.x + 0.8 * box.width, box.y + 20);
  await page.mouse.down();
  await page.mouse.move(box.x + 0.1 * box.width, box.y + 20);
  await page.mouse.up();
  expect(await greysOnScreen()).toEqual([120, 120]);
  await press('3');
  await shows('#left-caption', 'render');
  await press('b');
  const first = await greysOnScreen();
  await press('b');
  expect([first, await greysOnScreen()].sort()).toEqual([
    [100, 100],
    [120, 120],
  ]);
  await press('5');
  expect(await greysOnScreen([0.3, 0.44, 0.55])).toSatisfy(([a, b, c]) => a === c && a + b === 220);
  await press('4');
  await shows('#left-caption', '90 levels');
});

test('a thousand cases are filtered by status and by text, and walked by keyboard', async () => {
  await page.goto(address);
  const rows = page.locator('[role=option] .name');
  await press('End');
  await shows('#verdict', 'frame 1996');
  await page.getByRole('button', { name: 'changed 2' }).press('Enter');
  expect(await rows.allTextContents()).toEqual(['resized', 'lake']);
  await page.getByRole('button', { name: 'all 1000' }).press('Enter');
  await press('/');
  await page.keyboard.type('frame 123');
  await press('ArrowDown');
  expect(await rows.count()).toBe(10);
  await shows('#verdict', 'frame 1231');
});

test('names stay text, and a view that is gone is said to be', async () => {
  await page.goto(`${address}#${new URLSearchParams({ case: MARKUP })}`);
  await shows('#verdict h2', MARKUP);
  await shows('#details', MARKUP);
  await shows('#notice', 'its views folder is not beside it');
});

test('Back returns to the case before as it was left, and an address brings back filter, view and zoom', async () => {
  await openLake();
  await clickButton('changed 2');
  await press('4', 'w', 'k');
  await shows('#verdict', 'resized');
  await page.goBack();
  const isAsLeft = async () => {
    await shows('#left-caption', '90 levels');
    await shows('#fit', '4800%');
    expect(await listed()).toEqual(['resized', 'lake']);
  };
  await isAsLeft();
  const link = page.url();
  await page.goto('about:blank');
  await page.goto(link);
  await isAsLeft();
});

test('a link to an absent case shows no other', async () => {
  await page.goto(`${address}#case=pond`);
  await shows('#verdict', 'no case named "pond"');
  expect([await page.locator('#viewer').isVisible(), await page.locator('[aria-selected=true]').count()]).toEqual([
    false,
    0,
  ]);
});

test('each case opens at the top of its details', async () => {
  const coverage = Object.fromEntries(Array.from({ length: 60 }, (_, index) => [`counter ${index}`, 1]));
  await page.goto(
    writeReport(
      'long',
      ['a', 'b'].map((name) => ({ name, ...verdict('changed', ['x']), coverage })),
    ),
  );
  const scroll = (by) =>
    page.locator('#details').evaluate((details, by) => {
      details.scrollBy(0, by);
      return details.scrollTop;
    }, by);
  expect(await scroll(300)).toBe(300);
  await press('j');
  expect(await scroll(0)).toBe(0);
});

test('a cause leads from the batch to its frames, and shows its pixels', async () => {
  const dry = { ...LAKE, draws: LAKE.draws.map(() => drawOf('oak')) };
  const cases = [await caseWith('a', LAKE), await caseWith('b', dry), await caseWith('c', LAKE)];
  await page.goto(`${writeReport('causes', cases)}#batch=all&mode=slider`);
  await clickButton(/^water$/);
  await shows('#focus', 'The pass water');
  expect(await listed()).toEqual(['a', 'c']);
  // Water owns the left of the picture.
  await eventually(async () => (await greysOnScreen()).map((grey) => grey >= 100)).toEqual([true, false]);
  await press('Escape');
  await eventually(greysOnScreen).toEqual([100, 120]);
});

test('reasons that are alike are one line, which leads to their cases', async () => {
  const actuals = [flat(2, 2, 9), flat(2, 2, 3), flat(2, 3, 0)];
  const cases = await Promise.all(
    actuals.map(async (actual, at) => ({ name: `case ${at}`, ...(await judge({ expected: flat(2, 2, 0), actual })) })),
  );
  await page.goto(`${writeReport('reasons', cases)}#batch=all`);
  await shows('#details', 'pixels differcase 0 case 1 2 casesthe size changed: 2×2 → 2×3case 2 1 case');
  await clickButton('2 cases');
  expect(await listed()).toEqual(['case 0', 'case 1']);
});

test('scattered pixels can be seen when zoomed out, and N goes from one to the next', async () => {
  const actual = flat(2000, 2000, 100);
  for (const [x, y, level] of [
    [300, 1000, 101],
    [1700, 1000, 103],
    [1001, 203, 102],
  ])
    actual.pixels[4 * (y * 2000 + x)] = level;
  await page.goto(
    `${writeReport('dots', [await caseWith('dots', { expected: flat(2000, 2000, 100), actual })])}#mode=slider`,
  );
  await shows('#patches', '/3');
  /** Of the three, the faintest is in the left half by itself. */
  const colouredOnTheLeft = () =>
    page.locator('#canvas').evaluate((canvas) => {
      const { data } = canvas.getContext('2d').getImageData(0.2 * canvas.width, 0, 0.25 * canvas.width, canvas.height);
      return data.filter((red, at) => at % 4 === 0 && red > data[at + 1] + 80).length;
    });
  expect(await colouredOnTheLeft()).toBeGreaterThan(20);
  await press('m');
  expect(await colouredOnTheLeft()).toBe(0);
  await press('4');
  expect(await colouredOnTheLeft()).toBeGreaterThan(0);
  for (const [key, pixel] of [
    ['n', '1700,1000'],
    ['n', '1001,203'],
    ['n', '300,1000'],
    ['Shift+N', '1001,203'],
  ]) {
    await press(key);
    await shows('#pixel', pixel);
  }
});

test('pictures that differ are never said to be equal, and figures have their units', async () => {
  // As compare reports a frame of the hardware rasteriser, which has no owners to blame.
  const faint = { expected: flat(4, 4, 100), actual: flat(4, 4, 102) };
  const measured = { name: 'faint', ...(await judge(faint)), ...verdict('measured', []) };
  await page.goto(writeReport('hardware', [measured]));
  await shows('#verdict', '16 pixels (100%) differ, and the mean error is 2 levels');
  await shows('#details', 'visibly changednone differs enough for the eye0 pixels');
  await page.goto(`${address}#case=resized&mode=heat`);
  await shows('#left-caption', 'the sizes differ · equal where they overlap');
});

test('an updated golden is not shown as a failure', async () => {
  const cases = [await caseWith('a', LAKE, { updated: true, exitCode: 0 }), { name: 'b', ...verdict('passed', []) }];
  await page.goto(writeReport('updated', cases));
  await shows('#filters', 'all 2updated 1passed 1');
  await shows('#left-caption', 'golden, before the update');
  const colorOf = (selector) =>
    page
      .locator(selector)
      .first()
      .evaluate((node) => getComputedStyle(node).getPropertyValue('--status'));
  expect(await colorOf('#verdict .badge')).toBe(await colorOf('.dot.passed'));
});

test('a picture that is missing or damaged is named, and the other still shows', async () => {
  const png = encodePng(flat(4, 4, 9));
  const files = project({ 'A/gone.png': png, 'A/torn.png': png, 'B/torn.png': png.subarray(0, 40) });
  await files.command('diff', 'A', 'B');
  for (const name of ['gone.png', 'torn.png']) {
    await page.goto(`${pathToFileURL(files.at('out/diff/index.html'))}#case=${name}`);
    await shows('#verdict', name);
    await shows('#stage', 'A · 4×4');
    await shows('#right-caption', 'no picture of B');
  }
  const torn = await caseWith('torn', { ...LAKE, expected: flat(16, 8, 1) });
  const path = join(folder, torn.view);
  writeFile(path, readFileSync(path, 'utf8').replace(/"actual":".{8}/, '"actual":"'));
  await page.goto(writeReport('torn', [torn]));
  await shows('#left-caption', 'golden · 16×8');
  await shows('#right-caption', 'render cannot be shown');
});

test.each([
  ['makes no canvas', () => (OffscreenCanvas.prototype.getContext = () => null)],
  ['has no memory', () => (CanvasRenderingContext2D.prototype.drawImage = () => new Uint8Array(2 ** 52))],
])('a browser that %s for the pictures says so, and the rest of the report works', async (_, cripple) => {
  await (await openTab()).addInitScript(cripple);
  await page.goto(`${address}#case=lake`);
  await eventually(() => page.locator('#notice').textContent()).toMatch(/too (many|large).* this browser/);
  await press('j');
  await shows('#verdict', MARKUP);
});

test('on a phone the report is one column, and a long name keeps its end', async () => {
  await page.goto(writeReport('phone', [await caseWith(`${'campaign_'.repeat(12)}end`, LAKE)]));
  await shows('#left-caption', '16×8');
  expect(await phoneLayout()).toEqual({ pageWidth: 360, canvasWidth: 360 });
  await eventually(async () => {
    const [line, text] = await Promise.all(
      ['#rows .name', '#rows bdi'].map((selector) => page.locator(selector).boundingBox()),
    );
    return line && text && [text.x < line.x, text.x + text.width <= line.x + line.width + 1];
  }).toEqual([true, true]);
});

test('a finding that most frames share leads, and each frame shows its pixels and the picture with it applied', async () => {
  // Half as bright on the left, where there is anything to dim, and one pixel is wrong besides.
  const expected = pictureOf(16, 8, (x, y) => Array(3).fill(x < 8 ? 100 : 9 * Number(x === 15 && y === 0)));
  const actual = pictureOf(16, 8, (x) => Array(3).fill(x < 8 ? 200 : 0));
  const tone = { kind: 'tone', text: `gain 0.5 ${MARKUP}`, share: 0.9, meanError: 0.07, remedy: ['--gain', '0.5'] };
  const rest = { kind: 'unexplained', text: 'the rest', share: 0.1, meanError: 0.07 };
  const pictures = { expected, actual, findingViews: [{ side: 'actual', adjustments: { gain: 0.5 } }] };
  const cases = [await caseWith('dim', pictures, { findings: [tone, rest] }), await caseWith('lake', LAKE)];
  await page.goto(writeReport('findings', cases, { job: 'compare', findings: [{ ...tone, cases: ['dim'] }] }));
  await shows('#details > :nth-child(2)', `90% of the errorgain 0.5 ${MARKUP}in 1 of 2 cases--gain 0.5`);
  await clickButton('gain 0.5');
  expect(await listed()).toEqual(['dim']);
  await shows('#right-caption', 'render, finding 1 applied');
  // In each half a pixel that it mends, and one that it does not. Those are dimmed to grey in the screenshot alone.
  const spots = [0.125, 0.375, 0.625, 0.875];
  expect(await greysOnScreen(spots)).toEqual([100, expect.closeTo(48, -0.5), 100, 0]);
  await press('a', 'p');
  await eventually(() => greysOnScreen(spots)).toEqual([100, 0, 200, 0]);
  await press('f');
  await shows('#focus', 'Unexplained: the rest');
  await shows('#pixel', '15,0screenshot 9 9 9adjusted render 0 0 0');
});

test("a candidate's frame is shown against the screenshot and against ours, with its change since the baseline", async () => {
  const { metrics } = await judge(LAKE);
  const candidate = { path: 'mine/lake.rgba', reference: 'screenshot', againstRender: { ...metrics, meanError: 7 } };
  const baseline = {
    trend: 'worse',
    meanError: 18,
    change: 2.5,
    causes: [{ grouping: 'pass', name: 'water', change: 2 }],
  };
  const lake = await caseWith('lake', { ...LAKE, render: flat(16, 8, 110) }, { candidate, baseline });
  const cases = [lake, { name: 'hill', ...verdict('measured', []), baseline: { trend: 'new', causes: [] } }];
  await page.goto(
    writeReport('candidate', cases, { job: 'compare', baseline: { counts: {}, change: 2.5, causes: [] } }),
  );
  await clickButton(/^worse$/);
  expect(await listed()).toEqual(['lake']);
  await shows('#details', 'worsethe mean error was 18 levels+2.5 levelson pass water+2 levels');
  await shows('#details', 'candidate against render7 levels');
  await shows('#right-caption', 'candidate');
  expect(await greysOnScreen()).toEqual([100, 120]);
  await clickButton('render, candidate');
  await eventually(greysOnScreen).toEqual([110, 120]);
});

test("a recording's draw differences, rules and HUD are listed, and an object there leads to its pixels", async () => {
  const drawDifferences = [
    ...['hut', MARKUP].map((object) => ({ object, kind: 'state', text: 'fog: off in the recording, on in ours' })),
    { object: null, kind: 'extra', text: 'only the recording draws 2 triangles' },
  ];
  const hud = [{ pass: 'hud', part: 'call 7', rect: [1, 2, 3, 4] }];
  const ruleValues = [
    { rule: 'wave-size', value: '32', text: 'its waves', isUsed: false, remedy: ['--rule', 'wave-size=32'] },
  ];
  await page.goto(writeReport('recording', [await caseWith('lake', LAKE, { drawDifferences, hud, ruleValues })]));
  await shows('#details', 'wave-size=32its waves--rule wave-size=32');
  await shows('#details', `hut, ${MARKUP}fog: off in the recording, on in oursstatethe frameonly the recording draws`);
  await shows('#details', 'hud, call 7: 3×4 at 1,2');
  await clickButton(MARKUP);
  await shows('#focus', `The object ${MARKUP}`);
});

test('the finding of a real diff, once applied in the page, leaves no difference', async () => {
  const picture = (order) => pictureOf(48, 32, (x, y) => order([5 * x, 7 * y, (x * y) % 200]));
  const files = project({
    'a.png': encodePng(picture((rgb) => rgb)),
    'b.png': encodePng(picture((rgb) => rgb.reverse())),
  });
  await files.command('diff', 'a.png', 'b.png');
  await page.goto(`${pathToFileURL(files.at('out/diff/index.html'))}#mode=heat`);
  await shows('#left-caption', 'levels');
  await clickButton('channels');
  await shows('#left-caption', 'no difference');
});

test('a case shows where its frame lies in the screenshot', async () => {
  const screenshotFit = { kind: 'bars', rect: [160, 0, 960, 720], size: { width: 1280, height: 720 } };
  await page.goto(
    `${writeReport('bars', [await caseWith('lake', LAKE, { screenshotFit })], { job: 'compare' })}#case=lake`,
  );
  await shows('#left-caption', 'screenshot, resized · 16×8');
  await shows('tr:has(.screenshot-plan)', 'between bars960×720 at 160,0, of 1280×720');
  const [whole, part] = await Promise.all(
    ['.screenshot-plan', '.screenshot-plan > rect'].map((selector) => page.locator(selector).boundingBox()),
  );
  expect([part.x - whole.x, part.width, part.height].map((length) => (1280 * length) / whole.width)).toEqual([
    160, 960, 720,
  ]);
});

test('the case that opens first is in the address, and typing in the filter is one step of the history', async () => {
  await page.goto(address);
  expect(await parameter('case')).toBe('resized');
  await press('j');
  await shows('#left-caption', '16×8');
  await press('w', '/');
  await page.keyboard.type('frame 12');
  await shows('#verdict', 'frame 1200');
  await page.goBack();
  await shows('#pixel', '5,6golden');
  expect([await textOf('#fit'), await page.locator('#search').inputValue()]).toEqual(['4800%', '']);
});

test('each choice in the picture is a step of the history, and a drag is one', async () => {
  await openLake();
  await press('2', 'w', 'ArrowRight', 'ArrowRight', '0');
  const box = await canvasBox();
  await page.mouse.move(box.x + box.width / 2, box.y + 20);
  await page.mouse.down();
  await page.mouse.move(box.x + box.width / 4, box.y + 20, { steps: 4 });
  await page.mouse.up();
  await eventually(async () => Number(await parameter('split'))).toBeCloseTo(0.25, 1);
  await page.reload();
  await eventually(greysOnScreen).toEqual([120, 120]);
  const steps = [];
  for (let step = 0; step < 5; step++) {
    await page.goBack();
    steps.push(await Promise.all(['mode', 'split', 'zoom', 'pixel'].map(parameter)));
  }
  expect(steps).toEqual([
    ['slider', null, null, '7,6'],
    ['slider', null, '48', '7,6'],
    ['slider', null, '48', '5,6'],
    ['slider', null, null, null],
    [null, null, null, null],
  ]);
});

test('Back returns to where the summary was scrolled, and Esc on the help closes only that', async () => {
  const trials = Array.from({ length: 40 }, (_, at) => ({ rules: { rule: `${at}` }, meanError: at }));
  await page.goto(writeReport('scrolled', [await caseWith('a', LAKE), await caseWith('b', LAKE)], { trials }));
  const scrollTop = () => page.locator('#details').evaluate((details) => details.scrollTop);
  await page.getByRole('button', { name: /^water$/ }).scrollIntoViewIfNeeded();
  const before = await scrollTop();
  expect(before).toBeGreaterThan(500);
  await clickButton(/^water$/);
  await press('Shift+Slash');
  expect(await page.locator('#keys').isVisible()).toBe(true);
  await press('Escape');
  expect([await page.locator('#keys').isVisible(), await page.locator('#focus').isVisible()]).toEqual([false, true]);
  await page.goBack();
  await eventually(scrollTop).toBe(before);
});

test('a cause that is clicked while zoomed in elsewhere has its pixels shown, at any width', async () => {
  for (const size of NARROW_WINDOWS) {
    await page.setViewportSize(size);
    await page.goto(`${address}#case=lake&mode=slider&zoom=128&at=15,1`);
    await page.getByRole('button', { name: /^LEAF$/ }).scrollIntoViewIfNeeded();
    expect(await isInView('#canvas')).toBe(false);
    await clickButton(/^LEAF$/);
    await eventually(async () => (await greysOnScreen()).map((grey) => grey >= 100)).toEqual([true, false]);
    expect(await isInView('#canvas')).toBe(true);
  }
});

test('an adjusted picture is called so, and the error without the adjustment is given too', async () => {
  const files = project({ 'a.png': encodePng(flat(8, 8, 100)), 'b.png': encodePng(flat(8, 8, 60)) });
  await files.command('diff', 'a.png', 'b.png', '--gain', '1.5');
  await page.goto(pathToFileURL(files.at('out/diff/index.html')).href);
  await shows('#right-caption', 'B, with --gain 1.5 · 8×8');
  await shows('#left-caption', 'A · 8×8');
  await shows('#details', 'mean error without it40 levelswith it10 levels');
  await press('4');
  await shows('#right-caption', 'A against B, with --gain 1.5');
  await press('k');
  await shows('#details', '--gain 1.51 case');
});

test('the summary says that the baseline was measured over other pixels', async () => {
  const files = project({ 'a.png': encodePng(flat(8, 8, 100)), 'b.png': encodePng(flat(8, 8, 60)) });
  await files.command('diff', 'a.png', 'b.png', '--out', 'then');
  await files.command('diff', 'a.png', 'b.png', '--baseline', 'then/diff', '--mask', '0,0,2,2');
  await page.goto(`${pathToFileURL(files.at('out/diff/index.html'))}#batch=all`);
  await shows('#details', 'the baseline was measured over other pixels, as under another mask1 case');
});

test('a report that was written again while its tab was open asks for a reload', async () => {
  const pictures = (grey) =>
    Object.fromEntries(['x', 'y'].map((name, at) => [`B/${name}.png`, encodePng(flat(4, 4, grey - at))]));
  const files = project({ 'A/x.png': encodePng(flat(4, 4, 0)), 'A/y.png': encodePng(flat(4, 4, 0)), ...pictures(50) });
  await files.command('diff', 'A', 'B');
  await page.goto(`${pathToFileURL(files.at('out/diff/index.html'))}#case=x.png`);
  await shows('#left-caption', '4×4');
  for (const [name, png] of Object.entries(pictures(90))) files.write(name, png);
  await files.command('diff', 'A', 'B');
  await press('j');
  await shows('#notice', 'Reload the page');
  expect(await textOf('#notice')).not.toContain('folder');
  await page.reload();
  await shows('#pixel', 'B 89 89 89');
});

test("a later finding's flags include those before it, and name a mask where it lies now", async () => {
  const mask = 'masks/0123456789abcdef.png';
  const findings = [
    { kind: 'draw', text: 'no fog on the terrain', share: 0.5, meanError: 2, remedy: ['--edit', 'terrain:fog=off'] },
    { kind: 'overlay', text: 'a logo', share: 0.4, meanError: 1, mask, remedy: ['--mask', `/runner/out/${mask}`] },
    { kind: 'noise', text: 'JPEG of quality 75', share: 0.1, meanError: 1 },
  ];
  const findingViews = [{ side: 'actual', adjustments: {}, picture: flat(16, 8, 103) }];
  writeReport('moved', [await caseWith('lake', { ...LAKE, findingViews }, { findings })], { job: 'compare' });
  await page.goto(pathToFileURL(join(folder, 'moved.html')).href);
  expect(await page.locator('.copyable code').allTextContents()).toEqual([
    '--edit "terrain:fog=off"',
    `--edit "terrain:fog=off" --mask "${join(folder, mask).replaceAll('\\', '/')}"`,
  ]);
  expect(await page.getByRole('link').evaluate((link) => link.href)).toBe(pathToFileURL(join(folder, mask)).href);
  await clickButton('no fog');
  await shows('#pixel', 'adjusted render 103 103 103');
  await clickButton('JPEG');
  await shows('#focus', 'Noise: JPEG of quality 75');
});

test('a located camera is shown over its screenshot, with the flags that give it', async () => {
  const camera = { eye: [1, 2, 3], lookAt: [4, 5, 6], fovDegrees: 74.5, atmosphereSeconds: 9 };
  const located = { text: 'the start view', ...camera, score: 0.6, rivalScore: 0.1 };
  await page.goto(writeReport('located', [await caseWith('lake', LAKE, { located })], { job: 'compare' }));
  await shows('#right-caption', 'render · 16×8, in every other square');
  await shows('#details', '--eye "1,2,3" --look-at "4,5,6" --fov 74.5');
});

test('check leads with its causes, and ticking them gives the flags that accept them, with names as text', async () => {
  const hostile = `texture:it's "$(echo no)" 100%`;
  const oak = { kind: 'object', name: 'oak #7', mission: 'demo.01', detail: 'moved', accept: 'object:oak #7@demo.01' };
  const bark = { kind: 'texture', name: MARKUP, accept: hostile };
  const cases = Object.entries({ a: [oak], b: [oak, bark], c: [oak], d: [bark] });
  const link = writeReport(
    'accept',
    cases.map(([name, rootCauses]) => ({ name, ...verdict('changed', ['x']), rootCauses })),
  );
  await page.goto(link);
  await shows('#details', `Causesoak #7 in demo.01moveda b c 3 casestexture ${MARKUP}b d 2 cases`);
  await page.getByLabel('oak #7').check();
  await shows(
    '#accept',
    'rewrites 2 goldens, and other causes hold back 1 more.--update --accept "object:oak #7@demo.01"',
  );
  await clickButton('2 cases');
  expect(await listed()).toEqual(['b', 'd']);
  await shows('#verdict li >> nth=0', 'oak #7 in demo.01: moved');
  await shows('#details', 'What differsx');
  await page.getByLabel('texture').check();
  await page.reload();
  await shows('#accept', 'rewrites 4 goldens.');
  const [anywhere, exact] = await page.locator('#accept code').allTextContents();
  expect(readBySh(exact)).toEqual(['--update', '--accept', oak.accept, '--accept', hostile]);
  expect(readBySh(anywhere).at(-1)).toBe("texture:it's ??(echo no)? 100?");
  await page.goto(`${link}#batch=all&accept=planted`);
  await shows('#accept', 'Tick the causes');
});

test('a report that cannot run shows its verdict, and says why', async () => {
  const html = readFileSync(join(folder, 'index.html'), 'utf8');
  const jenkins = `<meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src 'self'; style-src 'self'">`;
  for (const [text, reason] of [
    [html.replace('<head>', `<head>${jenkins}`), 'scripts, which are blocked'],
    [html.slice(0, html.indexOf('frame 1500')), 'cut short'],
    [html.slice(0, 4096), 'cut short'],
    [html.slice(0, -5000), 'cut short'],
    [html.replace('"cases":[', '"cases":'), 'is damaged'],
  ]) {
    writeFile(join(folder, 'broken.html'), text);
    await page.goto(pathToFileURL(join(folder, 'broken.html')).href);
    await shows('#excuse', reason);
    const shown = await page.locator('body').innerText();
    for (const part of ['1,000 cases, 2 changed', 'the size changed', MARKUP]) expect(shown).toContain(part);
  }
  expect(takeTroubles()).toEqual([expect.stringContaining('JSON')]);
});

test('the flags that the report gives make check rewrite a golden once all its causes are ticked', async () => {
  const files = project({
    'shots/noon.json': readFileSync(demoCapture('noon'), 'utf8').replaceAll('960,540', '96,54'),
  });
  const check = ['check', 'shots', '--golden', 'golden', '--demo', '--json'];
  await files.command(...check, '--update');
  const edited = [...check, '--move-object', '8:2,0,0', '--move-object', '9:2,0,0'];
  await files.command(...edited);
  await page.goto(pathToFileURL(files.at('out/check/index.html')).href);
  for (const [number, updated] of [
    [8, undefined],
    [9, true],
  ]) {
    await page.getByLabel(`#${number} in`).check();
    await shows('#accept', updated ? 'rewrites 1 golden.' : 'rewrites 0 goldens');
    const { stdout } = await files.command(...edited, ...readBySh(await textOf('#accept code')), '--out', 'next');
    expect(JSON.parse(stdout).cases[0].updated).toBe(updated);
  }
});

test('noise has no pixels of its own, so choosing it speckles neither picture', async () => {
  const pictures = { expected: flat(16, 8, 100), actual: pictureOf(16, 8, (x) => Array(3).fill(x < 8 ? 100 : 101)) };
  const findings = [{ kind: 'noise', text: 'JPEG', share: 1, meanError: 0.5 }];
  await page.goto(`${writeReport('noise', [await caseWith('a', pictures, { findings })])}#mode=slider&focus=finding:0`);
  await shows('#left-caption', '16×8');
  await shows('#focus', 'Noise');
  expect(await greysOnScreen()).toEqual([100, 101]);
});

test('in the narrowest window with three columns, no flag, label or row of buttons is torn apart', async () => {
  const remedy = Array(9).fill(['--hide-object', '7', '--move-object', '12:1,2,3']).flat();
  const findings = [{ kind: 'object', text: 'it stands elsewhere '.repeat(4), share: 1, meanError: 0, remedy }];
  const { metrics } = await judge(LAKE);
  const fields = { findings, metrics: { ...metrics, biasRgb: [-0.00012, -0.00012, -0.00012] } };
  await page.setViewportSize({ width: 1100, height: 700 });
  await page.goto(`${writeReport('torn-apart', [await caseWith('a', LAKE, fields)])}#focus=finding:0`);
  await shows('#left-caption', '16×8');
  expect.soft(await brokenAcrossLines('#details', /--[a-z-]+|visibly changed|largest difference/g)).toEqual([]);
  const tops = await page.locator('#focus button').evaluateAll((buttons) => buttons.map((each) => each.offsetTop));
  expect.soft(tops).toEqual(Array(3).fill(tops[0]));
});

test('a heading is read aloud with a space after its status', async () => {
  await openLake();
  expect(await page.getByRole('heading', { name: 'changed lake' }).count()).toBe(1);
});

test('on a phone that runs no script, a long name does not widen the page', async () => {
  await openTab({ javaScriptEnabled: false, viewport: NARROW_WINDOWS[0] });
  await page.goto(writeReport('wide', [{ name: 'campaign_'.repeat(12), ...verdict('changed', ['x']) }]));
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(NARROW_WINDOWS[0].width);
});

test('the end of a long list of names is folded away, and can be reached', async () => {
  const passedOver = Array.from({ length: 300 }, (_, at) => `note ${at}.txt`);
  await page.goto(writeReport('many', [], { passedOver }));
  await shows('#details', 'note 5.txt294 more');
  await page.getByText('294 more').click();
  await shows('#details', 'note 299.txt');
});
