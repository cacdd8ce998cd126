import {
  ChevronDown,
  Download,
  FilePlus,
  Files,
  FolderOpen,
  Keyboard,
  Redo2,
  RotateCcw,
  Undo2,
  Users,
} from 'lucide-preact';
import type { JSX } from 'preact';
import { work } from '../document/work.ts';
import { exportWork } from '../export/export.ts';
import { exportType, TYPES } from '../export/settings.ts';
import { ALL_TYPES } from '../files/kinds.ts';
import { openFiles } from '../session/open.ts';
import { room } from '../session/state.ts';
import { redo, revert, undo } from '../session/steps.ts';
import { placed } from '../tools/stamp.ts';
import { FilePicker, IconButton, pickFiles } from './controls/buttons.tsx';
import { opener } from './dialogs/modal.tsx';
import { MOD, OPEN_PICKER } from './shortcuts.ts';

function Steps(): JSX.Element {
  const { undoCount = 0, redoCount = 0 } = work.value?.undoStatus.value ?? {};
  return (
    <div class="group">
      <IconButton
        label="Undo"
        icon={Undo2}
        keys={`${MOD}+Z`}
        disabled={!undoCount && !placed.value}
        onClick={undo}
      />
      <IconButton
        label="Redo"
        icon={Redo2}
        keys={`${MOD}+Shift+Z`}
        disabled={!redoCount}
        onClick={redo}
      />
      <IconButton
        label="Revert"
        class="wide"
        icon={RotateCcw}
        disabled={!work.value}
        onClick={revert}
      />
    </div>
  );
}

export function Header(): JSX.Element {
  const disabled = !work.value;
  return (
    <header>
      <span class="brand">texpatch</span>
      <nav class="site-nav" aria-label="Pages">
        <a href="./index.html" aria-current="page">
          Editor
        </a>
        <a href="./raycaster.html">Raycaster</a>
        <a href="./range.html">Range</a>
        <a href="./bench.html">Benchmark</a>
      </nav>
      <div class="group first">
        <IconButton
          label="New"
          class="wide"
          icon={FilePlus}
          keys="N"
          disabled={disabled}
          onClick={opener('new')}
        />
        <IconButton
          label="Open"
          class="wide"
          icon={FolderOpen}
          keys={`${MOD}+O`}
          disabled={disabled}
          onClick={() => pickFiles(OPEN_PICKER)}
        />
        <FilePicker id={OPEN_PICKER} accept={ALL_TYPES} multiple onFiles={openFiles} />
        <IconButton
          label="Documents"
          icon={Files}
          keys="D"
          disabled={disabled}
          onClick={opener('documents')}
        />
      </div>
      <Steps />
      <div class="group">
        <IconButton label="Shortcuts" icon={Keyboard} keys="?" onClick={opener('shortcuts')} />
        <IconButton
          label="Share"
          class={room.value ? 'wide live' : 'wide'}
          icon={Users}
          disabled={disabled}
          onClick={opener('share')}
        />
      </div>
      <div class="group">
        <IconButton
          label={`Export ${TYPES[exportType.value].label}`}
          class="primary"
          icon={Download}
          keys={`${MOD}+S`}
          disabled={disabled}
          onClick={exportWork}
        />
        <IconButton
          label="Export as"
          icon={ChevronDown}
          keys={`${MOD}+E`}
          disabled={disabled}
          onClick={opener('export')}
        />
      </div>
    </header>
  );
}
