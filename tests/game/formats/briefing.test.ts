import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { InputError } from '../../../src/core/errors.ts';
import { writeBriefing } from '../../../src/demo/writers/briefing.ts';
import { briefingPath } from '../../../src/game/camera/briefing-path.ts';
import { parseBriefing, parseBriefingName } from '../../../src/game/formats/briefing.ts';
import { viewsFile } from '../../support/cli.ts';
import { few, real, record, vector } from './arbitraries.ts';
import { FILE } from './bytes.ts';

const TEXT = `object WayPoint0
CameraX = 1.5
CameraY = -2
CameraZ = 3e1
TargetX = 4
TargetY = 5
TargetZ = 6
EdgeType = "spline"
WaitType = "flyaround"
EdgeTime = 2.000
WaypointTime = 1.5
RotateTime = 8
FadeTime = 0.5
WaitForTime = true
TextResID = "a # in quotes"
FadePercent = 25
end
`;
const WAYPOINT = {
  eye: [1.5, -2, 30],
  target: [4, 5, 6],
  wait: 'flyaround',
  dwellSeconds: 1.5,
  angularSpeed: Math.PI / 4,
  edge: 'spline',
  edgeSeconds: 2,
  fade: 0.25,
  fadeSeconds: 0.5,
};

const parse = (text, onOddity?) => parseBriefing(Buffer.from(text), FILE, onOddity);

test.each([
  ['as it is', TEXT],
  ['with CR LF', TEXT.replaceAll('\n', '\r\n')],
  ['with CR alone', TEXT.replaceAll('\n', '\r')],
  ['without a last line end', TEXT.trim()],
  ['in capitals', TEXT.toUpperCase()],
  ['without blanks', TEXT.replaceAll(' = ', '=')],
  ['with tabs and no-break spaces', TEXT.replaceAll(' = ', '\t=\u00a0').replace(/^/, '\ufeff')],
  ['without quotes', TEXT.replace(/"(spline|flyaround)"/g, '$1')],
  ['with comments', `# a "briefing\n${TEXT.replaceAll('\n', ' # x = "1"\n\n')}`],
  ['with a comment in Windows-1251', Buffer.concat([Buffer.from('23cff0e8e2e5f2850a', 'hex'), Buffer.from(TEXT)])],
  ['in UTF-16', Buffer.from(`\ufeff${TEXT}`, 'utf16le')],
  ['in big-endian UTF-16', Buffer.from(`\ufeff${TEXT}`, 'utf16le').swap16()],
  ['with Ctrl-Z and NULs at its end', `${TEXT.trim()}\x1a\0\0`],
  ['with a key twice', TEXT.replace('end', 'camerax = 1.5\nend')],
  ['with an orbit spelled flyby', TEXT.replace('flyaround', 'flyby')],
  ['with a key that starts like a header', TEXT.replace('end', 'objective1 = "x"\nobject = 2\nend')],
])('a briefing is read %s', (_, text) => {
  expect(parse(text)).toEqual({ waypoints: [WAYPOINT], seconds: 3.5 });
});

test('the dwell counts only while WaitForTime is on', () => {
  expect(parse(TEXT.replace('= true', '= false')).seconds).toBe(2);
});

test.each([
  ['1.5\nCameraY', '1,5\nCameraY', 'line 2: CameraX is "1,5"; expected a number within ±1000000, with a point'],
  ['3e1', '1e99', 'line 4: CameraZ is "1e99"'],
  ['TargetY = 5', 'TargetY =', 'line 6: TargetY is ""'],
  ['TargetY = 5\n', '', 'line 1: the waypoint "WayPoint0" has no TargetY'],
  ['"spline"', '"constructor"', 'line 8: EdgeType is "constructor"; expected one of linear, spline, jump'],
  ['"flyaround"', '"hover"', 'line 9: WaitType is "hover"; expected one of continuous, stay, flyaround, flyby'],
  ['2.000', '0', 'line 10: EdgeTime is "0"; expected more than 0 seconds'],
  ['2.000', '-1', 'line 10: EdgeTime is "-1"'],
  ['Time = 1.5', 'Time = -1', 'line 11: WaypointTime is "-1"; expected 0 seconds or more'],
  ['= 8', '= 0.0', 'line 12: RotateTime is "0.0"; expected the seconds of one orbit'],
  ['= true', '= yes', 'line 14: WaitForTime is "yes"; expected one of true, false'],
  ['WaitForTime =', 'WaitForTime', 'line 14: "WaitForTime true" is no "key = value"'],
  ['end', 'CameraX = 2\nend', 'line 17: CameraX has another value in line 2; keep one'],
  ['end', 'end\nobjct Next\nCameraX = 2\nend', 'line 19: "CameraX = 2" is no "key = value" between "object" and "end"'],
])('%j changed to %j is refused by its line', (old, changed, message) => {
  expect(() => parse(TEXT.replace(old, changed))).toThrow(`${FILE} ${message}`);
});

test('a file with no waypoint is refused, and UTF-16 without a mark is named', () => {
  expect(() => parse('# nothing\n')).toThrow('has no waypoint');
  expect(() => parse(Buffer.from(TEXT, 'utf16le'))).toThrow(/line 1: .* UTF-16, save it with a byte order mark/);
});

