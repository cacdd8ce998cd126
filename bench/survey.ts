// The one script for a GPU host: conformance, the benchmark and the tuning sweep, in 8 minutes.
//
//   npm run build:survey, and there, beside the `webgpu` package: node survey.mjs

import { runScript } from './shell/dawn.ts';

await runScript(['--survey']);
