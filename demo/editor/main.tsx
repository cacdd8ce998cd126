// The texture editor. docs/architecture.md has a map of its folders.

import { render } from 'preact';
import { followLink } from './session/sharing.ts';
import { start } from './session/start.ts';
import { followPointer } from './tools/pen.ts';
import { App } from './ui/app.tsx';
import { listenToShortcuts } from './ui/shortcuts.ts';
import { startProbe } from './view/probe.ts';

render(<App />, document.body);
listenToShortcuts();
followPointer();
startProbe();
await start();
await followLink();