test.each([
  ['end', 'LoopIndex = 0\nend', 'line 17: LoopIndex is "0", whose effect is unknown'],
  ['end', 'ZoomOn = true\nend', 'line 17: ZoomOn is "true", whose effect is unknown'],
  ['end', 'NightVisionOn = TRUE\nend', 'line 17: NightVisionOn is "TRUE", whose effect is unknown'],
  ['end', '// a\n; b\nend', 'line 17: "// a" is not understood (nor are 1 more lines)'],
  ['end', 'Fade Time = 9\nend', 'line 17: "Fade Time = 9" is not understood'],
  ['end', '\u00a0FadeTime = 9\nend', 'line 17: "В\u00a0FadeTime = 9" is not understood'],
  ['end', '// CameraX = 9\nend', 'line 17: "// CameraX = 9" is not understood'],
  ['end', '', 'line 1: the block "WayPoint0" has no "end"'],
])('%j changed to %j is read, with a warning', (old, changed, message) => {
  const warnings = [];
  expect(parse(TEXT.replace(old, changed), (flaw) => warnings.push(flaw.message)).waypoints).toEqual([WAYPOINT]);
  expect(warnings).toEqual([`${FILE} ${message}`]);
});

test.each([30, 6])('a waypoint whose eye is at the height %i over its target has no heading, and says so', (z) => {
  const text = writeBriefing([{ eye: [4, 5, z], target: [4, 5, 6], edgeSeconds: 1 }]);
  expect(() => parse(text)).toThrow('line 1: the waypoint "WayPoint0" has its eye at, over or under its target');
});

test('the size, the waypoints and the length have limits', () => {
  expect(parse(TEXT.repeat(1024)).waypoints).toHaveLength(1024);
  expect(() => parse(TEXT.repeat(1025))).toThrow('is 1025; the limit is 1024 (briefingWaypoints)');
  expect(() => parse(TEXT.replace('2.000', '86399'))).toThrow('is 86400.5; the limit is 86400 (briefingSeconds)');
  expect(() => parse(TEXT.padEnd(2 ** 20 + 1))).toThrow('(settingsBytes)');
});

test.each([
  ['object objectives\n objective1 = "a"\n junk\nend\nOBJECT Briefing\n FileName = "a #1.cfg" # b\nend', 'a #1.cfg'],
  ['object objectives\n filename = "a.cfg"\nend', null],
  ['object briefing\n filename = ""\nend', null],
  ['object briefing\nend\nobject briefing\nfilename = a\nend\nfilename b', 'a'],
  ['', null],
])('a mission.cfg of %j names the briefing %j', (text, name) => {
  expect(parseBriefingName(Buffer.from(text), FILE)).toBe(name);
});

test.each([
  ['objct briefing\nfilename = "a"\nend\nobject b\nend', 'line 2: "filename = \\"a\\"" is no "key = value" between'],
  ['object briefing\nfilename "a"\nend', 'line 2: "filename \\"a\\"" is no "key = value" between'],
  [
    'object briefing\nfilename=a\nend\nobject briefing\nfilename=b\nend',
    'line 5: filename has another value in line 2',
  ],
])('a mission.cfg of %j is refused by its line', (text, message) => {
  expect(() => parseBriefingName(Buffer.from(text), FILE)).toThrow(`${FILE} ${message}`);
});

test('what is written is read back', () => {
  const seconds = real.map((value) => Math.abs(value) / 8 + 0.125);
  const edge = fc.constantFrom('linear', 'spline', 'jump');
  const wait = fc.constantFrom('continuous', 'stay');
  const waypoint = record({ eye: vector, target: vector, edge, wait, edgeSeconds: seconds, dwellSeconds: seconds });
  fc.assert(
    fc.property(few(waypoint, 1), (waypoints) => {
      expect(parse(writeBriefing(waypoints), () => {}).waypoints).toMatchObject(waypoints);
    }),
  );
});

test('an edited briefing is refused by name, or gives a path whose fade stays within 0 and 1', () => {
  const words = readFileSync(viewsFile('overlay', 'MISSIONS', 'Views.01', 'briefing.cfg'), 'latin1').split(/(\s+)/);
  const odd = [
    '',
    '0',
    '-1',
    '1e6',
    '1e-300',
    'NaN',
    '"',
    '#',
    '=',
    '\n',
    'end',
    'object',
    '"jump"',
    '"flyby"',
    'true',
  ];
  const edit = fc.tuple(fc.nat(words.length - 1), fc.oneof(fc.constantFrom(...odd), fc.string({ unit: 'binary' })));
  const outcomes = new Set();
  const check = (edits, share) => {
    const text = edits.reduce((all, [at, word]) => all.with(at, word), words).join('');
    try {
      const briefing = parse(text, () => {});
      const { fade, target } = briefingPath(briefing, 'through')(share * briefing.seconds);
      outcomes.add('read');
      return fade >= 0 && fade <= 1 && target.every(Number.isFinite);
    } catch (error) {
      outcomes.add('refused');
      return error instanceof InputError && error.message.startsWith(FILE);
    }
  };
  const numRuns = 4 * (fc.readConfigureGlobal().numRuns ?? 1);
  fc.assert(fc.property(few(edit), fc.double({ min: 0, max: 1, noNaN: true }), check), { numRuns });
  expect([...outcomes].sort()).toEqual(['read', 'refused']);
});
