/** Drives the system's Firefox by WebDriver BiDi. Playwright sends commands that Debian's release does not know. */
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

/** `folder` gets its profile and, in `downloads`, what it saves. */
export async function launchFirefox(folder) {
  const downloads = join(folder, 'downloads');
  mkdirSync(downloads, { recursive: true });
  const preferences = {
    'browser.download.folderList': 2,
    'browser.download.dir': downloads,
    'browser.download.alwaysOpenPanel': false,
  };
  const lines = Object.entries(preferences).map((pair) => `user_pref(${pair.map((each) => JSON.stringify(each))});\n`);
  writeFileSync(join(folder, 'user.js'), lines.join(''));
  const args = ['--headless', '--no-remote', '--profile', folder, '--remote-debugging-port', '0'];
  const firefox = spawn(process.env.FIREFOX_PATH ?? 'firefox-esr', args, { stdio: ['ignore', 'ignore', 'pipe'] });
  const address = await new Promise((resolve, reject) => {
    let log = '';
    firefox.stderr.on('data', (data) => {
      log += data;
      const [found] = /ws:\/\/\S+(?=\s)/.exec(log) ?? [];
      if (found) resolve(found);
    });
    firefox.on('error', () => reject(new Error('Put firefox-esr on PATH, or set FIREFOX_PATH')));
    firefox.on('exit', () => reject(new Error(`Firefox has ended: ${log}`)));
  });
  const socket = new WebSocket(`${address}/session`);
  await once(socket, 'open');

  const [waiting, errors] = [[], []];
  socket.onmessage = ({ data }) => {
    const { id, type, result, message, params } = JSON.parse(data);
    if (type === 'event' && params.level === 'error') errors.push(params.text);
    if (type === 'success') waiting[id].resolve(result);
    if (type === 'error') waiting[id].reject(new Error(message));
  };
  const send = (method, params) =>
    new Promise((resolve, reject) =>
      socket.send(JSON.stringify({ id: waiting.push({ resolve, reject }) - 1, method, params })),
    );
  await send('session.new', { capabilities: {} });
  await send('session.subscribe', { events: ['log.entryAdded'] });
  const { context } = await send('browsingContext.create', { type: 'tab' });

  return {
    downloads,
    /** Those that pages have not caught. */
    errors,
    goTo: (url) => send('browsingContext.navigate', { context, url, wait: 'complete' }),
    goBack: () => send('browsingContext.traverseHistory', { context, delta: -1 }),
    type(text) {
      const actions = [...text].flatMap((value) => ['keyDown', 'keyUp'].map((type) => ({ type, value })));
      return send('input.performActions', { context, actions: [{ type: 'key', id: 'keys', actions }] });
    },
    async textOf(id) {
      const expression = `document.getElementById('${id}')?.textContent`;
      return (await send('script.evaluate', { expression, target: { context }, awaitPromise: false })).result.value;
    },
    close: () => Promise.all([once(firefox, 'exit'), send('browser.close', {})]),
  };
}
