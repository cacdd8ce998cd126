// Results in and out of the page, as files.

import { checkFileSize, parseResults, refuseFile } from '../../bench/report/parse.ts';
import { type Results, toJson } from '../../bench/report/results.ts';
import { byId, element } from './dom.ts';

export async function readFile(file: File): Promise<Results> {
  checkFileSize(file.name, file.size);
  const bytes = await file
    .arrayBuffer()
    .catch(() => refuseFile(file.name, 'cannot be read: it is a folder, or it has moved'));
  return parseResults(file.name, new Uint8Array(bytes));
}

export function downloadFile(results: Results): void {
  const href = URL.createObjectURL(new Blob([toJson(results)], { type: 'application/json' }));
  element('a', { href, download: `texpatch-bench-${results.date.slice(0, 10)}.json` }).click();
  URL.revokeObjectURL(href);
}

/** Calls `open` with the files that are chosen, or dropped anywhere on the page. */
export function onFiles(open: (files: File[]) => void): void {
  const chooser = byId<HTMLInputElement>('open');
  chooser.addEventListener('change', () => {
    open([...(chooser.files ?? [])]);
    // Otherwise the same file could not be chosen again.
    chooser.value = '';
  });
  for (const type of ['dragover', 'dragleave', 'drop'] as const) {
    addEventListener(type, (event) => {
      if (!event.dataTransfer?.types.includes('Files')) return;
      event.preventDefault();
      document.body.classList.toggle('dropping', type === 'dragover');
      if (type === 'drop') open([...event.dataTransfer.files]);
    });
  }
}
