import fs, { chmodSync, statSync, symlinkSync } from 'node:fs';
import { syncBuiltinESMExports } from 'node:module';
import { afterEach, expect, test, vi } from 'vitest';
import { changeFiles, removeEmptyFolders, removeFiles, writeFile } from '../../src/core/write.ts';
import { project } from '../support/in-process.ts';

const onLinux = test.runIf(process.platform === 'linux');

afterEach(() => {
  vi.restoreAllMocks();
  syncBuiltinESMExports();
});

test('when the last change fails, what was replaced, made or removed before it is put back', () => {
  const files = { replaced: 'old', removed: 'old', 'folder/file': 'old' };
  const { at, snapshot } = project(files);
  const changes = Object.entries({ replaced: 'new', made: 'new', removed: null, folder: null });
  expect(() => changeFiles(changes.map(([name, content]) => ({ path: at(name), content })))).toThrow(
    `cannot write ${at('folder')}`,
  );
  expect(snapshot('.')).toEqual(files);
});

onLinux('a write goes through a link and keeps the mode, and a removal takes only the link', () => {
  const { at, snapshot } = project({ target: 'old' });
  chmodSync(at('target'), 0o600);
  symlinkSync('target', at('link'));
  writeFile(at('link'), 'new');
  removeFiles([at('link')]);
  expect([snapshot('.'), statSync(at('target')).mode & 0o777]).toEqual([{ target: 'new' }, 0o600]);
});

test.each([
  ['EBUSY', 2, 'new', /^$/],
  ['EBUSY', 99, 'old', /is it open in another program/],
  ['EIO', 1, 'old', /^cannot write (?!.*another program)/],
])('a rename that fails with %s %i times leaves the %s content', (code, times, content, message) => {
  const { at, snapshot } = project({ a: 'old' });
  const rename = vi.spyOn(fs, 'renameSync');
  for (let count = 0; count < times; count++) {
    rename.mockImplementationOnce(() => {
      throw Object.assign(new Error(code), { code, syscall: 'rename' });
    });
  }
  syncBuiltinESMExports();
  let failure = '';
  try {
    writeFile(at('a'), 'new');
  } catch (error) {
    failure = error.message;
  }
  expect([snapshot('.'), failure]).toEqual([{ a: content }, expect.stringMatching(message)]);
});

test('empty folders are removed up to the top, which stays', () => {
  const { at } = project({ 'top/a/b/file': '' });
  removeFiles([at('top/a/b/file')]);
  removeEmptyFolders(at('top/a/b/file'), at('top'));
  expect(fs.readdirSync(at('top'))).toEqual([]);
});
