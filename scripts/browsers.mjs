import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';

const NAMES = ['chromium', 'chromium-browser', 'google-chrome', 'google-chrome-stable'];
const USUAL_PLACES = [
  '/Applications/Google Chrome.app/Contents/MacOS/Google Chrome',
  'C:\\Program Files\\Google\\Chrome\\Application\\chrome.exe',
];

function onPath(names) {
  return names.flatMap((name) => (process.env.PATH ?? '').split(delimiter).map((folder) => join(folder, name)));
}

/** Undefined leaves it to Playwright's own download. */
export function findChromium() {
  return process.env.CHROME_PATH || [...onPath(NAMES), ...USUAL_PLACES].find((path) => existsSync(path));
}

export function findFirefox() {
  return onPath(['firefox-esr', 'firefox']).find((path) => existsSync(path));
}
