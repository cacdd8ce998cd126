// Files that are dropped on the page, or pasted.

import { useSignal } from '@preact/signals';
import { FolderOpen, Stamp } from 'lucide-preact';
import type { JSX } from 'preact';
import { useEffect } from 'preact/hooks';
import { droppedFiles } from '../files/dropped.ts';
import { openFiles } from '../session/open.ts';
import { addStamps } from '../session/stamps.ts';

type Zone = 'open' | 'stamp';

const holdsFiles = ({ dataTransfer }: DragEvent): boolean =>
  !!dataTransfer?.types.includes('Files');

const zoneOf = ({ target }: Event): Zone =>
  target instanceof Element && target.closest('.panel') ? 'stamp' : 'open';

export function DropZones(): JSX.Element | null {
  const over = useSignal<Zone | undefined>(undefined);

  useEffect(() => {
    addEventListener('dragover', (event) => {
      if (!holdsFiles(event)) return;
      event.preventDefault();
      over.value = zoneOf(event);
    });
    addEventListener('dragleave', ({ relatedTarget }) => {
      if (!relatedTarget) over.value = undefined;
    });
    addEventListener('drop', async (event) => {
      if (!holdsFiles(event)) return;
      event.preventDefault();
      over.value = undefined;
      const use = zoneOf(event) === 'open' ? openFiles : addStamps;
      use(await droppedFiles(event.dataTransfer as DataTransfer));
    });
    addEventListener('paste', ({ clipboardData }) => openFiles([...(clipboardData?.files ?? [])]));
  }, []);

  if (!over.value) return null;
  return (
    <>
      <div class="drop-zone for-stage" data-over={over.value === 'open'}>
        <FolderOpen size={28} /> Drop to open
      </div>
      <div class="drop-zone for-panel" data-over={over.value === 'stamp'}>
        <Stamp size={28} /> Drop to add a stamp
      </div>
    </>
  );
}
