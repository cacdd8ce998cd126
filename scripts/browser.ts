// Finds a Chromium for the tests and the benchmark, installing one if it must, and starts it.

import { spawnSync } from 'node:child_process';
import { existsSync, realpathSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import puppeteer, { type Browser } from 'puppeteer';
import which from 'which';

const VARIABLES = ['CHROME_PATH', 'CHROME_BIN', 'PUPPETEER_EXECUTABLE_PATH'];
const NAMES = ['chromium', 'chromium-browser', 'google-chrome-stable', 'google-chrome', 'chrome'];
const DOWNLOAD_MS = 180_000;
const isRoot = process.getuid?.() === 0;

function named(): string | undefined {
  const variable = VARIABLES.find((name) => process.env[name]);
  if (!variable) return undefined;
  const path = which.sync(process.env[variable] as string, { nothrow: true });
  if (!path) throw new Error(`${variable} is "${process.env[variable]}", which is not a program.`);
  return path;
}

const onPath = (): string | undefined =>
  NAMES.map((name) => which.sync(name, { nothrow: true })).find(Boolean) ?? undefined;

const run = (command: string, timeout?: number): boolean =>
  spawnSync(command, { shell: true, stdio: 'inherit', timeout }).status === 0;

function downloaded(): string | undefined {
  const path = puppeteer.executablePath();
  if (!existsSync(path)) {
    console.log('No Chromium is on PATH. Downloading one with Puppeteer.');
    run('npx puppeteer browsers install chrome', DOWNLOAD_MS);
  }
  // A download brings none of the system's libraries, so it may not start.
  const starts = process.platform !== 'linux' || spawnSync(path, ['--version']).status === 0;
  return existsSync(path) && starts ? path : undefined;
}

function fromDebian(): string | undefined {
  if (!isRoot || !existsSync('/etc/debian_version')) return undefined;
  console.log("Installing Debian's chromium package.");
  run('apt-get update -qq && DEBIAN_FRONTEND=noninteractive apt-get install -y -qq chromium');
  return onPath();
}

export function findBrowser(): string {
  const path = named() ?? onPath() ?? downloaded() ?? fromDebian();
  if (path) return path;
  throw new Error(
    'No Chrome or Chromium was found, and none could be installed. Install one, then put it on PATH or set CHROME_PATH to it.',
  );
}

/**
 * The variables that give Dawn in Node an adapter on Linux with no GPU: Chromium's Vulkan loader, and
 * its SwiftShader beside the system's drivers. They count only if set before a process starts.
 */
export function dawnEnvironment(browser: string): Record<string, string> {
  const driver = 'vk_swiftshader_icd.json';
  const folders = [
    dirname(realpathSync(browser)),
    '/usr/lib/chromium',
    '/usr/lib64/chromium-browser',
  ];
  const folder = folders.find((path) => existsSync(join(path, driver)));
  if (!folder || process.platform !== 'linux') return {};
  return {
    LD_LIBRARY_PATH: [process.env.LD_LIBRARY_PATH, folder].filter(Boolean).join(delimiter),
    VK_ADD_DRIVER_FILES: join(folder, driver),
  };
}

const COMMON_FLAGS = ['--enable-unsafe-webgpu', '--disable-quic', '--disable-component-update'];

/** Without all of the first three, presenting to a canvas loses the device. */
const SOFTWARE_FLAGS = [
  '--enable-features=Vulkan',
  '--use-vulkan=swiftshader',
  '--use-angle=swiftshader',
  '--disable-dawn-features=allow_unsafe_apis',
  '--disable-blink-features=WebGPUExperimentalFeatures,WebGPUDeveloperFeatures',
];

const HARDWARE_FLAGS = [
  '--enable-gpu',
  '--ignore-gpu-blocklist',
  '--enable-webgpu-developer-features',
  ...(process.platform === 'linux'
    ? ['--use-angle=vulkan', '--enable-features=Vulkan', '--disable-vulkan-surface']
    : []),
];

/** A headless browser with WebGPU, on SwiftShader or on the machine's GPU. */
export function launchBrowser(adapter: 'software' | 'hardware' = 'software'): Promise<Browser> {
  return puppeteer.launch({
    executablePath: findBrowser(),
    protocolTimeout: 0,
    args: [
      ...COMMON_FLAGS,
      ...(adapter === 'software' ? SOFTWARE_FLAGS : HARDWARE_FLAGS),
      ...(isRoot ? ['--no-sandbox'] : []),
    ],
  });
}
